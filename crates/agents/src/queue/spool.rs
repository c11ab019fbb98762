//! Captures on their way to the store. Each is written here first, masked, so that no fault of the store loses it.
//!
//! For an encrypted store they are sealed, to a public key that is kept beside the spool. So a hook that cannot
//! get the store's key neither loses a capture nor leaves it readable.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use heirloom::{Engine, Key, Result, Time};
use heirloom_language::text::{required_terms, terms};
use serde::{Deserialize, Serialize};

use super::seal::{Recipient, Sealed};
use super::{Queue, drain, still_waiting};
use crate::files::{self, StoreFolder};
use crate::project::fingerprint;
use crate::{Project, Spaces, Turn};

#[derive(Serialize, Deserialize)]
pub struct Capture {
    #[serde(alias = "homes")]
    pub spaces: Spaces,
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
    pub queue: Queue,
    /// Exists while the store is known to be encrypted.
    recipient: PathBuf,
    key: Result<Option<Key>>,
}

impl Spool {
    pub fn of(store: &StoreFolder) -> Self {
        Self {
            queue: Queue(store.join("spool")),
            recipient: store.join("public-key"),
            key: store.key.clone(),
        }
    }

    /// Captures are stored in the order of their times.
    pub fn add(&self, time: Time, capture: &Capture) -> Result<()> {
        let name = entry_name(time, &capture.turn.thread);
        let named = || self.key.clone()?.as_ref().map(Recipient::of).transpose();
        match files::read_json(&self.recipient)?.map_or_else(named, |known| Ok(Some(known)))? {
            Some(recipient) => self.queue.add(&name, &recipient.seal(capture)?),
            None => self.queue.add(&name, capture),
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

    /// Deletes the captures that the store has refused and that hold all of these words, and returns how many.
    pub fn erase_refused_about(&self, words: &str) -> Result<usize> {
        let wanted = required_terms(words);
        let mut count = 0;
        for file in self.queue.refused() {
            let text = String::from_utf8_lossy(&fs::read(&file)?).replace("\\n", " ");
            let held = terms(&text).into_iter().map(|term| term.text).collect();
            if wanted.is_subset(&held) {
                fs::remove_file(file)?;
                count += 1;
            }
        }
        Ok(count)
    }

    /// Takes a capture back, unless it has been stored.
    pub fn withdraw(&self, time: Time, thread: &str) {
        let _ = fs::remove_file(self.queue.file(&entry_name(time, thread)));
    }
}

fn entry_name(time: Time, thread: &str) -> String {
    format!(
        "{:020}-{}",
        time.unix_micros(),
        fingerprint(thread.as_bytes())
    )
}

/// Stores the captures in these files of a spool, until none is left or time is up.
pub fn store_captures(
    engine: &Engine,
    store: &StoreFolder,
    files: &[PathBuf],
    until: Option<Instant>,
) -> Result<()> {
    let key = store.key.clone()?;
    let deliver = |spooled| {
        match spooled {
            Spooled::Sealed(sealed) => sealed.open(key.as_ref())?.store(engine)?,
            Spooled::Plain(capture) => capture.store(engine)?,
        }
        Ok(true)
    };
    drain(files, until, deliver).map_err(still_waiting)
}

impl Capture {
    fn store(mut self, engine: &Engine) -> Result<()> {
        // The project may have got another name meanwhile, or another project may have taken the folder.
        let project = Project::of(&self.folder);
        let had_no_remote = self.spaces.main
            == Project {
                remote: None,
                ..project.clone()
            }
            .space();
        let was_renamed = project.related_spaces().contains(&self.spaces.main);
        if self.spaces.personal.is_some() && (had_no_remote || was_renamed) {
            project.adopt_earlier_spaces(engine)?;
            self.spaces.main = project.space();
        }
        let space = engine
            .space(&self.spaces.main)?
            .routing_to(self.spaces.personal.as_deref());
        self.turn.store(&space)?;
        // This takes any that another process filed without knowing the personal space.
        if let Some(personal) = &self.spaces.personal {
            space.move_personal_facts(personal)?;
        }
        Ok(())
    }
}
