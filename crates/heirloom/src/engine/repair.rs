//! Rebuilding all that is derived from the memories.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::facts::{self, Stated};
use crate::store::{Draft, SpaceDb, Store};
use crate::{Engine, ErrorCode, Id, Options, Result, Space, limits};

/// The answer to [`Engine::repair`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Repaired {
    /// How many spaces were rebuilt.
    pub spaces: u64,
    /// How many memories they hold.
    pub memories: u64,
    /// Where the old file is, if it was damaged and has been replaced. No erasure reaches it.
    pub damaged_file: Option<PathBuf>,
}

impl Engine {
    /// Rebuilds the keywords, the ties between facts, the graph and the profiles of every space, and leaves jobs to
    /// make all vectors again. Memories, and all that anyone decided about them, stay as they are.
    ///
    /// A sound store may be in use. A file with damaged pages is replaced, so nothing else may have it open. If more
    /// than derived data is lost, the file stays as it is, and the error names a new store with what could be read.
    pub fn repair(location: impl AsRef<Path>, options: Options) -> Result<Repaired> {
        let location = location.as_ref();
        Self::repair_in_place(location, options.clone()).map_err(|error| {
            let is_lossy = error.code == ErrorCode::Corrupt && location.is_file();
            match is_lossy.then(|| Self::salvage(location, options)) {
                Some(Ok((file, memories @ 1..))) => error.with_hint(format!(
                    "restore a backup or, without one, use {}, which has the memories that could be read ({memories})",
                    file.display()
                )),
                Some(_) => error.with_hint("no memory could be saved from it; keep it, and restore a backup"),
                None => error,
            }
        })
    }

    fn repair_in_place(location: &Path, options: Options) -> Result<Repaired> {
        let engine = Self::open(location, options.clone())?;
        if !engine.store().is_file() || engine.check_integrity()?.is_empty() {
            return engine.rebuild();
        }
        drop(engine);
        let damaged = Self::open_with(location, options, Store::open_alone)?;
        let draft = Draft::of_replacement(damaged.location().as_ref())?;
        let repaired = damaged.rebuild_in(&draft, Store::carry_over_to)?;
        let spare = damaged.sibling("damaged");
        draft.replace(Some(&spare))?;
        Ok(Repaired {
            damaged_file: Some(spare),
            ..repaired
        })
    }

    /// The new store, and how many memories it has.
    fn salvage(file: &Path, options: Options) -> Result<(PathBuf, u64)> {
        let damaged = Self::open_with(file, options, Store::open_leniently)?;
        let place = damaged.sibling("salvaged");
        let draft = Draft::of_new(&place)?;
        let memories = damaged.rebuild_in(&draft, Store::salvage_to)?.memories;
        if memories > 0 {
            draft.keep_as_new()?;
        }
        Ok((place, memories))
    }

    fn rebuild_in(
        &self,
        draft: &Draft,
        copy: fn(&Store, &Store) -> Result<()>,
    ) -> Result<Repaired> {
        let new = Self::open(draft.path(), self.options().clone())?;
        copy(self.store(), new.store())?;
        new.rebuild()
    }

    fn sibling(&self, label: &str) -> PathBuf {
        let millis = self.now().unix_micros() / 1000;
        format!("{}.{label}-{millis}", self.location()).into()
    }

    fn rebuild(&self) -> Result<Repaired> {
        let mut repaired = Repaired::default();
        for summary in self.spaces()? {
            let space = self.space(&summary.name)?;
            repaired.memories += space.change(|db| space.rebuild(db))?;
            repaired.spaces += 1;
        }
        Ok(repaired)
    }
}

impl Space {
    /// Rebuilds through the normal write path, so that it need not know the index's layout.
    fn rebuild(&self, db: SpaceDb<'_>) -> Result<u64> {
        let nums = db.all_numbers()?;
        let fact_nums = db.numbers_of_facts_after(0)?;
        // Load the analyses first, since they contain the user's rulings and the LLM's results.
        let mut analyses = HashMap::new();
        for nums in fact_nums.chunks(limits::PAGE) {
            let ids: Vec<Id> = db.items(nums)?.iter().map(|item| item.memory.id).collect();
            analyses.extend(db.analyses(&ids)?);
        }
        db.clear_derived()?;
        for nums in nums.chunks(limits::PAGE) {
            let items = db.items(nums)?;
            items.iter().try_for_each(|item| db.insert_tags(item))?;
            self.index(db, &items)?;
        }
        for nums in fact_nums.chunks(limits::PAGE) {
            let stated = db.items(nums)?.into_iter().map(|item| {
                let analysis = analyses
                    .remove(&item.memory.id)
                    .map(|(_, analysis)| analysis)
                    .unwrap_or_default();
                let statement = analysis
                    .statement(&item.memory)
                    .unwrap_or_else(|| facts::interpret(&item.memory));
                Stated {
                    item,
                    statement,
                    rulings: analysis.rulings,
                }
            });
            self.file_facts(db, stated.collect())?;
        }
        while crate::graph::link(db, limits::PAGE)?.is_some() {}
        self.queue_extraction(db)?;
        Ok(nums.len() as u64)
    }
}
