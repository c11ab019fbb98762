//! Describes a tool call in one short message, with secrets masked before anything is cut.

use heirloom_language::text::wrapper;
use serde_json::Value;

use super::tools::{ToolCall, ToolResult};
use crate::import::message::text_of_blocks;
use crate::{Message, Role};

const NAME_CHARACTERS: usize = 100;
const ARGUMENT_CHARACTERS: usize = 500;
const RESULT_CHARACTERS: usize = 1_500;
/// How much of a value is masked. It is far more than is kept, so a secret that this limit cuts in two is never kept.
const MASKED_BYTES: usize = 32 << 10;
/// A longer string without a space is encoded data.
const LONGEST_WORD: usize = 400;
/// The results of these tools are memories, which must not be stored a second time.
const MEMORY_TOOLS: [&str; 2] = ["recall", "remember"];
const MEDIA_BLOCKS: [&str; 7] = [
    "audio",
    "document",
    "file",
    "image",
    "image_url",
    "input_file",
    "input_image",
];

/// The tool's message, with the thread, time and labels of `carrier`. `None` if it is not worth keeping.
pub(super) fn message(
    carrier: &Message,
    call: Option<&ToolCall>,
    outcome: Option<ToolResult>,
) -> Option<Message> {
    let named = outcome.as_ref().and_then(|outcome| outcome.tool.clone());
    let name = call.map(|call| call.name.clone()).or(named);
    let name = name.map(|name| masked_text(name.into(), NAME_CHARACTERS));
    let mut lines = Vec::new();
    let mut metadata = carrier.metadata.clone();
    if let Some(name) = name {
        if MEMORY_TOOLS.contains(&name.as_str()) || name.contains("heirloom") {
            return None;
        }
        let arguments = call.map(|call| masked_text(call.arguments.clone(), ARGUMENT_CHARACTERS));
        lines.push(match arguments.filter(|it| !it.is_empty()) {
            Some(arguments) => format!("Used the tool {name} with {arguments}"),
            None => format!("Used the tool {name}"),
        });
        metadata.insert("tool".into(), name.into());
    }
    let mut id = None;
    if let Some(outcome) = outcome {
        let result = masked_text(outcome.result, RESULT_CHARACTERS);
        if outcome.has_failed {
            lines.push(format!("It failed: {result}"));
        } else if lines.is_empty() {
            lines.push(result);
        } else if !result.is_empty() {
            lines.push(format!("Result: {result}"));
        }
        if outcome.is_message {
            id.clone_from(&carrier.id);
        }
    }
    let speaker = match carrier.role {
        Role::Tool => carrier.speaker.clone(),
        _ => None,
    };
    Some(Message {
        text: lines.join("\n"),
        id,
        role: Role::Tool,
        speaker,
        metadata,
        ..carrier.clone()
    })
}

/// A value as masked text of at most so many characters, with an object's fields as `name: value`.
fn masked_text(value: Value, characters: usize) -> String {
    let mut value = decoded(value);
    let mut room = MASKED_BYTES;
    shorten(&mut value, &mut room);
    wrapper::clean_json(&mut value);
    let mut parts = Vec::new();
    add_leaves(None, &value, &mut parts);
    let text = wrapper::clean(&parts.join(", ").replace('\0', " "));
    let text = text.trim();
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Tools often answer with text blocks, or with JSON inside a string.
fn decoded(value: Value) -> Value {
    let is_content = |block: &Value| {
        let kind = block["type"].as_str().unwrap_or_default();
        kind.ends_with("text") || MEDIA_BLOCKS.contains(&kind)
    };
    match value {
        Value::Array(blocks) if blocks.iter().all(is_content) => {
            decoded(text_of_blocks(&blocks).into())
        }
        Value::String(text) if text.trim_start().starts_with(['{', '[']) => {
            serde_json::from_str(&text).unwrap_or(Value::String(text))
        }
        other => other,
    }
}

/// Drops all that comes after `room` bytes.
fn shorten(value: &mut Value, room: &mut usize) {
    let mut keeps = |value: &mut Value| {
        let has_room = *room > 0;
        *room = room.saturating_sub(8);
        shorten(value, room);
        has_room
    };
    match value {
        Value::Array(values) => values.retain_mut(keeps),
        Value::Object(fields) => fields.retain(|_, value| keeps(value)),
        Value::String(text) if is_encoded(text) => text.clear(),
        Value::String(text) => {
            text.truncate(text.floor_char_boundary(*room));
            *room -= text.len();
        }
        _ => {}
    }
}

fn is_encoded(text: &str) -> bool {
    text.len() > LONGEST_WORD && text.bytes().all(|byte| byte.is_ascii_graphic())
}

fn add_leaves(name: Option<&str>, value: &Value, parts: &mut Vec<String>) {
    let text = match value {
        Value::Object(fields) => {
            for (name, value) in fields {
                add_leaves(Some(name), value, parts);
            }
            return;
        }
        Value::Array(values) => {
            // Only the first item is labelled.
            let mut name = name;
            for value in values {
                add_leaves(name.take(), value, parts);
            }
            return;
        }
        Value::Null => return,
        Value::String(text) if text.is_empty() => return,
        Value::String(text) => text.clone(),
        scalar => scalar.to_string(),
    };
    parts.push(name.map_or_else(|| text.clone(), |name| format!("{name}: {text}")));
}
