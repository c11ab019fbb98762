//! A conversation of a Claude export, whose edits and retries share one list.

use std::collections::HashMap;

use serde_json::Value;

use super::{RawMessage, ThreadInfo, first_of, speaking_role, text_of};

const ROOT: &str = "00000000-0000-4000-8000-000000000000";
/// What the flat text has in place of a tool call.
const PLACEHOLDER: &str = "This block is not supported on your current device yet.";

pub(super) fn thread(row: &Value) -> ThreadInfo {
    ThreadInfo {
        id: row["uuid"].clone(),
        title: row["name"].clone(),
        ..ThreadInfo::default()
    }
}

pub(super) fn speech(row: &Value) -> Vec<RawMessage> {
    let messages = row["chat_messages"]
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let shown = branch(row, messages).unwrap_or_else(|| messages.iter().collect());
    let spoken = shown.into_iter().filter_map(|message| {
        let text = match message["content"].as_array() {
            Some(blocks) if !blocks.is_empty() => text_of(&message["content"]),
            _ => text_of(&message["text"])
                .replace(&format!("```\n{PLACEHOLDER}\n```"), "")
                .replace(PLACEHOLDER, ""),
        };
        let time = first_of([&message["created_at"], &row["created_at"]]);
        let role = speaking_role(&message["sender"])?;
        Some(RawMessage::new(message["uuid"].clone(), role, text, time))
    });
    spoken.collect()
}

/// The messages from the root to the latest one. Nothing if the links are missing, as in older exports.
fn branch<'a>(row: &Value, messages: &'a [Value]) -> Option<Vec<&'a Value>> {
    let by_id: HashMap<_, _> = messages
        .iter()
        .filter_map(|message| Some((message["uuid"].as_str()?, message)))
        .collect();
    let named_leaf = row["current_leaf_message_uuid"]
        .as_str()
        .and_then(|id| by_id.get(id).copied());
    let latest = || {
        messages
            .iter()
            .max_by_key(|message| message["created_at"].as_str()?.parse::<crate::Time>().ok())
    };
    let mut branch = vec![named_leaf.or_else(latest)?];
    while branch.len() <= messages.len() {
        match branch.last()?["parent_message_uuid"].as_str()? {
            ROOT => return Some(branch.into_iter().rev().collect()),
            parent => branch.push(by_id.get(parent)?),
        }
    }
    None
}
