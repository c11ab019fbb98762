//! Whether a stored statement would change the answer to a request.

use std::sync::LazyLock;

use heirloom_embed::head::Head;

use super::reading::sigmoid;
use super::{Reader, Reading, Topics, WORDS_APPLIES};
use crate::{Category, text};

/// Without a model, each word that the two share stands for this much of a cosine, up to a limit.
const COSINE_PER_SHARED_WORD: f32 = 0.15;
const MOST_SHARED_WORDS: usize = 3;
/// How much of the request's own vector is in that of its needs. `training/needs.py` has the same figure.
const LIKENESS: f32 = 14.0;

/// What a request would need to know of its speaker: "book a table" points towards diets and allergies.
pub struct Needs {
    /// A direction among the vectors of statements, of length 1.
    pub vector: Vec<f32>,
    /// These turn a cosine with that direction into log odds.
    scale: f32,
    bias: f32,
    applies: &'static LazyLock<Head>,
}

/// A stored statement that may apply.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// Its words.
    pub text: &'a str,
    /// What it bears on.
    pub topics: Topics,
    /// What sort of thing it says.
    pub category: Category,
    /// Its cosine with the request's needs, if the reader's model embedded it.
    pub cosine: Option<f32>,
}

/// A request, as the reader has read it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Its words.
    pub text: &'a str,
    /// What it is, and which topics it touches.
    pub reading: &'a Reading,
    /// What it needs, if a model read it.
    pub needs: Option<&'a Needs>,
}

impl Reader<'_> {
    /// The needs of a request that this reader's model has read.
    pub fn needs(&self, request: &Reading) -> Option<Needs> {
        if request.vector.is_empty() {
            return None;
        }
        let (_, heads) = self.model?;
        let mut vector = heads.needs.run(&request.vector);
        let bias = vector.pop()?;
        for (value, own) in vector.iter_mut().zip(&request.vector) {
            *value += LIKENESS * own;
        }
        let scale = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        vector.iter_mut().for_each(|value| *value /= scale);
        Some(Needs {
            vector,
            scale,
            bias,
            applies: &heads.applies,
        })
    }
}

impl Candidate<'_> {
    /// The probability that it applies to a request. This runs no model.
    pub fn applies_to(&self, request: &Request<'_>) -> f32 {
        let (head, nearness) = match request.needs.zip(self.cosine) {
            Some((needs, cosine)) => (needs.applies, needs.scale * cosine + needs.bias),
            None => (&WORDS_APPLIES, shared_words(self.text, request.text)),
        };
        let touch = request.reading.touches(self.topics);
        let features = [
            nearness,
            touch.map_or(0.0, |(_, touch)| touch.sqrt()),
            f32::from(self.category == Category::Health),
            f32::from(self.category == Category::Instruction),
            f32::from(self.topics.has_software()),
        ];
        sigmoid(head.run(&features)[0])
    }
}

fn shared_words(statement: &str, request: &str) -> f32 {
    let asked = text::terms(&request[..request.floor_char_boundary(1_000)]);
    let is_asked = |term: &text::Term| asked.iter().any(|other| other.text == term.text);
    let shared = text::terms(statement).into_iter().filter(is_asked).count();
    COSINE_PER_SHARED_WORD * shared.min(MOST_SHARED_WORDS) as f32
}
