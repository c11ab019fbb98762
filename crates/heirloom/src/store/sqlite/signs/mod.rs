//! Nearest vectors by their sign bits, in blocks that a cold process can scan.
//!
//! A passage's number fixes its slot, and blocks are padded, so that a write seldom changes more than the page of its
//! slot. A slot is a byte that says whether it is in use, then one bit a dimension.

mod cache;
mod scan;
mod weights;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hasher};

pub(super) use cache::Cache;
use scan::Scan;

use crate::store::backend::LARGEST_PLAIN_SCAN;
use crate::store::{Any, Db, Depth, VectorSet};
use crate::{Error, Result};

/// `stamp` changes whenever `slots` does, so a cached block can be validated from the index alone.
pub(super) const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS sign_blocks (
        space BIGINT NOT NULL, model BIGINT NOT NULL, block BIGINT NOT NULL, stamp BIGINT NOT NULL,
        slots BYTEA NOT NULL, PRIMARY KEY (space, model, block));
    CREATE INDEX IF NOT EXISTS sign_blocks_by_stamp ON sign_blocks (space, model, block, stamp)";

const SLOTS: i64 = 1024;
/// A block doubles from this size as it fills, so that a small space stays small.
const FIRST_SLOTS: usize = 32;

pub(super) fn add(db: Db<'_>, set: VectorSet, vectors: &[(i64, &[i8])]) -> Result<()> {
    write_slots(
        db,
        set,
        vectors
            .iter()
            .map(|(passage, vector)| (*passage, slot(set, vector.iter().map(|x| *x > 0)))),
    )
}

pub(super) fn remove(db: Db<'_>, set: VectorSet, passages: Option<&[i64]>) -> Result<()> {
    match passages {
        Some(passages) => write_slots(
            db,
            set,
            passages
                .iter()
                .map(|passage| (*passage, vec![0; slot_bytes(set)])),
        ),
        None => db
            .execute(
                "DELETE FROM sign_blocks WHERE space = $1 AND model = $2",
                &[&set.space, &set.model],
            )
            .map(drop),
    }
}

pub(super) fn nearest(
    db: Db<'_>,
    cache: &Cache,
    set: VectorSet,
    query: &[f32],
    depth: Depth,
    among: Option<&HashSet<i64>>,
) -> Result<Vec<i64>> {
    let sql = "SELECT COALESCE(MAX(block), 0) FROM sign_blocks WHERE space = $1 AND model = $2";
    let full_blocks: i64 = db.value(sql, &[&set.space, &set.model])?;
    let is_large = full_blocks * SLOTS > LARGEST_PLAIN_SCAN as i64;
    let is_crowded = is_large && among.is_none_or(|among| among.len() > LARGEST_PLAIN_SCAN);
    let mut scan = Scan::new(
        slot(set, query.iter().map(|x| *x > 0.0)),
        depth.count(),
        among,
    );
    if is_crowded {
        scan.weigh_by(query, depth.wanted + depth.spare / 8);
    }
    let wanted: BTreeSet<i64> = match among {
        Some(among) => among.iter().map(|passage| passage / SLOTS).collect(),
        None => (0..=full_blocks).collect(),
    };
    if is_large && let Some(blocks) = cache.blocks(db, set)? {
        let mut blocks = blocks.to_vec();
        blocks.retain(|block| wanted.contains(&(block.first_passage / SLOTS)));
        return Ok(scan.over_all_cores(&blocks).best());
    }
    let sql =
        "SELECT block, slots FROM sign_blocks WHERE space = $1 AND model = $2 AND block = ANY($3)";
    let wanted = Vec::from_iter(wanted);
    db.each(sql, &[&set.space, &set.model, &Any(&wanted)], |row| {
        scan.read(row.get::<i64>(0)? * SLOTS, row.get(1)?);
        Ok(())
    })?;
    Ok(scan.best())
}

/// The size of a slot, with the bits padded to whole machine words.
fn slot_bytes(set: VectorSet) -> usize {
    1 + set.dimensions.div_ceil(64) * 8
}

fn slot(set: VectorSet, signs: impl Iterator<Item = bool>) -> Vec<u8> {
    let mut slot = vec![0; slot_bytes(set)];
    slot[0] = 1;
    for (n, positive) in signs.take(set.dimensions).enumerate() {
        slot[1 + n / 8] |= u8::from(positive) << (n % 8);
    }
    slot
}

fn read_block(db: Db<'_>, set: VectorSet, block: i64) -> Result<Vec<u8>> {
    let sql = "SELECT slots FROM sign_blocks WHERE space = $1 AND model = $2 AND block = $3";
    Ok(db
        .column(sql, &[&set.space, &set.model, &block])?
        .pop()
        .unwrap_or_default())
}

fn write_slots(
    db: Db<'_>,
    set: VectorSet,
    slots: impl Iterator<Item = (i64, Vec<u8>)>,
) -> Result<()> {
    let mut by_block = BTreeMap::<i64, Vec<(usize, Vec<u8>)>>::new();
    for (passage, slot) in slots {
        by_block
            .entry(passage / SLOTS)
            .or_default()
            .push(((passage % SLOTS) as usize, slot));
    }
    let width = slot_bytes(set);
    for (block, slots) in by_block {
        let mut bytes = read_block(db, set, block)?;
        if !bytes.len().is_multiple_of(width) {
            return Err(Error::corrupt("a block of vectors is short"));
        }
        for (index, slot) in slots {
            bytes.resize(
                bytes
                    .len()
                    .max(width * (index + 1).next_power_of_two().max(FIRST_SLOTS)),
                0,
            );
            bytes[index * width..][..width].copy_from_slice(&slot);
        }
        let sql = "INSERT INTO sign_blocks (space, model, block, stamp, slots) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (space, model, block) DO UPDATE SET stamp = excluded.stamp, slots = excluded.slots";
        db.execute(
            sql,
            &[&set.space, &set.model, &block, &stamp(&bytes), &bytes],
        )?;
    }
    Ok(())
}

/// Uses a hash, because a counter could repeat after a rollback or a restore. Any hash function will do.
fn stamp(slots: &[u8]) -> i64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(slots);
    hasher.finish().cast_signed()
}
