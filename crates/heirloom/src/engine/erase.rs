//! The only operation that destroys.

use serde::{Deserialize, Serialize};

use super::selection::source_warning;
use crate::store::{Alias, SpaceDb, Tombstone};
use crate::{Covered, Id, Result, Selection, Space, facts, index, limits};

/// The answer to an erasure.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Erased {
    /// How many memories are gone or, in a dry run, would go.
    pub erased: u64,
    /// False if the store's files may still hold their bytes.
    pub scrubbed: bool,
    /// The messages that stay, and still hold the words of an erased fact. No fact is derived from them again.
    #[serde(default)]
    pub sources: Vec<Id>,
    /// In a dry run, the first thousand memories that would go.
    #[serde(default)]
    pub covered: Vec<Covered>,
    /// What may be left, and what to do.
    pub warnings: Vec<String>,
}

impl Space {
    /// Destroys memories and all that was derived from them. No import brings them back.
    ///
    /// Erasing the whole space also drops that guard, with the space itself.
    pub fn erase(&self, selection: &Selection) -> Result<Erased> {
        selection.check()?;
        if selection.dry_run {
            return self.read(|db| self.preview_erasure(db, selection));
        }
        let (erased, sources) = self.change(|db| {
            let (count, sources) = if selection.all {
                let count = db.count_items()?;
                db.withdraw_grants(self.author.as_deref())?;
                db.delete()?;
                (count, Vec::new())
            } else {
                let coverage = self.select(db, selection)?;
                let (nums, sources) = (coverage.nums(), coverage.spared_sources(db)?);
                nums.chunks(limits::PAGE)
                    .try_for_each(|nums| self.erase_items(db, nums))?;
                (nums.len() as u64, sources)
            };
            if count > 0 {
                db.sql.owe_scrub()?;
            }
            Ok((count, sources))
        })?;
        let fault = self.store().scrub().err().map(|cause| cause.to_string());
        let (scrubbed, warnings) = (
            fault.is_none(),
            fault
                .into_iter()
                .chain(source_warning(&sources, "erase"))
                .collect(),
        );
        Ok(Erased {
            erased,
            scrubbed,
            sources,
            covered: Vec::new(),
            warnings,
        })
    }

    fn preview_erasure(&self, db: SpaceDb<'_>, selection: &Selection) -> Result<Erased> {
        let coverage = self.select(db, selection)?;
        let (nums, sources) = (coverage.nums(), coverage.spared_sources(db)?);
        let shown = db.items(&nums[..nums.len().min(limits::PAGE)])?;
        Ok(Erased {
            erased: nums.len() as u64,
            scrubbed: false,
            covered: shown
                .iter()
                .map(|item| Covered::new(&item.memory, coverage.0[&item.num]))
                .collect(),
            warnings: source_warning(&sources, "erase").into_iter().collect(),
            sources,
        })
    }

    /// Every item that is erased passes through here, unless its whole space goes.
    pub(super) fn erase_items(&self, db: SpaceDb<'_>, nums: &[i64]) -> Result<()> {
        let (items, mut aliases) = (db.items(nums)?, db.aliases_of(nums)?);
        for item in &items {
            let memory = &item.memory;
            let own = Alias {
                id: memory.id,
                source: memory.source.clone(),
            };
            let turn = memory.thread_side();
            for Alias { id, source } in aliases.remove(&item.num).into_iter().flatten().chain([own])
            {
                let (source, time) = (turn.and(source), turn.map(|_| memory.time));
                let (erased_at, erased_by) = (self.now(), self.author.clone());
                db.insert_tombstone(&Tombstone {
                    id,
                    turn,
                    source,
                    time,
                    erased_at,
                    erased_by,
                })?;
            }
        }
        index::remove(db, &items)?;
        db.delete_items(&items)?;
        db.clear_causes_of_failure()?;
        facts::unfile_facts(db, &items)
    }
}
