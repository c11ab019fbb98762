//! The passages that share words with the query.

use std::collections::{HashMap, HashSet};

use super::keep_best;
use crate::Result;
use crate::index::{PASSAGE_COUNT, TERM_COUNT};
use crate::recall::query::Query;
use crate::store::SpaceDb;
use crate::store::index::{PASSAGES, Packed, Posting};

/// BM25's `k1` and `b`. Messages are short, so length counts for less than usual.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.4;
/// Scores are added up for so many passages at a time, which keeps them in the processor's nearest cache.
const WINDOW: usize = 4096;

/// The postings of a query's keywords.
pub(crate) struct Keywords {
    /// One for each of the query's keywords.
    pub lists: Vec<List>,
    /// One for each named speaker's name.
    names: Vec<List>,
    /// How many passages the space has.
    pub passages: f32,
    pub last_passage: i64,
    usual_length: f32,
}

pub(crate) struct List {
    packed: Packed,
    /// Only the candidates' postings, once they are known.
    unpacked: Vec<Posting>,
    /// Its rarity in the space, times its emphasis in the query.
    pub weight: f32,
}

/// Passages with their BM25.
#[derive(Default)]
pub(super) struct Scores {
    pub best: Vec<(i64, f32)>,
    pub asked: HashMap<i64, f32>,
}

impl Keywords {
    pub fn read(db: SpaceDb<'_>, query: &Query) -> Result<Self> {
        let names = || query.speakers.iter().map(|speaker| speaker.term.as_str());
        let terms: Vec<&str> = query
            .keywords
            .iter()
            .flat_map(|keyword| keyword.other_forms.iter().chain([&keyword.term]))
            .map(String::as_str)
            .chain(names())
            .collect();
        let mut found = db.packed_postings(&terms)?;
        let [passages, terms, last_passage] = db.counters([PASSAGE_COUNT, TERM_COUNT, PASSAGES])?;
        let passages = passages.max(1) as f32;
        let list = |packed: Option<Packed>, emphasis: f32| {
            let packed = packed.unwrap_or_default();
            List {
                weight: emphasis * rarity(packed.count().max(1) as f32, passages),
                packed,
                unpacked: Vec::new(),
            }
        };
        let names = names()
            .map(|name| list(found.get(name).cloned(), 0.0))
            .collect();
        let mut lists = Vec::new();
        for keyword in &query.keywords {
            let packed = if keyword.other_forms.is_empty() {
                found.remove(&keyword.term)
            } else {
                let forms = keyword.other_forms.iter().chain([&keyword.term]);
                Some(Packed::union(forms.filter_map(|form| found.get(form)))?)
            };
            lists.push(list(packed, keyword.emphasis));
        }
        let usual_length = terms.max(1) as f32 / passages;
        Ok(Self {
            lists,
            names,
            passages,
            last_passage,
            usual_length,
        })
    }

    /// Scores every passage that holds a keyword, and keeps the `count` best and those that are `asked` for.
    pub(super) fn scores(
        &self,
        count: usize,
        mut asked: Vec<i64>,
        among: Option<&HashSet<i64>>,
    ) -> Scores {
        asked.sort_unstable();
        let (mut asked, mut scores, mut least) = (
            asked.into_iter().peekable(),
            Scores::default(),
            f32::MIN_POSITIVE,
        );
        let mut cursors: Vec<_> = self
            .lists
            .iter()
            .map(|list| (list.weight, list.packed.cursor()))
            .collect();
        while let Some(first) = cursors
            .iter()
            .filter_map(|(_, cursor)| cursor.passage())
            .min()
        {
            let (end, mut sums) = (first.saturating_add(WINDOW as i64), [0.0_f32; WINDOW]);
            for (weight, cursor) in &mut cursors {
                cursor.each_before(end, |posting| {
                    sums[posting.passage.wrapping_sub(first) as usize % WINDOW] +=
                        *weight * self.strength(&posting);
                });
            }
            let here = std::iter::from_fn(|| asked.next_if(|passage| *passage < end))
                .filter(|at| *at >= first);
            scores
                .asked
                .extend(here.map(|passage| (passage, sums[(passage - first) as usize])));
            for (start, run) in (first..end).step_by(32).zip(sums.as_chunks::<32>().0) {
                if run.iter().fold(false, |any, sum| any | (*sum >= least)) {
                    let good = (start..end).zip(*run).filter(|(_, sum)| *sum >= least);
                    scores.best.extend(
                        good.filter(|(passage, _)| {
                            among.is_none_or(|among| among.contains(passage))
                        }),
                    );
                }
            }
            if scores.best.len() > 2 * count {
                keep_best(&mut scores.best, count);
                least = scores
                    .best
                    .iter()
                    .map(|entry| entry.1)
                    .fold(f32::MAX, f32::min);
            }
            if end == i64::MAX {
                break;
            }
        }
        keep_best(&mut scores.best, count);
        scores
    }

    /// Prepares `strengths` and `holds_name` for these passages.
    pub(super) fn unpack_for(&mut self, mut passages: Vec<i64>) {
        passages.sort_unstable();
        self.lists
            .iter_mut()
            .chain(&mut self.names)
            .for_each(|list| list.unpacked = list.packed.among(&passages));
    }

    /// For each keyword, how strongly the candidate holds it, from 0 to 1.
    pub fn strengths(&self, passage: i64) -> Vec<f32> {
        self.lists
            .iter()
            .map(|list| list.find(passage).map_or(0.0, |found| self.strength(found)))
            .collect()
    }

    pub fn holds_name(&self, speaker: usize, passage: i64) -> bool {
        self.names[speaker].find(passage).is_some()
    }

    #[inline]
    fn strength(&self, posting: &Posting) -> f32 {
        let (count, length) = (posting.count as f32, posting.length as f32);
        count
            / (count
                + SATURATION * (1.0 - LENGTH_PENALTY)
                + SATURATION * LENGTH_PENALTY / self.usual_length * length)
    }
}

impl List {
    /// How many passages hold the term.
    pub fn holders(&self) -> usize {
        self.packed.count()
    }

    fn find(&self, passage: i64) -> Option<&Posting> {
        self.unpacked
            .binary_search_by_key(&passage, |posting| posting.passage)
            .ok()
            .map(|at| &self.unpacked[at])
    }
}

/// A small space says little about how rare a word is, so it counts as part of a larger one without the word.
fn rarity(holders: f32, passages: f32) -> f32 {
    const UNSEEN: f32 = 20.0;
    (1.0 + (passages + UNSEEN - holders + 0.5).max(0.5) / (holders + 0.5)).ln()
}
