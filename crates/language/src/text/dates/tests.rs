use super::*;

/// A Wednesday, though still Tuesday in UTC.
fn said() -> Time {
    "2024-07-17T01:00:00+08:00".parse().unwrap()
}

/// Each case is a text with its one date between « and », then the first day and, if it differs, the last.
#[track_caller]
fn assert_dates(cases: &[(&str, &str)]) {
    let describe = |text: &str, date: &DateMention| {
        let days = if date.first == date.last {
            date.first.to_string()
        } else {
            format!("{} {}", date.first, date.last)
        };
        (text[date.span.clone()].to_owned(), days)
    };
    let mut wrong = Vec::new();
    for (marked, days) in cases {
        let text = marked.replace(['«', '»'], "");
        let found: Vec<_> = dates(&text, said())
            .iter()
            .map(|date| describe(&text, date))
            .collect();
        let words = marked.split(['«', '»']).nth(1).unwrap_or(marked);
        if found != [(words.to_owned(), days.to_string())] {
            wrong.push(format!("{marked}: {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn english_calendar_dates() {
    assert_dates(&[
        ("7 May, 2023", "2023-05-07"),
        ("on «Sunday, May 7th, 2023».", "2023-05-07"),
        ("the 7th of May last year", "2023-05-07"),
        ("Sept. 3-5 2021", "2021-09-03 2021-09-05"),
        ("at «2023-05-07»T10:00", "2023-05-07"),
        ("«Monday (March 25»)", "2024-03-25"),
        ("25/12/2023", "2023-12-25"),
        ("February 2024", "2024-02-01 2024-02-29"),
        ("the first week of June 2022", "2022-06-01 2022-06-07"),
        ("the last weekend of June 2022", "2022-06-25 2022-06-26"),
        ("mid-June", "2024-06-11 2024-06-20"),
        ("We met in «March».", "2024-03-01 2024-03-31"),
        ("We will meet in «March».", "2025-03-01 2025-03-31"),
        ("What did I plant in «September»?", "2023-09-01 2023-09-30"),
        ("back in «2019»", "2019-01-01 2019-12-31"),
        ("summer of 2021", "2021-06-01 2021-08-31"),
        ("Q3 2022", "2022-07-01 2022-09-30"),
        (
            "between August 11 and August 15 2021",
            "2021-08-11 2021-08-15",
        ),
        ("the Friday before 9 June 2023", "2023-06-02"),
    ]);
}

#[test]
fn english_relative_dates() {
    assert_dates(&[
        ("I sold the canoe «yesterday»", "2024-07-16"),
        ("last night", "2024-07-16"),
        ("the day after tomorrow", "2024-07-19"),
        ("last weekend", "2024-07-13 2024-07-14"),
        ("last week", "2024-07-08 2024-07-14"),
        ("next month", "2024-08-01 2024-08-31"),
        ("two weeks ago", "2024-06-30 2024-07-06"),
        ("3 years ago", "2021-01-01 2021-12-31"),
        ("a few days ago", "2024-07-13 2024-07-15"),
        ("It ships «in ten days»", "2024-07-27"),
        ("We flew home on «the 29th».", "2024-06-29"),
        ("in «the coming weeks»", "2024-07-17 2024-08-07"),
        ("next Friday", "2024-07-19"),
        ("last Wednesday", "2024-07-10"),
        ("I called on «Monday»", "2024-07-15"),
        ("last summer", "2023-06-01 2023-08-31"),
        ("last winter", "2023-12-01 2024-02-29"),
        ("over «the past 3 days»", "2024-07-14 2024-07-17"),
    ]);
}

#[test]
fn chinese_dates() {
    assert_dates(&[
        ("我«昨天»去了医院", "2024-07-16"),
        ("上个月", "2024-06-01 2024-06-30"),
        ("是«2023年5月7日»的事", "2023-05-07"),
        ("二〇二三年十二月二十五号", "2023-12-25"),
        ("«下周三»开会", "2024-07-24"),
        ("«下周»一起吃饭", "2024-07-22 2024-07-28"),
        ("上周末", "2024-07-13 2024-07-14"),
        ("去年夏天", "2023-06-01 2023-08-31"),
        ("三天前", "2024-07-14"),
        ("半年前", "2024-01-01 2024-01-31"),
        ("下个月5号", "2024-08-05"),
        ("6月底", "2024-06-21 2024-06-30"),
        ("5月1日到5月3日", "2024-05-01 2024-05-03"),
    ]);
}

#[test]
fn other_words_and_numbers_are_no_dates() {
    for text in [
        "You may go, and this may help. May I? These 2 may fail.",
        "They march 20 miles on the 3rd day. April and June came with Jan.",
        "Listen on port 2022, pay $2019, finish in 2000 ms, 1999 euros",
        "version 1.2.2023.4 at 10.0.0.1, 01/02/2026, 2023-02-30",
        "The kiln fires on Fridays and every Monday. Beans in Spring Boot fall over.",
        "It was my last week there, and I finished in two days.",
        "我以前天天跑步，每周三游泳，一周三次，然后天气变了",
    ] {
        assert_eq!(dates(text, said()), [], "{text}");
    }
}

#[test]
fn a_mention_says_what_fixed_it() {
    let flags = |text| {
        dates(text, said())
            .iter()
            .map(|date| (date.relative, date.year_stated))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        flags("yesterday, in March, or May 2020"),
        [(true, false), (false, false), (false, true)]
    );
}

#[test]
fn durations_are_read() {
    let lengths = |text| {
        durations(text)
            .iter()
            .map(|found| found.length.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lengths("for two weeks, for the next 3 days, for another month, for half an hour"),
        ["P2W", "P3D", "P1M", "PT30M"]
    );
    assert_eq!(lengths("接下来三天，为期两个月"), ["P3D", "P2M"]);
    assert!(lengths("for the past two weeks, for two people, for next week").is_empty());
}

#[test]
fn the_ends_of_the_calendar_do_not_panic() {
    for micros in [i64::MIN, i64::MAX] {
        let found = dates(
            "999 years ago, in 999 years, next winter, last week, today, 明年",
            Time::from_unix_micros(micros),
        );
        assert!(!found.is_empty() && found.iter().all(|date| date.first <= date.last));
    }
}
