//! Splits Chinese text into known words, numbers, and the unknown runs between them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::{LINKS, MARKS, NOUNS, TAGS, UNITS, VERBS, WEEK};
use crate::rules::claim::{ClaimTerm, Marks, TermKind};
use crate::rules::{english, places};

const LONGEST_WORD: usize = 6;
const DIGITS: &str = "零一二三四五六七八九";

/// A word's part of speech. `words.rs` lists the words of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    I,
    We,
    It,
    Of,
    Perfective,
    Former,
    Future,
    Interrogative,
    Hypothetical,
    Please,
    Request,
    Skip,
    And,
    At,
    Mark(Marks),
    Preposition(&'static str),
    /// The English verb, and the link of what follows.
    Verb(&'static str, &'static str),
    /// A listed noun or a typed value.
    Known,
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub tag: Tag,
    pub term: ClaimTerm,
}

impl Token {
    pub fn is_content(&self) -> bool {
        matches!(self.tag, Tag::Known | Tag::Unknown)
    }
}

/// A word's tag, canonical spelling, kind and class.
type DictionaryEntry = (Tag, &'static str, TermKind, &'static str);

static WORDS: LazyLock<HashMap<&'static str, DictionaryEntry>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    let mut add = |table: &'static str, tag: Tag, kind: TermKind, class: &'static str| {
        for group in table.split_whitespace() {
            let canonical = group.split('=').next().unwrap_or(group);
            words.extend(
                group
                    .split('=')
                    .filter(|word| !word.is_ascii())
                    .map(|word| (word, (tag, canonical, kind, class))),
            );
        }
    };
    for &(tag, table) in TAGS {
        add(table, tag, TermKind::Word, "");
    }
    for &(marks, table) in MARKS {
        add(table, Tag::Mark(marks), TermKind::Word, "");
    }
    for &(link, table) in LINKS {
        add(table, Tag::Preposition(link), TermKind::Word, "");
    }
    for &(verb, link, table) in VERBS {
        add(table, Tag::Verb(verb, link), TermKind::Word, "");
    }
    for &(kind, class, table) in NOUNS {
        add(table, Tag::Known, kind, class);
    }
    for (place, level, _) in places::all() {
        add(place, Tag::Known, TermKind::Name, level);
    }
    words
});

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let known = weekday(rest)
            .or_else(|| number(rest, &mut tokens))
            .or_else(|| listed_word(rest));
        let length = match known {
            Some((length, tag, term)) => {
                tokens.push(Token {
                    tag,
                    term: ClaimTerm {
                        span: (start, start + length),
                        ..term
                    },
                });
                length
            }
            None if first.is_ascii_alphanumeric() => {
                let length = rest.find(|c: char| !c.is_ascii()).unwrap_or(rest.len());
                let shifted = |term: ClaimTerm| ClaimTerm {
                    span: (start + term.span.0, start + term.span.1),
                    ..term
                };
                tokens.extend(
                    english::values(&rest[..length])
                        .into_iter()
                        .map(|term| Token {
                            tag: Tag::Known,
                            term: shifted(term),
                        }),
                );
                length
            }
            None => {
                let end = start + first.len_utf8();
                match tokens
                    .last_mut()
                    .filter(|last| last.tag == Tag::Unknown && last.term.span.1 == start)
                {
                    _ if !first.is_alphanumeric() => {}
                    Some(last) => {
                        last.term.word = text[last.term.span.0..end].into();
                        last.term.span.1 = end;
                    }
                    None => tokens.push(Token {
                        tag: Tag::Unknown,
                        term: ClaimTerm {
                            span: (start, end),
                            ..ClaimTerm::new(&text[start..end], TermKind::Word, "")
                        },
                    }),
                }
                first.len_utf8()
            }
        };
        start += length;
    }
    tokens
}

/// A word's length in bytes, its tag and its term.
type Lexeme = (usize, Tag, ClaimTerm);

fn value(length: usize, word: &str, kind: TermKind, class: &str) -> Lexeme {
    (length, Tag::Known, ClaimTerm::new(word, kind, class))
}

fn listed_word(text: &str) -> Option<Lexeme> {
    let ends = text
        .char_indices()
        .take(LONGEST_WORD)
        .map(|(at, char)| at + char.len_utf8());
    let (length, &(tag, canonical, kind, class)) = ends
        .filter_map(|end| Some((end, WORDS.get(&text[..end])?)))
        .last()?;
    Some((length, tag, ClaimTerm::new(canonical, kind, class)))
}

fn weekday(text: &str) -> Option<Lexeme> {
    let (prefix, class) = [
        ("每", "weekday"),
        ("上", "past"),
        ("这", "near"),
        ("下", "coming"),
        ("", "weekday"),
    ]
    .into_iter()
    .find(|(prefix, _)| text.starts_with(prefix))?;
    let rest = WEEK
        .iter()
        .find_map(|week| text[prefix.len()..].strip_prefix(week))?;
    let day = rest
        .chars()
        .next()
        .filter(|day| "一二三四五六日天".contains(*day))?;
    let length = text.len() - rest.len() + day.len_utf8();
    Some(value(length, &format!("周{day}"), TermKind::Day, class))
}

/// The number that a text starts with, and the rest.
fn figure(text: &str) -> Option<(f64, &str)> {
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    let mut total = 0.0;
    let mut current = text[..digits].parse().unwrap_or(0.0);
    let mut length = digits;
    for char in text[digits..].chars() {
        let scale = [('十', 1e1), ('百', 1e2), ('千', 1e3), ('万', 1e4)]
            .into_iter()
            .find(|(name, _)| *name == char);
        let digit = match char {
            '两' => Some(2),
            _ => DIGITS.chars().position(|digit| digit == char),
        };
        match (digit, scale) {
            (Some(digit), _) if digits == 0 => current = digit as f64,
            (_, Some(('万', by))) => {
                total = (total + current) * by;
                current = 0.0;
            }
            (_, Some((_, by))) => {
                total += f64::max(current, 1.0) * by;
                current = 0.0;
            }
            _ => break,
        }
        length += char.len_utf8();
    }
    (length > 0).then(|| (total + current, &text[length..]))
}

/// Parses a number with its unit, or a time of day together with a preceding word such as "下午".
fn number(text: &str, before: &mut Vec<Token>) -> Option<Lexeme> {
    let (number, rest) = figure(text)?;
    let is_day_part = |token: &Token| token.term.class == "part";
    if let Some(rest) = rest.strip_prefix('点')
        && (number > 1.0 || before.last().is_some_and(is_day_part))
    {
        let (minutes, rest) = match rest.strip_prefix('半') {
            Some(rest) => (30.0, rest),
            None => figure(rest).unwrap_or((0.0, rest)),
        };
        let (hour, half) = match before.pop_if(|last| is_day_part(last)) {
            _ if number > 12.0 => (number - 12.0, "pm"),
            Some(day_part) if day_part.term.word == "morning" => (number, "am"),
            Some(_) => (number, "pm"),
            None => (number, ""),
        };
        let length = text.len() - rest.trim_start_matches(['分', '钟']).len();
        let time = format!("{hour}:{minutes:02}{half}");
        return Some(value(length, &time, TermKind::Clock, ""));
    }
    let rest = rest.trim_start();
    let unit = UNITS.iter().find_map(|&(kind, class, units)| {
        let unit = units.split(' ').find(|unit| rest.starts_with(unit))?;
        Some((kind, class, unit))
    });
    let Some((kind, class, unit)) = unit else {
        let length = text.len() - rest.len();
        let is_large = text[..length].contains(['百', '千', '万']) && length > 3;
        return is_large.then(|| value(length, &number.to_string(), TermKind::Amount, ""));
    };
    let length = text.len() - rest.len() + unit.len();
    Some(match (class, unit) {
        ("count", _) if text.starts_with('一') && number == 1.0 => {
            (length, Tag::Mark(Marks::INDEFINITE), ClaimTerm::default())
        }
        (_, "年") if number > 1900.0 => value(length, &number.to_string(), TermKind::Day, "date"),
        ("count" | "" | "money", _) => value(length, &number.to_string(), kind, class),
        _ => {
            let unit = unit.replace('号', "日");
            value(length, &format!("{number} {unit}"), kind, class)
        }
    })
}
