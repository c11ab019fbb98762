//! Splits Chinese text into known words, numbers, and the unknown runs between them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::{LINKS, MARKS, NOUNS, PARTS, UNITS, VERBS, WEEK};
use crate::rules::claim::{Kind, Marks, Term};
use crate::rules::{english, places};

const LONGEST_WORD: usize = 6;
const DIGITS: &str = "零一二三四五六七八九";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    I,
    We,
    Pointer,
    Of,
    Done,
    Former,
    Future,
    Asks,
    Unreal,
    Please,
    Request,
    Skip,
    And,
    At,
    Mark(Marks),
    Link(&'static str),
    /// The English verb, and the link of what follows.
    Verb(&'static str, &'static str),
    /// A listed noun or a typed value.
    Known,
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub part: Part,
    pub term: Term,
}

impl Token {
    pub fn is_content(&self) -> bool {
        matches!(self.part, Part::Known | Part::Unknown)
    }
}

type Entry = (Part, &'static str, Kind, &'static str);

static WORDS: LazyLock<HashMap<&'static str, Entry>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    let mut add = |table: &'static str, part: Part, kind: Kind, sort: &'static str| {
        for group in table.split_whitespace() {
            let means = group.split('=').next().unwrap_or(group);
            words.extend(
                group
                    .split('=')
                    .filter(|word| !word.is_ascii())
                    .map(|word| (word, (part, means, kind, sort))),
            );
        }
    };
    PARTS
        .iter()
        .for_each(|&(part, table)| add(table, part, Kind::Word, ""));
    MARKS
        .iter()
        .for_each(|&(marks, table)| add(table, Part::Mark(marks), Kind::Word, ""));
    LINKS
        .iter()
        .for_each(|&(link, table)| add(table, Part::Link(link), Kind::Word, ""));
    VERBS
        .iter()
        .for_each(|&(verb, link, table)| add(table, Part::Verb(verb, link), Kind::Word, ""));
    NOUNS
        .iter()
        .for_each(|&(kind, sort, table)| add(table, Part::Known, kind, sort));
    places::all().for_each(|(place, level, _)| add(place, Part::Known, Kind::Name, level));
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
            Some((length, part, term)) => {
                tokens.push(Token {
                    part,
                    term: Term {
                        span: (start, start + length),
                        ..term
                    },
                });
                length
            }
            None if first.is_ascii_alphanumeric() => {
                let length = rest.find(|c: char| !c.is_ascii()).unwrap_or(rest.len());
                let shifted = |term: Term| Term {
                    span: (start + term.span.0, start + term.span.1),
                    ..term
                };
                tokens.extend(
                    english::values(&rest[..length])
                        .into_iter()
                        .map(|term| Token {
                            part: Part::Known,
                            term: shifted(term),
                        }),
                );
                length
            }
            None => {
                let end = start + first.len_utf8();
                match tokens
                    .last_mut()
                    .filter(|last| last.part == Part::Unknown && last.term.span.1 == start)
                {
                    _ if !first.is_alphanumeric() => {}
                    Some(last) => {
                        last.term.word = text[last.term.span.0..end].into();
                        last.term.span.1 = end;
                    }
                    None => tokens.push(Token {
                        part: Part::Unknown,
                        term: Term {
                            span: (start, end),
                            ..Term::new(&text[start..end], Kind::Word, "")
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

type Found = (usize, Part, Term);

fn listed_word(text: &str) -> Option<Found> {
    let ends = text
        .char_indices()
        .take(LONGEST_WORD)
        .map(|(at, char)| at + char.len_utf8());
    let (length, &(part, means, kind, sort)) = ends
        .filter_map(|end| Some((end, WORDS.get(&text[..end])?)))
        .last()?;
    Some((length, part, Term::new(means, kind, sort)))
}

fn weekday(text: &str) -> Option<Found> {
    let (prefix, sort) = [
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
    Some((
        text.len() - rest.len() + day.len_utf8(),
        Part::Known,
        Term::new(&format!("周{day}"), Kind::Day, sort),
    ))
}

/// The number that a text starts with, and the rest.
fn figure(text: &str) -> Option<(f64, &str)> {
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && c != '.')
        .unwrap_or(text.len());
    let (mut total, mut current, mut length) = (0.0, text[..digits].parse().unwrap_or(0.0), digits);
    for char in text[digits..].chars() {
        let scale = [('十', 1e1), ('百', 1e2), ('千', 1e3), ('万', 1e4)]
            .into_iter()
            .find(|(name, _)| *name == char);
        match (
            DIGITS
                .chars()
                .position(|digit| digit == char)
                .or((char == '两').then_some(2)),
            scale,
        ) {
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
fn number(text: &str, before: &mut Vec<Token>) -> Option<Found> {
    let (value, rest) = figure(text)?;
    if let Some(rest) = rest
        .strip_prefix('点')
        .filter(|_| value > 1.0 || before.last().is_some_and(|last| last.term.sort == "part"))
    {
        let minutes = rest
            .strip_prefix('半')
            .map(|rest| (30.0, rest))
            .or_else(|| figure(rest))
            .unwrap_or((0.0, rest));
        let half = before
            .pop_if(|last| last.term.sort == "part")
            .map_or("", |part| {
                if part.term.word == "morning" {
                    "am"
                } else {
                    "pm"
                }
            });
        let (hour, half) = if value > 12.0 {
            (value - 12.0, "pm")
        } else {
            (value, half)
        };
        let length = text.len() - minutes.1.trim_start_matches(['分', '钟']).len();
        return Some((
            length,
            Part::Known,
            Term::new(&format!("{hour}:{:02}{half}", minutes.0), Kind::Clock, ""),
        ));
    }
    let rest = rest.trim_start();
    let unit = UNITS.iter().find_map(|&(kind, sort, units)| {
        Some((
            kind,
            sort,
            units.split(' ').find(|unit| rest.starts_with(unit))?,
        ))
    });
    let Some((kind, sort, unit)) = unit else {
        let length = text.len() - rest.len();
        return (text[..length].contains(['百', '千', '万']) && length > 3).then(|| {
            (
                length,
                Part::Known,
                Term::new(&value.to_string(), Kind::Amount, ""),
            )
        });
    };
    let length = text.len() - rest.len() + unit.len();
    Some(match (sort, unit) {
        ("count", _) if text.starts_with('一') && value == 1.0 => {
            (length, Part::Mark(Marks::INDEFINITE), Term::default())
        }
        (_, "年") if value > 1900.0 => (
            length,
            Part::Known,
            Term::new(&value.to_string(), Kind::Day, "date"),
        ),
        ("count" | "" | "money", _) => (
            length,
            Part::Known,
            Term::new(&value.to_string(), kind, sort),
        ),
        _ => (
            length,
            Part::Known,
            Term::new(&format!("{value} {}", unit.replace('号', "日")), kind, sort),
        ),
    })
}
