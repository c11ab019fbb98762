//! The rows of an OpenClaw transcript. Of each turn it keeps what the plugin would have: the prompt and the last reply.

use heirloom_language::dialogue::openclaw::{reply_words, users_words};
use serde_json::{Value, json};

use super::{RawMessage, ThreadInfo, first_of, speaking_role, text_of};

/// The database's routing information for a session.
#[derive(Debug, Clone, Default)]
pub(in crate::import) struct SessionRoute {
    /// Such as `agent:main:telegram:group:5`.
    pub key: Option<String>,
    /// The channel that was last used.
    pub channel: Option<String>,
}

#[derive(Default)]
pub(super) struct OpenClawParser {
    pub thread: ThreadInfo,
    route: SessionRoute,
    /// The prompt of the current turn, if a person started it.
    prompt: Option<RawMessage>,
    reply: Option<RawMessage>,
    has_failed: bool,
}

impl OpenClawParser {
    pub fn new(id: &str, route: SessionRoute) -> Self {
        Self {
            thread: ThreadInfo {
                id: id.into(),
                ..ThreadInfo::default()
            },
            route,
            ..Self::default()
        }
    }

    pub fn end_turn(&mut self) -> Vec<RawMessage> {
        let reply = self.reply.take();
        let has_failed = std::mem::take(&mut self.has_failed);
        let Some(prompt) = self.prompt.take() else {
            return Vec::new();
        };
        if has_failed {
            return Vec::new();
        }
        let reply = reply.map(|reply| RawMessage {
            chat: prompt.chat.clone(),
            ..reply
        });
        [prompt].into_iter().chain(reply).collect()
    }

    pub fn take(&mut self, row: &Value) {
        if row["type"] == "session" {
            self.thread.id = first_of([&row["id"], &self.thread.id]);
            self.thread.cwd = row["cwd"].clone();
        }
        if row["type"] != "message" {
            return;
        }
        let message = &row["message"];
        let Some(role) = speaking_role(&message["role"]) else {
            return;
        };
        // Use the message's own time, as the plugin does, because a tombstone identifies a turn by its time.
        let own_time = message["timestamp"]
            .as_i64()
            .and_then(|time| jiff::Timestamp::from_millisecond(time).ok());
        let time = first_of([
            &own_time.map(|time| time.to_string()).into(),
            &row["timestamp"],
        ]);
        let speech =
            |text: &str| RawMessage::new(row["id"].clone(), role, text.into(), time.clone());
        let whole = text_of(&message["content"]);
        if role == "user" {
            let is_relayed = matches!(
                message["provenance"]["kind"].as_str(),
                Some("inter_session" | "internal_system")
            );
            self.prompt = match users_words(&whole) {
                Some(words) if !is_relayed => Some(RawMessage {
                    speaker: sender_in_group(&whole),
                    chat: self.chat_of(message),
                    ..speech(&words)
                }),
                _ => None,
            };
        } else if message["model"] != "delivery-mirror" {
            self.has_failed = matches!(message["stopReason"].as_str(), Some("error" | "aborted"));
            let reply = reply_words(&whole);
            self.reply = reply.map(speech).or(self.reply.take());
        }
    }

    /// The chat that a prompt came from. In a session that a messenger has used, a row without a sender may be
    /// anyone's.
    fn chat_of(&self, message: &Value) -> Option<Value> {
        let about = &message["__openclaw"];
        let named = about["transport"]["channel"]
            .as_str()
            .or(about["senderIdentity"]["pluginId"].as_str());
        let channel = match named {
            Some(channel) => Some(channel),
            None if about["transport"].get("clients").is_some() => Some("webchat"),
            None if about["senderIsOwner"] == true => None,
            None => self.route.channel.as_deref(),
        };
        let session = self.route.key.as_ref()?;
        Some(json!({ "session": session, "channel": channel, "sender": about["senderId"] }))
    }
}

pub(super) fn ends_turn(row: &Value) -> bool {
    row["type"] == "session"
        || row["type"] == "message" && speaking_role(&row["message"]["role"]) == Some("user")
}

/// Older transcripts name the speaker only in the blocks that open a prompt.
fn sender_in_group(prompt: &str) -> Option<String> {
    let mut text = prompt.trim();
    let mut sender = None;
    let mut is_group = false;
    while let Some((heading, rest)) = text.split_once('\n')
        && let Some((block, rest)) = rest
            .strip_prefix("```json")
            .and_then(|rest| rest.split_once("\n```"))
    {
        let block: Value = serde_json::from_str(block).unwrap_or_default();
        is_group |= block["is_group_chat"] == true;
        let name = first_of([&block["name"], &block["label"]]);
        if heading.starts_with("Sender")
            && let Value::String(name) = name
        {
            sender = Some(name);
        }
        text = rest.trim_start();
    }
    if is_group { sender } else { None }
}
