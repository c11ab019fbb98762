//! The encoding of postings. Each is three LEB128 numbers: the delta from the previous passage, the count and the
//! length.

use std::ops::Range;

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Posting {
    pub passage: i64,
    /// How often the passage holds the term.
    pub count: u32,
    /// How many terms the passage has.
    pub length: u32,
}

/// A block that is being written. Its first delta is from 0.
#[derive(Default)]
pub(super) struct Block {
    pub bytes: Vec<u8>,
    pub last_passage: i64,
}

impl Block {
    pub fn push(&mut self, posting: &Posting) {
        for mut number in [
            (posting.passage - self.last_passage) as u64,
            posting.count.into(),
            posting.length.into(),
        ] {
            while number >= 0x80 {
                self.bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.bytes.push(number as u8);
        }
        self.last_passage = posting.passage;
    }
}

/// A term's blocks, in order. A common word has too many postings to unpack for each query.
#[derive(Default, Clone)]
pub(crate) struct Packed {
    bytes: Vec<u8>,
    /// For each block, its highest possible passage number and its byte range.
    blocks: Vec<(i64, Range<usize>)>,
    count: usize,
}

impl Packed {
    pub fn add_block(&mut self, through: i64, block: &[u8]) -> Result<()> {
        let ends =
            |run: &[u8]| usize::from(run.iter().map(|byte| u8::from(*byte < 0x80)).sum::<u8>());
        let numbers: usize = block.chunks(128).map(ends).sum();
        if !numbers.is_multiple_of(3) || block.last().is_some_and(|last| *last >= 0x80) {
            return Err(Error::corrupt("a block of keywords is cut short"));
        }
        self.blocks
            .push((through, self.bytes.len()..self.bytes.len() + block.len()));
        self.bytes.extend_from_slice(block);
        self.count += numbers / 3;
        Ok(())
    }

    /// The postings of several terms, as if they were one term.
    pub fn union<'a>(lists: impl Iterator<Item = &'a Self>) -> Result<Self> {
        let mut postings: Vec<Posting> = lists.flat_map(Self::all).collect();
        postings.sort_by_key(|posting| posting.passage);
        let mut block = Block::default();
        for same in postings.chunk_by(|one, other| one.passage == other.passage) {
            let count = same.iter().map(|posting| posting.count).sum();
            block.push(&Posting { count, ..same[0] });
        }
        let mut union = Self::default();
        if !block.bytes.is_empty() {
            union.add_block(i64::MAX, &block.bytes)?;
        }
        Ok(union)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn cursor(&self) -> Cursor<'_> {
        self.cursor_over(&self.blocks)
    }

    pub fn all(&self) -> Vec<Posting> {
        let mut postings = Vec::with_capacity(self.count);
        self.cursor()
            .each_before(i64::MAX, |posting| postings.push(posting));
        postings
    }

    /// The postings of these passages, which are in order. Only the blocks that may hold one are read.
    pub fn among(&self, mut passages: &[i64]) -> Vec<Posting> {
        let mut found = Vec::new();
        let mut blocks = &self.blocks[..];
        while let Some(first) = passages.first()
            && let Some((block, later)) =
                blocks[blocks.partition_point(|block| block.0 < *first)..].split_first()
        {
            let (here, rest) =
                passages.split_at(passages.partition_point(|passage| *passage <= block.0));
            passages = rest;
            let mut cursor = self.cursor_over(std::slice::from_ref(block));
            blocks = later;
            for &passage in here {
                cursor.each_before(passage, drop);
                found.extend(cursor.next.filter(|posting| posting.passage == passage));
            }
        }
        found
    }

    fn cursor_over<'a>(&'a self, blocks: &'a [(i64, Range<usize>)]) -> Cursor<'a> {
        let mut cursor = Cursor {
            bytes: &self.bytes,
            blocks,
            rest: &[],
            next: None,
        };
        cursor.next = cursor.start_block();
        cursor
    }
}

/// A position in a term's postings.
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    /// The blocks that have not been read yet.
    blocks: &'a [(i64, Range<usize>)],
    rest: &'a [u8],
    next: Option<Posting>,
}

impl Cursor<'_> {
    pub fn passage(&self) -> Option<i64> {
        self.next.map(|posting| posting.passage)
    }

    /// Visits each posting before the passage `end`, and advances past them.
    #[inline]
    pub fn each_before(&mut self, end: i64, mut visit: impl FnMut(Posting)) {
        while let Some(mut posting) = self.next {
            let mut rest = self.rest;
            loop {
                if posting.passage >= end {
                    self.next = Some(posting);
                    self.rest = rest;
                    return;
                }
                visit(posting);
                let Some(next) = take_posting(&mut rest, posting.passage) else {
                    break;
                };
                posting = next;
            }
            self.next = self.start_block();
        }
    }

    fn start_block(&mut self) -> Option<Posting> {
        self.rest = &self.bytes[self.blocks.split_off_first()?.1.clone()];
        take_posting(&mut self.rest, 0)
    }
}

#[inline(always)]
fn take_posting(bytes: &mut &[u8], before: i64) -> Option<Posting> {
    // One-byte and two-byte deltas alternate unpredictably, so both are decoded without a branch.
    if let Some(four) = bytes.first_chunk::<4>() {
        let word = u32::from_le_bytes(*four);
        let is_long = word >> 7 & 1;
        let high = (word >> 8 & 0xff) * is_long;
        let tail = word >> (8 + 8 * is_long) & 0xffff;
        if (high | tail) & 0x8080 == 0 {
            *bytes = &bytes[3 + is_long as usize..];
            let passage = before.wrapping_add(i64::from(word & 0x7f | high << 7));
            return Some(Posting {
                passage,
                count: tail & 0xff,
                length: tail >> 8,
            });
        }
    }
    let passage = before.wrapping_add(take_number(bytes)? as i64);
    Some(Posting {
        passage,
        count: take_number(bytes)? as u32,
        length: take_number(bytes)? as u32,
    })
}

#[inline(always)]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postings_of_any_size_come_back_whole_and_by_passage() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut passage = 0;
        let mut number = || {
            let bits = random.u32(1..24);
            random.u32(1..1 << bits)
        };
        let posting = |_| {
            passage += i64::from(number());
            Posting {
                passage,
                count: number(),
                length: number(),
            }
        };
        let (postings, mut packed): (Vec<Posting>, _) =
            ((0..5_000).map(posting).collect(), Packed::default());
        for run in postings.chunks(37) {
            let mut block = Block::default();
            run.iter().for_each(|posting| block.push(posting));
            packed.add_block(block.last_passage, &block.bytes).unwrap();
            assert!(
                Packed::default()
                    .add_block(0, &block.bytes[..block.bytes.len() - 1])
                    .is_err()
            );
        }
        assert_eq!(
            (packed.count(), packed.all()),
            (postings.len(), postings.clone())
        );

        let mut asked: Vec<i64> = postings
            .iter()
            .step_by(23)
            .flat_map(|at| [at.passage - 1, at.passage])
            .collect();
        asked.push(passage + 1);
        let expected = postings
            .iter()
            .filter(|posting| asked.contains(&posting.passage));
        assert_eq!(packed.among(&asked), expected.copied().collect::<Vec<_>>());
    }
}
