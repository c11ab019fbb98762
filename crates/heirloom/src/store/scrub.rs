//! Clearing erased bytes from the store's files. The debt is stored, so a crash or a busy file only delays it.

use super::{Db, Store};
use crate::{Error, Result};

/// Erasures since the last scrub.
const OWED: &str = "scrubs owed";

impl Db<'_> {
    pub fn owe_scrub(self) -> Result<()> {
        self.whole_store().add_to_counter(OWED, 1).map(drop)
    }
}

impl Store {
    pub fn what_scrubbing_leaves(&self) -> Option<&'static str> {
        self.backend.what_scrubbing_leaves()
    }

    /// Does nothing unless something was erased since it last succeeded.
    pub fn scrub(&self) -> Result<()> {
        let owed = self.read(|db| db.whole_store().counter(OWED))?;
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
        // An erasure that came meanwhile is still owed.
        let sql = "UPDATE counters SET value = 0 WHERE space = $1 AND name = $2 AND value = $3";
        self.write(|db| db.whole_store().sql.execute(sql, &[&OWED, &owed]).map(drop))
    }
}
