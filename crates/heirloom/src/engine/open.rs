//! Opening a store.

use std::path::Path;
use std::sync::Arc;

use crate::llm::ChatExtractor;
use crate::store::{Settings, Store};
use crate::{Engine, Options, Result};

impl Engine {
    /// Opens the SQLite file or the `postgres://` URL at `location`, creating or migrating the store as needed.
    ///
    /// A store that is newer than this library, or not Heirloom's, is refused and left untouched.
    pub fn open(location: impl AsRef<Path>, options: Options) -> Result<Self> {
        let engine = Self::open_with(location.as_ref(), options, Store::open)?;
        engine.trace_old_items()?;
        engine.find_old_owners()?;
        Ok(engine)
    }

    pub(super) fn open_with(
        location: &Path,
        mut options: Options,
        open: fn(&Path, &Settings) -> Result<Store>,
    ) -> Result<Self> {
        options.check()?;
        if options.extractor.is_none()
            && let Some(chat) = &options.chat
        {
            options.extractor = Some(Arc::new(ChatExtractor(chat.clone())));
        }
        let settings = Settings {
            lock_timeout: options.lock_timeout,
            key: options.key.clone(),
        };
        Ok(Self::new(open(location, &settings)?, options))
    }
}
