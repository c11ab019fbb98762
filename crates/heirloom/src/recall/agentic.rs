//! Recall with sub-queries that a model writes, fused by rank.

use heirloom_language::text::wrapper;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::llm::{ask, prompts};
use crate::{Hit, Method, Recall, Recalled, Result, Space};

const SUB_QUERIES: usize = 3;
const HITS_SHOWN: usize = 5;
/// The usual constant of reciprocal rank fusion is 60, for long lists. These are short, and their tops are good.
const RANK_DAMPING: f64 = 5.0;
/// The user's own words count for more than a model's.
const QUESTION_WEIGHT: f64 = 1.5;

#[derive(Deserialize)]
struct Queries {
    queries: Vec<String>,
}

/// Whatever the model does, the hits of the question itself are not lost.
pub(crate) fn recall(
    space: &Space,
    request: &Recall,
    search: impl Fn(&Recall) -> Result<Recalled>,
) -> Result<Recalled> {
    let hybrid = |query: &str| {
        search(&Recall {
            query: query.to_owned(),
            method: Method::Hybrid,
            ..request.clone()
        })
    };
    let mut recalled = hybrid(&request.query)?;
    let found: Vec<Value> = recalled
        .hits
        .iter()
        .take(HITS_SHOWN)
        .map(|hit| json!(hit.text))
        .collect();
    let input = json!({ "question": wrapper::clean(&request.query), "found": found });
    let queries = match space
        .chat()
        .and_then(|chat| ask::<Queries>(chat, prompts::SUB_QUERIES, &input))
    {
        Ok(reply) => reply.queries,
        Err(cause) => {
            recalled
                .warnings
                .push(format!("searched without sub-queries: {cause}"));
            return Ok(recalled);
        }
    };
    let mut lists = vec![(QUESTION_WEIGHT, std::mem::take(&mut recalled.hits))];
    for query in queries
        .iter()
        .filter(|query| !query.trim().is_empty())
        .take(SUB_QUERIES)
    {
        lists.push((1.0, hybrid(query)?.hits));
    }
    Ok(Recalled {
        hits: fuse(lists, request.k),
        method: Method::Agentic,
        ..recalled
    })
}

fn fuse(lists: Vec<(f64, Vec<Hit>)>, k: usize) -> Vec<Hit> {
    // A fact and the message it came from are one hit.
    let is_same = |a: &Hit, b: &Hit| {
        a.id == b.id
            || a.reference.is_some() && (&a.thread, &a.reference) == (&b.thread, &b.reference)
    };
    let mut fused: Vec<(f64, Hit)> = Vec::new();
    for (weight, hits) in lists {
        for (rank, hit) in hits.into_iter().enumerate() {
            let share = weight / (RANK_DAMPING + rank as f64);
            match fused.iter_mut().find(|(_, known)| is_same(known, &hit)) {
                Some((sum, known)) => {
                    *sum += share;
                    known.score = known.score.max(hit.score);
                }
                None => fused.push((share, hit)),
            }
        }
    }
    fused.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut ceiling = 1.0_f64;
    let capped = fused.into_iter().take(k).map(|(_, hit)| {
        ceiling = ceiling.min(hit.score);
        Hit {
            score: ceiling,
            ..hit
        }
    });
    capped.collect()
}
