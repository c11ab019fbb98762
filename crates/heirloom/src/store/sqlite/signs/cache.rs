//! Caches the blocks of large vector sets, since reading them from SQLite takes ten times as long as scanning them.

use std::sync::{Arc, Mutex, PoisonError};

use super::{SLOTS, read_block};
use crate::Result;
use crate::store::{Db, VectorSet};

/// About five million vectors of the default model.
const MOST_BYTES: usize = 256 << 20;
/// A hook seldom searches a set more often, and would gain nothing from filling the cache.
const UNCACHED_SEARCHES: u64 = 4;

#[derive(Clone)]
pub(super) struct Block {
    pub first_passage: i64,
    stamp: i64,
    pub slots: Arc<Vec<u8>>,
}

impl Block {
    pub fn new(first_passage: i64, stamp: i64, slots: Vec<u8>) -> Self {
        Self {
            first_passage,
            stamp,
            slots: Arc::new(slots),
        }
    }
}

struct CachedSet {
    set: VectorSet,
    searches: u64,
    blocks: Arc<[Block]>,
}

/// An LRU cache, with the most recently searched set last.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<CachedSet>>);

impl Cache {
    /// The set's blocks as this transaction sees them, or `None` if they are not worth caching.
    pub(super) fn blocks(&self, db: Db<'_>, set: VectorSet) -> Result<Option<Arc<[Block]>>> {
        let (searches, known) = match self.sets().iter().find(|cached| cached.set == set) {
            Some(cached) => (cached.searches, cached.blocks.clone()),
            None => (0, Arc::default()),
        };
        if searches < UNCACHED_SEARCHES {
            return Ok(self.keep_none(set));
        }
        let sql = "SELECT block, stamp FROM sign_blocks INDEXED BY sign_blocks_by_stamp
                   WHERE space = $1 AND model = $2 ORDER BY block";
        let stamps: Vec<(i64, i64)> = db.rows(sql, &[&set.space, &set.model], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        if stamps.len() * SLOTS as usize * super::slot_bytes(set) > MOST_BYTES {
            return Ok(self.keep_none(set));
        }
        let current = |(block, stamp): (i64, i64)| {
            let first_passage = block * SLOTS;
            match known.binary_search_by_key(&first_passage, |known| known.first_passage) {
                Ok(at) if known[at].stamp == stamp => Ok(known[at].clone()),
                _ => Ok(Block::new(
                    first_passage,
                    stamp,
                    read_block(db, set, block)?,
                )),
            }
        };
        let blocks: Arc<[Block]> = stamps.into_iter().map(current).collect::<Result<_>>()?;
        self.keep(set, blocks.clone());
        Ok(Some(blocks))
    }

    /// Records that the set was searched, without caching its blocks.
    fn keep_none(&self, set: VectorSet) -> Option<Arc<[Block]>> {
        self.keep(set, Arc::new([]));
        None
    }

    fn keep(&self, set: VectorSet, blocks: Arc<[Block]>) {
        let mut sets = self.sets();
        let old = sets.iter().position(|cached| cached.set == set);
        let searches = 1 + old.map_or(0, |at| sets.remove(at).searches);
        sets.push(CachedSet {
            set,
            searches,
            blocks,
        });
        while sets
            .iter()
            .flat_map(|cached| cached.blocks.iter())
            .map(|block| block.slots.len())
            .sum::<usize>()
            > MOST_BYTES
        {
            sets.remove(0);
        }
    }

    fn sets(&self) -> std::sync::MutexGuard<'_, Vec<CachedSet>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use crate::store::Settings;
    use crate::store::{Depth, Store, VectorSet};

    #[test]
    fn a_large_set_follows_what_another_process_writes() {
        let folder = tempfile::tempdir().unwrap();
        let [reader, writer] =
            [(); 2].map(|()| Store::open(&folder.path().join("db"), &Settings::default()).unwrap());
        let set = VectorSet {
            space: 1,
            model: 1,
            dimensions: 64,
        };
        let mut random = fastrand::Rng::with_seed(8);
        let vectors: Vec<Vec<i8>> = (0..23_000)
            .map(|_| (0..64).map(|_| random.i8(..)).collect())
            .collect();
        let numbered: Vec<(i64, &[i8])> = (0..).zip(vectors.iter().map(Vec::as_slice)).collect();
        let add = |vectors| {
            writer
                .write(|db| db.transaction.add_vectors(set, vectors))
                .unwrap()
        };
        let finds = |passage: i64| {
            let query: Vec<f32> = vectors[passage as usize]
                .iter()
                .map(|x| f32::from(*x))
                .collect();
            reader
                .read(|db| {
                    db.transaction.nearest(
                        set,
                        &query,
                        Depth {
                            wanted: 3,
                            spare: 0,
                        },
                        None,
                    )
                })
                .unwrap()
                .contains(&passage)
        };
        add(&numbered[..22_000]);
        assert_eq!(
            [5, 9_000, 21_999, 22_000, 22_999].map(finds),
            [true, true, true, false, false]
        );

        add(&numbered[22_000..]);
        writer
            .write(|db| db.transaction.remove_vectors(set, Some(&[9_000])))
            .unwrap();
        assert_eq!(
            [5, 9_000, 22_000, 22_999].map(finds),
            [true, false, true, true]
        );
    }
}
