//! The API until 13 April 2026: one message a request, and replies with a `status` and a `result`.

use heirloom::{Error, ErrorCode, Filter, Memory, Message, Role};
use serde_json::{Value, json};

use super::request::{self, WILDCARD, count, given, narrowing, required, short_md5, time};
use super::{Call, Fields, Reply, Result, iso_time, later, scope};
use crate::Dialects;
use crate::evermemos::{self, MemoryType};
use crate::search::Match;

const SUBJECT_CHARACTERS: usize = 60;

pub(super) fn store(Call { space, fields, .. }: &Call) -> Result<Reply> {
    let id = required(fields, "message_id")?;
    required(fields, "create_time")?;
    let sender = required(fields, "sender")?;
    let mut message = Message::new(required(fields, "content")?);
    message.role = match given(fields, "role")?.as_deref() {
        Some("assistant") => Role::Assistant,
        None if sender.eq_ignore_ascii_case("assistant") => Role::Assistant,
        None | Some("user") => Role::User,
        Some(_) => return Err(Error::invalid("role", "must be user or assistant").into()),
    };
    let own_group = || short_md5(&sender, 8) + "_group";
    message.thread = Some(given(fields, "group_id")?.unwrap_or_else(own_group));
    message.id = Some(id);
    message.time = time(fields, "create_time")?;
    message.speaker = Some(sender);
    message.metadata = fields.pick(&["sender_name", "group_name", "refer_list"]);
    let count = evermemos::store(space, vec![message])?;
    let status = if count > 0 {
        "extracted"
    } else {
        "accumulated"
    };
    let result = json!({ "saved_memories": [], "count": count, "status_info": status });
    Ok(Reply::Result(format!("Stored {count} memories"), result))
}

/// The description guides EverMemOS's LLM, so nothing here needs it.
pub(super) fn describe_conversation(call: &Call) -> Result<Reply> {
    let described = call.fields.pick(&["group_id", "scene", "name"]);
    Ok(Reply::Result(
        "Accepted, and not stored".into(),
        described.into(),
    ))
}

pub(super) fn search(call: &Call) -> Result<Reply> {
    let fields = &call.fields;
    let method = given(fields, "retrieve_method")?.unwrap_or("keyword".into());
    let search = request::search(call, "retrieve_method", &method, 10)?;
    let radius = request::radius(fields)?;
    let types = request::memory_types(fields, &[MemoryType::Episodic]);
    let mut filters = scope::owned(scope::of_fields(fields)?)?;
    let first_type = types.first().copied().unwrap_or(MemoryType::Episodic);
    let metadata = metadata(&method, &filters[0], first_type);
    // Recognize EverMemOS's own plugin by its request. Its Python demo expects groups, and sends no content type.
    let is_own_plugin = call.is_empty_json
        && request::texts(fields, "memory_types").eq(["episodic_memory"])
        && fields.values.contains_key("top_k");
    if is_own_plugin
        && filters[0].thread.is_some()
        && let Some(user) = &filters[0].speaker
    {
        // Its later versions store without a group, and still search with one.
        let mut personal = filters[0].clone();
        personal.thread = Some(later::own_group(user));
        filters.push(personal);
    }
    let reads_flat = is_own_plugin || call.is_v0 || fields.values.contains_key("group_ids");
    let found = evermemos::search(call.space, &search, &filters, &types, radius)?;
    let mut result = listed(&found, Dialects::of(call.app).evermemos_flat || reads_flat);
    result["query_metadata"] = metadata.clone();
    result["metadata"] = metadata;
    Ok(Reply::Result(
        format!("Found {} memories", found.len()),
        result,
    ))
}

fn listed(found: &[(MemoryType, Match)], is_flat: bool) -> Value {
    let mut flat = Vec::new();
    let mut profiles = Vec::new();
    let mut groups = Vec::<(&str, Vec<Value>)>::new();
    for (memory_type, one) in found {
        let memory = &one.memory;
        let mut item = item(*memory_type, memory);
        item["score"] = json!(one.similarity);
        let group = memory.thread.as_deref().unwrap_or("default");
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, items)) => items.push(item.clone()),
            None => groups.push((group, vec![item.clone()])),
        }
        if *memory_type == MemoryType::Profile {
            profiles.push(item);
            continue;
        }
        if *memory_type == MemoryType::Episodic && !memory.metadata.contains_key("subject") {
            // These clients print the subject before the text, so a subject would duplicate it.
            item["subject"] = "".into();
        }
        flat.push(item);
    }
    let by_group = |value: fn(&[Value]) -> Value| {
        groups
            .iter()
            .map(|(name, items)| json!({ *name: value(items) }))
            .collect::<Value>()
    };
    json!({
        "memories": if is_flat { flat.into() } else { by_group(|items| items.into()) },
        "profiles": profiles,
        "scores": by_group(|items| items.iter().map(|item| item["score"].clone()).collect()),
        "importance_scores": vec![0.0; groups.len()],
        "original_data": by_group(|_| json!([])),
        "total_count": found.len(),
        "has_more": false,
        "pending_messages": [],
    })
}

pub(super) fn fetch(Call { space, fields, .. }: &Call) -> Result<Reply> {
    let filters = scope::owned(scope::of_fields(fields)?)?;
    let memory_type = memory_type(fields)?.unwrap_or(MemoryType::Episodic);
    let limit = count(fields, "limit", 10, 1, 500)?;
    let offset = count(fields, "offset", 0, 0, i32::MAX.into())?;
    let all = evermemos::fetch(space, memory_type, &filters)?;
    let (items, total): (Vec<Value>, usize) =
        if memory_type == MemoryType::Profile && !all.is_empty() {
            let whole = [profile(&filters[0], &all)];
            (whole.into_iter().skip(offset).collect(), 1)
        } else {
            let page = all.iter().skip(offset).take(limit);
            (
                page.map(|memory| item(memory_type, memory)).collect(),
                all.len(),
            )
        };
    let message = format!("Fetched {} memories", items.len());
    let has_more = offset + items.len() < total;
    let metadata = metadata("fetch", &filters[0], memory_type);
    let result = json!({ "memories": items, "total_count": total, "has_more": has_more, "metadata": metadata });
    Ok(Reply::Result(message, result))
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

pub(super) fn delete(Call { space, fields, .. }: &Call) -> Result<Reply> {
    // Accept every alias of the id. Ignoring one would erase all of a user's memories instead of one.
    let event = narrowing(fields, "event_id")?
        .or(narrowing(fields, "memory_id")?)
        .or(narrowing(fields, "id")?);
    let filters = scope::of_fields(fields)?;
    let conditions = [
        ("event_id", &event),
        ("user_id", &filters[0].speaker),
        ("group_id", &filters[0].thread),
    ];
    let names: Vec<&str> = conditions
        .iter()
        .filter(|(_, value)| value.is_some())
        .map(|(name, _)| *name)
        .collect();
    if names.is_empty() {
        let message = "give at least one of `event_id`, `user_id` and `group_id`";
        return Err(Error::new(ErrorCode::InvalidInput, message).into());
    }
    let mut count = 0;
    for filter in &filters {
        count += evermemos::delete(space, filter, event.as_deref(), memory_type(fields)?)?;
    }
    if count == 0 {
        return Err(Error::new(ErrorCode::NotFound, "no memory matches").into());
    }
    Ok(Reply::Result(
        format!("Deleted {count} memories"),
        json!({ "filters": names, "count": count }),
    ))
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
    match memory_type {
        MemoryType::Episodic => {
            let first_line = memory.text.lines().next().unwrap_or_default();
            let subject: String = first_line.chars().take(SUBJECT_CHARACTERS).collect();
            item["subject"] = kept("subject").unwrap_or(subject.into());
            item["episode"] = text;
        }
        MemoryType::EventLog => item["atomic_fact"] = text,
        MemoryType::Foresight => {
            item["foresight"] = text;
            item["evidence"] = json!(kept("evidence"));
        }
        MemoryType::Profile => {
            item["description"] = text;
            item["category"] = json!(category(memory));
            item["item_type"] = json!("explicit_info");
        }
    }
    item
}

pub(super) fn category(memory: &Memory) -> Option<&str> {
    memory.fact.as_ref().map(|fact| fact.category.as_str())
}

fn metadata(source: &str, filter: &Filter, memory_type: MemoryType) -> Value {
    json!({ "source": source, "user_id": filter.speaker.as_deref().unwrap_or(WILDCARD), "memory_type": memory_type.name() })
}

fn memory_type(fields: &Fields) -> Result<Option<MemoryType>> {
    let fault = "must be episodic_memory, event_log, foresight or profile";
    let unknown = || Error::invalid("memory_type", fault).into();
    given(fields, "memory_type")?
        .map(|name| MemoryType::named(&name).ok_or_else(unknown))
        .transpose()
}
