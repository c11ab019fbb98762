//! MemVault's routes. Each of its users has a space.

use std::collections::{BTreeMap, HashSet};

use axum::Router;
use axum::body::Body;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use heirloom::{Access, Message, Time};
use heirloom_server::extension::{App, Failure, Json, read_body};
use serde_json::{Value, json};

use crate::Dialects;
use crate::http::client::Client;
use crate::http::fields::{Fields, Refusal};
use crate::http::iso_time;
use crate::memvault::{UserItems, VaultItem, space_of};

type Reply = Result<Value, Refusal>;

const UNKNOWN_AGENT: &str = "unknown";
/// The minimum strength.
const FLOOR: f64 = 0.01;

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route(
            "/memorize",
            post(async |client: Client, body: Body| respond(memorize(client, body).await)),
        )
        .route(
            "/retrieve",
            post(async |client: Client, body: Body| respond(retrieve(client, body).await)),
        )
        .route(
            "/decay",
            post(async |client: Client, uri: Uri| respond(decay(client, uri).await)),
        )
        .route(
            "/stats",
            get(async |client: Client, uri: Uri| respond(describe(client, uri, stats).await)),
        )
        .route(
            "/categories",
            get(async |client: Client, uri: Uri| respond(describe(client, uri, categories).await)),
        )
}

pub(crate) fn health(app: &App) -> Value {
    let translation = Dialects::of(app).translates;
    json!({ "status": "ok", "service": "memvault", "version": "1.0.0", "initialized": true, "translation": translation })
}

pub(crate) fn refuse(failure: Failure) -> Response {
    if failure.status == StatusCode::BAD_REQUEST {
        let field = match failure.error.field.as_deref() {
            Some("space") => "user_id",
            Some(field) if field.starts_with("messages") => "conversation",
            field => field.unwrap_or_default(),
        };
        let place = vec![json!("body"), json!(field)];
        let message = failure.to_string();
        return Refusal::Invalid {
            kind: "value_error",
            place,
            message,
            input: Value::Null,
        }
        .reply(refuse);
    }
    let body = json!({ "detail": failure.to_string() });
    failure.reply_with(body)
}

fn respond(reply: Reply) -> Response {
    reply.map_or_else(
        |refusal| refusal.reply(refuse),
        |body| Json(body).into_response(),
    )
}

async fn in_vault(
    client: &Client,
    fields: &Fields,
    access: Access,
    call: impl FnOnce(&mut UserItems) -> heirloom::Result<Value> + Send + 'static,
) -> Reply {
    let user = fields.text("user_id")?.filter(|user| !user.is_empty());
    let user = user.as_deref().unwrap_or("default");
    let name = space_of(user, &Dialects::of(&client.app).space);
    let space = client.space(name, access)?;
    let app = client.app.clone();
    let reply = space.run(move |space| {
        let mut items = UserItems::open(space, &Dialects::of(&app).memvault_types)?;
        Ok(call(&mut items)?)
    });
    Ok(reply.await?)
}

async fn memorize(client: Client, body: Body) -> Reply {
    let fields = Fields::of_body(&read_body(body).await?)?;
    let mut messages = Vec::new();
    let mut agent = UNKNOWN_AGENT.to_owned();
    for entry in fields.objects("conversation")? {
        let role = entry.text("role")?.unwrap_or_default();
        if role == "metadata" {
            agent = source_agent(&entry).unwrap_or(agent);
            continue;
        }
        let mut message = Message::new(entry.content("content")?);
        message.time = created_at(&entry);
        message.role = role.to_lowercase().parse().unwrap_or_default();
        messages.push(message);
    }
    if agent != UNKNOWN_AGENT {
        for message in &mut messages {
            message.agent = Some(agent.clone());
        }
    }
    let store = move |user_items: &mut UserItems| {
        let items = user_items.memorize(messages)?;
        let categories: HashSet<&String> = items.iter().flat_map(|item| &item.categories).collect();
        let message = format!("Memorized {} items (source: {agent})", items.len());
        Ok(
            json!({ "success": true, "items_count": items.len(), "categories_count": categories.len(), "message": message }),
        )
    };
    in_vault(&client, &fields, Access::Write, store).await
}

/// MemVault accepts any value here, so an invalid time is ignored instead of rejected.
fn created_at(entry: &Fields) -> Option<Time> {
    match entry.values.get("created_at")? {
        Value::String(text) => text.parse().ok(),
        other => other.to_string().parse().ok(),
    }
}

fn source_agent(entry: &Fields) -> Option<String> {
    let content: Value = match entry.values.get("content")? {
        Value::String(json) => serde_json::from_str(json).ok()?,
        other => other.clone(),
    };
    content["source_agent"]
        .as_str()
        .filter(|agent| !agent.is_empty())
        .map(Into::into)
}

async fn retrieve(client: Client, body: Body) -> Reply {
    let fields = Fields::of_body(&read_body(body).await?)?;
    let query = fields.required_text("query")?;
    let limit = usize::try_from(fields.integer("limit")?.unwrap_or(5));
    let fault = "`limit` must not be negative";
    let limit = limit.map_err(|_| fields.fault("limit", "greater_than_equal", fault))?;
    let search = move |user_items: &mut UserItems| {
        let memories: Vec<Value> = user_items
            .retrieve(&query, limit)?
            .iter()
            .map(|(item, score)| memory(item, *score))
            .collect();
        let message = format!("Retrieved {} memories (strength-weighted)", memories.len());
        Ok(json!({ "success": true, "memories": memories, "message": message }))
    };
    in_vault(&client, &fields, Access::Read, search).await
}

fn memory(item: &VaultItem, score: f64) -> Value {
    json!({
        "id": item.memory.id,
        "summary": item.memory.text,
        "memory_type": item.memory_type,
        "created_at": iso_time(item.memory.time, " "),
        "updated_at": iso_time(item.updated_at, " "),
        "extra": {},
        "strength": item.strength,
        "access_count": item.memory.recalls,
        "source_agent": agent(item),
        "score": score,
    })
}

async fn decay(client: Client, uri: Uri) -> Reply {
    let fields = Fields::of_query(&uri);
    let rate = fields.number("decay_rate")?.unwrap_or(0.1);
    let damping = fields.number("damping")?.unwrap_or(0.5);
    let apply = move |user_items: &mut UserItems| {
        let updated = user_items
            .items()?
            .iter()
            .filter(|item| item.strength > FLOOR)
            .count();
        user_items.decay(rate, damping)?;
        let items = user_items.items()?;
        let mut distribution = distribution(&items);
        distribution["total"] = items.len().into();
        let params = json!({ "decay_rate": rate, "damping": damping });
        Ok(
            json!({ "success": true, "updated": updated, "distribution": distribution, "params": params }),
        )
    };
    in_vault(&client, &fields, Access::Write, apply).await
}

async fn describe(client: Client, uri: Uri, summary: fn(&[VaultItem]) -> Value) -> Reply {
    let summarize = move |user_items: &mut UserItems| Ok(summary(&user_items.items()?));
    in_vault(&client, &Fields::of_query(&uri), Access::Read, summarize).await
}

fn stats(items: &[VaultItem]) -> Value {
    let by = |key: &str, name: fn(&VaultItem) -> &str| {
        let row = |(name, strengths): (&str, Vec<f64>)| json!({ key: name, "count": strengths.len(), "avg_strength": mean(strengths.into_iter(), 2) });
        groups(items.iter().map(|item| (name(item), item.strength)))
            .map(row)
            .collect::<Vec<_>>()
    };
    json!({
        "total": items.len(),
        "distribution": distribution(items),
        "avg_strength": mean(items.iter().map(|item| item.strength), 3),
        "avg_access_count": mean(items.iter().map(|item| item.memory.recalls.into()), 1),
        "max_access_count": items.iter().map(|item| item.memory.recalls).max().unwrap_or(0),
        "by_type": by("type", |item| &item.memory_type),
        "by_source": by("agent", agent),
    })
}

fn categories(items: &[VaultItem]) -> Value {
    let names = items.iter().flat_map(|item| {
        item.categories
            .iter()
            .map(|name| (name.as_str(), item.strength))
    });
    let rows: Vec<Value> = groups(names)
        .map(|(name, members)| json!({ "name": name, "count": members.len() }))
        .collect();
    json!({ "categories": rows })
}

fn distribution(items: &[VaultItem]) -> Value {
    let count = |band: std::ops::Range<f64>| {
        items
            .iter()
            .filter(|item| band.contains(&item.strength))
            .count()
    };
    json!({ "strong": count(0.8..f64::MAX), "medium": count(0.3..0.8), "weak": count(0.1..0.3), "fading": count(0.0..0.1) })
}

/// The strengths under each name, the largest group first.
fn groups<'a>(
    strengths: impl Iterator<Item = (&'a str, f64)>,
) -> impl Iterator<Item = (&'a str, Vec<f64>)> {
    let mut groups = BTreeMap::<&str, Vec<f64>>::new();
    for (name, strength) in strengths {
        groups.entry(name).or_default().push(strength);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
    groups.into_iter()
}

fn mean(values: impl ExactSizeIterator<Item = f64>, decimals: i32) -> f64 {
    let count = values.len().max(1) as f64;
    let scale = 10_f64.powi(decimals);
    (values.fold(0.0, |sum, value| sum + value) / count * scale).round() / scale
}

fn agent(item: &VaultItem) -> &str {
    item.memory.agent.as_deref().unwrap_or(UNKNOWN_AGENT)
}
