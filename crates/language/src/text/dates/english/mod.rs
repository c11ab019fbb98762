//! Dates and durations in English, and dates in digits.

mod absolute;
mod amounts;
mod relative;
mod words;

use jiff::civil::Date;

use self::absolute::{bare_day, bare_year, by_name, numeric};
pub(super) use self::amounts::duration;
use self::relative::{last_this_or_next, near_day, offset_from_date, offset_from_today, part_of};
pub(crate) use self::words::MONTHS;
use super::calendar::Period;
use super::cursor::Cursor;

/// After these, a bare month, season or year is a time.
#[rustfmt::skip]
const PREPOSITIONS: &[&str] = &[
    "in", "during", "since", "until", "till", "throughout", "before", "after", "through",
];

/// A period, or "from" one "to" another.
pub(super) fn period_or_range(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let range = cursor.attempt(|cursor| {
        let links: &[&str] = if cursor.any_word(&["between", "from"])? == "from" {
            &["to", "until", "till", "through"]
        } else {
            &["and"]
        };
        let start = period(cursor, today, true)?;
        cursor.any_word(links)?;
        start.through(period(cursor, today, true)?)
    });
    let is_expected = PREPOSITIONS.contains(&cursor.previous_word());
    range.or_else(|| period(cursor, today, is_expected))
}

/// `is_expected` means that the preceding words introduce a time, so "March" or "2021" alone counts as one.
fn period(cursor: &mut Cursor, today: Date, is_expected: bool) -> Option<Period> {
    cursor
        .attempt(|cursor| offset_from_date(cursor, today))
        .or_else(|| cursor.attempt(|cursor| part_of(cursor, today)))
        .or_else(|| simple(cursor, today, is_expected))
}

fn simple(cursor: &mut Cursor, today: Date, is_expected: bool) -> Option<Period> {
    cursor
        .attempt(numeric)
        .or_else(|| cursor.attempt(|cursor| by_name(cursor, today, is_expected)))
        .or_else(|| cursor.attempt(|cursor| offset_from_today(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| last_this_or_next(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| near_day(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| bare_day(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| bare_year(cursor, is_expected)))
}
