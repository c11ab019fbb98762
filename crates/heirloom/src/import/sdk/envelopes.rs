//! Finds the messages inside a whole API response, or inside one of LangChain's serialized forms.

use serde_json::Value;

use super::Fields;
use crate::import::message::role_named;

/// The messages or items that a record holds, which is usually itself.
pub(super) fn open(mut fields: Fields) -> Vec<Fields> {
    if fields.contains_key("text") && fields.get("object").is_none_or(|kind| kind != "response") {
        return vec![fields];
    }
    if !fields.contains_key("content")
        && let Some(inner) = take_inner(&mut fields)
    {
        return inner.into_iter().flat_map(open).collect();
    }
    // LangChain says who speaks in `type`, which for a chunk is the name of its class.
    let role = fields.get("type").and_then(Value::as_str).and_then(role_of);
    if let Some(role) = role
        && fields.get("role").is_none_or(Value::is_null)
    {
        fields.remove("type");
        fields.insert("role".into(), role.into());
    }
    vec![fields]
}

fn take_inner(fields: &mut Fields) -> Option<Vec<Fields>> {
    let object = |value: Value| match value {
        Value::Object(fields) => Some(fields),
        _ => None,
    };
    let has =
        |fields: &Fields, key: &str, test: fn(&Value) -> bool| fields.get(key).is_some_and(test);

    // OpenAI's `Response`, `ChatCompletion` and `Choice`.
    if has(fields, "object", |kind| kind == "response") {
        let output = fields.get_mut("output")?.as_array_mut()?;
        return Some(output.drain(..).filter_map(object).collect());
    }
    if has(fields, "choices", Value::is_array) {
        let first = fields.get_mut("choices")?.get_mut(0)?;
        return Some(vec![object(first.get_mut("message")?.take())?]);
    }
    if fields.contains_key("finish_reason") && has(fields, "message", Value::is_object) {
        return Some(vec![object(fields.remove("message")?)?]);
    }

    // LangChain's `dumpd`, which is also how its JavaScript messages turn into JSON, and `messages_to_dict`.
    let (kind, inner) = if fields.contains_key("lc") && has(fields, "kwargs", Value::is_object) {
        (fields.get("id")?.as_array()?.last()?.clone(), "kwargs")
    } else if has(fields, "data", Value::is_object) {
        (fields.get("type")?.clone(), "data")
    } else {
        return None;
    };
    let mut inner = object(fields.remove(inner)?)?;
    inner.entry("type").or_insert(kind);
    Some(vec![inner])
}

fn role_of(kind: &str) -> Option<String> {
    let kind = kind.strip_suffix("Chunk").unwrap_or(kind);
    role_named(kind.strip_suffix("Message").unwrap_or(kind)).map(|role| role.to_string())
}
