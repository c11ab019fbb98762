//! A message in `message_1.json`, as Facebook Messenger and Instagram export a chat.

use serde_json::Value;

use super::{Fields, Post, field, first_text};

/// The endings of the notices that the app writes under a sender's name.
const NOTICES: &[&str] = &[
    " sent an attachment.",
    " to your message",
    " unsent a message",
    "Liked a message",
];

pub(super) fn is_message(fields: &Fields) -> bool {
    fields.contains_key("sender_name")
        && fields.contains_key("timestamp_ms")
        && !fields.contains_key("text")
}

pub(super) fn post(message: &Fields, headers: &[&Fields]) -> Result<Option<Post>, String> {
    let text = match field(message, "content") {
        Value::Null => return Ok(None),
        Value::String(text) => repaired(text),
        _ => return Err(r#"field "content": it must be a string"#.into()),
    };
    let is_notice = text.len() < 100 && NOTICES.iter().any(|end| text.trim_end().ends_with(end));
    if is_notice || field(message, "is_unsent") == true || message.contains_key("call_duration") {
        return Ok(None);
    }
    let of_chat = |name| first_text(headers.last().map(|chat| field(chat, name))).map(repaired);
    let participants = || {
        let people = field(headers.last()?, "participants").as_array()?;
        let names: Vec<&str> = people
            .iter()
            .take(8)
            .filter_map(|person| person["name"].as_str())
            .collect();
        Some(repaired(&names.join(", ")))
    };
    let sender = first_text([field(message, "sender_name")]).unwrap_or("Unknown sender");
    Ok(Some(Post {
        id: Value::Null,
        thread: of_chat("thread_path")
            .or(of_chat("title"))
            .or_else(participants)
            .into(),
        title: of_chat("title").into(),
        speaker: Some(repaired(sender)),
        time: field(message, "timestamp_ms").clone(),
        text,
    }))
}

/// The export escapes each byte of UTF-8 as if it were a character.
fn repaired(text: &str) -> String {
    let bytes: Option<Vec<u8>> = text.chars().map(|char| u8::try_from(char).ok()).collect();
    let decoded = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    decoded.unwrap_or_else(|| text.to_owned())
}
