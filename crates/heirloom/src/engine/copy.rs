//! Moving a whole store to another database.

use serde::{Deserialize, Serialize};

use crate::{Engine, Result};

/// The answer to [`Engine::copy_to`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Copied {
    /// How many spaces the copy has.
    pub spaces: u64,
    /// How many memories they hold.
    pub memories: u64,
    /// How many rows were read back from the copy and found equal.
    pub verified_rows: u64,
}

impl Engine {
    /// Copies all that this store holds at one moment, vectors and pending jobs included, and verifies the copy.
    ///
    /// `target` must be empty, and stays so on an error. This store is only read, and may be in use.
    pub fn copy_to(&self, target: &Engine) -> Result<Copied> {
        self.0.store.copy_to(&target.0.store, |copy, verified_rows| {
            Ok(Copied {
                spaces: copy.value("SELECT COUNT(*) FROM spaces", &[])?,
                memories: copy.value("SELECT COUNT(*) FROM items", &[])?,
                verified_rows,
            })
        })
    }
}
