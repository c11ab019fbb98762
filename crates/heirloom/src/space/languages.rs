//! Which languages a space's user writes, and which embedding model the space therefore uses.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU8, Ordering};

use heirloom_language::languages::{Detected, Language, detect_own_prose};

use crate::model::MOVED_TAG;
use crate::store::{Item, SpaceDb, View};
use crate::{Embedder, Filter, Kind, Memory, Origin, Result, Role, Space};

/// The prefix of the counters of messages per language code. A repair recomputes them.
const MESSAGES_IN: &str = "indexed language ";
const ENGLISH: &str = "en";
/// A counter with that prefix that is 1 once the space's messages have been counted. Older stores lack it.
const COUNTED: &str = "counted";
/// A counter with that prefix that rises with each non-English message, and falls by one with each English one.
const STREAK: &str = "streak";
const STREAK_STEP: i64 = 4;
/// Three messages in close succession reach this, and so does a lasting share of more than a fifth.
const LONG_STREAK: i64 = 10;
/// How many of the latest memories are sampled in a space that has not been counted.
const SAMPLE: usize = 500;
/// The counter that is 1 once a space uses the multilingual model.
pub(crate) const MULTILINGUAL: &str = "multilingual";

/// How many of a space's messages are in each language.
#[derive(Default)]
pub(crate) struct LanguageCounts(BTreeMap<String, i64>);

impl LanguageCounts {
    pub fn read(db: SpaceDb<'_>) -> Result<Self> {
        let counters = db.counters_starting_with(MESSAGES_IN)?;
        Ok(Self(counters.into_iter().collect()))
    }

    pub fn is_counted(&self) -> bool {
        self.get(COUNTED) > 0
    }

    /// The languages other than English that have a tenth of the messages or more.
    pub fn usual(&self) -> impl Iterator<Item = Language> {
        let total = self.others() + self.get(ENGLISH);
        Language::all().filter(move |language| 10 * self.get(language.code()) >= total.max(1))
    }

    pub fn is_mostly_other(&self) -> bool {
        self.others() > self.get(ENGLISH)
    }

    /// Whether the user writes another language than English, and not only a stray sentence of it.
    pub fn needs_multilingual(&self) -> bool {
        self.is_mostly_other() || self.get(STREAK) >= LONG_STREAK
    }

    fn others(&self) -> i64 {
        Language::all().map(|other| self.get(other.code())).sum()
    }

    fn get(&self, name: &str) -> i64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    fn add(&mut self, detected: Detected) {
        let (code, step) = match detected {
            Detected::English => (ENGLISH, -1),
            Detected::Clear(language) => (language.code(), STREAK_STEP),
            Detected::Likely(_) | Detected::Unknown => return,
        };
        *self.0.entry(code.to_owned()).or_default() += 1;
        let streak = self.0.entry(STREAK.to_owned()).or_default();
        if *streak < LONG_STREAK {
            *streak = (*streak + step).max(0);
        }
    }
}

/// Counts the languages of newly stored items or, the first time, those of the space's latest.
pub(crate) fn count_languages(space: &Space, db: SpaceDb<'_>, new: &[Item]) -> Result<()> {
    let before = LanguageCounts::read(db)?;
    let mut counts = LanguageCounts(before.0.clone());
    let mut latest = Vec::new();
    if !before.is_counted() {
        let view = View::new(space.now(), None, &Filter::default());
        latest = db.newest_items(&view, None, SAMPLE)?;
        latest.retain(|old| new.iter().all(|item| item.num != old.num));
        latest.reverse();
        counts.0.insert(COUNTED.to_owned(), 1);
    }
    for item in latest.iter().chain(new) {
        if is_own_words(&item.memory) {
            counts.add(detect_own_prose(item.memory.as_said()));
        }
    }
    for (name, count) in &counts.0 {
        let change = count - before.get(name);
        if change != 0 {
            db.add_to_counter(&format!("{MESSAGES_IN}{name}"), change)?;
        }
    }
    Ok(())
}

/// A fact that was found in one of the space's messages would count that message twice.
fn is_own_words(memory: &Memory) -> bool {
    let is_told = |memory: &Memory| {
        let origin = memory.fact.as_ref().map(|fact| fact.origin);
        origin == Some(Origin::Told) || memory.tags.iter().any(|tag| tag == MOVED_TAG)
    };
    memory.role == Role::User && (memory.kind == Kind::Episode || is_told(memory))
}

/// Whether a space used the multilingual model in its handle's last transaction.
#[derive(Default)]
pub(super) struct ModelChoice(AtomicU8);

impl ModelChoice {
    const USUAL: u8 = 1;
    const MULTILINGUAL: u8 = 2;

    fn get(&self) -> Option<bool> {
        match self.0.load(Ordering::Relaxed) {
            Self::USUAL => Some(false),
            Self::MULTILINGUAL => Some(true),
            _ => None,
        }
    }

    fn set(&self, is_multilingual: bool) {
        let choice = if is_multilingual {
            Self::MULTILINGUAL
        } else {
            Self::USUAL
        };
        self.0.store(choice, Ordering::Relaxed);
    }
}

impl Space {
    /// The embedding model of this space.
    pub(crate) fn embedder(&self) -> Option<&dyn Embedder> {
        let options = self.options();
        if options.multilingual_embedder.is_some() && self.is_multilingual() {
            return options.multilingual_embedder.as_deref();
        }
        options.embedder.as_deref()
    }

    pub(crate) fn is_multilingual(&self) -> bool {
        if self.model_choice.get().is_none() {
            // If the store cannot be read, the caller's own transaction reports it.
            let _ = self.read(|_| Ok(()));
        }
        self.model_choice.get().unwrap_or(false)
    }

    /// Runs at the start of each transaction, since another process may have switched the space's model.
    pub(crate) fn refresh_model_choice<'a>(&self, db: SpaceDb<'a>) -> Result<SpaceDb<'a>> {
        let can_move = self.options().multilingual_embedder.is_some();
        self.model_choice
            .set(can_move && db.counter(MULTILINGUAL)? > 0);
        Ok(db)
    }

    /// The multilingual model, if the space needs it and does not use it yet.
    pub(crate) fn awaited_model(&self, db: SpaceDb<'_>) -> Result<Option<&dyn Embedder>> {
        let Some(model) = self.options().multilingual_embedder.as_deref() else {
            return Ok(None);
        };
        if self.is_multilingual() || !LanguageCounts::read(db)?.needs_multilingual() {
            return Ok(None);
        }
        Ok(Some(model))
    }

    /// What a reply says while the space waits for the multilingual model.
    pub(crate) fn language_warning(&self, db: SpaceDb<'_>) -> Result<Option<String>> {
        Ok(self.awaited_model(db)?.map(|model| {
            format!(
                "{UNREAD_LANGUAGE} until the space has moved to {}; `heirloom sleep` does that",
                model.id()
            )
        }))
    }
}

pub(crate) const UNREAD_LANGUAGE: &str =
    "text in another language than English is found by keyword, but not read for facts or meaning";
