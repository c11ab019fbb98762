//! The rows of an OpenClaw transcript. Of each turn it keeps what the plugin would have: the prompt and the last reply.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::{Speech, Thread, first_of, speaking_role, starts_with_any, text_of};

/// How the prompts start that OpenClaw sends by itself.
#[rustfmt::skip]
const AUTOMATIC_PROMPTS: &[&str] = &[
    "Read HEARTBEAT.md", "[OpenClaw heartbeat", "[cron:", "A new session was started via", "Pre-compaction memory flush",
    "[Subagent Context]",
];
const SILENT_REPLIES: &[&str] = &["", "HEARTBEAT_OK", "NO_REPLY"];
/// What the gateway puts around a prompt. It can hold other people's messages.
static ADDITIONS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?s)<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|$)",
        r"(?s)(^|\n)Context: ⟦openclaw:ctx⟧(\n.*)?$",
        r"(?m)^.*(⟦openclaw:ctx⟧|\(untrusted[^)\n]*\):)\n```json\n(?s:.*?)\n```$",
        r"(?m)^.*⟦openclaw:ctx⟧(\n.+)*",
        r"(?m)^Delivery: .*`message`.*$",
    ]
    .map(|pattern| Regex::new(pattern).expect("it is a valid pattern"))
});

/// What the database says of a session, beside its transcript.
#[derive(Debug, Clone, Default)]
pub(in crate::import) struct Route {
    /// Such as `agent:main:telegram:group:5`.
    pub key: Option<String>,
    /// The one that it was last reached through.
    pub channel: Option<String>,
}

#[derive(Default)]
pub(super) struct Session {
    pub thread: Thread,
    route: Route,
    /// Of the turn that is under way, if a person began it.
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
        let prompt = prompt.filter(|_| !self.has_failed);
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
        // The plugin has only the message's own time, and an erased turn is known by its time.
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
            let reply =
                Some(without_reply_tag(&whole)).filter(|text| !SILENT_REPLIES.contains(text));
            self.reply = reply.map(speech).or(self.reply.take());
        }
    }

    /// Where a prompt came from. A row that does not say may be a stranger's, if its session was ever a messenger's.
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

/// The person's own words in a prompt, if there are any.
fn users_words(prompt: &str) -> Option<String> {
    let text = ADDITIONS.iter().fold(prompt.to_owned(), |text, addition| {
        addition.replace_all(&text, "").into_owned()
    });
    let is_date = |word: &str| word.len() == 10 && word.parse::<jiff::civil::Date>().is_ok();
    let is_stamp =
        |stamp: &str| stamp.len() < 200 && stamp.contains(':') && stamp.split(' ').any(is_date);
    let stamped = text
        .trim()
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'));
    let words = stamped
        .filter(|(stamp, _)| is_stamp(stamp))
        .map_or(text.as_str(), |(_, rest)| rest)
        .trim();
    (!words.is_empty() && !starts_with_any(words, AUTOMATIC_PROMPTS) && !is_command(words))
        .then(|| words.to_owned())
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
    sender.filter(|_| is_group)
}

fn without_reply_tag(text: &str) -> &str {
    let tagged = text
        .trim()
        .strip_prefix("[[reply_to")
        .and_then(|rest| rest.split_once("]]"));
    tagged.map_or(text, |(_, rest)| rest).trim()
}

/// `/reset`, but not `/etc/hosts is empty`.
fn is_command(text: &str) -> bool {
    let name = text
        .split_whitespace()
        .next()
        .and_then(|word| word.strip_prefix('/'));
    name.is_some_and(|name| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
    })
}
