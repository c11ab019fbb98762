//! The only operation that destroys.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::store::{Alias, SpaceDb, Tombstone};
use crate::{Result, Selection, Space, facts, index, limits};

/// The answer to an erasure.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Erased {
    /// How many memories are gone.
    pub erased: u64,
    /// False if the store's files may still hold their bytes.
    pub scrubbed: bool,
    /// If so, why, and what to do.
    pub warnings: Vec<String>,
}

impl Space {
    /// Destroys memories and all that was derived from them. No import brings them back.
    ///
    /// Erasing the whole space also drops that guard, with the space itself.
    pub fn erase(&self, selection: &Selection) -> Result<Erased> {
        selection.check()?;
        let erased = self.change(|db| {
            let count = if selection.all {
                let count = db.count_items()?;
                db.withdraw_grants(self.author.as_deref())?;
                db.delete()?;
                count
            } else {
                let nums = self.select(db, selection)?;
                nums.chunks(limits::PAGE).try_for_each(|nums| self.erase_items(db, nums))?;
                nums.len() as u64
            };
            if count > 0 {
                db.sql.owe_scrub()?;
            }
            Ok(count)
        })?;
        let warnings = Vec::from_iter(self.store().scrub().err().map(|cause| cause.to_string()));
        Ok(Erased { erased, scrubbed: warnings.is_empty(), warnings })
    }

    /// Every item that is erased passes through here, unless its whole space goes.
    pub(super) fn erase_items(&self, db: SpaceDb<'_>, nums: &[i64]) -> Result<()> {
        let (items, mut aliases) = (db.items(nums)?, db.aliases_of(nums)?);
        for item in &items {
            let memory = &item.memory;
            let own = Alias { id: memory.id, source: memory.source.clone() };
            let turn = memory.turn();
            for Alias { id, source } in aliases.remove(&item.num).into_iter().flatten().chain([own]) {
                let (source, time) = (turn.and(source), turn.map(|_| memory.time));
                let (erased_at, erased_by) = (self.now(), self.author.clone());
                db.insert_tombstone(&Tombstone { id, turn, source, time, erased_at, erased_by })?;
            }
        }
        index::remove(db, &items)?;
        db.delete_items(&items)?;
        facts::unfile_facts(db, &items)
    }
}
