//! Heirloom's own API. A route is added together with its entry in the OpenAPI document, so the two cannot differ.

mod agents;
mod document;
pub(crate) mod hooks;
pub(crate) mod input;
pub(crate) mod operations;
mod paging;
mod query;
mod spaces;
mod status;
pub(crate) mod store;
mod streams;
mod tokens;

use axum::Router;
use axum::body::Bytes;
use axum::handler::Handler;
use axum::http::{HeaderValue, Method, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use document::{Document, Entry};
use serde::Serialize;
pub(crate) use streams::IMPORT_ROUTE;

use crate::app::App;

pub(crate) fn router() -> Router<App> {
    let mut api = Api {
        router: Router::new(),
        document: Document::default(),
    };
    operations::add(&mut api);
    streams::add(&mut api);
    spaces::add(&mut api);
    tokens::add(&mut api);
    agents::add(&mut api);
    hooks::add(&mut api);
    status::add(&mut api);
    let entry = Entry::new(
        Method::GET,
        "/openapi.json",
        "openapi",
        "Describe this API.",
    )
    .gives_any(JSON);
    api.document.add(entry);
    let document = Bytes::from(api.document.finish().to_string());
    api.router.route(
        "/openapi.json",
        on(MethodFilter::GET, async move || typed(JSON, document)),
    )
}

struct Api {
    router: Router<App>,
    document: Document,
}

impl Api {
    fn add<T: 'static>(&mut self, entry: Entry, handler: impl Handler<T, App>) {
        let method =
            MethodFilter::try_from(entry.method.clone()).expect("routes have the usual methods");
        self.router = std::mem::take(&mut self.router).route(&entry.path, on(method, handler));
        self.document.add(entry);
    }
}

const JSON: &str = "application/json";

/// A reply in JSON.
pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        typed(
            JSON,
            serde_json::to_vec(&self.0).expect("replies have only string keys"),
        )
    }
}

pub(crate) fn to_json(outcome: heirloom::Result<impl Serialize>) -> heirloom::Result<Vec<u8>> {
    Ok(serde_json::to_vec(&outcome?).expect("replies have only string keys"))
}

/// The id of a route in the OpenAPI document.
pub(crate) fn operation_id(name: &str) -> String {
    name.replace(['/', '-'], "_")
}

fn typed(media_type: &'static str, body: impl IntoResponse) -> Response {
    (
        [(header::CONTENT_TYPE, HeaderValue::from_static(media_type))],
        body,
    )
        .into_response()
}
