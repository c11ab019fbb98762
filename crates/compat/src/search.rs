//! Recall for clients that judge a hit by a score on the scale of a cosine.

use std::collections::{HashMap, HashSet};

use heirloom::extension::Transaction;
use heirloom::{Filter, Hit, Id, Memory, Method, Recall, Result, Space, Status, extension};
use heirloom_language::text;

/// A memory's similarity is at least this share of its nearness to the query, however low it ranks.
const LEAST_SHARE: f64 = 0.6;
/// The factor applied to the similarity of a message that a later one has outdated.
const OUTDATED_SHARE: f64 = 0.85;
/// The number of extra hits to fetch, since rescoring changes their order.
const SPARE_HITS: usize = 20;

/// A search that reinforces nothing, since the dialect decides which matches are shown.
#[derive(Debug, Clone, Default)]
pub struct Search {
    /// Any text.
    pub query: String,
    /// About how many matches are needed. There may be more.
    pub wanted: usize,
    /// Which signals to use.
    pub method: Method,
    /// Which memories to search.
    pub filter: Filter,
}

/// A memory that was found, whole.
#[derive(Debug, Clone)]
pub struct Match {
    /// The memory.
    pub memory: Memory,
    /// From 0 to 1: near 1 for the same words, and under about 0.1 for another subject.
    pub similarity: f64,
    /// Between the query and the memory, if a model compared them.
    pub cosine: Option<f64>,
}

impl Search {
    /// The matches, the most similar first.
    pub fn run(&self, space: &Space) -> Result<Vec<Match>> {
        let mut recall = Recall::new(&self.query);
        recall.k = self.wanted.saturating_add(SPARE_HITS).min(extension::PAGE);
        recall.method = self.method;
        recall.filter = self.filter.clone();
        recall.peek = true;
        let hits = space.recall(&recall)?.hits;
        let ids: Vec<Id> = hits.iter().map(|hit| hit.id).collect();
        let stored = Transaction::read(space, |tx| tx.get(&ids))?;
        let mut memories: HashMap<Id, Memory> = stored
            .into_iter()
            .map(|memory| (memory.id, memory))
            .collect();
        let asked = words(&self.query);
        let mut similarities: Vec<f64> = hits
            .iter()
            .map(|hit| self.similarity(hit, &asked))
            .collect();
        for at in (1..hits.len())
            .rev()
            .filter(|at| hits[*at].status == Status::Replaced)
        {
            // Recall gives an update and the outdated hit the same score. These clients see no status, so the scores
            // must differ.
            if hits[at - 1].score == hits[at].score {
                similarities[at - 1] = similarities[at - 1].max(similarities[at]);
            }
            similarities[at] *= OUTDATED_SHARE;
        }
        let matched = |(hit, similarity): (&Hit, f64)| {
            let memory = memories.remove(&hit.id)?.seen_at(space.now());
            Some(Match {
                memory,
                similarity,
                cosine: hit.cosine.map(f64::from),
            })
        };
        let mut matches: Vec<Match> = hits.iter().zip(similarities).filter_map(matched).collect();
        matches.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        Ok(matches)
    }

    /// The geometric mean of recall's score, which orders better, and the hit's nearness, which has a cosine's scale.
    fn similarity(&self, hit: &Hit, asked: &HashSet<String>) -> f64 {
        let shared = shared_words(&hit.text, asked) as f64 / asked.len().max(1) as f64;
        let nearness = match hit.cosine.map(|cosine| f64::from(cosine).clamp(0.0, 1.0)) {
            Some(cosine) if self.method == Method::Vector => cosine,
            Some(cosine) => cosine.max(cosine.midpoint(shared)),
            None => shared,
        };
        // Clamp it, so that a distant memory does not score high just by being the best available.
        (nearness * hit.score)
            .sqrt()
            .clamp(nearness * LEAST_SHARE, nearness * (1.0 + 2.0 * nearness))
    }
}

impl Match {
    /// Reinforces the hits. Errors are ignored, since a read must succeed on a busy store.
    pub fn reinforce<'a>(space: &Space, shown: impl IntoIterator<Item = &'a Self>) {
        let ids: Vec<Id> = shown.into_iter().map(|found| found.memory.id).collect();
        extension::count_recalls(space, &ids);
    }
}

pub(crate) fn words(text: &str) -> HashSet<String> {
    text::terms(text)
        .into_iter()
        .map(|term| term.text)
        .collect()
}

pub(crate) fn shared_words(text: &str, asked: &HashSet<String>) -> usize {
    words(text).intersection(asked).count()
}
