//! Resolves a description such as "my ex" to the name that a statement gives it, and finds pronouns.

use std::collections::BTreeSet;

use super::vocabulary;
use crate::spans::{Span, extent, sentences, tokens};
use crate::text;

/// How many words may stand between a description and its name.
const LONGEST_LINK: usize = 4;
const CHINESE_LINKS: [&str; 4] = ["名字是", "叫做", "叫", "是"];
const LONGEST_CHINESE_NAME: usize = 4;

const PERSONAL_PRONOUNS: &[&str] = &[
    "he", "him", "his", "she", "her", "hers", "er", "ihn", "ihm", "il", "elle", "lui", "él",
    "ella", "ele", "ela", "hij", "zij", "он", "она", "его", "её", "ему", "ей", "他", "她", "彼",
];
const OTHER_PRONOUNS: &[&str] = &["it", "its", "they", "them", "their", "sie", "它"];

/// How a sentence points back to what was said before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pronoun {
    /// "He" or "she", which seldom stands for anything but the person last named.
    Personal,
    /// "It" or "they", which may stand for anything.
    Other,
}

pub fn pronoun_in(sentence: &str) -> Option<Pronoun> {
    let words = tokens(sentence);
    let has = |pronouns: &[&str]| {
        words
            .iter()
            .any(|(word, _)| pronouns.contains(&word.as_str()))
    };
    if has(PERSONAL_PRONOUNS) {
        Some(Pronoun::Personal)
    } else {
        has(OTHER_PRONOUNS).then_some(Pronoun::Other)
    }
}

/// The names that a statement gives to whatever the terms describe.
pub fn names_for(description: &BTreeSet<String>, statement: &str) -> Vec<String> {
    let mut names = Vec::new();
    for sentence in sentences(statement) {
        let sentence = &statement[sentence];
        let mut terms = text::terms(sentence);
        terms.retain(|term| description.contains(&term.text));
        let Some(Span { start, end }) = extent(&terms) else {
            continue;
        };
        let before = &sentence[..start];
        let after = &sentence[end..];
        // A capital makes it a name itself, unless it is a German noun after "mein".
        let follows_link = words(before)
            .last()
            .is_some_and(|word| vocabulary::is_link(&word.to_lowercase()));
        if sentence[start..].starts_with(char::is_uppercase) && !follows_link {
            continue;
        }
        let name = chinese_name(after)
            .or_else(|| nearest_name(words(after).into_iter()))
            .or_else(|| nearest_name(words(before).into_iter().rev()));
        names.extend(name.map(str::to_owned));
    }
    names
}

fn words(text: &str) -> Vec<&str> {
    tokens(text)
        .into_iter()
        .map(|(_, span)| &text[span])
        .collect()
}

/// The first word after any linking words, if it is a name.
fn nearest_name<'a>(words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut is_announced = false;
    for word in words.take(LONGEST_LINK + 1) {
        let lower = word.to_lowercase();
        is_announced |= vocabulary::announces_name(&lower);
        if vocabulary::is_link(&lower)
            || vocabulary::announces_name(&lower)
            || vocabulary::is_role(&lower)
        {
            continue;
        }
        let is_capitalized = word.starts_with(char::is_uppercase);
        let is_rare = super::Wording::of(word).distinctive().next().is_some();
        return (is_rare && (is_capitalized || is_announced)).then_some(word);
    }
    None
}

fn chinese_name(after: &str) -> Option<&str> {
    let after = after.trim_start_matches('的');
    let rest = CHINESE_LINKS
        .iter()
        .find_map(|link| after.strip_prefix(link))?
        .trim_start();
    let name = rest.split(|char: char| !char.is_alphanumeric()).next()?;
    let is_short = name.is_ascii() || name.chars().count() <= LONGEST_CHINESE_NAME;
    (is_short && !name.is_empty() && !name.starts_with(['个', '一'])).then_some(name)
}
