//! Forgetting what has faded, and undoing that.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::FADED;
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Action, Filter, Id, Kind, Memory, Result, Space, facts, limits};

/// How many of the memories a reply shows.
const SHOWN: usize = 20;

/// A request to forget what has faded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Prune {
    /// Memories weaker than this are forgotten.
    #[cfg_attr(feature = "openapi", schema(minimum = 0, maximum = 1, default = 0.05))]
    pub below: f64,
    /// Which memories to consider.
    pub filter: Filter,
    /// Brings back what earlier prunes forgot, instead.
    pub undo: bool,
    /// Only says what would be done.
    pub dry_run: bool,
}

impl Default for Prune {
    fn default() -> Self {
        Self {
            below: FADED,
            filter: Filter::default(),
            undo: false,
            dry_run: false,
        }
    }
}

/// What a prune did, or would do.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Pruned {
    /// How many memories were forgotten or, with `undo`, brought back.
    pub count: u64,
    /// The first twenty of them.
    pub examples: Vec<Memory>,
}

impl Space {
    /// Forgets the messages and facts that have faded. [`Space::restore`] brings back some, and `undo` all.
    pub fn prune(&self, request: &Prune) -> Result<Pruned> {
        limits::within("below", request.below, 0.0..=1.0)?;
        request.filter.check()?;
        // Extract facts first, so that a lasting statement survives the pruning of its message.
        if !request.dry_run && !request.undo {
            self.extract_all()?;
        }
        let mut pruned = Pruned::default();
        let nums = self.read(|db| {
            if request.undo {
                self.forgotten(db, request)
            } else {
                self.faded(db, request)
            }
        })?;
        // Each batch has its own transaction, so that other writers can run. Each memory is therefore checked again.
        for nums in nums.chunks(limits::PAGE) {
            let apply = |db: SpaceDb<'_>| self.prune_batch(db, nums, request);
            let items = if request.dry_run {
                self.read(apply)
            } else {
                self.change(apply)
            }?;
            pruned.count += items.len() as u64;
            let examples = items.into_iter().take(SHOWN - pruned.examples.len());
            pruned
                .examples
                .extend(examples.map(|item| self.shown(item.memory, self.now())));
        }
        Ok(pruned)
    }

    fn faded(&self, db: SpaceDb<'_>, request: &Prune) -> Result<Vec<i64>> {
        let view = View::new(self.now(), None, &request.filter);
        let mut nums = Vec::new();
        db.each_trace(&view, |row| {
            let is_faded =
                self.options().fading.strength_of(&row.trace, view.moment) < request.below;
            if is_faded && matches!(row.kind, Kind::Episode | Kind::Fact) {
                nums.push(row.num);
            }
        })?;
        nums.sort_unstable();
        Ok(nums)
    }

    fn forgotten(&self, db: SpaceDb<'_>, request: &Prune) -> Result<Vec<i64>> {
        db.forgotten_numbers(&View::everything(self.now(), &request.filter))
    }

    /// A fact's repeats are pruned and restored with it. Otherwise they would take its place.
    fn prune_batch(&self, db: SpaceDb<'_>, nums: &[i64], request: &Prune) -> Result<Vec<Item>> {
        let mut items = self.chosen(db, nums, request)?;
        if request.dry_run {
            return Ok(items);
        }
        let mut repeats = db.items_tied_to(Tie::MergedInto, &fact_ids(&items))?;
        repeats.retain(|Item { memory, .. }| {
            if request.undo {
                memory.is_pruned()
            } else {
                memory.forgotten_at.is_none()
            }
        });
        let action = if request.undo {
            Action::Unpruned
        } else {
            Action::Pruned
        };
        for item in items.iter_mut().chain(&mut repeats) {
            item.memory.forgotten_at = (!request.undo).then(|| self.now());
            self.note(&mut item.memory, action);
            db.update_item(item)?;
        }
        facts::settle(db, &[fact_ids(&items), fact_ids(&repeats)].concat())?;
        Ok(items)
    }

    fn chosen(&self, db: SpaceDb<'_>, nums: &[i64], request: &Prune) -> Result<Vec<Item>> {
        let mut items = db.items(nums)?;
        if request.undo {
            items.retain(|item| item.memory.is_pruned() && !item.memory.is_merged());
            return Ok(items);
        }
        let is_faded =
            |memory: &Memory| self.options().fading.strength(memory, self.now()) < request.below;
        items.retain(|item| item.memory.forgotten_at.is_none() && is_faded(&item.memory));
        // What a forgotten fact had replaced holds again, and fading must not make an outdated fact current.
        let mut ids = fact_ids(&items);
        ids.extend(db.facts_tied_to(Tie::MergedInto, &ids)?);
        let replaced = db.items_tied_to(Tie::ReplacedBy, &ids)?;
        let replacing: Vec<Id> = replaced
            .iter()
            .filter_map(|item| item.memory.fact.as_ref()?.replaced_by)
            .collect();
        let original = |item: &Item| {
            item.memory
                .fact
                .as_ref()
                .and_then(|fact| fact.merged_into)
                .unwrap_or(item.memory.id)
        };
        let needed: HashSet<Id> = db
            .items_with_ids(&replacing)?
            .iter()
            .map(original)
            .collect();
        items.retain(|item| !needed.contains(&item.memory.id));
        Ok(items)
    }
}

fn fact_ids(items: &[Item]) -> Vec<Id> {
    items
        .iter()
        .filter(|item| item.memory.kind == Kind::Fact)
        .map(|item| item.memory.id)
        .collect()
}
