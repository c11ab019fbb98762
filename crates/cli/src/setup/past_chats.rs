//! Imports a host's existing transcripts during setup.

use std::fs::File;
use std::io::{BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};

use heirloom::transcript::{Destination, Source};
use heirloom::{ImportOptions, Imported, Result, Role};
use heirloom_agents::client::AnySpace;
use heirloom_agents::earlier_memory::EarlierMemory;
use heirloom_agents::hosts::openclaw::Audiences;
use heirloom_agents::{Activity, Router, Turn, files};
use heirloom_language::text::PrivateWords;
use serde::Serialize;

use crate::output::Output;
use crate::progress::Progress;
use crate::session::Session;
use crate::settings::Settings;

/// Codex files its transcripts by year, month and day.
const DEEPEST: usize = 4;
/// The hosts' own notes are few, and must not wait for a backlog of transcripts.
const WORK_ON_NOTES: std::time::Duration = std::time::Duration::from_secs(2);

#[derive(Default, Serialize)]
pub struct Brought {
    pub stored: u64,
    pub duplicates: u64,
    pub skipped: u64,
    pub spaces: Vec<String>,
}

impl Brought {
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

/// Subagents' transcripts hold nothing that the user said or heard.
pub fn transcripts_in(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut level = folders.to_vec();
    let mut found = Vec::new();
    for _ in 0..DEEPEST {
        let entries = level
            .iter()
            .flat_map(|folder| files::listed(folder))
            .filter(|path| !path.ends_with("subagents"));
        let (folders, files): (Vec<_>, Vec<_>) = entries.partition(|path| path.is_dir());
        found.extend(files.into_iter().filter(|file| {
            file.to_string_lossy()
                .trim_end_matches(".zst")
                .ends_with(".jsonl")
        }));
        level = folders;
    }
    found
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
) -> Result<Brought> {
    // Messages stay on this machine, as those that hooks capture do.
    let settings = Settings {
        server: None,
        ..settings.clone()
    };
    let session = Session::open(&settings, output)?;
    let mut router = Router::new(settings.is_space_chosen)?;
    let mut brought = Brought::default();
    let mut progress = Progress::new("Reading", Some(transcripts.len() as u64));
    for (done, file) in transcripts.iter().enumerate() {
        let Ok(mut input) =
            File::open(file).map_err(|cause| output.warn([format!("{}: {cause}", file.display())]))
        else {
            continue;
        };
        let imported = router.import(
            &session.engine,
            &session.space,
            Source::Stream(&mut input),
            |_| {},
        )?;
        brought.add(file, &imported, output);
        if imported.stored > 0 {
            digest(&session, &router, file)?;
        }
        progress.set(done as u64 + 1);
    }
    drop(progress);
    let mut brought = brought.settle(&router, &session)?;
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
            brought.stored += count;
            if !brought.spaces.contains(&name) {
                brought.spaces.push(name);
            }
        }
    }
    Ok(brought)
}

/// They go where the plugin sends what it captures, which may be a server.
pub fn import_openclaw(
    databases: &[PathBuf],
    settings: &Settings,
    output: Output,
) -> Result<Brought> {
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
    let (mut brought, mut progress) = (Brought::default(), Progress::new("Reading", None));
    for file in databases {
        let imported = router.import(
            &session.engine,
            &session.space,
            Source::Path(file),
            |done| progress.set(done.stored),
        )?;
        brought.add(file, &imported, output);
    }
    drop(progress);
    brought.settle(&router, &session)
}

fn digest(session: &Session, router: &Router, transcript: &Path) -> Result<()> {
    let Some((thread, conversation)) = router.threads.get_key_value(&router.last_thread) else {
        return Ok(());
    };
    let space = match &conversation.destination {
        Destination::Space(name) | Destination::Chat { space: name, .. } => {
            session.engine.space(name)?
        }
        Destination::Here => session.space.clone(),
        Destination::Nowhere => return Ok(()),
    };
    let folder = conversation.folder.as_deref().unwrap_or(Path::new(""));
    let is_allowed = |folder: Option<&Path>, time| router.consent.allows(folder, time);
    let activity = Some(Activity::read(
        BufReader::new(File::open(transcript)?),
        folder,
        &is_allowed,
    ));
    let AnySpace::Local(space) = &space else {
        return Ok(());
    };
    heirloom_agents::repeats::learn_from_thread(space, thread)?;
    let mut turn = Turn {
        thread: thread.to_owned(),
        activity,
        ..Turn::default()
    };
    turn.strip_echoes(&private_words(transcript)?);
    turn.store(space)
}

fn private_words(transcript: &Path) -> Result<PrivateWords> {
    let mut private = PrivateWords::default();
    // Few transcripts have the tag, and only those are parsed again.
    let has_tag = |line: Vec<u8>| {
        line.windows(4)
            .any(|start| start.eq_ignore_ascii_case(b"<pri"))
    };
    let lines = BufReader::new(File::open(transcript)?).split(b'\n');
    if lines.map_while(std::result::Result::ok).any(has_tag) {
        let rows = std::fs::read(transcript)?;
        let speech =
            heirloom::transcript::read_speech(&rows, &|_, _| true, &ImportOptions::local());
        for said in speech
            .messages
            .iter()
            .filter(|said| said.role == Role::User)
        {
            private.read(&said.text);
        }
    }
    Ok(private)
}
