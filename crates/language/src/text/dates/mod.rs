//! Finds the dates and durations that a text names, in English and Chinese.

mod calendar;
mod chinese;
mod cursor;
mod english;
#[cfg(test)]
mod tests;

use std::ops::Range;

use jiff::Span;
use jiff::civil::Date;

use self::calendar::{Anchor, Period};
use self::cursor::Cursor;
pub(crate) use self::english::MONTHS;
use crate::Time;

/// The days that some words refer to. Weeks start on Monday, and seasons are those of the northern hemisphere.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DateMention {
    pub span: Range<usize>,
    pub first: Date,
    /// Inclusive.
    pub last: Date,
    /// Counted from when it was said, as "yesterday" and "last March" are.
    pub relative: bool,
    /// If neither this nor `relative` holds, as for "in March", the year is a guess from the tense and the time.
    pub year_stated: bool,
}

/// Days since 1970.
pub fn day_number(date: Date) -> i32 {
    (date.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24) as i32
}

/// How long something is said to last.
#[derive(Debug, Clone)]
pub struct DurationMention {
    pub span: Range<usize>,
    pub length: Span,
}

/// The dates in a text, in order and without overlap.
pub fn dates(text: &str, said: Time) -> Vec<DateMention> {
    let today = said.date();
    let period = |cursor: &mut Cursor| {
        cursor
            .attempt(|cursor| chinese::period(cursor, today))
            .or_else(|| english::period_or_range(cursor, today))
    };
    let mention = |(span, period): (_, Period)| DateMention {
        span,
        first: period.first,
        last: period.last,
        relative: period.anchor == Anchor::Today,
        year_stated: period.anchor == Anchor::Year,
    };
    scan(text, period).into_iter().map(mention).collect()
}

/// The durations in a text, such as "for two weeks". "For the past two weeks" is a date instead.
pub fn durations(text: &str) -> Vec<DurationMention> {
    let found = scan(text, |cursor| {
        cursor
            .attempt(english::duration)
            .or_else(|| chinese::duration(cursor))
    });
    found
        .into_iter()
        .map(|(span, length)| DurationMention { span, length })
        .collect()
}

/// Tries `parse` at the start of each word, and at each character outside ASCII.
fn scan<T>(text: &str, parse: impl Fn(&mut Cursor) -> Option<T>) -> Vec<(Range<usize>, T)> {
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    let mut start = 0;
    while let Some(char) = lower[start..].chars().next() {
        let mut cursor = Cursor::new(text, &lower, start);
        if char.is_alphanumeric()
            && let Some(value) = parse(&mut cursor)
        {
            found.push((start..cursor.at(), value));
            start = cursor.at();
        } else {
            let word = lower[start..]
                .bytes()
                .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
            start += word.count().max(char.len_utf8());
        }
    }
    found
}
