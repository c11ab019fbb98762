//! The shared SQL, run on SQLite.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use rusqlite::types::{ToSqlOutput, Value, ValueRef};
use rusqlite::{CachedStatement, Connection};

use super::{LARGE_CACHE, Sqlite, WriterLock, signs};
use crate::store::Db;
use crate::store::backend::{Depth, Transaction, VectorSet};
use crate::store::value::{Cell, Param, Row};
use crate::{Error, Result};

pub(super) struct SqliteTransaction<'a> {
    store: &'a Sqlite,
    /// `None` only during `drop`.
    connection: Option<Connection>,
    _lock: Option<WriterLock>,
}

impl<'a> SqliteTransaction<'a> {
    pub fn read(store: &'a Sqlite) -> Result<Self> {
        let transaction = Self {
            store,
            connection: Some(store.take_reader()?),
            _lock: None,
        };
        transaction.execute("BEGIN", &[])?;
        Ok(transaction)
    }

    /// Each write sets `synchronous`, so that none inherits what the connection's last one had.
    pub fn write(store: &'a Sqlite, synchronous: &str, lock_timeout: Duration) -> Result<Self> {
        let lock = WriterLock::acquire(&store.path, lock_timeout)?;
        let connection = store.take_connection(lock_timeout)?;
        connection
            .pragma_update(None, "synchronous", synchronous)
            .and_then(|()| connection.execute_batch(LARGE_CACHE))
            .map_err(|cause| store.error(cause))?;
        let transaction = Self {
            store,
            connection: Some(connection),
            _lock: Some(lock),
        };
        // A deferred transaction that turns to writing fails at once, without waiting.
        transaction.execute("BEGIN IMMEDIATE", &[])?;
        Ok(transaction)
    }

    fn bound(&self, sql: &str, params: &[Param<'_>]) -> rusqlite::Result<CachedStatement<'_>> {
        let mut statement = self
            .connection
            .as_ref()
            .expect("held until dropped")
            .prepare_cached(&in_dialect(sql))?;
        for (index, param) in params.iter().enumerate() {
            match param {
                Param::List(values) => {
                    let mut values: Vec<Value> = values.iter().map(owned).collect();
                    // SQLite puts the list into an index, which is quicker in order.
                    values.sort_unstable_by_key(|value| match value {
                        Value::Integer(number) => *number,
                        _ => 0,
                    });
                    statement.raw_bind_parameter(index + 1, Rc::new(values))?;
                }
                _ => statement
                    .raw_bind_parameter(index + 1, ToSqlOutput::Borrowed(borrowed(param)))?,
            }
        }
        Ok(statement)
    }
}

impl Transaction for SqliteTransaction<'_> {
    fn execute(&self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        let changed = self
            .bound(sql, params)
            .and_then(|mut statement| statement.raw_execute());
        changed
            .map(|rows| rows as u64)
            .map_err(|cause| self.store.error(cause))
    }

    fn query(
        &self,
        sql: &str,
        params: &[Param<'_>],
        visit: &mut dyn FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        let explain = |cause| self.store.error(cause);
        let mut statement = self.bound(sql, params).map_err(explain)?;
        let columns = statement.column_count();
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(explain)? {
            let mut cells = Vec::with_capacity(columns);
            for column in 0..columns {
                cells.push(cell(row.get_ref(column).map_err(explain)?)?);
            }
            visit(Row(&cells))?;
        }
        #[cfg(test)]
        {
            drop(rows);
            let steps = statement.reset_status(rusqlite::StatementStatus::VmStep);
            super::planner::tests::count_steps(&self.store.path, steps);
        }
        Ok(())
    }

    fn lock_space(&self, _name: &str) -> Result<()> {
        // Nothing to do: a write transaction already locks the whole file.
        Ok(())
    }

    fn add_vectors(&self, set: VectorSet, vectors: &[(i64, &[i8])]) -> Result<()> {
        signs::add(Db::new(self), set, vectors)
    }

    fn remove_vectors(&self, set: VectorSet, passages: Option<&[i64]>) -> Result<()> {
        signs::remove(Db::new(self), set, passages)
    }

    fn nearest(
        &self,
        set: VectorSet,
        query: &[f32],
        depth: Depth,
        among: Option<&HashSet<i64>>,
    ) -> Result<Vec<i64>> {
        signs::nearest(Db::new(self), &self.store.signs, set, query, depth, among)
    }

    fn commit(self: Box<Self>) -> Result<()> {
        self.execute("COMMIT", &[]).map(drop)
    }
}

impl Drop for SqliteTransaction<'_> {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.take()
            && (connection.is_autocommit() || connection.execute_batch("ROLLBACK").is_ok())
        {
            self.store.return_connection(connection);
        }
    }
}

fn in_dialect(sql: &str) -> String {
    let mut sql = sql.replace('$', "?");
    for (shared, own) in [
        ("= ANY(", "IN rarray("),
        ("::json -> (text(", " -> ('$.' || json_quote("),
        (" FOR UPDATE SKIP LOCKED", ""),
    ] {
        // Looking is several times as quick as replacing nothing.
        if sql.contains(shared) {
            sql = sql.replace(shared, own);
        }
    }
    sql
}

fn borrowed<'a>(param: &'a Param<'_>) -> ValueRef<'a> {
    match param {
        Param::Null | Param::List(_) => ValueRef::Null,
        Param::Int(n) => ValueRef::Integer(*n),
        Param::Real(x) => ValueRef::Real(*x),
        Param::Text(text) => ValueRef::Text(text.as_bytes()),
        Param::Blob(bytes) => ValueRef::Blob(bytes),
    }
}

fn owned(param: &Param<'_>) -> Value {
    match param {
        Param::Null | Param::List(_) => Value::Null,
        Param::Int(n) => Value::Integer(*n),
        Param::Real(x) => Value::Real(*x),
        Param::Text(text) => Value::Text(text.to_string()),
        Param::Blob(bytes) => Value::Blob(bytes.to_vec()),
    }
}

fn cell(value: ValueRef<'_>) -> Result<Cell<'_>> {
    Ok(match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(n) => Cell::Int(n),
        ValueRef::Real(x) => Cell::Real(x),
        ValueRef::Text(bytes) => Cell::Text(str::from_utf8(bytes).map_err(Error::corrupt)?),
        ValueRef::Blob(bytes) => Cell::Blob(bytes),
    })
}

#[test]
fn a_write_after_an_unsynced_one_waits_for_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let store = crate::store::Store::open(
        &folder.path().join("db"),
        &crate::store::Settings::default(),
    )
    .unwrap();
    let level = |db: Db<'_>| db.value::<i64>("SELECT synchronous FROM pragma_synchronous", &[]);
    assert_eq!(
        [
            store.write_unsynced(Duration::MAX, level).unwrap(),
            store.write(level).unwrap()
        ],
        [1, 2]
    );
}
