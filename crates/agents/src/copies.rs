//! What is forgotten, restored or erased here is so on a team's server too.

use std::collections::HashSet;

use heirloom::{Engine, Id, Result, Selection, Space};
use serde::{Deserialize, Serialize};

use crate::Team;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Forget,
    Restore,
    Erase,
}

/// Makes the change to a team's copies, and returns what the user should know. It comes before the change itself, which
/// may leave nothing to go by.
pub fn follow(
    engine: &Engine,
    team: &Team,
    space: &Space,
    selection: &Selection,
    change: Change,
) -> Result<Vec<String>> {
    // The whole of a space means that space alone.
    if selection.all || selection.dry_run {
        return Ok(Vec::new());
    }
    let mut covered = space.covered(selection, change == Change::Erase)?;
    if change == Change::Restore {
        // What was forgotten on another occasion stays so.
        let mut rehearsal = selection.clone();
        rehearsal.dry_run = true;
        let returning: HashSet<Id> = space.restore(&rehearsal)?.ids.into_iter().collect();
        covered.retain(|memory| returning.contains(&memory.id));
    }
    let mut warnings = Vec::new();
    for memories in covered.chunk_by(|one, other| one.space == other.space) {
        let space = engine.space(memories[0].space.as_deref().unwrap_or(space.name()))?;
        warnings.extend(team.pass_on(&space, memories, change)?);
    }
    Ok(warnings)
}
