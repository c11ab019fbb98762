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

use std::time::Duration;

use backend::Backend;
pub(crate) use backend::VectorSet;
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
pub(crate) use tombstones::{Alias, Tombstone};
pub(crate) use value::{Any, Param, Row};
pub(crate) use visibility::{Condition, View};

use crate::{Error, ErrorCode, Result};

pub(crate) struct Store {
    backend: Box<dyn Backend>,
    patience: Duration,
}

impl Store {
    /// Opens or creates the store, and migrates it.
    pub fn open(location: &std::path::Path, patience: Duration) -> Result<Self> {
        let backend: Box<dyn Backend> = match location.to_str() {
            Some(url) if postgres::is_url(url) => Box::new(postgres::Postgres::open(url, patience)?),
            // Taken for a path, it would become folders that are named after its password.
            Some(url) if url.split_once("://").is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/')) => {
                return Err(Error::new(ErrorCode::InvalidInput, "the store's URL is of an unknown kind")
                    .with_hint("give the path of a file, or a URL that starts with postgres://"));
            }
            _ => Box::new(sqlite::Sqlite::open(location, patience)?),
        };
        Ok(Self { backend, patience })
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
    pub fn write_within<T>(&self, patience: Duration, body: impl FnOnce(Db<'_>) -> Result<T>) -> Result<T> {
        let transaction = self.backend.begin_write(patience.min(self.patience))?;
        let result = body(Db::new(&*transaction))?;
        transaction.commit()?;
        Ok(result)
    }

    pub fn integrity_faults(&self) -> Result<Vec<String>> {
        self.backend.integrity_faults()
    }

    pub fn location(&self) -> String {
        self.backend.location()
    }
}
