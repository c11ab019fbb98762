//! Captures on their way to the store. Each is written here first, masked, so that no fault of the store loses it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use heirloom::agents::Turn;
use heirloom::{Engine, Error, ErrorCode, Result, Time};
use serde::{Deserialize, Serialize};

use super::faults;
use super::files::{self, StoreFolder};
use crate::project::{Homes, Project};

const WAITING: &str = "json";
const REFUSED: &str = "refused";
/// No hook lives this long, so a half-written file that does was left by one that was stopped.
const ABANDONED_AFTER: Duration = Duration::from_secs(15 * 60);

#[derive(Serialize, Deserialize)]
pub struct Capture {
    pub homes: Homes,
    /// Where the conversation began.
    pub folder: PathBuf,
    pub turn: Turn,
}

pub struct Spool(PathBuf);

impl Spool {
    pub fn of(store: &StoreFolder) -> Self {
        Self(store.join("spool"))
    }

    /// Captures are stored in the order of their times.
    pub fn add(&self, time: Time, capture: &Capture) -> Result<()> {
        files::write_json_durably(&self.file(time, &capture.turn.thread), capture)
    }

    /// Takes a capture back, unless it has been stored.
    pub fn withdraw(&self, time: Time, thread: &str) {
        let _ = fs::remove_file(self.file(time, thread));
    }

    pub fn waiting(&self) -> Vec<PathBuf> {
        self.files(WAITING)
    }

    /// Captures that the store will never take.
    pub fn refused(&self) -> Vec<PathBuf> {
        self.files(REFUSED)
    }

    pub fn drop_abandoned(&self) {
        let is_abandoned = |file: &&PathBuf| file.extension().is_none() && files::is_older_than(file, ABANDONED_AFTER);
        for file in files::listed(&self.0).iter().filter(is_abandoned) {
            let _ = fs::remove_file(file);
        }
    }

    fn file(&self, time: Time, thread: &str) -> PathBuf {
        let thread = crate::project::fingerprint(thread.as_bytes());
        self.0.join(format!("{:020}-{thread}.{WAITING}", time.unix_micros()))
    }

    fn files(&self, ending: &str) -> Vec<PathBuf> {
        let mut files = files::listed(&self.0);
        files.retain(|file| file.extension().is_some_and(|found| found == ending));
        files
    }
}

/// Stores captures until none is left or time is up. Storing one twice adds nothing, so this needs no lock.
pub fn drain(engine: &Engine, captures: &[PathBuf], until: Option<Instant>) -> Result<()> {
    for file in captures.iter().take_while(|_| until.is_none_or(|until| Instant::now() < until)) {
        match store(engine, file) {
            Ok(()) => drop(fs::remove_file(file)),
            Err(error) if matches!(error.code, ErrorCode::InvalidInput | ErrorCode::TooLarge) => {
                faults::note(format_args!("a capture cannot be stored: {error}"));
                fs::rename(file, file.with_extension(REFUSED))?;
            }
            Err(error) => return Err(Error::new(error.code, format!("captures are waiting: {error}"))),
        }
    }
    Ok(())
}

fn store(engine: &Engine, file: &Path) -> Result<()> {
    // Another process may have been quicker.
    let Some(Capture { mut homes, folder, turn }) = files::read_json(file)? else { return Ok(()) };
    // An agent may add a remote in the middle of a turn.
    let project = Project::of(&folder);
    if homes.personal.is_some() && project.remote.is_some() {
        project.follow_new_remote(engine)?;
        homes.main = project.space();
    }
    let space = engine.space(&homes.main)?;
    space.record_turn(&turn)?;
    homes.personal.map_or(Ok(()), |personal| space.move_personal_facts(&personal).map(drop))
}
