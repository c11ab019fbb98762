//! Language-independent arithmetic on days, weeks, months and seasons.

use jiff::Span;
use jiff::civil::Date;

/// What fixes a period in time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Year,
    Today,
    Guess,
}

/// Whether a sentence looks back or ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tense {
    Past,
    Future,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    Minute,
    Hour,
    Day,
    Weekend,
    Week,
    Month,
    Quarter,
    Year,
}

/// A number of units. A vague one, such as "a few", may be off by one either way.
#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub count: i32,
    pub unit: Unit,
    pub is_vague: bool,
}

/// A day or a run of months that recurs every year.
#[derive(Clone, Copy)]
pub(super) enum Yearly {
    Day { month: i32, day: i32 },
    Months { first: i32, count: i32 },
}

/// A piece of a longer period.
#[derive(Clone, Copy)]
pub(super) enum Portion {
    /// The nth, from 0, of so many equal pieces.
    Fraction(i32, i32),
    /// The nth seven days or weekend, from 0; -1 is the last.
    Nth(i32, Unit),
}

/// Days from `first` to `last`, both included.
#[derive(Clone, Copy)]
pub(super) struct Period {
    pub first: Date,
    pub last: Date,
    pub anchor: Anchor,
}

impl Unit {
    pub fn times(self, count: i32) -> Option<Span> {
        let span = Span::new();
        match self {
            Self::Minute => span.try_minutes(count),
            Self::Hour => span.try_hours(count),
            Self::Day => span.try_days(count),
            Self::Week | Self::Weekend => span.try_weeks(count),
            Self::Month => span.try_months(count),
            Self::Quarter => span.try_months(count * 3),
            Self::Year => span.try_years(count),
        }
        .ok()
    }

    pub fn shift(self, date: Date, count: i32) -> Option<Date> {
        date.checked_add(self.times(count)?).ok()
    }

    /// The calendar day, week, month or year that is `count` after the one containing `today`.
    pub fn period(self, today: Date, count: i32) -> Option<Period> {
        let date = self.shift(today, count)?;
        let (first, last) = match self {
            Self::Minute | Self::Hour | Self::Day => (date, date),
            Self::Weekend => (weekday_in_week(date, 5)?, weekday_in_week(date, 6)?),
            Self::Week => (weekday_in_week(date, 0)?, weekday_in_week(date, 6)?),
            Self::Month => (date.first_of_month(), date.last_of_month()),
            Self::Quarter => {
                let quarter = Yearly::quarter((i32::from(date.month()) + 2) / 3);
                return quarter.in_year(date.year().into(), Anchor::Today);
            }
            Self::Year => (date.first_of_year(), date.last_of_year()),
        };
        Some(Period {
            first,
            last,
            anchor: Anchor::Today,
        })
    }
}

impl Amount {
    pub const A_FEW_DAYS: Self = Self {
        count: 3,
        unit: Unit::Day,
        is_vague: true,
    };

    pub fn exact(count: i32, unit: Unit) -> Self {
        Self {
            count,
            unit,
            is_vague: false,
        }
    }
    /// Half a unit, in the next smaller one.
    pub fn half(unit: Unit) -> Option<Self> {
        match unit {
            Unit::Year => Some(Self::exact(6, Unit::Month)),
            Unit::Month => Some(Self::exact(15, Unit::Day)),
            Unit::Day => Some(Self::exact(12, Unit::Hour)),
            Unit::Hour => Some(Self::exact(30, Unit::Minute)),
            _ => None,
        }
    }

    /// The period that is this amount after `today`, or before it if `direction` is -1.
    pub fn away(self, today: Date, direction: i32) -> Option<Period> {
        let count = self.count * direction;
        let slack = i32::from(self.is_vague);
        if self.unit == Unit::Week {
            let middle = Unit::Week.shift(today, count)?;
            let days = 3 + 7 * slack;
            let first = Unit::Day.shift(middle, -days)?;
            let last = Unit::Day.shift(middle, days)?;
            return Some(Period {
                first,
                last,
                anchor: Anchor::Today,
            });
        }
        Some(Period {
            last: self.unit.period(today, count + slack)?.last,
            ..self.unit.period(today, count - slack)?
        })
    }

    /// The days from `today` until this amount after it, or before it if `direction` is -1.
    pub fn stretch(self, today: Date, direction: i32) -> Option<Period> {
        let end = self.unit.shift(today, self.count * direction)?;
        Some(Period {
            first: today.min(end),
            last: today.max(end),
            anchor: Anchor::Today,
        })
    }
}

impl Yearly {
    pub const WHOLE: Self = Self::Months {
        first: 1,
        count: 12,
    };

    pub fn day(month: i32, day: i32) -> Self {
        Self::Day { month, day }
    }

    pub fn month(month: i32) -> Self {
        Self::Months {
            first: month,
            count: 1,
        }
    }

    pub fn quarter(number: i32) -> Self {
        Self::three_months(number * 3 - 2)
    }

    pub const fn three_months(first: i32) -> Self {
        Self::Months { first, count: 3 }
    }

    pub fn in_year(self, year: i32, anchor: Anchor) -> Option<Period> {
        let date = |month: i32, day: i32| {
            Date::new(
                year.try_into().ok()?,
                month.try_into().ok()?,
                day.try_into().ok()?,
            )
            .ok()
        };
        let (first, last) = match self {
            Self::Day { month, day } => (date(month, day)?, date(month, day)?),
            Self::Months { first, count } => {
                let start = date(first, 1)?;
                (start, Unit::Month.shift(start, count - 1)?.last_of_month())
            }
        };
        Some(Period {
            first,
            last,
            anchor,
        })
    }

    /// The occurrence that a speaker most likely means. Without a tense, the past is likelier.
    pub fn guess(self, today: Date, tense: Tense) -> Option<Period> {
        let distance = |period: &Period| {
            let ahead = days_between(today, period.first).max(0);
            let behind = days_between(period.last, today).max(0);
            match tense {
                Tense::Past => ahead * 1000 + behind,
                Tense::Future => ahead + behind * 1000,
                Tense::Unknown => ahead * 2 + behind,
            }
        };
        self.around(today, Anchor::Guess).min_by_key(distance)
    }

    /// The last occurrence that is over (-1), this year's (0), or the next to begin (1).
    pub fn step(self, today: Date, direction: i32) -> Option<Period> {
        let mut around = self.around(today, Anchor::Today);
        match direction {
            -1 => around.filter(|period| period.last < today).last(),
            1 => around.find(|period| period.first > today),
            _ => around.find(|period| period.last >= today || period.first.year() == today.year()),
        }
    }

    /// Four years either way, so that there is a 29 February.
    fn around(self, today: Date, anchor: Anchor) -> impl Iterator<Item = Period> {
        (-4..=4).filter_map(move |years| self.in_year(i32::from(today.year()) + years, anchor))
    }
}

impl Period {
    pub fn day(date: Date, anchor: Anchor) -> Self {
        Self {
            first: date,
            last: date,
            anchor,
        }
    }

    pub fn part(self, part: Portion) -> Option<Self> {
        let days = days_between(self.first, self.last) + 1;
        let to_saturday = (5 - weekday_of(self.first)).rem_euclid(7);
        let (start, end) = match part {
            Portion::Fraction(nth, of) => (days * nth / of, (days * (nth + 1) + of - 1) / of),
            Portion::Nth(nth, Unit::Weekend) => {
                let nth = if nth < 0 {
                    (days - 1 - to_saturday) / 7
                } else {
                    nth
                };
                (to_saturday + 7 * nth, to_saturday + 7 * nth + 2)
            }
            Portion::Nth(nth, unit) => {
                let length = if unit == Unit::Week { 7 } else { 1 };
                if nth < 0 {
                    ((days - length).max(0), days)
                } else {
                    (nth * length, days.min((nth + 1) * length))
                }
            }
        };
        let first = Unit::Day.shift(self.first, start)?;
        let last = Unit::Day.shift(self.first, end - 1)?;
        (first <= last).then_some(Self {
            first,
            last,
            ..self
        })
    }

    /// From the start of this period to the end of `end`. A guessed year follows the other side's.
    pub fn through(self, end: Self) -> Option<Self> {
        let near = |date: Date, other: Date, direction: i32| {
            let same_year = Unit::Year.shift(date, i32::from(other.year() - date.year()))?;
            let is_on_wrong_side = days_between(other, same_year) * direction < 0;
            let years = if is_on_wrong_side { direction } else { 0 };
            Unit::Year.shift(same_year, years)
        };
        let period = match (self.anchor, end.anchor) {
            (_, Anchor::Guess) => Self {
                last: near(end.last, self.first, 1)?,
                ..self
            },
            (Anchor::Guess, _) => Self {
                first: near(self.first, end.last, -1)?,
                ..end
            },
            _ => Self {
                last: end.last,
                ..self
            },
        };
        (period.first <= period.last).then_some(period)
    }
}

/// The day of `date`'s week, where Monday is 0.
pub(super) fn weekday_in_week(date: Date, weekday: i32) -> Option<Date> {
    Unit::Day.shift(date, weekday - weekday_of(date))
}

/// The nearest such weekday strictly after `date`, or before it if `direction` is -1.
pub(super) fn weekday_from(date: Date, weekday: i32, direction: i32) -> Option<Date> {
    let days = (direction * (weekday - weekday_of(date)) - 1).rem_euclid(7) + 1;
    Unit::Day.shift(date, direction * days)
}

/// The day that the bare name of a weekday most likely means.
pub(super) fn guess_weekday(today: Date, weekday: i32, tense: Tense) -> Option<Date> {
    match tense {
        _ if weekday == weekday_of(today) => Some(today),
        Tense::Past => weekday_from(today, weekday, -1),
        Tense::Future | Tense::Unknown => weekday_from(today, weekday, 1),
    }
}

fn weekday_of(date: Date) -> i32 {
    date.weekday().to_monday_zero_offset().into()
}

fn days_between(from: Date, to: Date) -> i32 {
    (to.duration_since(from).as_secs() / 86_400) as i32
}
