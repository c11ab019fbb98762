//! Reads a text sentence by sentence, each with the rules of its language.

use super::clause::Clause;
use super::{chinese, english, prose};

#[derive(Default)]
pub(super) struct ParsedText {
    pub clauses: Vec<Clause>,
    /// Some of the text is in none of the clauses.
    pub says_more: bool,
    /// It has an "I", "my" or "we".
    pub personal: bool,
    /// Who "he" or "she" would be.
    pub person: Option<String>,
    pub stopped: bool,
}

impl ParsedText {
    pub fn of(text: &str) -> Self {
        let prose = prose::own_words(text);
        let mut parsed = Self {
            says_more: prose.trim().len() != text.trim().len(),
            ..Self::default()
        };
        for sentence in prose::sentences(&prose) {
            parsed.add(sentence);
            if parsed.stopped {
                break;
            }
        }
        parsed
    }

    /// Adds the clauses that a sentence asserts.
    pub fn add(&mut self, sentence: &str) {
        if sentence.chars().any(chinese::is_han) && chinese::is_chinese(sentence) {
            chinese::read(sentence, self);
        } else {
            english::read(sentence, self);
        }
    }

    /// What follows is make-believe, or material to work on.
    pub fn stop(&mut self) {
        self.stopped = true;
        self.says_more = true;
    }
}
