//! Finds the typed values among tokens: amounts, times of day, dates, rates and addresses.

use super::grammar::{DAY_PARTS, NUMBERS, ORDINALS, PERIODS, SCALES, TENS};
use super::lexicon::{self, Tag};
use super::tokens::Token;
use crate::rules::claim::TermKind;

/// Prepositions after which a number such as 2019 is a year.
const BEFORE_YEAR: &[&str] = &["in", "since", "until", "from", "by", "during", "of", "for"];

/// The number of tokens that a value takes, its normal form, its kind and its class.
type Quantity = (usize, String, TermKind, &'static str);

pub(super) fn mark(tokens: &mut Vec<Token>) {
    for at in 0.. {
        let Some((before, rest)) = tokens
            .split_at_checked(at)
            .filter(|(_, rest)| !rest.is_empty())
        else {
            break;
        };
        let is_year = |token: &Token| {
            token.text.len() == 4
                && token.text.starts_with(['1', '2'])
                && token.text.parse::<u16>().is_ok()
        };
        if rest[0].is(Tag::Comma)
            && before.last().is_some_and(|last| last.entry.class == "date")
            && rest.get(1).is_some_and(is_year)
        {
            tokens.remove(at);
            let year = tokens[at].text.clone();
            tokens[at].set(year, TermKind::Day, "date");
            continue;
        }
        if rest[0].is_quoted {
            continue;
        }
        if let Some((length, word, kind, class)) = period(before, rest)
            .or_else(|| number(before, rest))
            .or_else(|| code(&rest[0]))
        {
            tokens[at].end = tokens[at + length - 1].end;
            tokens[at].set(word, kind, class);
            tokens.drain(at + 1..at + length);
        }
    }
}

fn word(tokens: &[Token], at: usize) -> &str {
    tokens.get(at).map_or("", |token| &token.word)
}

/// "Last week", "every morning", "twice a day", "two years ago", "at night".
fn period(before: &[Token], rest: &[Token]) -> Option<Quantity> {
    let first = rest[0].text.as_str();
    let second = word(rest, 1);
    let is_period = |at: usize| PERIODS.contains(&word(rest, at));
    let is_day = || {
        rest.get(1)
            .is_some_and(|next| next.entry.kind == TermKind::Day)
    };
    let is_span = || is_period(1) || is_day() || DAY_PARTS.contains(&second);
    let joined = |length: usize| {
        rest[..length]
            .iter()
            .map(|token| token.word.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    match first {
        "last" | "past" if is_span() => return Some((2, joined(2), TermKind::Day, "past")),
        "this" if is_span() => return Some((2, joined(2), TermKind::Day, "near")),
        "next" if is_span() => return Some((2, joined(2), TermKind::Day, "coming")),
        "every" | "each" if is_day() => return Some((2, second.into(), TermKind::Day, "weekday")),
        "every" | "each" if DAY_PARTS.contains(&second) => {
            return Some((2, second.into(), TermKind::Frequency, "part"));
        }
        "every" | "each" if is_period(1) => {
            return Some((2, rate(second), TermKind::Frequency, "rate"));
        }
        "every" | "once" | "twice" if is_period(2) => {
            return Some((3, joined(3), TermKind::Frequency, "rate"));
        }
        "per" | "a" | "an"
            if is_period(1)
                && before
                    .iter()
                    .rev()
                    .take(2)
                    .any(|token| token.is_kind(TermKind::Amount)) =>
        {
            return Some((2, rate(second), TermKind::Frequency, "per"));
        }
        _ if rest[0].entry.class == "rate"
            && rest.get(1).is_some_and(|next| next.is_kind(TermKind::Word)) =>
        {
            return Some((1, rest[0].word.clone(), TermKind::Word, ""));
        }
        "noon" | "midday" => return Some((1, "12:00pm".into(), TermKind::Clock, "")),
        "midnight" => return Some((1, "12:00am".into(), TermKind::Clock, "")),
        _ => {}
    }
    let is_count = rest[0].is(Tag::A)
        || rest[0].entry.kind == TermKind::Amount
        || first.starts_with(|c: char| c.is_ascii_digit())
        || matches!(first, "few" | "several" | "couple");
    if is_count {
        if second == "time" && is_period(3) {
            let times = value(first).unwrap_or_default();
            let rate = format!("{times} a {}", word(rest, 3));
            return Some((4, rate, TermKind::Frequency, "rate"));
        }
        if let Some(ago) =
            (2..5).find(|&at| matches!(word(rest, at), "ago" | "back") && is_period(at - 1))
        {
            return Some((ago + 1, joined(ago + 1), TermKind::Day, "past"));
        }
    }
    let stands_alone = || rest.get(1).is_none_or(|next| !next.is(Tag::Content));
    let is_part = rest[0].is(Tag::Content)
        && before
            .last()
            .is_some_and(|last| last.is_any(&[Tag::The, Tag::Preposition]) || last.is_time());
    (is_part && DAY_PARTS.contains(&rest[0].word.as_str()) && stands_alone())
        .then(|| (1, rest[0].word.clone(), TermKind::Frequency, "part"))
}

fn rate(period: &str) -> String {
    if period == "day" {
        "daily".into()
    } else {
        format!("{period}ly")
    }
}

fn value(text: &str) -> Option<f64> {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return text.replace(',', "").parse().ok();
    }
    let place = |table: &str, word: &str| {
        table
            .split_whitespace()
            .position(|known| known == word)
            .map(|at| at as f64)
    };
    let single =
        |word: &str| place(NUMBERS, word).or_else(|| place(TENS, word).map(|at| 30.0 + at * 10.0));
    text.split('-').map(single).sum()
}

fn number(before: &[Token], rest: &[Token]) -> Option<Quantity> {
    let token = &rest[0];
    let previous = before.last().map_or("", |last| last.text.as_str());
    let has_noun = |at: usize| {
        rest.get(at).is_some_and(|next| {
            next.is(Tag::Content)
                && matches!(
                    next.entry.kind,
                    TermKind::Word | TermKind::Quality | TermKind::Choice | TermKind::State
                )
        })
    };
    if matches!(previous, "the" | "in")
        && token.text.len() > 4
        && let Some(place) = ORDINALS.split(' ').position(|known| known == token.text)
    {
        return matches!(word(rest, 1), "floor" | "grade" | "year")
            .then(|| (1, (place + 1).to_string(), TermKind::Amount, "rank"));
    }
    let text = token
        .text
        .trim_start_matches(['$', '€', '£', '¥', '#', 'v', '~']);
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        let is_word = token.entry.kind == TermKind::Amount || token.text.contains("ty-");
        let is_pronoun = token.text == "one" && !has_noun(1);
        if !is_word || is_pronoun {
            return None;
        }
        let figure = value(&token.text)?.to_string();
        return amount(before, rest, &figure, "", has_noun(1));
    }
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && !".,:".contains(c))
        .unwrap_or(text.len());
    let (figure, suffix) = text.split_at(digits);
    if let Some(clock) = clock(figure, suffix, word(rest, 1)) {
        return Some(clock);
    }
    let is_month = |token: &Token| token.entry.kind == TermKind::Day && token.entry.class == "date";
    let by_month = before
        .iter()
        .rfind(|token| !token.is_any(&[Tag::Comma, Tag::The]))
        .is_some_and(is_month)
        || rest[1..]
            .iter()
            .find(|token| token.text != "of")
            .is_some_and(is_month);
    let is_year = figure.len() == 4
        && suffix.is_empty()
        && text.len() == token.text.len()
        && (figure.starts_with("19") || figure.starts_with("20"));
    match suffix {
        "st" | "nd" | "rd" | "th" if has_noun(1) && !by_month => {
            Some((1, figure.into(), TermKind::Amount, "rank"))
        }
        "st" | "nd" | "rd" | "th" => Some((1, figure.into(), TermKind::Day, "date")),
        "" if by_month && text.len() == token.text.len() && (figure.len() <= 2 || is_year) => {
            Some((1, figure.into(), TermKind::Day, "date"))
        }
        "" if is_year && BEFORE_YEAR.contains(&previous) && !has_noun(1) => {
            Some((1, figure.into(), TermKind::Day, "date"))
        }
        _ if suffix.starts_with(['-', '/'])
            && suffix[1..].starts_with(|c: char| c.is_ascii_digit()) =>
        {
            let is_date = suffix.starts_with('/') || figure.len() == 4 && text.len() == 10;
            Some(if is_date {
                (1, text.into(), TermKind::Day, "date")
            } else {
                (1, text.into(), TermKind::Amount, "")
            })
        }
        _ => {
            let sign = &token.text[..token.text.len() - text.len()];
            let unit = if "$€£¥".contains(sign) && !sign.is_empty() && !matches!(suffix, "k" | "m")
                || suffix.is_empty()
            {
                sign
            } else {
                suffix
            };
            let figure = figure.replace(',', "");
            let scaled = |by: f64| {
                figure
                    .parse::<f64>()
                    .map_or(figure.clone(), |figure| (figure * by).to_string())
            };
            match suffix {
                "k" => amount(before, rest, &scaled(1e3), sign, has_noun(1)),
                "m" if !sign.is_empty() => amount(before, rest, &scaled(1e6), sign, false),
                _ => {
                    let unit = unit.trim_matches(['-', 'v', '#', '~']);
                    amount(before, rest, &figure, unit, has_noun(1))
                }
            }
        }
    }
}

fn amount(
    before: &[Token],
    rest: &[Token],
    figure: &str,
    unit: &str,
    has_noun: bool,
) -> Option<Quantity> {
    let scale = SCALES.iter().find(|(name, _)| *name == word(rest, 1));
    let figure = scale
        .and_then(|(_, by)| Some((figure.parse::<f64>().ok()? * by).to_string()))
        .unwrap_or_else(|| figure.into());
    let length = 1 + usize::from(scale.is_some());
    if !unit.is_empty() {
        let known = |unit: &str| lexicon::entry(unit)?.unit;
        let (name, measure) = known(unit).or_else(|| known(unit.strip_suffix('s')?))?;
        return Some((
            length,
            format!("{figure} {name}"),
            TermKind::Amount,
            measure,
        ));
    }
    if let Some((name, measure)) = rest.get(length).and_then(|next| next.entry.unit) {
        let word = format!("{figure} {name}");
        return Some((length + 1, word, TermKind::Amount, measure));
    }
    let is_hour = figure.parse::<u8>().is_ok_and(|hour| hour <= 24);
    let follows_at = before
        .last()
        .is_some_and(|last| matches!(last.word.as_str(), "at" | "until" | "by"));
    let is_address = rest
        .iter()
        .take(4)
        .any(|token| token.entry.class == "street");
    let has_time_suffix = matches!(word(rest, 1), "am" | "pm" | "o'clock");
    if is_hour && (follows_at && !has_noun && !is_address || has_time_suffix) {
        return clock(&format!("{figure}:00"), "", word(rest, 1));
    }
    let is_count = has_noun && scale.is_none();
    let class = if is_count { "count" } else { "" };
    Some((length, figure, TermKind::Amount, class))
}

fn clock(figure: &str, suffix: &str, next: &str) -> Option<Quantity> {
    let half = |word: &str| {
        ["am", "pm"]
            .into_iter()
            .find(|half| word.replace('.', "") == *half)
    };
    let stated = half(suffix).or_else(|| half(next));
    let takes_next = half(suffix).is_none() && stated.is_some();
    let (hour, minute) = match figure.split_once(':') {
        None if stated.is_some() => figure.split_once('.').unwrap_or((figure, "00")),
        parts => parts?,
    };
    let hour: u8 = hour
        .parse()
        .ok()
        .filter(|hour| *hour <= 24 && minute.len() == 2)?;
    let (hour, half) = if hour > 12 {
        (hour - 12, "pm")
    } else {
        (hour, stated.unwrap_or(""))
    };
    let length = if takes_next { 2 } else { 1 };
    Some((
        length,
        format!("{hour}:{minute}{half}"),
        TermKind::Clock,
        "",
    ))
}

fn code(token: &Token) -> Option<Quantity> {
    let text = &token.text;
    if token.entry.is_listed && !token.entry.class.is_empty()
        || !token.is(Tag::Content)
        || text.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        return None;
    }
    let class = match () {
        () if text.contains('@') => "email",
        () if text.contains("://") || text.starts_with("www.") => "url",
        () if text.starts_with(['/', '~']) => "path",
        () if text.starts_with('+') => return Some((1, text.clone(), TermKind::Amount, "")),
        () if text.contains(|c: char| c.is_ascii_digit() || "./#".contains(c)) => "id",
        () => return None,
    };
    Some((1, text.clone(), TermKind::Code, class))
}
