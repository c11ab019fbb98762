//! The other forms of a word, among terms that were made without knowing their language.

use rust_stemmers::Stemmer;

use super::{Language, Script};
use crate::text::folded;

/// A shorter stem is shared by unrelated words.
const SHORTEST_STEM: usize = 3;
/// From this length a stem's last letter may change, as in "cheval" and "chevaux".
const LONG_STEM: usize = 6;
const LONGEST_WORD_BYTES: usize = 64;
/// The Arabic stemmer strips these from the front of a word.
const ARABIC_ARTICLES: [&str; 3] = ["ال", "وال", "بال"];

/// Recognises the forms of one word in one language.
pub struct Forms {
    stemmer: Stemmer,
    script: Script,
    /// Of the word as it was written, and without its accents.
    stems: [String; 2],
}

impl Forms {
    /// `None` if the language has no stemmer, or the word is not one of its words.
    pub fn of(word: &str, language: Language) -> Option<Self> {
        let entry = language.entry();
        let is_own = |char: char| !char.is_numeric() && Script::of(char) == entry.script;
        if word.len() > LONGEST_WORD_BYTES || !word.chars().all(is_own) {
            return None;
        }
        let stemmer = Stemmer::create(entry.stemmer?);
        let stems = [word.to_lowercase(), folded(word)].map(|word| stem(&stemmer, &word));
        let is_long_enough = |stem: &String| stem.chars().count() >= SHORTEST_STEM;
        stems.iter().all(is_long_enough).then_some(Self {
            stemmer,
            script: entry.script,
            stems,
        })
    }

    /// Every form starts with one of these.
    pub fn prefixes(&self) -> Vec<String> {
        let [one, other] = &self.stems;
        let mut prefix = if one.len() < other.len() { one } else { other }.clone();
        if prefix.chars().count() >= LONG_STEM {
            prefix.pop();
        }
        let mut prefixes = Vec::new();
        if self.script == Script::Arabic {
            prefixes.extend(ARABIC_ARTICLES.map(|article| format!("{article}{prefix}")));
        }
        prefixes.push(prefix);
        prefixes
    }

    /// Whether a term of [`crate::text::terms`] comes from a form of the word.
    pub fn includes(&self, term: &str) -> bool {
        let has_stem = |word: &str| self.stems.contains(&stem(&self.stemmer, word));
        // The English stemmer, which made the term, may have dropped one of these.
        let mut endings = ["e", "s", "es"].into_iter();
        has_stem(term) || term.is_ascii() && endings.any(|end| has_stem(&format!("{term}{end}")))
    }
}

/// Without its accent an ending may lose only its last vowel, so the vowels before it are dropped here.
fn stem(stemmer: &Stemmer, word: &str) -> String {
    let mut stem = folded(&stemmer.stem(word));
    while stem.len() > SHORTEST_STEM && stem.ends_with(['a', 'e', 'i', 'o']) {
        stem.pop();
    }
    stem
}
