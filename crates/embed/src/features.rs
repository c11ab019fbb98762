//! The inputs of the trained heads, pooled from a model's token states.

use crate::{Embedding, Token};

/// Two tokens start to count as the same word at this cosine, and count fully `MATCH_RANGE` above it.
const LEAST_MATCH: f32 = 0.45;
const MATCH_RANGE: f32 = 0.3;
/// What a function word weighs beside a content word.
const FUNCTION_WORD_WEIGHT: f32 = 0.02;
/// The few summary figures are repeated, so that dropout and the many other inputs do not drown them.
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
    /// What the model made of it.
    pub embedding: &'a Embedding,
    /// For each token, whether it is part of a content word.
    pub is_content: &'a [bool],
}

/// What two texts share and what each has alone, with the context in which each says it.
///
/// The state of a shared word shows whether the later text affirms it or gives it up, which no pooled vector does.
pub fn of_pair(earlier: &Side<'_>, later: &Side<'_>) -> Vec<f32> {
    let width = earlier.embedding.vector.len();
    let mut features = Vec::new();
    let mut summary = Vec::new();
    align(earlier, later, &mut features, &mut summary);
    align(later, earlier, &mut features, &mut summary);
    features.extend(&of_sentence(earlier.embedding)[..width]);
    features.extend(&of_sentence(later.embedding)[..2 * width]);
    let vectors = earlier.embedding.vector.iter().zip(&later.embedding.vector);
    features.extend(vectors.map(|(a, b)| a * b));
    summary.push(cosine(&earlier.embedding.vector, &later.embedding.vector));
    features.extend(summary.repeat(SUMMARY_REPEATS));
    features
}

/// Adds the mean state of the words of `own` that `other` has too, that of the rest, and how much is shared.
fn align(own: &Side<'_>, other: &Side<'_>, features: &mut Vec<f32>, summary: &mut Vec<f32>) {
    let width = own.embedding.vector.len();
    let (mut shared, mut alone) = (vec![0.0; width], vec![0.0; width]);
    let (mut shared_weight, mut alone_weight) = (0.0, 0.0);
    let (mut best_form, mut best_meaning, mut total_meaning) = (0.0_f32, 0.0_f32, 0.0);
    for (token, is_content) in own.embedding.tokens.iter().zip(own.is_content) {
        let nearest = |state: fn(&Token) -> &[f32]| {
            let cosines = other
                .embedding
                .tokens
                .iter()
                .map(|them| cosine(state(token), state(them)));
            cosines.fold(0.0, f32::max)
        };
        let form = nearest(|token| &token.middle);
        let meaning = nearest(|token| &token.vector);
        let weight = f32::from(*is_content) + FUNCTION_WORD_WEIGHT;
        let matched = weight * ((form - LEAST_MATCH) / MATCH_RANGE).clamp(0.0, 1.0);
        add_scaled(&mut shared, &token.middle, matched);
        add_scaled(&mut alone, &token.middle, weight - matched);
        shared_weight += matched;
        alone_weight += weight - matched;
        best_form = best_form.max(weight * form);
        best_meaning = best_meaning.max(weight * meaning);
        total_meaning += weight * meaning;
    }
    // The half word shrinks a mean that rests on almost nothing.
    features.extend(shared.iter().map(|sum| sum / (shared_weight + 0.5)));
    features.extend(alone.iter().map(|sum| sum / (alone_weight + 0.5)));
    let total = f32::max(shared_weight + alone_weight, FUNCTION_WORD_WEIGHT);
    summary.extend([
        shared_weight / total,
        f32::min(shared_weight, 6.0),
        f32::min(alone_weight, 10.0),
        best_form,
        best_meaning,
        total_meaning / total,
        (own.embedding.tokens.len().max(1) as f32).ln(),
    ]);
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
