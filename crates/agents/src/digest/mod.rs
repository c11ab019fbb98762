//! The digest of a conversation: what it was asked to do, what it did, and what is still open.

mod activity;
mod commands;
mod imported;
mod text;

use heirloom::{Category, DigestParts, Kind, List, Memory, Result, Show, Space, WorkDigest};
use serde_json::json;

pub use self::activity::Activity;
pub(crate) use self::activity::Log;
pub(crate) use self::imported::{ImportedThread, digest_imported};

/// The last request and the outcome are looked for among so many messages.
const RECENT_MESSAGES: usize = 200;
/// The same, in a conversation that has no digest yet.
const MOST_MESSAGES: usize = 1000;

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
        messages.extend(
            space
                .show(&Show::new(first))
                .ok()
                .map(Memory::without_hidden),
        );
    }
    messages.retain(|message| message.forgotten_at.is_none());
    messages.reverse();

    request.filter.kinds = vec![Kind::Fact];
    let mut decisions = space.list(&request)?.memories;
    decisions.retain(|memory| {
        let category = memory.fact.as_ref().map(|fact| fact.category);
        (category == Some(Category::Decision) || crate::rules::is_rule(memory))
            && !memory.is_personal("")
    });
    // A host's title may come from words that were kept out.
    if let Some(title) = &latest.title
        && !text::is_made_from(title, &messages)
    {
        activity.title = None;
    }
    let (Some((text, sources)), Some(last)) = (
        text::compose(&messages, &decisions, &activity),
        messages.last(),
    ) else {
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
