//! Amounts of time, such as "three days" and "for a couple of weeks".

use jiff::Span;

use super::words::{position, unit};
use crate::text::dates::calendar::{Amount, Unit};
use crate::text::dates::cursor::Cursor;

#[rustfmt::skip]
const NUMBERS: [&str; 20] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
];

const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];

/// "For two weeks", "for the next 3 days", "for another month".
pub fn duration(cursor: &mut Cursor) -> Option<Span> {
    let preposition = cursor.any_word(&["for", "over", "during"])?;
    cursor.any_word(&[
        "about", "around", "roughly", "just", "only", "almost", "nearly",
    ]);
    let has_article = cursor.any_word(&["the"]).is_some();
    let is_ahead = cursor.any_word(&["next", "coming", "another"]).is_some();
    let is_one = is_ahead && (has_article || cursor.previous_word() == "another");
    let amount = match cursor.attempt(amount) {
        None if is_one => Amount::exact(1, cursor.word_as(unit)?),
        amount => amount?,
    };
    let is_date = matches!(cursor.next_word(), "ago" | "from");
    if is_date || !is_ahead && preposition != "for" {
        return None;
    }
    amount.unit.times(amount.count)
}

/// "3 days", "a couple of weeks", "half a year".
pub(super) fn amount(cursor: &mut Cursor) -> Option<Amount> {
    if cursor
        .before()
        .strip_suffix(['.', ','])
        .is_some_and(|rest| rest.ends_with(|char: char| char.is_ascii_digit()))
    {
        return None;
    }
    if cursor.any_word(&["half"]).is_some() {
        cursor.any_word(&["a", "an"]);
        return Amount::half(cursor.word_as(unit)?);
    }
    let article = cursor.any_word(&["a", "an"]).map(|_| 1);
    let vague = cursor
        .any_word(&["couple", "few", "several"])
        .map(|word| if word == "couple" { 2 } else { 3 });
    if vague.is_some() {
        cursor.any_word(&["of"]);
    }
    let count = vague
        .or(article)
        .or_else(|| cursor.digits(1..=3))
        .or_else(|| spelled_number(cursor))?;
    cursor.any_word(&["more", "whole", "full"]);
    if cursor.any_word(&["fortnight"]).is_some() {
        return Some(Amount::exact(count * 2, Unit::Week));
    }
    Some(Amount {
        count,
        unit: cursor.word_as(unit)?,
        is_vague: vague.is_some(),
    })
}

fn spelled_number(cursor: &mut Cursor) -> Option<i32> {
    let small = |word: &str| position(&NUMBERS, word).map(|at| at + 1);
    let tens = |word: &str| position(&TENS, word);
    let Some(tens) = cursor.word_as(tens) else {
        return cursor.word_as(small);
    };
    let ones = cursor.attempt(|cursor| {
        cursor.any(&["-"]);
        cursor.word_as(small)
    });
    Some(20 + 10 * tens + ones.unwrap_or(0))
}
