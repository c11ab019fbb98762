//! What is forgotten, restored or erased in the store is so in the queue and on a team's server too.

use std::collections::HashSet;

use heirloom::{Covered, Id, Removal, RemovalHook, Result, Selection, Show, Space};

use crate::Team;
use crate::files::StoreFolder;
use crate::queue::Spool;

type CatchUp = Box<dyn Fn() -> Result<()> + Send + Sync>;

/// The places outside a store that may have its memories.
pub struct Copies {
    /// Nothing if the user has no home folder.
    pub store: Option<StoreFolder>,
    pub team: Result<Option<Team>>,
    /// Stores the captures that wait. A process needs it if hooks may run while it lives.
    pub catch_up: Option<CatchUp>,
}

impl RemovalHook for Copies {
    fn on_removal(
        &self,
        space: &Space,
        selection: &Selection,
        removal: Removal,
    ) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        if let Some(catch_up) = &self.catch_up {
            warnings.extend(catch_up().err().map(|error| error.to_string()));
        }
        // A token's call is no call of the user's whose files these are.
        if selection.dry_run || space.author().is_some() {
            return Ok(warnings);
        }
        match &self.team {
            Ok(Some(team)) => warnings.extend(follow(team, space, selection, removal)?),
            Ok(None) => {}
            Err(error) => warnings.push(format!("the team's copies stay: {error}")),
        }
        if let (Some(store), Some(words), Removal::Erase) = (&self.store, &selection.about, removal)
            && let count @ 1.. = Spool::of(store).erase_refused_about(words)?
        {
            warnings.push(format!(
                "also deleted {count} captures with these words, which the store had refused"
            ));
        }
        Ok(warnings)
    }

    /// The server cannot tell that a correction in other words replaces its copy, so the copy is hidden there.
    fn on_correction(&self, space: &Space, facts: &[Id], hold: bool) -> Result<Vec<String>> {
        let (Ok(Some(team)), None) = (&self.team, space.author()) else {
            return Ok(Vec::new());
        };
        let forms = space.covered(&Selection::ids(facts), false)?;
        if !hold {
            return propagate(team, space, &forms, Removal::Forget);
        }
        // What is forgotten here, even in part, stays hidden there.
        let mut visible = Vec::new();
        for form in forms {
            let memory = space_of(&form, space)?.show(&Show::new(form.id))?;
            if memory.forgotten_at.is_none() && memory.hidden.is_empty() {
                visible.push(form);
            }
        }
        propagate(team, space, &visible, Removal::Restore)
    }
}

/// Makes the change to a team's copies, and returns what the user should know. It comes before the change itself, which
/// may leave nothing to go by.
fn follow(
    team: &Team,
    space: &Space,
    selection: &Selection,
    change: Removal,
) -> Result<Vec<String>> {
    // The whole of a space means that space alone.
    if selection.all {
        return Ok(Vec::new());
    }
    let mut covered = space.covered(selection, change == Removal::Erase)?;
    if change == Removal::Restore {
        // What was forgotten on another occasion stays so.
        let mut rehearsal = selection.clone();
        rehearsal.dry_run = true;
        let returning: HashSet<Id> = space.restore(&rehearsal)?.ids.into_iter().collect();
        covered.retain(|memory| returning.contains(&memory.id));
    }
    propagate(team, space, &covered, change)
}

fn propagate(
    team: &Team,
    space: &Space,
    covered: &[Covered],
    change: Removal,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for memories in covered.chunk_by(|one, other| one.space == other.space) {
        warnings.extend(team.propagate(&space_of(&memories[0], space)?, memories, change)?);
    }
    Ok(warnings)
}

/// The space of a memory that a selection in `asked` covers.
fn space_of(memory: &Covered, asked: &Space) -> Result<Space> {
    asked
        .engine()
        .space(memory.space.as_deref().unwrap_or(asked.name()))
}
