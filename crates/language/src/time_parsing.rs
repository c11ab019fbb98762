//! The ways in which people and programs write a time.

use std::sync::LazyLock;

use jiff::civil::{self, Date};
use regex::{Captures, Regex};

use super::Time;
use crate::text::MONTHS;

const LONGEST_BYTES: usize = 100;
const UNKNOWN: &str = "write it like 2026-03-01T09:30:00+01:00 or 2026-03-01, or as Unix seconds";
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "t", "at", "on", "of", "the", "st",
    "nd", "rd", "th", "年", "月", "日", "号",
];
/// Minutes east of UTC. CST, IST and BST are missing because each names several zones.
#[rustfmt::skip]
const ZONES: &[(&str, i32)] = &[
    ("z", 0), ("ut", 0), ("utc", 0), ("gmt", 0), ("est", -300), ("edt", -240), ("cdt", -300), ("mst", -420),
    ("mdt", -360), ("pst", -480), ("pdt", -420), ("cet", 60), ("cest", 120), ("eet", 120), ("eest", 180), ("hkt", 480),
    ("sgt", 480), ("jst", 540), ("kst", 540), ("aest", 600), ("aedt", 660),
];

/// The time of day and its zone. RFC 3339 and Unix times never get as far as compiling it.
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?:(?<half>上午|早上|凌晨|中午|下午|晚上)\ ?)?
        (?<hour>[0-9]{1,2})
        (?: [:时点] (?<minute>[0-9]{1,2})? 分? (?: :? (?<second>[0-9]{2}) 秒? (?:[.,](?<fraction>[0-9]+))? )?
            (?:\ ?(?<meridiem>[ap])\.?m\.?)?
          | \ ?(?<bare_meridiem>[ap])\.?m\.? )
        (?:\ ?(?<zone>z|ut|[a-z]{2,3}t|utc)(?-u:\b))?
        (?:\ ?(?<sign>[-+])(?<hours>[0-9]{1,2}):?(?<minutes>[0-9]{2})?(?-u:\b))?";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A text that is no time, or could be more than one. Its message says how to write it instead.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot read {text:?} as a time: {advice}")]
pub struct ParseTimeError {
    text: String,
    advice: String,
}

pub(super) fn parse(text: &str) -> Result<Time, ParseTimeError> {
    let text = text.trim();
    let parsed = if text.len() > LONGEST_BYTES {
        Err(UNKNOWN.into())
    } else {
        number(text)
            .or_else(|| iso(text).map(Ok))
            .unwrap_or_else(|| spelled(text))
    };
    parsed.map_err(|advice| ParseTimeError {
        text: text[..text.floor_char_boundary(LONGEST_BYTES)].into(),
        advice,
    })
}

/// A Unix time, whose size tells its unit, or a date with no separators.
fn number(text: &str) -> Option<Result<Time, String>> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if whole.is_empty()
        || !whole
            .bytes()
            .chain(fraction.bytes())
            .all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let has_century = text.starts_with("19") || text.starts_with("20");
    if has_century && fraction.trim_end_matches('0').is_empty() {
        let compact = || iso(&format!("{}T{:0<6}", &whole[..8], &whole[8..]));
        match whole.len() {
            8 | 12 | 14 => return Some(compact().ok_or_else(|| UNKNOWN.into())),
            10 if compact().is_some() => {
                return Some(Err(format!(
                    "it could be a date with an hour, or Unix seconds; {UNKNOWN}"
                )));
            }
            _ => {}
        }
    }
    let places = match whole.len() {
        _ if whole == "0" => 6,
        5 => {
            return Some(Err(format!(
                "it looks like a spreadsheet's day number; format the cell as a date, or {UNKNOWN}"
            )));
        }
        9 | 10 => 6,
        12 | 13 => 3,
        15 | 16 => 0,
        18 | 19 => -3,
        _ => return Some(Err(format!("it is not a likely Unix time; {UNKNOWN}"))),
    };
    let digits = format!("{whole}{fraction:0<6}");
    let micros: i64 = digits[..whole.len().saturating_add_signed(places)]
        .parse()
        .ok()?;
    let sign = if unsigned == text { 1 } else { -1 };
    Some(Ok(Time::from_unix_micros(sign * micros)))
}

fn iso(text: &str) -> Option<Time> {
    let pieces = jiff::fmt::temporal::Pieces::parse(text).ok()?;
    let offset = match pieces.to_numeric_offset() {
        Some(offset) => offset.seconds() / 60,
        None if pieces.time_zone_annotation().is_some() => return None,
        None => 0,
    };
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    (offset.abs() < 24 * 60).then(|| Time::from_civil(clock, offset))
}

fn spelled(text: &str) -> Result<Time, String> {
    let text = text
        .to_lowercase()
        .replace('：', ":")
        .replace('−', "-")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    // JavaScript and e-mail add the zone's name in brackets, after its offset.
    let (text, has_comment) = text
        .split_once(" (")
        .map_or((&*text, false), |(text, _)| (text, true));
    let Some(clock) = CLOCK.captures(text) else {
        let midnight = date(text)?.to_datetime(civil::Time::midnight());
        return Ok(Time::from_civil(midnight, 0));
    };
    if has_comment && clock.name("sign").is_none() {
        return Err(UNKNOWN.into());
    }
    let span = clock.get_match().range();
    let date = date(&format!("{} {}", &text[..span.start], &text[span.end..]))?;
    let time = time_of_day(&clock).ok_or("there is no such time of day")?;
    Ok(Time::from_civil(
        date.to_datetime(time),
        offset_minutes(&clock)?,
    ))
}

fn field(clock: &Captures, name: &str) -> i8 {
    clock
        .name(name)
        .and_then(|digits| digits.as_str().parse().ok())
        .unwrap_or(0)
}

fn time_of_day(clock: &Captures) -> Option<civil::Time> {
    let half = ["half", "meridiem", "bare_meridiem"]
        .iter()
        .find_map(|name| clock.name(name));
    let hour = match (half.map(|half| half.as_str()), field(clock, "hour")) {
        (Some("a" | "凌晨" | "上午"), 12) => 0,
        (Some("a"), 13..) | (Some("晚上"), 12) => return None,
        (Some("p" | "下午" | "晚上"), hour @ ..12) | (Some("中午"), hour @ ..3) => hour + 12,
        (_, hour) => hour,
    };
    let fraction = clock.name("fraction").map_or("", |digits| digits.as_str());
    let nanos = format!("{fraction:0<9.9}").parse().ok()?;
    civil::Time::new(hour, field(clock, "minute"), field(clock, "second"), nanos).ok()
}

fn offset_minutes(clock: &Captures) -> Result<i32, String> {
    if let Some(sign) = clock.name("sign") {
        let hours = i32::from(field(clock, "hours"));
        let minutes = i32::from(field(clock, "minutes"));
        if hours > 23 || minutes > 59 {
            return Err("there is no such UTC offset".into());
        }
        return Ok((hours * 60 + minutes) * if sign.as_str() == "-" { -1 } else { 1 });
    }
    let name = clock.name("zone").map_or("utc", |zone| zone.as_str());
    let known = ZONES.iter().find(|zone| zone.0 == name).map(|zone| zone.1);
    known.ok_or_else(|| {
        format!(
            "{} is not one known zone; give its offset, such as +08:00",
            name.to_uppercase()
        )
    })
}

fn date(text: &str) -> Result<Date, String> {
    let mut month = None;
    for word in text
        .split(|char: char| !char.is_alphabetic())
        .filter(|word| !word.is_empty())
    {
        let names = |name: &&str| *name == word || word.len() >= 3 && name.starts_with(word);
        match MONTHS.iter().position(names) {
            Some(index) if month.is_none() => month = Some(index as i16 + 1),
            None if FILLERS.iter().any(names) || word == "utc" => {}
            _ => return Err(UNKNOWN.into()),
        }
    }
    let digits: Vec<&str> = text
        .split(|char: char| !char.is_ascii_digit())
        .filter(|run| !run.is_empty())
        .collect();
    let numbers: Vec<i16> = digits
        .iter()
        .map(|run| run.parse())
        .collect::<Result<_, _>>()
        .map_err(|_| UNKNOWN)?;
    let year_position = digits.iter().position(|run| run.len() == 4);
    let (year, month, day) = match (month, &numbers[..], year_position) {
        (None, &[year, month, day], Some(0)) | (Some(month), &[year, day], Some(0)) => {
            (year, month, day)
        }
        (Some(month), &[day, year], Some(1)) => (year, month, day),
        (None, &[day, month, year], Some(2)) if day > 12 || day == month => (year, month, day),
        (None, &[month, day, year], Some(2)) if day > 12 => (year, month, day),
        (None, &[one, other, year], Some(2)) => {
            let readings = format!("{year}-{one:02}-{other:02} or {year}-{other:02}-{one:02}");
            return Err(format!(
                "day and month could be either way round; write {readings}"
            ));
        }
        (None, [_, _, _], None) | (Some(_), [_, _], None) => {
            return Err(format!("its year needs four digits; {UNKNOWN}"));
        }
        _ => return Err(UNKNOWN.into()),
    };
    let date = i8::try_from(month)
        .ok()
        .zip(i8::try_from(day).ok())
        .and_then(|(month, day)| Date::new(year, month, day).ok());
    date.ok_or_else(|| "there is no such day".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_read() {
        let cases: &[(&str, &[&str])] = &[
            (
                "2026-03-01T00:00:00Z",
                &[
                    "2026-03-01",
                    "2026/3/1",
                    "20260301",
                    "March 1st, 2026",
                    "1-Mar-2026",
                    "2026年3月1日",
                ],
            ),
            (
                "2026-03-25T00:00:00Z",
                &[
                    "25/03/2026",
                    "3/25/2026",
                    "25.3.2026",
                    "Mar 25 2026 12:00 AM",
                ],
            ),
            (
                "2026-03-01T09:30:00Z",
                &[
                    "2026-03-01 09:30",
                    " 2026-03-01 09:30:00 UTC",
                    "2026-03-01t09:30z",
                    "20260301093000",
                ],
            ),
            (
                "2026-03-01T09:30:00Z",
                &[
                    "1772357400",
                    "1772357400000",
                    "1772357400000000",
                    "1772357400000000000",
                ],
            ),
            (
                "2026-03-01T09:30:00Z",
                &[
                    "Sun Mar  1 09:30:00 UTC 2026",
                    "Sun Mar 1 09:30:00 2026",
                    "2026/03/01 9:30",
                    "202603010930",
                    "20260301093000.0",
                ],
            ),
            (
                "2026-03-01T09:30:00.25Z",
                &[
                    "1772357400.25",
                    "2026-03-01T09:30:00.250000000000Z",
                    "2026-03-01 09:30:00,25",
                ],
            ),
            (
                "2026-03-01T09:30:00+01:00",
                &[
                    "2026-03-01T09:30+0100",
                    "2026-03-01 09:30:00 +01",
                    "1 March 2026 9:30 CET",
                ],
            ),
            (
                "2026-03-01T09:30:00+01:00",
                &[
                    "Sun, 01 Mar 2026 09:30:00 +0100",
                    "Sun Mar 01 2026 09:30:00 GMT+0100 (CET)",
                ],
            ),
            (
                "2026-03-01T09:30:00-05:30",
                &[
                    "2026-03-01 09:30 -0530",
                    "2026-03-01 09:30 UTC-5:30",
                    "2026-03-01 09:30 -530",
                ],
            ),
            (
                "2026-03-01T21:00:00Z",
                &[
                    "9:00 pm on 1 March, 2026",
                    "March 1, 2026 at 9\u{202f}PM",
                    "2026年3月1日 晚上9点",
                ],
            ),
        ];
        for (expected, spellings) in cases {
            for spelling in *spellings {
                assert_eq!(
                    parse(spelling).map(|time| time.to_string()).as_deref(),
                    Ok(*expected),
                    "{spelling}"
                );
            }
        }
    }

    #[test]
    fn what_is_doubtful_is_refused_with_the_fix() {
        for (text, advice) in [
            ("01/02/2026", "2026-01-02 or 2026-02-01"),
            ("25/03/26", "four digits"),
            ("2026-02-30", "no such day"),
            ("2026030109", "date with an hour"),
            ("202613010930", "write it like"),
            ("2026-03-01 25:00", "no such time"),
            ("2026-03-01T09:30+25:00", "no such UTC offset"),
            ("2026-03-01 09:30 CST", "give its offset"),
            ("2026-03-01T09:30[Europe/Lisbon]", "write it like"),
            ("46082.4", "format the cell"),
            ("yesterday", "write it like"),
            ("", "write it like"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(advice), "{message}");
        }
    }

    #[test]
    fn numbers_deserialize() {
        let times: Vec<Time> =
            serde_json::from_str(r#"[1772357400, 1.7723574e12, "1772357400"]"#).unwrap();
        assert_eq!(times, [parse("2026-03-01T09:30Z").unwrap(); 3]);
    }
}
