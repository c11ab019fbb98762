//! The rows of a Codex transcript. Only its events are speech: `response_item` rows repeat them among injected text.

use serde_json::Value;

use super::{Speech, Thread, text_of};

/// The editor extension puts the open files first, and the user's words after this.
const REQUEST_HEADING: &str = "## My request for Codex:";

#[derive(Default)]
pub(super) struct Session {
    pub thread: Thread,
    forked_from: Value,
    is_subagent: bool,
    /// The event type and text of the last speech.
    last: (Value, String),
    /// The time of the last speech, and how many had that time.
    moment: (Value, u32),
}

impl Session {
    pub fn speech(&mut self, row: &Value) -> Option<Speech> {
        let payload = &row["payload"];
        match row["type"].as_str()? {
            // A fork's transcript repeats the opening row of its origin.
            "session_meta" if payload["id"] != self.forked_from => {
                *self = Self {
                    thread: Thread {
                        id: payload["id"].clone(),
                        cwd: payload["cwd"].clone(),
                        ..Thread::default()
                    },
                    forked_from: payload["forked_from_id"].clone(),
                    is_subagent: payload["source"].get("subagent").is_some(),
                    ..Self::default()
                };
            }
            "turn_context" if payload["cwd"].is_string() => {
                self.thread.cwd = payload["cwd"].clone()
            }
            "event_msg" if !self.is_subagent => return self.event(payload, &row["timestamp"]),
            _ => {}
        }
        None
    }

    fn event(&mut self, event: &Value, time: &Value) -> Option<Speech> {
        let (role, content) = match (event["type"].as_str()?, event["item"]["type"].as_str()) {
            ("item_completed", Some("UserMessage")) => ("user", &event["item"]["content"]),
            ("item_completed", Some("AgentMessage")) => ("assistant", &event["item"]["content"]),
            ("user_message", _) if event["kind"].as_str().is_none_or(|kind| kind == "plain") => {
                ("user", &event["message"])
            }
            ("agent_message", _) => ("assistant", &event["message"]),
            _ => return None,
        };
        let text = text_of(content);
        // A transcript may tell one message in both the older and the newer form.
        let is_repeat = (self.last.0 == "item_completed") != (event["type"] == "item_completed")
            && self.last.1 == text;
        self.last = (
            event["type"].clone(),
            if is_repeat {
                String::new()
            } else {
                text.clone()
            },
        );
        if is_repeat {
            return None;
        }
        let text = if role == "user" {
            typed(&text).to_owned()
        } else {
            text
        };
        Some(Speech {
            id: self.id_at(time),
            role,
            text,
            time: time.clone(),
            speaker: None,
            chat: None,
        })
    }

    /// Older events have no id, so the time serves for all.
    fn id_at(&mut self, time: &Value) -> Value {
        self.moment = (
            time.clone(),
            if self.moment.0 == *time {
                self.moment.1 + 1
            } else {
                1
            },
        );
        time.as_str()
            .map(|time| format!("{time}#{}", self.moment.1))
            .into()
    }
}

/// What the user typed of a prompt.
pub(crate) fn typed(prompt: &str) -> &str {
    prompt
        .split_once(REQUEST_HEADING)
        .filter(|_| prompt.starts_with('#'))
        .map_or(prompt, |(_, request)| request)
}
