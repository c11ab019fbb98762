//! Finds the nearest vectors by their sign bits, as on SQLite, so that both databases pick the same candidates.
//!
//! Every vector set is in the table `signs`, and a small set is scanned in full. A large set also gets its own table
//! with an HNSW index, called its graph here. Graphs are never shared, so one space cannot crowd out another's results.

use std::collections::HashSet;

use super::transaction::PostgresTransaction;
use super::value::Value;
use crate::Result;
use crate::store::backend::LARGEST_PLAIN_SCAN;
use crate::store::{Any, Db, VectorSet};

pub(super) const SCHEMA: &str = "CREATE TABLE signs (
    space BIGINT NOT NULL, model BIGINT NOT NULL, passage BIGINT NOT NULL, bits VARBIT NOT NULL,
    PRIMARY KEY (space, model, passage))";

/// An index entry must fit in a page, so a graph uses only the first 16,384 dimensions.
const LONGEST_GRAPH_BYTES: usize = 2048;
/// The factor by which to over-fetch from a graph when a filter will drop some results.
const FILTER_ALLOWANCE: usize = 4;

pub(super) fn add(
    transaction: &PostgresTransaction<'_>,
    set: VectorSet,
    vectors: &[(i64, &[i8])],
) -> Result<()> {
    if vectors.is_empty() {
        return Ok(());
    }
    let db = Db::new(transaction);
    let passages = Vec::from_iter(vectors.iter().map(|(passage, _)| *passage));
    let signs = vectors
        .iter()
        .map(|(_, vector)| Value::Bits(bits(set, vector.iter().map(|x| *x > 0))));
    transaction.change(
        "INSERT INTO signs (space, model, passage, bits) SELECT $1, $2, unnest($3), unnest($4)",
        vec![
            Value::Int(set.space),
            Value::Int(set.model),
            list(&passages),
            Value::List(signs.collect()),
        ],
    )?;
    if has_graph(db, set)? {
        let sql = format!(
            "INSERT INTO {} {} AND passage = ANY($1)",
            graph(set),
            graph_rows(set)
        );
        return db.execute(&sql, &[&Any(&passages)]).map(drop);
    }
    let sql = "SELECT COUNT(*) > $3 AND has_schema_privilege(current_schema(), 'CREATE')
               FROM signs WHERE space = $1 AND model = $2";
    // Passages are numbered from 1, so a low last number shows that the set is small without counting it.
    let last = "SELECT MAX(passage) FROM signs WHERE space = $1 AND model = $2";
    let may_be_large =
        db.value::<i64>(last, &[&set.space, &set.model])? > LARGEST_PLAIN_SCAN as i64;
    if may_be_large && db.value(sql, &[&set.space, &set.model, &LARGEST_PLAIN_SCAN])? {
        build_graph(transaction, set)?;
    }
    Ok(())
}

pub(super) fn remove(
    transaction: &PostgresTransaction<'_>,
    set: VectorSet,
    passages: Option<&[i64]>,
) -> Result<()> {
    let db = Db::new(transaction);
    let Some(passages) = passages else {
        transaction.script(&format!("DROP TABLE IF EXISTS {}", graph(set)))?;
        return db
            .execute(
                "DELETE FROM signs WHERE space = $1 AND model = $2",
                &[&set.space, &set.model],
            )
            .map(drop);
    };
    if has_graph(db, set)? {
        db.execute(
            &format!("DELETE FROM {} WHERE passage = ANY($1)", graph(set)),
            &[&Any(passages)],
        )?;
    }
    let sql = "DELETE FROM signs WHERE space = $1 AND model = $2 AND passage = ANY($3)";
    db.execute(sql, &[&set.space, &set.model, &Any(passages)])
        .map(drop)
}

pub(super) fn nearest(
    transaction: &PostgresTransaction<'_>,
    set: VectorSet,
    query: &[f32],
    count: usize,
    among: Option<&HashSet<i64>>,
) -> Result<Vec<i64>> {
    let query = bits(set, query.iter().map(|x| *x > 0.0));
    if among.is_none_or(|among| among.len() > LARGEST_PLAIN_SCAN)
        && has_graph(Db::new(transaction), set)?
    {
        let asked = if among.is_some() {
            count.saturating_mul(FILTER_ALLOWANCE)
        } else {
            count
        };
        let mut found = walk_graph(transaction, set, &query, asked)?;
        found.retain(|passage| among.is_none_or(|among| among.contains(passage)));
        // The HNSW index may return too few rows, because of filters, erasures or an older snapshot.
        if found.len() >= count {
            found.truncate(count);
            return Ok(found);
        }
    }
    let filter = if among.is_some() {
        "AND passage = ANY($5)"
    } else {
        ""
    };
    let sql = format!(
        "SELECT passage FROM signs WHERE space = $1 AND model = $2 {filter}
         ORDER BY bits OPERATOR({}.<~>) $3, passage LIMIT $4",
        transaction.store.pgvector
    );
    let mut values = vec![
        Value::Int(set.space),
        Value::Int(set.model),
        Value::Bits(query),
        limit(count),
    ];
    values.extend(among.map(list));
    passages(transaction, &sql, values)
}

/// Reports a fault if some vectors are missing from the index.
pub(super) fn fault(db: Db<'_>) -> Result<Option<String>> {
    let sql = "SELECT COUNT(*) FROM vectors FULL JOIN signs USING (space, model, passage)
               WHERE vectors.space IS NULL OR signs.space IS NULL";
    let strays: i64 = db.value(sql, &[])?;
    Ok((strays > 0).then(|| format!("the vectors and their index differ in {strays} rows")))
}

/// Searches the HNSW index. Returns the nearest first.
fn walk_graph(
    transaction: &PostgresTransaction<'_>,
    set: VectorSet,
    query: &[u8],
    count: usize,
) -> Result<Vec<i64>> {
    let graph = graph(set);
    let pgvector = &transaction.store.pgvector;
    let breadth = count.saturating_mul(2).clamp(200, 1000);
    // A writer may be dropping the graph, while this snapshot still has the signs.
    if !transaction.attempt(&format!(
        "LOCK TABLE {graph} IN ACCESS SHARE MODE NOWAIT;
         SET LOCAL hnsw.ef_search = {breadth}; SET LOCAL hnsw.iterative_scan = relaxed_order"
    ))? {
        return Ok(Vec::new());
    }
    let sql =
        format!("SELECT passage FROM {graph} ORDER BY bits OPERATOR({pgvector}.<~>) $1 LIMIT $2");
    passages(
        transaction,
        &sql,
        vec![
            Value::Bits(query[..graph_bytes(set)].to_vec()),
            limit(count),
        ],
    )
}

fn build_graph(transaction: &PostgresTransaction<'_>, set: VectorSet) -> Result<()> {
    let graph = graph(set);
    let pgvector = &transaction.store.pgvector;
    // A parallel build needs more shared memory than a container has by default.
    transaction.script(&format!(
        "CREATE TABLE {graph} (passage BIGINT PRIMARY KEY, bits BIT({}) NOT NULL);
         ALTER TABLE {graph} ALTER bits SET STATISTICS 0;
         INSERT INTO {graph} {};
         SET LOCAL max_parallel_maintenance_workers = 0;
         CREATE INDEX {graph}_hnsw ON {graph} USING hnsw (bits {pgvector}.bit_hamming_ops)",
        8 * graph_bytes(set),
        graph_rows(set),
    ))
}

fn has_graph(db: Db<'_>, set: VectorSet) -> Result<bool> {
    db.value("SELECT to_regclass($1) IS NOT NULL", &[&graph(set)])
}

fn graph(set: VectorSet) -> String {
    format!("signs_{}_{}", set.space.cast_unsigned(), set.model)
}

fn graph_rows(set: VectorSet) -> String {
    let space = set.space;
    let model = set.model;
    let length = 8 * graph_bytes(set);
    format!(
        "SELECT passage, bits::bit({length}) FROM signs WHERE space = {space} AND model = {model}"
    )
}

fn graph_bytes(set: VectorSet) -> usize {
    set.dimensions.div_ceil(8).min(LONGEST_GRAPH_BYTES)
}

fn bits(set: VectorSet, signs: impl Iterator<Item = bool>) -> Vec<u8> {
    let mut bytes = vec![0; set.dimensions.div_ceil(8)];
    for (n, positive) in signs.take(set.dimensions).enumerate() {
        bytes[n / 8] |= u8::from(positive) << (n % 8);
    }
    bytes
}

fn passages(
    transaction: &PostgresTransaction<'_>,
    sql: &str,
    values: Vec<Value>,
) -> Result<Vec<i64>> {
    let mut found = Vec::new();
    transaction.run(sql, values, &mut |row| {
        row.get(0).map(|passage| found.push(passage))
    })?;
    Ok(found)
}

fn list<'a>(passages: impl IntoIterator<Item = &'a i64>) -> Value {
    Value::List(passages.into_iter().copied().map(Value::Int).collect())
}

fn limit(count: usize) -> Value {
    Value::Int(count.try_into().unwrap_or(i64::MAX))
}
