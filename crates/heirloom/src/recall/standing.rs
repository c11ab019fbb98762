//! How a memory's own standing moves it among the hits, whatever the query.

use super::Contribution;
use crate::Memory;
use crate::model::USUAL_IMPORTANCE;

/// In units of rank, where near ties are within about 0.5 and a clear match leads by 3 or more.
const IMPORTANCE_WEIGHT: f64 = 1.0;

pub(super) fn contributions(memory: &Memory) -> Vec<Contribution> {
    vec![Contribution {
        feature: "importance".into(),
        value: memory.importance - USUAL_IMPORTANCE,
        weight: IMPORTANCE_WEIGHT,
    }]
}
