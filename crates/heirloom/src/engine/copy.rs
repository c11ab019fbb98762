//! Copies of a whole store: in another database, as a backup, or encrypted in its own place.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::store::{Draft, Store};
use crate::{Engine, Error, ErrorCode, Options, Result};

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
        self.store().copy_to(target.store(), |copy, verified_rows| {
            Ok(Copied {
                spaces: copy.count_spaces()?,
                memories: copy.count_all_items()?,
                verified_rows,
            })
        })
    }

    /// Copies the store, from either database, to a new SQLite file that appears only once it is whole and verified.
    ///
    /// The file has this store's key, if there is one. This store may be in use.
    pub fn back_up(&self, file: impl AsRef<Path>) -> Result<Copied> {
        let draft = Draft::of_new(file.as_ref())?;
        let copied = self.copy_to(&Self::open(draft.path(), self.options().clone())?)?;
        draft.keep_as_new()?;
        Ok(copied)
    }

    /// Replaces a file that is not encrypted with a verified copy under `options.key`, and overwrites the old bytes.
    ///
    /// Nothing else may have the file open. If this is stopped, the file is either as it was or encrypted.
    pub fn encrypt(file: impl AsRef<Path>, options: Options) -> Result<Copied> {
        if options.key.is_none() {
            return Err(Error::invalid("key", "is missing").with_hint(
                "make one with `openssl rand -hex 32`, and name its file in the setting `key_file`",
            ));
        }
        let refusal = match Self::open(&file, options.clone()) {
            Ok(engine) if engine.spaces()?.is_empty() => return Ok(Copied::default()),
            Ok(engine) => {
                let message = format!("{} is encrypted already", engine.location());
                return Err(Error::new(ErrorCode::Conflict, message));
            }
            Err(refusal) => refusal,
        };
        // Other errors would be misreported as a missing key.
        if refusal.code != ErrorCode::Conflict {
            return Err(refusal);
        }
        let mut without_key = options.clone();
        without_key.key = None;
        let plain = Self::open_with(file.as_ref(), without_key, Store::open_alone)?;
        let draft = Draft::of_replacement(plain.location().as_ref())?;
        let copied = match plain.copy_to(&Self::open(draft.path(), options)?) {
            Err(nothing) if nothing.code == ErrorCode::NotFound => Copied::default(),
            copied => copied?,
        };
        draft.replace(None)?;
        Ok(copied)
    }
}
