//! The forgetting curves, which compute a memory's strength from times and counts.

use std::time::Duration;

use super::Trace;
use crate::{Memory, Time};

const DAY_SECONDS: f64 = 86_400.0;
/// An unused memory loses all but 1/e of its strength in this many days.
const FIRST_SPAN_DAYS: f64 = 7.0;
/// Each use stretches that span by this much.
const STRETCH_PER_USE: f64 = 1.5;
const FREQUENCY_BOOST: f64 = 0.3;
const EMOTION_BOOST: f64 = 0.2;
/// An injection counts for little. Otherwise a memory would keep itself strong just by being injected.
const USES_PER_INJECTION: f64 = 0.1;
const MOST_USES_BY_INJECTION: f64 = 1.0;
const MEMVAULT_FLOOR: f64 = 0.01;

/// How memories lose strength. `docs/fading.md` has the formulas.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Curve {
    /// Exponential decay since the last use, which each use slows.
    #[default]
    Ebbinghaus,
    /// MemVault's: exponential decay since it was said, damped by the logarithm of its uses.
    MemVault {
        /// The decay per day of an unused memory.
        rate: f64,
        /// How much uses slow it.
        damping: f64,
    },
    /// Strength halves in this time since the last use.
    HalfLife(Duration),
    /// Nothing fades.
    None,
}

impl Curve {
    /// MemVault's curve, with its own constants.
    pub const MEMVAULT: Self = Self::MemVault {
        rate: 0.1,
        damping: 0.5,
    };

    /// The strength that a memory has at `moment`, from 0 to 1.
    pub fn strength(self, memory: &Memory, moment: Time) -> f64 {
        self.strength_of(&Trace::of(memory), moment)
    }

    pub(crate) fn strength_of(self, trace: &Trace, moment: Time) -> f64 {
        if trace.lasts {
            return 1.0;
        }
        let days_since = |time: Time| {
            ((moment.unix_micros() - time.unix_micros()) as f64 / 1e6 / DAY_SECONDS).max(0.0)
        };
        let age = days_since(trace.began);
        let idle = days_since(trace.last_used);
        let uses = f64::from(trace.uses)
            + (f64::from(trace.injections) * USES_PER_INJECTION).min(MOST_USES_BY_INJECTION);
        let strength = match self {
            Self::Ebbinghaus => {
                let span = FIRST_SPAN_DAYS * STRETCH_PER_USE.powf(uses);
                let frequency = (uses / age.max(1.0)).min(1.0);
                let boost =
                    (1.0 + FREQUENCY_BOOST * frequency) * (1.0 + EMOTION_BOOST * trace.emotion);
                // A memory of the usual importance starts at 1.
                (0.5 + trace.importance) * (-idle / span).exp() * boost
            }
            Self::MemVault { rate, damping } => (-rate * age / (1.0 + damping * uses.ln_1p()))
                .exp()
                .max(MEMVAULT_FLOOR),
            Self::HalfLife(half) => (-idle * DAY_SECONDS / half.as_secs_f64()).exp2(),
            Self::None => 1.0,
        };
        strength.clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(number: i64) -> Time {
        Time::from_unix_micros(0).plus_seconds(number * 86_400)
    }

    fn unused() -> Trace {
        Trace {
            began: day(0),
            last_used: day(0),
            uses: 0,
            injections: 0,
            importance: 0.5,
            emotion: 0.0,
            lasts: false,
        }
    }

    #[track_caller]
    fn assert_near(found: f64, expected: f64) {
        assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
    }

    #[test]
    fn each_curve_follows_its_formula() {
        let used = Trace {
            last_used: day(10),
            uses: 2,
            emotion: 0.5,
            ..unused()
        };
        assert_near(Curve::Ebbinghaus.strength_of(&unused(), day(7)), 0.3679);
        assert_near(Curve::Ebbinghaus.strength_of(&used, day(20)), 0.6005);
        assert_near(Curve::MEMVAULT.strength_of(&used, day(20)), 0.2750);
        assert_near(Curve::MEMVAULT.strength_of(&unused(), day(900)), 0.01);
        assert_near(
            Curve::HalfLife(Duration::from_secs(5 * 86_400)).strength_of(&used, day(20)),
            0.25,
        );
        assert_near(Curve::None.strength_of(&unused(), day(9_000)), 1.0);
    }

    #[test]
    fn no_number_of_injections_outweighs_one_recall() {
        let strength = |trace| Curve::Ebbinghaus.strength_of(&trace, day(30));
        let injected = strength(Trace {
            injections: u32::MAX,
            ..unused()
        });
        assert!(
            strength(unused()) < injected
                && injected
                    <= strength(Trace {
                        uses: 1,
                        ..unused()
                    })
        );
    }

    #[test]
    fn strength_stays_in_range_and_never_rises_by_itself() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2_000 {
            let uses = [0, random.u32(..20), u32::MAX][random.usize(..3)];
            let trace = Trace {
                last_used: day(random.i64(0..50)),
                uses,
                importance: random.f64(),
                emotion: random.f64(),
                ..unused()
            };
            let earlier = random.i64(-50..500);
            let gap = random.i64(0..500);
            for curve in [
                Curve::Ebbinghaus,
                Curve::MEMVAULT,
                Curve::HalfLife(Duration::from_secs(1)),
                Curve::None,
            ] {
                let before = curve.strength_of(&trace, day(earlier));
                let after = curve.strength_of(&trace, day(earlier + gap));
                assert!(
                    (0.0..=1.0).contains(&after) && after <= before,
                    "{curve:?} {trace:?}"
                );
            }
        }
    }
}
