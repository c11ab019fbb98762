//! The shared SQL, run on PostgreSQL.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use super::connection::{Failure, Reply};
use super::inserts::Inserts;
use super::pool::{Access, Lease};
use super::value::Value;
use super::{Postgres, errors, planner, quoted, signs};
use crate::store::backend::{Depth, Transaction, VectorSet};
use crate::store::schema;
use crate::store::value::{Param, Row};
use crate::{Error, ErrorCode, Id, Result};

/// How long a statement may run beyond its wait for locks, and how long a transaction may idle with its locks.
const TIME_LIMIT: Duration = Duration::from_secs(300);
/// The longest that PostgreSQL's settings can hold.
const LONGEST_TIME: Duration = Duration::from_millis(i32::MAX as u64);

pub(super) struct PostgresTransaction<'a> {
    pub store: &'a Postgres,
    lease: Lease<'a>,
    /// How long to wait for an answer.
    limit: Cell<Duration>,
    inserts: RefCell<Inserts>,
    changed_rows: Cell<u64>,
    /// The first error. It must be remembered, because the server then answers `COMMIT` with a silent rollback.
    failure: RefCell<Option<Error>>,
    is_open: Cell<bool>,
}

impl<'a> PostgresTransaction<'a> {
    /// Every setting ends with the transaction, so a pooler may hand the session to others.
    pub fn begin(store: &'a Postgres, access: Access, lock_timeout: Duration) -> Result<Self> {
        // A writer must see what was committed while it waited for its space's lock.
        let isolation = if access == Access::Write {
            "READ COMMITTED"
        } else {
            "REPEATABLE READ READ ONLY"
        };
        let lock_timeout = lock_timeout.clamp(Duration::from_millis(1), LONGEST_TIME - TIME_LIMIT);
        let opening = format!(
            "BEGIN ISOLATION LEVEL {isolation}; SET LOCAL search_path = {}; SET LOCAL lock_timeout = {};
             SET LOCAL statement_timeout = {}; SET LOCAL idle_in_transaction_session_timeout = {}; {}",
            quoted(&store.address.schema),
            lock_timeout.as_millis(),
            (lock_timeout + TIME_LIMIT).as_millis(),
            TIME_LIMIT.as_millis(),
            planner::SETTINGS,
        );
        Ok(Self {
            store,
            lease: store.pool.lease(access, lock_timeout, &opening)?,
            limit: Cell::new(
                (lock_timeout + TIME_LIMIT).saturating_add(store.address.connect_timeout),
            ),
            inserts: RefCell::default(),
            changed_rows: Cell::new(0),
            failure: RefCell::default(),
            is_open: Cell::new(true),
        })
    }

    /// Runs statements that have no parameters.
    pub fn script(&self, sql: &str) -> Result<()> {
        self.send_inserts()?;
        self.lease
            .connection()
            .script(sql.to_owned(), self.limit.get())
            .map_err(|failure| self.fail(&failure))
    }

    /// Like `script`, but if the server rejects it, rolls back just this part and returns false.
    pub fn attempt(&self, sql: &str) -> Result<bool> {
        self.send_inserts()?;
        let script = format!("SAVEPOINT attempt; {sql}; RELEASE attempt");
        match self.lease.connection().script(script, self.limit.get()) {
            Ok(()) => Ok(true),
            Err(failure) if failure.is_lost_connection() => Err(self.fail(&failure)),
            Err(_) => self.script("ROLLBACK TO attempt").map(|()| false),
        }
    }

    /// Returns the number of rows changed or read.
    pub fn run(
        &self,
        sql: &str,
        values: Vec<Value>,
        visit: &mut dyn FnMut(Row<'_>) -> Result<()>,
    ) -> Result<u64> {
        self.send_inserts()?;
        let replies = self.lease.connection().statement(sql.to_owned(), values);
        loop {
            let (rows, count) = match replies
                .next(self.limit.get())
                .map_err(|failure| self.fail(&failure))?
            {
                Reply::Rows(rows) => (rows, None),
                Reply::Done(rows, count) => (rows, Some(count)),
            };
            for row in &rows {
                let cells: Result<Vec<_>, _> =
                    (0..row.len()).map(|column| row.try_get(column)).collect();
                visit(Row(&cells.map_err(|cause| {
                    Error::new(ErrorCode::Internal, format!("{cause:?} in: {sql}"))
                })?))?;
            }
            if let Some(count) = count {
                return Ok(count);
            }
        }
    }

    pub fn change(&self, sql: &str, values: Vec<Value>) -> Result<u64> {
        let changed = self.run(sql, values, &mut |_| Ok(()))?;
        self.changed_rows.update(|rows| rows + changed);
        Ok(changed)
    }

    /// Takes the advisory lock with this name, until the transaction ends.
    pub fn lock(&self, name: &[&str]) -> Result<()> {
        let key = Id::derive(name)
            .as_bytes()
            .iter()
            .take(8)
            .fold(0, |key, byte| key << 8 | i64::from(*byte));
        self.run(
            "SELECT 1 FROM pg_advisory_xact_lock($1)",
            vec![Value::Int(key)],
            &mut |_| Ok(()),
        )
        .map(drop)
    }

    pub fn finish(self) -> Result<()> {
        self.send_inserts()?;
        self.failure.take().map_or(Ok(()), Err)?;
        let committed = self.script("COMMIT");
        self.is_open.set(false);
        committed.map_err(|error| {
            if self.lease.connection().is_lost() {
                error.with_hint("the write may or may not have been stored")
            } else {
                error
            }
        })
    }

    fn send_inserts(&self) -> Result<()> {
        self.inserts
            .take()
            .into_statements()
            .try_for_each(|statement| {
                let (sql, arrays) = statement?;
                self.change(&sql, arrays).map(drop)
            })
    }

    fn fail(&self, failure: &Failure) -> Error {
        self.failure
            .borrow_mut()
            .get_or_insert_with(|| errors::explain(&self.store.address, failure))
            .clone()
    }
}

impl Transaction for PostgresTransaction<'_> {
    fn execute(&self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        self.change(sql, Value::all(params))
    }

    fn insert(&self, sql: &str, params: &[Param<'_>]) -> Result<()> {
        self.inserts.borrow_mut().add(sql, Value::all(params));
        let is_full = self.inserts.borrow().is_full();
        if is_full { self.send_inserts() } else { Ok(()) }
    }

    fn query(
        &self,
        sql: &str,
        params: &[Param<'_>],
        visit: &mut dyn FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        self.run(sql, Value::all(params), visit).map(drop)
    }

    fn lock_space(&self, name: &str) -> Result<()> {
        self.lock(&["space", &self.store.address.schema, name])
    }

    fn lock_store(&self) -> Result<()> {
        let tables: Vec<String> = schema::tables()
            .iter()
            .map(|table| quoted(&table.name))
            .collect();
        self.script(&format!(
            "LOCK TABLE {} IN EXCLUSIVE MODE",
            tables.join(", ")
        ))
    }

    fn lift_time_limit(&self) -> Result<()> {
        self.limit.set(LONGEST_TIME);
        self.script(
            "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0",
        )
    }

    fn add_vectors(&self, set: VectorSet, vectors: &[(i64, &[i8])]) -> Result<()> {
        signs::add(self, set, vectors)
    }

    fn remove_vectors(&self, set: VectorSet, passages: Option<&[i64]>) -> Result<()> {
        signs::remove(self, set, passages)
    }

    fn nearest(
        &self,
        set: VectorSet,
        query: &[f32],
        depth: Depth,
        among: Option<&HashSet<i64>>,
    ) -> Result<Vec<i64>> {
        signs::nearest(self, set, query, depth.count(), among)
    }

    fn commit(self: Box<Self>) -> Result<()> {
        self.send_inserts()?;
        let store = self.store;
        let changed_rows = self.changed_rows.get();
        self.finish()?;
        store.keep_statistics_fresh(changed_rows);
        Ok(())
    }
}

impl Drop for PostgresTransaction<'_> {
    fn drop(&mut self) {
        if self.is_open.get() {
            self.lease.connection().roll_back();
        }
    }
}
