//! Normalizes names, and finds the phrases of a text that could be names.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::text::is_stop_word;

/// Who "I" is when the speaker has no name.
pub const UNNAMED_SPEAKER: &str = "user";
/// Normalising can lengthen a name many times over, and PostgreSQL limits an index entry.
const LONGEST_KEY_CHARACTERS: usize = 512;
/// A name is looked for in a text if it has at most so many words, or characters of an unspaced script.
const LONGEST_NAME_PARTS: usize = 8;
/// Only so many words of a text are searched for names.
const SEARCHED_PARTS: usize = 100;
const SEARCHED_CHARACTERS: usize = 2_000;

/// A name on one line, without surrounding space.
pub fn tidy(name: &str) -> String {
    let words = name
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// What all spellings of a name share: case, width and spacing do not count.
pub fn key(name: &str) -> String {
    fold(name, LONGEST_KEY_CHARACTERS)
}

/// `Lives in`, `lives-in` and `lives_in` are one predicate.
pub fn predicate_key(predicate: &str) -> String {
    key(&predicate.replace(['_', '-'], " ")).replace(' ', "_")
}

fn fold(text: &str, characters: usize) -> String {
    let folded = text
        .trim_start()
        .nfkc()
        .flat_map(char::to_lowercase)
        .map(|c| match c {
            '’' => '\'',
            'ς' => 'σ',
            _ => c,
        });
    tidy(&folded.take(characters).collect::<String>())
}

/// The stretches of a text that could be names.
pub struct Phrases {
    folded: String,
    spans: Vec<Range<usize>>,
}

impl Phrases {
    pub fn of(text: &str) -> Self {
        let folded = fold(text, SEARCHED_CHARACTERS);
        let parts = parts(&folded);
        let mut spans = Vec::new();
        for (at, first) in parts.iter().enumerate() {
            let mut says_something = false;
            for last in parts[at..].iter().take(LONGEST_NAME_PARTS) {
                let word = &folded[last.clone()];
                says_something |= word.starts_with(char::is_alphanumeric) && !is_stop_word(word);
                if says_something {
                    spans.push(first.start..last.end);
                }
            }
        }
        Self { folded, spans }
    }

    /// The key of each, once.
    pub fn keys(&self) -> Vec<&str> {
        let mut keys: Vec<&str> = self
            .spans
            .iter()
            .map(|span| &self.folded[span.clone()])
            .collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Those that are names, and not just part of a longer one: "New York" does not name York.
    pub fn names(&self, is_name: impl Fn(&str) -> bool) -> Vec<&str> {
        let found: Vec<_> = self
            .spans
            .iter()
            .filter(|span| is_name(&self.folded[(*span).clone()]))
            .collect();
        let is_inside = |span: &Range<usize>| {
            found
                .iter()
                .any(|other| *other != span && other.start <= span.start && span.end <= other.end)
        };
        found
            .iter()
            .filter(|span| !is_inside(span))
            .map(|span| &self.folded[(*span).clone()])
            .collect()
    }

    pub fn speaks_of_self(&self) -> bool {
        parts(&self.folded)
            .into_iter()
            .any(|part| matches!(&self.folded[part], "i" | "me" | "my" | "我"))
    }
}

/// Words, and each character that is no part of a spaced word.
fn parts(text: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut in_word = false;
    for (at, c) in text.char_indices() {
        let joins = c.is_alphanumeric() && !is_unspaced(c);
        let end = at + c.len_utf8();
        match parts.last_mut() {
            Some(last) if joins && in_word => last.end = end,
            _ if c != ' ' => parts.push(at..end),
            _ => {}
        }
        in_word = joins;
    }
    parts.truncate(SEARCHED_PARTS);
    parts
}

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese, and Korean, whose particles stick to a name.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_whole_and_at_word_ends() {
        let known = [
            "new york", "york", "c++", "c", "ann", "上海", "the", "o'neil",
        ];
        let found = |text| {
            Phrases::of(text)
                .names(|key| known.contains(&key))
                .join("|")
        };
        assert_eq!(found("Is ANN’s flat in New  York?"), "ann|new york");
        assert_eq!(
            found("Joanna teaches C++ to O’Neil in the annex"),
            "c++|o'neil"
        );
        assert_eq!(found("Ann去过上海吗"), "ann|上海");
    }
}
