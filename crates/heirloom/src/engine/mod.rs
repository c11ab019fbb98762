//! The engine: what can be done with a store and with a space, one file for each job.

pub(crate) mod capture;
mod copy;
mod digest;
mod embedding;
mod erase;
mod export;
mod forget;
mod import;
mod list;
mod moving;
mod options;
mod record;
mod remember;
mod repair;
mod restore;
mod selection;
mod sleep;
mod spaces;
mod stats;
mod timeline;
mod tokens;
mod turn;
mod work;

use std::path::Path;
use std::sync::Arc;

pub use copy::Copied;
pub use erase::Erased;
pub use forget::Changed;
pub use import::{Imported, Problem};
pub use list::{FactList, Facts, List, Page, Show};
pub use options::{Clock, Options};
pub use record::Recorded;
pub(crate) use remember::outcome_of;
pub use remember::{Outcome, Remember, Remembered};
pub use repair::Repaired;
pub use selection::{Cover, Covered, Selection};
pub use sleep::{Sleep, Slept};
pub use spaces::{Merged, SpaceSummary};
pub use stats::{FailingJobs, Jobs, Stats};
pub use timeline::{Growth, GrowthDay, ThreadList, ThreadSummary, Threads};
pub use tokens::{IssuedToken, NewToken, TokenInfo};
pub use work::Worked;
pub(crate) use work::{Batch, Step};

use crate::store::{SpaceDb, Store};
use crate::{Embedder, Result, Time, limits};

/// An open store. Clones share it, and any number of threads and processes may use one store at once.
#[derive(Clone)]
pub struct Engine(Arc<Shared>);

struct Shared {
    store: Store,
    options: Options,
}

impl Engine {
    /// Opens the SQLite file or the `postgres://` URL at `location`, creating or migrating the store as needed.
    ///
    /// A store that is newer than this library, or not Heirloom's, is refused and left untouched.
    pub fn open(location: impl AsRef<Path>, options: Options) -> Result<Self> {
        Self::open_with(location.as_ref(), options, Store::open)
    }

    fn open_with(
        location: &Path,
        mut options: Options,
        open: fn(&Path, &Options) -> Result<Store>,
    ) -> Result<Self> {
        limits::name("fact_language", options.fact_language.as_deref())?;
        options.extractor = options
            .extractor
            .or_else(|| Some(Arc::new(crate::llm::ChatExtractor(options.chat.clone()?))));
        crate::fading::check(&options)?;
        let store = open(location, &options)?;
        Ok(Self(Arc::new(Shared { store, options })))
    }

    /// One owner's memory. It comes to exist with its first write.
    pub fn space(&self, name: &str) -> Result<Space> {
        limits::space_name("space", name)?;
        Ok(Space {
            engine: self.clone(),
            name: name.to_owned(),
            author: None,
        })
    }

    /// Where the store is, without any password.
    pub fn location(&self) -> String {
        self.0.store.location()
    }

    /// Reads the whole store, and describes each fault in it.
    pub fn check_integrity(&self) -> Result<Vec<String>> {
        self.0.store.integrity_faults()
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    /// The time by the engine's clock.
    pub fn now(&self) -> Time {
        (self.0.options.clock)().with_offset_minutes(0)
    }
}

/// One owner's memory: the boundary of every read, write and statistic.
#[derive(Clone)]
pub struct Space {
    engine: Engine,
    name: String,
    author: Option<String>,
}

impl Space {
    /// The space's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same space, with writes and deletions recorded as this person's.
    pub fn acting_as(self, author: &str) -> Result<Self> {
        limits::name("author", Some(author))?;
        Ok(Self {
            author: Some(author.to_owned()),
            ..self
        })
    }

    pub(crate) fn now(&self) -> Time {
        self.engine.now()
    }

    pub(crate) fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(crate) fn options(&self) -> &Options {
        &self.engine.0.options
    }

    pub(crate) fn embedder(&self) -> Option<&dyn Embedder> {
        self.options().embedder.as_deref()
    }

    pub(crate) fn store(&self) -> &Store {
        &self.engine.0.store
    }

    pub(crate) fn read<T>(&self, body: impl FnOnce(SpaceDb<'_>) -> Result<T>) -> Result<T> {
        self.store().read(|db| body(db.space(&self.name)?))
    }

    /// A write that may add to the space, which is created if need be.
    pub(crate) fn write<T>(&self, body: impl FnOnce(SpaceDb<'_>) -> Result<T>) -> Result<T> {
        self.store()
            .write(|db| body(db.created_space(&self.name, self.now())?))
    }

    /// A write that only changes what is there, and so does not create the space.
    pub(crate) fn change<T>(&self, body: impl FnOnce(SpaceDb<'_>) -> Result<T>) -> Result<T> {
        self.store().write(|db| body(db.locked_space(&self.name)?))
    }
}
