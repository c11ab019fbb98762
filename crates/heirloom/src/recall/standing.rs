//! How a memory's own standing moves it among the hits, whatever the query.

use super::Contribution;
use crate::Memory;
use crate::model::USUAL_IMPORTANCE;

const IMPORTANCE_WEIGHT: f64 = 0.1;

pub(super) fn contributions(memory: &Memory) -> Vec<Contribution> {
    vec![Contribution {
        feature: "importance".into(),
        value: memory.importance - USUAL_IMPORTANCE,
        weight: IMPORTANCE_WEIGHT,
    }]
}
