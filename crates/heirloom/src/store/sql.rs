//! Running SQL inside a transaction.

use super::backend::Transaction;
use super::value::{FromCell, Param, Row, ToParam};
use crate::{Error, Result};

/// A transaction over the whole store.
#[derive(Clone, Copy)]
pub(crate) struct Db<'a> {
    pub(crate) transaction: &'a dyn Transaction,
    /// Bound as `$1`, if there is one.
    space: Option<i64>,
}

/// A transaction confined to one space. In its queries `$1` is always that space, and parameters start at `$2`.
#[derive(Clone, Copy)]
pub(crate) struct SpaceDb<'a> {
    pub(crate) sql: Db<'a>,
    pub(crate) id: i64,
}

impl<'a> SpaceDb<'a> {
    /// The same transaction, over the whole store.
    pub fn unconfined(self) -> Db<'a> {
        Db::new(self.sql.transaction)
    }
}

impl<'a> Db<'a> {
    pub(super) fn new(transaction: &'a dyn Transaction) -> Self {
        Self {
            transaction,
            space: None,
        }
    }

    pub(super) fn confined_to(self, id: i64) -> SpaceDb<'a> {
        SpaceDb {
            sql: Self {
                space: Some(id),
                ..self
            },
            id,
        }
    }

    /// Returns the number of rows changed.
    pub fn execute(&self, sql: &str, params: &[&dyn ToParam]) -> Result<u64> {
        self.transaction.execute(sql, &self.bind(params))
    }

    /// For inserts in a loop, which then share a round trip. The statement is `INSERT … VALUES (…)` with only
    /// parameters and constants in the brackets, and no parameter after them. One loop must not update a row twice.
    pub fn insert(&self, sql: &str, params: &[&dyn ToParam]) -> Result<()> {
        self.transaction.insert(sql, &self.bind(params))
    }

    /// `visit` must not use the transaction.
    pub fn each(
        &self,
        sql: &str,
        params: &[&dyn ToParam],
        mut visit: impl FnMut(Row<'_>) -> Result<()>,
    ) -> Result<()> {
        self.transaction.query(sql, &self.bind(params), &mut visit)
    }

    pub fn rows<T>(
        &self,
        sql: &str,
        params: &[&dyn ToParam],
        read: impl Fn(Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, params, |row| read(row).map(|value| rows.push(value)))?;
        Ok(rows)
    }

    /// The first column of every row.
    pub fn column<T: for<'c> FromCell<'c>>(
        &self,
        sql: &str,
        params: &[&dyn ToParam],
    ) -> Result<Vec<T>> {
        self.rows(sql, params, |row| row.get(0))
    }

    /// The one value of a query that always gives one.
    pub fn value<T: for<'c> FromCell<'c>>(&self, sql: &str, params: &[&dyn ToParam]) -> Result<T> {
        self.column(sql, params)?
            .pop()
            .ok_or_else(|| Error::corrupt("a row is missing"))
    }

    fn bind<'p>(&self, params: &'p [&dyn ToParam]) -> Vec<Param<'p>> {
        self.space
            .map(Param::Int)
            .into_iter()
            .chain(params.iter().map(|param| param.to_param()))
            .collect()
    }
}
