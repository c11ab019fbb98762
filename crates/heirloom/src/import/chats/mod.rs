//! Recognises the records of chat exports and agent transcripts, and turns their speech into plain messages.

mod chatgpt;
mod claude;
mod claude_code;
mod codex;
mod dialog;
mod openclaw;
mod prompt;
mod transcript;

pub(super) use openclaw::SessionRoute;
pub(super) use prompt::PromptContent;
use serde_json::{Map, Value, json};

use transcript::Transcript;

use super::{Fault, Record};
use crate::Role;

/// The metadata key that marks a message sent while the agent was working.
pub const MID_TURN: &str = "mid_turn";

/// The result of translating one record.
pub(super) enum Translation {
    /// Not a chat program's record. It is returned unchanged.
    Foreign(Record),
    /// The record's messages, often none.
    Messages {
        said: Vec<Record>,
        rewound: Vec<Record>,
    },
    /// Skipped on purpose, with a reason to show the user.
    Withheld(&'static str),
    Unusable(String),
}

impl Translation {
    pub fn said(said: Vec<Record>) -> Self {
        let rewound = Vec::new();
        Self::Messages { said, rewound }
    }
}

/// One message, with its id and time as the program wrote them.
struct RawMessage {
    id: Value,
    role: &'static str,
    text: String,
    time: Value,
    speaker: Option<String>,
    /// In OpenClaw: the session, channel and sender that decide whose memory it is.
    chat: Option<Value>,
    is_mid_turn: bool,
}

/// What the messages of a conversation share.
#[derive(Clone, Default)]
struct ThreadInfo {
    id: Value,
    cwd: Value,
    /// The URL of the repository that it was in.
    remote: Value,
    title: Value,
}

#[derive(Clone, Copy, PartialEq)]
enum TranscriptFormat {
    ClaudeCode,
    Codex,
    OpenClaw,
}

/// Reads the records of one file in order, since a transcript names its session only once.
#[derive(Default)]
pub(super) struct Translator {
    host: Option<TranscriptFormat>,
    transcript: Transcript,
    claude_code: claude_code::ClaudeCodeParser,
    codex: codex::CodexParser,
    openclaw: openclaw::OpenClawParser,
    /// Where the OpenClaw turn that is under way began.
    turn_line: u64,
}

impl Translator {
    /// For the rows of one session in OpenClaw's database.
    pub fn of_openclaw_session(id: &str, route: SessionRoute) -> Self {
        Self {
            host: Some(TranscriptFormat::OpenClaw),
            openclaw: openclaw::OpenClawParser::new(id, route),
            ..Self::default()
        }
    }

    pub fn is_in_transcript(&self) -> bool {
        self.host.is_some()
    }

    /// Returns the messages that were buffered until it was known whether their turn failed or was rewound.
    pub fn finish(&mut self) -> Translation {
        let (agent, source) = match self.host {
            Some(TranscriptFormat::ClaudeCode) => ("claude-code", "claude-code-transcript"),
            Some(TranscriptFormat::Codex) => ("codex", "codex-transcript"),
            Some(TranscriptFormat::OpenClaw) | None => {
                let speech = self.openclaw.end_turn();
                let thread = &self.openclaw.thread;
                let source = "openclaw-transcript";
                let said = records("openclaw", source, thread, speech, self.turn_line);
                return Translation::said(said);
            }
        };
        let mut said = Vec::new();
        let mut rewound = Vec::new();
        for held in self.transcript.release() {
            let fields = held.speech.fields(agent, source, &held.thread);
            let line = held.line;
            if held.is_rewound {
                rewound.push(Record { line, fields });
            } else {
                said.push(Record { line, fields });
            }
        }
        Translation::Messages { said, rewound }
    }

    /// How many rows of each unknown kind seemed to hold speech.
    pub fn unknown_rows(self) -> impl Iterator<Item = (u64, Fault)> {
        self.transcript.unknown.into_iter().map(|(kind, (line, count))| {
            let cause = format!(
                "rows of the unknown kind {kind:?} seem to hold speech, and were left out ({count}); a newer Heirloom may read them"
            );
            (count, Fault { line, cause })
        })
    }

    pub fn translate(&mut self, Record { line, fields }: Record) -> Translation {
        let is_typed_row = self.host.is_some() && fields.get("type").is_some_and(Value::is_string);
        if !is_typed_row && (fields.contains_key("text") || fields.contains_key("role")) {
            return Translation::Foreign(Record { line, fields });
        }
        let row = Value::Object(fields);
        match host_of(&row).or(self.host) {
            Some(host) if row["type"].is_string() => self.transcript_row(host, &row, line),
            _ => export(row, line),
        }
    }

    fn transcript_row(&mut self, host: TranscriptFormat, row: &Value, line: u64) -> Translation {
        let is_over = self.host != Some(host)
            || self.transcript.is_full()
            || host == TranscriptFormat::OpenClaw && openclaw::ends_turn(row);
        let mut ended = Translation::said(Vec::new());
        if is_over {
            ended = self.finish();
            self.turn_line = line;
        }
        self.host = Some(host);
        self.transcript.line = line;
        match host {
            TranscriptFormat::ClaudeCode => self.claude_code.take(row, &mut self.transcript),
            TranscriptFormat::Codex => self.codex.take(row, &mut self.transcript),
            TranscriptFormat::OpenClaw => self.openclaw.take(row),
        }
        ended
    }
}

/// A conversation in the export of ChatGPT or Claude, if the row is one.
fn export(row: Value, line: u64) -> Translation {
    if chatgpt::is_conversation(&row) && row["is_do_not_remember"] == true {
        Translation::Withheld(
            "a conversation that ChatGPT marks as not to be remembered was left out",
        )
    } else if chatgpt::is_conversation(&row) {
        let thread = chatgpt::thread(&row);
        let speech = chatgpt::speech(&row);
        Translation::said(records("chatgpt", "chatgpt-export", &thread, speech, line))
    } else if row["chat_messages"].is_array() {
        let thread = claude::thread(&row);
        let speech = claude::speech(&row);
        Translation::said(records("claude", "claude-export", &thread, speech, line))
    } else if row["data_files"].is_array() {
        Translation::Unusable(
            "this is the manifest of a Claude export; download the conversations that it links to, and import those".into(),
        )
    } else {
        let fields = into_fields(row);
        Translation::Foreign(Record { line, fields })
    }
}

fn records(
    agent: &str,
    source: &str,
    thread: &ThreadInfo,
    speech: Vec<RawMessage>,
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

impl RawMessage {
    fn new(id: Value, role: &'static str, text: String, time: Value) -> Self {
        Self {
            id,
            role,
            text,
            time,
            speaker: None,
            chat: None,
            is_mid_turn: false,
        }
    }

    fn mid_turn(self) -> Self {
        Self {
            is_mid_turn: true,
            ..self
        }
    }

    /// The id of one of several messages in a row.
    fn part_id(row: &Value, part: &str) -> Value {
        row.as_str().map(|row| format!("{row}/{part}")).into()
    }

    fn fields(self, agent: &str, source: &str, thread: &ThreadInfo) -> Map<String, Value> {
        let mut fields = into_fields(json!({
            "id": self.id, "role": self.role, "speaker": self.speaker, "time": self.time,
            "thread": thread.id, "cwd": thread.cwd, "git_remote": thread.remote,
            "title": thread.title, "agent": agent, "source": source,
        }));
        fields.extend(self.chat.map(|chat| ("chat".to_owned(), chat)));
        if self.is_mid_turn {
            fields.insert(MID_TURN.into(), true.into());
        }
        // Remove NUL characters, which the store rejects and which users cannot fix in an export.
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

fn host_of(row: &Value) -> Option<TranscriptFormat> {
    match row["type"].as_str()? {
        "session_meta" | "event_msg" | "response_item" | "turn_context"
            if row["payload"].is_object() =>
        {
            Some(TranscriptFormat::Codex)
        }
        "session" if row["id"].is_string() && row.get("cwd").or(row.get("version")).is_some() => {
            Some(TranscriptFormat::OpenClaw)
        }
        "message" if row.get("parentId").is_some() && row["message"].is_object() => {
            Some(TranscriptFormat::OpenClaw)
        }
        _ => claude_code::is_row(row).then_some(TranscriptFormat::ClaudeCode),
    }
}

/// Whether a row of an unknown kind has text, and a name that suggests a message.
fn seems_speech(kind: &str, row: &Value) -> bool {
    let kind = kind.to_ascii_lowercase();
    let is_named_so = ["user", "human", "message", "prompt", "reply", "answer"]
        .iter()
        .any(|word| kind.contains(word));
    let has_text = ["text", "content", "message", "prompt"]
        .iter()
        .any(|name| !text_of(&row[name]).is_empty());
    has_text && (is_named_so || speaking_role(&row["role"]).is_some())
}

/// Returns the role if it is the user's or the assistant's.
fn speaking_role(role: &Value) -> Option<&'static str> {
    match super::message::role_named(role.as_str()?)? {
        Role::User => Some("user"),
        Role::Assistant => Some("assistant"),
        _ => None,
    }
}

/// The text of content that is a string or a list of blocks.
fn text_of(content: &Value) -> String {
    super::message::text_of_blocks(as_list(content))
}

/// The items of an array, or any other value as a list of one.
fn as_list(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The first of the values that is not null.
fn first_of<const N: usize>(values: [&Value; N]) -> Value {
    values
        .into_iter()
        .find(|value| !value.is_null())
        .cloned()
        .unwrap_or_default()
}
