//! What hooks know of a conversation. It holds ids and times but no text, so erasing need not reach it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use heirloom::{Id, Result, Time};
use heirloom_language::text::PrivateWords;
use serde::{Deserialize, Serialize};

use crate::files::{self, StoreFolder};
use crate::project::fingerprint;

const KEPT_TURNS: usize = 20;
const KEPT_GIVEN: usize = 500;
const KEPT_SCHEDULED: usize = 50;
/// A host may cut a scheduled prompt short when it lists it.
const SCHEDULED_CHARACTERS: usize = 200;
/// An interrupted turn has no end, so after this long it no longer counts as under way.
const LONGEST_TURN: Duration = Duration::from_secs(12 * 60 * 60);
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Clone, Serialize, Deserialize)]
pub struct Thread {
    pub id: String,
    pub agent: String,
    /// Where it began. That decides its project, wherever the agent goes later.
    pub folder: PathBuf,
    /// The model still has what was said since.
    pub compacted_at: Option<Time>,
    /// The memories that the model still has.
    pub given: Vec<Id>,
    /// What prompts were given from the local store since a turn last ended.
    #[serde(default)]
    pub uncounted: Vec<Given>,
    /// How much of the transcript has been dealt with, in bytes.
    pub read_to: u64,
    pub turns: Vec<TurnLog>,
    /// The assistant may repeat them in any later turn.
    #[serde(default)]
    pub private: PrivateWords,
    /// The agent has been given a prompt, and has not finished its reply.
    #[serde(default)]
    pub is_answering: bool,
    scheduled: Vec<String>,
}

/// What became of a prompt, or of the start of a conversation.
#[derive(Clone, Serialize, Deserialize)]
pub struct TurnLog {
    pub id: String,
    pub time: Time,
    pub kind: TurnKind,
    pub given: Vec<Given>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnKind {
    Start,
    Captured,
    /// The host wrote the prompt.
    Machine,
    /// Capture was paused, or the folder is excluded.
    Withheld,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Given {
    pub id: Id,
    pub space: String,
    pub is_on_server: bool,
    /// It was given with its answer, or with the request that it answers.
    #[serde(default)]
    pub is_in_exchange: bool,
}

impl Thread {
    pub fn new(id: &str, agent: &str, folder: PathBuf) -> Self {
        let id = id.to_owned();
        let agent = agent.to_owned();
        Self {
            id,
            agent,
            folder,
            compacted_at: None,
            given: vec![],
            uncounted: vec![],
            read_to: 0,
            turns: vec![],
            private: PrivateWords::default(),
            is_answering: false,
            scheduled: vec![],
        }
    }

    /// A damaged file is as good as none.
    pub fn load(store: &StoreFolder, id: &str) -> Option<Self> {
        files::read_json(&file(store, id)).ok().flatten()
    }

    /// The one with the latest turn comes first.
    pub fn all(store: &StoreFolder) -> Vec<Self> {
        let read = |file: &PathBuf| files::read_json::<Self>(file).ok().flatten();
        let mut threads: Vec<Self> = files::listed(&store.join("threads"))
            .iter()
            .filter_map(read)
            .collect();
        threads.sort_by_key(|thread| {
            std::cmp::Reverse(thread.turns.last().map(|turn| turn.time.unix_micros()))
        });
        threads
    }

    /// The private words of every conversation with a turn under way. A tool's call does not say which one it is from.
    pub fn private_words_in_use(store: &StoreFolder) -> PrivateWords {
        let mut words = PrivateWords::default();
        for file in files::listed(&store.join("threads")) {
            if !files::is_older_than(&file, LONGEST_TURN)
                && let Ok(Some(thread)) = files::read_json::<Self>(&file)
                && thread.is_answering
            {
                words.extend(thread.private.hashes());
            }
        }
        words
    }

    pub fn save(&mut self, store: &StoreFolder) -> Result<()> {
        keep_last(&mut self.turns, KEPT_TURNS);
        keep_last(&mut self.given, KEPT_GIVEN);
        keep_last(&mut self.uncounted, KEPT_GIVEN);
        keep_last(&mut self.scheduled, KEPT_SCHEDULED);
        files::write_json(&file(store, &self.id), self)
    }

    /// Whether the model has yet to be reminded of a rule. Tool calls run side by side, so each reminder is a file.
    pub fn claim_reminder(
        &self,
        store: &StoreFolder,
        subagent: Option<&str>,
        rule: Id,
    ) -> Result<bool> {
        let name = format!("{} {subagent:?} {:?} {rule}", self.id, self.compacted_at);
        let file = store.join("reminders").join(fingerprint(name.as_bytes()));
        Ok(!file.exists()
            && files::new_file_beside(&file)?
                .persist_noclobber(file)
                .is_ok())
    }

    pub fn drop_old(store: &StoreFolder) {
        let threads = files::listed(&store.join("threads"));
        let reminders = files::listed(&store.join("reminders"));
        for file in threads
            .iter()
            .chain(&reminders)
            .filter(|file| files::is_older_than(file, LIFETIME))
        {
            let _ = std::fs::remove_file(file);
        }
    }

    /// Compaction can start a conversation again in the middle of a turn.
    pub fn last_prompt(&mut self) -> Option<&mut TurnLog> {
        self.turns
            .iter_mut()
            .rfind(|turn| turn.kind != TurnKind::Start)
    }

    pub fn skip_to_end_of(&mut self, transcript: Option<&Path>) {
        self.read_to = transcript
            .and_then(|file| file.metadata().ok())
            .map_or(0, |file| file.len());
    }

    /// When it comes, a scheduled prompt looks just like one that was typed.
    pub fn expect_scheduled(&mut self, prompt: &str) {
        if !self.is_scheduled(prompt) {
            self.scheduled.push(short_hash(prompt));
        }
    }

    pub fn is_scheduled(&self, prompt: &str) -> bool {
        self.scheduled.contains(&short_hash(prompt))
    }
}

fn file(store: &StoreFolder, id: &str) -> PathBuf {
    store.join("threads").join(fingerprint(id.as_bytes()))
}

/// Too short to confirm a guess at the text with any certainty.
fn short_hash(prompt: &str) -> String {
    fingerprint(
        prompt
            .trim()
            .chars()
            .take(SCHEDULED_CHARACTERS)
            .collect::<String>()
            .as_bytes(),
    )[..6]
        .to_owned()
}

fn keep_last<T>(list: &mut Vec<T>, count: usize) {
    list.drain(..list.len().saturating_sub(count));
}
