//! What a host tells a hook, and how a hook answers. Claude Code and Codex speak almost alike.

use std::io::{BufReader, Read};
use std::path::PathBuf;

use heirloom::{Error, ErrorCode, Result, transcript};
use heirloom_language::conduct::ToolCall;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::hosts::{claude_code, codex};
use crate::project::fingerprint;

const LARGEST_INPUT: u64 = 64 << 20;
/// The store takes names of 512 bytes, and a turn's id is only part of one.
const LONGEST_ID: usize = 200;
/// The event that `doctor` sends. It stores nothing.
pub const PROBE: &str = "HeirloomProbe";

#[derive(Clone)]
pub enum Moment {
    /// A conversation starts or goes on. After compaction the model has lost what it was told.
    Start {
        is_compacted: bool,
    },
    Prompt(String),
    /// The assistant has answered, and these prompts are scheduled to come in the user's name.
    Stop {
        reply: String,
        scheduled: Vec<String>,
    },
    End,
    /// A subagent starts. It is told nothing of what its parent was given.
    Subagent,
    /// A command or some edits are about to be made.
    Tool(Vec<ToolCall>),
}

pub struct Event {
    pub name: String,
    pub moment: Moment,
    pub thread: String,
    /// The subagent that it comes from.
    pub subagent: Option<String>,
    pub turn: Option<String>,
    pub folder: PathBuf,
    pub transcript: Option<PathBuf>,
    /// The host keeps no transcript. Codex runs its own prompts so, such as those for titles and suggestions.
    pub is_ephemeral: bool,
}

/// Reads one value and does not wait for the input to close.
pub fn read(input: impl Read) -> Result<Value> {
    let mut input = TeeReader {
        input: BufReader::new(input.take(LARGEST_INPUT)),
        bytes: Vec::new(),
    };
    let first = serde_json::Deserializer::from_reader(&mut input)
        .into_iter::<IgnoredAny>()
        .next();
    let not_json = |cause: &dyn std::fmt::Display| invalid_input(&format!("is not JSON: {cause}"));
    first
        .ok_or_else(|| invalid_input("is empty"))?
        .map_err(|cause| not_json(&cause))?;
    transcript::parse_row(&input.bytes).map_err(|cause| not_json(&cause))
}

/// Keeps the bytes that are read through it.
struct TeeReader<R> {
    input: R,
    bytes: Vec<u8>,
}

impl<R: Read> Read for TeeReader<R> {
    fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
        let length = self.input.read(out)?;
        self.bytes.extend_from_slice(&out[..length]);
        Ok(length)
    }
}

impl Event {
    /// Nothing for an event that is not ours, or is a subagent's own turn.
    pub fn of(input: &Value) -> Result<Option<Self>> {
        let text = |key: &str| input[key].as_str().filter(|text| !text.is_empty());
        let owned = |key| text(key).unwrap_or_default().to_owned();
        let name =
            text("hook_event_name").ok_or_else(|| invalid_input("has no `hook_event_name`"))?;
        let moment = match name {
            "SubagentStart" => Moment::Subagent,
            "PreToolUse" => Moment::Tool(match text("tool_name") {
                Some("apply_patch") => codex::edits(&input["tool_input"]),
                tool => Vec::from_iter(claude_code::tool_call(
                    tool.unwrap_or_default(),
                    &input["tool_input"],
                )),
            }),
            _ if text("agent_id").is_some() => return Ok(None),
            "SessionStart" => Moment::Start {
                is_compacted: matches!(text("source"), Some("compact" | "clear")),
            },
            "UserPromptSubmit" => Moment::Prompt(owned("prompt")),
            "Stop" => {
                let tasks = input["session_crons"].as_array().into_iter().flatten();
                let scheduled = tasks
                    .filter_map(|task| task["prompt"].as_str().map(str::to_owned))
                    .collect();
                Moment::Stop {
                    reply: owned("last_assistant_message"),
                    scheduled,
                }
            }
            "SessionEnd" => Moment::End,
            _ => return Ok(None),
        };
        Ok(Some(Self {
            name: name.to_owned(),
            moment,
            thread: storable_id(
                text("session_id").ok_or_else(|| invalid_input("has no `session_id`"))?,
            ),
            subagent: text("agent_id").map(storable_id),
            turn: text("prompt_id").or(text("turn_id")).map(storable_id),
            folder: text("cwd").unwrap_or(".").into(),
            transcript: text("transcript_path").map(PathBuf::from),
            is_ephemeral: input.get("transcript_path") == Some(&Value::Null),
        }))
    }

    /// Codex drops an answer that has any other field.
    pub fn answer(&self, context: &str) -> Option<Value> {
        (!context.is_empty())
            .then(|| json!({ "hookSpecificOutput": { "hookEventName": self.name, "additionalContext": context } }))
    }
}

fn storable_id(id: &str) -> String {
    if id.len() > LONGEST_ID || id.contains('\0') {
        fingerprint(id.as_bytes())
    } else {
        id.to_owned()
    }
}

fn invalid_input(fault: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, format!("the host's input {fault}"))
}
