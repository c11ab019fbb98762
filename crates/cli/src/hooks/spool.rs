//! Captures on their way to the store. Each is written here first, masked, so that no fault of the store loses it.
//!
//! For an encrypted store they are sealed, to a public key that is kept beside the spool. So a hook that cannot
//! get the store's key neither loses a capture nor leaves it readable.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use heirloom::{Engine, Error, ErrorCode, Key, Result, Time};
use heirloom_agents::Turn;
use serde::{Deserialize, Serialize};

use super::faults;
use super::files::{self, StoreFolder};
use super::seal::{Recipient, Sealed};
use crate::project::{Homes, Project};
use crate::settings::Settings;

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

#[derive(Deserialize)]
#[serde(untagged)]
enum Spooled {
    Sealed(Sealed),
    Plain(Box<Capture>),
}

pub struct Spool {
    folder: PathBuf,
    /// Exists while the store is known to be encrypted.
    recipient: PathBuf,
    key: Result<Option<Key>>,
}

impl Spool {
    pub fn of(store: &StoreFolder) -> Self {
        Self {
            folder: store.join("spool"),
            recipient: store.join("public-key"),
            key: store.key.clone(),
        }
    }

    /// Captures are stored in the order of their times.
    pub fn add(&self, time: Time, capture: &Capture) -> Result<()> {
        let file = self.file(time, &capture.turn.thread);
        let named = || self.key.clone()?.as_ref().map(Recipient::of).transpose();
        match files::read_json(&self.recipient)?.map_or_else(named, |known| Ok(Some(known)))? {
            Some(recipient) => files::write_json_durably(&file, &recipient.seal(capture)?),
            None => files::write_json_durably(&file, capture),
        }
    }

    /// Whether it would seal captures as a store with this key, or without one, needs them.
    pub fn follows(&self, key: Option<&Key>) -> bool {
        files::read_json(&self.recipient) == key.map(Recipient::of).transpose()
    }

    /// Only for a key that has opened the store: what is sealed to a mistyped one is lost.
    pub fn follow(&self, key: Option<&Key>) -> Result<()> {
        match key {
            _ if self.follows(key) => Ok(()),
            Some(key) => files::write_json_durably(&self.recipient, &Recipient::of(key)?),
            None => Ok(fs::remove_file(&self.recipient)?),
        }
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
        let is_abandoned = |file: &&PathBuf| {
            file.extension().is_none() && files::is_older_than(file, ABANDONED_AFTER)
        };
        for file in files::listed(&self.folder).iter().filter(is_abandoned) {
            let _ = fs::remove_file(file);
        }
    }

    fn file(&self, time: Time, thread: &str) -> PathBuf {
        let thread = crate::project::fingerprint(thread.as_bytes());
        self.folder
            .join(format!("{:020}-{thread}.{WAITING}", time.unix_micros()))
    }

    fn files(&self, ending: &str) -> Vec<PathBuf> {
        let mut files = files::listed(&self.folder);
        files.retain(|file| file.extension().is_some_and(|found| found == ending));
        files
    }
}

/// Stores captures until none is left or time is up. Storing one twice adds nothing, so this needs no lock.
pub fn drain(
    engine: &Engine,
    settings: &Settings,
    captures: &[PathBuf],
    until: Option<Instant>,
) -> Result<()> {
    let key = settings.key()?;
    for file in captures
        .iter()
        .take_while(|_| until.is_none_or(|until| Instant::now() < until))
    {
        match store(engine, key.as_ref(), file) {
            Ok(()) => drop(fs::remove_file(file)),
            Err(error) if matches!(error.code, ErrorCode::InvalidInput | ErrorCode::TooLarge) => {
                faults::note(format_args!("a capture cannot be stored: {error}"));
                fs::rename(file, file.with_extension(REFUSED))?;
            }
            Err(error) => {
                return Err(Error::new(
                    error.code,
                    format!("captures are waiting: {error}"),
                ));
            }
        }
    }
    Ok(())
}

fn store(engine: &Engine, key: Option<&Key>, file: &Path) -> Result<()> {
    let Capture {
        mut homes,
        folder,
        turn,
    } = match files::read_json(file)? {
        Some(Spooled::Sealed(sealed)) => sealed.open(key)?,
        Some(Spooled::Plain(capture)) => *capture,
        // Another process was quicker.
        None => return Ok(()),
    };
    // An agent may add a remote in the middle of a turn.
    let project = Project::of(&folder);
    if homes.personal.is_some() && project.remote.is_some() {
        project.follow_new_remote(engine)?;
        homes.main = project.space();
    }
    let space = engine.space(&homes.main)?;
    turn.store(&space)?;
    homes.personal.map_or(Ok(()), |personal| {
        space.move_personal_facts(&personal).map(drop)
    })
}
