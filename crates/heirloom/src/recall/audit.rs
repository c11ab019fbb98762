//! How much the rough search for near vectors misses, for the benchmarks.

use super::sources::{keep_best, proposed_count, search_depth};
use crate::store::index::{PASSAGES, Probe};
use crate::{Error, Result, Space};

const COMPARED: usize = 10;

impl Space {
    /// The share of each query's ten nearest passages that recall looks at. It compares every stored vector.
    pub fn share_of_nearest_found(&self, queries: &[Vec<f32>]) -> Result<f64> {
        self.read(|db| {
            let model = self
                .own_model(db)?
                .ok_or_else(|| Error::invalid("space", "has no vectors"))?;
            let mut exact: Vec<_> = queries
                .iter()
                .map(|query| (Probe::new(query), Vec::new()))
                .collect();
            db.each_vector(&model, |passage, vector| {
                for (probe, best) in &mut exact {
                    best.push((passage, probe.cosine(vector)));
                    if best.len() > 100 * COMPARED {
                        keep_best(best, COMPARED);
                    }
                }
            })?;
            let passages = db.counter(PASSAGES)?;
            let depth = search_depth(proposed_count(passages as f32, COMPARED), passages);
            let mut found = 0;
            for (query, (_, mut best)) in queries.iter().zip(exact) {
                keep_best(&mut best, COMPARED);
                let rough =
                    db.sql
                        .transaction
                        .nearest(db.vector_set(&model), query, depth, None)?;
                found += best
                    .iter()
                    .filter(|(passage, _)| rough.contains(passage))
                    .count();
            }
            Ok(found as f64 / (COMPARED * queries.len()) as f64)
        })
    }
}
