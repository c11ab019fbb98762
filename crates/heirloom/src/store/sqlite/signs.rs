//! Nearest vectors by their sign bits, in blocks that a cold process can scan.
//!
//! A passage's number fixes its slot, and blocks are padded to full length, so that a write changes one page.
//! A slot is a byte that says whether it is in use, then one bit a dimension.

use std::collections::{BTreeMap, BinaryHeap, HashSet};

use crate::store::{Db, VectorSet};
use crate::{Error, Result};

pub(super) const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS sign_blocks (
    space BIGINT NOT NULL, model BIGINT NOT NULL, block BIGINT NOT NULL, slots BYTEA NOT NULL,
    PRIMARY KEY (space, model, block))";

const SLOTS: i64 = 1024;

pub(super) fn add(db: Db<'_>, set: VectorSet, vectors: &[(i64, &[i8])]) -> Result<()> {
    write_slots(db, set, vectors.iter().map(|(passage, vector)| (*passage, slot(set, vector.iter().map(|x| *x > 0)))))
}

pub(super) fn remove(db: Db<'_>, set: VectorSet, passages: Option<&[i64]>) -> Result<()> {
    match passages {
        Some(passages) => write_slots(db, set, passages.iter().map(|passage| (*passage, vec![0; slot_bytes(set)]))),
        None => {
            db.execute("DELETE FROM sign_blocks WHERE space = $1 AND model = $2", &[&set.space, &set.model]).map(drop)
        }
    }
}

pub(super) fn nearest(
    db: Db<'_>,
    set: VectorSet,
    query: &[f32],
    count: usize,
    among: Option<&HashSet<i64>>,
) -> Result<Vec<i64>> {
    let query = slot(set, query.iter().map(|x| *x > 0.0));
    let mut best = BinaryHeap::<(u32, i64)>::with_capacity(count + 1);
    db.each(
        "SELECT block, slots FROM sign_blocks WHERE space = $1 AND model = $2",
        &[&set.space, &set.model],
        |row| {
            let slots = row.get::<&[u8]>(1)?.chunks_exact(query.len());
            for (passage, slot) in (row.get::<i64>(0)? * SLOTS..).zip(slots).filter(|(_, slot)| slot[0] != 0) {
                let entry = (differing_bits(&slot[1..], &query[1..]), passage);
                let is_better = best.len() < count || best.peek().is_some_and(|worst| entry < *worst);
                if is_better && among.is_none_or(|among| among.contains(&passage)) {
                    best.push(entry);
                    if best.len() > count {
                        best.pop();
                    }
                }
            }
            Ok(())
        },
    )?;
    Ok(best.into_iter().map(|(_, passage)| passage).collect())
}

/// The bits fill whole words.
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

fn differing_bits(a: &[u8], b: &[u8]) -> u32 {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    words.map(|(a, b)| (u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)).count_ones()).sum()
}

fn write_slots(db: Db<'_>, set: VectorSet, slots: impl Iterator<Item = (i64, Vec<u8>)>) -> Result<()> {
    let mut by_block = BTreeMap::<i64, Vec<(usize, Vec<u8>)>>::new();
    for (passage, slot) in slots {
        by_block.entry(passage / SLOTS).or_default().push(((passage % SLOTS) as usize, slot));
    }
    let width = slot_bytes(set);
    for (block, slots) in by_block {
        let sql = "SELECT slots FROM sign_blocks WHERE space = $1 AND model = $2 AND block = $3";
        let stored: Option<Vec<u8>> = db.column(sql, &[&set.space, &set.model, &block])?.pop();
        let mut bytes = stored.unwrap_or_else(|| vec![0; width * SLOTS as usize]);
        for (index, slot) in slots {
            let place = bytes.get_mut(index * width..(index + 1) * width);
            place.ok_or_else(|| Error::corrupt("a block of vectors is short"))?.copy_from_slice(&slot);
        }
        let sql = "INSERT INTO sign_blocks (space, model, block, slots) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (space, model, block) DO UPDATE SET slots = excluded.slots";
        db.execute(sql, &[&set.space, &set.model, &block, &bytes])?;
    }
    Ok(())
}
