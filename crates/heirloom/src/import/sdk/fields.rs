//! Reads one message's own fields, as an import does, but rejects a field of the wrong type.

use serde_json::Value;

use super::Fields;
use crate::{Error, Message, Result};

/// A fault may quote what was sent, which may be long.
const QUOTED_CHARACTERS: usize = 300;

/// The SDKs' own fields that would otherwise join the metadata. They hold reasoning, media or accounting.
const BOOKKEEPING: &[&str] = &[
    "additional_kwargs",
    "annotations",
    "artifact",
    "audio",
    "chunk_position",
    "container",
    "context_management",
    "diagnostics",
    "invalid_tool_calls",
    "parsed",
    "parsed_output",
    "provider_specific_fields",
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "refusal",
    "response_metadata",
    "stop_details",
    "stop_reason",
    "stop_sequence",
    "thinking_blocks",
    "tool_call_chunks",
    "usage",
    "usage_metadata",
];
/// Blocks with text that nobody said: an attached file, or the host's summary of earlier turns.
const UNSPOKEN_BLOCKS: &[&str] = &["compaction", "text-plain"];

/// Leaves a message in Heirloom's own form, with `text`, as it is.
pub(super) fn drop_bookkeeping(fields: &mut Fields) {
    if fields.contains_key("text") {
        return;
    }
    let transcript = fields.get("audio").map(|audio| &audio["transcript"]);
    if let Some(spoken) = transcript.filter(|it| it.is_string()).cloned()
        && fields.get("content").is_none_or(Value::is_null)
    {
        fields.insert("content".into(), spoken);
    }
    if fields.contains_key("refusal") {
        fields.entry("content").or_insert(Value::Null);
    }
    fields.retain(|key, value| {
        let is_item_type = key == "type" && *value == "message";
        !is_item_type && !BOOKKEEPING.contains(&key.as_str())
    });
    if let Some(Value::Array(blocks)) = fields.get_mut("content") {
        blocks.retain(|block| !UNSPOKEN_BLOCKS.iter().any(|kind| block["type"] == *kind));
    }
}

/// A message that says nothing has its other fields, and an empty text.
pub(super) fn message_of(mut fields: Fields) -> Result<Message> {
    check_types(&fields)?;
    if let Some(message) = read(fields.clone())? {
        return Ok(message);
    }
    fields.remove("content");
    fields.insert("text".into(), "-".into());
    Ok(Message {
        text: String::new(),
        ..read(fields)?.unwrap_or_default()
    })
}

fn read(fields: Fields) -> Result<Option<Message>> {
    crate::import::message(fields).map_err(|cause| {
        let fault = cause.strip_prefix("field \"");
        match fault.and_then(|rest| rest.split_once("\": ")) {
            Some((field, fault)) => Error::invalid(
                field,
                format_args!("is not usable: {fault:.QUOTED_CHARACTERS$}"),
            ),
            None => Error::invalid("text", "is missing")
                .with_hint("add `text` or `content`, with what was said"),
        }
    })
}

fn check_types(fields: &Fields) -> Result<()> {
    for (name, value) in fields {
        let expected = match (name.as_str(), value) {
            ("text", Value::Null) if !fields.contains_key("content") => "a string",
            (_, Value::Null)
            | ("text" | "content" | "role" | "speaker" | "agent" | "source", Value::String(_))
            | ("importance", Value::Number(_))
            | ("metadata", Value::Object(_)) => continue,
            ("content", Value::Array(blocks)) if blocks.iter().all(is_block) => continue,
            ("tags", Value::Array(tags)) if tags.iter().all(Value::is_string) => continue,
            ("text" | "role" | "speaker" | "agent" | "source", _) => "a string",
            ("content", _) => "a string, or a list of blocks whose `text` is a string",
            ("importance", _) => "a number from 0 to 1",
            ("metadata", _) => "an object",
            ("tags", _) => "a list of strings",
            _ => continue,
        };
        return Err(Error::invalid(name, format_args!("must be {expected}")));
    }
    Ok(())
}

fn is_block(block: &Value) -> bool {
    let is_text = ["text", "input_text", "output_text"]
        .iter()
        .any(|kind| block["type"] == *kind);
    let has_text = block["text"].is_string() || block["text"]["value"].is_string();
    block.is_string() || block.is_object() && (has_text || !is_text)
}
