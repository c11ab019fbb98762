//! Telling a text's language by its script and its stop words.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::table::{ALSO_ENGLISH, ENGLISH_CUES};
use super::{Language, Script, languages_of};
use crate::text::{is_dense, is_stop_word};

/// A longer text is judged by its start.
const MOST_WORDS: usize = 200;
/// Few people type a longer message, so it is taken for a paste.
const LONGEST_PROSE: usize = 1_200;
/// With fewer words, the text may be a borrowed phrase.
const CLEAR_WORDS: usize = 3;
/// The score for a word that only this language has. A word that it shares with English scores half.
const WORD_POINTS: usize = 2;
const CLEAR_POINTS: usize = 3;
/// The delimiters of quotations and code.
const ENCLOSURES: [(&str, &str); 7] = [
    ("```", "```"),
    ("`", "`"),
    ("\"", "\""),
    ("„", "“"),
    ("“", "”"),
    ("«", "»"),
    ("「", "」"),
];

/// What a text shows of its language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detected {
    English,
    /// Names, keywords, code, or a mixture.
    Unknown,
    /// A few words point to this language.
    Likely(Language),
    /// It has at least a sentence in this language.
    Clear(Language),
}

impl Detected {
    /// The language, if it is not English.
    pub fn other_language(self) -> Option<Language> {
        match self {
            Self::Likely(language) | Self::Clear(language) => Some(language),
            Self::English | Self::Unknown => None,
        }
    }
}

/// The language of a text, such as a query.
pub fn detect(text: &str) -> Detected {
    let words = words(text);
    by_script(&words).unwrap_or_else(|| by_stop_words(&words))
}

/// The language that a message's writer uses, leaving out code, quotations and pasted text.
pub fn detect_own_prose(message: &str) -> Detected {
    let mut prose = message.to_owned();
    for (open, close) in ENCLOSURES {
        prose = without_enclosed(&prose, open, close);
    }
    if prose.chars().count() > LONGEST_PROSE {
        return match detect(&prose) {
            Detected::English => Detected::English,
            _ => Detected::Unknown,
        };
    }
    let lines = prose.lines().filter(|line| is_prose(line));
    let parts: Vec<&str> = lines
        .flat_map(|line| line.split_inclusive([':', '：', '?', '!']))
        .flat_map(|part| part.split_inclusive(". "))
        .collect();
    let (Some(first), Some(last)) = (parts.first(), parts.last()) else {
        return Detected::Unknown;
    };
    // The user's own words come before or after a paste.
    let opening = detect(first);
    let closing = detect(last);
    let whole = detect(&parts.join(" "));
    if whole.other_language().is_none() {
        return whole;
    }
    let is_lead_in = first.ends_with([':', '：']) && opening.other_language().is_none();
    let is_english = |part: &str, detected| detected == Detected::English && words(part).len() > 1;
    if is_lead_in || is_english(first, opening) || is_english(last, closing) {
        return Detected::Unknown;
    }
    whole
}

fn without_enclosed(text: &str, open: &str, close: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(open)
        && let Some((_, after)) = inside.split_once(close)
    {
        kept += before;
        kept += " ";
        rest = after;
    }
    kept + rest
}

/// False for a quoted line, a comment, a table's row or a line of code.
fn is_prose(line: &str) -> bool {
    let trimmed = line.trim();
    let is_marked = ["> ", "//", "#", "/*", "|", "<", "$ "]
        .iter()
        .any(|mark| trimmed.starts_with(mark));
    let is_indented = line.starts_with("    ") || line.starts_with('\t');
    !trimmed.is_empty() && !is_marked && !is_indented && !line.contains(['{', '}', '='])
}

/// The words that may show a language: no names, identifiers, paths or numbers. They are in lower case.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut starts_sentence = true;
    for chunk in text.split_whitespace().take(MOST_WORDS) {
        let word = chunk.trim_matches(|char: char| !char.is_alphanumeric());
        let is_latin = word.chars().all(|char| Script::of(char) == Script::Latin);
        let is_spelled = word
            .chars()
            .all(|char| !char.is_ascii() || char.is_alphabetic() || matches!(char, '\'' | '-'));
        let is_flag = chunk.starts_with(['-', '/', '.', '@']);
        if word.is_empty() || is_flag || is_latin && !is_spelled {
            continue;
        }
        let is_name = word != "I"
            && word
                .chars()
                .skip(usize::from(starts_sentence))
                .take(2)
                .any(char::is_uppercase);
        // A name still counts towards the length of a sentence.
        words.push(if is_name && is_latin {
            String::new()
        } else {
            word.to_lowercase().replace('’', "'")
        });
        starts_sentence = chunk.ends_with(['.', '?', '!', ':']);
    }
    words
}

fn is_english(word: &str) -> bool {
    is_stop_word(word) || ENGLISH_CUES.contains(&word)
}

/// `None` if the text is mostly in Latin letters.
fn by_script(words: &[String]) -> Option<Detected> {
    let is_foreign = |char: &char| char.is_alphabetic() && Script::of(*char) != Script::Latin;
    let mut letters = Vec::new();
    let mut foreign_words = 0;
    for word in words {
        let own: Vec<char> = word.chars().filter(is_foreign).collect();
        let dense = own.iter().filter(|char| is_dense(**char)).count();
        // One Greek letter is a symbol. Thai and its neighbours put no spaces between words.
        foreign_words += match own.len() {
            0 | 1 if dense == 0 => 0,
            length => (dense / 2).max(length / 8).max(1),
        };
        letters.extend(own);
    }
    let english = words.iter().filter(|word| is_english(word)).count();
    if foreign_words <= 2 * english {
        return None;
    }
    let script = Script::of(letters[letters.len() / 2]);
    let language = Language::all().find(|language| language.entry().script == script)?;
    Some(if foreign_words >= CLEAR_WORDS {
        Detected::Clear(language)
    } else {
        Detected::Likely(language)
    })
}

/// A word's parts: French, Italian and Dutch join a short word to its neighbour.
fn parts(word: &str) -> Vec<&str> {
    if is_english(word) {
        return vec![word];
    }
    let parts = word.split('-').flat_map(|part| part.split_inclusive('\''));
    parts.filter(|part| *part != "s").collect()
}

fn by_stop_words(words: &[String]) -> Detected {
    let distinct: BTreeSet<&str> = words.iter().flat_map(|word| parts(word)).collect();
    let known: Vec<(&str, u32)> = distinct
        .iter()
        .map(|word| (*word, languages_of(word)))
        .collect();
    let accented = distinct
        .iter()
        .filter(|word| !word.is_ascii() && word.chars().all(|c| Script::of(c) == Script::Latin))
        .count();
    let evidence = |language: Language| {
        let mut evidence = Evidence::default();
        for &(word, languages) in &known {
            if languages & language.bit() == 0 {
                evidence.english += usize::from(is_english(word));
            } else if is_english(word) || word.len() == 1 || ALSO_ENGLISH.contains(&word) {
                evidence.shared += 1;
            } else {
                evidence.own += 1;
            }
        }
        evidence
    };
    let latin = Language::all().filter(|language| language.has_latin_script());
    let best = latin
        .map(|language| (language, evidence(language)))
        .min_by_key(|(_, evidence)| Reverse(WORD_POINTS * evidence.own + evidence.shared));
    let Some((language, evidence)) = best else {
        return Detected::Unknown;
    };
    let points = WORD_POINTS * (evidence.own + accented.min(2)) + evidence.shared.min(2);
    let against = WORD_POINTS * evidence.english;
    // One accent may be that of "café".
    let has_own_sign = evidence.own > 0 || accented > 1 || accented + evidence.shared > 1;
    if !has_own_sign || points <= against {
        return if evidence.english > 0 {
            Detected::English
        } else {
            Detected::Unknown
        };
    }
    let language = if evidence.own + evidence.shared > 0 {
        language
    } else {
        Language::OTHER
    };
    if words.len() >= CLEAR_WORDS && points >= CLEAR_POINTS + 2 * against {
        Detected::Clear(language)
    } else {
        Detected::Likely(language)
    }
}

/// How many of a text's stop words are a language's alone, are English too, or are English only.
#[derive(Default)]
struct Evidence {
    own: usize,
    shared: usize,
    english: usize,
}
