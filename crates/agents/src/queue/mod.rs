//! A queue of files that wait on disk for the store or a server. A failure of either never loses an entry.

mod outbox;
#[cfg_attr(not(feature = "encryption"), path = "no_seal.rs")]
mod seal;
mod spool;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use heirloom::{Error, ErrorCode, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::outbox::Outbox;
pub use self::spool::{Capture, Spool, store_captures};
use crate::{faults, files};

const WAITING: &str = "json";
const REFUSED: &str = "refused";
/// No hook runs this long, so a temporary file of this age was left by one that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(15 * 60);

/// A folder with one file for each entry. Entries are delivered in the order of their names.
pub struct Queue(pub(crate) PathBuf);

impl Queue {
    pub(crate) fn add(&self, name: &str, entry: &impl Serialize) -> Result<()> {
        files::write_json_durably(&self.file(name), entry)
    }

    pub fn waiting(&self) -> Vec<PathBuf> {
        self.files(WAITING)
    }

    /// Entries that will never be taken. They stay until the user deletes them.
    pub fn refused(&self) -> Vec<PathBuf> {
        self.files(REFUSED)
    }

    pub(crate) fn drop_abandoned(&self) {
        for file in files::listed(&self.0) {
            if file.extension().is_none() && files::is_older_than(&file, ABANDONED_AFTER) {
                let _ = fs::remove_file(file);
            }
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.{WAITING}"))
    }

    fn files(&self, ending: &str) -> Vec<PathBuf> {
        let mut files = files::listed(&self.0);
        files.retain(|file| file.extension().is_some_and(|found| found == ending));
        files
    }
}

/// Delivers entries until the queue is empty or the deadline passes. `deliver` returns whether it accepted the entry.
///
/// Delivery must be idempotent, so no lock is needed.
pub(crate) fn drain<T: DeserializeOwned>(
    entries: &[PathBuf],
    until: Option<Instant>,
    mut deliver: impl FnMut(T) -> Result<bool>,
) -> Result<()> {
    for file in entries {
        if until.is_some_and(|until| Instant::now() >= until) {
            break;
        }
        // A file that is gone was delivered by another process.
        match files::read_json(file).and_then(|entry| entry.map_or(Ok(true), &mut deliver)) {
            Ok(true) => drop(fs::remove_file(file)),
            Ok(false) => {}
            Err(error) if matches!(error.code, ErrorCode::InvalidInput | ErrorCode::TooLarge) => {
                faults::log(format_args!("a capture cannot be stored: {error}"));
                fs::rename(file, file.with_extension(REFUSED))?;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn still_waiting(error: Error) -> Error {
    Error::new(error.code, format!("captures are waiting: {error}"))
}
