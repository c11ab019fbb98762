//! A message in `result.json`, as Telegram Desktop exports one chat or a whole account.

use serde_json::Value;

use super::{Fields, ImportOptions, Post, field, first_text};
use crate::Time;

pub(super) fn is_message(fields: &Fields) -> bool {
    let has = |name| fields.contains_key(name);
    has("date") && has("type") && (has("from_id") || has("actor_id") || has("text_entities"))
}

pub(super) fn post(
    message: &Fields,
    headers: &[&Fields],
    options: &ImportOptions,
) -> Result<Option<Post>, String> {
    if field(message, "type") == "service" {
        return Ok(None);
    }
    let of_chat = |name| {
        headers
            .last()
            .map_or(Value::Null, |chat| field(chat, name).clone())
    };
    Ok(Some(Post {
        id: field(message, "id").clone(),
        thread: of_chat("id"),
        title: of_chat("name"),
        speaker: speaker(message, headers, options),
        time: time(message, options)?.to_string().into(),
        text: text(field(message, "text"))?,
    }))
}

fn speaker(message: &Fields, headers: &[&Fields], options: &ImportOptions) -> Option<String> {
    // The words of a forwarded message are its first author's.
    if let Some(author) = message.get("forwarded_from") {
        return Some(author.as_str().unwrap_or("Unknown sender").to_owned());
    }
    let sender = field(message, "from_id");
    let name = first_text([field(message, "from"), sender]).unwrap_or("Unknown sender");
    // The export of a whole account says whose it is.
    let owner = headers
        .first()
        .map(|export| &field(export, "personal_information")["user_id"]);
    let is_owner = owner.is_some_and(|id| *sender == format!("user{id}"));
    (!is_owner || options.is_me(name)).then(|| name.to_owned())
}

/// `date` is the exporter's local time. Newer exports also give a Unix time, from which the offset follows.
fn time(message: &Fields, options: &ImportOptions) -> Result<Time, String> {
    let read = |name| {
        serde_json::from_value::<Time>(field(message, name).clone())
            .map_err(|error| format!("field {name:?}: {error}"))
    };
    let clock = read("date")?;
    if field(message, "date_unixtime").is_null() {
        return Ok(options.on_users_clock(clock));
    }
    let instant = read("date_unixtime")?;
    let offset = (clock.unix_micros() - instant.unix_micros()) / 60_000_000;
    Ok(instant.with_offset_minutes(i32::try_from(offset).unwrap_or(0)))
}

/// A string, or a list of strings and formatted pieces.
fn text(value: &Value) -> Result<String, String> {
    match value {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.clone()),
        Value::Array(pieces) => pieces.iter().map(text).collect(),
        piece => {
            let words = piece["text"]
                .as_str()
                .ok_or(r#"field "text": a part of it has no "text""#)?;
            Ok(match piece["type"].as_str() {
                Some("blockquote") => format!("\n> {}\n", words.replace('\n', "\n> ")),
                Some("pre") => format!("\n```\n{words}\n```\n"),
                Some("strikethrough") => format!("~~{words}~~"),
                _ => words.to_owned(),
            })
        }
    }
}
