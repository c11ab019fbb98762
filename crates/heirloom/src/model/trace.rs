//! The times and counts that a memory's strength follows from.

use super::{Action, Event, Fact, Kind, Memory, Time};

/// The stored parts of a memory that bear on its strength.
pub(crate) struct TraceFields<'a> {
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
    pub began: Time,
    pub last_used: Time,
    pub uses: u32,
    pub injections: u32,
    pub importance: f64,
    pub emotion: f64,
    pub lasts: bool,
}

impl Trace {
    pub fn of(memory: &Memory) -> Self {
        Self::from(TraceFields {
            kind: memory.kind,
            said_at: memory.time,
            importance: memory.importance,
            pinned: memory.pinned,
            recalls: memory.recalls,
            last_recalled_at: memory.last_recalled_at,
            injections: memory.injections,
            events: &memory.events,
            fact: memory.fact.as_deref(),
        })
    }
}

impl From<TraceFields<'_>> for Trace {
    fn from(record: TraceFields<'_>) -> Self {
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
