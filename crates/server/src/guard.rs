//! Middleware for every request: origin checks, body limits, logs and metrics.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use heirloom::{Error, ErrorCode};
use serde_json::json;

use crate::api::IMPORT_ROUTE;
use crate::app::App;
use crate::caller::CallerName;
use crate::transport::meter;

pub(crate) async fn guard(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let started = Instant::now();
    // Logs and metrics get the route's pattern and a known method, never what the client wrote.
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("unknown", MatchedPath::as_str);
    let method = known(request.method());
    let signature = CallerName::default();
    request.extensions_mut().insert(signature.clone());

    let (request, body) = meter(&app, request, route == IMPORT_ROUTE);
    let mut response = match app.hosts.check(&request) {
        Ok(()) => next.run(request).await,
        Err(failure) => match &app.extension {
            Some(extension) => extension.refuse(&app, request.uri(), failure),
            None => failure.into_response(),
        },
    };
    let headers = response.headers_mut();
    if !body.is_whole() {
        // The unread part of the body makes the connection unusable, so the client is told not to reuse it.
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-store"));

    let status = response.status();
    let elapsed = started.elapsed();
    app.metrics
        .count_request(route, method, status.as_u16(), elapsed);
    if app.log_requests || status.is_server_error() {
        let error = response.extensions().get::<Error>();
        let fields = json!({
            "method": method,
            "route": route,
            "status": status.as_u16(),
            "ms": elapsed.as_micros() as f64 / 1000.0,
            "person": signature.0.get(),
            "code": error.map(|error| error.code),
            "cause": error.and_then(loggable_cause),
        });
        app.log.write("request", fields);
    }
    response
}

/// The message of an error about the store itself. Other messages may quote the client, and are not logged.
pub(crate) fn loggable_cause(error: &Error) -> Option<&str> {
    matches!(
        error.code,
        ErrorCode::Busy | ErrorCode::Unavailable | ErrorCode::Io
    )
    .then_some(&error.message)
}

fn known(method: &Method) -> &'static str {
    let methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
    methods
        .into_iter()
        .find(|known| method == known)
        .unwrap_or("other")
}
