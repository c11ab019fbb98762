//! The kernel that finds the slots whose bits differ least from a query's.
#![allow(unsafe_code)]

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::cache::Block;
use super::weights::Weights;
use crate::cores::CORES;

/// With fewer blocks than this, starting another thread takes longer than the scan.
const BLOCKS_PER_THREAD: usize = 128;
const BLOCKS_AT_A_TIME: usize = 16;
/// The factor by which the shortlist grows if it will be reranked by weighted distance.
const LONGER: usize = 4;
/// The slot of a model with 384 dimensions, for which the loop is unrolled.
const USUAL_SLOT: usize = 49;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    differing: u32,
    passage: i64,
    weighed: u32,
}

#[derive(Clone)]
pub(super) struct Scan<'a> {
    /// The query's sign bits, in the layout of a slot.
    query: Vec<u8>,
    count: usize,
    shortlist: usize,
    among: Option<&'a HashSet<i64>>,
    weights: Option<Weights>,
    /// The slots that were among the nearest when they were read. Most are outdone later, so none is weighed yet.
    candidates: Vec<Candidate>,
    bits: Vec<u8>,
    /// How many candidates differ in each number of bits.
    tally: Vec<usize>,
    /// Only a slot that differs in fewer bits can still make the shortlist.
    limit: u32,
    under_limit: usize,
    /// The shortlists of the threads.
    found: Vec<Found>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    differing: u32,
    passage: i64,
    /// Where its bits start in `Scan::bits`.
    start: usize,
}

impl<'a> Scan<'a> {
    pub fn new(query: Vec<u8>, count: usize, among: Option<&'a HashSet<i64>>) -> Self {
        let distances = 8 * query.len();
        Self {
            query,
            count,
            shortlist: count,
            among,
            weights: None,
            candidates: Vec::new(),
            bits: Vec::new(),
            tally: vec![0; distances],
            limit: distances as u32,
            under_limit: 0,
            found: Vec::new(),
        }
    }

    /// Keeps a longer shortlist, and picks `count` from it by a distance weighted by the query's dimensions.
    pub fn weigh_by(&mut self, query: &[f32], count: usize) {
        self.weights = Some(Weights::of(query));
        self.count = count;
        self.shortlist *= LONGER;
    }

    pub fn over_all_cores(mut self, blocks: &[Block]) -> Self {
        let taken = AtomicUsize::new(0);
        let work = |mut scan: Self| {
            while let Some(run) = blocks
                .chunks(BLOCKS_AT_A_TIME)
                .nth(taken.fetch_add(1, Ordering::Relaxed))
            {
                run.iter()
                    .for_each(|block| scan.read(block.first_passage, &block.slots));
            }
            scan.weighed_shortlist()
        };
        self.found = thread::scope(|scope| {
            // If no thread can be started, this one does all the work.
            let start = |_| {
                thread::Builder::new()
                    .spawn_scoped(scope, || work(self.clone()))
                    .ok()
            };
            let others: Vec<_> = (1..CORES.min(blocks.len() / BLOCKS_PER_THREAD))
                .filter_map(start)
                .collect();
            let own = work(self.clone());
            others
                .into_iter()
                .flat_map(|other| other.join().expect("a scan does not panic"))
                .chain(own)
                .collect()
        });
        self
    }

    pub fn read(&mut self, first_passage: i64, slots: &[u8]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("popcnt") {
            #[target_feature(enable = "popcnt")]
            fn read(scan: &mut Scan<'_>, first_passage: i64, slots: &[u8]) {
                scan.read_portably(first_passage, slots);
            }
            // SAFETY: the processor has the instruction.
            return unsafe { read(self, first_passage, slots) };
        }
        self.read_portably(first_passage, slots);
    }

    /// Returns the best passages, in no order.
    pub fn best(mut self) -> Vec<i64> {
        let own = self.weighed_shortlist();
        self.found.extend(own);
        keep_least(&mut self.found, self.shortlist);
        if self.found.len() > self.count {
            self.found
                .select_nth_unstable_by_key(self.count, |found| (found.weighed, found.passage));
        }
        self.found
            .iter()
            .take(self.count)
            .map(|found| found.passage)
            .collect()
    }

    #[inline(always)]
    fn read_portably(&mut self, first_passage: i64, slots: &[u8]) {
        match <[u8; USUAL_SLOT]>::try_from(&self.query[..]) {
            Ok(query) => self.compare(&query, first_passage, slots),
            Err(_) => self.compare(&self.query.clone(), first_passage, slots),
        }
    }

    #[inline(always)]
    fn compare(&mut self, query: &[u8], first_passage: i64, slots: &[u8]) {
        for (passage, slot) in (first_passage..).zip(slots.chunks_exact(query.len())) {
            let words = slot[1..]
                .as_chunks::<8>()
                .0
                .iter()
                .zip(query[1..].as_chunks::<8>().0);
            let differing: u32 = words
                .map(|(a, b)| (u64::from_ne_bytes(*a) ^ u64::from_ne_bytes(*b)).count_ones())
                .sum();
            if differing < self.limit && slot[0] != 0 {
                self.consider(passage, differing, &slot[1..]);
            }
        }
    }

    #[inline(never)]
    fn consider(&mut self, passage: i64, differing: u32, bits: &[u8]) {
        if self.among.is_some_and(|among| !among.contains(&passage)) {
            return;
        }
        self.candidates.push(Candidate {
            differing,
            passage,
            start: self.bits.len(),
        });
        self.bits.extend_from_slice(bits);
        self.tally[differing as usize] += 1;
        self.under_limit += 1;
        while self.under_limit >= self.shortlist.max(1) {
            self.limit -= 1;
            self.under_limit -= self.tally[self.limit as usize];
        }
    }

    fn weighed_shortlist(&self) -> Vec<Found> {
        let within = self
            .candidates
            .iter()
            .filter(|it| it.differing <= self.limit);
        let mut nearest: Vec<Candidate> = within.copied().collect();
        keep_least(&mut nearest, self.shortlist);
        let weigh = |candidate: Candidate| {
            let bits = &self.bits[candidate.start..][..self.query.len() - 1];
            Found {
                differing: candidate.differing,
                passage: candidate.passage,
                weighed: self.weights.as_ref().map_or(0, |it| it.distance(bits)),
            }
        };
        nearest.into_iter().map(weigh).collect()
    }
}

fn keep_least<T: Ord>(values: &mut Vec<T>, count: usize) {
    if values.len() > count {
        values.select_nth_unstable(count);
        values.truncate(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_finds_what_counting_bit_by_bit_finds() {
        let mut random = fastrand::Rng::with_seed(8);
        for width in [9, USUAL_SLOT, 97] {
            let mut bytes = |count: usize| (0..count).map(|_| random.u8(..)).collect::<Vec<u8>>();
            let query = bytes(width);
            let slots = bytes(3_000 * width);
            let differing = |slot: &[u8]| {
                (8..8 * width)
                    .filter(|n| (slot[n / 8] ^ query[n / 8]) >> (n % 8) & 1 == 1)
                    .count()
            };
            let used = slots
                .chunks(width)
                .zip(0_i64..)
                .filter(|(slot, _)| slot[0] != 0);
            let mut expected: Vec<_> = used
                .map(|(slot, passage)| (differing(slot), passage))
                .collect();
            expected.sort_unstable();
            let expected: HashSet<i64> =
                expected[..40].iter().map(|(_, passage)| *passage).collect();

            let new = || Scan::new(query.clone(), 40, None);
            let mut tuned = new();
            let mut portable = new();
            tuned.read(0, &slots);
            portable.read_portably(0, &slots);
            let blocks = slots.chunks(10 * width).zip((0..).step_by(10));
            let blocks: Vec<Block> = blocks
                .map(|(slots, first)| Block::new(first, 0, slots.to_vec()))
                .collect();
            for scan in [tuned, portable, new().over_all_cores(&blocks)] {
                assert_eq!(HashSet::from_iter(scan.best()), expected);
            }
        }
    }
}
