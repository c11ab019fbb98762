//! How a memory's own standing moves it among the hits, whatever the query.

use super::Contribution;
use crate::model::USUAL_IMPORTANCE;
use crate::{Memory, Options, Time};

/// What relevance spans, in units of rank, where near ties are within about 0.5 and a clear match leads by 3 or more.
const RELEVANCE_SPAN: f64 = 10.0;

pub(super) fn contributions(memory: &Memory, options: &Options, moment: Time) -> Vec<Contribution> {
    let weights = options.weights;
    let parts = [
        (
            "strength",
            options.fading.strength(memory, moment),
            weights.recency,
        ),
        (
            "importance",
            memory.importance - USUAL_IMPORTANCE,
            weights.importance,
        ),
    ];
    let in_rank = |weight: f64| RELEVANCE_SPAN * weight / weights.relevance;
    parts
        .map(|(feature, value, weight)| Contribution {
            feature: feature.into(),
            value,
            weight: in_rank(weight),
            counted_as: None,
        })
        .into()
}
