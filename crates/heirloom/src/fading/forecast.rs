//! One memory's strength over time, if nobody uses it again.

use serde::{Deserialize, Serialize};

use super::FADED;
use crate::model::Trace;
use crate::{Result, Show, Space, Time};

const DAY_SECONDS: i64 = 86_400;
const STEPS: i64 = 60;
/// A memory that would take longer than this to fade is reported as never fading.
const HORIZON_SECONDS: i64 = 100 * 365 * DAY_SECONDS;
/// At least this much of the future is shown.
const AHEAD_SECONDS: i64 = 14 * DAY_SECONDS;

/// A memory's forgetting curve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Forecast {
    /// From its last use until it has faded, and at least two weeks from now.
    pub points: Vec<ForecastPoint>,
    /// The point for the time of reading, which is also among the others.
    pub now: ForecastPoint,
    /// When its strength falls or fell under 0.05. Null if that takes more than a hundred years.
    pub fades_at: Option<Time>,
}

/// A memory's strength at one time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ForecastPoint {
    /// When.
    pub time: Time,
    /// From 0 to 1.
    pub strength: f64,
}

impl Space {
    /// How a memory has faded since its last use, and how it will if nobody uses it again.
    pub fn forecast(&self, request: &Show) -> Result<Forecast> {
        let trace = Trace::of(&self.show(request)?);
        let now = self.now();
        let point = |time| ForecastPoint {
            time,
            strength: self.options().fading.strength_of(&trace, time),
        };
        let start = trace.last_used.min(now);
        let has_faded = |seconds| point(start.plus_seconds(seconds)).strength < FADED;
        let fades_after = has_faded(HORIZON_SECONDS).then(|| first_second(has_faded));
        let idle = (now.unix_micros() - start.unix_micros()) / 1_000_000;
        let length = (idle + AHEAD_SECONDS).max(fades_after.unwrap_or(0) * 5 / 4);
        // Closer together at the start, where the curve is steep.
        let times =
            (0..=STEPS).map(|step| start.plus_seconds(length * step * step / (STEPS * STEPS)));
        let mut times: Vec<Time> = times.chain([now]).collect();
        times.sort();
        times.dedup_by_key(|time| time.unix_micros());
        Ok(Forecast {
            points: times.into_iter().map(point).collect(),
            now: point(now),
            fades_at: fades_after.map(|seconds| start.plus_seconds(seconds)),
        })
    }
}

/// Binary search, which works because strength never rises without use.
fn first_second(has_faded: impl Fn(i64) -> bool) -> i64 {
    let mut low = 0;
    let mut high = HORIZON_SECONDS;
    while low < high {
        let middle = low.midpoint(high);
        if has_faded(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}
