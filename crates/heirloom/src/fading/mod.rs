//! Memories lose strength unless they are used. Strength is never stored: it follows from times and counts.

mod bands;
mod curve;
mod forecast;
mod prune;

pub use bands::{Bands, Strengths};
pub use curve::Curve;
pub use forecast::{Forecast, ForecastPoint};
pub use prune::{Prune, Pruned};

use crate::{Action, Error, Event, Fact, Kind, Memory, Options, Result, Space, Time, limits};

/// Under this strength a memory has faded: it leaves the profile, and `prune` forgets it.
pub(crate) const FADED: f64 = 0.05;

/// What a hit's rank is made of. Only the ratios matter.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// How well it matches the query. More than 0.
    pub relevance: f64,
    /// Its strength, by the [`Curve`] in use.
    pub recency: f64,
    /// Its importance.
    pub importance: f64,
}

impl Default for Weights {
    /// Strength and importance only break near ties.
    fn default() -> Self {
        Self {
            relevance: 1.0,
            recency: 0.03,
            importance: 0.1,
        }
    }
}

pub(crate) fn check(
    Options {
        fading, weights, ..
    }: &Options,
) -> Result<()> {
    limits::within("relevance_weight", weights.relevance, 0.001..=1_000.0)?;
    limits::within("recency_weight", weights.recency, 0.0..=1_000.0)?;
    limits::within("importance_weight", weights.importance, 0.0..=1_000.0)?;
    match *fading {
        Curve::HalfLife(half) if half.is_zero() => Err(Error::invalid("half_life", "is zero")),
        Curve::MemVault { rate, damping } => limits::within("rate", rate, 0.0..=1_000.0)
            .and(limits::within("damping", damping, 0.0..=1_000.0)),
        _ => Ok(()),
    }
}

/// The stored parts of a memory that bear on its strength.
pub(crate) struct Record<'a> {
    pub kind: Kind,
    pub said_at: Time,
    pub importance: f64,
    pub pinned: bool,
    pub recalls: u32,
    pub last_recalled_at: Option<Time>,
    pub injections: u32,
    pub events: &'a [Event],
    pub fact: Option<&'a Fact>,
}

/// All that a curve reads.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trace {
    began: Time,
    last_used: Time,
    uses: u32,
    injections: u32,
    importance: f64,
    emotion: f64,
    lasts: bool,
}

impl Trace {
    fn of(memory: &Memory) -> Self {
        let Memory {
            kind,
            time: said_at,
            importance,
            pinned,
            recalls,
            last_recalled_at,
            injections,
            ..
        } = *memory;
        let (events, fact) = (&memory.events[..], memory.fact.as_deref());
        Record {
            kind,
            said_at,
            importance,
            pinned,
            recalls,
            last_recalled_at,
            injections,
            events,
            fact,
        }
        .into()
    }
}

impl From<Record<'_>> for Trace {
    fn from(record: Record<'_>) -> Self {
        let fact = record.fact;
        // A plan begins to fade on its date.
        let began = fact
            .and_then(|fact| fact.due)
            .map_or(record.said_at, |due| due.max(record.said_at));
        let restored = record
            .events
            .iter()
            .rfind(|event| event.action == Action::Restored);
        let uses = [
            record.last_recalled_at,
            fact.and_then(|fact| fact.repeated_at),
            restored.map(|event| event.at),
        ];
        Self {
            began,
            last_used: uses.into_iter().flatten().fold(began, Time::max),
            uses: record
                .recalls
                .saturating_add(fact.map_or(0, |fact| fact.repeats)),
            injections: record.injections,
            importance: record.importance,
            emotion: fact
                .and_then(|fact| fact.emotion.as_ref())
                .map_or(0.0, |felt| felt.intensity.clamp(0.0, 1.0)),
            lasts: record.pinned
                || record.kind == Kind::Note
                || fact.is_some_and(|fact| fact.enduring),
        }
    }
}

impl Space {
    /// A stored memory as a reader sees it at `moment`: with the status and the strength that it has then.
    pub(crate) fn shown(&self, memory: Memory, moment: Time) -> Memory {
        let strength =
            (self.options().fading.strength(&memory, moment) * 1_000.0).round() / 1_000.0;
        Memory {
            strength: Some(strength),
            ..memory.seen_at(moment)
        }
    }
}
