//! Keeps PostgreSQL's planner on the right indexes.
//!
//! Every index starts with the space. If the planner estimates a space to be tiny, it picks any index and scans the
//! whole space. It makes that estimate for every space or table that has grown since the last `ANALYZE`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::pool::Access;
use super::transaction::PostgresTransaction;
use super::{Postgres, quoted};
use crate::Result;
use crate::store::Db;

/// A generic plan assumes a typical space, where a custom plan would assume that a new space is empty. The cost per row
/// favours the most selective index. Joins use index lookups, as in SQLite, because a hash join would scan the space.
pub(super) const SETTINGS: &str = "SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off;
    SET LOCAL enable_bitmapscan = off; SET LOCAL cpu_tuple_cost = 10; SET LOCAL random_page_cost = 1;
    SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL enable_material = off;
    SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0";

const ROWS_BETWEEN_CHECKS: u64 = 500;
const OWN_TABLES: &str =
    "relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')";

/// Rows changed since the tables' sizes were last checked.
#[derive(Default)]
pub(super) struct Growth(AtomicU64);

impl Postgres {
    /// Runs `ANALYZE` when needed. Autovacuum takes at least a minute, which is too late for an import.
    pub(super) fn keep_statistics_fresh(&self, changed_rows: u64) {
        if self.growth.0.fetch_add(changed_rows, Ordering::Relaxed) + changed_rows
            < ROWS_BETWEEN_CHECKS
        {
            return;
        }
        self.growth.0.store(0, Ordering::Relaxed);
        // The write is already committed, so an error here must not be reported as its failure.
        let _ = self.begin(Access::Write, Duration::ZERO).and_then(|transaction| {
            let doubled = "pg_relation_size(oid) / current_setting('block_size')::bigint > 2 * relpages::bigint + 2";
            analyze(&transaction, doubled)?;
            transaction.finish()
        });
    }
}

pub(super) fn analyze_all(transaction: &PostgresTransaction<'_>) -> Result<()> {
    analyze(transaction, "true")
}

fn analyze(transaction: &PostgresTransaction<'_>, condition: &str) -> Result<()> {
    let sql =
        format!("SELECT relname FROM pg_class WHERE CASE WHEN {OWN_TABLES} THEN {condition} END");
    let tables = Db::new(transaction).rows(&sql, &[], |row| row.get(0).map(quoted))?;
    if tables.is_empty() {
        return Ok(());
    }
    let sample = "SET LOCAL default_statistics_target = 20";
    transaction.script(&format!(
        "{sample}; ANALYZE (SKIP_LOCKED) {}",
        tables.join(", ")
    ))
}

/// Disables statistics on text and values derived from it, because erasure cannot reach their samples. Kinds and
/// indexed hashes keep theirs, since plans need them. Threads have none, because one long thread would distort every
/// estimate.
pub(super) fn configure_columns(transaction: &PostgresTransaction<'_>) -> Result<()> {
    let sql = format!(
        "SELECT relname, attname FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
         WHERE {OWN_TABLES} AND attnum > 0 AND NOT attisdropped AND (attname IN ('space', 'thread')
             OR atttypid IN ('text'::regtype, 'varbit'::regtype) AND attname <> 'kind'
             OR atttypid = 'bytea'::regtype
                AND NOT EXISTS (SELECT 1 FROM pg_index WHERE indrelid = attrelid AND attnum = ANY(indkey)))"
    );
    let changes = Db::new(transaction).rows(&sql, &[], |row| {
        let table = row.get(0)?;
        let column = row.get(1)?;
        // With this, a plan assumes the largest space.
        let setting = if column == "space" {
            "(n_distinct = 1)"
        } else {
            "STATISTICS 0"
        };
        Ok(format!(
            "ALTER TABLE {} ALTER {} SET {setting};",
            quoted(table),
            quoted(column)
        ))
    })?;
    transaction.script(&changes.concat())
}
