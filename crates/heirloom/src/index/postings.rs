//! For each term, the passages that hold it, packed in blocks.

use std::collections::{BTreeMap, HashMap};

use crate::store::{Any, SpaceDb};
use crate::{Error, Result};

/// The key of the block that is still growing.
const OPEN: i64 = i64::MAX;
/// A full block still fits in one SQLite page's cell.
const BLOCK_BYTES: usize = 800;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Posting {
    pub passage: i64,
    /// How often the passage holds the term.
    pub count: u32,
    /// How many terms the passage has.
    pub length: u32,
}

impl SpaceDb<'_> {
    /// The postings of those of these terms that have any, each list ordered by passage.
    pub fn postings(&self, terms: &[&str]) -> Result<HashMap<String, Vec<Posting>>> {
        let sql = "SELECT term, block FROM postings WHERE space = $1 AND term = ANY($2) ORDER BY term, through";
        let mut lists = HashMap::<String, Vec<Posting>>::new();
        self.sql.each(sql, &[&Any(terms)], |row| unpack(row.get(1)?, lists.entry(row.get(0)?).or_default()))?;
        Ok(lists)
    }

    /// The passages are newer than all that are indexed. Returns the first passage of each term that is new to the space.
    pub(super) fn append_postings(&self, added: &BTreeMap<String, Vec<Posting>>) -> Result<Vec<i64>> {
        let terms: Vec<&String> = added.keys().collect();
        let sql = "SELECT term, block FROM postings WHERE space = $1 AND term = ANY($2) AND through = $3";
        let mut open = HashMap::<String, Vec<Posting>>::new();
        self.sql.each(sql, &[&Any(&terms), &OPEN], |row| unpack(row.get(1)?, open.entry(row.get(0)?).or_default()))?;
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

    pub(super) fn remove_postings(&self, removed: &BTreeMap<String, Vec<Posting>>) -> Result<()> {
        let sql = "SELECT through, block FROM postings WHERE space = $1 AND term = $2 AND through >= $3
                   ORDER BY through LIMIT 1";
        for (term, postings) in removed {
            let mut rest = postings.as_slice();
            while let Some(first) = rest.first()
                && let Some((through, bytes)) =
                    self.sql.rows(sql, &[term, &first.passage], |row| Ok((row.get(0)?, row.get::<Vec<u8>>(1)?)))?.pop()
            {
                let here;
                (here, rest) = rest.split_at(rest.partition_point(|posting| posting.passage <= through));
                let (mut stored, mut block) = (Vec::new(), Block::default());
                unpack(&bytes, &mut stored)?;
                stored.retain(|posting| here.binary_search_by_key(&posting.passage, |gone| gone.passage).is_err());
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

/// Postings as LEB128 numbers: the step from the passage before, the count and the length.
#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
    last_passage: i64,
}

impl Block {
    fn push(&mut self, posting: &Posting) {
        for mut number in [(posting.passage - self.last_passage) as u64, posting.count.into(), posting.length.into()] {
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
        self.last_passage = posting.passage;
    }
}

fn unpack(mut bytes: &[u8], postings: &mut Vec<Posting>) -> Result<()> {
    let mut passage = 0i64;
    while !bytes.is_empty() {
        let mut next = || take_number(&mut bytes).ok_or_else(|| Error::corrupt("a block of keywords is cut short"));
        passage = passage.wrapping_add(next()? as i64);
        postings.push(Posting { passage, count: next()? as u32, length: next()? as u32 });
    }
    Ok(())
}

fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
