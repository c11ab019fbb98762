//! The passages whose vectors are near the query's, and how near an unrelated one comes.

use std::collections::{HashMap, HashSet};

use crate::Result;
use crate::recall::meaning::Meaning;
use crate::store::{Depth, SpaceDb};

/// How many passages stand for the whole space.
const SAMPLE: i64 = 24;

/// How near passages are to the query.
#[derive(Default)]
pub(crate) struct Nearness {
    /// Of the passages that were looked at and have a vector.
    pub cosines: HashMap<i64, f32>,
    /// For each of the query's tokens, the cosine of the passage's nearest word.
    pub tokens: HashMap<i64, Vec<f32>>,
    /// Passages spread evenly over the space, whatever the query.
    pub sample: Vec<i64>,
}

impl Nearness {
    /// Looks at the sample, and at enough passages to hold the `count` nearest.
    pub fn search(
        &mut self,
        db: SpaceDb<'_>,
        meaning: &Meaning,
        count: usize,
        last_passage: i64,
        among: Option<&HashSet<i64>>,
    ) -> Result<()> {
        let searched = among.map_or(last_passage, |among| among.len() as i64);
        let mut passages = db.sql.transaction.nearest(
            db.vector_set(&meaning.model),
            &meaning.vector,
            search_depth(count, searched),
            among,
        )?;
        self.sample = (0..SAMPLE)
            .map(|n| 1 + (2 * n + 1) * last_passage / (2 * SAMPLE))
            .collect();
        self.sample.dedup();
        passages.extend(&self.sample);
        self.add_cosines(db, meaning, &passages)
    }

    pub fn add_cosines(
        &mut self,
        db: SpaceDb<'_>,
        meaning: &Meaning,
        passages: &[i64],
    ) -> Result<()> {
        let new: Vec<i64> = passages
            .iter()
            .copied()
            .filter(|passage| !self.cosines.contains_key(passage))
            .collect();
        if !new.is_empty() {
            self.cosines
                .extend(db.cosines(&meaning.model, &meaning.vector, &new)?);
        }
        Ok(())
    }

    /// Adds all that is not yet known of these passages.
    pub fn complete(
        &mut self,
        db: SpaceDb<'_>,
        meaning: &Meaning,
        mut passages: Vec<i64>,
    ) -> Result<()> {
        self.add_cosines(db, meaning, &passages)?;
        if !meaning.tokens.is_empty() {
            passages.extend(&self.sample);
            self.tokens
                .extend(db.word_cosines(&meaning.model, &meaning.matcher, &passages)?);
        }
        Ok(())
    }

    /// About the cosine that the model gives unrelated texts. One passage alone cannot tell.
    pub fn unrelated_cosine(&self) -> f32 {
        let least = self
            .sample
            .iter()
            .filter_map(|passage| self.cosines.get(passage).copied())
            .fold(1.0, f32::min);
        let usual = self.usual_cosine();
        if self.cosines.len() > 1 {
            least.min(usual).midpoint(usual).max(0.0)
        } else {
            0.0
        }
    }

    /// The mean cosine over the space.
    pub fn usual_cosine(&self) -> f32 {
        mean(
            self.sample
                .iter()
                .filter_map(|passage| self.cosines.get(passage).copied()),
        )
    }
}

/// The rough search errs more, the more passages crowd the nearest.
pub(crate) fn search_depth(wanted: usize, searched: i64) -> Depth {
    Depth {
        wanted,
        spare: (searched as f64).sqrt().min(1_000.0) as usize,
    }
}

pub(crate) fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}
