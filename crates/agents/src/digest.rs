//! The words of a digest: what a conversation was asked to do, what it did, and how that ended.

use heirloom::{DigestParts, Id, Kind, List, Memory, Result, Role, Show, Space, WorkDigest};
use heirloom_language::dialogue::{
    Words, asks_for_last_work, is_thanks, sentences, shortened, tells_of_life,
};
use heirloom_language::rules;
use serde_json::json;

use crate::Activity;

/// The last request and the outcome are looked for among so many messages.
const RECENT_MESSAGES: usize = 60;
/// The same, in a conversation that has no digest yet.
const MOST_MESSAGES: usize = 1000;
const REQUEST_CHARACTERS: usize = 240;
const OUTCOME_CHARACTERS: usize = 400;
const LEAST_REQUEST_WORDS: usize = 3;
/// An answer to thanks that is shorter than this is a courtesy.
const COURTESY_WORDS: usize = 16;

/// Brings the digest of a conversation up to date with its messages, and with what the agent has done since.
pub(crate) fn update(space: &Space, thread: &str, latest: &Activity) -> Result<()> {
    let old = space.digest(thread)?;
    let parts = old
        .as_ref()
        .and_then(Memory::digest_parts)
        .unwrap_or_default();
    let mut activity: Activity = serde_json::from_value(parts.activity).unwrap_or_default();
    activity.add(latest);

    let mut request = List::default();
    request.filter.kinds = vec![Kind::Episode];
    request.filter.thread = Some(thread.to_owned());
    request.limit = if old.is_some() {
        RECENT_MESSAGES
    } else {
        MOST_MESSAGES
    };
    let mut messages = space.list(&request)?.memories;
    if let Some(first) = parts.sources.first()
        && messages.iter().all(|message| message.id != *first)
    {
        messages.extend(space.show(&Show::new(first)).ok());
    }
    messages.retain(|message| message.forgotten_at.is_none());
    messages.reverse();

    let (Some((text, sources)), Some(last)) = (compose(&messages, &activity), messages.last())
    else {
        return Ok(());
    };
    let digest = WorkDigest {
        thread: thread.to_owned(),
        text,
        agent: last.agent.clone(),
        time: Some(last.time),
    };
    let activity = json!(activity);
    space.keep_digest_of(&digest, &DigestParts { sources, activity })
}

/// The text and sources of the digest of these messages, oldest first. Nothing if no one asked for anything.
fn compose(messages: &[Memory], activity: &Activity) -> Option<(String, Vec<Id>)> {
    let mut requests = messages
        .iter()
        .filter_map(|message| Some((message.id, request_in(message)?)));
    let (first, last) = (requests.next()?, requests.next_back());
    let outcome = (0..messages.len())
        .rfind(|at| is_outcome(&messages[..=*at]))
        .map(|at| &messages[at]);
    let told = |message: &Memory| {
        shortened(
            &sentences(&message.text)
                .take(20)
                .collect::<Vec<_>>()
                .join(" "),
            OUTCOME_CHARACTERS,
        )
    };
    let parts = [
        ("Asked", first.1),
        (
            "Asked last",
            last.clone().map(|(_, request)| request).unwrap_or_default(),
        ),
        ("Files changed", activity.files.join(", ")),
        ("Commands", activity.commands.join("; ")),
        ("Outcome", outcome.map(told).unwrap_or_default()),
    ];
    let lines = parts
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| format!("\n{label}: {text}"));
    let sources = [
        Some(first.0),
        last.map(|(id, _)| id),
        outcome.map(|message| message.id),
    ];
    let text = lines.fold("Digest of earlier work.".to_owned(), |text, line| {
        text + &line
    });
    Some((text, sources.into_iter().flatten().collect()))
}

fn request_in(message: &Memory) -> Option<String> {
    if message.role != Role::User
        || rules::is_small_talk(&message.text)
        || asks_for_last_work(&message.text)
    {
        return None;
    }
    let about_work = sentences(&message.text)
        .take(8)
        .filter(|sentence| !tells_of_life(sentence, message.time));
    let request = shortened(
        &about_work.collect::<Vec<_>>().join(" "),
        REQUEST_CHARACTERS,
    );
    Some(request).filter(|request| Words::of(request).count() >= LEAST_REQUEST_WORDS)
}

/// Whether the last of these messages is an answer that says something.
fn is_outcome(messages: &[Memory]) -> bool {
    match messages {
        [.., last] if last.role != Role::Assistant => false,
        [.., before, last] if before.role == Role::User && rules::is_small_talk(&before.text) => {
            !is_thanks(&before.text) || Words::of(&last.text).count() >= COURTESY_WORDS
        }
        _ => true,
    }
}
