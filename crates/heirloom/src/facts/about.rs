//! Finding the memories about something, for forgetting. It goes by words, so that a user can foresee what it covers.

use std::collections::{BTreeSet, HashMap};

use heirloom_language::text;

use crate::store::{Item, SpaceDb};
use crate::{Kind, Result, Role};

/// The terms that a text must hold to be about this.
pub(crate) fn telling_terms(about: &str) -> BTreeSet<String> {
    let terms = text::terms(about);
    // A compound may be spelled another way, and a pair of characters may straddle two words.
    let is_telling = |at: usize, term: &text::Term| {
        let nearby = &terms[at.saturating_sub(2)..terms.len().min(at + 16)];
        let is_part = |other: &&text::Term| {
            other.span != term.span
                && term.span.start <= other.span.start
                && other.span.end <= term.span.end
        };
        let covered: usize = nearby
            .iter()
            .filter(is_part)
            .map(|part| part.span.len())
            .sum();
        covered == 0 || covered >= term.span.len() && !term.text.is_ascii()
    };
    terms
        .iter()
        .enumerate()
        .filter(|(at, term)| is_telling(*at, term))
        .map(|(_, term)| term.text.clone())
        .collect()
}

/// The items with a passage that holds at least `least` of the terms, hidden ones too.
pub(crate) fn holding(db: SpaceDb<'_>, terms: &BTreeSet<String>, least: usize) -> Result<Vec<i64>> {
    let mut counts = HashMap::<i64, usize>::new();
    for posting in db
        .postings(&terms.iter().map(String::as_str).collect::<Vec<_>>())?
        .values()
        .flatten()
    {
        *counts.entry(posting.passage).or_default() += 1;
    }
    let passages: Vec<i64> = counts
        .into_iter()
        .filter(|(_, count)| *count >= least)
        .map(|(num, _)| num)
        .collect();
    let items: BTreeSet<i64> = db
        .passages(&passages)?
        .iter()
        .map(|passage| passage.item)
        .collect();
    Ok(items.into_iter().collect())
}

/// The assistant's messages that repeat a memory: replies that share a word with a message of the user's,
/// and anything later that has two thirds of a fact's words.
pub(crate) fn echoes(db: SpaceDb<'_>, item: &Item) -> Result<Vec<i64>> {
    let (memory, terms) = (&item.memory, telling_terms(&item.memory.text));
    let mut found = match (memory.kind, &memory.thread) {
        (Kind::Fact, _) => db.items(&holding(db, &terms, (2 * terms.len()).div_ceil(3).max(2))?)?,
        (Kind::Episode, Some(thread)) if memory.role == Role::User => {
            let mut replies = db.items(&db.replies_to(thread, item.num)?)?;
            replies.retain(|reply| !telling_terms(&reply.memory.text).is_disjoint(&terms));
            replies
        }
        _ => Vec::new(),
    };
    let is_later = |other: &Item| other.memory.time.unix_micros() >= memory.time.unix_micros();
    found.retain(|other| {
        other.memory.role == Role::Assistant && (memory.kind == Kind::Episode || is_later(other))
    });
    Ok(found.iter().map(|echo| echo.num).collect())
}
