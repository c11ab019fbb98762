//! Dates and durations in Chinese, simplified or traditional.

use jiff::Span;
use jiff::civil::Date;

use super::calendar::{
    Amount, Anchor, Period, Portion, Tense, Unit, Yearly, guess_weekday, weekday_in_week,
};
use super::cursor::Cursor;

#[rustfmt::skip]
const DIGITS: &[(&str, i32)] = &[
    ("零", 0), ("〇", 0), ("一", 1), ("二", 2), ("两", 2), ("兩", 2), ("三", 3), ("四", 4), ("五", 5), ("六", 6), ("七", 7),
    ("八", 8), ("九", 9),
];
#[rustfmt::skip]
const DAYS: &[(&str, i32)] = &[
    ("大前天", -3), ("前天", -2), ("昨天", -1), ("昨日", -1), ("昨晚", -1), ("昨夜", -1), ("今天", 0), ("今日", 0), ("今晚", 0),
    ("今早", 0), ("明天", 1), ("明日", 1), ("明早", 1), ("明晚", 1), ("后天", 2), ("後天", 2), ("大后天", 3), ("大後天", 3),
];
const YEARS: &[(&str, i32)] = &[
    ("前年", -2),
    ("去年", -1),
    ("今年", 0),
    ("明年", 1),
    ("后年", 2),
    ("後年", 2),
];
const STEPS: &[(&str, i32)] = &[
    ("上上", -2),
    ("上", -1),
    ("这", 0),
    ("這", 0),
    ("本", 0),
    ("下下", 2),
    ("下", 1),
];
const WEEK: &[&str] = &["周", "週", "星期", "礼拜", "禮拜"];
const WEEKDAYS: &[(&str, i32)] = &[
    ("一", 0),
    ("二", 1),
    ("三", 2),
    ("四", 3),
    ("五", 4),
    ("六", 5),
    ("日", 6),
    ("天", 6),
];
#[rustfmt::skip]
const UNITS: &[(&str, Unit)] = &[
    ("分钟", Unit::Minute), ("分鐘", Unit::Minute), ("小时", Unit::Hour), ("小時", Unit::Hour), ("天", Unit::Day),
    ("周", Unit::Week), ("週", Unit::Week), ("星期", Unit::Week), ("礼拜", Unit::Week), ("禮拜", Unit::Week),
    ("月", Unit::Month), ("季度", Unit::Quarter), ("年", Unit::Year),
];
#[rustfmt::skip]
const PARTS: &[(&str, Portion)] = &[
    ("上旬", Portion::Fraction(0, 3)), ("中旬", Portion::Fraction(1, 3)), ("下旬", Portion::Fraction(2, 3)),
    ("初", Portion::Fraction(0, 3)), ("底", Portion::Fraction(2, 3)), ("末", Portion::Fraction(2, 3)),
    ("年初", Portion::Fraction(0, 3)), ("年底", Portion::Fraction(2, 3)), ("月初", Portion::Fraction(0, 3)),
    ("月底", Portion::Fraction(2, 3)),
];
const AHEAD: &[&str] = &["接下来", "接下來", "未来", "未來", "今后", "今後"];

/// A period, or one 到 another.
pub(super) fn period(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let starts_like_one = cursor
        .after()
        .starts_with(|char: char| !char.is_ascii_alphabetic());
    if !starts_like_one || cursor.before().ends_with(['每', '第', '十', '百', '千']) {
        return None;
    }
    let start = single(cursor, today)?;
    let range = cursor.attempt(|cursor| {
        cursor.any(&["到", "至"])?;
        start.through(single(cursor, today)?)
    });
    range.or(Some(start))
}

fn single(cursor: &mut Cursor, today: Date) -> Option<Period> {
    // In 以前天天 and 然后天气 the first character ends another word.
    let is_split_word = cursor
        .before()
        .ends_with(['以', '之', '然', '目', '提', '最'])
        && cursor.after().starts_with(['前', '后', '後'])
        || cursor.before().ends_with(['马', '晚', '早', '加', '一'])
            && cursor.after().starts_with(['上', '下'])
        || cursor.before().ends_with(['过', '如']) && cursor.after().starts_with(['去', '今']);
    if is_split_word {
        return None;
    }
    if let Some(days) = cursor.lookup(DAYS) {
        return Unit::Day.period(today, days);
    }
    cursor
        .attempt(|cursor| named(cursor, today))
        .or_else(|| cursor.attempt(|cursor| counted(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| weekly(cursor, today)))
        .or_else(|| cursor.attempt(|cursor| stepped(cursor, today)))
}

/// 2023年5月7日, 去年夏天, 三月底.
fn named(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    let year = cursor.attempt(|cursor| year(cursor, today));
    let yearly = cursor.attempt(|cursor| within_year(cursor, year.is_some()));
    let period = match year {
        Some((year, anchor)) => yearly.unwrap_or(Yearly::WHOLE).in_year(year, anchor)?,
        None => yearly?.guess(today, tense(start))?,
    };
    narrowed(cursor, period)
}

fn narrowed(cursor: &mut Cursor, period: Period) -> Option<Period> {
    let part = if period.first < period.last {
        cursor.lookup(PARTS)
    } else {
        None
    };
    part.map_or(Some(period), |part| period.part(part))
}

fn year(cursor: &mut Cursor, today: Date) -> Option<(i32, Anchor)> {
    if let Some(years) = cursor.lookup(YEARS) {
        return Some((i32::from(today.year()) + years, Anchor::Today));
    }
    let year = cursor
        .digits(4..=4)
        .or_else(|| (0..4).try_fold(0, |year, _| Some(year * 10 + cursor.lookup(DIGITS)?)))?;
    cursor.any(&["年"])?;
    (1800..2200).contains(&year).then_some((year, Anchor::Year))
}

fn within_year(cursor: &mut Cursor, has_year: bool) -> Option<Yearly> {
    if has_year {
        cursor.any(&["的"]);
        if let Some(first) = cursor.lookup(&[("春", 3), ("夏", 6), ("秋", 9), ("冬", 12)]) {
            cursor.any(&["天", "季"])?;
            return Some(Yearly::three_months(first));
        }
    }
    if let Some(first) = cursor.lookup(&[("上半年", 1), ("下半年", 7)]) {
        return Some(Yearly::Months { first, count: 6 });
    }
    let month = number(cursor)?;
    cursor.any(&["月份", "月"])?;
    match cursor.attempt(day) {
        Some(day) => Some(Yearly::day(month, day)),
        None => Some(Yearly::month(month)),
    }
}

fn day(cursor: &mut Cursor) -> Option<i32> {
    let day = number(cursor)?;
    cursor.any(&["日", "号", "號"])?;
    Some(day)
}

/// 三天前, 两周后, 过去三个月, 前几天.
fn counted(cursor: &mut Cursor, today: Date) -> Option<Period> {
    if cursor
        .any(&["前几天", "前幾天", "前两天", "前兩天"])
        .is_some()
    {
        return Amount::A_FEW_DAYS.away(today, -1);
    }
    let stretch = cursor
        .any(&["过去", "過去", "最近"])
        .map(|_| -1)
        .or_else(|| cursor.any(AHEAD).map(|_| 1));
    if let Some(direction) = stretch {
        cursor.any(&["的"]);
        return amount(cursor)?.stretch(today, direction);
    }
    let amount =
        amount(cursor).filter(|amount| !matches!(amount.unit, Unit::Minute | Unit::Hour))?;
    cursor.any(&["以", "之"]);
    amount.away(today, cursor.lookup(&[("前", -1), ("后", 1), ("後", 1)])?)
}

/// 上周, 下周三, 这个周末, 星期五.
fn weekly(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let start = *cursor;
    let step = step(cursor);
    cursor.any(WEEK)?;
    if step.is_some() {
        cursor.attempt(|cursor| {
            cursor.any(&["的"]);
            cursor.any(WEEK)
        });
    }
    if cursor.any(&["末"]).is_some() {
        return Unit::Weekend.period(today, step?);
    }
    let is_other_word = [
        "一起", "一直", "一定", "一共", "一次", "三次", "天气", "天天",
    ]
    .iter()
    .any(|word| cursor.after().starts_with(word));
    let weekday = if is_other_word {
        None
    } else {
        cursor.lookup(WEEKDAYS)
    };
    let date = match (step, weekday) {
        (Some(step), Some(weekday)) => weekday_in_week(Unit::Week.shift(today, step)?, weekday)?,
        (None, Some(weekday)) if !start.before().ends_with(['一', '两', '个']) => {
            guess_weekday(today, weekday, tense(start))?
        }
        _ => return Unit::Week.period(today, step?),
    };
    Some(Period::day(date, Anchor::Today))
}

/// 上个月, 下个月5号, 本季度, 月底.
fn stepped(cursor: &mut Cursor, today: Date) -> Option<Period> {
    let Some(step) = step(cursor) else {
        let unit = cursor.lookup(&[("月", Unit::Month), ("年", Unit::Year)])?;
        let part = cursor.lookup(&[
            ("底", Portion::Fraction(2, 3)),
            ("末", Portion::Fraction(2, 3)),
        ])?;
        return unit.period(today, 0)?.part(part);
    };
    let unit = cursor.lookup(&[("月", Unit::Month), ("季度", Unit::Quarter)])?;
    let period = unit.period(today, step)?;
    match cursor.attempt(day) {
        Some(day) => period.part(Portion::Nth((day - 1).max(0), Unit::Day)),
        None => narrowed(cursor, period),
    }
}

fn step(cursor: &mut Cursor) -> Option<i32> {
    let step = cursor.lookup(STEPS)?;
    cursor.any(&["个", "個"]);
    Some(step)
}

/// 接下来三天, 为期两周.
pub(super) fn duration(cursor: &mut Cursor) -> Option<Span> {
    cursor.any(AHEAD).or_else(|| {
        cursor.any(&[
            "为期", "為期", "持续", "持續", "这", "這", "待", "住", "出差", "请假", "休假",
        ])
    })?;
    cursor.any(&["的"]);
    let amount = amount(cursor)?;
    amount.unit.times(amount.count)
}

fn amount(cursor: &mut Cursor) -> Option<Amount> {
    let is_half = cursor.any(&["半"]).is_some();
    let is_vague = cursor.any(&["几", "幾"]).is_some();
    let count = if is_half || is_vague {
        3
    } else {
        number(cursor)?
    };
    let has_classifier = cursor.any(&["个", "個"]).is_some();
    // 三月 is March; three months are 三个月.
    let unit = cursor
        .lookup(UNITS)
        .filter(|unit| *unit != Unit::Month || has_classifier)?;
    if is_half {
        Amount::half(unit)
    } else {
        Some(Amount {
            count,
            unit,
            is_vague,
        })
    }
}

/// Up to 999 in digits, or up to 99 in characters.
fn number(cursor: &mut Cursor) -> Option<i32> {
    cursor.digits(1..=3).or_else(|| {
        let first = cursor.lookup(DIGITS);
        match cursor.any(&["十"]) {
            Some(_) => Some(first.unwrap_or(1) * 10 + cursor.lookup(DIGITS).unwrap_or(0)),
            None => first,
        }
    })
}

fn tense(cursor: Cursor) -> Tense {
    let ends = ['。', '！', '？', '，', '\n'];
    let sides = [
        cursor.before().rsplit(ends).next(),
        cursor.after().split(ends).next(),
    ];
    let has = |words: &[&str]| {
        sides
            .iter()
            .flatten()
            .any(|side| words.iter().any(|word| side.contains(word)))
    };
    if has(&["要", "将", "將", "打算", "计划", "准备"]) {
        Tense::Future
    } else if has(&["了", "过", "過", "曾"]) {
        Tense::Past
    } else {
        Tense::Unknown
    }
}
