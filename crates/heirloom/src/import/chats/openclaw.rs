//! The rows of an OpenClaw transcript. Of each turn it keeps what the plugin would have: the prompt and the last reply.

use heirloom_language::dialogue::openclaw::{reply_words, users_words};
use serde_json::{Value, json};

use super::{Speech, Thread, first_of, speaking_role, text_of};

/// The database's routing information for a session.
#[derive(Debug, Clone, Default)]
pub(in crate::import) struct Route {
    /// Such as `agent:main:telegram:group:5`.
    pub key: Option<String>,
    /// The channel that was last used.
    pub channel: Option<String>,
}

#[derive(Default)]
pub(super) struct Session {
    pub thread: Thread,
    route: Route,
    /// The prompt of the current turn, if a person started it.
    prompt: Option<Speech>,
    reply: Option<Speech>,
    has_failed: bool,
}

impl Session {
    pub fn new(id: &str, route: Route) -> Self {
        Self {
            thread: Thread {
                id: id.into(),
                ..Thread::default()
            },
            route,
            ..Self::default()
        }
    }

    pub fn end_turn(&mut self) -> Vec<Speech> {
        let (prompt, reply) = (self.prompt.take(), self.reply.take());
        let prompt = if self.has_failed { None } else { prompt };
        self.has_failed = false;
        prompt.map_or_else(Vec::new, |prompt| {
            let reply = reply.map(|reply| Speech {
                chat: prompt.chat.clone(),
                ..reply
            });
            [prompt].into_iter().chain(reply).collect()
        })
    }

    pub fn take(&mut self, row: &Value) {
        if row["type"] == "session" {
            self.thread.id = first_of([&row["id"], &self.thread.id]);
            self.thread.cwd = row["cwd"].clone();
        }
        let message = &row["message"];
        let Some(role) = speaking_role(&message["role"]).filter(|_| row["type"] == "message")
        else {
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
        let speech = |text: &str| Speech::new(row["id"].clone(), role, text.into(), time.clone());
        let whole = text_of(&message["content"]);
        if role == "user" {
            let is_relayed = matches!(
                message["provenance"]["kind"].as_str(),
                Some("inter_session" | "internal_system")
            );
            let prompt = users_words(&whole)
                .filter(|_| !is_relayed)
                .map(|words| speech(&words));
            self.prompt = prompt.map(|prompt| Speech {
                speaker: sender_in_group(&whole),
                chat: self.chat_of(message),
                ..prompt
            });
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
        let named = named.or(about["transport"].get("clients").map(|_| "webchat"));
        let channel = named.or(self
            .route
            .channel
            .as_deref()
            .filter(|_| about["senderIsOwner"] != true));
        Some(
            json!({ "session": self.route.key.as_ref()?, "channel": channel, "sender": about["senderId"] }),
        )
    }
}

pub(super) fn ends_turn(row: &Value) -> bool {
    row["type"] == "session"
        || row["type"] == "message" && speaking_role(&row["message"]["role"]) == Some("user")
}

/// Older transcripts name the speaker only in the blocks that open a prompt.
fn sender_in_group(prompt: &str) -> Option<String> {
    let (mut text, mut sender, mut is_group) = (prompt.trim(), None, false);
    while let Some((heading, rest)) = text.split_once('\n')
        && let Some((block, rest)) = rest
            .strip_prefix("```json")
            .and_then(|rest| rest.split_once("\n```"))
    {
        let block: Value = serde_json::from_str(block).unwrap_or_default();
        is_group |= block["is_group_chat"] == true;
        let name = if heading.starts_with("Sender") {
            first_of([&block["name"], &block["label"]])
        } else {
            Value::Null
        };
        sender = name.as_str().map(str::to_owned).or(sender);
        text = rest.trim_start();
    }
    if is_group { sender } else { None }
}
