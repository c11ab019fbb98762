//! EverMemOS's first API. All its users and groups are in one space, since its clients read across them.

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::Uri;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on};
use heirloom::{Access, Error, ErrorCode, Filter, Memory, Message, Method, Role, Space, Time};
use heirloom_server::extension::{App, Failure, Json, read_body};
use md5::{Digest, Md5};
use serde_json::{Value, json};

use crate::Dialects;
use crate::evermemos::{self, MemoryType};
use crate::http::client::Client;
use crate::http::fields::{Fields, Refusal};
use crate::http::iso_time;
use crate::search::{Match, Search};

const WILDCARD: &str = "__all__";

type Result<T> = std::result::Result<T, Refusal>;
/// Gives a reply's message and result.
type Handler = fn(&App, &Space, &Fields) -> Result<(String, Value)>;

pub(crate) fn routes() -> Router<App> {
    let memories = route(MethodFilter::POST, Access::Write, store)
        .merge(route(MethodFilter::GET, Access::Read, fetch))
        .merge(route(MethodFilter::DELETE, Access::Admin, delete));
    // JavaScript's `fetch` cannot send a body with GET, so some clients post.
    let searching = route(
        MethodFilter::GET.or(MethodFilter::POST),
        Access::Read,
        search,
    );
    Router::new()
        .route("/api/v1/memories", memories)
        .route("/api/v1/memories/search", searching)
        .route(
            "/api/v1/health",
            get(async |State(app): State<App>| Json(health(&app))),
        )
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
    on(method, async move |client: Client, uri: Uri, body: Body| {
        let app = client.app.clone();
        let outcome = async {
            let space = client.usual_space(access)?;
            let mut fields = Fields::of_body(&read_body(body).await?)?;
            for (name, value) in Fields::of_query(&uri).values {
                fields.values.entry(name).or_insert(value);
            }
            space
                .run(move |space| Ok(handler(&app, space, &fields)))
                .await?
        };
        match outcome.await {
            Ok((message, result)) => {
                Json(json!({ "status": "ok", "message": message, "result": result }))
                    .into_response()
            }
            Err(refusal) => refusal.reply(|failure| refuse(&client.app, &uri, failure)),
        }
    })
}

fn store(_: &App, space: &Space, fields: &Fields) -> Result<(String, Value)> {
    let required = |name| match fields.required_text(name)? {
        text if text.trim().is_empty() => Err(Refusal::from(Error::invalid(name, "is empty"))),
        text => Ok(text),
    };
    let (id, _, sender) = (
        required("message_id")?,
        required("create_time")?,
        required("sender")?,
    );
    let mut message = Message::new(required("content")?);
    message.role = match given(fields, "role")?.as_deref() {
        Some("assistant") => Role::Assistant,
        None if sender == "assistant" => Role::Assistant,
        None | Some("user") => Role::User,
        Some(_) => return Err(Error::invalid("role", "must be user or assistant").into()),
    };
    message.thread = Some(given(fields, "group_id")?.unwrap_or_else(|| own_group(&sender)));
    (message.id, message.time, message.speaker) =
        (Some(id), time(fields, "create_time")?, Some(sender));
    let extras = fields
        .values
        .iter()
        .filter(|(name, _)| ["sender_name", "group_name", "refer_list"].contains(&name.as_str()));
    message.metadata = extras
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    let count = usize::from(evermemos::store(space, &message)?);
    let status = if count > 0 {
        "extracted"
    } else {
        "accumulated"
    };
    Ok((
        format!("Stored {count} memories"),
        json!({ "saved_memories": [], "count": count, "status_info": status }),
    ))
}

fn own_group(sender: &str) -> String {
    Md5::digest(sender)
        .iter()
        .take(8)
        .map(|byte| format!("{byte:02x}"))
        .collect::<String>()
        + "_group"
}

fn search(app: &App, space: &Space, fields: &Fields) -> Result<(String, Value)> {
    let source = given(fields, "retrieve_method")?.unwrap_or("keyword".into());
    let method = match source.as_str() {
        "keyword" => Method::Keyword,
        "vector" => Method::Vector,
        "hybrid" | "rrf" => Method::Hybrid,
        "agentic" if app.has_llm() => Method::Agentic,
        "agentic" => Method::Hybrid,
        _ => {
            return Err(Error::invalid(
                "retrieve_method",
                "must be keyword, vector, hybrid, rrf or agentic",
            )
            .into());
        }
    };
    let types = memory_types(fields);
    let radius = fields
        .number("radius")
        .map_err(|_| out_of_range("radius", 0, 1))?;
    if radius.is_some_and(|radius| !(0.0..=1.0).contains(&radius)) {
        return Err(out_of_range("radius", 0, 1));
    }
    let query = fields.text("query")?.unwrap_or_default();
    let wanted = count(fields, "top_k", 10, 1, 100)?;
    let request = Search {
        query,
        wanted,
        method,
        filter: named_owner(fields)?,
    };
    let found = evermemos::search(space, &request, &types, radius)?;
    let mut result = listed(&found, Dialects::of(app).evermemos_flat);
    result["metadata"] = metadata(&source, &request.filter, types[0]);
    result["query_metadata"] = result["metadata"].clone();
    Ok((format!("Found {} memories", found.len()), result))
}

fn listed(found: &[(MemoryType, Match)], is_flat: bool) -> Value {
    let mut all = Vec::new();
    let mut profiles = Vec::new();
    let mut groups = Vec::<(&str, Vec<Value>)>::new();
    for (
        memory_type,
        Match {
            memory, similarity, ..
        },
    ) in found
    {
        let mut item = item(*memory_type, memory);
        let group = memory.thread.as_deref().unwrap_or("default");
        item["score"] = json!(similarity);
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, items)) => items.push(item.clone()),
            None => groups.push((group, vec![item.clone()])),
        }
        if *memory_type == MemoryType::Profile {
            profiles.push(item)
        } else {
            all.push(item)
        }
    }
    let by_group = |value: fn(&[Value]) -> Value| {
        groups
            .iter()
            .map(|(name, items)| json!({ *name: value(items) }))
            .collect::<Value>()
    };
    json!({
        "memories": if is_flat { all.into() } else { by_group(|items| items.into()) },
        "profiles": profiles,
        "scores": by_group(|items| items.iter().map(|item| item["score"].clone()).collect()),
        "importance_scores": vec![0.0; groups.len()],
        "original_data": by_group(|_| json!([])),
        "total_count": found.len(),
        "has_more": false,
        "pending_messages": [],
    })
}

fn fetch(_: &App, space: &Space, fields: &Fields) -> Result<(String, Value)> {
    let filter = named_owner(fields)?;
    let memory_type = memory_type(fields)?.unwrap_or(MemoryType::Episodic);
    let limit = count(fields, "limit", 10, 1, 500)?;
    let offset = count(fields, "offset", 0, 0, i32::MAX.into())?;
    let all = evermemos::fetch(space, memory_type, &filter)?;
    let (items, total): (Vec<Value>, usize) = match memory_type {
        MemoryType::Profile if !all.is_empty() => (
            Vec::from_iter((offset == 0).then(|| profile(&filter, &all))),
            1,
        ),
        _ => (
            all.iter()
                .skip(offset)
                .take(limit)
                .map(|memory| item(memory_type, memory))
                .collect(),
            all.len(),
        ),
    };
    let message = format!("Fetched {} memories", items.len());
    let has_more = offset + items.len() < total;
    let metadata = metadata("fetch", &filter, memory_type);
    Ok((
        message,
        json!({ "memories": items, "total_count": total, "has_more": has_more, "metadata": metadata }),
    ))
}

fn profile(filter: &Filter, facts: &[Memory]) -> Value {
    let entry = |memory: &Memory| {
        let confidence = memory.fact.as_ref().map(|fact| fact.confidence);
        let data = json!({ "category": category(memory), "description": memory.text, "user_id": memory.speaker });
        json!({ "id": memory.id, "profile_data": data, "confidence": confidence, "version": 1 })
    };
    json!({
        "memory_type": "profile",
        "user_id": filter.speaker,
        "group_id": filter.thread,
        "summary": facts.iter().map(|fact| fact.text.as_str()).collect::<Vec<_>>().join("\n"),
        "profiles": facts.iter().map(entry).collect::<Value>(),
        "global_profile": null,
    })
}

fn delete(_: &App, space: &Space, fields: &Fields) -> Result<(String, Value)> {
    // Ignoring another name for the id would erase all of a user's memories instead of one.
    let event = narrowing(fields, "event_id")?
        .or(narrowing(fields, "memory_id")?)
        .or(narrowing(fields, "id")?);
    let filter = filter(fields)?;
    let names = [
        ("event_id", &event),
        ("user_id", &filter.speaker),
        ("group_id", &filter.thread),
    ];
    let filters: Vec<&str> = names
        .iter()
        .filter(|(_, value)| value.is_some())
        .map(|(name, _)| *name)
        .collect();
    if filters.is_empty() {
        return Err(Error::new(
            ErrorCode::InvalidInput,
            "give at least one of `event_id`, `user_id` and `group_id`",
        )
        .into());
    }
    match evermemos::delete(space, &filter, event.as_deref(), memory_type(fields)?)? {
        0 => Err(Error::new(ErrorCode::NotFound, "no memory matches").into()),
        count => Ok((
            format!("Deleted {count} memories"),
            json!({ "filters": filters, "count": count }),
        )),
    }
}

fn item(memory_type: MemoryType, memory: &Memory) -> Value {
    let text = json!(memory.text);
    let kept = |name: &str| memory.metadata.get(name).cloned();
    let mut item = json!({
        "id": memory.id,
        "memory_type": memory_type.name(),
        "user_id": memory.speaker,
        "group_id": memory.thread,
        "group_name": kept("group_name"),
        "timestamp": iso_time(memory.time, "T"),
        "summary": kept("summary").unwrap_or(text.clone()),
        "content": text,
    });
    let own = match memory_type {
        MemoryType::Episodic => {
            let subject: String = memory
                .text
                .lines()
                .next()
                .unwrap_or_default()
                .chars()
                .take(60)
                .collect();
            vec![
                ("subject", kept("subject").unwrap_or(subject.into())),
                ("episode", text),
            ]
        }
        MemoryType::EventLog => vec![("atomic_fact", text)],
        MemoryType::Foresight => vec![("foresight", text), ("evidence", json!(kept("evidence")))],
        MemoryType::Profile => {
            vec![
                ("description", text),
                ("category", json!(category(memory))),
                ("item_type", json!("explicit_info")),
            ]
        }
    };
    own.into_iter().for_each(|(name, value)| item[name] = value);
    item
}

fn category(memory: &Memory) -> Option<&str> {
    memory.fact.as_ref().map(|fact| fact.category.as_str())
}

fn metadata(source: &str, filter: &Filter, memory_type: MemoryType) -> Value {
    json!({ "source": source, "user_id": filter.speaker.as_deref().unwrap_or(WILDCARD), "memory_type": memory_type.name() })
}

fn named_owner(fields: &Fields) -> Result<Filter> {
    let unnamed = || {
        Error::new(
            ErrorCode::InvalidInput,
            "give at least one of `user_id` and `group_id`",
        )
        .into()
    };
    Some(filter(fields)?)
        .filter(|filter| filter.speaker.is_some() || filter.thread.is_some())
        .ok_or_else(unnamed)
}

fn filter(fields: &Fields) -> Result<Filter> {
    let mut filter = Filter::default();
    (filter.speaker, filter.thread) = (
        narrowing(fields, "user_id")?,
        narrowing(fields, "group_id")?,
    );
    (filter.since, filter.until) = (time(fields, "start_time")?, time(fields, "end_time")?);
    // A bare day ends with its last moment.
    if given(fields, "end_time")?.is_some_and(|day| day.len() == 10 && day.contains('-')) {
        filter.until = filter
            .until
            .map(|day| Time::from_unix_micros(day.plus_seconds(86_400).unix_micros() - 1));
    }
    Ok(filter)
}

/// Never empty.
fn memory_types(fields: &Fields) -> Vec<MemoryType> {
    let given = fields.values.get("memory_types").map_or(&[][..], |value| {
        value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
    });
    let names = given
        .iter()
        .filter_map(Value::as_str)
        .flat_map(|list| list.split(|c: char| !c.is_alphabetic() && c != '_'));
    let types: Vec<MemoryType> = names.filter_map(MemoryType::named).collect();
    if types.is_empty() {
        vec![MemoryType::Episodic]
    } else {
        types
    }
}

fn memory_type(fields: &Fields) -> Result<Option<MemoryType>> {
    let unknown = || {
        Error::invalid(
            "memory_type",
            "must be episodic_memory, event_log, foresight or profile",
        )
        .into()
    };
    given(fields, "memory_type")?
        .map(|name| MemoryType::named(&name).ok_or_else(unknown))
        .transpose()
}

fn given(fields: &Fields, name: &str) -> Result<Option<String>> {
    Ok(fields.text(name)?.filter(|text| !text.is_empty()))
}

fn narrowing(fields: &Fields, name: &str) -> Result<Option<String>> {
    Ok(given(fields, name)?.filter(|text| text != WILDCARD))
}

fn time(fields: &Fields, name: &str) -> Result<Option<Time>> {
    // In a query string, the plus of an offset that was not escaped arrives as a space.
    let read = |text: String| {
        text.parse::<Time>()
            .or_else(|cause| text.replace(' ', "+").parse::<Time>().map_err(|_| cause))
    };
    Ok(given(fields, name)?
        .map(read)
        .transpose()
        .map_err(|cause| Error::invalid(name, format_args!("is no time: {cause}")))?)
}

fn count(fields: &Fields, name: &str, usual: i64, least: i64, most: i64) -> Result<usize> {
    let count = fields
        .integer(name)
        .ok()
        .map(|given| given.unwrap_or(usual))
        .filter(|count| (least..=most).contains(count));
    count
        .map(|count| count as usize)
        .ok_or_else(|| out_of_range(name, least, most))
}

fn out_of_range(name: &str, least: i64, most: i64) -> Refusal {
    Error::invalid(
        name,
        format_args!("must be a number from {least} to {most}"),
    )
    .into()
}
