//! Ethos's actions, which its socket and its HTTP routes share.

use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use heirloom::{Access, Error, ErrorCode, Id, Memory, Sleep};
use heirloom_server::extension::{App, Failure, Json, read_body};
use serde_json::{Value, json};

use crate::Dialects;
use crate::ethos::{self, Scored};
use crate::http::client::Client;
use crate::http::{Result, iso_time};
use crate::search::Search;

/// The version of Ethos whose protocol this is.
pub(crate) const VERSION: &str = "0.1.0";
const BODY_BYTES: usize = 2 << 20;
const MOST_RESULTS: f64 = 20.0;

pub(crate) fn routes() -> Router<App> {
    let route = |action| {
        post(move |client: Client, headers: HeaderMap, body: Body| {
            over_http(client, action, headers, body)
        })
    };
    Router::new()
        .route(
            "/version",
            get(async || Json(json!({ "version": VERSION, "protocol": "ethos/1" }))),
        )
        .route("/search", route("search"))
        .route("/ingest", route("ingest"))
        .route("/consolidate", route("consolidate"))
}

pub(crate) fn health(app: &App) -> Value {
    let [postgresql, pgvector] = &app.database_versions;
    let socket = Dialects::of(app)
        .socket
        .as_ref()
        .map(|path| path.display().to_string())
        .unwrap_or_default();
    json!({ "status": "healthy", "version": VERSION, "postgresql": postgresql, "pgvector": pgvector, "socket": socket })
}

pub(crate) async fn checked_health(app: App) -> Response {
    match app.check_store().await {
        Ok(()) => Json(health(&app)).into_response(),
        Err(failure) => {
            let body = json!({ "status": "unhealthy", "error": "the store does not answer" });
            failure
                .with_status(StatusCode::SERVICE_UNAVAILABLE)
                .reply_with(body)
        }
    }
}

pub(crate) fn refuse(failure: Failure) -> Response {
    let body = json!({ "error": failure.to_string(), "status": "error" });
    failure.reply_with(body)
}

async fn over_http(client: Client, action: &str, headers: HeaderMap, body: Body) -> Response {
    let started = Instant::now();
    let in_words = |failure: Failure| (failure.status, failure.to_string()).into_response();
    let request = match json_body(&headers, body).await {
        Ok(payload) if action == "ingest" => json!({ "payload": payload }),
        Ok(request) => request,
        Err(failure) => return in_words(failure),
    };
    match act(&client, action, request).await {
        Ok(mut data) => {
            if action == "search" {
                data["took_ms"] = (started.elapsed().as_millis() as u64).into();
            }
            Json(data).into_response()
        }
        Err(failure) if failure.status == StatusCode::UNPROCESSABLE_ENTITY => in_words(failure),
        Err(failure) => refuse(failure),
    }
}

async fn json_body(headers: &HeaderMap, body: Body) -> Result<Value> {
    let media_type = headers
        .get(header::CONTENT_TYPE)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default();
    let media_type = media_type.split(';').next().unwrap_or_default();
    if !media_type.trim().to_ascii_lowercase().ends_with("json") {
        return Err(invalid("the content type must be application/json")
            .with_status(StatusCode::UNSUPPORTED_MEDIA_TYPE));
    }
    let body = read_body(body).await?;
    if body.len() > BODY_BYTES {
        return Err(Error::new(ErrorCode::TooLarge, "the body is larger than 2 MiB").into());
    }
    serde_json::from_slice(&body)
        .map_err(|cause| invalid(format!("the body is not valid JSON: {cause}")))
}

/// Gives the `data` of a reply.
pub(crate) async fn act(client: &Client, action: &str, request: Value) -> Result<Value> {
    if !request.is_object() {
        return Err(invalid_request("the request must be a map"));
    }
    match action {
        "ping" => Ok(json!({ "pong": true })),
        "health" => {
            client.app.check_store().await?;
            let [postgresql, pgvector] = &client.app.database_versions;
            Ok(json!({ "status": "healthy", "postgresql": postgresql, "pgvector": pgvector }))
        }
        "ingest" => {
            let payload = request.get("payload");
            let payload = payload.ok_or_else(|| invalid_request("missing field `payload`"))?;
            ingest(client, payload).await
        }
        "search" => search(client, &request).await,
        "consolidate" => consolidate(client).await,
        "embed" => {
            let space = client.usual_space(Access::Write)?;
            let id = id(&request)?;
            space
                .run(move |space| {
                    Ok(json!({ "embedded": true, "id": ethos::get(space, id, true)?.id }))
                })
                .await
        }
        "get" => {
            let space = client.usual_space(Access::Read)?;
            let id = id(&request)?;
            space
                .run(move |space| Ok(described(&ethos::get(space, id, false)?)))
                .await
        }
        _ => Err(invalid_request(format!("unknown action `{action:.40}`"))),
    }
}

async fn ingest(client: &Client, payload: &Value) -> Result<Value> {
    let space = client.usual_space(Access::Write)?;
    let required = |name: &str| {
        payload[name]
            .as_str()
            .map(str::to_owned)
            .ok_or_else(|| invalid(format!("Missing '{name}'")))
    };
    let content = required("content")?;
    let source = required("source")?;
    let metadata = payload["metadata"].clone();
    space
        .run(move |space| {
            Ok(json!({ "queued": true, "id": ethos::ingest(space, &content, &source, metadata)? }))
        })
        .await
}

async fn search(client: &Client, request: &Value) -> Result<Value> {
    let space = client.usual_space(Access::Read)?;
    let gate = Dialects::of(&client.app).ethos_gate;
    let text = |names: &[&str]| {
        let text = field(request, names, "a string", |value| {
            value.as_str().map(str::trim)
        })?;
        Ok::<_, Failure>(text.filter(|text| !text.is_empty()).map(str::to_owned))
    };
    let whole = |value: &Value| {
        value
            .as_f64()
            .filter(|number| number.fract() == 0.0 && *number >= 0.0)
    };
    let limit = field(request, &["limit"], "a whole number", whole)?.unwrap_or(5.0);
    let names = ["use_spreading", "useSpreading"];
    let spreads = field(request, &names, "true or false", Value::as_bool)?.unwrap_or(false);
    let query = text(&["query"])?.ok_or_else(|| invalid("query field is required"))?;
    let mut search = Search {
        query,
        wanted: limit.clamp(1.0, MOST_RESULTS) as usize,
        ..Search::default()
    };
    search.filter.thread = text(&["thread_id", "threadId"])?;
    search.filter.agent = text(&["agent_id", "agentId"])?;
    if let Some(resource) = text(&["resource_id", "resourceId"])? {
        search.filter.tags.push(ethos::resource_tag(&resource));
    }
    let run = move |space: &heirloom::Space| {
        let results: Vec<Value> = ethos::search(space, &search, spreads, gate)?
            .iter()
            .map(result)
            .collect();
        Ok(json!({ "count": results.len(), "results": results, "query": search.query }))
    };
    space.run(run).await
}

async fn consolidate(client: &Client) -> Result<Value> {
    let slept = client
        .usual_space(Access::Write)?
        .for_long()
        .run(|space| Ok(space.sleep(&Sleep::default())?))
        .await?;
    Ok(json!({
        "triggered": true,
        "episodes_scanned": slept.jobs_done,
        "episodes_promoted": slept.facts.promoted,
        "facts_created": slept.facts.extracted + slept.facts.promoted,
        "facts_updated": slept.facts.merged,
        "facts_superseded": slept.facts.replaced,
        "facts_flagged": slept.facts.disputed,
    }))
}

fn result(scored: &Scored) -> Value {
    let scores = json!({
        "cosine_score": scored.found.similarity,
        "spread_score": scored.activation,
        "structural_score": scored.centrality,
    });
    let mut result = described(&scored.found.memory);
    result["score"] = json!(scored.score);
    result["retrieval"] = scores.clone();
    result["metadata_scores"] = scores;
    result
}

fn described(memory: &Memory) -> Value {
    let (source, metadata) = ethos::source_and_metadata(memory);
    let time = iso_time(memory.time, "T");
    json!({ "id": memory.id, "content": memory.text, "source": source, "metadata": metadata, "created_at": time })
}

fn id(request: &Value) -> Result<Id> {
    field(request, &["id"], "a UUID", |value| {
        value.as_str()?.parse().ok()
    })?
    .ok_or_else(|| invalid_request("missing field `id`"))
}

/// A field by any of its names, beside `action` or under `payload`.
fn field<'a, T>(
    request: &'a Value,
    names: &[&str],
    expected: &str,
    read: impl Fn(&'a Value) -> Option<T>,
) -> Result<Option<T>> {
    let mut values = [request, &request["payload"]]
        .into_iter()
        .flat_map(|fields| names.iter().map(move |name| &fields[name]));
    let wrong = || invalid_request(format!("`{}` must be {expected}", names[0]));
    values
        .find(|value| !value.is_null())
        .map(|value| read(value).ok_or_else(wrong))
        .transpose()
}

fn invalid(message: impl Into<String>) -> Failure {
    Error::new(ErrorCode::InvalidInput, message).into()
}

/// The error for a request that Ethos rejects before it reads the action.
pub(crate) fn invalid_request(fault: impl std::fmt::Display) -> Failure {
    invalid(format!("Deserialization error: {fault}")).with_status(StatusCode::UNPROCESSABLE_ENTITY)
}
