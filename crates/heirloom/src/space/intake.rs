//! The common write path. Every memory is checked, cleaned, stored and indexed here.

use std::collections::HashMap;

use heirloom_language::reader::Reader;
use heirloom_language::text::wrapper;

use crate::store::{FactFinder, FileRow, Item, Queue, SpaceDb};
use crate::{Extractor, Kind, Memory, Result, Space, Time, index, limits};

pub(crate) const READING: Queue = Queue {
    kind: "extract",
    model: 0,
};

/// One version of the built-in reader. Stores and exports know it by this name.
pub(crate) const fn built_in_finder(version: u32) -> FactFinder<'static> {
    FactFinder {
        name: "rules",
        version,
        queue: READING,
        reads_facts: true,
    }
}

pub(crate) const PROPOSALS: Queue = Queue {
    kind: "propose",
    model: 0,
};

/// The text as it would be stored: without private and injected parts, and with secrets masked.
pub fn clean_text(text: &str) -> String {
    wrapper::clean(text).trim().to_owned()
}

/// Checks the limits and masks secrets. Nothing is stored, logged or embedded before this.
pub(crate) fn clean(memory: &mut Memory) -> Result<()> {
    limits::text("text", &memory.text)?;
    limits::within("importance", memory.importance, 0.0..=1.0)?;
    limits::tags(&memory.tags)?;
    limits::metadata(&memory.metadata)?;
    let names = [
        ("id", &mut memory.reference),
        ("thread", &mut memory.thread),
        ("speaker", &mut memory.speaker),
        ("agent", &mut memory.agent),
        ("source", &mut memory.source),
        ("author", &mut memory.author),
    ];
    for (field, name) in names {
        limits::name(field, name.as_deref())?;
        name.take_if(|name| name.is_empty());
    }
    memory.text = wrapper::clean(&memory.text);
    if let Some(original) = memory.fact.as_mut().and_then(|fact| fact.original.as_mut()) {
        limits::text("original", original)?;
        *original = wrapper::clean(original);
    }
    for tag in &mut memory.tags {
        *tag = wrapper::clean(tag);
    }
    memory.tags.retain(|tag| !tag.is_empty());
    let mut metadata = std::mem::take(&mut memory.metadata).into();
    wrapper::clean_json(&mut metadata);
    if let serde_json::Value::Object(masked) = metadata {
        memory.metadata = masked;
    }
    Ok(())
}

/// Two clocks may differ by this much.
const CLOCK_SKEW_SECONDS: i64 = 120;
pub(crate) const FUTURE: &str = "its time is in the future, so it is stored as said now; `given_time` in its metadata has that time";

/// Whether the memory's time is after `now`. Notes are exempt, since their time is only their file's.
pub(crate) fn is_from_the_future(memory: &Memory, now: Time) -> bool {
    memory.kind != Kind::Note
        && memory.time.unix_micros() > now.plus_seconds(CLOCK_SKEW_SECONDS).unix_micros()
}

/// Sets a memory's time to now, so that a wrong clock does not order it after all future statements.
pub(crate) fn date_as_recorded(memory: &mut Memory, now: Time) {
    memory
        .metadata
        .insert("given_time".into(), memory.time.to_string().into());
    memory.time = Time::from_unix_micros(memory.recorded_at.unix_micros().min(now.unix_micros()))
        .with_offset_minutes(memory.time.offset_minutes());
    memory.valid_from = memory.time;
}

impl Space {
    /// Stores clean memories whose ids are new, with their keywords and their jobs. Facts go through `insert_facts`.
    pub(crate) fn insert(&self, db: SpaceDb<'_>, memories: Vec<Memory>) -> Result<Vec<Item>> {
        let items = self.insert_unread(db, memories)?;
        if !items.is_empty() {
            self.queue_extraction(db)?;
        }
        Ok(items)
    }

    /// Like `insert`, but queues no fact extraction. The caller queues the items that need it.
    pub(crate) fn insert_unread(
        &self,
        db: SpaceDb<'_>,
        memories: Vec<Memory>,
    ) -> Result<Vec<Item>> {
        if memories.is_empty() {
            return Ok(Vec::new());
        }
        let items = db.insert_items(memories)?;
        self.index(db, &items)?;
        register_notes(db, &items)?;
        Ok(items)
    }

    /// The reader for the engine's embedding model.
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(self.embedder())
    }

    pub(crate) fn queue_extraction(&self, db: SpaceDb<'_>) -> Result<()> {
        db.queue_unread(built_in_finder(self.reader().version()))?;
        self.queue_proposals(db)
    }

    pub(crate) fn queue_proposals(&self, db: SpaceDb<'_>) -> Result<()> {
        match self.options().extractor.as_deref() {
            Some(extractor) => db.queue_unread(finder(&name_of(extractor))),
            None => Ok(()),
        }
    }

    /// Makes stored items findable by keyword now, and by meaning once their jobs are done.
    pub(crate) fn index(&self, db: SpaceDb<'_>, items: &[Item]) -> Result<()> {
        index::add(db, items)?;
        self.refresh_model_choice(db)?;
        super::languages::count_languages(self, db, items)?;
        self.queue_embedding(db)
    }

    pub(crate) fn queue_embedding(&self, db: SpaceDb<'_>) -> Result<()> {
        self.embedder().map_or(Ok(()), |embedder| {
            db.queue_embedding(embedder.id(), self.now())
        })
    }
}

/// The extractor's stored name, which cannot collide with a built-in one.
pub(crate) fn name_of(extractor: &dyn Extractor) -> String {
    format!("extractor {}", extractor.id())
}

pub(crate) fn finder(name: &str) -> FactFinder<'_> {
    FactFinder {
        name,
        version: 1,
        queue: PROPOSALS,
        reads_facts: false,
    }
}

/// Makes the files of notes known, so that notes from an export follow their files too.
fn register_notes(db: SpaceDb<'_>, items: &[Item]) -> Result<()> {
    let notes = items
        .iter()
        .map(|item| &item.memory)
        .filter(|memory| memory.kind == Kind::Note);
    let files: HashMap<&str, &str> = notes
        .filter_map(|note| {
            note.thread
                .as_deref()
                .zip(note.metadata.get("path")?.as_str())
        })
        .collect();
    files.into_iter().try_for_each(|(key, path)| {
        let path = path.replace('\0', "");
        db.save_file(&FileRow {
            key: key.to_owned(),
            path,
            stamp: String::new(),
            digest: None,
            skipped: None,
        })
    })
}
