//! How a fact came to stand where it does.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use heirloom_language::rules::Verdict;
use serde::{Deserialize, Serialize};

use super::entry::{Entries, Entry};
use crate::store::{Item, Tie};
use crate::{Id, Memory, Result, Show, Space};

const LONGEST_HISTORY: usize = 200;
const REPEATS_PER_FACT: usize = 20;

/// A memory, and the facts before and after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct History {
    /// In the order in which they were said.
    pub versions: Vec<Version>,
    /// It goes on past the 200 nearest versions.
    pub truncated: bool,
}

/// One statement in a history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Version {
    /// The statement, with what was done to it.
    pub memory: Memory,
    /// What it does to earlier ones.
    pub effects: Vec<Effect>,
}

/// What a statement does to an earlier one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Effect {
    /// What it does.
    pub kind: EffectKind,
    /// The earlier statement.
    pub on: Id,
    /// Why, in words.
    pub reason: String,
}

/// What a statement can do to an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EffectKind {
    /// It adds nothing, and is merged into it.
    Repeats,
    /// It says the same and more. Both hold.
    Refines,
    /// It gives the same thing another value.
    Updates,
    /// It denies or ends it.
    Replaces,
    /// It may contradict it. Both hold until someone settles it.
    Disputes,
}

crate::model::spelled_as_in_json!(EffectKind: "kind");

impl Space {
    /// The chain that a fact is part of, with the reason for each link. For a message, its earlier versions
    /// and the chains of its facts.
    pub fn history(&self, request: &Show) -> Result<History> {
        self.read(|db| {
            let mut item = self.find(db, &request.id)?;
            if let Some(message) = item.memory.edited_into() {
                item = db.items_with_ids(&[message])?.pop().unwrap_or(item);
            }
            let mut entries = Entries::new(db);
            let starts = [
                db.facts_tied_to(Tie::Source, &[item.memory.id])?,
                vec![item.memory.id],
            ]
            .concat();
            let (chain, truncated) = entries.chain(&starts)?;
            let version = |memory: &Memory, effects| Version {
                memory: memory.clone().seen_at(self.now()),
                effects,
            };
            let mut versions = Vec::new();
            for (at, later) in chain.iter().enumerate() {
                let effects = chain[..at]
                    .iter()
                    .filter_map(|earlier| entries.effect(earlier, later).transpose());
                versions.push(version(later.memory(), effects.collect::<Result<_>>()?));
            }
            if !chain.iter().any(|entry| entry.id() == item.memory.id) {
                let at = chain.partition_point(|entry| {
                    (entry.position.said_at, entry.position.place)
                        < (item.memory.time.unix_micros(), item.num)
                });
                let mut texts = db.items_made_from(&[item.memory.id])?;
                texts.retain(|it| it.memory.edited_into().is_some());
                texts.push(item);
                let mut before = None;
                let edits = texts.into_iter().map(|Item { memory, .. }| {
                    let edit = before.replace(memory.id).map(|on| Effect {
                        kind: EffectKind::Updates,
                        on,
                        reason: "the message was edited".into(),
                    });
                    let memory = match memory.forgotten_at {
                        Some(_) => memory,
                        None => memory.without_hidden(),
                    };
                    version(&memory, Vec::from_iter(edit))
                });
                versions.splice(at..at, edits);
            }
            Ok(History {
                versions,
                truncated,
            })
        })
    }
}

impl Entries<'_> {
    /// The facts that are tied to these, however indirectly, and whether there are more.
    fn chain(&mut self, starts: &[Id]) -> Result<(Vec<Rc<Entry>>, bool)> {
        let (mut found, mut waiting) = (BTreeMap::new(), VecDeque::from(self.all(starts)?));
        while let Some(entry) = waiting.pop_front() {
            if found.contains_key(&entry.order()) {
                continue;
            }
            if found.len() == LONGEST_HISTORY {
                return Ok((found.into_values().collect(), true));
            }
            waiting.extend(self.tied_to(&entry)?);
            found.insert(entry.order(), entry);
        }
        Ok((found.into_values().collect(), false))
    }

    fn tied_to(&mut self, entry: &Entry) -> Result<Vec<Rc<Entry>>> {
        let (db, fact) = (self.db, entry.fact());
        let mut tied = self.all(&db.facts_tied_to(Tie::ReplacedBy, &[entry.id()])?)?;
        tied.retain(|old| old.fact().merged_into.is_none());
        let ids: Vec<Id> = fact
            .replaced_by
            .iter()
            .chain(&fact.merged_into)
            .chain(&fact.disputed_with)
            .copied()
            .collect();
        tied.extend(self.all(&ids)?);
        if fact.merged_into.is_none() {
            tied.extend(
                self.all(&db.facts_tied_to(Tie::MergedInto, &[entry.id()])?)?
                    .into_iter()
                    .take(REPEATS_PER_FACT),
            );
            for other in self
                .around(entry, &[])?
                .into_iter()
                .filter(|other| other.counts() && !other.memory().is_merged())
            {
                if matches!(self.verdict_between(entry, &other)?, Verdict::Refinement(_)) {
                    tied.push(other);
                }
            }
        }
        Ok(tied)
    }

    fn effect(&mut self, earlier: &Entry, later: &Entry) -> Result<Option<Effect>> {
        let (old, verdict) = (earlier.fact(), self.verdict(earlier, later)?);
        let was_open = old
            .replaced_by
            .map_or(Ok(None), |by| self.get(by))?
            .is_none_or(|by| by.order() > later.order());
        let kind = match verdict {
            _ if old.merged_into.is_some() => return Ok(None),
            _ if later.fact().merged_into == Some(earlier.id()) => EffectKind::Repeats,
            Verdict::Update(_) if old.replaced_by == Some(later.id()) => EffectKind::Updates,
            _ if old.replaced_by == Some(later.id()) => EffectKind::Replaces,
            _ if old.disputed_with.contains(&later.id()) => EffectKind::Disputes,
            Verdict::Refinement(_) if was_open && !later.memory().is_merged() => {
                EffectKind::Refines
            }
            _ => return Ok(None),
        };
        Ok(Some(Effect {
            kind,
            on: earlier.id(),
            reason: verdict.reason().into(),
        }))
    }
}
