//! agent-memory's records. A scope and key map to a thread, and a record's number to its `ref`.
//!
//! Records are never replaced automatically. Superseding a fact replaces it, and superseding any other kind forgets it.

pub(crate) mod command;
mod graph_command;
pub(crate) mod migration;

use std::collections::HashMap;

use heirloom::extension::{Transaction, Verbatim, make_findable};
use heirloom::{
    Action, Error, ErrorCode, Filter, Id, Kind, Memory, Result, Selection, Space, Status, Time,
    extension,
};
use heirloom_language::text;

use crate::search::{Match, Search};

const SOURCE: &str = "agent-memory";
/// Counters for the highest record number, and for the last item that was scanned to find it.
const HIGHEST_NUMBER: &str = "agent-memory number";
const NUMBERS_READ: &str = "agent-memory numbers read";
const HITS: usize = 5;
const LEAST_RELEVANCE: f64 = 0.1;
const HALF_LIFE_MICROS: f64 = 7.0 * 86_400e6;
/// Words that raise a record's importance.
#[rustfmt::skip]
const CUES: &[&str] = &[
    "always", "never", "important", "prefer", "user is", "i am", "must", "priority", "重要",
    "务必", "记住", "关键", "喜欢", "不喜欢", "讨厌", "用户是", "我是", "核心",
];

/// Whose records: a user's, a session's or an agent's.
pub struct RecordScope<'a> {
    /// `user`, `session` or `agent`.
    pub scope: &'a str,
    /// The id of the user, session or agent.
    pub key: &'a str,
}

/// A record that was recalled.
pub struct ScoredRecord {
    /// The record.
    pub memory: Memory,
    /// The weighted sum of relevance, recency and importance.
    pub score: f64,
    /// How similar it is to the query.
    pub relevance: f64,
    /// It halves each week.
    pub recency: f64,
}

/// A record's number.
pub fn number(memory: &Memory) -> Option<u64> {
    if memory.source.as_deref() != Some(SOURCE) {
        return None;
    }
    memory.reference.as_ref()?.parse().ok()
}

impl RecordScope<'_> {
    /// Stores a record, and returns it once a search finds it.
    pub fn add(&self, space: &Space, kind: Kind, content: &str) -> Result<Memory> {
        let memory = Transaction::write(space, |tx| self.insert(space, tx, kind, content))?;
        make_findable(space, &[memory.id]);
        Ok(memory)
    }

    /// Stores a record of the same kind in place of an old one.
    pub fn supersede(&self, space: &Space, old: u64, content: &str) -> Result<Memory> {
        let new = Transaction::write(space, |tx| {
            let old = find(tx, old, Some(&self.thread()))?;
            if is_superseded(&old) {
                return Err(Error::new(
                    ErrorCode::Conflict,
                    "that record was already superseded",
                ));
            }
            let new = self.insert(space, tx, old.kind, content)?;
            tx.retire(&old, &new)?;
            Ok(new)
        })?;
        make_findable(space, &[new.id]);
        Ok(new)
    }

    /// The records that hold, the oldest first.
    pub fn records(&self, space: &Space) -> Result<Vec<Memory>> {
        let mut all = self.stored(space)?;
        all.retain(|memory| !is_superseded(memory) && !has_expired(memory, space.now()));
        all.sort_by_key(|memory| (memory.time, number(memory)));
        Ok(all)
    }

    /// How many records are working, episodic, semantic and superseded. Expired ones count until they are pruned.
    pub fn counts(&self, space: &Space) -> Result<[usize; 4]> {
        let all = self.stored(space)?;
        let kinds = all
            .iter()
            .map(|memory| (!is_superseded(memory)).then_some(memory.kind));
        let count = |wanted: Option<Kind>| kinds.clone().filter(|kind| *kind == wanted).count();
        Ok([
            Some(Kind::Working),
            Some(Kind::Episode),
            Some(Kind::Fact),
            None,
        ]
        .map(count))
    }

    fn stored(&self, space: &Space) -> Result<Vec<Memory>> {
        stored(space, &self.filter())
    }

    /// Returns the five most relevant records, and reinforces them.
    pub fn recall(&self, space: &Space, query: &str) -> Result<Vec<ScoredRecord>> {
        let search = Search {
            query: query.into(),
            wanted: 10 * HITS,
            filter: self.filter(),
            ..Search::default()
        };
        let mut matches = search.run(space)?;
        matches
            .retain(|found| found.similarity >= LEAST_RELEVANCE && number(&found.memory).is_some());
        let age =
            |memory: &Memory| (space.now().unix_micros() - memory.time.unix_micros()).max(0) as f64;
        let recency = |found: &Match| (-age(&found.memory) / HALF_LIFE_MICROS).exp2();
        let score = |found: &Match| {
            0.33 * recency(found) + 0.44 * found.similarity + 0.23 * found.memory.importance
        };
        let mut scored: Vec<(f64, Match)> = matches
            .into_iter()
            .map(|found| (score(&found), found))
            .collect();
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        scored.truncate(HITS);
        Match::reinforce(space, scored.iter().map(|(_, found)| found));
        let recalled = |(score, found): (f64, Match)| ScoredRecord {
            score,
            relevance: found.similarity,
            recency: recency(&found),
            memory: found.memory,
        };
        Ok(scored.into_iter().map(recalled).collect())
    }

    /// Supersedes each fact by a newer one whose word vector has at least this cosine. Returns the number superseded.
    pub fn consolidate(&self, space: &Space, threshold: f64) -> Result<usize> {
        extension::within("threshold", threshold, 0.0..=1.0)?;
        let mut facts = self.records(space)?;
        facts.retain(|memory| memory.kind == Kind::Fact);
        let pairs = near_pairs(&facts, threshold);
        Transaction::change(space, |tx| {
            pairs.iter().try_for_each(|(old, new)| tx.retire(old, new))
        })?;
        Ok(pairs.len())
    }

    pub(crate) fn record(&self, number: u64, kind: Kind, content: &str, time: Time) -> Memory {
        // Include the time, so that records with the same number from two files get different ids.
        let id = Id::derive(&[
            SOURCE,
            &self.thread(),
            &number.to_string(),
            &time.to_string(),
        ]);
        let mut memory = Memory::new(id, kind, content.into(), time, time);
        memory.reference = Some(number.to_string());
        memory.source = Some(SOURCE.into());
        memory.thread = Some(self.thread());
        memory.speaker = (self.scope == "user").then(|| self.key.into());
        memory.agent = (self.scope == "agent").then(|| self.key.into());
        memory.importance = importance(content);
        memory.thread_only = kind == Kind::Working;
        memory
    }

    fn insert(&self, space: &Space, tx: Transaction, kind: Kind, content: &str) -> Result<Memory> {
        let record = Verbatim::new(self.record(next_number(tx)?, kind, content, space.now()))?;
        let memory = record.memory.clone();
        if memory.text.trim().is_empty() {
            return Err(Error::invalid("text", "is empty"));
        }
        tx.insert(record)?;
        Ok(memory)
    }

    fn thread(&self) -> String {
        format!("{}:{}", self.scope, self.key)
    }

    fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        filter.thread = Some(self.thread());
        filter
    }
}

/// Erases a record. Those that it superseded stay hidden.
pub fn forget(space: &Space, number: u64) -> Result<()> {
    let record = Transaction::read(space, |tx| find(tx, number, None))?;
    erase(space, &[record.id])
}

/// Erases the records whose time to live has run out, and says how many.
pub fn prune(space: &Space) -> Result<usize> {
    let all = stored(space, &Filter::default())?;
    let ids: Vec<Id> = all
        .iter()
        .filter(|memory| has_expired(memory, space.now()))
        .map(|memory| memory.id)
        .collect();
    ids.chunks(extension::BATCH)
        .try_for_each(|ids| erase(space, ids))?;
    Ok(ids.len())
}

/// Returns all records, except working items that were evicted by newer ones.
fn stored(space: &Space, filter: &Filter) -> Result<Vec<Memory>> {
    let mut all = Transaction::read(space, |tx| tx.all(filter, true))?;
    let is_displaced = |memory: &Memory| {
        memory
            .events
            .last()
            .is_some_and(|event| event.action == Action::Displaced)
    };
    all.retain(|memory| number(memory).is_some() && !is_displaced(memory));
    Ok(all)
}

fn erase(space: &Space, ids: &[Id]) -> Result<()> {
    space.erase(&Selection::ids(ids)).map(drop)
}

fn is_superseded(memory: &Memory) -> bool {
    memory.forgotten_at.is_some() || memory.kind == Kind::Fact && memory.status == Status::Replaced
}

fn has_expired(memory: &Memory, now: Time) -> bool {
    memory.expires_at.is_some_and(|end| end <= now)
}

fn find(tx: Transaction, number: u64, thread: Option<&str>) -> Result<Memory> {
    let mut found = tx.with_reference(SOURCE, &number.to_string())?;
    found.retain(|memory| thread.is_none() || memory.thread.as_deref() == thread);
    match found.as_slice() {
        [memory] => Ok(memory.clone()),
        [] => Err(Error::new(
            ErrorCode::NotFound,
            format!("there is no record #{number} here"),
        )),
        _ => Err(Error::new(
            ErrorCode::Conflict,
            format!("records from several files have the number {number}"),
        )
        .with_hint("name one by its id, which `heirloom list --all` shows, in `heirloom erase`")),
    }
}

/// Imported records have their own numbers, so first scan the items that were added since the last call.
fn next_number(tx: Transaction) -> Result<u64> {
    let mut highest = tx.counter(HIGHEST_NUMBER)?;
    let mut cursor = tx.counter(NUMBERS_READ)?;
    for (stored_at, reference) in tx.references_after(SOURCE, cursor)? {
        cursor = cursor.max(stored_at);
        highest = highest.max(reference.parse::<u32>().map_or(0, i64::from));
    }
    tx.set_counter(NUMBERS_READ, cursor)?;
    tx.set_counter(HIGHEST_NUMBER, highest + 1)?;
    Ok(highest as u64 + 1)
}

/// Computed in `f32`, so that rounding matches agent-memory's.
fn importance(content: &str) -> f64 {
    let lower = content.to_lowercase();
    let cues = CUES.iter().filter(|cue| lower.contains(*cue)).count() as f32;
    (0.5 + 0.12 * cues + (content.chars().count() as f32 / 200.0).min(0.2))
        .min(1.0)
        .into()
}

/// Each fact with the first later one that is near it.
fn near_pairs(facts: &[Memory], threshold: f64) -> Vec<(&Memory, &Memory)> {
    let mut later = HashMap::<String, Vec<(usize, f64)>>::new();
    let mut pairs = Vec::new();
    for (index, fact) in facts.iter().enumerate().rev() {
        let mut cosines = HashMap::<usize, f64>::new();
        for (word, weight) in word_vector(&fact.text) {
            let others = later.entry(word).or_default();
            for (other, theirs) in others.iter() {
                *cosines.entry(*other).or_default() += weight * theirs;
            }
            others.push((index, weight));
        }
        let near = cosines
            .into_iter()
            .filter(|(_, cosine)| *cosine >= threshold - 1e-9)
            .map(|(other, _)| other);
        pairs.extend(near.min().map(|other| (fact, &facts[other])));
    }
    pairs
}

/// Counts of words and, in scripts without spaces, of characters and their pairs, scaled to length 1.
fn word_vector(content: &str) -> HashMap<String, f64> {
    let mut counts = HashMap::<String, f64>::new();
    let characters: Vec<char> = content.to_lowercase().chars().collect();
    for run in characters.chunk_by(|a, b| {
        (a.is_alphanumeric(), text::is_dense(*a)) == (b.is_alphanumeric(), text::is_dense(*b))
    }) {
        let words: Vec<&[char]> = match run[0] {
            first if !first.is_alphanumeric() => continue,
            first if text::is_dense(first) => run.windows(1).chain(run.windows(2)).collect(),
            _ => vec![run],
        };
        for word in words {
            *counts.entry(word.iter().collect()).or_default() += 1.0;
        }
    }
    let length = counts
        .values()
        .map(|count| count * count)
        .sum::<f64>()
        .sqrt();
    counts.values_mut().for_each(|count| *count /= length);
    counts
}
