//! A stored fact with its analysis, and a cache of them for one transaction.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use heirloom_language::rules::{self, Statement, Verdict};

use crate::model::Analysis;
use crate::store::{Item, Position, SpaceDb};
use crate::{Fact, Id, Memory, Result, Time};

/// A fact of many sentences is looked up by this many of its keys.
const MOST_KEYS: usize = 128;
/// So many of a neighbouring fact's latest rulings are followed. One that settled a long dispute may have thousands.
const NEIGHBOURS_RULINGS: usize = 32;

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub item: Item,
    pub position: Position,
    pub analysis: Analysis,
    /// Only its claims and relations, which is enough to compare it.
    pub statement: Statement,
}

impl Entry {
    pub fn id(&self) -> Id {
        self.item.memory.id
    }

    pub fn memory(&self) -> &Memory {
        &self.item.memory
    }

    pub fn fact(&self) -> &Fact {
        self.item
            .memory
            .fact
            .as_deref()
            .expect("an entry is made only of a fact")
    }

    pub fn fact_mut(&mut self) -> &mut Fact {
        self.item.memory.fact.get_or_insert_default()
    }

    /// No two facts have the same.
    pub fn order(&self) -> (Position, i64) {
        (self.position, self.item.num)
    }

    /// Whether it can retire another fact. An update that has faded or was forgotten still does, or the old value would return.
    pub fn can_retire(&self) -> bool {
        self.counts() || self.memory().is_pruned() || self.fact().still_replaces
    }

    /// Whether it can take in repeats and be disputed. What is hidden cannot.
    pub fn counts(&self) -> bool {
        self.memory().forgotten_at.is_none()
    }

    /// Whether it stands for itself, and nothing has replaced it.
    pub fn is_open(&self) -> bool {
        self.counts() && self.fact().merged_into.is_none() && self.fact().replaced_by.is_none()
    }

    /// When its own words say that it ends, or a fact that is gone did.
    pub fn stated_end(&self) -> Option<Time> {
        self.fact()
            .ended_at
            .or(self.analysis.holds_until)
            .or(self.analysis.told_as_over.then_some(self.memory().time))
    }

    /// When it ends if nothing replaces it, in microseconds.
    pub fn end(&self) -> i64 {
        let ends = [self.stated_end(), self.memory().expires_at];
        ends.into_iter()
            .flatten()
            .map(Time::unix_micros)
            .min()
            .unwrap_or(i64::MAX)
    }
}

pub(super) fn keys(memory: &Memory, statement: &Statement) -> Vec<i64> {
    let hash = |key: &String| {
        Id::derive(&[key]).as_bytes()[..8]
            .iter()
            .fold(0, |hash, byte| hash << 8 | i64::from(*byte))
    };
    let keys = [
        super::relations::keys(memory, statement),
        rules::keys(statement),
    ]
    .concat();
    keys.iter()
        .take(MOST_KEYS)
        .map(hash)
        .collect::<BTreeSet<i64>>()
        .into_iter()
        .collect()
}

/// The facts that one transaction has read. They must be written through it too.
pub(crate) struct Entries<'a> {
    pub db: SpaceDb<'a>,
    known: HashMap<Id, Option<Rc<Entry>>>,
    /// What the typed rules made of each pair. The ledger asks about a pair several times.
    compared: HashMap<(Id, Id), Verdict>,
}

impl<'a> Entries<'a> {
    pub fn new(db: SpaceDb<'a>) -> Self {
        Self {
            db,
            known: HashMap::new(),
            compared: HashMap::new(),
        }
    }

    pub fn get(&mut self, id: Id) -> Result<Option<Rc<Entry>>> {
        Ok(self.all(&[id])?.pop())
    }

    /// Those of these ids that are facts, each once, in the order in which they were said.
    pub fn all(&mut self, ids: &[Id]) -> Result<Vec<Rc<Entry>>> {
        let missing: Vec<Id> = ids
            .iter()
            .copied()
            .filter(|id| !self.known.contains_key(id))
            .collect();
        if !missing.is_empty() {
            self.load(&missing)?;
        }
        let mut entries: Vec<Rc<Entry>> =
            ids.iter().filter_map(|id| self.known[id].clone()).collect();
        entries.sort_by_key(|entry| entry.order());
        entries.dedup_by_key(|entry| entry.order());
        Ok(entries)
    }

    /// The facts that may bear on this one or it on them, with `also`, in the order in which they were said.
    pub fn around(&mut self, entry: &Entry, also: &[Id]) -> Result<Vec<Rc<Entry>>> {
        let fact = entry.fact();
        let mut ids = self
            .db
            .rivals(&keys(entry.memory(), &entry.statement), entry.position)?;
        ids.extend(
            also.iter()
                .chain(&fact.replaced_by)
                .chain(&fact.merged_into)
                .chain(&fact.disputed_with),
        );
        ids.push(entry.id());
        // A ruling can tie facts that share no key, and it holds for their repeats too.
        let near = self.all(&ids)?;
        for near in near {
            let most = if near.id() == entry.id() {
                usize::MAX
            } else {
                NEIGHBOURS_RULINGS
            };
            let latest = near.analysis.rulings.iter().rev().take(most);
            ids.extend(latest.map(|(other, _)| *other));
        }
        ids.retain(|id| *id != entry.id());
        self.all(&ids)
    }

    /// What the typed rules make of two statements.
    pub fn compare(&mut self, earlier: &Entry, later: &Entry) -> Verdict {
        let compare = || rules::compare(&earlier.statement, &later.statement);
        *self
            .compared
            .entry((earlier.id(), later.id()))
            .or_insert_with(compare)
    }

    pub fn save(&mut self, entry: Entry) -> Result<()> {
        self.db.update_item(&entry.item)?;
        self.known.insert(entry.id(), Some(Rc::new(entry)));
        Ok(())
    }

    fn load(&mut self, ids: &[Id]) -> Result<()> {
        self.known.extend(ids.iter().map(|id| (*id, None)));
        let mut analyses = self.db.analyses(ids)?;
        for item in self
            .db
            .items_with_ids(ids)?
            .into_iter()
            .filter(|item| item.memory.fact.is_some())
        {
            if let Some((position, analysis)) = analyses.remove(&item.memory.id) {
                let statement = Statement {
                    relations: analysis.relations(),
                    ..analysis.claims.clone().into()
                };
                self.known.insert(
                    item.memory.id,
                    Some(Rc::new(Entry {
                        item,
                        position,
                        analysis,
                        statement,
                    })),
                );
            }
        }
        Ok(())
    }
}
