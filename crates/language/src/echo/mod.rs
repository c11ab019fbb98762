//! Decides whether a sentence repeats a statement, mainly by the distinctive words that they share.

mod naming;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

pub use naming::{Pronoun, names_for, pronoun_in};

use crate::spans::tokens;
use crate::text::{self, Term};

/// A statement with at least this many terms counts as repeated even if a fifth of them are missing.
const LONG_STATEMENT: usize = 5;
/// At least this many shared terms are unlikely to be a coincidence.
const SPECIFIC_STATEMENT: usize = 3;
/// Two words are forms of one word if they share a prefix of `STEM_LETTERS`, and differ in at most `ENDING_LETTERS`.
const STEM_LETTERS: usize = 5;
const ENDING_LETTERS: usize = 3;

/// The terms of a text that carry meaning.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Wording {
    /// Each term, and whether it is distinctive.
    terms: BTreeMap<String, bool>,
    /// The terms that directly follow "you" or "your", or describe the listener.
    said_of_listener: BTreeSet<String>,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let mut wording = Self::default();
        let description = description_of_listener(text);
        let is_addressed = has_second_person(text);
        for term in text::terms(text) {
            if vocabulary::is_function_word(&term.text) {
                continue;
            }
            let before = &text[..term.span.start];
            if term.span.end <= description || is_addressed && follows_second_person(before) {
                wording.said_of_listener.insert(term.text.clone());
            }
            let is_distinctive = vocabulary::is_distinctive(&term.text, is_name(text, &term));
            *wording.terms.entry(term.text).or_default() |= is_distinctive;
        }
        wording
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn has(&self, term: &str) -> bool {
        self.terms.contains_key(term)
    }

    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.terms.keys().map(String::as_str)
    }

    /// Names, values and rare words.
    pub fn distinctive(&self) -> impl Iterator<Item = &str> {
        let distinctive = self
            .terms
            .iter()
            .filter(|(_, is_distinctive)| **is_distinctive);
        distinctive.map(|(term, _)| term.as_str())
    }

    /// The terms to search for echoes with: the distinctive ones, or else the longest.
    pub fn keys(&self) -> Vec<&str> {
        let mut keys: Vec<&str> = self.distinctive().collect();
        if keys.is_empty() {
            keys.extend(self.terms().max_by_key(|term| term.len()));
        }
        keys
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        self.terms().filter(|term| other.has(term)).count()
    }

    /// Whether `other` has every word that this statement shares with a sentence, and so explains it as well.
    pub fn is_explained_by(&self, other: &Self, sentence: &Self) -> bool {
        let mut shared = self.terms().filter(|term| sentence.has(term)).peekable();
        shared.peek().is_some() && shared.all(|term| other.has(term))
    }

    /// Whether a sentence of the direct reply echoes this statement. There, one distinctive word is enough.
    pub fn is_echoed_in_reply(&self, sentence: &Self) -> bool {
        let is_in_sentence = |term: &str| sentence.terms().any(|other| same_stem(term, other));
        let shared = self.shared_with(sentence);
        let has_most = shared >= 2 && 3 * shared >= 2 * self.len() && self.keeps_numbers(sentence);
        let is_plain = self.distinctive().next().is_none();
        self.distinctive().any(is_in_sentence)
            || is_plain && has_most
            || self.is_repeated_by(sentence)
    }

    /// Whether a sentence repeats this statement, wherever it stands.
    pub fn is_repeated_by(&self, sentence: &Self) -> bool {
        let shared = self.shared_with(sentence);
        let distinctive = self.distinctive().count();
        let shared_distinctive = self.distinctive().filter(|term| sentence.has(term)).count();
        let quotes_a_part = shared >= SPECIFIC_STATEMENT && shared == sentence.len();
        if shared_distinctive > 0 && quotes_a_part {
            return true;
        }
        if shared == 0 || shared_distinctive < distinctive || !self.keeps_numbers(sentence) {
            return false;
        }
        let is_of_listener = sentence.said_of_listener.iter().any(|term| self.has(term));
        let is_whole = shared == self.len();
        if distinctive == 0 {
            let fills_sentence =
                shared >= 2 && 3 * shared >= 2 * sentence.len() || shared == sentence.len();
            return is_whole && (fills_sentence || is_of_listener && shared >= 2);
        }
        is_whole && (shared >= SPECIFIC_STATEMENT || 2 * shared > sentence.len())
            || self.len() >= LONG_STATEMENT && 5 * shared >= 4 * self.len()
            || is_of_listener && 2 * shared > self.len()
    }

    fn keeps_numbers(&self, sentence: &Self) -> bool {
        let mut numbers = self
            .terms()
            .filter(|term| term.starts_with(|c: char| c.is_ascii_digit()));
        numbers.all(|number| sentence.has(number))
    }
}

/// Whether two terms are forms of one word. The stemmer misses the inflections of most languages.
fn same_stem(one: &str, other: &str) -> bool {
    if one == other {
        return true;
    }
    let alike = one
        .chars()
        .zip(other.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let longer = one.chars().count().max(other.chars().count());
    alike >= STEM_LETTERS
        && longer - alike <= ENDING_LETTERS
        && one.chars().chain(other.chars()).all(char::is_alphabetic)
        && vocabulary::is_distinctive(other, false)
}

/// Whether it has a capital that the start of a sentence does not explain.
fn is_name(text: &str, term: &Term) -> bool {
    let before = text[..term.span.start].trim_end_matches([' ', ',']);
    text[term.span.clone()].starts_with(char::is_uppercase)
        && before.ends_with(char::is_alphanumeric)
}

fn has_second_person(text: &str) -> bool {
    if !text.is_ascii() {
        return (tokens(text).iter()).any(|(word, _)| vocabulary::is_second_person(word));
    }
    // The same, without a string for each word.
    let text = text.to_ascii_lowercase();
    let mut words = text.split(|char: char| !char.is_ascii_alphanumeric());
    words.any(vocabulary::is_second_person)
}

fn follows_second_person(before: &str) -> bool {
    const LOOK_BACK_BYTES: usize = 32;
    let start = before.ceil_char_boundary(before.len().saturating_sub(LOOK_BACK_BYTES));
    let words = tokens(&before[start..]);
    let mut words = words.iter().rev().map(|(word, _)| word.as_str());
    words
        .find(|word| !vocabulary::is_link(word))
        .is_some_and(vocabulary::is_second_person)
}

/// Where an opening such as "As a nurse, you…" or "Being diabetic, you…" ends. 0 if there is none.
fn description_of_listener(text: &str) -> usize {
    const OPENINGS: [&str; 9] = [
        "as", "being", "given", "with", "having", "als", "como", "come", "comme",
    ];
    const LONGEST_BYTES: usize = 60;
    let first = text.trim_start().split(' ').next().unwrap_or_default();
    if !OPENINGS.iter().any(|word| word.eq_ignore_ascii_case(first)) {
        return 0;
    }
    let words = tokens(&text[..text.floor_char_boundary(LONGEST_BYTES)]);
    let listener = words
        .iter()
        .find(|(word, _)| vocabulary::is_second_person(word));
    listener.map_or(0, |(_, span)| span.start)
}
