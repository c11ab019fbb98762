//! Language detection, stop words and word forms for languages other than English.
//!
//! Indexed terms do not depend on a text's language. A query looks for other forms of its words among those terms, so a
//! wrong guess never damages an index.

mod detect;
mod forms;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::Algorithm;

pub use detect::{Detected, detect, detect_own_prose};
pub use forms::Forms;
use table::LANGUAGES;

use crate::text::folded;

/// A language that Heirloom can tell from English.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Language(usize);

/// What is known of one language.
struct Entry {
    code: &'static str,
    script: Script,
    stemmer: Option<Algorithm>,
    /// Function words and the commonest words of conversation, between spaces.
    stop_words: &'static str,
    negations: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    Cyrillic,
    Greek,
    Arabic,
    Tamil,
    Other,
}

/// For each folded stop word, a bit for each language that has it.
static STOP_WORDS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    for language in Language::all() {
        let entry = language.entry();
        let own = entry.stop_words.split_whitespace();
        for word in own.chain(entry.negations.split_whitespace()) {
            *words.entry(folded(word)).or_default() |= language.bit();
        }
    }
    words
});

impl Language {
    /// Stands for every language that has no entry of its own, such as Chinese and Japanese.
    pub const OTHER: Self = Self(LANGUAGES.len() - 1);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    /// Its ISO 639 code.
    pub fn code(self) -> &'static str {
        self.entry().code
    }

    /// Whether a capital inside a sentence is no sign of a name.
    pub fn capitalises_nouns(self) -> bool {
        self.code() == "de"
    }

    pub fn has_latin_script(self) -> bool {
        self.entry().script == Script::Latin
    }

    pub fn is_stop_word(self, word: &str) -> bool {
        languages_of(word) & self.bit() != 0
    }

    fn is_negation(self, folded_word: &str) -> bool {
        let mut negations = self.entry().negations.split_whitespace();
        negations.any(|negation| folded(negation) == folded_word)
    }

    fn entry(self) -> &'static Entry {
        &LANGUAGES[self.0]
    }

    fn bit(self) -> u32 {
        1 << self.0
    }
}

/// A bit for each language that has this stop word.
fn languages_of(word: &str) -> u32 {
    STOP_WORDS.get(&folded(word)).copied().unwrap_or(0)
}

impl Script {
    fn of(letter: char) -> Self {
        match letter as u32 {
            0..=0x36F | 0x1E00..=0x1EFF | 0xFF21..=0xFF5A => Self::Latin,
            0x370..=0x3FF | 0x1F00..=0x1FFF => Self::Greek,
            0x400..=0x52F => Self::Cyrillic,
            0x600..=0x6FF => Self::Arabic,
            0xB80..=0xBFF => Self::Tamil,
            _ => Self::Other,
        }
    }
}

/// Whether a text has a negation, in English or in `language`.
pub fn is_negative(text: &str, language: Option<Language>) -> bool {
    let text = folded(text);
    // In Portuguese, "no" is "in the".
    let has_own_no = language.is_some_and(|language| language.code() == "pt");
    let is_negation = |word: &str| {
        let is_english = word.ends_with("n't") || table::ENGLISH_NEGATIONS.contains(&word);
        is_english && !(has_own_no && word == "no")
            || language.is_some_and(|language| language.is_negation(word))
    };
    let mut words = text.split(|char: char| !char.is_alphanumeric() && char != '\'');
    let mut unspaced = table::UNSPACED_NEGATIONS.iter();
    unspaced.any(|negation| text.contains(negation))
        || words.any(|word| word.starts_with("n'") || is_negation(word))
}
