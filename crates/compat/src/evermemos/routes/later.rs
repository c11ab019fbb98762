//! The API since 13 April 2026: batches of messages, `filters`, and replies with `data`.

use heirloom::{Error, Filter, Memory, Message, Role};
use serde_json::{Value, json};

use super::earlier::category;
use super::request::{self, WILDCARD, count, given, narrowing, required, short_md5};
use super::{Call, Fields, Reply, Result, iso_time, scope};
use crate::evermemos::{self, MemoryType, session_of, session_tag};

const MAX_MESSAGES: usize = 500;

pub(super) fn own_group(user: &str) -> String {
    format!("gen_solo_{}", short_md5(user, 6))
}

/// Both sides of the conversation belong to the user.
pub(super) fn add_for_user(call: &Call) -> Result<Reply> {
    let user = required(&call.fields, "user_id")?;
    add(call, own_group(&user), |_| Ok(user.clone()))
}

pub(super) fn add_for_group(call: &Call) -> Result<Reply> {
    add(call, required(&call.fields, "group_id")?, |entry| {
        required(entry, "sender_id")
    })
}

fn add(call: &Call, group: String, owner: impl Fn(&Fields) -> Result<String>) -> Result<Reply> {
    let entries = call.fields.objects("messages")?;
    if !(1..=MAX_MESSAGES).contains(&entries.len()) {
        let fault = format!("`messages` must have from 1 to {MAX_MESSAGES} items");
        return Err(call.fields.fault("messages", "value_error", fault));
    }
    let session = given(&call.fields, "session_id")?;
    let mut messages = Vec::new();
    for entry in &entries {
        let mut message = Message::new(entry.content("content")?);
        message.role = match entry.required_text("role")?.as_str() {
            "user" => Role::User,
            "assistant" => Role::Assistant,
            "tool" => Role::Tool,
            _ => {
                let fault = "`role` must be user, assistant or tool";
                return Err(entry.fault("role", "value_error", fault));
            }
        };
        let time = entry.values.get("timestamp").and_then(scope::instant);
        let fault = "`timestamp` must be milliseconds since 1970";
        let no_time = || entry.fault("timestamp", "int_parsing", fault);
        message.time = Some(time.ok_or_else(no_time)?);
        message.id = given(entry, "message_id")?;
        message.speaker = Some(owner(entry)?);
        message.thread = Some(group.clone());
        message.tags = session.as_deref().map(session_tag).into_iter().collect();
        message.metadata = entry.pick(&["sender_id", "sender_name"]);
        messages.push(message);
    }
    let count = evermemos::store(call.space, messages)?;
    Ok(Reply::Data(json!({
        "request_id": "",
        "message_count": entries.len(),
        "count": count,
        "status": if count > 0 { "extracted" } else { "accumulated" },
        "message": format!("Stored {count} memories"),
    })))
}

/// Does nothing, since messages become memories as soon as they are stored.
pub(super) fn flush(_: &Call) -> Result<Reply> {
    Ok(Reply::Data(
        json!({ "request_id": "", "status": "no_extraction", "message": "No message was waiting" }),
    ))
}

/// Settings are not stored, since they only tune EverMemOS's LLM. The reply describes Heirloom.
pub(super) fn settings(call: &Call) -> Result<Reply> {
    let now = iso_time(call.app.now(), "T");
    Ok(Reply::Data(json!({
        "llm_custom_setting": null,
        "timezone": "UTC",
        "boundary_detection_timeout": 0,
        "extraction_mode": "default",
        "offline_profile_extraction_interval": 0,
        "created_at": now,
        "updated_at": now,
    })))
}

pub(super) fn search(call: &Call) -> Result<Reply> {
    let fields = &call.fields;
    let query = required(fields, "query")?;
    let method = given(fields, "method")?.unwrap_or("hybrid".into());
    let search = request::search(call, "method", &method, 100)?;
    let mut types = request::memory_types(fields, &[MemoryType::Episodic, MemoryType::Profile]);
    types.retain(|known| matches!(known, MemoryType::Episodic | MemoryType::Profile));
    let filters = scope::of_expression(fields)?;
    let mut episodes = Vec::new();
    let mut profiles = Vec::new();
    let radius = request::radius(fields)?;
    for (memory_type, found) in evermemos::search(call.space, &search, &filters, &types, radius)? {
        let (list, mut item) = match memory_type {
            MemoryType::Profile => (
                &mut profiles,
                profile(&found.memory, trait_of(&found.memory)),
            ),
            _ => (&mut episodes, episode(&found.memory)),
        };
        item["score"] = json!(found.similarity);
        list.push(item);
    }
    Ok(Reply::Data(json!({
        "episodes": episodes,
        "profiles": profiles,
        "raw_messages": [],
        "agent_memory": null,
        "query": { "text": query, "method": method, "filters_applied": fields.values["filters"] },
        "original_data": null,
    })))
}

pub(super) fn get(Call { space, fields, .. }: &Call) -> Result<Reply> {
    let filters = scope::of_expression(fields)?;
    let page = count(fields, "page", 1, 1, i32::MAX.into())?;
    let page_size = count(fields, "page_size", 20, 1, 100)?;
    let (list, mut items): (&str, Vec<Value>) = match required(fields, "memory_type")?.as_str() {
        "episodic_memory" => {
            let episodes = evermemos::fetch(space, MemoryType::Episodic, &filters)?;
            ("episodes", episodes.iter().map(episode).collect())
        }
        "profile" => (
            "profiles",
            whole_profiles(evermemos::fetch(space, MemoryType::Profile, &filters)?),
        ),
        "agent_case" => ("agent_cases", Vec::new()),
        "agent_skill" => ("agent_skills", Vec::new()),
        _ => {
            let fault = "must be episodic_memory, profile, agent_case or agent_skill";
            return Err(Error::invalid("memory_type", fault).into());
        }
    };
    match given(fields, "rank_order")?.as_deref() {
        None | Some("desc") => {}
        Some("asc") => items.reverse(),
        Some(_) => return Err(Error::invalid("rank_order", "must be asc or desc").into()),
    }
    let mut data = json!({ "episodes": [], "profiles": [], "agent_cases": [], "agent_skills": [], "total_count": items.len() });
    let shown: Vec<Value> = items
        .into_iter()
        .skip((page - 1) * page_size)
        .take(page_size)
        .collect();
    data["count"] = shown.len().into();
    data[list] = shown.into();
    Ok(Reply::Data(data))
}

pub(super) fn delete(Call { space, fields, .. }: &Call) -> Result<Reply> {
    // In EverMemOS an empty condition matches memories that lack the field. Ignoring it would match every memory.
    for name in ["user_id", "group_id", "session_id", "sender_id"] {
        let value = fields.values.get(name);
        if value.is_some_and(|value| value.is_null() || value == "") {
            let fault = format!("is empty; leave it out, or give {WILDCARD}");
            return Err(Error::invalid(name, fault).into());
        }
    }
    let mut filter = Filter::default();
    filter.speaker = narrowing(fields, "user_id")?;
    filter.thread = narrowing(fields, "group_id")?;
    if let Some(session) = narrowing(fields, "session_id")? {
        filter.tags.push(session_tag(&session));
    }
    let id = given(fields, "memory_id")?;
    if id.is_none() {
        scope::owned(vec![filter.clone()])?;
    }
    if let Some(sender) = narrowing(fields, "sender_id")? {
        if filter.speaker.as_ref().is_some_and(|user| *user != sender) {
            return Err(Error::invalid("sender_id", "cannot differ from `user_id`").into());
        }
        filter.speaker = Some(sender);
    }
    evermemos::delete(space, &filter, id.as_deref(), None)?;
    Ok(Reply::NoContent)
}

fn episode(memory: &Memory) -> Value {
    let kept = |name: &str| memory.metadata.get(name).cloned();
    let senders: Vec<Value> = kept("sender_id")
        .or(memory.speaker.clone().map(Value::from))
        .into_iter()
        .collect();
    json!({
        "id": memory.id,
        "user_id": memory.speaker,
        "group_id": memory.thread,
        "session_id": session_of(memory),
        "timestamp": iso_time(memory.time, "T"),
        "participants": kept("participants").unwrap_or(senders.clone().into()),
        "sender_ids": senders,
        "subject": kept("subject").unwrap_or("".into()),
        "summary": kept("summary").unwrap_or(memory.text.clone().into()),
        "episode": memory.text,
        "type": "Conversation",
        "parent_type": null,
        "parent_id": kept("parent_id"),
        "atomic_facts": [],
    })
}

fn trait_of(fact: &Memory) -> Value {
    json!({ "item_type": "explicit_info", "category": category(fact), "description": fact.text, "embed_text": fact.text })
}

fn profile(fact: &Memory, data: Value) -> Value {
    json!({
        "id": fact.id,
        "user_id": fact.speaker,
        "group_id": fact.thread,
        "profile_data": data,
        "scenario": null,
        "memcell_count": null,
    })
}

/// Builds one profile for each user.
fn whole_profiles(mut facts: Vec<Memory>) -> Vec<Value> {
    facts.sort_by(|a, b| a.speaker.cmp(&b.speaker));
    let whole = |facts: &[Memory]| {
        let stated: Vec<Value> = facts.iter().map(trait_of).collect();
        let data = json!({ "explicit_info": stated, "implicit_traits": [] });
        profile(&facts[0], data)
    };
    facts
        .chunk_by(|a, b| a.speaker == b.speaker)
        .map(whole)
        .collect()
}
