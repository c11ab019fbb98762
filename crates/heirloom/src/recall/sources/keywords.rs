//! The passages that share words with the query.

use std::collections::{HashMap, HashSet};

use crate::Result;
use crate::index::{PASSAGE_COUNT, PASSAGES, Posting, TERM_COUNT};
use crate::recall::query::Query;
use crate::store::SpaceDb;

/// BM25's `k1` and `b`. Messages are short, so length counts for less than usual.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.4;

/// The postings of a query's keywords.
pub(crate) struct Keywords {
    /// One for each of the query's keywords.
    pub lists: Vec<List>,
    /// The passages that hold each named speaker's name.
    names: Vec<Vec<Posting>>,
    /// How many passages the space has.
    pub passages: f32,
    pub last_passage: i64,
    usual_length: f32,
}

pub(crate) struct List {
    pub postings: Vec<Posting>,
    /// Its rarity in the space, times its emphasis in the query.
    pub weight: f32,
}

impl Keywords {
    pub fn read(db: SpaceDb<'_>, query: &Query) -> Result<Self> {
        let names = || query.speakers.iter().map(|speaker| speaker.term.as_str());
        let terms: Vec<&str> = query.keywords.iter().map(|keyword| keyword.term.as_str()).chain(names()).collect();
        let mut found: HashMap<String, Vec<Posting>> = db.postings(&terms)?;
        let [passages, terms, last_passage] = db.counters([PASSAGE_COUNT, TERM_COUNT, PASSAGES])?;
        let passages = passages.max(1) as f32;
        let names = names().map(|name| found.get(name).cloned().unwrap_or_default()).collect();
        let lists = query.keywords.iter().map(|keyword| {
            let postings = found.remove(&keyword.term).unwrap_or_default();
            List { weight: keyword.emphasis * rarity(postings.len().max(1) as f32, passages), postings }
        });
        let usual_length = terms.max(1) as f32 / passages;
        Ok(Self { lists: lists.collect(), names, passages, last_passage, usual_length })
    }

    /// Every passage that holds a keyword, with its BM25.
    pub fn scores(&self, among: Option<&HashSet<i64>>) -> Vec<(i64, f32)> {
        let mut scores = Vec::new();
        let mut lists: Vec<&List> = self.lists.iter().collect();
        lists.sort_by_key(|list| list.postings.len());
        for list in lists {
            scores = merged(&scores, list.postings.iter().map(|p| (p.passage, list.weight * self.strength(p))));
        }
        scores.retain(|(passage, _)| among.is_none_or(|among| among.contains(passage)));
        scores
    }

    /// For each keyword, how strongly the passage holds it, from 0 to 1.
    pub fn strengths(&self, passage: i64) -> Vec<f32> {
        self.lists.iter().map(|list| find(&list.postings, passage).map_or(0.0, |found| self.strength(found))).collect()
    }

    pub fn holds_name(&self, speaker: usize, passage: i64) -> bool {
        find(&self.names[speaker], passage).is_some()
    }

    fn strength(&self, posting: &Posting) -> f32 {
        let (count, length) = (posting.count as f32, posting.length as f32);
        count / (count + SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length / self.usual_length))
    }
}

/// A small space says little about how rare a word is, so it counts as part of a larger one without the word.
fn rarity(holders: f32, passages: f32) -> f32 {
    const UNSEEN: f32 = 20.0;
    (1.0 + (passages + UNSEEN - holders + 0.5).max(0.5) / (holders + 0.5)).ln()
}

fn find(postings: &[Posting], passage: i64) -> Option<&Posting> {
    postings.binary_search_by_key(&passage, |posting| posting.passage).ok().map(|at| &postings[at])
}

/// The sum of two lists that are ordered by passage.
fn merged(scores: &[(i64, f32)], added: impl ExactSizeIterator<Item = (i64, f32)>) -> Vec<(i64, f32)> {
    let mut sum = Vec::with_capacity(scores.len() + added.len());
    let mut scores = scores.iter().copied().peekable();
    for (passage, score) in added {
        sum.extend(std::iter::from_fn(|| scores.next_if(|earlier| earlier.0 < passage)));
        sum.push((passage, score + scores.next_if(|same| same.0 == passage).map_or(0.0, |same| same.1)));
    }
    sum.extend(scores);
    sum
}
