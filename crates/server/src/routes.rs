//! The one place where routers are merged. All that is merged here falls under the guard.

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri};
use axum::{Router, middleware};
use heirloom::ErrorCode;

use crate::app::App;
use crate::error::Failure;
use crate::{api, dashboard, guard, mcp};

const SEE_THE_DOCUMENT: &str = "/openapi.json lists the routes";

pub(crate) fn router(app: &App) -> Router {
    let more = app.extension.as_ref().map(|extension| extension.routes());
    Router::new()
        .merge(api::router())
        .merge(mcp::router())
        .merge(crate::openclaw::router())
        .merge(dashboard::router())
        .merge(more.unwrap_or_default())
        .fallback(async |State(app): State<App>, uri: Uri| {
            let extension = app.extension.as_ref();
            extension
                .and_then(|extension| extension.not_found(&app, &uri))
                .ok_or_else(|| {
                    Failure::new(
                        ErrorCode::NotFound,
                        "there is no such route",
                        SEE_THE_DOCUMENT,
                    )
                })
        })
        .method_not_allowed_fallback(async || {
            Failure::new(
                ErrorCode::InvalidInput,
                "this route does not take that method",
                SEE_THE_DOCUMENT,
            )
            .with_status(StatusCode::METHOD_NOT_ALLOWED)
        })
        // The guard limits bodies.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(app.clone(), guard::guard))
        .with_state(app.clone())
}
