//! Dates and durations in English, and dates in digits.

use jiff::Span;
use jiff::civil::Date;

use super::calendar::{
    Amount, Anchor, Part, Period, Tense, Unit, Yearly, guess_weekday, weekday_from, weekday_in_week,
};
use super::cursor::Cursor;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
#[rustfmt::skip]
const NUMBERS: [&str; 20] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
];
/// After these, a bare month, season or year is a time.
const PREPOSITIONS: &[&str] = &[
    "in",
    "during",
    "since",
    "until",
    "till",
    "throughout",
    "before",
    "after",
    "through",
];
/// After these, a number is an amount.
#[rustfmt::skip]
const MEASURES: &[&str] = &[
    "ms", "kb", "mb", "gb", "px", "km", "kg", "dollars", "euros", "pounds", "usd", "eur", "words", "steps", "lines",
    "rows", "bytes", "tokens", "characters", "people", "users", "miles", "meters", "metres", "feet", "calories",
    "seconds", "milliseconds", "times", "items", "requests", "iterations", "records", "files", "pieces", "percent",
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
    range.or_else(|| {
        period(
            cursor,
            today,
            PREPOSITIONS.contains(&cursor.previous_word()),
        )
    })
}

/// `is_expected` says that the words before call for a time, so that "March" or "2021" alone is one.
fn period(cursor: &mut Cursor, today: Date, is_expected: bool) -> Option<Period> {
    cursor
        .attempt(|cursor| beside(cursor, today))
        .or_else(|| cursor.attempt(|cursor| part_of(cursor, today)))
        .or_else(|| simple(cursor, today, is_expected))
}

fn simple(cursor: &mut Cursor, today: Date, is_expected: bool) -> Option<Period> {
    cursor
        .attempt(numeric)
        .or_else(|| cursor.attempt(|cursor| named(cursor, today, is_expected)))
        .or_else(|| cursor.attempt(|cursor| counted(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| stepped(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| near_day(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| bare_day(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| bare_year(cursor, is_expected)))
}

/// 2023-05-07, 2023/5/7, 2023-05, and 25/12/2023 where the order is beyond doubt.
fn numeric(cursor: &mut Cursor) -> Option<Period> {
    if cursor.before().ends_with(['.', '$', '#']) {
        return None;
    }
    let first = cursor.digits(1..=4)?;
    let separator = cursor.any(&["-", "/", "."])?;
    let is_padded = { *cursor }.digits(2..=2).is_some();
    let second = cursor.digits(1..=2)?;
    let third =
        cursor.attempt(|cursor| cursor.any(&[separator]).and_then(|_| cursor.digits(1..=4)));
    let (year, yearly) = match third {
        None if separator == "-" && is_padded => (first, Yearly::month(second)),
        Some(day) if first > 31 => (first, Yearly::Day { month: second, day }),
        Some(year) if first > 12 || first == second => (
            year,
            Yearly::Day {
                month: second,
                day: first,
            },
        ),
        Some(year) if second > 12 => (
            year,
            Yearly::Day {
                month: first,
                day: second,
            },
        ),
        _ => return None,
    };
    yearly
        .in_year(year, Anchor::Year)
        .filter(|_| is_year(year) && !number_goes_on(*cursor))
}

/// A day, month, season or quarter by name, with its year if one follows.
fn named(cursor: &mut Cursor, today: Date, is_expected: bool) -> Option<Period> {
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
        let last =
            cursor.attempt(|cursor| cursor.any(&["-", "–"]).and_then(|_| day_number(cursor)));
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
        (start, month, days(cursor).filter(|_| !is_amount(*cursor))?)
    };
    let is_verb = matches!(name.next_word(), "may" | "march" | "mar") && !name.next_is_capital();
    let has_suffix = ["st", "nd", "rd", "th"]
        .iter()
        .any(|suffix| cursor.before().ends_with(suffix));
    let is_sure =
        !is_verb || has_suffix || matches!(start.previous_word(), "on" | "by" | "since" | "until");
    Some((
        Yearly::Day { month, day: first },
        Yearly::Day { month, day: last },
        is_sure,
    ))
}

fn day_number(cursor: &mut Cursor) -> Option<i32> {
    let day = cursor.digits(1..=2).filter(|day| (1..=31).contains(day))?;
    if !cursor.after().starts_with(' ') {
        cursor.any_word(&["st", "nd", "rd", "th"]);
    }
    (!number_goes_on(*cursor)).then_some(day)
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
    let (name, is_capital) = (cursor.next_word(), cursor.next_is_capital());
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
    cursor
        .any_word(&["year"])
        .map(|_| (i32::from(today.year()) + direction, Anchor::Today))
}

/// "On the 17th", but not "on the 3rd floor".
fn bare_day(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    cursor.any_word(&["the"]).filter(|_| {
        matches!(
            start.previous_word(),
            "on" | "until" | "till" | "since" | "by"
        )
    })?;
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

fn bare_year(cursor: &mut Cursor, is_expected: bool) -> Option<Period> {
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
    Yearly::WHOLE
        .in_year(year, Anchor::Year)
        .filter(|_| !is_joined && !is_amount(*cursor))
}

/// "Two weeks ago", "in three days", "a month from now".
fn counted(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    let is_ahead = cursor.any_word(&["in"]).is_some();
    let amount =
        amount(cursor).filter(|amount| !matches!(amount.unit, Unit::Minute | Unit::Hour))?;
    if is_ahead {
        // "I read it in two days" says how long it took.
        return amount
            .away(today, 1)
            .filter(|_| tense(start) != Tense::Past);
    }
    match cursor.any_word(&["ago", "back", "from"])? {
        "from" => cursor
            .any_word(&["now", "today"])
            .and_then(|_| amount.away(today, 1)),
        _ => amount.away(today, -1),
    }
}

/// "Last weekend", "next Friday", "this summer", "the past three days".
fn stepped(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    let has_article = cursor.any_word(&["the"]).is_some();
    let mut word = cursor.any_word(&["last", "past", "this", "next", "coming", "upcoming"])?;
    if word == "this" {
        word = cursor.any_word(&["past", "last", "coming"]).unwrap_or(word);
    }
    let step = direction(word)?;
    let is_owned = matches!(
        start.previous_word(),
        "the" | "my" | "our" | "your" | "his" | "her" | "their"
    );
    if is_owned && matches!(word, "last" | "next") {
        return None;
    }
    if let Some(amount) = cursor.attempt(amount).filter(|_| step != 0) {
        return amount.stretch(today, step);
    }
    if let Some(weekday) = cursor.word_as(|word| weekday(word).or_else(|| short_weekday(word))) {
        let date = if step == 0 {
            guess_weekday(today, weekday, tense(start))
        } else {
            weekday_from(today, weekday, step)
        };
        return Some(Period::day(date?, Anchor::Today));
    }
    let is_verb = word == "this" && cursor.next_word() == "may" && !cursor.next_is_capital();
    if let Some(yearly) = cursor.word_as(yearly) {
        return yearly
            .step(today, step)
            .filter(|_| !is_verb && !has_article);
    }
    match (step, cursor.word()?) {
        (-1, "night" | "evening") | (0, "morning" | "afternoon" | "evening") if !has_article => {
            Unit::Day.period(today, step)
        }
        (_, name) => {
            let unit =
                unit(name).filter(|unit| !matches!(unit, Unit::Minute | Unit::Hour | Unit::Day))?;
            let is_rolling = (has_article || word == "past") && unit != Unit::Weekend;
            let looks_back = step == 0 && unit == Unit::Weekend && tense(start) == Tense::Past;
            match unit.period(today, step)? {
                _ if is_rolling => {
                    let count = if name.ends_with('s') { 3 } else { 1 };
                    Amount {
                        count,
                        unit,
                        is_vague: false,
                    }
                    .stretch(today, step)
                }
                period if looks_back && period.first > today => unit.period(today, -1),
                period => Some(period),
            }
        }
    }
}

/// "Yesterday", "the other day", "on Friday", "Friday last week".
fn near_day(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    match cursor.word()? {
        "yesterday" => Unit::Day.period(today, -1),
        "today" | "tonight" => Unit::Day.period(today, 0),
        "tomorrow" => Unit::Day.period(today, 1),
        "the" => {
            cursor
                .any_word(&["other"])
                .and_then(|_| cursor.any_word(&["day"]))?;
            Amount {
                count: 3,
                unit: Unit::Day,
                is_vague: true,
            }
            .away(today, -1)
        }
        _ if matches!(
            start.previous_word(),
            "every" | "each" | "other" | "last" | "next"
        ) =>
        {
            None
        }
        name => {
            let weekday = weekday(name)?;
            let date = match cursor
                .attempt(|cursor| cursor.word_as(direction).zip(cursor.any_word(&["week"])))
            {
                Some((step, _)) => weekday_in_week(Unit::Week.shift(today, step)?, weekday),
                None => guess_weekday(today, weekday, tense(start)),
            };
            Some(Period::day(date?, Anchor::Today))
        }
    }
}

/// "Early March", "the end of 2022", "the first week of June".
fn part_of(cursor: &mut Cursor, today: Date) -> Option<Period> {
    cursor.any_word(&["the"]);
    let part = match cursor.word()? {
        "early" | "beginning" | "start" => Part::Fraction(0, 3),
        "mid" | "middle" => Part::Fraction(1, 3),
        "late" | "end" => Part::Fraction(2, 3),
        ordinal => {
            let nth = ["last", "first", "second", "third", "fourth"]
                .iter()
                .position(|word| *word == ordinal)? as i32
                - 1;
            let part = match cursor.word()? {
                "half" if nth < 2 => Part::Fraction(nth.abs(), 2),
                "quarter" => Part::Fraction(nth.rem_euclid(4), 4),
                name @ ("day" | "week" | "weekend") => Part::Nth(nth, unit(name)?),
                _ => return None,
            };
            matches!(cursor.next_word(), "of" | "in").then_some(part)?
        }
    };
    cursor
        .any_word(&["of", "in"])
        .or_else(|| cursor.any(&["-"]));
    let current = cursor.attempt(|cursor| {
        cursor
            .any_word(&["the"])
            .and_then(|_| cursor.any_word(&["week", "month", "year"]))
    });
    match current {
        Some(name) => unit(name)?.period(today, 0)?.part(part),
        None => simple(cursor, today, true)?.part(part),
    }
}

/// "The day after tomorrow", "the Friday before 9 June", "two days after 7 May".
fn beside(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let amount = cursor.attempt(amount);
    cursor.any_word(&["the"]);
    let name = if amount.is_some() { "" } else { cursor.word()? };
    let step = if cursor.any_word(&["before", "after"])? == "before" {
        -1
    } else {
        1
    };
    let Some(base) = simple(cursor, today, false) else {
        cursor.any_word(&[if step < 0 { "last" } else { "next" }])?;
        return unit(name)?.period(today, 2 * step);
    };
    let edge = if step < 0 { base.first } else { base.last };
    let period = match (amount, weekday(name), unit(name)) {
        (Some(amount), ..) => amount.away(edge, step)?,
        (_, Some(weekday), _) => Period::day(weekday_from(edge, weekday, step)?, base.anchor),
        (.., Some(Unit::Weekend)) => {
            Unit::Weekend.period(weekday_from(edge, if step < 0 { 6 } else { 5 }, step)?, 0)?
        }
        (.., Some(Unit::Day)) => Unit::Day.period(edge, step)?,
        (.., unit) => Amount {
            count: 1,
            unit: unit?,
            is_vague: false,
        }
        .stretch(edge, step)?,
    };
    Some(Period {
        anchor: base.anchor,
        ..period
    })
}

/// "For two weeks", "for the next 3 days", "for another month".
pub(super) fn duration(cursor: &mut Cursor) -> Option<Span> {
    let preposition = cursor.any_word(&["for", "over", "during"])?;
    cursor.any_word(&[
        "about", "around", "roughly", "just", "only", "almost", "nearly",
    ]);
    let has_article = cursor.any_word(&["the"]).is_some();
    let is_ahead = cursor.any_word(&["next", "coming", "another"]).is_some();
    let is_one = is_ahead && (has_article || cursor.previous_word() == "another");
    let amount = cursor.attempt(amount).or_else(|| {
        cursor.word_as(unit).filter(|_| is_one).map(|unit| Amount {
            count: 1,
            unit,
            is_vague: false,
        })
    })?;
    let is_date = matches!(cursor.next_word(), "ago" | "from");
    amount
        .unit
        .times(amount.count)
        .filter(|_| (is_ahead || preposition == "for") && !is_date)
}

/// "3 days", "a couple of weeks", "half a year".
fn amount(cursor: &mut Cursor) -> Option<Amount> {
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
        return Some(Amount {
            count: count * 2,
            unit: Unit::Week,
            is_vague: false,
        });
    }
    Some(Amount {
        count,
        unit: cursor.word_as(unit)?,
        is_vague: vague.is_some(),
    })
}

fn spelled_number(cursor: &mut Cursor) -> Option<i32> {
    let small = |word: &str| position(&NUMBERS, word).map(|at| at + 1);
    let tens = |word: &str| {
        position(
            &[
                "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
            ],
            word,
        )
    };
    let Some(tens) = cursor.word_as(tens) else {
        return cursor.word_as(small);
    };
    let ones = cursor.attempt(|cursor| {
        cursor.any(&["-"]);
        cursor.word_as(small)
    });
    Some(20 + 10 * tens + ones.unwrap_or(0))
}

/// The tense of the sentence around the cursor: that of the nearest telling word before it, or else after it.
fn tense(cursor: Cursor) -> Tense {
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

fn number_goes_on(cursor: Cursor) -> bool {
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
    number_goes_on(cursor)
        || MEASURES.contains(&cursor.next_word())
        || unit(cursor.next_word()).is_some()
}

fn is_year(number: i32) -> bool {
    (1800..2200).contains(&number)
}

fn position(words: &[&str], word: &str) -> Option<i32> {
    words
        .iter()
        .position(|known| *known == word)
        .map(|at| at as i32)
}

fn direction(word: &str) -> Option<i32> {
    match word {
        "last" | "past" => Some(-1),
        "this" => Some(0),
        "next" | "coming" | "upcoming" => Some(1),
        _ => None,
    }
}

fn month(word: &str) -> Option<i32> {
    let is_named = |name: &&str| {
        *name == word || (word.len() == 3 || word == "sept") && name.starts_with(word)
    };
    MONTHS.iter().position(is_named).map(|at| at as i32 + 1)
}

fn weekday(word: &str) -> Option<i32> {
    position(&WEEKDAYS, word)
}

fn short_weekday(word: &str) -> Option<i32> {
    WEEKDAYS
        .iter()
        .position(|name| (3..=5).contains(&word.len()) && name.starts_with(word))
        .map(|at| at as i32)
}

fn season(word: &str) -> Option<Yearly> {
    let word = if word == "fall" { "autumn" } else { word };
    position(&["spring", "summer", "autumn", "winter"], word)
        .map(|at| Yearly::three_months(3 + 3 * at))
}

fn yearly(word: &str) -> Option<Yearly> {
    month(word).map(Yearly::month).or_else(|| season(word))
}

fn unit(word: &str) -> Option<Unit> {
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
