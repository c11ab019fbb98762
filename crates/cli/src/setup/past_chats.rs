//! Imports a host's existing transcripts during setup.

use std::fs::File;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use heirloom::transcript::Source;
use heirloom::{Imported, Result};
use heirloom_agents::Router;
use heirloom_agents::client::AnySpace;
use heirloom_agents::earlier_memory::EarlierMemory;
use heirloom_agents::hosts::openclaw::Audiences;
use serde::Serialize;

use crate::output::Output;
use crate::progress::Progress;
use crate::session::Session;
use crate::settings::Settings;

/// The hosts' own notes are few, and must not wait for a backlog of transcripts.
const WORK_ON_NOTES: std::time::Duration = std::time::Duration::from_secs(2);

#[derive(Default, Serialize)]
pub struct ImportReport {
    pub stored: u64,
    pub duplicates: u64,
    pub skipped: u64,
    pub spaces: Vec<String>,
}

impl ImportReport {
    fn add(&mut self, file: &Path, imported: &Imported, output: Output) {
        output.warn(
            imported
                .errors
                .first()
                .map(|error| format!("{}:{}: {}", file.display(), error.line, error.cause)),
        );
        self.stored += imported.stored;
        self.duplicates += imported.duplicates;
        self.skipped += imported.skipped;
    }

    fn settle(self, router: &Router, session: &Session) -> Result<Self> {
        let pending_jobs = session.settle_until_usable(router)?;
        session
            .output
            .warn(crate::session::backlog_notice(pending_jobs));
        // A server works by itself, and its token need not cover the personal space.
        if let (AnySpace::Local(_), 0) = (&session.space, pending_jobs) {
            session.output.warn(session.work_with_progress()?.warnings);
        }
        Ok(Self {
            spaces: router.spaces().into_iter().collect(),
            ..self
        })
    }
}

/// Returns `None` if the session is not interactive.
pub fn ask(question: &str, output: Output) -> Option<bool> {
    if output.is_json() || !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return None;
    }
    anstream::eprint!("{question} [y/N] ");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).ok()?;
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

pub fn import(
    transcripts: &[PathBuf],
    earlier: Option<&EarlierMemory>,
    settings: &Settings,
    output: Output,
) -> Result<ImportReport> {
    // Messages stay on this machine, as those that hooks capture do.
    let settings = Settings {
        server: None,
        ..settings.clone()
    };
    let session = Session::open(&settings, output)?;
    let mut router = Router::new(settings.is_space_chosen)?;
    let mut report = ImportReport::default();
    let mut progress = Progress::new("Reading", Some(transcripts.len() as u64));
    for (done, file) in transcripts.iter().enumerate() {
        if let Err(cause) = File::open(file) {
            output.warn([format!("{}: {cause}", file.display())]);
            continue;
        }
        let imported =
            router.import(&session.engine, &session.space, Source::Path(file), |_| {})?;
        report.add(file, &imported, output);
        progress.set(done as u64 + 1);
    }
    drop(progress);
    let mut report = report.settle(&router, &session)?;
    if let Some(earlier) = earlier {
        let folders = router
            .threads
            .values()
            .filter_map(|thread| thread.folder.clone());
        let (engine, _) = session.local("setup")?;
        for (name, count) in earlier.import(engine, &settings.space_choice(), folders)? {
            output.warn(name.starts_with("claude-mem:").then(|| {
                format!("no single project matches the notes in `{name}`; `heirloom space merge` adds them to one")
            }));
            if let AnySpace::Local(space) = session.engine.space(&name)? {
                output.warn(space.work(WORK_ON_NOTES)?.warnings);
            }
            report.stored += count;
            if !report.spaces.contains(&name) {
                report.spaces.push(name);
            }
        }
    }
    Ok(report)
}

/// They go where the plugin sends what it captures, which may be a server.
pub fn import_openclaw(
    databases: &[PathBuf],
    settings: &Settings,
    output: Output,
) -> Result<ImportReport> {
    let plugin = Audiences::load()?.plugin;
    let mut settings = Settings {
        is_space_chosen: false,
        ..settings.clone()
    };
    if plugin.server.is_some() {
        settings.server = plugin.server;
        settings.token = plugin.token;
    }
    let session = Session::open(&settings, output)?;
    let mut router = Router::new(settings.is_space_chosen)?;
    let mut report = ImportReport::default();
    let mut progress = Progress::new("Reading", None);
    for file in databases {
        let imported = router.import(
            &session.engine,
            &session.space,
            Source::Path(file),
            |done| progress.set(done.stored),
        )?;
        report.add(file, &imported, output);
    }
    drop(progress);
    report.settle(&router, &session)
}
