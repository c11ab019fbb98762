//! The interface that each database implements.
//!
//! Queries are written once, in PostgreSQL's dialect, using only what SQLite also supports. There are three exceptions,
//! which each backend adapts: `= ANY($n)`, `FOR UPDATE SKIP LOCKED` and `WITHOUT ROWID`.

use std::collections::HashSet;
use std::time::Duration;

use super::value::{Param, Row};
use crate::Result;

/// Up to this many vectors, both databases scan all of them by Hamming distance, and so return the same candidates.
pub(super) const LARGEST_PLAIN_SCAN: usize = 20_000;

/// An open database whose schema is up to date.
pub(crate) trait Backend: Send + Sync {
    /// A transaction that sees one snapshot, and never waits for a writer.
    fn begin_read(&self) -> Result<Box<dyn Transaction + '_>>;

    /// A transaction that is durable once committed. It waits at most `lock_timeout` for any lock.
    fn begin_write(&self, lock_timeout: Duration) -> Result<Box<dyn Transaction + '_>>;

    /// As `begin_write`, but its commit does not wait for the disk, so a power cut may undo it.
    fn begin_unsynced_write(&self, lock_timeout: Duration) -> Result<Box<dyn Transaction + '_>>;

    /// Removes the bytes of deleted rows from the database's files. Fails if that is not possible yet.
    fn scrub(&self, lock_timeout: Duration) -> Result<()>;

    /// Describes where deleted bytes may remain even after `scrub` succeeds.
    fn what_scrubbing_leaves(&self) -> Option<&'static str> {
        None
    }

    /// Runs the database's own integrity check, and returns the problems found.
    fn integrity_faults(&self) -> Result<Vec<String>>;

    /// Whether it is one file, which can be replaced whole.
    fn is_file(&self) -> bool {
        false
    }

    /// Where the store is, with no password.
    fn location(&self) -> String;
}

/// A transaction. Dropping it without `commit` rolls it back.
pub(crate) trait Transaction {
    /// Returns the number of rows changed.
    fn execute(&self, sql: &str, params: &[Param<'_>]) -> Result<u64>;

    /// An `INSERT … VALUES (…)` that the backend may batch until the next statement of another kind.
    fn insert(&self, sql: &str, params: &[Param<'_>]) -> Result<()> {
        self.execute(sql, params).map(drop)
    }

    /// `visit` must not use the transaction.
    fn query(
        &self,
        sql: &str,
        params: &[Param<'_>],
        visit: &mut dyn FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()>;

    /// Keeps other writers out of the space with this name, which need not exist, until the transaction ends.
    fn lock_space(&self, name: &str) -> Result<()>;

    /// Blocks all other writers until the transaction ends. A backend whose writes already do so needs nothing here.
    fn lock_store(&self) -> Result<()> {
        Ok(())
    }

    /// Removes the statement timeout, for work that is proportional to the size of the store.
    fn lift_time_limit(&self) -> Result<()> {
        Ok(())
    }

    /// Makes passages findable by `nearest`.
    fn add_vectors(&self, set: VectorSet, vectors: &[(i64, &[i8])]) -> Result<()>;

    /// Removes these passages' vectors, or with `None`, the whole set.
    fn remove_vectors(&self, set: VectorSet, passages: Option<&[i64]>) -> Result<()>;

    /// Roughly the passages nearest to `query`, in no order. The caller rescores them.
    fn nearest(
        &self,
        set: VectorSet,
        query: &[f32],
        depth: Depth,
        among: Option<&HashSet<i64>>,
    ) -> Result<Vec<i64>>;

    fn commit(self: Box<Self>) -> Result<()>;
}

/// The vectors of one model in one space.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct VectorSet {
    pub space: i64,
    pub model: i64,
    pub dimensions: usize,
}

/// How many candidates an approximate search returns.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Depth {
    pub wanted: usize,
    /// Extra candidates that make up for the error of Hamming distance. A more precise search may return fewer.
    pub spare: usize,
}

impl Depth {
    pub fn count(self) -> usize {
        self.wanted + self.spare
    }
}
