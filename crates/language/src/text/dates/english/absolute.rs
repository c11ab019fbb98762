//! Dates given by the calendar, such as "2023-05-07", "7 May" and "in 2021".

use jiff::civil::Date;

use super::words::{MONTHS, direction, month, season, tense, unit, weekday, yearly};
use crate::text::dates::calendar::{Anchor, Period, Tense, Unit, Yearly};
use crate::text::dates::cursor::Cursor;

/// After these, a number is an amount.
#[rustfmt::skip]
const MEASURES: &[&str] = &[
    "ms", "kb", "mb", "gb", "px", "km", "kg", "dollars", "euros", "pounds", "usd", "eur", "words", "steps", "lines",
    "rows", "bytes", "tokens", "characters", "people", "users", "miles", "meters", "metres", "feet", "calories",
    "seconds", "milliseconds", "times", "items", "requests", "iterations", "records", "files", "pieces", "percent",
];

/// 2023-05-07, 2023/5/7, 2023-05, and 25/12/2023 where the order is unambiguous.
pub(super) fn numeric(cursor: &mut Cursor) -> Option<Period> {
    if cursor.before().ends_with(['.', '$', '#']) {
        return None;
    }
    let first = cursor.digits(1..=4)?;
    let separator = cursor.any(&["-", "/", "."])?;
    let is_padded = { *cursor }.digits(2..=2).is_some();
    let second = cursor.digits(1..=2)?;
    let third = cursor.attempt(|cursor| {
        cursor.any(&[separator])?;
        cursor.digits(1..=4)
    });
    let (year, yearly) = match third {
        None if separator == "-" && is_padded => (first, Yearly::month(second)),
        Some(day) if first > 31 => (first, Yearly::day(second, day)),
        Some(year) if first > 12 || first == second => (year, Yearly::day(second, first)),
        Some(year) if second > 12 => (year, Yearly::day(first, second)),
        _ => return None,
    };
    if !is_year(year) || number_continues(*cursor) {
        return None;
    }
    yearly.in_year(year, Anchor::Year)
}

/// A day, month, season or quarter by name, with its year if one follows.
pub(super) fn by_name(cursor: &mut Cursor, today: Date, is_expected: bool) -> Option<Period> {
    let start = *cursor;
    if cursor.word_as(weekday).is_some() {
        cursor.any(&[",", "("]);
    }
    let (first, last, is_sure) = cursor.attempt(days_of_month).or_else(|| {
        let (yearly, is_sure) = month_or_season(cursor, is_expected)?;
        Some((yearly, yearly, is_sure))
    })?;
    let resolve = |yearly: Yearly, year| match year {
        Some((year, anchor)) => yearly.in_year(year, anchor),
        None => yearly.guess(today, tense(start)),
    };
    let year = cursor.attempt(|cursor| year_after(cursor, today));
    let recurs = matches!(start.previous_word(), "every" | "each");
    if year.is_none() && (!is_sure || recurs) {
        return None;
    }
    resolve(first, year)?.through(resolve(last, year)?)
}

/// "7 May", "the 7th of May", "May 7" or "May 7-9": the first and last day, and whether it is surely a date.
fn days_of_month(cursor: &mut Cursor) -> Option<(Yearly, Yearly, bool)> {
    let start = *cursor;
    let days = |cursor: &mut Cursor| {
        cursor.any_word(&["the"]);
        let first = day_number(cursor)?;
        let last = cursor.attempt(|cursor| {
            cursor.any(&["-", "–"])?;
            day_number(cursor)
        });
        Some((first, last.filter(|last| *last > first).unwrap_or(first)))
    };
    let (name, month, (first, last)) = if let Some(days) = cursor.attempt(days) {
        cursor.any_word(&["of"]).or_else(|| cursor.any(&["-"]));
        (*cursor, cursor.word_as(month)?, days)
    } else {
        let month = cursor.word_as(month)?;
        if start.next_word().len() <= 4 && !matches!(start.next_word(), "may" | "june" | "july") {
            cursor.any(&["."]);
        }
        let days = days(cursor)?;
        if is_amount(*cursor) {
            return None;
        }
        (start, month, days)
    };
    let is_verb = matches!(name.next_word(), "may" | "march" | "mar") && !name.next_is_capital();
    let has_suffix = ["st", "nd", "rd", "th"]
        .iter()
        .any(|suffix| cursor.before().ends_with(suffix));
    let is_sure =
        !is_verb || has_suffix || matches!(start.previous_word(), "on" | "by" | "since" | "until");
    Some((Yearly::day(month, first), Yearly::day(month, last), is_sure))
}

fn day_number(cursor: &mut Cursor) -> Option<i32> {
    let day = cursor.digits(1..=2).filter(|day| (1..=31).contains(day))?;
    if !cursor.after().starts_with(' ') {
        cursor.any_word(&["st", "nd", "rd", "th"]);
    }
    (!number_continues(*cursor)).then_some(day)
}

/// A month, season or quarter, and whether it is surely a time even with no year after it.
fn month_or_season(cursor: &mut Cursor, is_expected: bool) -> Option<(Yearly, bool)> {
    if cursor.any(&["q"]).is_some() {
        return cursor
            .digits(1..=1)
            .filter(|number| (1..=4).contains(number))
            .map(|n| (Yearly::quarter(n), is_expected));
    }
    if is_expected || cursor.previous_word() == "over" {
        let mut ahead = *cursor;
        if ahead.any_word(&["the"]).is_some() && season(ahead.next_word()).is_some() {
            *cursor = ahead;
        }
    }
    let name = cursor.next_word();
    let is_capital = cursor.next_is_capital();
    let is_introduced = matches!(
        cursor.previous_word(),
        "of" | "by" | "for" | "from" | "around"
    );
    let yearly = cursor.word_as(yearly)?;
    let is_name = cursor.after().starts_with(['\'', '’', '_'])
        || cursor.next_is_capital() && cursor.next_word() != "i";
    let is_sure = match name {
        _ if season(name).is_some() => is_expected && !is_capital,
        "march" => is_expected || is_introduced && is_capital,
        "april" | "may" | "june" | "august" => is_expected,
        _ => is_expected || MONTHS.contains(&name),
    };
    Some((yearly, is_sure && !is_name))
}

/// ", 2023", "of 2023" or "last year".
fn year_after(cursor: &mut Cursor, today: Date) -> Option<(i32, Anchor)> {
    cursor.any(&[",", "-"]).or_else(|| cursor.any_word(&["of"]));
    if let Some(year) = cursor.digits(4..=4) {
        return (is_year(year) && !is_amount(*cursor)).then_some((year, Anchor::Year));
    }
    let direction = cursor.word_as(direction)?;
    cursor.any_word(&["year"])?;
    Some((i32::from(today.year()) + direction, Anchor::Today))
}

/// "On the 17th", but not "on the 3rd floor".
pub(super) fn bare_day(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    cursor.any_word(&["the"])?;
    if !matches!(
        start.previous_word(),
        "on" | "until" | "till" | "since" | "by"
    ) {
        return None;
    }
    let day = cursor.digits(1..=2)?;
    cursor.any_word(&["st", "nd", "rd", "th"])?;
    if !matches!(
        cursor.next_word(),
        "" | "and" | "but" | "so" | "at" | "to" | "for" | "with" | "after" | "i" | "we"
    ) {
        return None;
    }
    let step = if tense(start) == Tense::Past { -1 } else { 1 };
    (0..62)
        .filter_map(|count| Unit::Day.period(today, count * step))
        .find(|period| i32::from(period.first.day()) == day)
}

pub(super) fn bare_year(cursor: &mut Cursor, is_expected: bool) -> Option<Period> {
    let is_expected = is_expected
        || matches!(
            cursor.previous_word(),
            "year" | "of" | "from" | "by" | "around"
        );
    let year = cursor
        .digits(4..=4)
        .filter(|&year| is_expected && (1900..2100).contains(&year))?;
    let is_joined = cursor
        .after()
        .starts_with(|char: char| char.is_ascii_alphabetic() || char == '%');
    if is_joined || is_amount(*cursor) {
        return None;
    }
    Yearly::WHOLE.in_year(year, Anchor::Year)
}

/// Whether the digits just read are part of a decimal, a clock time or a percentage. A comma and a year may follow.
fn number_continues(cursor: Cursor) -> bool {
    matches!(
        cursor.after().as_bytes(),
        [b'.' | b',' | b':', b'0'..=b'9', ..] | [b'%', ..]
    ) && !matches!(
        cursor.after().as_bytes(),
        [b',', b'1' | b'2', _, _, b'0'..=b'9', ..]
    )
}

/// Whether the number that was just read counts something.
fn is_amount(cursor: Cursor) -> bool {
    number_continues(cursor)
        || MEASURES.contains(&cursor.next_word())
        || unit(cursor.next_word()).is_some()
}

fn is_year(number: i32) -> bool {
    (1800..2200).contains(&number)
}
