//! What a person and the assistant really said in the text of an OpenClaw message.

use std::sync::LazyLock;

use regex::Regex;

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

/// The person's own words in a prompt, if there are any.
pub fn users_words(prompt: &str) -> Option<String> {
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
    let is_automatic = AUTOMATIC_PROMPTS
        .iter()
        .any(|start| words.starts_with(start));
    (!words.is_empty() && !is_automatic && !is_command(words)).then(|| words.to_owned())
}

/// The words of a reply, unless it is one of those that are not delivered.
pub fn reply_words(reply: &str) -> Option<&str> {
    let words = without_reply_tag(reply);
    (!SILENT_REPLIES.contains(&words)).then_some(words)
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
