//! Every query, written once for both databases.

mod backend;
mod copy;
mod edges;
mod entities;
mod extractions;
mod facts;
mod files;
pub(crate) mod index;
mod items;
mod jobs;
mod lineage;
mod notebooks;
mod owners;
#[cfg(feature = "postgres")]
mod postgres;
mod profiles;
mod repair;
mod schema;
mod scrub;
mod spaces;
mod sql;
mod sqlite;
mod timeline;
mod tokens;
mod tombstones;
mod topics;
mod traces;
mod value;
mod visibility;
mod withheld;

use std::path::Path;
use std::time::Duration;

use backend::Backend;

use crate::{Error, ErrorCode, Key, Result};

pub(crate) use backend::{Depth, VectorSet};
pub(crate) use edges::{Direction, EdgeRow, Link};
pub(crate) use entities::Name;
pub(crate) use extractions::{CLOSED, Extractions, FactFinder, SHORTENED};
pub(crate) use facts::{MessageKey, Position, Tie};
pub(crate) use files::FileRow;
pub(crate) use items::Item;
pub(crate) use jobs::{Queue, Urgency};
pub(crate) use notebooks::NotebookRow;
#[cfg(feature = "postgres")]
pub use postgres::Foreign;
pub(crate) use sql::{Db, SpaceDb};
pub(crate) use sqlite::Draft;
pub(crate) use tombstones::{Alias, Tombstone};
pub(crate) use topics::{FactQuery, Standing};
pub(crate) use value::{Any, Param, Row};
pub(crate) use visibility::{Condition, View};

/// What a store needs to know to open.
#[derive(Clone)]
pub(crate) struct Settings {
    /// How long a write waits for other writers.
    pub lock_timeout: Duration,
    pub key: Option<Key>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lock_timeout: Duration::from_secs(60),
            key: None,
        }
    }
}

pub(crate) struct Store {
    backend: Box<dyn Backend>,
    lock_timeout: Duration,
}

impl Store {
    /// Opens or creates the store, and migrates it.
    pub fn open(location: &Path, settings: &Settings) -> Result<Self> {
        let lock_timeout = settings.lock_timeout;
        let backend: Box<dyn Backend> = match location.to_str() {
            Some(url) if is_postgres_url(url) && settings.key.is_some() => {
                return Err(Error::new(ErrorCode::Unavailable, "a key encrypts a file, and not PostgreSQL").with_hint(
                    "unset the key and encrypt the server's disk; `heirloom copy --decrypt` moves a store there",
                ));
            }
            #[cfg(not(feature = "postgres"))]
            Some(url) if is_postgres_url(url) => {
                let error = Error::new(ErrorCode::Unavailable, "this build cannot open PostgreSQL");
                return Err(error.with_hint("turn on the Cargo feature `postgres`"));
            }
            #[cfg(feature = "postgres")]
            Some(url) if is_postgres_url(url) => {
                Box::new(postgres::Postgres::open(url, lock_timeout)?)
            }
            // Taken for a path, it would become folders that are named after its password.
            Some(url)
                if url
                    .split_once("://")
                    .is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/')) =>
            {
                return Err(Error::new(
                    ErrorCode::InvalidInput,
                    "the store's URL is of an unknown kind",
                )
                .with_hint("give the path of a file, or a URL that starts with postgres://"));
            }
            _ => Box::new(sqlite::Sqlite::open(location, settings)?),
        };
        Ok(Self {
            backend,
            lock_timeout,
        })
    }

    /// Opens a file, and keeps every other program out of it until this is dropped.
    pub fn open_alone(file: &Path, settings: &Settings) -> Result<Self> {
        Ok(Self {
            backend: Box::new(sqlite::Sqlite::open_alone(file, settings)?),
            lock_timeout: settings.lock_timeout,
        })
    }

    /// Opens a file that may be cut short, only to read it.
    pub fn open_leniently(file: &Path, settings: &Settings) -> Result<Self> {
        Ok(Self {
            backend: Box::new(sqlite::Sqlite::open_leniently(file, settings)?),
            lock_timeout: settings.lock_timeout,
        })
    }

    /// Reads one snapshot.
    pub fn read<T>(&self, body: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        body(Db::new(&*self.backend.begin_read()?))
    }

    /// All of `body` is durable when this returns, or none of it happened.
    pub fn write<T>(&self, body: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        self.write_within(self.lock_timeout, body)
    }

    /// As `write`, but waits no longer than `lock_timeout` for other writers.
    pub fn write_within<T>(
        &self,
        lock_timeout: Duration,
        body: impl FnOnce(Db<'_>) -> Result<T>,
    ) -> Result<T> {
        committed(
            self.backend
                .begin_write(lock_timeout.min(self.lock_timeout))?,
            body,
        )
    }

    /// As `write_within`, for counts of use, which are not worth a wait for the disk.
    pub fn write_unsynced<T>(
        &self,
        lock_timeout: Duration,
        body: impl FnOnce(Db<'_>) -> Result<T>,
    ) -> Result<T> {
        committed(
            self.backend
                .begin_unsynced_write(lock_timeout.min(self.lock_timeout))?,
            body,
        )
    }

    pub fn integrity_faults(&self) -> Result<Vec<String>> {
        self.backend.integrity_faults()
    }

    pub fn versions(&self) -> Result<[String; 2]> {
        if self.is_file() {
            return Ok([
                format!("none (SQLite {})", rusqlite::version()),
                "none".into(),
            ]);
        }
        let pgvector = "SELECT extversion FROM pg_extension WHERE extname = 'vector'";
        self.read(|db| Ok([db.value("SELECT version()", &[])?, db.value(pgvector, &[])?]))
    }

    pub fn is_file(&self) -> bool {
        self.backend.is_file()
    }

    pub fn location(&self) -> String {
        self.backend.location()
    }
}

fn committed<T>(
    transaction: Box<dyn backend::Transaction + '_>,
    body: impl FnOnce(Db<'_>) -> Result<T>,
) -> Result<T> {
    let result = body(Db::new(&*transaction))?;
    transaction.commit()?;
    Ok(result)
}

fn is_postgres_url(location: &str) -> bool {
    location.split_once("://").is_some_and(|(scheme, _)| {
        ["postgres", "postgresql"]
            .iter()
            .any(|known| scheme.trim_start().eq_ignore_ascii_case(known))
    })
}
