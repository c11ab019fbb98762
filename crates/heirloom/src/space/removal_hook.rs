//! How a program keeps what it holds outside the store in step with removals.

use serde::{Deserialize, Serialize};

use crate::{Result, Selection, Space};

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
}
