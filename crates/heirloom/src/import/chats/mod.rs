//! Recognises the records of chat exports and agent transcripts, and turns their speech into plain messages.

mod chatgpt;
mod claude;
mod claude_code;
mod codex;
mod openclaw;

pub(crate) use claude_code::typed as typed_in_claude_code;
pub(crate) use codex::typed as typed_in_codex;
pub(super) use openclaw::Route;
use serde_json::{Map, Value, json};

use super::Record;
use crate::Role;

/// What a record turned out to be.
pub(super) enum Translation {
    /// Not of any chat program, and so unchanged.
    Foreign(Record),
    /// The messages that it held, often none.
    Speech(Vec<Record>),
    /// Left out on purpose, for a reason that the user should hear.
    Withheld(&'static str),
    Unusable(&'static str),
}

/// One message, with its id and time as the program wrote them.
struct Speech {
    id: Value,
    role: &'static str,
    text: String,
    time: Value,
    speaker: Option<String>,
    /// In OpenClaw: the session, channel and sender that decide whose memory it is.
    chat: Option<Value>,
}

/// What the messages of a conversation share.
#[derive(Default)]
struct Thread {
    id: Value,
    cwd: Value,
    title: Value,
}

#[derive(Clone, Copy)]
enum Host {
    ClaudeCode,
    Codex,
    OpenClaw,
}

/// Reads the records of one file in order, since a transcript names its session only once.
#[derive(Default)]
pub(super) struct Translator {
    host: Option<Host>,
    codex: codex::Session,
    openclaw: openclaw::Session,
    /// Where the OpenClaw turn that is under way began.
    turn_line: u64,
}

impl Translator {
    /// For the rows of one session in OpenClaw's database.
    pub fn of_openclaw_session(id: &str, route: Route) -> Self {
        Self {
            host: Some(Host::OpenClaw),
            openclaw: openclaw::Session::new(id, route),
            ..Self::default()
        }
    }

    pub fn is_in_transcript(&self) -> bool {
        self.host.is_some()
    }

    /// What is held back until a turn is known not to have failed. The end of a transcript ends its turn.
    pub fn end_turn(&mut self) -> Vec<Record> {
        let speech = self.openclaw.end_turn();
        records(
            "openclaw",
            "openclaw-transcript",
            &self.openclaw.thread,
            speech,
            self.turn_line,
        )
    }

    pub fn translate(&mut self, Record { line, fields }: Record) -> Translation {
        if fields.contains_key("text") || fields.contains_key("role") {
            return Translation::Foreign(Record { line, fields });
        }
        let row = Value::Object(fields);
        self.host = host_of(&row).or(self.host);
        let records = |agent, source, thread: &Thread, speech| {
            Translation::Speech(records(agent, source, thread, speech, line))
        };
        match self.host.filter(|_| row["type"].is_string()) {
            Some(Host::ClaudeCode) => {
                let speech = Vec::from_iter(claude_code::speech(&row));
                records(
                    "claude-code",
                    "claude-code-transcript",
                    &claude_code::thread(&row),
                    speech,
                )
            }
            Some(Host::Codex) => {
                let speech = Vec::from_iter(self.codex.speech(&row));
                records("codex", "codex-transcript", &self.codex.thread, speech)
            }
            Some(Host::OpenClaw) => {
                let ended = if openclaw::ends_turn(&row) {
                    self.end_turn()
                } else {
                    Vec::new()
                };
                self.turn_line = if openclaw::ends_turn(&row) {
                    line
                } else {
                    self.turn_line
                };
                self.openclaw.take(&row);
                Translation::Speech(ended)
            }
            None if chatgpt::is_conversation(&row) && row["is_do_not_remember"] == true => {
                Translation::Withheld(
                    "a conversation that ChatGPT marks as not to be remembered was left out",
                )
            }
            None if chatgpt::is_conversation(&row) => records(
                "chatgpt",
                "chatgpt-export",
                &chatgpt::thread(&row),
                chatgpt::speech(&row),
            ),
            None if row["chat_messages"].is_array() => records(
                "claude",
                "claude-export",
                &claude::thread(&row),
                claude::speech(&row),
            ),
            None if row["data_files"].is_array() => Translation::Unusable(
                "this is the manifest of a Claude export; download the conversations that it links to, and import those",
            ),
            None => Translation::Foreign(Record {
                line,
                fields: into_fields(row),
            }),
        }
    }
}

fn records(
    agent: &str,
    source: &str,
    thread: &Thread,
    speech: Vec<Speech>,
    line: u64,
) -> Vec<Record> {
    let said = speech
        .into_iter()
        .filter(|speech| !speech.text.trim().is_empty());
    said.map(|speech| Record {
        line,
        fields: speech.fields(agent, source, thread),
    })
    .collect()
}

impl Speech {
    fn new(id: Value, role: &'static str, text: String, time: Value) -> Self {
        Self {
            id,
            role,
            text,
            time,
            speaker: None,
            chat: None,
        }
    }

    fn fields(self, agent: &str, source: &str, thread: &Thread) -> Map<String, Value> {
        let mut fields = into_fields(json!({
            "id": self.id, "role": self.role, "speaker": self.speaker, "time": self.time,
            "thread": thread.id, "cwd": thread.cwd, "title": thread.title, "agent": agent, "source": source,
        }));
        fields.extend(self.chat.map(|chat| ("chat".to_owned(), chat)));
        // The store refuses NUL, and nobody can be asked to mend an export.
        fields.insert("text".into(), self.text.trim().replace('\0', "").into());
        fields
    }
}

fn into_fields(value: Value) -> Map<String, Value> {
    if let Value::Object(fields) = value {
        fields
    } else {
        Map::new()
    }
}

fn host_of(row: &Value) -> Option<Host> {
    match row["type"].as_str()? {
        "session_meta" | "event_msg" | "response_item" | "turn_context"
            if row["payload"].is_object() =>
        {
            Some(Host::Codex)
        }
        "session" if row["id"].is_string() && row.get("cwd").or(row.get("version")).is_some() => {
            Some(Host::OpenClaw)
        }
        "message" if row.get("parentId").is_some() && row["message"].is_object() => {
            Some(Host::OpenClaw)
        }
        _ => claude_code::is_row(row).then_some(Host::ClaudeCode),
    }
}

/// The two roles that speak.
fn speaking_role(role: &Value) -> Option<&'static str> {
    match super::message::role_named(role.as_str()?)? {
        Role::User => Some("user"),
        Role::Assistant => Some("assistant"),
        _ => None,
    }
}

/// The text of content that is a string or a list of blocks.
fn text_of(content: &Value) -> String {
    super::message::text_of_blocks(
        content
            .as_array()
            .map_or(std::slice::from_ref(content), Vec::as_slice),
    )
}

/// The first of the values that is not null.
fn first_of<const N: usize>(values: [&Value; N]) -> Value {
    values
        .into_iter()
        .find(|value| !value.is_null())
        .cloned()
        .unwrap_or_default()
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts
        .iter()
        .any(|start| text.trim_start().starts_with(start))
}
