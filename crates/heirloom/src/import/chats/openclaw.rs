//! The rows of an OpenClaw transcript.

use serde_json::Value;

use super::{Speech, Thread, first_of, speaking_role, starts_with_any, text_of};

/// How the prompts start that OpenClaw sends by itself.
#[rustfmt::skip]
const AUTOMATIC_PROMPTS: &[&str] = &[
    "Read HEARTBEAT.md", "[OpenClaw heartbeat", "[cron:", "A new session was started via", "Pre-compaction memory flush",
    "[Subagent Context]",
];
const SILENT_REPLIES: &[&str] = &["HEARTBEAT_OK", "NO_REPLY"];

#[derive(Default)]
pub(super) struct Session {
    pub thread: Thread,
    /// Whether no person started this turn.
    is_automatic: bool,
}

impl Session {
    pub fn with_id(id: &str) -> Self {
        Self { thread: Thread { id: id.into(), ..Thread::default() }, is_automatic: false }
    }

    pub fn speech(&mut self, row: &Value) -> Option<Speech> {
        if row["type"] == "session" {
            self.thread.id = first_of([&row["id"], &self.thread.id]);
            self.thread.cwd = row["cwd"].clone();
        }
        let message = &row["message"];
        let role = speaking_role(&message["role"]).filter(|_| row["type"] == "message")?;
        let whole = text_of(&message["content"]);
        let (text, speaker) = if role == "user" { unwrapped(&whole) } else { (without_reply_tag(&whole), None) };
        if role == "user" {
            let is_relayed =
                matches!(message["provenance"]["kind"].as_str(), Some("inter_session" | "internal_system"));
            self.is_automatic = is_relayed || starts_with_any(text, AUTOMATIC_PROMPTS);
        }
        let is_noise = match role {
            "user" => is_command(text),
            _ => {
                SILENT_REPLIES.contains(&text)
                    || message["stopReason"] == "error"
                    || message["model"] == "delivery-mirror"
            }
        };
        let time = first_of([&row["timestamp"], &message["timestamp"]]);
        (!self.is_automatic && !is_noise).then(|| Speech {
            id: row["id"].clone(),
            role,
            text: text.into(),
            time,
            speaker,
        })
    }
}

/// The user's words without the blocks and the time that the gateway puts first and, in a group, who said them.
fn unwrapped(text: &str) -> (&str, Option<String>) {
    let (mut text, mut sender, mut is_group) = (text.trim(), None, false);
    while let Some((heading, rest)) = text.split_once('\n')
        && heading.contains("(untrusted")
        && let Some((block, rest)) = rest.strip_prefix("```json").and_then(|rest| rest.split_once("\n```"))
    {
        let block: Value = serde_json::from_str(block).unwrap_or_default();
        is_group |= block["is_group_chat"] == true;
        let name =
            if heading.starts_with("Sender") { first_of([&block["name"], &block["label"]]) } else { Value::Null };
        sender = name.as_str().map(str::to_owned).or(sender);
        text = rest.trim_start();
    }
    let is_date = |word: &str| word.len() == 10 && word.parse::<jiff::civil::Date>().is_ok();
    let stamped = text.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let stamped =
        stamped.filter(|(stamp, _)| stamp.len() < 200 && stamp.contains(':') && stamp.split(' ').any(is_date));
    (stamped.map_or(text, |(_, rest)| rest), sender.filter(|_| is_group))
}

fn without_reply_tag(text: &str) -> &str {
    let tagged = text.trim().strip_prefix("[[reply_to").and_then(|rest| rest.split_once("]]"));
    tagged.map_or(text, |(_, rest)| rest).trim()
}

/// `/reset`, but not `/etc/hosts is empty`.
fn is_command(text: &str) -> bool {
    let name = text.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    name.is_some_and(|name| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
    })
}
