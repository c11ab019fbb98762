//! The score that users see. Ranking only compares candidates; this says whether the best of them fit at all.
//!
//! Each kind of evidence is in log odds that the query is about the space. `heirloom-eval silence` measures them.

use super::features::{SAME_WORD, token_weights};
use super::matches::{Layout, NEAR, dot, highest};
use super::meaning::{Meaning, Scale};
use super::query::{Query, Spelling};
use super::sources::Pool;

/// The search fits if its first so many hits do.
const JUDGED: usize = 5;
/// A hit that ranks this much under the first scores 1/e of it.
const RANK_SCALE: f64 = 5.0;
/// How much more shared words must show before they overrule a model that sees no likeness.
const MODEL_DOUBT: f32 = 3.5;
/// The multilingual model finds unrelated texts a little more alike than the English one does.
const MULTILINGUAL_BIAS: f32 = 0.6;

/// From so many passages a space is large, and a word that at most this share of them hold is rare.
const LARGE_SPACE: f32 = 300.0;
const RARE_SHARE: f32 = 0.01;
const FEWEST_RARE: f32 = 3.0;
/// So many rare words in common show one subject, or one for each few words of a short query.
const TELLING_RARE_WORDS: usize = 3;
const QUERY_WORDS_PER_RARE_WORD: usize = 4;

/// How sure it is, from 0 to 1, that the best candidates bear on the query. `order` has the best first.
pub(super) fn fit(query: &Query, meaning: Option<&Meaning>, pool: &Pool, order: &[usize]) -> f64 {
    let best = Best {
        query,
        pool,
        indexes: &order[..order.len().min(JUDGED)],
    };
    let by_words = best.by_words();
    // The larger the space, the likelier a likeness by chance.
    let chance = 0.35 * (pool.keywords.passages / 100.0).clamp(1.0, 300.0).ln();
    let has_vector = best
        .passages()
        .next()
        .is_some_and(|first| pool.nearness.cosines.contains_key(&first));
    let odds = match meaning.filter(|meaning| has_vector && meaning.scale != Scale::Meaningless) {
        Some(meaning) => {
            let by_both = (best.by_meaning(meaning) - chance).max(by_words - MODEL_DOUBT);
            meaning.trust * by_both + (1.0 - meaning.trust) * by_words
        }
        None => by_words,
    };
    let odds = if query.is_filler() {
        odds.min(-1.0)
    } else {
        odds + best.by_particulars()
    };
    1.0 / (1.0 + f64::from(-odds).exp())
}

/// Whether a candidate has enough of the query's rare words, in a space so large that something resembles any prompt.
pub(super) fn shares_subject(query: &Query, pool: &Pool, index: usize) -> Option<bool> {
    let keywords = &pool.keywords;
    let few = FEWEST_RARE + keywords.passages * RARE_SHARE;
    let strengths = keywords.strengths(pool.candidates[index].num);
    let mut rare = 0;
    for ((keyword, list), strength) in query.keywords.iter().zip(&keywords.lists).zip(strengths) {
        let holders = list.holders() as f32;
        if strength > 0.0 && holders <= few {
            // An error code or a name in code that hardly anything else has is enough by itself.
            let is_telling = keyword.spelling == Spelling::Identifier && holders <= FEWEST_RARE;
            rare += if is_telling { TELLING_RARE_WORDS } else { 1 };
        }
    }
    let wanted = keywords.lists.len().div_ceil(QUERY_WORDS_PER_RARE_WORD);
    (keywords.passages >= LARGE_SPACE).then_some(rare >= wanted.clamp(1, TELLING_RARE_WORDS))
}

/// The score of a hit that ranks `behind` under the first.
pub(super) fn score(fit: f64, behind: f64) -> f64 {
    fit * (-behind / RANK_SCALE).exp()
}

struct Best<'a> {
    query: &'a Query,
    pool: &'a Pool,
    indexes: &'a [usize],
}

impl Best<'_> {
    fn passages(&self) -> impl Iterator<Item = i64> {
        self.indexes
            .iter()
            .map(|&index| self.pool.candidates[index].num)
    }

    /// How much of the query one of them holds, with the messages around it.
    fn by_words(&self) -> f32 {
        let (keywords, candidates) = (&self.pool.keywords, &self.pool.candidates);
        let weights = self
            .query
            .keywords
            .iter()
            .zip(&keywords.lists)
            .map(|(keyword, list)| {
                // Most pairs of characters that the space has never seen straddle two words.
                let is_no_word = keyword.spelling == Spelling::CharacterPair && list.holders() == 0;
                if is_no_word {
                    0.3 * list.weight
                } else {
                    list.weight
                }
            });
        let (weights, layout): (Vec<f32>, _) = (weights.collect(), Layout(candidates));
        let held = highest(self.indexes.iter().map(|&index| {
            let near = layout.around(index, NEAR).chain([index]);
            let rows: Vec<Vec<f32>> = near
                .map(|other| keywords.strengths(candidates[other].num))
                .collect();
            weights
                .iter()
                .enumerate()
                .filter(|(at, _)| rows.iter().any(|row| row[*at] > 0.0))
                .map(|(_, w)| w)
                .sum()
        }));
        let share = held / weights.iter().sum::<f32>().max(0.01);
        // A long prompt shares only a little of itself with any memory, but several rare words are telling.
        let rare_words = (held / (keywords.passages + 20.0).ln()).min(4.0);
        // The larger the space, the likelier a match by chance.
        9.0 * share + rare_words - 0.3 * keywords.passages.ln() - 3.3
    }

    fn by_meaning(&self, meaning: &Meaning) -> f32 {
        let nearness = &self.pool.nearness;
        let cosine = highest(
            self.passages()
                .filter_map(|passage| nearness.cosines.get(&passage).copied()),
        );
        if meaning.scale == Scale::Unknown || nearness.tokens.is_empty() {
            let unrelated = if meaning.scale == Scale::Centred {
                0.0
            } else {
                nearness.unrelated_cosine()
            };
            return 25.0 * ((cosine - unrelated) / (1.0 - unrelated).max(0.01) - 0.33);
        }
        let weights = token_weights(meaning, self.pool);
        let rows = self
            .passages()
            .filter_map(|passage| nearness.tokens.get(&passage));
        let words = highest(rows.map(|row| dot(row, &weights)))
            / (SAME_WORD * weights.iter().sum::<f32>()).max(0.01);
        let odds = 21.0 * cosine + 13.0 * words - 12.3;
        if meaning.scale == Scale::Multilingual {
            odds - MULTILINGUAL_BIAS
        } else {
            odds
        }
    }

    /// What the query names outright, and a model may know nothing of.
    fn by_particulars(&self) -> f32 {
        let (query, keywords) = (self.query, &self.pool.keywords);
        let few = 3.0 + keywords.passages / 50.0;
        let shared = self.passages().flat_map(|passage| {
            let held = query
                .keywords
                .iter()
                .zip(&keywords.lists)
                .zip(keywords.strengths(passage));
            held.filter(move |((_, list), strength)| {
                *strength > 0.0 && list.holders() as f32 <= few
            })
        });
        let by_spelling = highest(shared.map(|((keyword, _), _)| match keyword.spelling {
            Spelling::Identifier => 8.0,
            Spelling::Name => 3.0,
            Spelling::Word | Spelling::CharacterPair => 0.0,
        }));
        let mut days = self
            .indexes
            .iter()
            .map(|&index| self.pool.candidates[index].day);
        let is_dated = days.any(|day| query.dates.iter().any(|date| date.near(day).contains(&day)));
        let by_date = if is_dated && query.asks() { 3.0 } else { 0.0 };
        let by_graph = if self.pool.trails.has_answer {
            8.0
        } else {
            0.0
        };
        by_spelling.max(by_date).max(by_graph) + if query.speakers.is_empty() { 0.0 } else { 3.0 }
    }
}
