//! The facts that the graph leads to from the entities that the query names.

use std::collections::HashMap;

use super::{Pool, Search};
use crate::graph::{self, Trail};
use crate::recall::Contribution;
use crate::store::SpaceDb;
use crate::{Kind, Result};

/// So many of the most promising facts may start a trail from a hub.
const LEADS: usize = 8;
/// The graph lifts no more facts than this, so that it cannot fill the hits.
const MOST_LIFTED: usize = 5;

/// The ways in which the graph reached some of the candidates.
#[derive(Default)]
pub(crate) struct Trails {
    all: Vec<Trail>,
    /// Whether a fact states just what was asked.
    pub has_answer: bool,
}

impl Trails {
    /// Adds what the graph reaches to the candidates.
    pub(super) fn follow(
        db: SpaceDb<'_>,
        search: &Search<'_>,
        pool: &mut Pool,
        promise: &HashMap<i64, f32>,
    ) -> Result<Self> {
        let facts = pool
            .candidates
            .iter()
            .filter(|candidate| candidate.kind == Kind::Fact);
        let mut leads: Vec<(f32, i64)> = facts
            .filter_map(|fact| Some((*promise.get(&fact.num)?, fact.item)))
            .collect();
        leads.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        let leads: Vec<i64> = leads
            .into_iter()
            .take(LEADS)
            .map(|(_, item)| item)
            .collect();
        let mut trails = graph::answers(db, &search.query.text, search.view)?;
        let has_answer = !trails.is_empty();
        trails.extend(graph::spread(db, &search.query.text, &leads, search.view)?);
        let is_new = |item: &i64| {
            pool.candidates
                .iter()
                .all(|candidate| candidate.item != *item)
        };
        let new: Vec<i64> = trails
            .iter()
            .filter(|trail| trail.share > 0.0)
            .map(|trail| trail.item)
            .filter(is_new)
            .collect();
        if !new.is_empty() {
            let passages: Vec<i64> = db
                .passages_of(&new)?
                .iter()
                .map(|passage| passage.num)
                .collect();
            pool.candidates
                .extend(db.candidates(&passages, search.view)?);
        }
        Ok(Self {
            all: trails,
            has_answer,
        })
    }

    /// What the graph adds to the rank of each item that it lifts. `ranks` are the items' own.
    ///
    /// Rank is the logarithm of activation. So a fact ranks a fixed way under the one that led to it, and only one
    /// that answers outright rises above the best match.
    pub fn lifts(&self, ranks: impl Iterator<Item = (i64, f64)>) -> HashMap<i64, Contribution> {
        if self.all.is_empty() {
            return HashMap::new();
        }
        let own: HashMap<i64, f64> = ranks.collect();
        let best = own.values().copied().fold(f64::MIN, f64::max);
        let mut lifted = HashMap::<i64, (f64, &str)>::new();
        for trail in &self.all {
            let rank_of = |item: i64| {
                lifted
                    .get(&item)
                    .map(|lift| lift.0)
                    .or(own.get(&item).copied())
            };
            let Some(rank) = trail
                .after
                .map_or(Some(best), rank_of)
                .map(|from| from + trail.share.ln())
            else {
                continue;
            };
            if rank_of(trail.item).is_some_and(|so_far| rank > so_far) {
                lifted.insert(trail.item, (rank, &trail.path));
            }
        }
        let mut lifted = Vec::from_iter(lifted);
        lifted.sort_by(|a, b| b.1.0.total_cmp(&a.1.0).then(b.0.cmp(&a.0)));
        let lift = |(item, (rank, path)): (i64, (f64, &str))| {
            (
                item,
                Contribution {
                    feature: format!("graph: {path}"),
                    value: rank - own[&item],
                    weight: 1.0,
                    counted_as: None,
                },
            )
        };
        lifted.into_iter().take(MOST_LIFTED).map(lift).collect()
    }
}
