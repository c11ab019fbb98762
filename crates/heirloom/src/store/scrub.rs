//! Clears erased bytes from the store's files. A pending scrub is stored, so a crash or a busy file only delays it.

use super::{Db, Store};
use crate::{Error, Result};

/// Erasures since the last scrub.
const PENDING_SCRUBS: &str = "scrubs owed";

impl Db<'_> {
    pub fn owe_scrub(self) -> Result<()> {
        self.whole_store()
            .add_to_counter(PENDING_SCRUBS, 1)
            .map(drop)
    }
}

impl Store {
    pub fn what_scrubbing_leaves(&self) -> Option<&'static str> {
        self.backend.what_scrubbing_leaves()
    }

    /// Does nothing unless something was erased since it last succeeded.
    pub fn scrub(&self) -> Result<()> {
        let owed = self.read(|db| db.whole_store().counter(PENDING_SCRUBS))?;
        if owed == 0 {
            return Ok(());
        }
        self.backend.scrub(self.lock_timeout).map_err(|cause| {
            Error::new(
                cause.code,
                format!(
                    "erased text may still be in the store's files: {}",
                    cause.message
                ),
            )
            .with_hint("`heirloom sleep` clears it later")
        })?;
        // Keep the counter if another erasure happened during the scrub.
        let sql = "UPDATE counters SET value = 0 WHERE space = $1 AND name = $2 AND value = $3";
        self.write(|db| {
            db.whole_store()
                .sql
                .execute(sql, &[&PENDING_SCRUBS, &owed])
                .map(drop)
        })
    }
}
