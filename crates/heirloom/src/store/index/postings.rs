//! For each term, the passages that hold it, packed in blocks.

use std::collections::{BTreeMap, HashMap};

use super::packed::{Block, Packed, Posting};
use crate::Result;
use crate::store::{Any, SpaceDb};

/// The key of the block that is still growing.
const OPEN: i64 = i64::MAX;
/// A full block still fits in one SQLite page's cell.
const BLOCK_BYTES: usize = 800;

impl SpaceDb<'_> {
    /// The postings of those of these terms that have any, each list ordered by passage.
    pub fn postings(&self, terms: &[&str]) -> Result<HashMap<String, Vec<Posting>>> {
        Ok(self
            .packed_postings(terms)?
            .into_iter()
            .map(|(term, packed)| (term, packed.all()))
            .collect())
    }

    pub fn packed_postings(&self, terms: &[&str]) -> Result<HashMap<String, Packed>> {
        let sql = "SELECT term, through, block FROM postings WHERE space = $1 AND term = ANY($2) ORDER BY term, through";
        let mut lists = HashMap::<String, Packed>::new();
        self.sql.each(sql, &[&Any(terms)], |row| {
            lists
                .entry(row.get(0)?)
                .or_default()
                .add_block(row.get(1)?, row.get(2)?)
        })?;
        Ok(lists)
    }

    /// Appends postings of passages that are newer than all indexed ones. Returns the first passage of each new term.
    pub fn append_postings(&self, added: &BTreeMap<String, Vec<Posting>>) -> Result<Vec<i64>> {
        let terms: Vec<&String> = added.keys().collect();
        let sql =
            "SELECT term, block FROM postings WHERE space = $1 AND term = ANY($2) AND through = $3";
        let open = self.sql.rows(sql, &[&Any(&terms), &OPEN], |row| {
            Ok((row.get(0)?, unpack(row.get(1)?)?))
        })?;
        let open: HashMap<String, Vec<Posting>> = open.into_iter().collect();
        for (term, postings) in added {
            let mut block = Block::default();
            for posting in open.get(term).into_iter().flatten().chain(postings) {
                if block.bytes.len() >= BLOCK_BYTES {
                    self.save_block(term, block.last_passage, &block)?;
                    block = Block::default();
                }
                block.push(posting);
            }
            self.save_block(term, OPEN, &block)?;
        }
        Ok(added
            .iter()
            .filter(|(term, _)| !open.contains_key(*term))
            .map(|(_, postings)| postings[0].passage)
            .collect())
    }

    /// Adds postings of passages that are indexed already, and so may belong in any block.
    pub fn insert_postings(&self, added: &BTreeMap<String, Vec<Posting>>) -> Result<()> {
        let sql =
            "SELECT through, block FROM postings WHERE space = $1 AND term = $2 AND through >= $3
                   ORDER BY through LIMIT 1";
        for (term, postings) in added {
            let mut rest = postings.as_slice();
            while let Some(first) = rest.first() {
                let found = self.sql.rows(sql, &[term, &first.passage], |row| {
                    Ok((row.get(0)?, unpack(row.get(1)?)?))
                })?;
                let (through, stored) = found.into_iter().next().unwrap_or((OPEN, Vec::new()));
                let (here, later) =
                    rest.split_at(rest.partition_point(|posting| posting.passage <= through));
                rest = later;
                let mut merged: Vec<&Posting> = stored.iter().chain(here).collect();
                merged.sort_by_key(|posting| posting.passage);
                let mut block = Block::default();
                merged.into_iter().for_each(|posting| block.push(posting));
                self.save_block(term, through, &block)?;
            }
        }
        Ok(())
    }

    pub fn remove_postings(&self, removed: &BTreeMap<String, Vec<Posting>>) -> Result<()> {
        let sql =
            "SELECT through, block FROM postings WHERE space = $1 AND term = $2 AND through >= $3
                   ORDER BY through LIMIT 1";
        for (term, postings) in removed {
            let mut rest = postings.as_slice();
            while let Some(first) = rest.first()
                && let Some((through, bytes)) = self
                    .sql
                    .rows(sql, &[term, &first.passage], |row| {
                        Ok((row.get(0)?, row.get::<Vec<u8>>(1)?))
                    })?
                    .pop()
            {
                let (here, later) =
                    rest.split_at(rest.partition_point(|posting| posting.passage <= through));
                rest = later;
                let (mut stored, mut block) = (unpack(&bytes)?, Block::default());
                stored.retain(|posting| {
                    here.binary_search_by_key(&posting.passage, |gone| gone.passage)
                        .is_err()
                });
                stored.iter().for_each(|posting| block.push(posting));
                self.save_block(term, through, &block)?;
            }
        }
        Ok(())
    }

    fn save_block(&self, term: &str, through: i64, block: &Block) -> Result<()> {
        if block.bytes.is_empty() {
            let sql = "DELETE FROM postings WHERE space = $1 AND term = $2 AND through = $3";
            return self.sql.execute(sql, &[&term, &through]).map(drop);
        }
        let sql = "INSERT INTO postings (space, term, through, block) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (space, term, through) DO UPDATE SET block = excluded.block";
        self.sql.insert(sql, &[&term, &through, &block.bytes])
    }
}

fn unpack(block: &[u8]) -> Result<Vec<Posting>> {
    let mut packed = Packed::default();
    packed.add_block(OPEN, block).map(|()| packed.all())
}
