//! Several reads and writes on one space, as one transaction.

use std::time::Duration;

use super::Verbatim;
use crate::model::Ruling;
use crate::recall::fact_hits::with_their_facts;
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Action, Filter, Id, Kind, Memory, Result, Space, limits};

const COUNTING_TIMEOUT: Duration = Duration::from_millis(500);

/// A transaction on one space. Memories come in the order in which they were stored.
#[derive(Clone, Copy)]
pub struct Transaction<'a> {
    space: &'a Space,
    db: SpaceDb<'a>,
}

impl Transaction<'_> {
    /// Reads one snapshot.
    pub fn read<T>(space: &Space, body: impl FnOnce(Transaction) -> Result<T>) -> Result<T> {
        space.read(|db| body(Transaction { space, db }))
    }

    /// Commits all of `body` or none of it. It creates the space if need be.
    pub fn write<T>(space: &Space, body: impl FnOnce(Transaction) -> Result<T>) -> Result<T> {
        space.write(|db| body(Transaction { space, db }))
    }

    /// As [`Transaction::write`], but a space that does not exist is not created.
    pub fn change<T>(space: &Space, body: impl FnOnce(Transaction) -> Result<T>) -> Result<T> {
        space.change(|db| body(Transaction { space, db }))
    }

    /// The memories that meet a filter, as they are now.
    pub fn all(self, filter: &Filter, include_hidden: bool) -> Result<Vec<Memory>> {
        filter.check()?;
        let now = self.space.now();
        let view = if include_hidden {
            View::everything(now, filter)
        } else {
            View::new(now, None, filter)
        };
        let mut all = Vec::new();
        for nums in self.db.visible_numbers(&view)?.chunks(limits::PAGE) {
            let page = memories(self.db.items(nums)?);
            all.extend(page.into_iter().map(|memory| memory.seen_at(now)));
        }
        Ok(all)
    }

    /// These memories as they are stored, hidden ones too.
    pub fn get(self, ids: &[Id]) -> Result<Vec<Memory>> {
        self.db.items_with_ids(ids).map(memories)
    }

    /// Those of these memories that meet a filter and are not hidden.
    pub fn visible(self, ids: &[Id], filter: &Filter) -> Result<Vec<Memory>> {
        let view = View::new(self.space.now(), None, filter);
        self.db
            .visible_items(&self.numbers(ids)?, &view)
            .map(memories)
    }

    /// The facts that were derived from these messages.
    pub fn facts_from(self, ids: &[Id]) -> Result<Vec<Memory>> {
        self.db.items_tied_to(Tie::Source, ids).map(memories)
    }

    /// The messages that any fact was derived from.
    pub fn sources_of_facts(self) -> Result<Vec<Id>> {
        self.db.sources_of_facts()
    }

    /// The memories that have this `source` and `ref`.
    pub fn with_reference(self, source: &str, reference: &str) -> Result<Vec<Memory>> {
        self.db
            .items_with_reference(source, reference)
            .map(memories)
    }

    /// The `ref` of each memory from this `source` that was stored after `cursor`, with its own cursor.
    pub fn references_after(self, source: &str, cursor: i64) -> Result<Vec<(i64, String)>> {
        self.db.references_after(source, cursor)
    }

    /// For about `wanted` passages near a memory's first, the visible memory and the cosine. The nearest come first.
    pub fn neighbours(self, id: Id, wanted: usize, filter: &Filter) -> Result<Vec<(Memory, f32)>> {
        let own = self.db.passages_of(&self.numbers(&[id])?)?;
        let (Some(model), Some(first)) = (self.space.own_model(self.db)?, own.first()) else {
            return Ok(Vec::new());
        };
        let mut cosines = self.db.neighbours(&model, first.num, wanted)?;
        cosines.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let nums: Vec<i64> = cosines.iter().map(|(num, _)| *num).collect();
        let passages = self.db.passages(&nums)?;
        let nums: Vec<i64> = passages.iter().map(|passage| passage.item).collect();
        let view = View::new(self.space.now(), None, filter);
        let items = self.db.visible_items(&nums, &view)?;
        let neighbours = cosines.into_iter().filter_map(|(num, cosine)| {
            let passage = passages.iter().find(|passage| passage.num == num)?;
            let item = items.iter().find(|item| item.num == passage.item)?;
            Some((item.memory.clone(), cosine))
        });
        Ok(neighbours.collect())
    }

    /// A number that is kept with the space. It starts at 0.
    pub fn counter(self, name: &str) -> Result<i64> {
        self.db.counter(name)
    }

    /// Sets a counter, if the space exists.
    pub fn set_counter(self, name: &str, value: i64) -> Result<()> {
        if self.db.exists() {
            self.db.add_to_counter(name, value - self.counter(name)?)?;
        }
        Ok(())
    }

    /// Stores a new memory. A working item may push older ones out.
    pub fn insert(self, new: Verbatim) -> Result<()> {
        let kind = new.memory.kind;
        let thread = new.memory.thread.clone();
        new.store(self.space, self.db)?;
        if kind == Kind::Working {
            self.space.displace_working_items(self.db, thread)?;
        }
        Ok(())
    }

    /// Makes `new` replace `old` if that is an earlier fact, and otherwise forgets `old`.
    pub fn retire(self, old: &Memory, new: &Memory) -> Result<()> {
        if old.kind == Kind::Fact && old.time <= new.time {
            return self
                .space
                .rule(self.db, old.id, new.id, Ruling::LaterReplaces);
        }
        for mut item in self.db.items_with_ids(&[old.id])? {
            item.memory.forgotten_at = Some(self.space.now());
            self.space.note(&mut item.memory, Action::Forgotten);
            self.db.update_item(&item)?;
        }
        Ok(())
    }

    fn numbers(self, ids: &[Id]) -> Result<Vec<i64>> {
        let items = self.db.items_with_ids(ids)?;
        Ok(items.iter().map(|item| item.num).collect())
    }
}

/// Reinforces these memories. Errors are ignored, since a read must succeed on a busy store.
pub fn count_recalls(space: &Space, ids: &[Id]) {
    if !ids.is_empty() {
        let _ = space.store().write_within(COUNTING_TIMEOUT, |db| {
            let db = db.locked_space(space.name())?;
            db.count_recalls(&with_their_facts(db, ids)?, space.now())
        });
    }
}

fn memories(mut items: Vec<Item>) -> Vec<Memory> {
    items.sort_by_key(|item| item.num);
    items.into_iter().map(|item| item.memory).collect()
}
