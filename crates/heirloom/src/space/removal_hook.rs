//! How a program keeps what it holds outside the store in step with removals.

use serde::{Deserialize, Serialize};

use crate::{Id, Result, Selection, Space, Status};

/// A call that takes memories out of sight, or brings them back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Removal {
    /// [`Space::forget`], or a rejection in review.
    Forget,
    /// [`Space::restore`].
    Restore,
    /// [`Space::erase`].
    Erase,
}

/// Told of every removal, through whichever interface it comes.
pub trait RemovalHook: Send + Sync {
    /// Called outside any transaction, also for a dry run. An erasure has not happened yet.
    ///
    /// It returns warnings for the caller. An error stops the removal.
    fn on_removal(
        &self,
        space: &Space,
        selection: &Selection,
        removal: Removal,
    ) -> Result<Vec<String>>;

    /// Called after the user has replaced these facts or, with `hold`, has let them stand. It returns warnings.
    fn on_correction(&self, space: &Space, facts: &[Id], hold: bool) -> Result<Vec<String>>;
}

impl Space {
    pub(crate) fn announce_removal(
        &self,
        selection: &Selection,
        removal: Removal,
    ) -> Result<Vec<String>> {
        match &self.options().removal_hook {
            Some(hook) => hook.on_removal(self, selection, removal),
            None => Ok(Vec::new()),
        }
    }

    /// Tells the removal hook how these facts stand after `supersede` or `settle`. It returns warnings, also for a failure.
    pub(crate) fn announce_correction(&self, facts: &[Id]) -> Vec<String> {
        let Some(hook) = &self.options().removal_hook else {
            return Vec::new();
        };
        let announce = || -> Result<Vec<String>> {
            let mut replaced = Vec::new();
            let mut holding = Vec::new();
            for item in self.read(|db| db.items_with_ids(facts))? {
                match (item.memory.forgotten_at, item.memory.status) {
                    (Some(_), _) => {}
                    (None, Status::Replaced) => replaced.push(item.memory.id),
                    (None, _) => holding.push(item.memory.id),
                }
            }
            let mut warnings = Vec::new();
            for (facts, hold) in [(holding, true), (replaced, false)] {
                if !facts.is_empty() {
                    warnings.extend(hook.on_correction(self, &facts, hold)?);
                }
            }
            Ok(warnings)
        };
        announce().unwrap_or_else(|error| vec![error.to_string()])
    }
}
