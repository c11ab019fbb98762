//! Stores the sign bits of each content word's vector, so that query words can be matched with similar words.

use std::collections::HashSet;
use std::ops::Range;

use heirloom_language::text;

use crate::Token;

/// A wider model keeps only its first dimensions.
const DIMENSIONS: usize = 384;
const WORD_BYTES: usize = DIMENSIONS / 8;
/// Two passages' words fit in one SQLite page.
const MOST_WORDS: usize = 40;
/// How many of a query's tokens are compared at once.
const LANES: usize = 16;
/// Scales a unit vector so that any sum of its components, at most the square root of `DIMENSIONS`, fits in an `i16`.
const SCALE: f32 = 1500.0;

/// Groups tokens into words. Returns each word's byte range in `text`, and its tokens.
pub(crate) fn words<'a>(
    text: &'a str,
    tokens: &'a [Token],
) -> impl Iterator<Item = (Range<usize>, &'a [Token])> {
    let is_spelled = |token: &Token| {
        text.get(token.span.clone()).is_some_and(|part| {
            part.chars()
                .all(|c| c.is_alphanumeric() && !text::is_dense(c))
        })
    };
    let continues =
        move |a: &Token, b: &Token| a.span.end == b.span.start && is_spelled(a) && is_spelled(b);
    tokens
        .chunk_by(continues)
        .map(|word| (word[0].span.start..word[word.len() - 1].span.end, word))
}

/// The signs of a text's first distinct content words.
pub(super) fn pack(text: &str, tokens: &[Token]) -> Vec<u8> {
    let mut seen = HashSet::new();
    let content = words(text, tokens).filter(|(span, word)| {
        let spelling = text
            .get(span.clone())
            .unwrap_or_default()
            .trim()
            .to_lowercase();
        let is_clitic = text
            .get(..span.start)
            .is_some_and(|before| before.ends_with(['\'', '’']))
            && spelling.len() <= 2;
        let is_content = spelling.contains(char::is_alphanumeric)
            && !text::is_stop_word(&spelling)
            && !is_clitic;
        is_content && word.iter().all(|token| token.known) && seen.insert(spelling)
    });
    content
        .take(MOST_WORDS)
        .flat_map(|(_, word)| signs(word))
        .collect()
}

fn signs(word: &[Token]) -> [u8; WORD_BYTES] {
    let mut sum = [0.0; DIMENSIONS];
    for token in word {
        sum.iter_mut()
            .zip(&token.vector)
            .for_each(|(sum, x)| *sum += x);
    }
    std::array::from_fn(|byte| {
        (0..8).fold(0, |bits, bit| {
            bits | u8::from(sum[byte * 8 + bit] > 0.0) << bit
        })
    })
}

/// For each half byte of a word, and each value that it can have, its share of the dot product with each token.
type Table = Vec<[[i16; LANES]; 16]>;

/// A query's tokens, prepared for comparison with packed words.
pub(crate) struct WordMatcher {
    tables: Vec<Table>,
    tokens: usize,
    /// The dot product that corresponds to a cosine of 1.
    unit: f32,
}

impl WordMatcher {
    pub fn new(vectors: &[&[f32]]) -> Self {
        let dimensions = vectors
            .first()
            .map_or(1, |vector| vector.len().clamp(1, DIMENSIONS));
        let unit = SCALE * (dimensions as f32).sqrt();
        Self {
            tables: vectors.chunks(LANES).map(table).collect(),
            tokens: vectors.len(),
            unit,
        }
    }

    /// For each token, its best cosine with any of the words, and at least 0.
    pub fn best_cosines(&self, packed: &[u8]) -> Vec<f32> {
        let best = self
            .tables
            .iter()
            .flat_map(|table| best_products(table, packed));
        best.take(self.tokens)
            .map(|product| f32::from(product) / self.unit)
            .collect()
    }
}

fn table(vectors: &[&[f32]]) -> Table {
    let mut parts = vec![[0; LANES]; DIMENSIONS];
    for (lane, vector) in vectors.iter().enumerate() {
        let length = vector
            .iter()
            .take(DIMENSIONS)
            .map(|x| x * x)
            .sum::<f32>()
            .sqrt()
            .max(f32::MIN_POSITIVE);
        parts
            .iter_mut()
            .zip(*vector)
            .for_each(|(part, x)| part[lane] = (x / length * SCALE + 0.5_f32.copysign(*x)) as i16);
    }
    parts.as_chunks().0.iter().map(signed_sums).collect()
}

/// The sum of four parts under each pattern of signs. Each pattern differs in one sign from an earlier one.
fn signed_sums(parts: &[[i16; LANES]; 4]) -> [[i16; LANES]; 16] {
    let all_negative =
        std::array::from_fn(|lane| -parts.iter().map(|part| part[lane]).sum::<i16>());
    let mut sums = [all_negative; 16];
    for pattern in 1..16_usize {
        let earlier = sums[pattern & (pattern - 1)];
        let part = &parts[pattern.trailing_zeros() as usize];
        for lane in 0..LANES {
            sums[pattern][lane] = earlier[lane] + 2 * part[lane];
        }
    }
    sums
}

#[allow(unsafe_code)]
fn best_products(table: &Table, packed: &[u8]) -> [i16; LANES] {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn in_one_register(table: &Table, packed: &[u8]) -> [i16; LANES] {
            best_products_portably(table, packed)
        }
        // SAFETY: the processor has the instructions.
        return unsafe { in_one_register(table, packed) };
    }
    best_products_portably(table, packed)
}

#[inline(always)]
fn best_products_portably(table: &Table, packed: &[u8]) -> [i16; LANES] {
    let mut best = [0; LANES];
    for word in packed.as_chunks::<WORD_BYTES>().0 {
        let mut sum = [0_i16; LANES];
        for (byte, [low, high]) in word.iter().zip(table.as_chunks().0) {
            let low = &low[usize::from(byte & 15)];
            let high = &high[usize::from(byte >> 4)];
            for lane in 0..LANES {
                sum[lane] = sum[lane].wrapping_add(low[lane]).wrapping_add(high[lane]);
            }
        }
        for lane in 0..LANES {
            best[lane] = best[lane].max(sum[lane]);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_give_the_cosine_with_the_signs() {
        let vector = |seed: usize| {
            (0..DIMENSIONS)
                .map(|n| ((n * n + 3) as f32 * (seed + 1) as f32).sin())
                .collect()
        };
        let vectors: Vec<Vec<f32>> = (0..20).map(vector).collect();
        let stored = &vectors[17];
        let packed: Vec<u8> = stored
            .chunks(8)
            .map(|xs| {
                xs.iter()
                    .rev()
                    .fold(0, |bits, x| bits << 1 | u8::from(*x > 0.0))
            })
            .collect();
        let found = WordMatcher::new(&vectors.iter().map(Vec::as_slice).collect::<Vec<_>>())
            .best_cosines(&packed);
        assert_eq!(found.len(), 20);
        for (vector, found) in vectors.iter().zip(found) {
            let dot: f32 = vector.iter().zip(stored).map(|(x, y)| x * y.signum()).sum();
            let cosine =
                dot / (vector.iter().map(|x| x * x).sum::<f32>() * DIMENSIONS as f32).sqrt();
            assert!((found - cosine.max(0.0)).abs() < 0.002, "{found} {cosine}");
        }
    }
}
