//! Indexes the files in a folder as notes, and updates the notes when the files change.

#[cfg(feature = "documents")]
mod epub;
pub(crate) mod fuzzing;
mod notes;
#[cfg(feature = "documents")]
mod pdf;
#[cfg(feature = "documents")]
mod pdf_streams;
mod read;
mod sections;
mod title;
mod update;
mod walk;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode, Result, SkipReason, Space};

pub(crate) use read::{decode, without_colours, without_pictures};

/// Past this, skipped files are only counted.
const LISTED_SKIPS: usize = 100;

/// A file that was not indexed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkippedFile {
    /// Its path.
    pub path: String,
    /// Why.
    pub reason: SkipReason,
}

/// What indexing a folder did, counted in files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Indexed {
    /// New ones.
    pub added: u64,
    /// Those whose text has changed.
    pub updated: u64,
    /// Those that moved, and kept their notes.
    pub renamed: u64,
    /// Those that are gone, or are now ignored.
    pub removed: u64,
    /// Those that are as they were.
    pub unchanged: u64,
    /// Those that were not indexed, by reason.
    pub skipped: BTreeMap<SkipReason, u64>,
    /// The first hundred of those.
    pub skipped_files: Vec<SkippedFile>,
}

impl Indexed {
    fn skip(&mut self, path: String, reason: SkipReason) {
        *self.skipped.entry(reason).or_default() += 1;
        if self.skipped_files.len() < LISTED_SKIPS {
            self.skipped_files.push(SkippedFile { path, reason });
        }
    }
}

impl Space {
    /// Updates the space's notes from the files in a folder, reading only those that changed.
    ///
    /// `progress` receives the number of files read and the total. Call [`Space::work`] afterwards to embed the notes.
    pub fn index_folder(
        &self,
        folder: &Path,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Indexed> {
        // A folder that is missing may only be unmounted, so its notes stay.
        let unreadable = |cause: std::io::Error| {
            let message = format!("cannot read the folder {}: {cause}", folder.display());
            let hint = "name a folder that exists; `heirloom index --remove` drops the notes of one that is gone";
            Error::new(ErrorCode::NotFound, message).with_hint(hint)
        };
        let root = folder.canonicalize().map_err(unreadable)?;
        root.read_dir().map_err(unreadable)?;
        update::update(self, &root, &mut progress)
    }

    /// Drops the notes of all files in a folder, which need not exist any more. Returns the number of files.
    pub fn unindex_folder(&self, folder: &Path) -> Result<u64> {
        let root = folder
            .canonicalize()
            .or_else(|_| std::path::absolute(folder))?;
        self.change(|db| {
            let mut count = 0;
            for file in db
                .files()?
                .iter()
                .filter(|file| Path::new(&file.path).starts_with(&root))
            {
                notes::remove(db, &file.key)?;
                count += u64::from(file.skipped.is_none());
            }
            Ok(count)
        })
    }
}
