//! Copying every table from one store to another, whatever tables the schema has.

use sha2::{Digest, Sha256};

use super::schema::{Table, tables};
use super::value::{Cell, Param};
use super::{Db, Store, VectorSet};
use crate::{Error, ErrorCode, Result};

const VECTORS_AT_ONCE: usize = 4096;

/// The count and an order-independent checksum of a table's rows.
#[derive(Debug, Default, PartialEq)]
struct Fingerprint {
    rows: u64,
    sum_of_hashes: u128,
}

impl Store {
    /// Copies one snapshot in one transaction, and returns the number of rows. `result` may read the copy.
    pub fn copy_to<T>(
        &self,
        target: &Store,
        result: impl FnOnce(Db<'_>, u64) -> Result<T>,
    ) -> Result<T> {
        // Check before locking, so that a target that is in use is not blocked.
        target.read(|to| check_empty(to, target))?;
        target.write(|to| {
            to.transaction.lift_time_limit()?;
            to.transaction.lock_store()?;
            check_empty(to, target)?;
            to.execute("DELETE FROM counters", &[])?;
            let expected = self.read(|from| {
                from.transaction.lift_time_limit()?;
                if is_empty(from)? {
                    let message = format!("{} holds nothing to copy", self.location());
                    return Err(Error::new(ErrorCode::NotFound, message)
                        .with_hint("name the source with `--db`"));
                }
                index_vectors(from, to)?;
                tables()
                    .iter()
                    .map(|table| copy_table(from, to, table))
                    .collect::<Result<Vec<_>>>()
            })?;
            tables()
                .iter()
                .zip(&expected)
                .try_for_each(|(table, expected)| verify(to, table, expected))?;
            result(to, expected.iter().map(|table| table.rows).sum())
        })
    }
}

/// Ignores the store-wide counters, which remain after every space is erased.
fn is_empty(db: Db<'_>) -> Result<bool> {
    for table in tables().iter().filter(|table| table.name != "counters") {
        if !db
            .rows(
                &format!("SELECT 1 FROM {} LIMIT 1", table.name),
                &[],
                |_| Ok(()),
            )?
            .is_empty()
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn check_empty(db: Db<'_>, store: &Store) -> Result<()> {
    if is_empty(db)? {
        return Ok(());
    }
    let message = format!("{} is not empty, and was left untouched", store.location());
    Err(Error::new(ErrorCode::Conflict, message)
        .with_hint("copy to a new store, or add one space to this one with `heirloom export` and `heirloom import`"))
}

fn copy_table(from: Db<'_>, to: Db<'_>, table: &Table) -> Result<Fingerprint> {
    let placeholders: Vec<String> = (1..=table.columns.len()).map(|n| format!("${n}")).collect();
    let sql = format!(
        "INSERT INTO {} ({}) VALUES ({})",
        table.name,
        table.columns.join(", "),
        placeholders.join(", ")
    );
    read_table(from, table, |cells| {
        to.transaction
            .insert(&sql, &cells.iter().map(param).collect::<Vec<_>>())
    })
}

fn verify(to: Db<'_>, table: &Table, expected: &Fingerprint) -> Result<()> {
    let found = read_table(to, table, |_| Ok(()))?;
    if found == *expected {
        return Ok(());
    }
    let name = &table.name;
    let sent = expected.rows;
    let stored = found.rows;
    let message = format!(
        "the copy of `{name}` differs from the original ({sent} rows sent, {stored} stored)"
    );
    Err(Error::new(ErrorCode::Corrupt, message)
        .with_hint("nothing was copied; run `heirloom doctor` on both stores"))
}

fn read_table(
    db: Db<'_>,
    table: &Table,
    mut visit: impl FnMut(&[Cell<'_>]) -> Result<()>,
) -> Result<Fingerprint> {
    let mut fingerprint = Fingerprint::default();
    db.each(
        &format!("SELECT {} FROM {}", table.columns.join(", "), table.name),
        &[],
        |row| {
            fingerprint.rows += 1;
            fingerprint.sum_of_hashes = fingerprint.sum_of_hashes.wrapping_add(hash(row.0));
            visit(row.0)
        },
    )?;
    Ok(fingerprint)
}

/// The vector index is specific to each database, so it is rebuilt instead of copied.
fn index_vectors(from: Db<'_>, to: Db<'_>) -> Result<()> {
    let sets = from.rows("SELECT space, num, dimensions FROM models", &[], |row| {
        Ok(VectorSet {
            space: row.get(0)?,
            model: row.get(1)?,
            dimensions: row.get(2)?,
        })
    })?;
    let sql = "SELECT passage, vector FROM vectors WHERE space = $1 AND model = $2 AND passage > $3
               ORDER BY passage LIMIT $4";
    for set in sets {
        let mut after = Some(0_i64);
        while let Some(last) = after {
            let batch: Vec<(i64, Vec<i8>)> = from.rows(
                sql,
                &[&set.space, &set.model, &last, &VECTORS_AT_ONCE],
                |row| {
                    Ok((
                        row.get(0)?,
                        row.get::<&[u8]>(1)?
                            .iter()
                            .map(|byte| byte.cast_signed())
                            .collect(),
                    ))
                },
            )?;
            let vectors: Vec<(i64, &[i8])> = batch
                .iter()
                .map(|(passage, vector)| (*passage, &vector[..]))
                .collect();
            to.transaction.add_vectors(set, &vectors)?;
            after = batch.last().map(|(passage, _)| *passage);
        }
    }
    Ok(())
}

pub(super) fn param<'a>(cell: &Cell<'a>) -> Param<'a> {
    match *cell {
        Cell::Null => Param::Null,
        Cell::Int(n) => Param::Int(n),
        Cell::Real(x) => Param::Real(x),
        Cell::Text(text) => Param::Text(text.into()),
        Cell::Blob(bytes) => Param::Blob(bytes),
    }
}

fn hash(cells: &[Cell<'_>]) -> u128 {
    let mut hasher = Sha256::new();
    let mut add = |tag: u8, bytes: &[u8]| {
        hasher.update([tag]);
        hasher.update(bytes.len().to_le_bytes());
        hasher.update(bytes);
    };
    for cell in cells {
        match *cell {
            Cell::Null => add(0, &[]),
            Cell::Int(n) => add(1, &n.to_le_bytes()),
            // SQLite stores -0 as 0, which the addition mirrors.
            Cell::Real(x) => add(2, &(x + 0.0).to_le_bytes()),
            Cell::Text(text) => add(3, text.as_bytes()),
            Cell::Blob(bytes) => add(4, bytes),
        }
    }
    hasher
        .finalize()
        .iter()
        .take(16)
        .fold(0, |hash, byte| hash << 8 | u128::from(*byte))
}

impl Db<'_> {
    pub fn count_spaces(&self) -> Result<u64> {
        self.value("SELECT COUNT(*) FROM spaces", &[])
    }

    pub fn count_all_items(&self) -> Result<u64> {
        self.value("SELECT COUNT(*) FROM items", &[])
    }
}
