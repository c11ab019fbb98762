//! The trained reader: what a sentence is, what it bears on, and whether it ends an earlier statement.
//!
//! It is a set of small heads on the token states of the two built-in sentence models. A head on words is blended
//! in for English, and stands alone with any other model or none. `training/` has their text and rebuilds them.

mod applying;
mod errands;
mod facts;
mod judge;
mod reading;
mod role_play;
#[cfg(test)]
mod tests;
mod thresholds;
mod topics;
mod words;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use heirloom_embed::head::Head;
use heirloom_embed::{
    DEFAULT_MODEL, EmbedError, Embedder, Embedding, MULTILINGUAL_MODEL, Purpose, features,
};

pub use applying::{Candidate, Needs, Request};
pub use facts::{Said, interpret};
pub use judge::pair_features;
pub use reading::{Act, Flag, Reading, Scope};
pub use role_play::RolePlay;
pub use topics::{TOPICS, Topics};
pub use words::word_features;

/// Rises whenever stored messages should be read again.
const VERSION: u32 = 6;
/// The share of the head on words in the logits of an English text.
const WORDS_SHARE: f32 = 0.3;

macro_rules! head {
    ($name:literal) => {
        LazyLock::new(|| {
            let file = include_bytes!(concat!("weights/", $name, ".safetensors"));
            Head::parse(file).expect("the built-in weights are well formed")
        })
    };
}

/// The heads that were trained on one model's states.
struct Heads {
    model: &'static str,
    knows_other_languages: bool,
    sentence: LazyLock<Head>,
    pair: LazyLock<Head>,
    needs: LazyLock<Head>,
    applies: LazyLock<Head>,
}

static WORDS: LazyLock<Head> = head!("words");
static WORDS_APPLIES: LazyLock<Head> = head!("words-applies");
/// The one that reads more comes last.
static HEADS: [Heads; 2] = [
    Heads {
        model: DEFAULT_MODEL,
        knows_other_languages: false,
        sentence: head!("english-sentence"),
        pair: head!("english-pair"),
        needs: head!("english-needs"),
        applies: head!("english-applies"),
    },
    Heads {
        model: MULTILINGUAL_MODEL,
        knows_other_languages: true,
        sentence: head!("multilingual-sentence"),
        pair: head!("multilingual-pair"),
        needs: head!("multilingual-needs"),
        applies: head!("multilingual-applies"),
    },
];

/// Reads texts with the best heads that there are for an embedding model.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    model: Option<(&'a dyn Embedder, &'static Heads)>,
}

impl<'a> Reader<'a> {
    /// The reader that needs no model, and so cannot fail.
    pub const WORDS: Reader<'static> = Reader { model: None };

    /// The reader for this model. Making it loads nothing.
    pub fn new(embedder: Option<&'a dyn Embedder>) -> Self {
        let model = embedder.and_then(|embedder| {
            let heads = HEADS.iter().find(|heads| heads.model == embedder.id())?;
            Some((embedder, heads))
        });
        Self { model }
    }

    /// Whether it runs a sentence model. Only then can it judge pairs.
    pub fn has_model(&self) -> bool {
        self.model.is_some()
    }

    /// Whether it reads the language of this text well.
    pub fn knows_language_of(&self, text: &str) -> bool {
        self.model
            .is_some_and(|(_, heads)| heads.knows_other_languages)
            || is_english(text)
    }

    /// The versions of the readers that read better than this one.
    pub fn better_versions(&self) -> RangeInclusive<u32> {
        self.version() + 1..=10 * VERSION + HEADS.len() as u32
    }

    /// Higher for a reader that reads better. What a lower one has read is worth reading again.
    pub fn version(&self) -> u32 {
        let rank = self
            .model
            .map_or(0, |(_, heads)| 1 + u32::from(heads.knows_other_languages));
        10 * VERSION + rank
    }

    /// One reading for each text.
    pub fn read(&self, texts: &[&str]) -> Result<Vec<Reading>, EmbedError> {
        self.read_if(texts, |_| true)
    }

    /// The same, but runs the model only where the reading by words passes `is_worth_it`.
    fn read_if(
        &self,
        texts: &[&str],
        is_worth_it: fn(&Reading) -> bool,
    ) -> Result<Vec<Reading>, EmbedError> {
        let by_words: Vec<Vec<f32>> = texts.iter().map(|text| word_logits(text)).collect();
        let mut readings: Vec<Reading> = by_words
            .iter()
            .map(|logits| Reading::new(logits, Vec::new()))
            .collect();
        let Some((_, heads)) = self.model else {
            return Ok(readings);
        };
        let is_english: Vec<bool> = readings
            .iter()
            .map(|reading| reading.flag(Flag::English) >= 0.5)
            .collect();
        let chosen: Vec<usize> = (0..texts.len())
            .filter(|&at| {
                if is_english[at] {
                    is_worth_it(&readings[at])
                } else {
                    heads.knows_other_languages
                }
            })
            .collect();
        let embeddings = self.embed(&chosen.iter().map(|&at| texts[at]).collect::<Vec<_>>())?;
        for (at, embedding) in chosen.into_iter().zip(embeddings) {
            let share = if is_english[at] { WORDS_SHARE } else { 0.0 };
            let mut logits = heads.sentence.run(&features::of_sentence(&embedding));
            for (logit, by_words) in logits.iter_mut().zip(&by_words[at]) {
                *logit += share * (by_words - *logit);
            }
            readings[at] = Reading::new(&logits, embedding.vector);
        }
        Ok(readings)
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let Some((embedder, heads)) = self.model else {
            return Ok(Vec::new());
        };
        let embeddings = embedder.embed(texts, Purpose::Passage)?;
        let has_states = |embedding: &Embedding| {
            embedding
                .tokens
                .iter()
                .all(|token| !token.middle.is_empty())
        };
        if embeddings.len() != texts.len() || !embeddings.iter().all(has_states) {
            return Err(EmbedError::Unavailable(format!(
                "the embedder named {} is not that model",
                heads.model
            )));
        }
        Ok(embeddings)
    }
}

/// Reads a text with the head on words.
pub fn read_words(text: &str) -> Reading {
    Reading::new(&word_logits(text), Vec::new())
}

/// Whether a text is in English, as far as its words show.
pub fn is_english(text: &str) -> bool {
    read_words(text).flag(Flag::English) >= 0.5
}

fn word_logits(text: &str) -> Vec<f32> {
    WORDS.run_sparse(&word_features(text))
}
