//! The learned judge of whether a later statement ends an earlier one.

use std::collections::HashMap;

use heirloom_embed::features::{self, Side};
use heirloom_embed::{EmbedError, Embedding};

use super::Reader;
use super::reading::softmax;
use crate::text;

/// The pair head's outputs are `keeps`, `replaces` and `repeats`.
const REPLACES: usize = 1;
#[rustfmt::skip]
const LEAD_INS: &[&str] = &[
    "anyway", "btw", "by the way", "funny", "hmm", "oh", "on another note", "on that note", "speaking of", "talking of",
    "that reminds me", "well", "you know",
];

impl Reader<'_> {
    /// For each earlier and later text, the probability that the earlier no longer holds.
    ///
    /// It is `None` where the reader cannot tell, for want of a model or of one that knows the language.
    pub fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Option<f32>>, EmbedError> {
        let Some((_, heads)) = self.model else {
            return Ok(vec![None; pairs.len()]);
        };
        let pairs: Vec<(&str, &str)> = pairs
            .iter()
            .map(|(earlier, later)| (without_lead_in(earlier), without_lead_in(later)))
            .collect();
        let mut texts: Vec<&str> = pairs
            .iter()
            .flat_map(|(earlier, later)| [*earlier, *later])
            .collect();
        texts.sort_unstable();
        texts.dedup();
        texts.retain(|text| self.knows_language_of(text));
        let embeddings: HashMap<&str, Embedding> =
            texts.iter().copied().zip(self.embed(&texts)?).collect();
        let judge = |&(earlier, later): &(&str, &str)| {
            let features = pair_features(
                (earlier, embeddings.get(earlier)?),
                (later, embeddings.get(later)?),
            );
            Some(softmax(&heads.pair.run(&features))[REPLACES])
        };
        Ok(pairs.iter().map(judge).collect())
    }
}

/// A statement without openings such as "You know, speaking of music,", which would make any two look alike.
fn without_lead_in(mut text: &str) -> &str {
    while let Some((opening, rest)) = text.split_once(", ")
        && LEAD_INS
            .iter()
            .any(|lead_in| opening.to_lowercase().starts_with(lead_in))
        && !opening.contains(" I ")
    {
        text = rest;
    }
    text
}

/// The inputs of the pair head, for two texts with their embeddings.
pub fn pair_features(earlier: (&str, &Embedding), later: (&str, &Embedding)) -> Vec<f32> {
    features::of_pair(
        &Side {
            embedding: earlier.1,
            is_content: &content_tokens(earlier),
        },
        &Side {
            embedding: later.1,
            is_content: &content_tokens(later),
        },
    )
}

fn content_tokens((text, embedding): (&str, &Embedding)) -> Vec<bool> {
    let terms = text::terms(text);
    let spans = embedding.tokens.iter().map(|token| &token.span);
    spans
        .map(|span| {
            terms
                .iter()
                .any(|term| term.span.start < span.end && span.start < term.span.end)
        })
        .collect()
}
