//! EverMemOS's HTTP API. All its users and groups are in one space, since its clients read across them.
//!
//! On 13 April 2026 its requests and replies took new shapes under the same paths, so the body tells them apart.

mod earlier;
mod later;
mod request;
mod scope;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on};
use heirloom::{Access, ErrorCode, Space};
use heirloom_server::extension::{App, Failure, Json, read_body};
use serde_json::{Value, json};

use crate::http::client::Client;
use crate::http::fields::{Fields, Refusal};
use crate::http::iso_time;

type Result<T> = std::result::Result<T, Refusal>;
type Handler = fn(&Call) -> Result<Reply>;

/// One request, with the space that it may use.
struct Call<'a> {
    app: &'a App,
    space: &'a Space,
    /// The fields of the body, followed by those of the query string.
    fields: Fields,
    is_v0: bool,
    /// The request says that it is JSON, and has no body.
    is_empty_json: bool,
}

enum Reply {
    /// The earlier envelope, with a message and a result.
    Result(String, Value),
    /// The later envelope.
    Data(Value),
    NoContent,
}

/// A method, a path under `/api/VERSION/`, the access that it needs, and its handler.
type Endpoint = (MethodFilter, &'static str, Access, Handler);

#[rustfmt::skip]
const IN_BOTH_VERSIONS: &[Endpoint] = &[
    (MethodFilter::POST, "memories", Access::Write, store),
    (MethodFilter::GET, "memories", Access::Read, earlier::fetch),
    (MethodFilter::DELETE, "memories", Access::Admin, earlier::delete),
    // JavaScript's `fetch` cannot send a body with GET, so some clients post.
    (MethodFilter::GET.or(MethodFilter::POST), "memories/search", Access::Read, search),
    (MethodFilter::POST.or(MethodFilter::PATCH), "memories/conversation-meta", Access::Write, earlier::describe_conversation),
];
#[rustfmt::skip]
const ONLY_IN_V1: &[Endpoint] = &[
    (MethodFilter::POST, "memories/agent", Access::Write, later::add_for_user),
    (MethodFilter::POST, "memories/group", Access::Write, later::add_for_group),
    (MethodFilter::POST, "memories/flush", Access::Write, later::flush),
    (MethodFilter::POST, "memories/agent/flush", Access::Write, later::flush),
    (MethodFilter::POST, "memories/group/flush", Access::Write, later::flush),
    (MethodFilter::POST, "memories/get", Access::Read, later::get),
    (MethodFilter::POST, "memories/delete", Access::Admin, later::delete),
    (MethodFilter::GET, "settings", Access::Read, later::settings),
    (MethodFilter::PUT, "settings", Access::Write, later::settings),
];

pub(crate) fn routes() -> Router<App> {
    let mut router = Router::new();
    for version in ["v0", "v1"] {
        for &(method, path, access, handler) in IN_BOTH_VERSIONS {
            let path = format!("/api/{version}/{path}");
            router = router.route(&path, route(method, access, handler));
        }
        let report_health = get(async |State(app): State<App>| Json(health(&app)));
        router = router.route(&format!("/api/{version}/health"), report_health);
    }
    for &(method, path, access, handler) in ONLY_IN_V1 {
        router = router.route(&format!("/api/v1/{path}"), route(method, access, handler));
    }
    router
}

fn store(call: &Call) -> Result<Reply> {
    if call.fields.values.contains_key("messages") {
        later::add_for_user(call)
    } else {
        earlier::store(call)
    }
}

fn search(call: &Call) -> Result<Reply> {
    if call.fields.values.contains_key("filters") {
        later::search(call)
    } else {
        earlier::search(call)
    }
}

pub(crate) fn health(app: &App) -> Value {
    json!({ "status": "healthy", "timestamp": iso_time(app.now(), "T"), "message": "Heirloom is running" })
}

pub(crate) fn refuse(app: &App, uri: &Uri, failure: Failure) -> Response {
    let code = if failure.error.code == ErrorCode::Internal {
        "SYSTEM_ERROR"
    } else {
        "HTTP_ERROR"
    };
    let message = failure.to_string();
    let timestamp = iso_time(app.now(), "T");
    failure.reply_with(
        json!({ "status": "failed", "code": code, "message": message, "timestamp": timestamp, "path": uri.path() }),
    )
}

fn route(method: MethodFilter, access: Access, handler: Handler) -> MethodRouter<App> {
    on(
        method,
        async move |client: Client, uri: Uri, headers: HeaderMap, body: Body| {
            let app = client.app.clone();
            let outcome = async {
                let space = client.usual_space(access)?;
                let body = read_body(body).await?;
                let mut fields = Fields::of_body(&body)?;
                for (name, value) in Fields::of_query(&uri).values {
                    fields.values.entry(name).or_insert(value);
                }
                let is_v0 = uri.path().starts_with("/api/v0/");
                let is_json = headers
                    .get(header::CONTENT_TYPE)
                    .is_some_and(|kind| kind == "application/json");
                let is_empty_json = is_json && body.is_empty();
                let answer = move |space: &Space| {
                    Ok(handler(&Call {
                        app: &app,
                        space,
                        fields,
                        is_v0,
                        is_empty_json,
                    }))
                };
                space.run(answer).await?
            };
            match outcome.await {
                Ok(Reply::Result(message, result)) => {
                    Json(json!({ "status": "ok", "message": message, "result": result }))
                        .into_response()
                }
                Ok(Reply::Data(data)) => Json(json!({ "data": data })).into_response(),
                Ok(Reply::NoContent) => StatusCode::NO_CONTENT.into_response(),
                Err(refusal) => refusal.reply(|failure| refuse(&client.app, &uri, failure)),
            }
        },
    )
}
