//! Finds the typed values among tokens: amounts, times of day, dates, rates and addresses.

use super::grammar::{DAY_PARTS, NUMBERS, ORDINALS, PERIODS, SCALES, TENS};
use super::lexicon::{self, Part};
use super::tokens::Token;
use crate::rules::claim::Kind;
use crate::rules::meanings::listed;

/// A value, and how many tokens it takes.
type Found = (usize, String, Kind, &'static str);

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
        if rest[0].is(Part::Comma)
            && before.last().is_some_and(|last| last.entry.sort == "date")
            && rest.get(1).is_some_and(is_year)
        {
            tokens.remove(at);
            let year = tokens[at].text.clone();
            tokens[at].set(year, Kind::Day, "date");
            continue;
        }
        if rest[0].is_quoted {
            continue;
        }
        if let Some((length, word, kind, sort)) = period(before, rest)
            .or_else(|| number(before, rest))
            .or_else(|| code(&rest[0]))
        {
            tokens[at].end = tokens[at + length - 1].end;
            tokens[at].set(word, kind, sort);
            tokens.drain(at + 1..at + length);
        }
    }
}

fn word(tokens: &[Token], at: usize) -> &str {
    tokens.get(at).map_or("", |token| &token.word)
}

/// "Last week", "every morning", "twice a day", "two years ago", "at night".
fn period(before: &[Token], rest: &[Token]) -> Option<Found> {
    let (first, second) = (rest[0].text.as_str(), word(rest, 1));
    let is_period = |at: usize| listed(PERIODS, word(rest, at));
    let is_day = || rest.get(1).is_some_and(|next| next.entry.kind == Kind::Day);
    let is_span = || is_period(1) || is_day() || listed(DAY_PARTS, second);
    let joined = |length: usize| {
        rest[..length]
            .iter()
            .map(|token| token.word.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    match first {
        "last" | "past" if is_span() => return Some((2, joined(2), Kind::Day, "past")),
        "this" if is_span() => return Some((2, joined(2), Kind::Day, "near")),
        "next" if is_span() => return Some((2, joined(2), Kind::Day, "coming")),
        "every" | "each" if is_day() => return Some((2, second.into(), Kind::Day, "weekday")),
        "every" | "each" if listed(DAY_PARTS, second) => {
            return Some((2, second.into(), Kind::Often, "part"));
        }
        "every" | "each" if is_period(1) => return Some((2, rate(second), Kind::Often, "rate")),
        "every" | "once" | "twice" if is_period(2) => {
            return Some((3, joined(3), Kind::Often, "rate"));
        }
        "per" | "a" | "an"
            if is_period(1)
                && before
                    .iter()
                    .rev()
                    .take(2)
                    .any(|token| token.is_kind(Kind::Amount)) =>
        {
            return Some((2, rate(second), Kind::Often, "per"));
        }
        _ if rest[0].entry.sort == "rate"
            && rest.get(1).is_some_and(|next| next.is_kind(Kind::Word)) =>
        {
            return Some((1, rest[0].word.clone(), Kind::Word, ""));
        }
        "noon" | "midday" => return Some((1, "12:00pm".into(), Kind::Clock, "")),
        "midnight" => return Some((1, "12:00am".into(), Kind::Clock, "")),
        _ => {}
    }
    let is_count = rest[0].is(Part::A)
        || rest[0].entry.kind == Kind::Amount
        || first.starts_with(|c: char| c.is_ascii_digit())
        || listed("few several couple", first);
    if is_count {
        if second == "time" && is_period(3) {
            return Some((
                4,
                format!("{} a {}", value(first).unwrap_or_default(), word(rest, 3)),
                Kind::Often,
                "rate",
            ));
        }
        if let Some(ago) =
            (2..5).find(|&at| listed("ago back", word(rest, at)) && is_period(at - 1))
        {
            return Some((ago + 1, joined(ago + 1), Kind::Day, "past"));
        }
    }
    let stands_alone = || rest.get(1).is_none_or(|next| !next.is(Part::Content));
    let is_part = rest[0].is(Part::Content)
        && before
            .last()
            .is_some_and(|last| last.is_any(&[Part::The, Part::Link]) || last.is_time());
    (is_part && listed(DAY_PARTS, &rest[0].word) && stands_alone())
        .then(|| (1, rest[0].word.clone(), Kind::Often, "part"))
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

fn number(before: &[Token], rest: &[Token]) -> Option<Found> {
    let token = &rest[0];
    let previous = before.last().map_or("", |last| last.text.as_str());
    let has_noun = |at: usize| {
        rest.get(at).is_some_and(|next| {
            next.is(Part::Content)
                && matches!(
                    next.entry.kind,
                    Kind::Word | Kind::Quality | Kind::Choice | Kind::State
                )
        })
    };
    if listed("the in", previous)
        && token.text.len() > 4
        && let Some(place) = ORDINALS.split(' ').position(|known| known == token.text)
    {
        return listed("floor grade year", word(rest, 1))
            .then(|| (1, (place + 1).to_string(), Kind::Amount, "rank"));
    }
    let text = token
        .text
        .trim_start_matches(['$', '€', '£', '¥', '#', 'v', '~']);
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        let is_word = token.entry.kind == Kind::Amount || token.text.contains("ty-");
        let is_pronoun = token.text == "one" && !has_noun(1);
        return (is_word && !is_pronoun).then(|| {
            amount(
                before,
                rest,
                &value(&token.text)?.to_string(),
                "",
                has_noun(1),
            )
        })?;
    }
    let digits = text
        .find(|c: char| !c.is_ascii_digit() && !".,:".contains(c))
        .unwrap_or(text.len());
    let (figure, suffix) = text.split_at(digits);
    if let Some(clock) = clock(figure, suffix, word(rest, 1)) {
        return Some(clock);
    }
    let is_month = |token: &Token| token.entry.kind == Kind::Day && token.entry.sort == "date";
    let by_month = before
        .iter()
        .rfind(|token| !token.is_any(&[Part::Comma, Part::The]))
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
            Some((1, figure.into(), Kind::Amount, "rank"))
        }
        "st" | "nd" | "rd" | "th" => Some((1, figure.into(), Kind::Day, "date")),
        "" if by_month && text.len() == token.text.len() && (figure.len() <= 2 || is_year) => {
            Some((1, figure.into(), Kind::Day, "date"))
        }
        "" if is_year
            && listed("in since until from by during of for", previous)
            && !has_noun(1) =>
        {
            Some((1, figure.into(), Kind::Day, "date"))
        }
        _ if suffix.starts_with(['-', '/'])
            && suffix[1..].starts_with(|c: char| c.is_ascii_digit()) =>
        {
            let is_date = suffix.starts_with('/') || figure.len() == 4 && text.len() == 10;
            Some(if is_date {
                (1, text.into(), Kind::Day, "date")
            } else {
                (1, text.into(), Kind::Amount, "")
            })
        }
        _ => {
            let sign = &token.text[..token.text.len() - text.len()];
            let unit = if "$€£¥".contains(sign) && !sign.is_empty() && !listed("k m", suffix)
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
                _ => amount(
                    before,
                    rest,
                    &figure,
                    unit.trim_matches(['-', 'v', '#', '~']),
                    has_noun(1),
                ),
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
) -> Option<Found> {
    let scale = SCALES.iter().find(|(name, _)| *name == word(rest, 1));
    let figure = scale
        .and_then(|(_, by)| Some((figure.parse::<f64>().ok()? * by).to_string()))
        .unwrap_or_else(|| figure.into());
    let length = 1 + usize::from(scale.is_some());
    if !unit.is_empty() {
        let known = |unit: &str| lexicon::entry(unit)?.unit;
        let (name, measure) = known(unit).or_else(|| known(unit.strip_suffix('s')?))?;
        return Some((length, format!("{figure} {name}"), Kind::Amount, measure));
    }
    if let Some((name, measure)) = rest.get(length).and_then(|next| next.entry.unit) {
        return Some((
            length + 1,
            format!("{figure} {name}"),
            Kind::Amount,
            measure,
        ));
    }
    let is_hour = figure.parse::<u8>().is_ok_and(|hour| hour <= 24);
    if is_hour
        && (before
            .last()
            .is_some_and(|last| listed("at until by", &last.word))
            && !has_noun
            && !rest
                .iter()
                .take(4)
                .any(|token| token.entry.sort == "street")
            || listed("am pm o'clock", word(rest, 1)))
    {
        return clock(&format!("{figure}:00"), "", word(rest, 1));
    }
    Some((
        length,
        figure,
        Kind::Amount,
        if has_noun && scale.is_none() {
            "count"
        } else {
            ""
        },
    ))
}

fn clock(figure: &str, suffix: &str, next: &str) -> Option<Found> {
    let half = |word: &str| {
        ["am", "pm"]
            .into_iter()
            .find(|half| word.replace('.', "") == *half)
    };
    let (stated, length) = half(suffix).map_or_else(|| (half(next), 2), |half| (Some(half), 1));
    let (hour, minute) = figure
        .split_once(':')
        .or_else(|| stated.map(|_| figure.split_once('.').unwrap_or((figure, "00"))))?;
    let hour: u8 = hour
        .parse()
        .ok()
        .filter(|hour| *hour <= 24 && minute.len() == 2)?;
    let (hour, half) = if hour > 12 {
        (hour - 12, "pm")
    } else {
        (hour, stated.unwrap_or(""))
    };
    Some((
        if stated.is_some() { length } else { 1 },
        format!("{hour}:{minute}{half}"),
        Kind::Clock,
        "",
    ))
}

fn code(token: &Token) -> Option<Found> {
    let text = &token.text;
    if token.entry.is_listed && !token.entry.sort.is_empty()
        || !token.is(Part::Content)
        || text.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        return None;
    }
    let sort = match () {
        () if text.contains('@') => "email",
        () if text.contains("://") || text.starts_with("www.") => "url",
        () if text.starts_with(['/', '~']) => "path",
        () if text.starts_with('+') => return Some((1, text.clone(), Kind::Amount, "")),
        () if text.contains(|c: char| c.is_ascii_digit() || "./#".contains(c)) => "id",
        () => return None,
    };
    Some((1, text.clone(), Kind::Code, sort))
}
