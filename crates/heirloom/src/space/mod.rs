//! The handles on a store and on a space, and the steps that all operations on a space share.

pub(crate) mod intake;
mod jobs;
pub(crate) mod languages;
mod lookup;
mod options;
mod providers;
mod recent;
mod removal_hook;

use std::sync::Arc;
use std::time::Duration;

pub use intake::clean_text;
pub use jobs::Worked;
pub(crate) use jobs::{Batch, Step};
pub use lookup::Show;
pub use options::{Clock, Options, Weights};
pub use providers::{Chat, ChatRequest, Earlier, Extractor, Proposal};
pub use removal_hook::{Removal, RemovalHook};

use crate::store::{Db, SpaceDb, Store};
use crate::{Action, Event, Memory, Result, Time, limits};

/// An open store. Clones share it, and any number of threads and processes may use one store at once.
#[derive(Clone)]
pub struct Engine(Arc<EngineInner>);

struct EngineInner {
    store: Store,
    options: Options,
}

impl Engine {
    pub(crate) fn new(store: Store, options: Options) -> Self {
        Self(Arc::new(EngineInner { store, options }))
    }

    /// One owner's memory. It comes to exist with its first write.
    pub fn space(&self, name: &str) -> Result<Space> {
        limits::space_name("space", name)?;
        Ok(Space {
            engine: self.clone(),
            name: name.to_owned(),
            author: None,
            model_choice: Arc::default(),
            fact_embeddings: Arc::default(),
            reach: None,
            route: None,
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

    /// The versions of PostgreSQL and pgvector or, for a file, `none` with the version of SQLite.
    pub fn database_versions(&self) -> Result<[String; 2]> {
        self.0.store.versions()
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    /// The time by the engine's clock.
    pub fn now(&self) -> Time {
        (self.0.options.clock)().with_offset_minutes(0)
    }
}

/// The memories of one person, project or team. No search or statistic crosses spaces.
#[derive(Clone)]
pub struct Space {
    engine: Engine,
    name: String,
    pub(crate) author: Option<String>,
    model_choice: Arc<languages::ModelChoice>,
    /// Filled by jobs, and emptied when none is left.
    pub(crate) fact_embeddings: Arc<recent::RecentEmbeddings>,
    /// The only other spaces that its calls may change, if there is a limit.
    reach: Option<Arc<[String]>>,
    pub(crate) route: Option<Route>,
}

/// The space that a project's personal facts go to, and the function from a higher layer that moves them.
#[derive(Clone)]
pub(crate) struct Route {
    pub personal: String,
    pub step: fn(&Space, Db<'_>, &str) -> Result<()>,
}

impl Space {
    /// The space's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same space, with writes and deletions recorded as this person's. They reach no other space.
    pub fn acting_as(self, author: &str) -> Result<Self> {
        limits::name("author", Some(author))?;
        Ok(Self {
            author: Some(author.to_owned()),
            reach: Some(Arc::default()),
            ..self
        })
    }

    /// The same space, whose calls may change only these other spaces or, with `None`, any.
    ///
    /// Forgetting, restoring and erasing follow a statement into the spaces that have forms of it.
    pub fn reaching(self, spaces: Option<&[String]>) -> Self {
        Self {
            reach: spaces.map(Arc::from),
            ..self
        }
    }

    pub(crate) fn reaches_all(&self) -> bool {
        self.reach.is_none()
    }

    pub(crate) fn reaches(&self, name: &str) -> bool {
        name == self.name
            || self
                .reach
                .as_ref()
                .is_none_or(|names| names.iter().any(|it| it == name))
    }

    /// The time by the engine's clock.
    pub fn now(&self) -> Time {
        self.engine.now()
    }

    /// The person whose token the calls are made with, if any.
    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// The store that it is in.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(crate) fn options(&self) -> &Options {
        &self.engine.0.options
    }

    pub(crate) fn store(&self) -> &Store {
        &self.engine.0.store
    }

    /// Adds an event to the memory's history.
    pub(crate) fn note(&self, memory: &mut Memory, action: Action) {
        memory.events.push(Event {
            at: self.now(),
            action,
            by: self.author.clone(),
        });
    }

    pub(crate) fn read<T>(&self, body: impl FnOnce(SpaceDb<'_>) -> Result<T>) -> Result<T> {
        self.store()
            .read(|db| body(self.refresh_model_choice(db.space(&self.name)?)?))
    }

    /// A write that may add to the space, which is created if need be.
    pub(crate) fn write<T>(&self, body: impl FnOnce(SpaceDb<'_>) -> Result<T>) -> Result<T> {
        self.store()
            .write(|db| body(self.refresh_model_choice(db.created_space(&self.name, self.now())?)?))
    }

    /// A write that stores derived facts. If there is a route, personal facts are moved in the same transaction.
    pub(crate) fn file<T>(
        &self,
        lock_timeout: Duration,
        body: impl FnOnce(SpaceDb<'_>) -> Result<T>,
    ) -> Result<T> {
        self.store().write_within(lock_timeout, |db| {
            if let Some(route) = &self.route {
                // Spaces are always locked in the order of their names.
                db.locked_space(route.personal.as_str().min(&self.name))?;
                db.locked_space(route.personal.as_str().max(&self.name))?;
            }
            let own = self.refresh_model_choice(db.locked_space(&self.name)?)?;
            let filed = body(own)?;
            if let Some(route) = &self.route
                && own.exists()
            {
                (route.step)(self, db, &route.personal)?;
            }
            Ok(filed)
        })
    }

    /// A write that only changes what is there, and so does not create the space.
    pub(crate) fn change<T>(&self, body: impl FnOnce(SpaceDb<'_>) -> Result<T>) -> Result<T> {
        self.store()
            .write(|db| body(self.refresh_model_choice(db.locked_space(&self.name)?)?))
    }
}
