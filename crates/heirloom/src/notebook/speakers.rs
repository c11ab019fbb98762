//! Splits a note or a pasted chat into messages, and identifies their speakers.

use std::collections::{HashMap, HashSet};

use crate::pages::line::bullet;
use crate::pages::page::heading;
use crate::{Message, Role};

const USERS: &[&str] = &["user", "human", "me", "you"];
const ASSISTANTS: &[&str] = &[
    "assistant",
    "ai",
    "agent",
    "bot",
    "model",
    "bard",
    "chatgpt",
    "claude",
    "codex",
    "copilot",
    "deepseek",
    "gemini",
    "gpt",
    "grok",
    "llama",
    "perplexity",
    "qwen",
];
/// What a chat's page puts after a name, as in "ChatGPT said:".
const VERBS: &[&str] = &[" said", " responded", " replied", " asked", " wrote"];
const LONGEST_LABEL: usize = 30;

/// Who is speaking.
#[derive(Clone, Default)]
struct Speaker {
    role: Role,
    speaker: Option<String>,
    /// The turn was copied from a chat's page, so the lines in it are unlikely to be the user's additions.
    is_copied: bool,
}

/// Splits a line such as "Dana: hello" into its label and text. The label may be bold.
pub(super) fn labelled(line: &str) -> Option<(&str, &str)> {
    let (label, rest) = line.split_once([':', '：'])?;
    let label = label.trim().trim_matches(['*', '_']);
    let is_name = label.len() <= LONGEST_LABEL
        && label.starts_with(char::is_alphabetic)
        && label
            .chars()
            .all(|char| char.is_alphanumeric() || " .-".contains(char))
        && !rest.starts_with(|char: char| {
            char.is_ascii_digit() && label.ends_with(|char: char| char.is_ascii_digit())
        });
    (is_name && !rest.starts_with("//"))
        .then(|| (label, rest.trim_start_matches(['*', '_']).trim()))
}

/// One message for each paragraph, bullet or turn. A turn's speaker lasts until the next one.
pub(super) fn messages_in(lines: &[&str]) -> Vec<Message> {
    let names = recurring_names(lines);
    let has_roles = has_both_roles(lines);
    let postscript = lines
        .iter()
        .rposition(|line| !line.is_empty() && request_in(line).is_none());
    let mut messages = Vec::<Message>::new();
    let mut voice = Speaker::default();
    let mut is_open = false;
    let mut is_code = false;
    for (at, &line) in lines.iter().enumerate() {
        let mut words = &line[bullet(line).map_or(0, str::len)..];
        let mut begins = !is_open || words.len() < line.len() || heading(line).is_some();
        is_open = !line.is_empty() && heading(line).is_none();
        if !is_code
            && voice.role == Role::Assistant
            && is_users_request(line, &voice, Some(at) > postscript)
        {
            messages.push(Message::new(line));
            is_open = false;
            continue;
        }
        if !is_code && let Some((next, rest)) = turn_at(words, &names, has_roles) {
            voice = next;
            words = rest;
            begins = true;
        }
        begins |= request_in(words).is_some();
        match messages.last_mut() {
            Some(last) if is_code || !begins => {
                last.text.push('\n');
                last.text.push_str(line);
            }
            _ => messages.push(Message {
                role: voice.role,
                speaker: voice.speaker.clone(),
                ..Message::new(words)
            }),
        }
        is_code ^= line.starts_with("```");
    }
    for message in &mut messages {
        message.text = message.text.trim().to_owned();
    }
    messages.retain(|message| message.text.contains(char::is_alphanumeric));
    messages
}

/// The turn that this line begins, and its first words.
fn turn_at<'a>(
    line: &'a str,
    names: &HashSet<&str>,
    has_roles: bool,
) -> Option<(Speaker, &'a str)> {
    let Some((label, rest)) = labelled(line.trim_start_matches(['#', ' '])) else {
        // "## Assistant", or a name alone on its line.
        if !has_roles {
            return None;
        }
        let voice = Speaker {
            role: role_of(bare_label(line))?,
            speaker: None,
            is_copied: true,
        };
        return Some((voice, ""));
    };
    let name = without_verb(label);
    let is_copied = name.len() < label.len();
    let (role, speaker) = match role_of(name) {
        Some(role) => (role, None),
        // In a chat with an assistant, a label that recurs is a heading in its answers.
        None if names.contains(label) && !has_roles => (Role::User, Some(name.to_owned())),
        // A custom assistant has a name of its own.
        None if has_roles && is_copied && rest.is_empty() => (Role::Assistant, None),
        None => return None,
    };
    let voice = Speaker {
        role,
        speaker,
        is_copied,
    };
    Some((voice, rest))
}

fn without_verb(label: &str) -> &str {
    VERBS
        .iter()
        .find_map(|verb| label.strip_suffix(verb))
        .unwrap_or(label)
}

fn bare_label(line: &str) -> &str {
    line.trim_matches(['#', '*', '_', ' '])
}

/// "GPT-4o" and "Claude Sonnet 4.5" are assistants, but "AI safety" and "Claude Monet" are not.
fn role_of(name: &str) -> Option<Role> {
    if name.len() > LONGEST_LABEL {
        return None;
    }
    let name = name.to_lowercase();
    let product = ["the ", "github ", "microsoft ", "google ", "meta "]
        .iter()
        .find_map(|maker| name.strip_prefix(maker))
        .unwrap_or(&name);
    let (first, version) = product.split_once([' ', '-']).unwrap_or((product, ""));
    let is_version = ["", "code", "opus", "sonnet", "haiku", "pro"].contains(&version)
        || version.contains(|char: char| char.is_ascii_digit());
    if USERS.contains(&name.as_str()) {
        Some(Role::User)
    } else {
        (ASSISTANTS.contains(&first) && is_version).then_some(Role::Assistant)
    }
}

fn has_both_roles(lines: &[&str]) -> bool {
    let label = |line: &&'_ str| -> (Option<Role>, bool) {
        match labelled(line.trim_start_matches(['#', ' '])) {
            Some((label, rest)) => (
                role_of(without_verb(label)),
                label.ends_with(" said") && rest.is_empty(),
            ),
            None => (role_of(bare_label(line)), false),
        }
    };
    let labels: Vec<_> = lines.iter().map(label).collect();
    let has = |role| labels.iter().any(|(found, _)| *found == Some(role));
    has(Role::User) && has(Role::Assistant) || labels.contains(&(Some(Role::User), true))
}

/// The labels that recur, if there are at least two, as there are in a dialogue.
fn recurring_names<'a>(lines: &[&'a str]) -> HashSet<&'a str> {
    let mut counts = HashMap::<&str, usize>::new();
    for (label, _) in lines.iter().filter_map(|line| labelled(line)) {
        *counts.entry(label).or_default() += 1;
    }
    counts.retain(|label, count| *count > 1 && !label.eq_ignore_ascii_case("remember"));
    if counts.len() > 1 {
        counts.into_keys().collect()
    } else {
        HashSet::new()
    }
}

/// The text after "Remember:".
pub(super) fn request_in(line: &str) -> Option<&str> {
    let (label, rest) = labelled(line)?;
    label.eq_ignore_ascii_case("remember").then_some(rest)
}

/// Assistants write "Remember:" too: in bold, to "you", or in the middle of a copied answer.
fn is_users_request(line: &str, voice: &Speaker, is_postscript: bool) -> bool {
    if !line.starts_with(char::is_alphabetic) {
        return false;
    }
    let Some(request) = request_in(line) else {
        return false;
    };
    let request = request.to_lowercase();
    let has_any = |words: &[&str]| {
        request
            .split(|char: char| !char.is_alphabetic())
            .any(|word| words.contains(&word))
    };
    !has_any(&["you", "your", "yourself"])
        && (!voice.is_copied || is_postscript || has_any(&["i", "my", "we", "our"]))
}
