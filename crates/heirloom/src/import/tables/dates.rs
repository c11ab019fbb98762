//! Dates such as 01/02/2026, whose order one file keeps throughout.

use std::sync::LazyLock;

use regex::Regex;

use crate::import::DateOrder;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([0-9]{1,2})([./-]) ?([0-9]{1,2})[./-] ?([0-9]{4}|[0-9]{2})(?-u:\b)")
        .expect("a valid pattern")
});

/// A date that ends with its year, and the text after it.
pub(super) struct NumericDate<'a> {
    first: u8,
    second: u8,
    year: &'a str,
    has_dots: bool,
    rest: &'a str,
}

impl<'a> NumericDate<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let found = DATE.captures(text)?;
        Some(Self {
            first: found[1].parse().ok()?,
            second: found[3].parse().ok()?,
            year: found.get(4)?.as_str(),
            has_dots: &found[2] == ".",
            rest: &text[found.get_match().end()..],
        })
    }

    pub fn has_whole_year(&self) -> bool {
        self.year.len() == 4
    }

    /// Rewrites the date with the year first, which is unambiguous.
    pub fn rewritten(&self, order: DateOrder) -> String {
        let (day, month) = match order {
            DateOrder::DayFirst => (self.first, self.second),
            DateOrder::MonthFirst => (self.second, self.first),
        };
        let century = if self.has_whole_year() { "" } else { "20" };
        format!("{century}{}-{month:02}-{day:02}{}", self.year, self.rest)
    }
}

/// Returns the only order in which all the dates are valid. Dates with dots always start with the day.
pub(super) fn order_of<'a>(dates: impl Iterator<Item = NumericDate<'a>>) -> Option<DateOrder> {
    let mut day_first = false;
    let mut month_first = false;
    let mut all_dotted = true;
    let mut is_symmetric = true;
    for date in dates {
        day_first |= date.first > 12;
        month_first |= date.second > 12;
        all_dotted &= date.has_dots;
        is_symmetric &= date.first == date.second;
    }
    match (day_first, month_first) {
        (true, false) => Some(DateOrder::DayFirst),
        (false, true) => Some(DateOrder::MonthFirst),
        (false, false) if all_dotted || is_symmetric => Some(DateOrder::DayFirst),
        _ => None,
    }
}

pub(super) fn unclear(date: &str) -> String {
    format!("the dates do not show how to read {date:?}; give --date-order dmy or --date-order mdy")
}
