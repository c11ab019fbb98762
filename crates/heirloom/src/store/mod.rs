//! Every query, written once for both databases.

mod backend;
mod copy;
mod edges;
mod entities;
mod extractions;
mod facts;
mod files;
mod items;
mod jobs;
mod notebooks;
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
mod traces;
mod value;
mod visibility;

use std::path::Path;
use std::time::Duration;

use backend::Backend;
pub(crate) use backend::{Depth, VectorSet};
pub(crate) use edges::{Direction, EdgeRow, Link};
pub(crate) use entities::Name;
pub(crate) use extractions::{Extractions, Reader};
pub(crate) use facts::{Tie, Turn};
pub(crate) use files::FileRow;
pub(crate) use items::Item;
pub(crate) use jobs::Queue;
pub(crate) use notebooks::NotebookRow;
pub(crate) use postgres::Foreign;
pub(crate) use sql::{Db, SpaceDb};
pub(crate) use sqlite::Draft;
pub(crate) use tombstones::{Alias, Tombstone};
pub(crate) use value::{Any, Param, Row};
pub(crate) use visibility::{Condition, View};

use crate::{Error, ErrorCode, Options, Result};

pub(crate) struct Store {
    backend: Box<dyn Backend>,
    patience: Duration,
}

impl Store {
    /// Opens or creates the store, and migrates it.
    pub fn open(location: &Path, options: &Options) -> Result<Self> {
        let patience = options.lock_timeout;
        let backend: Box<dyn Backend> = match location.to_str() {
            Some(url) if postgres::is_url(url) && options.key.is_some() => {
                return Err(Error::new(ErrorCode::Unavailable, "a key encrypts a file, and not PostgreSQL").with_hint(
                    "unset the key and encrypt the server's disk; `heirloom copy --decrypt` moves a store there",
                ));
            }
            Some(url) if postgres::is_url(url) => {
                Box::new(postgres::Postgres::open(url, patience)?)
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
            _ => Box::new(sqlite::Sqlite::open(location, options)?),
        };
        Ok(Self { backend, patience })
    }

    /// Opens a file, and keeps every other program out of it until this is dropped.
    pub fn open_alone(file: &Path, options: &Options) -> Result<Self> {
        Ok(Self {
            backend: Box::new(sqlite::Sqlite::open_alone(file, options)?),
            patience: options.lock_timeout,
        })
    }

    /// Opens a file that may be cut short, only to read it.
    pub fn open_leniently(file: &Path, options: &Options) -> Result<Self> {
        Ok(Self {
            backend: Box::new(sqlite::Sqlite::open_leniently(file, options)?),
            patience: options.lock_timeout,
        })
    }

    /// Reads one snapshot.
    pub fn read<T>(&self, body: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        body(Db::new(&*self.backend.begin_read()?))
    }

    /// All of `body` is durable when this returns, or none of it happened.
    pub fn write<T>(&self, body: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        self.write_within(self.patience, body)
    }

    /// As `write`, but waits no longer than `patience` for other writers.
    pub fn write_within<T>(
        &self,
        patience: Duration,
        body: impl FnOnce(Db<'_>) -> Result<T>,
    ) -> Result<T> {
        committed(self.backend.begin_write(patience.min(self.patience))?, body)
    }

    /// As `write_within`, for counts of use, which are not worth a wait for the disk.
    pub fn write_hastily<T>(
        &self,
        patience: Duration,
        body: impl FnOnce(Db<'_>) -> Result<T>,
    ) -> Result<T> {
        committed(
            self.backend
                .begin_hasty_write(patience.min(self.patience))?,
            body,
        )
    }

    pub fn integrity_faults(&self) -> Result<Vec<String>> {
        self.backend.integrity_faults()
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
