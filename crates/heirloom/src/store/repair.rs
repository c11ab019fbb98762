//! Clears derived data, and copies the remaining data out of a damaged file.

use super::copy::param;
use super::schema::{Table, tables};
use super::value::Cell;
use super::{Db, SpaceDb, Store, VectorSet};
use crate::{Error, ErrorCode, Result};

/// Derived tables that are repaired in place, because callers know edges by number and a job may be running.
const REPAIRED_IN_PLACE: &[&str] = &["edges", "jobs"];
/// These must be copied completely. Otherwise numbers would be reused, or a server would stop asking for tokens.
const ESSENTIAL: &[&str] = &["counters", "grants", "spaces", "tokens"];

/// Run in this order. Filing the facts afterwards adds any missing edges.
const REPAIR_STATEMENTS: &[&str] = &[
    "DELETE FROM jobs WHERE space = $1 AND model <> 0",
    // Resets totals and progress markers. The counters that allocate numbers are kept.
    "DELETE FROM counters WHERE space = $1 AND (name LIKE 'indexed %' OR name LIKE 'linked%' OR name LIKE '% queued for %')",
    "DELETE FROM edges WHERE space = $1 AND NOT (
         EXISTS (SELECT 1 FROM items WHERE items.space = $1 AND items.num = edges.item)
         AND EXISTS (SELECT 1 FROM entities WHERE entities.space = $1 AND entities.num = edges.subject)
         AND EXISTS (SELECT 1 FROM entities WHERE entities.space = $1 AND entities.num = edges.object))",
    "UPDATE entities SET parent = NULL, root = num WHERE space = $1
     AND NOT EXISTS (SELECT 1 FROM entities AS kept WHERE kept.space = $1 AND kept.num = entities.root)",
    "UPDATE edges SET
         subject_root = (SELECT root FROM entities WHERE entities.space = $1 AND entities.num = edges.subject),
         object_root = (SELECT root FROM entities WHERE entities.space = $1 AND entities.num = edges.object)
     WHERE space = $1",
    "UPDATE entities SET
         edges_out = (SELECT COUNT(*) FROM edges
                      WHERE edges.space = $1 AND subject_root = entities.root AND subject = entities.num),
         edges_in = (SELECT COUNT(*) FROM edges
                     WHERE edges.space = $1 AND object_root = entities.root AND object = entities.num)
     WHERE space = $1",
];

impl SpaceDb<'_> {
    /// Deletes the space's index and its rows in `facts`. The caller must read the facts' analyses first.
    pub fn clear_derived(&self) -> Result<()> {
        self.sql.transaction.lift_time_limit()?;
        // By number, since the list of models may be what is damaged.
        for model in 1..=self.counter("models")? {
            self.sql.transaction.remove_vectors(
                VectorSet {
                    space: self.id,
                    model,
                    dimensions: 0,
                },
                None,
            )?;
        }
        for table in tables()
            .iter()
            .filter(|table| table.is_derived() || table.name == "facts")
        {
            self.sql
                .execute(&format!("DELETE FROM {} WHERE space = $1", table.name), &[])?;
        }
        REPAIR_STATEMENTS
            .iter()
            .try_for_each(|sql| self.sql.execute(sql, &[]).map(drop))
    }

    /// The numbers of all items, in order.
    pub fn all_numbers(&self) -> Result<Vec<i64>> {
        self.sql
            .column("SELECT num FROM items WHERE space = $1 ORDER BY num", &[])
    }
}

impl Store {
    /// Copies all non-derived data into an empty store, without using any index. Fails if a row cannot be read.
    pub fn carry_over_to(&self, target: &Store) -> Result<()> {
        self.copy_readable(target, |table| !REPAIRED_IN_PLACE.contains(&table))
    }

    /// Like `carry_over_to`, but skips the rows that cannot be read.
    pub fn salvage_to(&self, target: &Store) -> Result<()> {
        self.copy_readable(target, |table| ESSENTIAL.contains(&table))
    }

    fn copy_readable(&self, target: &Store, must_be_whole: fn(&str) -> bool) -> Result<()> {
        let mut tables: Vec<&Table> = tables()
            .iter()
            .filter(|table| !table.is_derived())
            .collect();
        // Essential tables go first, since an encrypted file cannot be read past its first error.
        tables.sort_by_key(|table| !must_be_whole(&table.name));
        target.write(|to| {
            for table in tables {
                if self.copy_rows(to, table, "")? {
                    continue;
                }
                if must_be_whole(&table.name) {
                    let store = self.location();
                    let name = &table.name;
                    let message = format!("{store} is damaged in `{name}`, and was left as it is");
                    return Err(Error::new(ErrorCode::Corrupt, message)
                        .with_hint("keep it, and restore a backup"));
                }
                // Copies the rows after a damaged page, in tables that have row ids.
                self.copy_rows(to, table, "ORDER BY rowid DESC")?;
            }
            Ok(())
        })
    }

    /// Returns false if it stopped at damage in this store.
    fn copy_rows(&self, to: Db<'_>, Table { name, columns }: &Table, order: &str) -> Result<bool> {
        let values = Vec::from_iter((1..=columns.len()).map(|n| format!("${n}"))).join(", ");
        let insert = format!("INSERT INTO {name} VALUES ({values})");
        let columns = columns.join(", ");
        let copied = self.read(|from| {
            from.each(
                &format!("SELECT {columns} FROM {name} {order}"),
                &[],
                |row| {
                    // Valid text has no NUL, but the lost end of a page reads as zeros.
                    if row
                        .0
                        .iter()
                        .any(|cell| matches!(cell, Cell::Text(text) if text.ends_with('\0')))
                    {
                        return Err(Error::corrupt("a row is cut short"));
                    }
                    to.transaction
                        .insert(&insert, &Vec::from_iter(row.0.iter().map(param)))
                },
            )
        });
        match copied {
            Err(error) if matches!(error.code, ErrorCode::Corrupt | ErrorCode::Internal) => {
                Ok(false)
            }
            copied => copied.map(|()| true),
        }
    }
}
