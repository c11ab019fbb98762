//! An instant, with the UTC offset that it was given in.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::time_parsing::{self, ParseTimeError};

/// 0001-01-03 and 9999-12-29: any offset leaves a four-digit year, as RFC 3339 needs.
const MICROS: std::ops::RangeInclusive<i64> = -62_135_424_000_000_000..=253_402_041_600_000_000;
const LARGEST_OFFSET_MINUTES: i32 = 24 * 60 - 1;

/// An instant, to the microsecond, and the UTC offset that it was given in. It prints as RFC 3339.
///
/// Times order by instant, then by offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time {
    micros: i64,
    offset_minutes: i32,
}

impl Time {
    /// The instant in UTC, clamped to the years 1 to 9999.
    pub fn from_unix_micros(micros: i64) -> Self {
        Self {
            micros: micros.clamp(*MICROS.start(), *MICROS.end()),
            offset_minutes: 0,
        }
    }

    /// The same instant at another offset, clamped to less than a day.
    pub fn with_offset_minutes(self, minutes: i32) -> Self {
        Self {
            offset_minutes: minutes.clamp(-LARGEST_OFFSET_MINUTES, LARGEST_OFFSET_MINUTES),
            ..self
        }
    }

    /// Microseconds since 1970.
    pub fn unix_micros(self) -> i64 {
        self.micros
    }

    /// Minutes east of UTC.
    pub fn offset_minutes(self) -> i32 {
        self.offset_minutes
    }

    /// So many seconds later, or earlier if negative.
    pub fn plus_seconds(self, seconds: i64) -> Self {
        Self::from_unix_micros(
            self.micros
                .saturating_add(seconds.saturating_mul(1_000_000)),
        )
        .with_offset_minutes(self.offset_minutes)
    }

    /// The day on the calendar of whoever gave the time.
    pub fn date(self) -> Date {
        self.offset().to_datetime(self.timestamp()).date()
    }

    /// The instant at which a wall clock at this offset shows `clock`.
    pub fn from_civil(clock: DateTime, offset_minutes: i32) -> Self {
        let since_1970 = clock
            .duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0))
            .as_micros() as i64;
        Self::from_unix_micros(since_1970 - i64::from(offset_minutes) * 60_000_000)
            .with_offset_minutes(offset_minutes)
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_microsecond(self.micros).expect("clamped when made")
    }

    fn offset(self) -> Offset {
        Offset::from_seconds(self.offset_minutes * 60).expect("clamped when made")
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset_minutes {
            0 => write!(out, "{}", self.timestamp()),
            _ => write!(
                out,
                "{}",
                self.timestamp().display_with_offset(self.offset())
            ),
        }
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// Reads RFC 3339, RFC 2822, Unix times and the other usual spellings. A time with no zone is in UTC.
impl std::str::FromStr for Time {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, ParseTimeError> {
        time_parsing::parse(text)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TimeVisitor)
    }
}

struct TimeVisitor;

impl de::Visitor<'_> for TimeVisitor {
    type Value = Time;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a time such as \"2026-03-01T09:30:00Z\", or Unix seconds")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Time, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Time, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Time, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Time, E> {
        self.visit_str(&number.to_string())
    }
}

#[cfg(feature = "openapi")]
impl utoipa::PartialSchema for Time {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        use utoipa::openapi::{KnownFormat, ObjectBuilder, SchemaFormat, Type};

        let format = SchemaFormat::KnownFormat(KnownFormat::DateTime);
        ObjectBuilder::new()
            .schema_type(Type::String)
            .format(Some(format))
            .into()
    }
}

#[cfg(feature = "openapi")]
impl utoipa::ToSchema for Time {}
