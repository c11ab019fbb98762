//! Routes for whoever runs the server. They touch no memory, so they need no token.

use std::time::Duration;

use axum::extract::State;
use axum::http::Method;
use axum::response::{IntoResponse, Response};
use heirloom::ErrorCode;
use serde::Serialize;
use utoipa::ToSchema;

use super::document::Entry;
use super::{Api, Json, typed};
use crate::app::App;
use crate::error::{Failure, Result};
use crate::metrics;

const PROMETHEUS_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";
const STORE_TIMEOUT: Duration = Duration::from_secs(2);

/// The server is well.
#[derive(Serialize, ToSchema)]
struct Health {
    /// `ok` or, in `/health`, which also has the fields that other systems' clients read, `healthy`.
    status: &'static str,
    /// Heirloom's version.
    version: &'static str,
}

const WELL: Json<Health> = Json(Health {
    status: "ok",
    version: env!("CARGO_PKG_VERSION"),
});

pub(super) fn add(api: &mut Api) {
    let entry = |path: &str, summary| Entry::new(Method::GET, path, &path[1..], summary);
    api.add(
        entry("/health", "Say that the process is alive.").gives::<Health>(),
        health,
    );
    api.add(
        entry("/ready", "Say whether the store answers.").gives::<Health>(),
        ready,
    );
    api.add(
        entry("/metrics", "Give counts for Prometheus.").gives_any("text/plain"),
        metrics,
    );
}

async fn ready(State(app): State<App>) -> Result<Json<Health>> {
    let engine = app.engine.clone();
    let answer = tokio::time::timeout(
        STORE_TIMEOUT,
        app.lanes.checks.run(move || Ok(engine.has_tokens()?)),
    )
    .await;
    match answer {
        _ if app.is_stopping() => Err(Failure::new(
            ErrorCode::Unavailable,
            "the server is stopping",
            "ask another",
        )),
        Ok(Ok(_)) => Ok(WELL),
        _ => Err(Failure::new(
            ErrorCode::Unavailable,
            "the store does not answer",
            "the server's log says why",
        )),
    }
}

async fn metrics(State(app): State<App>) -> Response {
    typed(PROMETHEUS_TEXT, metrics::render(&app))
}

async fn health(State(app): State<App>) -> Response {
    match &app.extension {
        Some(extension) => extension.health(app.clone()).await,
        None => WELL.into_response(),
    }
}
