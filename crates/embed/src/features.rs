//! The inputs of the trained heads, pooled from a model's token states.

use std::ops::Range;

use crate::{Embedding, Token};

/// The cosine ranges over which two tokens go from counting as different to counting as the same, in form and in
/// meaning.
const SAME_FORM: Range<f32> = 0.45..0.75;
const SAME_MEANING: Range<f32> = 0.5..0.85;
/// A word's context extends this many tokens to either side, and its weight decays with each step.
const CONTEXT_TOKENS: usize = 8;
const CONTEXT_DECAY: f32 = 0.75;
/// The weight of a function word, relative to a content word.
const FUNCTION_WORD_WEIGHT: f32 = 0.02;
/// The summary features are repeated, so that dropout and the many other inputs do not outweigh them.
const SUMMARY_REPEATS: usize = 8;

/// The mean and the maximum of a text's middle states, then its vector.
pub fn of_sentence(embedding: &Embedding) -> Vec<f32> {
    let width = embedding.vector.len();
    let mut features = vec![0.0; 2 * width];
    let (mean, maximum) = features.split_at_mut(width);
    if let Some(first) = embedding.tokens.first() {
        maximum.copy_from_slice(&first.middle);
    }
    for token in &embedding.tokens {
        add_scaled(mean, &token.middle, (embedding.tokens.len() as f32).recip());
        for (highest, value) in maximum.iter_mut().zip(&token.middle) {
            *highest = highest.max(*value);
        }
    }
    features.extend(&embedding.vector);
    features
}

/// One of two texts that are compared.
pub struct Side<'a> {
    /// The text's embedding.
    pub embedding: &'a Embedding,
    /// For each token, whether it is part of a content word.
    pub is_content: &'a [bool],
}

/// Features of a pair of texts: their shared subject, its context in each, and their unshared words.
///
/// The context shows whether the later text affirms or drops the subject, which a pooled vector does not.
pub fn of_pair(earlier: &Side<'_>, later: &Side<'_>) -> Vec<f32> {
    let mut features = Vec::new();
    let mut summary = Vec::new();
    for (own, other) in [(earlier, later), (later, earlier)] {
        let matches = match_tokens(own, other);
        features.extend(pooled_states(own.embedding, &matches));
        summary.extend(summarise(&matches));
    }
    let vectors = earlier.embedding.vector.iter().zip(&later.embedding.vector);
    features.extend(vectors.map(|(a, b)| a * b));
    summary.push(cosine(&earlier.embedding.vector, &later.embedding.vector));
    features.extend(summary.repeat(SUMMARY_REPEATS));
    features
}

/// How one token relates to the other text.
struct Match {
    /// 1 for a content word, and nearly 0 for a function word.
    weight: f32,
    /// Its best cosine with a token of the other text, in the middle layer and in the last.
    form: f32,
    meaning: f32,
    /// How much of its own text's meaning it carries, from 0 to 1.
    salience: f32,
}

impl Match {
    fn shared(&self) -> f32 {
        self.weight * ramp(self.form, SAME_FORM)
    }

    fn alone(&self) -> f32 {
        self.weight - self.shared()
    }

    /// The degree to which it is a subject of both texts.
    fn subject(&self) -> f32 {
        self.weight * (self.salience * ramp(self.meaning, SAME_MEANING)).powi(2)
    }
}

fn ramp(value: f32, range: Range<f32>) -> f32 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}

fn match_tokens(own: &Side<'_>, other: &Side<'_>) -> Vec<Match> {
    let tokens = &own.embedding.tokens;
    let share = |token: &Token| dot(&token.vector, &own.embedding.vector).max(0.0);
    let largest_share = tokens.iter().map(share).fold(f32::EPSILON, f32::max);
    let forms = best_cosines(tokens, &other.embedding.tokens, |token| &token.middle);
    let meanings = best_cosines(tokens, &other.embedding.tokens, |token| &token.vector);
    let matched = |(at, (token, is_content)): (usize, (&Token, &bool))| Match {
        weight: f32::from(*is_content) + FUNCTION_WORD_WEIGHT,
        form: forms[at],
        meaning: meanings[at],
        salience: share(token) / largest_share,
    };
    tokens
        .iter()
        .zip(own.is_content)
        .enumerate()
        .map(matched)
        .collect()
}

/// For each token, the best cosine of its state with that of any of the others, and at least 0.
fn best_cosines(tokens: &[Token], others: &[Token], state: fn(&Token) -> &[f32]) -> Vec<f32> {
    let square = |token: &Token| dot(state(token), state(token));
    let other_squares: Vec<f32> = others.iter().map(square).collect();
    let best = |token: &Token| {
        let own_square = square(token);
        let cosines = others
            .iter()
            .zip(&other_squares)
            .map(|(other, other_square)| {
                dot(state(token), state(other))
                    / (own_square * other_square).sqrt().max(f32::MIN_POSITIVE)
            });
        cosines.fold(0.0, f32::max)
    };
    tokens.iter().map(best).collect()
}

/// The mean middle state of the shared subject, of the words before it, of those after it, and of the unshared words.
fn pooled_states(embedding: &Embedding, matches: &[Match]) -> Vec<f32> {
    let subject: Vec<f32> = matches.iter().map(Match::subject).collect();
    let strongest = subject.iter().copied().fold(f32::EPSILON, f32::max);
    let focus: Vec<f32> = subject.iter().map(|weight| weight * weight).collect();
    let total_focus = focus.iter().sum::<f32>() + 0.02;
    let near_subject = |at: usize, others: &mut dyn Iterator<Item = &f32>| {
        let steps = others.take(CONTEXT_TOKENS).zip(0..);
        let near: f32 = steps
            .map(|(focus, step)| focus * CONTEXT_DECAY.powi(step))
            .sum();
        near / total_focus * (1.0 - subject[at] / strongest)
    };
    let places = || 0..matches.len();
    let before: Vec<f32> = places()
        .map(|at| near_subject(at, &mut focus[at + 1..].iter()))
        .collect();
    let after: Vec<f32> = places()
        .map(|at| near_subject(at, &mut focus[..at].iter().rev()))
        .collect();
    let alone: Vec<f32> = matches.iter().map(Match::alone).collect();
    // The constant shrinks the mean of a pool that has very little weight.
    let pools = [(&focus, 0.02), (&before, 0.3), (&after, 0.3), (&alone, 0.5)];
    pools
        .into_iter()
        .flat_map(|(weights, prior)| weighted_mean(embedding, weights, prior))
        .collect()
}

fn weighted_mean(embedding: &Embedding, weights: &[f32], prior: f32) -> Vec<f32> {
    let total = weights.iter().sum::<f32>() + prior;
    let mut mean = vec![0.0; embedding.vector.len()];
    for (token, weight) in embedding.tokens.iter().zip(weights) {
        add_scaled(&mut mean, &token.middle, weight / total);
    }
    mean
}

/// Summary features of how much of one text the other shares.
fn summarise(matches: &[Match]) -> [f32; 9] {
    let sum = |value: fn(&Match) -> f32| matches.iter().map(value).sum::<f32>();
    let best = |value: fn(&Match) -> f32| matches.iter().map(value).fold(0.0, f32::max);
    let words = sum(|token| token.weight).max(FUNCTION_WORD_WEIGHT);
    [
        sum(Match::shared) / words,
        sum(Match::shared).min(6.0),
        sum(Match::alone).min(10.0),
        best(|token| token.weight * token.form),
        best(|token| token.weight * token.meaning),
        sum(|token| token.weight * token.meaning) / words,
        (matches.len().max(1) as f32).ln(),
        best(Match::subject),
        sum(Match::subject) / (sum(|token| token.weight * token.salience.powi(2)) + 0.001),
    ]
}

/// The cosine of two vectors, or 0 if either has no length.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(f32::MIN_POSITIVE)
}

/// Sums in lanes, so that the compiler can use vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += scale * value;
    }
}
