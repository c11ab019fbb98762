//! Whether a stored statement would change the answer to a request.

use super::reading::sigmoid;
use super::{HEADS, Reader, Reading, Topics};
use crate::{Category, text};

/// Without a model, each word that the two share stands for this much of a cosine, up to a limit.
const COSINE_PER_SHARED_WORD: f32 = 0.15;
const MOST_SHARED_WORDS: usize = 3;

/// A stored statement that may apply.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// Its words.
    pub text: &'a str,
    /// What it bears on.
    pub topics: Topics,
    /// What sort of thing it says.
    pub category: Category,
    /// Its cosine with the request, if this reader's model embedded both.
    pub cosine: Option<f32>,
}

impl Reader<'_> {
    /// The probability that a statement applies to a request. It runs no model.
    pub fn applies(&self, statement: &Candidate<'_>, request: &str, reading: &Reading) -> f32 {
        let heads = self
            .model
            .filter(|_| statement.cosine.is_some())
            .map_or(&HEADS[0], |(_, heads)| heads);
        let touch = reading
            .touches(statement.topics)
            .map_or(0.0, |(_, touch)| touch);
        let features = [
            statement
                .cosine
                .unwrap_or_else(|| shared_words(statement.text, request)),
            touch.sqrt(),
            f32::from(statement.category == Category::Health),
            f32::from(statement.category == Category::Instruction),
        ];
        sigmoid(heads.applies.run(&features)[0])
    }
}

fn shared_words(statement: &str, request: &str) -> f32 {
    let asked = text::terms(&request[..request.floor_char_boundary(1_000)]);
    let is_asked = |term: &text::Term| asked.iter().any(|other| other.text == term.text);
    let shared = text::terms(statement).into_iter().filter(is_asked).count();
    COSINE_PER_SHARED_WORD * shared.min(MOST_SHARED_WORDS) as f32
}
