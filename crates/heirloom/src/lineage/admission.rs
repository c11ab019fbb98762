//! Keeping what was erased or forgotten from coming in again in another form.

use std::collections::{BTreeSet, HashMap};

use heirloom_language::echo::Wording;
use heirloom_language::spans::{self, Span};
use heirloom_language::text::{self, short_hash};

use crate::store::{Item, SpaceDb};
use crate::{Id, Kind, Memory, Result, Role, Time};

/// A turn that began longer ago than this is not under way.
pub(crate) const LONGEST_TURN_SECONDS: i64 = 24 * 60 * 60;
/// The source of the messages that hooks and plugins capture. These wait in a queue before they are stored.
const CAPTURED: &str = "hook";

/// How a message reaches the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrival {
    /// It has no time, so it is said now.
    Undated,
    /// It is recorded with the time at which it was said.
    Dated,
    /// It is from a host's transcript. A fork may give old turns new times.
    Transcript,
}

/// The id of a tombstone for a text as said at one time, or at any time if `said` is `None`.
fn tombstone(text: &str, said: Option<Time>) -> Id {
    let millisecond = said.map(|time| (time.unix_micros() / 1_000).to_string());
    Id::derive(&[
        "erased text",
        &spans::normalized(text),
        &millisecond.unwrap_or_default(),
    ])
}

/// Stores tombstones for the erased spans of items. An item without spans was erased whole.
///
/// `is_statement` means that the statement was erased wherever it occurs, and not just in these items.
pub(crate) fn remember_erased<'i>(
    db: SpaceDb<'_>,
    erased: impl Iterator<Item = (&'i Item, Option<&'i [Span]>)>,
    is_statement: bool,
    now: Time,
) -> Result<()> {
    let mut ids = BTreeSet::new();
    for (item, spans) in erased {
        let memory = &item.memory;
        if !(memory.is_divisible() || memory.kind == Kind::Fact && is_statement) {
            continue;
        }
        let text = memory.as_said();
        let whole = 0..text.len();
        let removed = spans.unwrap_or(std::slice::from_ref(&whole));
        let mut parts = if memory.is_divisible() {
            memory.sentences()
        } else {
            spans::sentences(text)
        };
        parts.retain(|sentence| removed.iter().any(|span| spans::overlap(sentence, span)));
        if spans.is_none() && !is_statement {
            parts = vec![whole.clone()];
        }
        for part in parts.into_iter().map(|span| &text[span]) {
            let words = Wording::of(part);
            ids.insert(tombstone(part, Some(memory.time)));
            // A common phrase such as "yes" must not be kept out of other conversations.
            let is_distinctive = words.distinctive().next().is_some();
            let applies_at_any_time = if is_statement {
                is_distinctive || words.len() > 1
            } else {
                is_distinctive && memory.source.is_some()
            };
            if applies_at_any_time {
                ids.insert(tombstone(part, None));
            }
        }
        if let Some(thread) = thread_awaiting_reply(db, item, now)? {
            for span in removed {
                db.insert_erased_words(
                    thread,
                    Wording::of(&text[span.clone()]).distinctive(),
                    now,
                )?;
            }
        }
    }
    db.insert_text_tombstones(&ids, now)
}

/// Keeps a subject out of what was said before its erasure and is still in a queue, on this machine or another.
pub(crate) fn remember_erased_subject(db: SpaceDb<'_>, words: &str, now: Time) -> Result<()> {
    if !db.exists() {
        return Ok(());
    }
    let terms = text::required_terms(words);
    db.insert_erased_subject(terms.iter().map(|term| short_hash(term)), now)
}

fn thread_awaiting_reply<'i>(
    db: SpaceDb<'_>,
    Item { num, memory }: &'i Item,
    now: Time,
) -> Result<Option<&'i str>> {
    let is_recent =
        memory.time.plus_seconds(LONGEST_TURN_SECONDS).unix_micros() > now.unix_micros();
    let is_prompt = (memory.kind, memory.role) == (Kind::Episode, Role::User);
    match &memory.thread {
        Some(thread)
            if is_recent && is_prompt && db.messages_after(thread, *num, 1)?.is_empty() =>
        {
            Ok(Some(thread))
        }
        _ => Ok(None),
    }
}

/// Takes out of arriving memories the sentences that were erased, and says for each whether it lost any.
pub(crate) fn keep_erased_out(
    db: SpaceDb<'_>,
    arriving: &mut [(&mut Memory, Arrival)],
) -> Result<Vec<bool>> {
    let mut erased = vec![Vec::new(); arriving.len()];
    find_erased_subjects(db, arriving, &mut erased)?;
    if db.has_text_tombstones()? {
        find_erased_texts(db, arriving, &mut erased)?;
    }
    find_erased_words(db, arriving, &mut erased)?;
    for ((memory, _), erased) in arriving.iter_mut().zip(&erased) {
        if !erased.is_empty() {
            memory.cut(erased);
        }
    }
    Ok(erased.iter().map(|spans| !spans.is_empty()).collect())
}

fn find_erased_subjects(
    db: SpaceDb<'_>,
    arriving: &[(&mut Memory, Arrival)],
    erased: &mut [Vec<Span>],
) -> Result<()> {
    for ((memory, _), erased) in arriving.iter().zip(erased) {
        if memory.source.as_deref() != Some(CAPTURED) {
            continue;
        }
        for (erased_at, subject) in db.erased_subjects(memory.time.unix_micros())? {
            for span in memory.sentences() {
                let sentence = &memory.text[span.clone()];
                let terms = text::terms(sentence);
                if !subject.is_subset(&terms.iter().map(|term| short_hash(&term.text)).collect()) {
                    continue;
                }
                if let (Some(thread), Role::User) = (&memory.thread, memory.role) {
                    let erased_at = Time::from_unix_micros(erased_at);
                    db.insert_erased_words(thread, Wording::of(sentence).distinctive(), erased_at)?;
                }
                erased.push(span);
            }
        }
    }
    Ok(())
}

fn find_erased_texts(
    db: SpaceDb<'_>,
    arriving: &[(&mut Memory, Arrival)],
    erased: &mut [Vec<Span>],
) -> Result<()> {
    let mut candidates = Vec::new();
    for (at, (memory, arrival)) in arriving.iter().enumerate() {
        if *arrival == Arrival::Undated {
            continue;
        }
        let mut parts = memory.sentences();
        if parts.len() > 1 {
            parts.push(0..memory.text.len());
        }
        for span in parts {
            let text = &memory.text[span.clone()];
            candidates.push((
                at,
                span,
                tombstone(text, Some(memory.time)),
                tombstone(text, None),
            ));
        }
    }
    let ids: Vec<Id> = candidates
        .iter()
        .flat_map(|(.., dated, undated)| [*dated, *undated])
        .collect();
    let erased_at: HashMap<Id, Time> = db.times_of_erasure(&ids)?;
    for (at, span, dated, undated) in candidates {
        let (memory, arrival) = &arriving[at];
        // A text that is said again after its erasure is a new statement, and is stored.
        let is_old_copy = |erased_at: &Time| {
            *arrival == Arrival::Transcript || memory.time.unix_micros() < erased_at.unix_micros()
        };
        if erased_at.contains_key(&dated) || erased_at.get(&undated).is_some_and(is_old_copy) {
            erased[at].push(span);
        }
    }
    Ok(())
}

/// Finds erased words in the reply to an erased prompt, since an agent tends to repeat what it was asked to erase.
fn find_erased_words(
    db: SpaceDb<'_>,
    arriving: &[(&mut Memory, Arrival)],
    erased: &mut [Vec<Span>],
) -> Result<()> {
    let mut words = db.erased_words()?;
    for ((memory, _), erased) in arriving.iter().zip(erased) {
        if words.is_empty() {
            break;
        }
        let Some(thread) = &memory.thread else {
            continue;
        };
        if memory.can_echo() {
            let has_word = |span: &Span| {
                Wording::of(&memory.text[span.clone()])
                    .terms()
                    .any(|it| words.has(thread, it))
            };
            erased.extend(memory.sentences().into_iter().filter(has_word));
        } else if memory.kind == Kind::Episode && erased.is_empty() {
            db.delete_erased_words(thread, memory.time)?;
            words = db.erased_words()?;
        }
    }
    Ok(())
}

/// Hides or drops the new facts whose sentences were forgotten or erased before they were read.
pub(crate) fn admit_facts<T>(db: SpaceDb<'_>, facts: &mut Vec<(Memory, T)>) -> Result<()> {
    let source_of = |fact: &Memory| fact.fact.as_ref()?.source();
    let ids: Vec<Id> = facts
        .iter()
        .filter_map(|(fact, _)| source_of(fact))
        .collect();
    if ids.is_empty() {
        return Ok(());
    }
    let sources: HashMap<Id, Memory> = db
        .items_with_ids(&ids)?
        .into_iter()
        .map(|item| (item.memory.id, item.memory))
        .collect();
    facts.retain_mut(|(fact, _)| {
        let Some(id) = source_of(fact) else {
            return true;
        };
        let Some(source) = sources.get(&id) else {
            return false;
        };
        if !source.hidden.is_empty() {
            let found = spans::locate(&source.text, fact.as_said());
            let mut hidden = source
                .hidden
                .iter()
                .filter(|part| found.iter().any(|it| spans::overlap(it, &part.span())));
            fact.forgotten_at = hidden.next().map(|part| part.at);
        }
        !source.was_shortened() || !spans::verbatim(&source.text, fact.as_said()).is_empty()
    });
    Ok(())
}
