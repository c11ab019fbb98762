//! `forget`, `restore`, `erase`, `pin` and `unpin`.

use std::io::{IsTerminal, Write};

use clap::Args;
use heirloom::operations::{self, Operation};
use heirloom::{Changed, Cover, Covered, Error, ErrorCode, Filter, Kind, Result, Selection};
use heirloom_agents::copies::{self, Change};

use crate::arguments::FilterArgs;
use crate::output::{DIM, day, memories, one_line, plain, short};
use crate::session::Session;
use crate::settings::Settings;

/// `--dry-run` lists all that the reply has.
const LISTED: usize = 20;
const LISTED_CHARACTERS: usize = 90;

/// Names memories by id, or by what they are about and by filters.
#[derive(Args, Default)]
pub struct Choice {
    /// Ids, or their first six or more digits; `heirloom list --all` shows hidden ones
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// All that holds these words, with the messages behind it and the assistant's echoes
    #[arg(long, value_name = "TEXT")]
    about: Option<String>,
    /// Only show what it covers
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Choice {
    pub(super) fn of_id(id: heirloom::Id) -> Self {
        Self {
            ids: vec![id.to_string()],
            ..Self::default()
        }
    }

    fn selection(self, all: bool) -> Result<Selection> {
        let mut selection = Selection::ids(self.ids);
        (selection.about, selection.filter, selection.dry_run) =
            (self.about, self.filter.into(), self.dry_run);
        selection.all = all;
        let is_described = selection.about.is_some() || selection.filter != Filter::default();
        let fault = match [!selection.ids.is_empty(), is_described, all]
            .iter()
            .filter(|way| **way)
            .count()
        {
            1 => return Ok(selection),
            0 => "nothing is selected",
            _ => "memories are selected in more than one way",
        };
        Err(Error::new(ErrorCode::InvalidInput, fault)
            .with_hint("give either ids, or --about and filters such as --thread"))
    }

    pub fn forget(self, session: &Session, settings: &Settings) -> Result<()> {
        let selection = self.selection(false)?;
        let moved = follow(session, settings, &selection, Change::Forget)?;
        change::<operations::Forget>(
            session,
            &selection,
            moved,
            ["Would forget", "Forgot", " `heirloom restore` undoes it."],
        )
    }

    pub fn restore(self, session: &Session, settings: &Settings) -> Result<()> {
        let selection = self.selection(false)?;
        let moved = follow(session, settings, &selection, Change::Restore)?;
        change::<operations::Restore>(
            session,
            &selection,
            moved,
            ["Would restore", "Restored", ""],
        )
    }
}

/// Makes the change in the other spaces that it bears on, and gives a line for each.
fn follow(
    session: &Session,
    settings: &Settings,
    selection: &Selection,
    change: Change,
) -> Result<Vec<String>> {
    let Ok((engine, space)) = session.local("") else {
        return Ok(Vec::new());
    };
    let (personal, team) = (settings.personal_spaces(), settings.team()?);
    let followed = copies::follow(engine, &personal, team.as_ref(), space, selection, change)?;
    session.output.warn(followed.warnings);
    let line = |(name, count): &(String, u64)| {
        format!(
            "Also {} that had moved to `{}`.",
            memories(*count),
            plain(name)
        )
    };
    Ok(followed.moved.iter().map(line).collect())
}

fn change<O: Operation<Request = Selection, Reply = Changed>>(
    session: &Session,
    selection: &Selection,
    moved: Vec<String>,
    [would, did, afterword]: [&str; 3],
) -> Result<()> {
    let changed = session.call::<O>(selection)?;
    session.output.warn(&changed.warnings);
    session.output.answer(&changed, |changed| {
        let (count, mut lines) = (
            changed.ids.len(),
            rows(&changed.covered, changed.ids.len(), selection.dry_run),
        );
        lines.push(match selection.dry_run {
            true => format!("{would} {}.", memories(count)),
            false => format!(
                "{did} {}.{}",
                memories(count),
                if count == 0 { "" } else { afterword }
            ),
        });
        [lines, moved].concat()
    })
}

#[derive(Args)]
pub struct Erase {
    /// Erase the whole space; other spaces stay
    #[arg(long)]
    all: bool,
    /// Do not ask first; only erasing by id never asks
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    choice: Choice,
}

impl Erase {
    pub fn run(self, session: &Session, settings: &Settings) -> Result<()> {
        let selection = self.choice.selection(self.all)?;
        // A line that is not yet synced would be missed, and then learned.
        if !(selection.all || selection.dry_run) {
            super::notebook::sync_known(session, heirloom::NotebookPass::Quick)?;
        }
        if !(self.yes || selection.dry_run || !selection.ids.is_empty()) {
            confirm(session, &selection)?;
        }
        // Afterwards, a space that is erased whole no longer knows them.
        let notebooks = session
            .local("erase")
            .map_or(Ok(Vec::new()), |(_, space)| space.notebooks())?;
        let moved = follow(session, settings, &selection, Change::Erase)?;
        let mut erased = session.call::<operations::Erase>(&selection)?;
        if selection.all {
            let kept = |folder: &std::path::PathBuf| {
                format!("the notebook {} stays; delete it too", folder.display())
            };
            erased.warnings.extend(notebooks.iter().map(kept));
        } else if !selection.dry_run {
            super::notebook::sync_known(session, heirloom::NotebookPass::Quick)?;
        }
        session.output.warn(&erased.warnings);
        session
            .output
            .answer(&erased, |erased| match selection.dry_run {
                true => {
                    let total = format!("Would erase {}.", memories(erased.erased));
                    rows(&erased.covered, erased.erased as usize, true)
                        .into_iter()
                        .chain([total])
                        .chain(moved)
                        .collect()
                }
                false => [vec![format!("Erased {}.", memories(erased.erased))], moved].concat(),
            })
    }
}

/// Shows what would go, and asks if there is someone to ask.
fn confirm(session: &Session, selection: &Selection) -> Result<()> {
    let mut stderr = anstream::stderr();
    let what = if selection.all {
        format!("all of space `{}`", session.space.name())
    } else {
        let mut rehearsal = selection.clone();
        rehearsal.dry_run = true;
        let preview = session.call::<operations::Erase>(&rehearsal)?;
        if preview.erased == 0 {
            return Ok(());
        }
        rows(&preview.covered, preview.erased as usize, false)
            .iter()
            .try_for_each(|row| writeln!(stderr, "{row}"))?;
        memories(preview.erased)
    };
    if !(std::io::stdin().is_terminal() && std::io::stderr().is_terminal()) {
        let error = Error::new(
            ErrorCode::InvalidInput,
            format!("this would destroy {what} for good"),
        );
        return Err(error.with_hint("add --yes to go ahead"));
    }
    write!(stderr, "Destroy {what} for good? [y/N] ")?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Error::new(ErrorCode::InvalidInput, "nothing was erased")),
    }
}

fn rows(covered: &[Covered], total: usize, lists_all: bool) -> Vec<String> {
    let shown = if lists_all {
        covered
    } else {
        &covered[..covered.len().min(LISTED)]
    };
    let row = |memory: &Covered| {
        let label = match (memory.reason, memory.kind) {
            (Cover::Repeat | Cover::Source | Cover::Echo, _) => memory.reason.to_string(),
            (_, Kind::Episode) => memory.role.to_string(),
            (_, kind) => kind.to_string(),
        };
        let text = one_line(&memory.text, LISTED_CHARACTERS);
        format!(
            "{DIM}{}  {}  {label:10}{DIM:#}{text}",
            short(memory.id),
            day(memory.time)
        )
    };
    let rest =
        (total > shown.len()).then(|| format!("{DIM}and {} more{DIM:#}", total - shown.len()));
    shown.iter().map(row).chain(rest).collect()
}

#[derive(Args)]
pub struct Pin {
    /// Ids, or their first six or more digits
    #[arg(required = true, value_name = "ID")]
    pub ids: Vec<String>,
}

impl Pin {
    pub fn pin(self, session: &Session) -> Result<()> {
        let changed = session.call::<operations::Pin>(&Selection::ids(self.ids))?;
        session.output.answer(&changed, |changed| {
            vec![format!("Pinned {}.", memories(changed.ids.len()))]
        })
    }

    pub fn unpin(self, session: &Session) -> Result<()> {
        let changed = session.call::<operations::Unpin>(&Selection::ids(self.ids))?;
        session.output.answer(&changed, |changed| {
            vec![format!("Unpinned {}.", memories(changed.ids.len()))]
        })
    }
}
