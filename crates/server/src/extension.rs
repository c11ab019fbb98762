//! Serving another system's API beside Heirloom's own. It may change in any release.

use std::any::Any;
use std::pin::Pin;

use axum::Router;
use axum::http::Uri;
use axum::response::Response;
use tokio::task::JoinSet;

pub use crate::api::Json;
pub use crate::app::{App, Shared};
pub use crate::caller::{Caller, Channel, Permitted};
pub use crate::error::Failure;
pub use crate::transport::{ACCEPT_PAUSE, check_value_count, read_body};

/// A boxed future.
pub type Pending<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// More routes. They pass the same guard as the server's own, and reach memory through a [`Caller`].
pub trait Extension: Any + Send + Sync {
    /// The routes to add.
    fn routes(&self) -> Router<App>;

    /// The answer to `GET /health`.
    fn health(&self, app: App) -> Pending<Response>;

    /// The answer to an unknown route, if one of the extension's clients is likely to have asked.
    fn not_found(&self, app: &App, uri: &Uri) -> Option<Response>;

    /// A refusal that comes before any handler, in the shape that the route's clients read.
    fn refuse(&self, app: &App, uri: &Uri, failure: Failure) -> Response;

    /// Binds a socket of its own, if it has one.
    ///
    /// The future serves it until the server stops, and gives the connections that are still open.
    fn listen(
        &self,
        app: &App,
        max_connections: usize,
    ) -> heirloom::Result<Option<Pending<JoinSet<()>>>>;

    /// Whether HTTP is served too.
    fn serves_http(&self) -> bool;
}
