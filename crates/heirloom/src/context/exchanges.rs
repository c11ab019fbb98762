//! Makes a message that a search found stand alone: as the facts that it states, or as a question with its answer.

use heirloom_language::dialogue::Words;
use heirloom_language::reader::{Act, read_words};
use heirloom_language::{rules, text};

use crate::recall::fact_hits::bring_up_to_date;
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Hit, Kind, Memory, Result, Role};

/// A longer message says enough without the question before it.
const SHORT_REPLY_WORDS: usize = 8;
/// A shorter reply of the assistant's is an acknowledgement, and no answer.
const LEAST_ANSWER_CHARACTERS: usize = 24;
const SURELY_A_REQUEST: f32 = 0.8;
const LONGEST_NARRATION_BYTES: usize = 240;
const QUESTION_WORDS: &str = "what|which|how|where|who|why|when";
const ANNOUNCEMENTS: &str =
    "let me|now let me|now i'll|i'll look|i'll check|i'll review|i'll start|i'll read";

/// What a found message is, as far as showing it goes.
pub(super) enum Found {
    /// It can be understood alone, or as it has been completed.
    Whole(Hit),
    /// A message of the user's with the facts that it states and that hold.
    Stating(Hit, Vec<Memory>),
    /// A request that was never answered, an acknowledgement, or a step of the assistant's narration.
    Idle(Hit),
}

/// Looks at what stands around a hit in its conversation.
pub(super) fn complete(db: SpaceDb<'_>, view: &View, query: &str, mut hit: Hit) -> Result<Found> {
    let item = db.items_with_ids(&[hit.id])?.pop();
    let Some(item) = item.filter(|item| item.memory.kind == Kind::Episode) else {
        return Ok(Found::Whole(hit));
    };
    if hit.role == Role::Assistant {
        return answer_with_question(db, view, query, &item, hit);
    }
    let facts: Vec<i64> = db
        .items_tied_to(Tie::Source, &[hit.id])?
        .iter()
        .map(|fact| fact.num)
        .collect();
    let facts: Vec<Memory> = db
        .visible_items(&facts, view)?
        .into_iter()
        .map(|fact| fact.memory)
        .collect();
    if !facts.is_empty() {
        hit.question = facts
            .iter()
            .find_map(|memory| memory.fact.as_ref()?.question.clone());
        return Ok(Found::Stating(hit, facts));
    }
    if rules::is_small_talk(&hit.text) {
        return Ok(Found::Idle(hit));
    }
    if hit.text.split_whitespace().count() <= SHORT_REPLY_WORDS {
        let before = db
            .message_before(&item)?
            .filter(|before| before.memory.role == Role::Assistant);
        let before = before.map_or(Ok(None), |before| shown(db, view, query, before.num))?;
        hit.question = before.and_then(|before| closing_question(&before));
    }
    // People answer each other at once, and their next message is found by itself.
    let replies = match &item.memory.thread {
        Some(thread) => db.replies_to(thread, item.num)?,
        None => Vec::new(),
    };
    // All that is said to an agent asks something of it.
    let is_request = is_request(&item.memory, &hit.text);
    let asks = item.memory.agent.is_some() && !replies.is_empty() || is_request;
    if !asks || hit.speaker.is_some() && replies.is_empty() {
        return Ok(Found::Whole(hit));
    }
    // An agent narrates as it works, and only its last message tells the outcome.
    let answer = replies
        .last()
        .map_or(Ok(None), |last| shown(db, view, query, *last))?;
    hit.answer = answer.filter(|answer| says_something(answer));
    Ok(if hit.answer.is_some() || !is_request {
        Found::Whole(hit)
    } else {
        Found::Idle(hit)
    })
}

fn answer_with_question(
    db: SpaceDb<'_>,
    view: &View,
    query: &str,
    item: &Item,
    mut hit: Hit,
) -> Result<Found> {
    let Some(thread) = &item.memory.thread else {
        return Ok(Found::Whole(hit));
    };
    if let Some(request) = db.request_before(thread, item.num)? {
        hit.question =
            shown(db, view, query, request)?.filter(|request| !rules::is_small_talk(request));
    }
    let is_last_of_turn = db.replies_to(thread, item.num)?.is_empty();
    Ok(if is_last_of_turn && says_something(&hit.text) {
        Found::Whole(hit)
    } else {
        Found::Idle(hit)
    })
}

/// A request with its answer may be found from either side.
pub(super) fn is_same_exchange(one: &Hit, other: &Hit) -> bool {
    let answers = |request: &Hit, reply: &Hit| {
        request
            .answer
            .as_ref()
            .is_some_and(|answer| answer.contains(&reply.text))
    };
    one.id == other.id || one.thread == other.thread && (answers(one, other) || answers(other, one))
}

fn says_something(answer: &str) -> bool {
    answer.chars().count() >= LEAST_ANSWER_CHARACTERS && !is_narration(answer)
}

/// Whether a short message of an agent's ends by announcing its next step.
pub(super) fn is_narration(message: &str) -> bool {
    let message = message.trim_end();
    let last = text::sentences(message)
        .pop()
        .map_or("", |span| &message[span]);
    let announces = last.ends_with(':')
        || Words::of(last).starts_with(ANNOUNCEMENTS) && !last.contains(" know");
    announces && message.len() <= LONGEST_NARRATION_BYTES
}

/// What may be shown of a message beside another: nothing that is forgotten, and nothing outdated.
fn shown(db: SpaceDb<'_>, view: &View, query: &str, num: i64) -> Result<Option<String>> {
    let Some(Item { memory, .. }) = db.visible_items(&[num], view)?.pop() else {
        return Ok(None);
    };
    let id = memory.id;
    let hits = bring_up_to_date(db, view, query, vec![Hit::from(memory)], usize::MAX)?;
    let own = hits.into_iter().find(|hit| hit.id == id);
    Ok(own.filter(|hit| hit.caveat().is_none()).map(|hit| hit.text))
}

fn closing_question(message: &str) -> Option<String> {
    let last = text::sentences(message).pop().map(|span| &message[span]);
    last.filter(|sentence| sentence.ends_with(['?', '？']))
        .map(str::to_owned)
}

/// A message outside any conversation is a note, unless it is plainly a question.
fn is_request(message: &Memory, text: &str) -> bool {
    let reading = read_words(text);
    let requests = [Act::Chore, Act::Task, Act::Advice, Act::Ask, Act::Past];
    let chance: f32 = requests.into_iter().map(|act| reading.act(act)).sum();
    // The head on words takes a complaint for a request for advice, but it also tells how things are.
    let words = Words::of(text);
    let mut opening = words.iter().skip(1).take(3);
    let tells = !words.starts_with(QUESTION_WORDS)
        && opening.any(|word| matches!(word, "is" | "are" | "was" | "were"));
    text.trim_end().ends_with(['?', '？'])
        || message.thread.is_some() && chance >= SURELY_A_REQUEST && !tells
}
