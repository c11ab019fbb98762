//! `index`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use clap::Args;
use heirloom::{Error, ErrorCode, Indexed, Result};
use notify::{RecursiveMode, Watcher};

use crate::output::{DIM, count, one_line};
use crate::progress::Progress;
use crate::session::Session;

/// The debounce interval: a save or a checkout causes a burst of events.
const QUIET: Duration = Duration::from_millis(200);
const LONGEST_BURST: Duration = Duration::from_secs(5);
const SKIPS_SHOWN: usize = 10;

#[derive(Args)]
pub struct Index {
    /// The folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Keep running, and follow changes as they happen
    #[arg(long)]
    watch: bool,
    /// Exit once everything is searchable by keyword; later commands embed it
    #[arg(long, conflicts_with = "watch")]
    no_wait: bool,
    /// Drop the folder's notes instead; its files are not touched
    #[arg(long, conflicts_with_all = ["watch", "no_wait"])]
    remove: bool,
}

impl Index {
    pub fn run(self, session: &Session) -> Result<()> {
        let (engine, space) = session.local("index")?;
        if self.remove {
            let removed = space.unindex_folder(&self.folder)?;
            let line = format!("Dropped the notes of {}.", count(removed, "file", "files"));
            return session
                .output
                .answer(&serde_json::json!({ "removed": removed }), |_| vec![line]);
        }
        // Watching starts first, so that a change during the first pass is not missed.
        let watching = (self.watch && self.folder.is_dir())
            .then(|| watch(&self.folder, engine.location()))
            .transpose()?;
        session.output.answer(&self.pass(session)?, lines)?;
        let Some((_watcher, changes)) = watching else {
            return Ok(());
        };
        while wait_for_burst(&changes) {
            match self.pass(session) {
                Ok(indexed)
                    if indexed.added + indexed.updated + indexed.renamed + indexed.removed == 0 => {
                }
                Ok(indexed) => session.output.answer(&indexed, lines)?,
                Err(error) if error.code == ErrorCode::Busy => session.output.warn([error]),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn pass(&self, session: &Session) -> Result<Indexed> {
        let mut progress = None;
        let indexed =
            session
                .local("index")?
                .1
                .index_folder(&self.folder, move |done, total| {
                    progress
                        .get_or_insert_with(|| Progress::new("Reading files", Some(total)))
                        .set(done);
                })?;
        if !self.no_wait {
            session.output.warn(session.work_with_progress()?.warnings);
        }
        Ok(indexed)
    }
}

fn watch(folder: &Path, store: String) -> Result<(impl Watcher + use<>, Receiver<()>)> {
    let (sender, changes) = mpsc::sync_channel(1);
    let on_event = move |event: notify::Result<notify::Event>| {
        // Indexing reads the files and writes the store, and must not wake itself.
        let is_store = |path: &PathBuf| path.to_string_lossy().starts_with(&store);
        if !event.is_ok_and(|event| {
            event.kind.is_access() || !event.paths.is_empty() && event.paths.iter().all(is_store)
        }) {
            let _ = sender.try_send(());
        }
    };
    let cannot_watch = |cause: notify::Error| {
        Error::new(
            ErrorCode::Unavailable,
            format!("cannot watch {}: {cause}", folder.display()),
        )
        .with_hint("run `heirloom index` without --watch from time to time")
    };
    let mut watcher = notify::RecommendedWatcher::new(
        on_event,
        notify::Config::default().with_follow_symlinks(false),
    )
    .map_err(cannot_watch)?;
    watcher
        .watch(&folder.canonicalize()?, RecursiveMode::Recursive)
        .map_err(cannot_watch)?;
    Ok((watcher, changes))
}

/// False if the watcher has stopped.
fn wait_for_burst(changes: &Receiver<()>) -> bool {
    let is_watching = changes.recv().is_ok();
    let started = Instant::now();
    while started.elapsed() < LONGEST_BURST && changes.recv_timeout(QUIET).is_ok() {}
    is_watching
}

fn lines(indexed: &Indexed) -> Vec<String> {
    let Indexed {
        added,
        updated,
        renamed,
        removed,
        unchanged,
        ..
    } = indexed;
    let mut lines = vec![format!(
        "Files: {added} added, {updated} updated, {renamed} renamed, {removed} removed, {unchanged} unchanged."
    )];
    if !indexed.skipped.is_empty() {
        let counts: Vec<String> = indexed
            .skipped
            .iter()
            .map(|(reason, count)| format!("{count} {reason}"))
            .collect();
        lines.push(format!("Skipped: {}.", counts.join(", ")));
        let shown = indexed.skipped_files.iter().take(SKIPS_SHOWN);
        lines.extend(shown.map(|file| {
            format!(
                "  {DIM}{} ({}){DIM:#}",
                one_line(&file.path, 200),
                file.reason
            )
        }));
    }
    if indexed
        .skipped
        .contains_key(&heirloom::SkipReason::Encoding)
    {
        lines.push("Save the files that were skipped for their encoding as UTF-8.".to_owned());
    }
    lines
}
