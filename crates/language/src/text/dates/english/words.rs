//! The English words for months, weekdays, seasons and units of time, and those that show a tense.

use crate::text::dates::calendar::{Tense, Unit, Yearly};
use crate::text::dates::cursor::Cursor;

#[rustfmt::skip]
pub(crate) const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];

#[rustfmt::skip]
const WEEKDAYS: [&str; 7] = [
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
];

pub(super) fn position(words: &[&str], word: &str) -> Option<i32> {
    words
        .iter()
        .position(|known| *known == word)
        .map(|at| at as i32)
}

pub(super) fn direction(word: &str) -> Option<i32> {
    match word {
        "last" | "past" => Some(-1),
        "this" => Some(0),
        "next" | "coming" | "upcoming" => Some(1),
        _ => None,
    }
}

pub(super) fn month(word: &str) -> Option<i32> {
    let is_named = |name: &&str| {
        *name == word || (word.len() == 3 || word == "sept") && name.starts_with(word)
    };
    MONTHS.iter().position(is_named).map(|at| at as i32 + 1)
}

pub(super) fn weekday(word: &str) -> Option<i32> {
    position(&WEEKDAYS, word)
}

pub(super) fn short_weekday(word: &str) -> Option<i32> {
    WEEKDAYS
        .iter()
        .position(|name| (3..=5).contains(&word.len()) && name.starts_with(word))
        .map(|at| at as i32)
}

pub(super) fn season(word: &str) -> Option<Yearly> {
    let word = if word == "fall" { "autumn" } else { word };
    position(&["spring", "summer", "autumn", "winter"], word)
        .map(|at| Yearly::three_months(3 + 3 * at))
}

pub(super) fn yearly(word: &str) -> Option<Yearly> {
    month(word).map(Yearly::month).or_else(|| season(word))
}

pub(super) fn unit(word: &str) -> Option<Unit> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        "minute" | "min" => Unit::Minute,
        "hour" | "hr" => Unit::Hour,
        "day" | "night" => Unit::Day,
        "weekend" => Unit::Weekend,
        "week" | "wk" => Unit::Week,
        "month" => Unit::Month,
        "quarter" => Unit::Quarter,
        "year" | "yr" => Unit::Year,
        _ => return None,
    })
}

/// The tense of the sentence around the cursor: that of the nearest word that shows one, looking back first.
pub(super) fn tense(cursor: Cursor) -> Tense {
    let of_word = |word: &str| match word {
        "will" | "ll" | "going" | "gonna" | "plan" | "plans" | "planning" | "planned" | "due"
        | "until" | "till" | "scheduled" | "booked" | "upcoming" | "hope" | "want" => {
            Some(Tense::Future)
        }
        "did" | "was" | "were" | "had" | "went" | "got" | "took" | "made" | "saw" | "met"
        | "bought" | "sold" | "came" | "left" | "ran" | "won" | "lost" | "began" | "built"
        | "wrote" | "flew" | "drove" | "ate" | "gave" | "found" | "told" | "spent" | "paid"
        | "broke" | "since" | "been" => Some(Tense::Past),
        "excited" | "tired" | "interested" | "supposed" => None,
        _ => (word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed"))
            .then_some(Tense::Past),
    };
    let ends = ['.', '!', '?', '\n'];
    let is_gap = |char: char| !char.is_ascii_alphabetic();
    let before = cursor
        .before()
        .rsplit(ends)
        .next()
        .unwrap_or("")
        .rsplit(is_gap);
    let after = cursor
        .after()
        .split(ends)
        .next()
        .unwrap_or("")
        .split(is_gap);
    before
        .chain(after)
        .find_map(of_word)
        .unwrap_or(Tense::Unknown)
}
