//! What is forgotten, restored or erased in one space is so in the others that were given a part of it.
//!
//! No call of the engine crosses spaces, so this is for those who own the whole store.

use std::collections::HashSet;

use heirloom::{Engine, Id, Kind, NotebookPass, Result, Selection, Space};
use serde::{Deserialize, Serialize};

use crate::Team;
use crate::project::PREFIX;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Forget,
    Restore,
    Erase,
}

#[derive(Default)]
pub struct Followed {
    /// The other spaces that had moved facts, each with how many.
    pub moved: Vec<(String, u64)>,
    pub warnings: Vec<String>,
}

/// Makes the change to the facts that were moved away from the selected messages, and to a team's copies. It comes
/// before the change itself, which may leave nothing to go by.
pub fn follow(
    engine: &Engine,
    personal: &[String],
    team: Option<&Team>,
    space: &Space,
    selection: &Selection,
    change: Change,
) -> Result<Followed> {
    let mut followed = Followed::default();
    // The whole of a space means that space alone.
    if selection.all {
        return Ok(followed);
    }
    let tell_team = |space: &Space, covered: &[_]| match &team {
        Some(team) if !selection.dry_run => team.pass_on(space, covered, change),
        _ => Ok(Vec::new()),
    };
    let mut covered = space.covered(selection)?;
    if change == Change::Restore {
        // What was forgotten on another occasion stays so.
        let mut rehearsal = selection.clone();
        rehearsal.dry_run = true;
        let returning: HashSet<Id> = space.restore(&rehearsal)?.ids.into_iter().collect();
        covered.retain(|memory| returning.contains(&memory.id));
    }
    followed.warnings = tell_team(space, &covered)?;
    let messages: Vec<_> = covered
        .iter()
        .filter(|memory| memory.kind == Kind::Episode)
        .map(|said| said.id)
        .collect();
    if messages.is_empty() {
        return Ok(followed);
    }
    let mut moved = Selection::moved_from(messages);
    moved.dry_run = selection.dry_run;
    for name in own_spaces(engine, personal)?
        .into_iter()
        .filter(|name| name != space.name())
    {
        let other = engine.space(&name)?;
        let covered = other.covered(&moved)?;
        if covered.is_empty() {
            continue;
        }
        followed.warnings.extend(tell_team(&other, &covered)?);
        let count = match change {
            Change::Forget => other.forget(&moved)?.ids.len() as u64,
            Change::Restore => other.restore(&moved)?.ids.len() as u64,
            Change::Erase => other.erase(&moved)?.erased,
        };
        if change == Change::Erase && !moved.dry_run {
            let faults = other
                .sync_notebooks(NotebookPass::Quick)?
                .into_iter()
                .filter_map(Result::err);
            followed
                .warnings
                .extend(faults.map(|error| format!("a notebook was not synced: {error}")));
        }
        followed.moved.extend((count > 0).then_some((name, count)));
    }
    Ok(followed)
}

/// The user's own spaces. Any other may be another person's.
fn own_spaces(engine: &Engine, personal: &[String]) -> Result<Vec<String>> {
    let names = engine.spaces()?.into_iter().map(|space| space.name);
    Ok(names
        .filter(|name| personal.contains(name) || name.starts_with(PREFIX))
        .collect())
}
