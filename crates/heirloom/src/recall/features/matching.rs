//! How well a candidate and the messages around it match the query, by words and by meaning.

use super::{Features, SAME_WORD, flag, token_weights};
use crate::recall::matches::{Column, Matches, NEAR, WIDE, dot, highest, scaled, scaled_like};
use crate::recall::meaning::Meaning;
use crate::recall::query::Spelling;
use crate::recall::sources::mean;
use crate::store::index::Candidate;

impl Features<'_> {
    pub(super) fn words(&mut self) {
        let (query, keywords) = (self.query, &self.pool.keywords);
        let weights: Vec<f32> = keywords.lists.iter().map(|list| list.weight).collect();
        let rows = self
            .pool
            .candidates
            .iter()
            .map(|candidate| keywords.strengths(candidate.num))
            .collect();
        let mut matches = Matches {
            layout: self.layout,
            rows,
        };
        self.push("words", scaled(matches.own(&weights), 0.0, 0.0));
        self.push("words of the question before", self.of_question("words"));
        self.push("words just after", self.just_after("words"));
        matches
            .rows
            .iter_mut()
            .flatten()
            .for_each(|strength| *strength = strength.ceil());
        let held = matches.own(&weights);
        let (most, all) = (
            highest(held.iter().copied()).max(0.01),
            weights.iter().sum::<f32>().max(0.01),
        );
        self.push(
            "all the words",
            held.iter().map(|held| (held / all).powi(2)).collect(),
        );
        self.push(
            "words that no other has",
            self.lead(&held)
                .iter()
                .map(|lead| (lead / all).powi(2))
                .collect(),
        );
        self.push("words held", scaled(held.clone(), 0.0, 0.0));
        for (name, distances) in [("words nearby", NEAR), ("words further off", WIDE)] {
            let window = matches.within(distances, &weights);
            let own = scaled_like(held.clone(), &window, 0.0, 0.0);
            self.push_window(name, "words held", scaled(window, 0.0, 0.0));
            self.note_own_part(name, "its own words", own);
        }
        let identifiers = query.keywords.iter().zip(&keywords.lists);
        let identifiers = identifiers.map(|(word, list)| {
            flag(word.spelling == Spelling::Identifier) / list.holders().max(1) as f32
        });
        self.push(
            "identifier",
            matches
                .own(&identifiers.collect::<Vec<_>>())
                .iter()
                .map(|x| x.min(1.0))
                .collect(),
        );
        let phrases = self
            .pool
            .candidates
            .iter()
            .zip(&matches.rows)
            .map(|(candidate, row)| {
                let held = query.pairs.iter().filter(|(hash, a, b)| {
                    row[*a] * row[*b] > 0.0 && candidate.traits.pairs.contains(hash)
                });
                held.map(|(_, a, b)| weights[*a].min(weights[*b]))
                    .sum::<f32>()
                    / most
            });
        self.push("phrase", phrases.collect());
    }

    pub(super) fn meaning(&mut self) {
        let nearness = &self.pool.nearness;
        let usual = nearness.usual_cosine();
        let cosines = self.each(|candidate| {
            nearness
                .cosines
                .get(&candidate.num)
                .copied()
                .unwrap_or(usual)
        });
        self.push_embedded(
            "meaning",
            "words",
            scaled(cosines, usual, 0.2 * (1.0 - usual)),
        );
        self.push(
            "meaning of the question before",
            self.of_question("meaning"),
        );
        self.push("meaning just after", self.just_after("meaning"));
    }

    pub(super) fn similar_words(&mut self, meaning: &Meaning) {
        let tokens = &self.pool.nearness.tokens;
        let sample: Vec<&Vec<f32>> = self
            .pool
            .nearness
            .sample
            .iter()
            .filter_map(|passage| tokens.get(passage))
            .collect();
        let usual: Vec<f32> = (0..meaning.tokens.len())
            .map(|at| mean(sample.iter().map(|row| row[at])))
            .collect();
        let row = |candidate: &Candidate| {
            let held = self.pool.keywords.strengths(candidate.num);
            let mut row = tokens.get(&candidate.num).unwrap_or(&usual).clone();
            // Only a passage's first words have signs, so its keywords vouch for the rest.
            for ((cosine, token), usual) in row.iter_mut().zip(&meaning.tokens).zip(&usual) {
                if token.keyword.is_some_and(|keyword| held[keyword] > 0.0) {
                    *cosine = cosine.max(usual.midpoint(SAME_WORD));
                }
            }
            row
        };
        let matches = Matches {
            layout: self.layout,
            rows: self.pool.candidates.iter().map(row).collect(),
        };
        let scale_like = |column: Column, reference: &[f32], weights: &[f32]| {
            let usual = dot(&usual, weights);
            let least_spread = 0.15 * (SAME_WORD * weights.iter().sum::<f32>() - usual);
            scaled_like(column, reference, usual, least_spread)
        };
        let scale = |column: Column, weights: &[f32]| scale_like(column.clone(), &column, weights);
        let (even, content) = (vec![1.0; usual.len()], token_weights(meaning, self.pool));
        self.push_embedded("similar wording", "words", scale(matches.own(&even), &even));
        self.push_embedded(
            "similar words",
            "words",
            scale(matches.own(&content), &content),
        );
        for (name, instead, distances) in [
            ("similar words nearby", "words nearby", NEAR),
            ("similar words further off", "words further off", WIDE),
        ] {
            let window = matches.within(distances, &content);
            let own = scale_like(matches.own(&content), &window, &content);
            let own = self.or_words(self.own_part(instead), own);
            let column = self.or_words(self.column(instead), scale(window, &content));
            self.push_window(name, "similar words", column);
            self.note_own_part(name, "its own similar words", own);
        }
    }

    /// What has no surroundings is as good with them as it is alone.
    fn push_window(&mut self, name: &'static str, own: &str, mut column: Column) {
        for ((value, own), candidate) in column
            .iter_mut()
            .zip(self.column(own))
            .zip(&self.pool.candidates)
        {
            *value = if candidate.thread == 0 { *own } else { *value };
        }
        self.push(name, column);
    }

    fn own_part(&self, feature: &str) -> &[f32] {
        let part = self.own_parts.iter().find(|part| part.feature == feature);
        part.map_or(&[], |part| &part.values)
    }

    fn push_embedded(&mut self, name: &'static str, instead: &str, column: Column) {
        self.push(name, self.or_words(self.column(instead), column));
    }

    /// A passage that is not embedded yet is taken to be as near as its words suggest.
    fn or_words(&self, instead: &[f32], mut column: Column) -> Column {
        for ((value, words), candidate) in column.iter_mut().zip(instead).zip(&self.pool.candidates)
        {
            *value = if self.pool.nearness.cosines.contains_key(&candidate.num) {
                *value
            } else {
                *words
            };
        }
        column
    }

    /// A feature's value for the question that each candidate may answer.
    fn of_question(&self, name: &str) -> Column {
        let values = self.column(name);
        (0..values.len())
            .map(|at| highest(self.layout.question_before(at).map(|other| values[other])))
            .collect()
    }

    fn just_after(&self, name: &str) -> Column {
        let values = self.column(name);
        (0..values.len())
            .map(|at| highest(self.layout.around(at, 0..=2).map(|other| values[other])))
            .collect()
    }

    /// How far the passages of the leading memory are ahead of all other memories.
    fn lead(&self, values: &[f32]) -> Column {
        let all = || self.pool.candidates.iter().zip(values);
        let leader = all()
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map(|(candidate, _)| candidate.item);
        let second = highest(
            all()
                .filter(|(candidate, _)| Some(candidate.item) != leader)
                .map(|(_, value)| *value),
        );
        values
            .iter()
            .map(|value| (value - second).max(0.0))
            .collect()
    }
}
