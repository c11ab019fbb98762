//! `history`.

use clap::Args;
use heirloom::{Kind, Result, Show, Version, operations};

use super::list::row;
use crate::output::{DIM, day, one_line, short};
use crate::session::Session;

#[derive(Args)]
pub struct History {
    /// The id of a fact or a message, or its first six or more digits
    pub id: String,
}

impl History {
    pub fn run(self, session: &Session) -> Result<()> {
        session.output.answer(
            &session.call::<operations::History>(&Show::new(self.id))?,
            lines,
        )
    }
}

pub(super) fn lines(history: &heirloom::History) -> Vec<String> {
    let more = history
        .truncated
        .then(|| format!("{DIM}There is more: run `history` on the first or the last id.{DIM:#}"));
    history
        .versions
        .iter()
        .flat_map(version_lines)
        .chain(more)
        .collect()
}

fn version_lines(
    Version {
        memory, effects, ..
    }: &Version,
) -> Vec<String> {
    let label = if memory.kind == Kind::Fact {
        String::new()
    } else {
        format!("{}  ", memory.kind)
    };
    let effects = effects
        .iter()
        .map(|effect| format!("{} {}: {}", effect.kind, short(effect.on), effect.reason));
    let events = memory.events.iter().map(|event| {
        let by = event
            .by
            .as_ref()
            .map(|name| format!(" by {}", one_line(name, 40)))
            .unwrap_or_default();
        format!("{} on {}{by}", event.action, day(event.at))
    });
    let notes = effects
        .chain(events)
        .map(|note| format!("{DIM}          {note}{DIM:#}"));
    [row(memory, &label)].into_iter().chain(notes).collect()
}
