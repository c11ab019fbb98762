//! The store's side of the merge: the space's facts, by key.

use std::collections::{HashMap, HashSet};

use heirloom_language::text::wrapper;

use crate::pages::line::{LineKey, key_of, plain};
use crate::store::View;
use crate::{Filter, Kind, Memory, Result, Space, Status, limits};

pub(super) struct StoredFacts {
    facts: HashMap<LineKey, Memory>,
    /// The facts' numbers and keys, in the order that they were stored.
    pub order: Vec<(i64, LineKey)>,
    /// The facts that each one replaced.
    predecessors: HashMap<LineKey, Vec<LineKey>>,
    /// Erased memories of any kind, and messages that still contain an erased fact's words.
    pub erased: HashSet<LineKey>,
    /// Forgotten memories of any kind.
    pub forgotten: HashSet<LineKey>,
}

impl StoredFacts {
    pub fn read(space: &Space) -> Result<Self> {
        let now = space.now();
        let view = View::everything(now, &Filter::of_kind(Kind::Fact));
        space.read(|db| {
            let mut known = Self {
                facts: HashMap::new(),
                order: Vec::new(),
                predecessors: HashMap::new(),
                erased: db
                    .ids_with_erased_words()?
                    .into_iter()
                    .map(key_of)
                    .collect(),
                forgotten: db.forgotten_ids()?.into_iter().map(key_of).collect(),
            };
            for nums in db.visible_numbers(&view)?.chunks(limits::PAGE) {
                for item in db.items(nums)? {
                    let key = key_of(item.memory.id);
                    let successor = item.memory.fact.as_ref().and_then(|fact| fact.replaced_by);
                    if !item.memory.is_merged()
                        && let Some(successor) = successor
                    {
                        known
                            .predecessors
                            .entry(key_of(successor))
                            .or_default()
                            .push(key.clone());
                    }
                    known.order.push((item.num, key.clone()));
                    known.facts.insert(key, space.shown(item.memory, now));
                }
            }
            Ok(known)
        })
    }

    pub fn get(&self, key: &str) -> Option<&Memory> {
        self.facts.get(key)
    }

    /// The key of the fact that this one repeats, or else its own.
    pub fn original(&self, key: &str) -> LineKey {
        let merged_into = self
            .get(key)
            .and_then(|memory| memory.fact.as_ref()?.merged_into);
        merged_into.map_or_else(|| key.to_owned(), key_of)
    }

    /// The fact that a line with this key stands for, unless it was forgotten or replaced.
    pub fn standing(&self, key: &str) -> Option<&Memory> {
        self.get(key).filter(|own| own.forgotten_at.is_none())?;
        self.get(&self.original(key))
            .filter(|fact| fact.forgotten_at.is_none() && fact.status != Status::Replaced)
    }

    /// An unknown key does not count as outdated: its line could not be read, so it is kept.
    pub fn is_over(&self, key: &str) -> bool {
        self.erased.contains(key) || self.get(key).is_some() && self.standing(key).is_none()
    }

    /// Returns the current facts that are not repeats, in storage order.
    pub fn originals(&self) -> impl Iterator<Item = (&LineKey, &Memory)> {
        let keys = self.order.iter().map(|(_, key)| key);
        let originals = keys.filter(|key| self.original(key) == **key);
        originals.filter_map(|key| Some((key, self.standing(key)?)))
    }

    /// Returns the current fact that replaced this one.
    pub fn successor(&self, key: &str) -> Option<&Memory> {
        let next = |memory: &&Memory| self.get(&key_of(memory.fact.as_ref()?.replaced_by?));
        let chain = std::iter::successors(self.get(&self.original(key)), next)
            .skip(1)
            .take(self.facts.len());
        chain
            .filter_map(|memory| self.standing(&key_of(memory.id)))
            .next()
    }

    pub fn predecessors(&self, key: &str) -> &[LineKey] {
        self.predecessors.get(key).map_or(&[], Vec::as_slice)
    }
}

/// Text as the store would keep it, so that a line with a secret in it still matches its fact.
pub(super) fn stored(text: &str) -> String {
    plain(&wrapper::clean(text))
}

pub(super) fn says(memory: &Memory, text: &str) -> bool {
    let said = plain(memory.as_said());
    said == text || said == stored(text)
}

pub(super) fn uses(memory: &Memory) -> u32 {
    memory
        .recalls
        .saturating_add(memory.fact.as_ref().map_or(0, |fact| fact.repeats))
}

pub(super) fn has_faded(memory: &Memory) -> bool {
    memory.status == Status::Past
        || memory
            .strength
            .is_some_and(|strength| strength < crate::fading::FADED)
}
