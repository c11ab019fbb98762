//! The signals that candidates are ranked by. `weights.tsv` says what each is worth.

mod matching;
mod threads;
mod traits;

use super::matches::{Column, Layout};
use super::meaning::Meaning;
use super::query::Query;
use super::sources::Pool;
use crate::store::index::Candidate;

/// The cosine of a vector with its own signs.
pub(super) const SAME_WORD: f32 = 0.8;

/// The part of a feature that each candidate would have without the messages around it.
pub(super) struct OwnPart {
    pub feature: &'static str,
    /// What an explanation calls this part.
    pub name: &'static str,
    pub values: Column,
}

/// Every feature's name, and its value for each candidate.
pub(super) struct Features<'a> {
    pub columns: Vec<(&'static str, Column)>,
    /// For the features that take a candidate together with its surroundings, the part that it has by itself.
    pub own_parts: Vec<OwnPart>,
    query: &'a Query,
    pool: &'a Pool,
    layout: &'a Layout<'a>,
}

impl<'a> Features<'a> {
    pub fn of(
        query: &'a Query,
        meaning: Option<&Meaning>,
        pool: &'a Pool,
        layout: &'a Layout<'a>,
    ) -> Self {
        let mut features = Self {
            columns: Vec::new(),
            own_parts: Vec::new(),
            query,
            pool,
            layout,
        };
        features.words();
        if let Some(meaning) = meaning {
            features.meaning();
            if !meaning.tokens.is_empty() {
                features.similar_words(meaning);
            }
        }
        features.speakers();
        features.dates();
        features.answer_kinds();
        features.priors();
        features.threads(meaning.map_or(0.0, |meaning| meaning.trust));
        features
    }

    fn each(&self, value: impl Fn(&Candidate) -> f32) -> Column {
        self.pool.candidates.iter().map(value).collect()
    }

    /// Empty if the feature is not in use.
    fn column(&self, name: &str) -> &[f32] {
        self.columns
            .iter()
            .find(|column| column.0 == name)
            .map_or(&[], |column| &column.1)
    }

    fn push(&mut self, name: &'static str, column: Column) {
        self.columns.push((name, column));
    }

    /// What has no surroundings owes them nothing, and they never count against a candidate.
    fn note_own_part(&mut self, feature: &'static str, name: &'static str, mut values: Column) {
        let wholes = self.column(feature).iter().zip(&self.pool.candidates);
        for (value, (whole, candidate)) in values.iter_mut().zip(wholes) {
            *value = match candidate.thread {
                0 => *whole,
                _ => value.max(0.0).min(*whole),
            };
        }
        self.own_parts.push(OwnPart {
            feature,
            name,
            values,
        });
    }
}

/// What each of the query's tokens counts for: nothing for a function word, and more for a rarer one.
pub(super) fn token_weights(meaning: &Meaning, pool: &Pool) -> Vec<f32> {
    let weight = |keyword: usize| pool.keywords.lists[keyword].weight;
    meaning
        .tokens
        .iter()
        .map(|token| (token.keyword.map_or(0.0, weight) * token.share).sqrt())
        .collect()
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}
