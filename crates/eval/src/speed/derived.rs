//! Vectors for the filler without running the model: each word takes the vectors that the model gave its tokens in a
//! real text, between the same two words if there is one, and the text's vector is their mean.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use heirloom_embed::{EmbedError, Embedder, Embedding, Purpose, Token};

use super::filler::Text;
use crate::Result;

pub struct Derived {
    id: String,
    dimensions: usize,
    /// Each word's tokens, with their spans within it.
    words: Vec<Vec<Token>>,
    by_context: HashMap<u64, usize>,
}

impl Derived {
    pub fn learn(model: &dyn Embedder, texts: &[Text]) -> Result<Self> {
        let mut derived = Self {
            id: model.id().into(),
            dimensions: 0,
            words: Vec::new(),
            by_context: HashMap::new(),
        };
        for batch in texts.chunks(256) {
            let batch: Vec<String> = batch
                .iter()
                .map(|text| as_embedded(&text.speaker, &text.words.join(" ")))
                .collect();
            let batch: Vec<&str> = batch.iter().map(String::as_str).collect();
            for (text, embedding) in batch.iter().zip(model.embed(&batch, Purpose::Passage)?) {
                derived.dimensions = embedding.vector.len();
                for (span, contexts) in words(text) {
                    let own = embedding
                        .tokens
                        .iter()
                        .filter(|token| span.contains(&token.span.start));
                    let within =
                        |token: &Token| token.span.start - span.start..token.span.end - span.start;
                    derived
                        .by_context
                        .extend(contexts.map(|context| (context, derived.words.len())));
                    derived
                        .words
                        .push(own.map(|token| moved(token, within(token))).collect());
                }
            }
        }
        Ok(derived)
    }

    fn derive(&self, text: &str) -> Embedding {
        // Never all zero, even for a text without a known word.
        let mut embedding = Embedding::new(vec![f32::EPSILON; self.dimensions]);
        for (span, contexts) in words(text) {
            let word = contexts
                .iter()
                .find_map(|context| self.by_context.get(context));
            for token in word.into_iter().flat_map(|word| &self.words[*word]) {
                embedding
                    .vector
                    .iter_mut()
                    .zip(&token.vector)
                    .for_each(|(sum, x)| *sum += x);
                embedding.tokens.push(moved(
                    token,
                    span.start + token.span.start..span.start + token.span.end,
                ));
            }
        }
        // The reader's heads expect a length of 1.
        let length = embedding.vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        embedding.vector.iter_mut().for_each(|x| *x /= length);
        embedding
    }
}

impl Embedder for Derived {
    fn id(&self) -> &str {
        &self.id
    }

    fn embed(&self, texts: &[&str], _: Purpose) -> std::result::Result<Vec<Embedding>, EmbedError> {
        Ok(texts.iter().map(|text| self.derive(text)).collect())
    }
}

/// What the engine gives the model for a message.
pub fn as_embedded(speaker: &Option<String>, text: &str) -> String {
    speaker
        .as_ref()
        .map_or_else(|| text.to_owned(), |speaker| format!("{speaker}: {text}"))
}

fn moved(token: &Token, span: Range<usize>) -> Token {
    let mut moved = token.clone();
    moved.span = span;
    moved
}

/// Each word's bytes and its lookup keys, from the most context to the least.
fn words(text: &str) -> impl Iterator<Item = (Range<usize>, [u64; 5])> {
    let (words, mut start): (Vec<&str>, _) = (text.split(' ').collect(), 0);
    (0..words.len()).map(move |at| {
        let key = |(before, after): (usize, usize)| {
            let mut hasher = DefaultHasher::new();
            (
                before,
                after,
                &words[at.saturating_sub(before)..words.len().min(at + after + 1)],
            )
                .hash(&mut hasher);
            hasher.finish()
        };
        let span = start..start + words[at].len();
        start = span.end + 1;
        (span, [(2, 2), (0, 3), (3, 0), (1, 0), (0, 0)].map(key))
    })
}
