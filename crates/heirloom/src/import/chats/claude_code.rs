//! A row of a Claude Code transcript.

use serde_json::Value;

use super::{Speech, Thread, speaking_role, starts_with_any, text_of};

/// A row with one of these set was not said by the user or to them.
const NOT_SPEECH: &[&str] = &[
    "isMeta",
    "isCompactSummary",
    "isSidechain",
    "isApiErrorMessage",
];
/// How the host starts what it writes in the user's name.
const HOST_TEXTS: &[&str] = &[
    "<command-",
    "<local-command-",
    "<bash-",
    "<task-notification>",
    "<teammate-message",
    "<cross-session-message",
    "<scheduled-task",
    "<subagent_notification>",
    "[Request interrupted by user",
];
/// Tags around what the host adds to the user's words.
const HOST_TAGS: &[&str] = &["system-reminder", "ide_opened_file", "ide_selection"];

pub(super) fn is_row(row: &Value) -> bool {
    let has = |key| row.get(key).is_some();
    let is_bookkeeping = has("sessionId")
        && !["content", "message", "body", "parts", "value"]
            .into_iter()
            .any(has);
    has("sessionId") && has("parentUuid")
        || has("leafUuid")
        || is_bookkeeping
        || matches!(
            row["type"].as_str(),
            Some("queue-operation" | "file-history-snapshot")
        )
}

pub(super) fn thread(row: &Value) -> Thread {
    Thread {
        id: row["sessionId"].clone(),
        cwd: row["cwd"].clone(),
        ..Thread::default()
    }
}

pub(super) fn speech(row: &Value) -> Option<Speech> {
    let role = speaking_role(&row["type"])?;
    if NOT_SPEECH.iter().any(|flag| row[flag] == true) || row["message"]["model"] == "<synthetic>" {
        return None;
    }
    let text = text_of(&row["message"]["content"]);
    let text = if role == "user" {
        typed(&text).filter(|_| row["promptSource"] != "system")?
    } else {
        text
    };
    Some(Speech {
        id: row["uuid"].clone(),
        role,
        text,
        time: row["timestamp"].clone(),
        speaker: None,
        chat: None,
    })
}

/// What the user typed of a prompt, if anything.
pub(crate) fn typed(prompt: &str) -> Option<String> {
    let text = HOST_TAGS
        .iter()
        .fold(prompt.to_owned(), |text, tag| without_element(&text, tag));
    (!starts_with_any(&text, HOST_TEXTS)).then_some(text)
}

fn without_element(mut text: &str, tag: &str) -> String {
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let mut kept = String::new();
    while let Some((before, inside)) = text.split_once(&open)
        && let Some((_, after)) = inside.split_once(&close)
    {
        kept.push_str(before);
        text = after;
    }
    kept + text
}
