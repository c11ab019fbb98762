//! Dates given relative to today or to another date, such as "next Friday" and "the end of 2022".

use jiff::civil::Date;

use super::amounts::amount;
use super::simple;
use super::words::{direction, position, short_weekday, tense, unit, weekday, yearly};
use crate::text::dates::calendar::{
    Amount, Anchor, Period, Portion, Tense, Unit, guess_weekday, weekday_from, weekday_in_week,
};
use crate::text::dates::cursor::Cursor;

/// "Two weeks ago", "in three days", "a month from now".
pub(super) fn offset_from_today(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    let is_ahead = cursor.any_word(&["in"]).is_some();
    let amount =
        amount(cursor).filter(|amount| !matches!(amount.unit, Unit::Minute | Unit::Hour))?;
    if is_ahead {
        // "I read it in two days" says how long it took.
        if tense(start) == Tense::Past {
            return None;
        }
        return amount.away(today, 1);
    }
    if cursor.any_word(&["ago", "back", "from"])? != "from" {
        return amount.away(today, -1);
    }
    cursor.any_word(&["now", "today"])?;
    amount.away(today, 1)
}

/// "Last weekend", "next Friday", "this summer", "the past three days".
pub(super) fn last_this_or_next(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    let has_article = cursor.any_word(&["the"]).is_some();
    let mut word = cursor.any_word(&["last", "past", "this", "next", "coming", "upcoming"])?;
    if word == "this" {
        word = cursor.any_word(&["past", "last", "coming"]).unwrap_or(word);
    }
    let step = direction(word)?;
    let has_determiner = matches!(
        start.previous_word(),
        "the" | "my" | "our" | "your" | "his" | "her" | "their"
    );
    if has_determiner && matches!(word, "last" | "next") {
        return None;
    }
    if let Some(amount) = cursor.attempt(amount)
        && step != 0
    {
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
        if is_verb || has_article {
            return None;
        }
        return yearly.step(today, step);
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
                    Amount::exact(count, unit).stretch(today, step)
                }
                period if looks_back && period.first > today => unit.period(today, -1),
                period => Some(period),
            }
        }
    }
}

/// "Yesterday", "the other day", "on Friday", "Friday last week".
pub(super) fn near_day(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    match cursor.word()? {
        "yesterday" => Unit::Day.period(today, -1),
        "today" | "tonight" => Unit::Day.period(today, 0),
        "tomorrow" => Unit::Day.period(today, 1),
        "the" => {
            cursor.any_word(&["other"])?;
            cursor.any_word(&["day"])?;
            Amount::A_FEW_DAYS.away(today, -1)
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
pub(super) fn part_of(cursor: &mut Cursor, today: Date) -> Option<Period> {
    cursor.any_word(&["the"]);
    let part = match cursor.word()? {
        "early" | "beginning" | "start" => Portion::Fraction(0, 3),
        "mid" | "middle" => Portion::Fraction(1, 3),
        "late" | "end" => Portion::Fraction(2, 3),
        ordinal => {
            let nth = position(&["last", "first", "second", "third", "fourth"], ordinal)? - 1;
            let part = match cursor.word()? {
                "half" if nth < 2 => Portion::Fraction(nth.abs(), 2),
                "quarter" => Portion::Fraction(nth.rem_euclid(4), 4),
                name @ ("day" | "week" | "weekend") => Portion::Nth(nth, unit(name)?),
                _ => return None,
            };
            matches!(cursor.next_word(), "of" | "in").then_some(part)?
        }
    };
    cursor
        .any_word(&["of", "in"])
        .or_else(|| cursor.any(&["-"]));
    let current = cursor.attempt(|cursor| {
        cursor.any_word(&["the"])?;
        cursor.any_word(&["week", "month", "year"])
    });
    match current {
        Some(name) => unit(name)?.period(today, 0)?.part(part),
        None => simple(cursor, today, true)?.part(part),
    }
}

/// "The day after tomorrow", "the Friday before 9 June", "two days after 7 May".
pub(super) fn offset_from_date(cursor: &mut Cursor, today: Date) -> Option<Period> {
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
        (.., unit) => Amount::exact(1, unit?).stretch(edge, step)?,
    };
    Some(Period {
        anchor: base.anchor,
        ..period
    })
}
