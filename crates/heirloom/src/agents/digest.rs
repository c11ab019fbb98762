//! The words of a digest: what a conversation was asked to do, what it did, and how that ended.

use heirloom_language::rules;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Activity;
use super::personal::tells_of_life;
use super::phrases::{Words, sentences, shortened};
use crate::{Filter, Id, Kind, Memory, Role, Time};

pub(crate) const TAG: &str = "digest";
/// The key of a digest's metadata under which its [`Parts`] are.
pub(crate) const PARTS: &str = "digest";

const REQUEST_CHARACTERS: usize = 240;
const OUTCOME_CHARACTERS: usize = 400;
const LEAST_REQUEST_WORDS: usize = 3;
/// An answer to thanks that is shorter than this is a courtesy.
const COURTESY_WORDS: usize = 16;
const LONGEST_QUESTION_WORDS: usize = 14;
const RESUMING: &str = "where were we|where was i|where did we leave|where we left off|where did i leave off|\
    where i left off|where did we stop|where did we get to|what were we doing|what were we working on|\
    what was i working on|what did we do last|what did we work on|what was the last thing we|catch me up|\
    上次做到哪|我们做到哪|刚才做到哪|上次说到哪|上次做了什么";

/// The digest of a conversation that took place elsewhere. It replaces the same person's earlier one.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkDigest {
    /// The conversation.
    pub thread: String,
    /// The request, what was done, and the outcome.
    pub text: String,
    /// The agent that took part.
    pub agent: Option<String>,
    /// When the work last went on. Without it, now.
    pub time: Option<Time>,
}

/// What a digest was made of.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Parts {
    /// The messages that it quotes, beginning with the first request.
    pub sources: Vec<Id>,
    pub activity: Activity,
}

impl Parts {
    pub fn of(digest: &Memory) -> Option<Self> {
        Self::deserialize(digest.metadata.get(PARTS)?).ok()
    }
}

/// The filter that finds digests.
pub fn digests() -> Filter {
    Filter {
        kinds: vec![Kind::Note],
        tags: vec![TAG.into()],
        ..Filter::default()
    }
}

/// Of some digests, the latest and, if that conversation only talked, also the latest that did something.
pub fn last_work<T>(mut digests: Vec<T>, memory: impl Fn(&T) -> &Memory) -> Vec<T> {
    digests.sort_by_key(|digest| std::cmp::Reverse(memory(digest).time.unix_micros()));
    let worked = digests
        .iter()
        .position(|digest| !is_only_talk(memory(digest)));
    let is_kept = |(place, _): &(usize, T)| *place == 0 || Some(*place) == worked;
    digests
        .into_iter()
        .enumerate()
        .filter(is_kept)
        .map(|(_, digest)| digest)
        .collect()
}

pub(crate) fn is_only_talk(digest: &Memory) -> bool {
    Parts::of(digest).is_some_and(|parts| parts.activity.is_empty())
}

/// Such a question shares no word with its answer.
pub(crate) fn asks_for_last_work(text: &str) -> bool {
    text.len() < 200
        && Some(Words::of(text))
            .is_some_and(|words| words.count() <= LONGEST_QUESTION_WORDS && words.has(RESUMING))
}

/// The text and parts of the digest of these messages, oldest first. Nothing if no one asked for anything.
pub(crate) fn compose(messages: &[Memory], activity: Activity) -> Option<(String, Parts)> {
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
    Some((
        text,
        Parts {
            sources: sources.into_iter().flatten().collect(),
            activity,
        },
    ))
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
            let is_thanks = Words::of(&before.text).has("thanks|thank you|thx|cheers|bye|谢谢");
            !is_thanks || Words::of(&last.text).count() >= COURTESY_WORDS
        }
        _ => true,
    }
}
