//! `notebook`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use heirloom::{
    Engine, Error, ErrorCode, NotebookMode, NotebookPass, NotebookReport, Result, Space,
};
use heirloom_agents::client::AnySpace;
use serde_json::json;

use crate::output::{Output, count, one_line};
use crate::session::Session;
use crate::settings::Settings;

#[derive(Subcommand)]
pub enum NotebookCommand {
    /// Make a folder a notebook, keeping its contents; in an existing notebook, rewrite what is missing
    Init {
        /// The folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// `personal`, or `work` for one that a team shares through git [default: personal]
        #[arg(long)]
        mode: Option<NotebookMode>,
        /// Leave out what was said to other agents
        #[arg(long, value_name = "NAME")]
        agent: Option<String>,
    },
    /// Read the notebook's edits and inbox, and write new facts to it
    Sync {
        /// The folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Forget the facts of removed lines, even if most lines were removed
        #[arg(long)]
        force: bool,
    },
    /// Store a fact, and sync
    Remember {
        /// The folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// A short statement
        text: String,
    },
    /// Learn from a note or a transcript outside the inbox, and sync
    Process {
        /// The folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The file, which stays where it is
        file: PathBuf,
    },
    /// Run all jobs, reorganize the tiers, and report on the concept pages
    Sleep {
        /// The folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Stop syncing a notebook; its files and facts stay
    Remove {
        /// The folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

impl NotebookCommand {
    pub fn run(self, settings: &Settings, output: Output) -> Result<()> {
        let session = Session::open(settings, output)?;
        let (engine, _) = session.local("notebook")?;
        let (Self::Init { folder, .. }
        | Self::Sync { folder, .. }
        | Self::Remember { folder, .. }
        | Self::Process { folder, .. }
        | Self::Sleep { folder }
        | Self::Remove { folder }) = &self;
        let mode = match (&self, NotebookMode::of_folder(folder)?) {
            (Self::Remove { .. }, _) => return remove(engine, folder, output),
            (Self::Init { mode, .. }, found) => mode.or(found).unwrap_or_default(),
            (_, Some(found)) => found,
            (_, None) => {
                let error = Error::new(
                    ErrorCode::NotFound,
                    format!("{} is not a notebook", folder.display()),
                );
                return Err(error.with_hint("run `heirloom notebook init` on it"));
            }
        };
        let space = space_for(engine, settings, folder, mode)?;
        if mode == NotebookMode::Work
            && settings
                .personal_spaces()
                .iter()
                .any(|name| name == space.name())
        {
            let message = format!(
                "space `{}` is personal, so it cannot have a work notebook",
                space.name()
            );
            return Err(Error::new(ErrorCode::Conflict, message)
                .with_hint("choose another space with --space"));
        }
        let report = match &self {
            Self::Init { agent, .. } => space.init_notebook(folder, mode, agent.as_deref()),
            Self::Sync { force: true, .. } => space.sync_notebook(folder, NotebookPass::Forced),
            Self::Remember { text, .. } => {
                space.remember(&for_notebook(text))?;
                space.sync_notebook(folder, NotebookPass::Full)
            }
            Self::Process { file, .. } => {
                space.learn_file(file)?;
                space.sync_notebook(folder, NotebookPass::Full)
            }
            Self::Sleep { .. } => {
                output.warn(space.sleep(&heirloom::Sleep::default())?.warnings);
                space.sync_notebook(folder, NotebookPass::Sleep)
            }
            _ => space.sync_notebook(folder, NotebookPass::Full),
        }?;
        output.warn(&report.warnings);
        output.warn(
            Session {
                space: AnySpace::Local(space),
                ..session
            }
            .work_with_progress()?
            .warnings,
        );
        output.answer(&report, lines)
    }
}

/// The space that was asked for, else the one that the notebook has, else the project's for work and the user's own.
fn space_for(
    engine: &Engine,
    settings: &Settings,
    folder: &Path,
    mode: NotebookMode,
) -> Result<Space> {
    match engine.space_of_notebook(folder)? {
        Some(space) if !settings.is_space_chosen => Ok(space),
        _ if mode == NotebookMode::Work => {
            std::fs::create_dir_all(folder)?;
            engine.space(&settings.spaces(&folder.canonicalize()?).main)
        }
        _ => engine.space(settings.space()),
    }
}

fn for_notebook(text: &str) -> heirloom::Remember {
    let mut request = heirloom::Remember::new(text);
    request.tags = vec![heirloom::NOTEBOOK_TAG.into()];
    request
}

fn remove(engine: &Engine, folder: &Path, output: Output) -> Result<()> {
    let mut removed = false;
    for space in engine.spaces()? {
        removed |= engine.space(&space.name)?.remove_notebook(folder)?;
    }
    let line = if removed {
        "It is no longer synced. Its files stay."
    } else {
        "No notebook is known there."
    };
    output.answer(&json!({ "removed": removed }), |_| vec![line.into()])
}

/// Syncs the space's notebooks as a side effect of another command, so a failure is only a warning.
pub fn sync_known(session: &Session, pass: NotebookPass) -> Result<Vec<NotebookReport>> {
    let AnySpace::Local(space) = &session.space else {
        return Ok(Vec::new());
    };
    let mut reports = Vec::new();
    for synced in space.sync_notebooks(pass)? {
        match synced {
            Ok(report) => reports.push(report),
            Err(error) => session
                .output
                .warn([format!("a notebook was not synced: {error}")]),
        }
    }
    session
        .output
        .warn(reports.iter().flat_map(|report| &report.warnings));
    if pass == NotebookPass::Sleep && !reports.is_empty() {
        session.output.warn(session.work_with_progress()?.warnings);
    }
    Ok(reports)
}

/// Does an agent's `Remember: TEXT`, `Process PATH` or `Sleep`, and syncs the space's notebooks.
pub fn answer(space: &Space, project: &Path, request: &str) -> Result<serde_json::Value> {
    let request = request.trim();
    let (verb, rest) = request
        .split_once(|char: char| char == ':' || char.is_whitespace())
        .unwrap_or((request, ""));
    let (mut answer, pass) = match verb.trim_end_matches('.').to_lowercase().as_str() {
        "remember" => (
            json!(space.remember(&for_notebook(rest))?),
            NotebookPass::Full,
        ),
        "process" => (
            json!({ "stored": space.learn_file(&file_in_reach(space, project, rest.trim())?)? }),
            NotebookPass::Full,
        ),
        "sleep" => (
            json!(space.sleep(&heirloom::Sleep::default())?),
            NotebookPass::Sleep,
        ),
        _ => {
            return Err(Error::invalid(
                "request",
                "is not `Remember: TEXT`, `Process PATH` or `Sleep`",
            ));
        }
    };
    let shown = |synced: Result<NotebookReport>| {
        synced.map_or_else(|error| json!({ "error": error }), |report| json!(report))
    };
    answer["notebooks"] = space.sync_notebooks(pass)?.into_iter().map(shown).collect();
    Ok(answer)
}

/// Allows only files in the project or a notebook, since a prompt injection could make a model name any file.
fn file_in_reach(space: &Space, project: &Path, name: &str) -> Result<PathBuf> {
    let project = project
        .canonicalize()
        .ok()
        .filter(|project| project.parent().is_some());
    let folders: Vec<PathBuf> = project.into_iter().chain(space.notebooks()?).collect();
    let mut files = folders
        .iter()
        .filter_map(|folder| folder.join(name).canonicalize().ok());
    files
        .find(|file| folders.iter().any(|folder| file.starts_with(folder)))
        .ok_or_else(|| {
            Error::invalid("request", "names no file in the project or the notebook")
                .with_hint("the user can run `heirloom notebook process` on any other")
        })
}

pub fn lines(report: &NotebookReport) -> Vec<String> {
    let changed = count(report.written.len(), "file", "files");
    let head = format!(
        "{} is synced with space `{}`; {changed} changed.",
        one_line(&report.folder, 200),
        report.space
    );
    let counts = [
        (report.added, "learned"),
        (report.reworded, "reworded"),
        (report.moved, "moved to another tier"),
        (
            report.forgotten,
            "removed and forgotten; putting a line back undoes it",
        ),
        (report.promoted, "promoted"),
        (report.demoted, "demoted"),
        (report.merged, "merged"),
    ];
    let counts = counts.into_iter().filter(|(number, _)| *number > 0);
    let files = [
        ("processed", &report.processed),
        ("stale", &report.stale),
        ("orphaned", &report.orphaned),
        ("doubled", &report.doubled),
    ];
    let files = files.into_iter().flat_map(|(what, paths)| {
        paths
            .iter()
            .map(move |path| format!("  {what}: {}", one_line(path, 200)))
    });
    let counts =
        counts.map(|(number, what)| format!("  {} {what}", count(number, "line", "lines")));
    [head].into_iter().chain(counts).chain(files).collect()
}
