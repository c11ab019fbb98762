//! Parses a Codex transcript. Only events are read, since `response_item` rows repeat them mixed with injected text.

use std::collections::HashMap;

use serde_json::Value;

use super::prompt::PromptContent;
use super::{RawMessage, ThreadInfo, Transcript, dialog, seems_speech, text_of};
use crate::Time;

const DIALOG_TOOL: &str = "request_user_input";
/// A fork starts with a copy of its origin's rows, all stamped within this time of its own start.
const COPYING_MICROS: i64 = 2_000_000;
/// Events that may look like speech, and are known not to be.
const BOOKKEEPING: &[&str] = &[
    "user_message",
    "agent_message_delta",
    "agent_message_content_delta",
];

#[derive(Default)]
pub(super) struct CodexParser {
    /// Whether Codex began this session for its own work.
    is_internal: bool,
    /// When this fork was made, in microseconds.
    forked_at: Option<i64>,
    /// When the turn that is under way began, if its id says so.
    turn_began_at: Option<i64>,
    /// The arguments of the dialogs that await their answers.
    dialogs: HashMap<String, Value>,
    /// Whether the last speech was an item, and its text.
    last_speech: Option<(bool, String)>,
    /// The time of the last speech, and how many had that time.
    moment: (Value, u32),
}

impl CodexParser {
    pub fn take(&mut self, row: &Value, transcript: &mut Transcript) {
        let payload = &row["payload"];
        let time = &row["timestamp"];
        if payload["type"] == "task_started" || row["type"] == "turn_context" {
            self.turn_began_at = time_in_id(&payload["turn_id"]);
        }
        match row["type"].as_str().unwrap_or_default() {
            "session_meta" if self.is_just_after_fork(time) => {}
            "session_meta" => self.start(row, transcript),
            _ if self.is_internal || self.is_copied(time) => {}
            "turn_context" if payload["cwd"].is_string() => {
                transcript.thread.cwd = payload["cwd"].clone()
            }
            "event_msg" => self.event(payload, time, transcript),
            "response_item" => self.dialog(payload, time, transcript),
            kind if seems_speech(kind, payload) => transcript.note_unknown(kind),
            _ => {}
        }
    }

    fn start(&mut self, row: &Value, transcript: &mut Transcript) {
        let meta = &row["payload"];
        // A session that is resumed may write its opening row again.
        if meta["id"] == transcript.thread.id && !meta["id"].is_null() {
            return;
        }
        transcript.turn = None;
        transcript.thread = ThreadInfo {
            id: meta["id"].clone(),
            cwd: meta["cwd"].clone(),
            remote: meta["git"]["repository_url"].clone(),
            ..ThreadInfo::default()
        };
        let source = &meta["source"];
        *self = Self {
            is_internal: source.get("subagent").or(source.get("internal")).is_some(),
            ..Self::default()
        };
        if meta["forked_from_id"].is_string() {
            self.forked_at = micros(&row["timestamp"]);
        }
    }

    fn is_just_after_fork(&self, time: &Value) -> bool {
        let age = micros(time)
            .zip(self.forked_at)
            .map(|(time, fork)| time - fork);
        age.is_some_and(|age| age.abs() < COPYING_MICROS)
    }

    fn is_copied(&self, time: &Value) -> bool {
        match (self.turn_began_at, self.forked_at) {
            (Some(turn), Some(fork)) => turn < fork - COPYING_MICROS,
            _ => self.is_just_after_fork(time),
        }
    }

    fn event(&mut self, event: &Value, time: &Value, transcript: &mut Transcript) {
        let kind = event["type"].as_str().unwrap_or_default();
        let item = &event["item"];
        let is_item = kind == "item_completed";
        let is_plain = event["kind"].as_str().is_none_or(|kind| kind == "plain");
        let (role, content) = match (kind, item["type"].as_str().unwrap_or_default()) {
            ("item_completed", "UserMessage") => ("user", &item["content"]),
            ("item_completed", "AgentMessage") => ("assistant", &item["content"]),
            ("user_message", _) if is_plain => ("user", &event["message"]),
            ("agent_message", _) => ("assistant", &event["message"]),
            ("thread_rolled_back", _) => {
                return transcript.rewind_last(event["num_turns"].as_u64().unwrap_or(0));
            }
            ("item_completed", kind) if seems_speech(kind, item) => {
                return transcript.note_unknown(kind);
            }
            _ if !BOOKKEEPING.contains(&kind) && seems_speech(kind, event) => {
                return transcript.note_unknown(kind);
            }
            _ => return,
        };
        let text = text_of(content);
        // A transcript may contain the same message in both the older and the newer format.
        if self.last_speech.take() == Some((!is_item, text.clone())) {
            return;
        }
        self.last_speech = Some((is_item, text.clone()));
        let id = self.id_at(time);
        if role == "user" {
            transcript.begin_turn();
            transcript.add_prompt(PromptContent::read(&text), &id, time, false);
        } else {
            transcript.add(RawMessage::new(id, role, text, time.clone()));
        }
    }

    fn dialog(&mut self, item: &Value, time: &Value, transcript: &mut Transcript) {
        let parsed = |json: &Value| serde_json::from_str(&text_of(json)).unwrap_or_default();
        let call = item["call_id"].as_str().unwrap_or_default();
        if item["name"] == DIALOG_TOOL {
            self.dialogs
                .insert(call.to_owned(), parsed(&item["arguments"]));
        } else if let Some(arguments) = self.dialogs.remove(call) {
            let answers = dialog::codex_answers(&arguments, &parsed(&item["output"]));
            transcript.add_answers(answers, &item["call_id"], time);
        }
    }

    /// Older events have no id, so the time is used as the id for all events.
    fn id_at(&mut self, time: &Value) -> Value {
        if self.moment.0 != *time {
            self.moment = (time.clone(), 0);
        }
        self.moment.1 += 1;
        time.as_str()
            .map(|time| format!("{time}#{}", self.moment.1))
            .into()
    }
}

fn micros(time: &Value) -> Option<i64> {
    Some(time.as_str()?.parse::<Time>().ok()?.unix_micros())
}

/// A UUID of version 7 starts with the milliseconds at which it was made.
fn time_in_id(id: &Value) -> Option<i64> {
    let id = uuid::Uuid::parse_str(id.as_str()?).ok()?;
    (id.get_version_num() == 7).then(|| (id.as_u128() >> 80) as i64 * 1000)
}
