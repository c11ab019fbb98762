//! What an import cannot tell from the files themselves.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::Time;

/// How to read other programs' exports.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The names under which the user speaks. Their messages get no speaker, so their facts are the user's own.
    pub me: Vec<String>,
    /// The user's time zone, which decides what day "yesterday" was in a past chat. The default is UTC.
    pub zone: Option<TimeZone>,
    /// How to read a date such as 01/02/2026 in a WhatsApp or CSV file whose other dates do not settle it.
    pub date_order: Option<DateOrder>,
    /// Whether each of mem0's users goes to the space of their name. Otherwise they are speakers in one space.
    pub space_per_user: bool,
    /// The name of the space that is importing. A user of mem0's whom it is named after is its own user.
    pub space: Option<String>,
}

/// Which comes first in a date that ends with the year.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    /// 01/02/2026 is the first of February.
    DayFirst,
    /// 01/02/2026 is the second of January.
    MonthFirst,
}

impl ImportOptions {
    /// With the time zone of this machine.
    pub fn local() -> Self {
        Self {
            zone: Some(TimeZone::system()),
            ..Self::default()
        }
    }

    /// Whether this is one of the user's names, in any case.
    pub fn is_me(&self, speaker: &str) -> bool {
        let speaker = speaker.trim().to_lowercase();
        self.me
            .iter()
            .any(|name| name.trim().to_lowercase() == speaker)
    }

    /// Whether another system's user is the one whose memory this is.
    pub fn is_own_user(&self, user: &str) -> bool {
        let is_named = |space: &String| crate::model::is_named_after(space, user);
        self.is_me(user) || self.space.as_ref().is_some_and(is_named)
    }

    /// The same instant with the user's offset, unless it has one already.
    pub(super) fn in_zone(&self, time: Time) -> Time {
        let instant = jiff::Timestamp::from_microsecond(time.unix_micros());
        match (&self.zone, instant) {
            (Some(zone), Ok(instant)) if time.offset_minutes() == 0 => {
                time.with_offset_minutes(zone.to_offset(instant).seconds() / 60)
            }
            _ => time,
        }
    }

    /// Reinterprets `clock`, a wall-clock time that was parsed as UTC, in the user's time zone.
    pub(super) fn on_users_clock(&self, clock: Time) -> Time {
        let local = || {
            let clock: DateTime = clock.to_string().trim_end_matches('Z').parse().ok()?;
            let instant = self.zone.as_ref()?.to_timestamp(clock).ok()?;
            Some(self.in_zone(Time::from_unix_micros(instant.as_microsecond())))
        };
        local().unwrap_or(clock)
    }
}
