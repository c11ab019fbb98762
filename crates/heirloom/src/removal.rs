//! Forgetting, restoring and erasing: in the store, and then in the notebooks that quote it.

use std::collections::BTreeSet;

use crate::{Changed, Erased, NotebookPass, Result, Selection, Space};

impl Space {
    /// Hides memories and every form of their statements, except from reads that ask for hidden memories. If a message
    /// also says other things, only the relevant sentences are hidden. [`Space::restore`] undoes it.
    ///
    /// A fact that a forgotten fact had replaced stays replaced.
    pub fn forget(&self, selection: &Selection) -> Result<Changed> {
        self.with_notebooks_synced(self.forget_in_store(selection)?, selection)
    }

    /// Brings back what was forgotten or, if asked for by id, has expired.
    pub fn restore(&self, selection: &Selection) -> Result<Changed> {
        self.with_notebooks_synced(self.restore_in_store(selection)?, selection)
    }

    /// Permanently deletes memories and every form of their statements. A message that also says other things loses
    /// only the relevant sentences. Tombstones keep imports from restoring them. A fact that an erased fact had
    /// replaced stays replaced.
    ///
    /// Erasing the whole space also deletes the space and its tombstones, but not its notebooks.
    pub fn erase(&self, selection: &Selection) -> Result<Erased> {
        selection.check()?;
        if selection.dry_run {
            return self.erase_in_store(selection);
        }
        if selection.all {
            let notebooks = self.notebooks()?;
            let mut erased = self.erase_in_store(selection)?;
            let stays = notebooks
                .iter()
                .map(|it| format!("the notebook {} stays; delete it too", it.display()));
            erased.warnings.extend(stays);
            return Ok(erased);
        }
        // Sync first. Otherwise an unsynced line would escape the erasure and be stored afterwards.
        self.sync_notebooks(NotebookPass::Quick)?;
        let mut erased = self.erase_in_store(selection)?;
        erased
            .warnings
            .extend(self.sync_notebooks_of(&erased.spaces)?);
        Ok(erased)
    }

    fn with_notebooks_synced(
        &self,
        mut changed: Changed,
        selection: &Selection,
    ) -> Result<Changed> {
        if !selection.dry_run && !changed.ids.is_empty() {
            let others: BTreeSet<String> = changed
                .covered
                .iter()
                .filter_map(|it| it.space.clone())
                .collect();
            changed
                .warnings
                .extend(self.sync_notebooks_of(&Vec::from_iter(others))?);
        }
        Ok(changed)
    }

    /// Syncs the notebooks of this space and of some others, and describes each failure.
    fn sync_notebooks_of(&self, others: &[String]) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for name in others.iter().map(String::as_str).chain([self.name()]) {
            let reports = self
                .engine()
                .space(name)?
                .sync_notebooks(NotebookPass::Quick)?;
            for error in reports.into_iter().filter_map(Result::err) {
                warnings.push(format!(
                    "a notebook was not synced, and stays as it was: {error}"
                ));
            }
        }
        Ok(warnings)
    }
}
