//! `forget`, `restore`, `erase`, `pin` and `unpin`.

use std::io::{IsTerminal, Write};

use clap::Args;
use heirloom::operations::{self, Operation};
use heirloom::{
    Changed, Cover, Covered, Erased, Error, ErrorCode, Filter, Kind, Result, Selection, Status,
};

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
    /// The facts and sentences that hold these words, in all their forms
    #[arg(long, value_name = "TEXT")]
    about: Option<String>,
    /// With --about: also these, of the memories that a dry run lists as related
    #[arg(long, value_name = "ID", value_delimiter = ',', requires = "about")]
    related: Vec<String>,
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
        selection.about = self.about;
        selection.filter = self.filter.into();
        selection.dry_run = self.dry_run;
        selection.all = all;
        selection.related = self.related;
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

    pub fn forget(self, session: Session, settings: &Settings) -> Result<()> {
        let selection = self.selection(false)?;
        let session = &session_for(session, settings, &selection)?;
        change::<operations::Forget>(
            session,
            &selection,
            ["Would forget", "Forgot", " `heirloom restore` undoes it."],
        )?;
        session
            .output
            .warn(left_in_project(session, settings, &selection));
        Ok(())
    }

    pub fn restore(self, session: Session, settings: &Settings) -> Result<()> {
        let selection = self.selection(false)?;
        let session = &session_for(session, settings, &selection)?;
        change::<operations::Restore>(session, &selection, ["Would restore", "Restored", ""])
    }
}

/// The session on the space that the selection means. Reading commands in a project also show the project's memories.
fn session_for(session: Session, settings: &Settings, selection: &Selection) -> Result<Session> {
    session.holding(settings, selection.ids.first())
}

/// Names the project, if it has matches that the change to the personal space has left.
fn left_in_project(
    session: &Session,
    settings: &Settings,
    selection: &Selection,
) -> Option<String> {
    if selection.about.is_none() || selection.dry_run {
        return None;
    }
    let project = session.scope(settings).ok()?.main;
    if project.name() == session.space.name() {
        return None;
    }
    let mut rehearsal = selection.clone();
    rehearsal.dry_run = true;
    rehearsal.related.clear();
    let left = project
        .call::<operations::Forget>(&rehearsal)
        .ok()?
        .ids
        .len();
    (left > 0).then(|| {
        format!(
            "this project has {} about it too; add --project to cover that",
            memories(left)
        )
    })
}

fn change<O: Operation<Request = Selection, Reply = Changed>>(
    session: &Session,
    selection: &Selection,
    [would, did, afterword]: [&str; 3],
) -> Result<()> {
    let changed = session.call::<O>(selection)?;
    session.output.warn(&changed.warnings);
    session.output.answer(&changed, |changed| {
        let count = changed.ids.len();
        let mut lines = rows(&changed.covered, changed.ids.len(), selection.dry_run);
        lines.push(match selection.dry_run {
            true => format!("{would} {}.", memories(count)),
            false => format!(
                "{did} {}.{}",
                memories(count),
                if count == 0 { "" } else { afterword }
            ),
        });
        if selection.dry_run {
            lines.extend(related_rows(&changed.related));
        }
        lines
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
    pub fn run(self, session: Session, settings: &Settings) -> Result<()> {
        let mut selection = self.choice.selection(self.all)?;
        let session = &session_for(session, settings, &selection)?;
        if !(self.yes || selection.dry_run || !selection.ids.is_empty()) {
            // A line that is not yet synced would be missing from the preview.
            if !selection.all {
                super::notebook::sync_known(session, heirloom::NotebookPass::Quick)?;
            }
            confirm(session, &mut selection)?;
        }
        let mut erased = session.call::<operations::Erase>(&selection)?;
        erased
            .warnings
            .extend(left_in_project(session, settings, &selection));
        session.output.warn(&erased.warnings);
        session.output.answer(&erased, |erased| {
            if !selection.dry_run {
                let also = erased
                    .spaces
                    .iter()
                    .map(|name| format!("Some were in `{}`.", plain(name)));
                return [format!("Erased {}.", memories(erased.erased))]
                    .into_iter()
                    .chain(also)
                    .collect();
            }
            let mut lines = rows(&erased.covered, erased.erased as usize, true);
            lines.push(format!("Would erase {}.", memories(erased.erased)));
            lines.extend(related_rows(&erased.related));
            lines
        })
    }
}

/// Shows what would go, and asks if there is someone to ask. They may add what is related.
fn confirm(session: &Session, selection: &mut Selection) -> Result<()> {
    let can_ask = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    let what = if selection.all {
        format!("all of space `{}`", session.space.name())
    } else {
        let mut preview = show_preview(session, selection)?;
        if can_ask && !preview.related.is_empty() && ask("Erase the related ones too?")? {
            selection
                .related
                .extend(preview.related.iter().map(|memory| memory.id.to_string()));
            preview = show_preview(session, selection)?;
        }
        if preview.erased == 0 {
            return Ok(());
        }
        memories(preview.erased)
    };
    if !can_ask {
        let error = Error::new(
            ErrorCode::InvalidInput,
            format!("this would destroy {what} for good"),
        );
        return Err(error.with_hint("add --yes to go ahead"));
    }
    if ask(&format!("Destroy {what} for good?"))? {
        Ok(())
    } else {
        Err(Error::new(ErrorCode::InvalidInput, "nothing was erased"))
    }
}

fn show_preview(session: &Session, selection: &Selection) -> Result<Erased> {
    let mut rehearsal = selection.clone();
    rehearsal.dry_run = true;
    let preview = session.call::<operations::Erase>(&rehearsal)?;
    let covered = rows(
        &preview.covered,
        preview.erased as usize,
        selection.about.is_some(),
    );
    for row in covered.into_iter().chain(related_rows(&preview.related)) {
        writeln!(anstream::stderr(), "{row}")?;
    }
    Ok(preview)
}

fn ask(question: &str) -> Result<bool> {
    write!(anstream::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

fn related_rows(related: &[Covered]) -> Vec<String> {
    if related.is_empty() {
        return Vec::new();
    }
    let heading = "Related, and covered only with --related ID:".to_owned();
    [vec![heading], rows(related, related.len(), true)].concat()
}

fn rows(covered: &[Covered], total: usize, lists_all: bool) -> Vec<String> {
    let shown = if lists_all {
        covered
    } else {
        &covered[..covered.len().min(LISTED)]
    };
    let mut lines: Vec<String> = shown.iter().map(row).collect();
    if total > shown.len() {
        lines.push(format!("{DIM}and {} more{DIM:#}", total - shown.len()));
    }
    lines
}

fn row(memory: &Covered) -> String {
    let label = match (memory.reason, memory.kind) {
        (Cover::Repeat | Cover::Source | Cover::Echo, _) => memory.reason.to_string(),
        (_, Kind::Episode) => memory.role.to_string(),
        (_, kind) => kind.to_string(),
    };
    let text = one_line(
        &memory.text,
        if memory.partial {
            usize::MAX
        } else {
            LISTED_CHARACTERS
        },
    );
    let mut notes = Vec::new();
    if memory.partial {
        notes.push("only these words".to_owned());
    }
    if memory.status != Status::Current {
        notes.push(memory.status.to_string());
    }
    notes.extend(
        memory
            .space
            .as_deref()
            .map(|name| format!("in {}", plain(name))),
    );
    let notes = if notes.is_empty() {
        String::new()
    } else {
        format!("  {DIM}({}){DIM:#}", notes.join(", "))
    };
    format!(
        "{DIM}{}  {}  {label:10}{DIM:#}{text}{notes}",
        short(memory.id),
        day(memory.time)
    )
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
