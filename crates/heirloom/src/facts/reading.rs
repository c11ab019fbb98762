//! The job that reads the user's messages for facts, and reads stored facts again. No transaction is open while
//! the model runs.

use std::collections::HashMap;

use heirloom_language::reader::{Reader, Reading, Said, Scope};
use heirloom_language::rules::Statement;

use super::extraction::Finding;
use super::interpret;
use super::promotion::promotion;
use super::role_play::RolePlays;
use crate::space::intake::{READING, built_in_finder};
use crate::space::{Batch, Step};
use crate::store::{Item, SpaceDb, Urgency};
use crate::{EmbedError, Kind, Learned, Memory, Origin, Result, Role, Space, Worked, limits};

/// An item that waits to be read.
struct Unread {
    item: Item,
    /// What the other side said just before.
    previous: Option<String>,
    /// The version of the reader that last read it.
    version: Option<u32>,
}

/// What the reader made of some jobs.
#[derive(Default)]
pub(crate) struct ReadBatch {
    space_id: i64,
    /// The version of the space's reader at the time.
    version: u32,
    pub jobs: Vec<i64>,
    messages: Vec<(Item, Vec<Statement>)>,
    facts: Vec<(Item, Reading)>,
    /// Why the head on words stood in for the model.
    failure: Option<EmbedError>,
}

impl Space {
    pub(crate) fn extract_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        self.extract_next(Urgency::Any, batch, worked)
    }

    pub(crate) fn extract_next(
        &self,
        urgency: Urgency,
        batch: Batch,
        worked: &mut Worked,
    ) -> Result<Step> {
        let finder = built_in_finder(self.reader().version());
        if self.read(|db| db.has_unread(finder))? {
            self.store().write_within(batch.lock_timeout, |db| {
                db.locked_space(self.name())?.queue_unread(finder)
            })?;
        }
        // Jobs are not leased: two workers may read one message, but only the first files what it found.
        let read =
            self.read_jobs(|db| db.next_to_read(READING, urgency, self.now(), batch.jobs))?;
        let count = read.jobs.len();
        if count > 0 {
            self.file(batch.lock_timeout, |db| self.file_batch(db, read, worked))?;
        }
        Ok(if count < batch.jobs {
            Step::Stop
        } else {
            Step::Again
        })
    }

    /// Reads every message that waits, for a caller that needs all the facts.
    pub(crate) fn extract_all(&self) -> Result<()> {
        let batch = Batch {
            jobs: limits::PAGE,
            lock_timeout: self.options().lock_timeout,
        };
        while self.extract_batch(batch, &mut Worked::default())? == Step::Again {}
        Ok(())
    }

    /// Reads these items ahead of any backlog.
    pub(crate) fn extract_now(&self, items: &[i64]) -> Result<()> {
        let read = self.read_jobs(|db| db.jobs_among(READING, items))?;
        if read.jobs.is_empty() {
            return Ok(());
        }
        self.file(self.options().lock_timeout, |db| {
            self.file_batch(db, read, &mut Worked::default())
        })
    }

    /// Reads up to `limit` of the items that wait, and stores nothing.
    pub(crate) fn read_next(&self, limit: usize) -> Result<ReadBatch> {
        self.read_jobs(|db| db.next_to_read(READING, Urgency::Any, self.now(), limit))
    }

    fn read_jobs(&self, choose: impl FnOnce(SpaceDb<'_>) -> Result<Vec<i64>>) -> Result<ReadBatch> {
        let (space_id, jobs, mut unread) = self.read(|db| {
            let jobs = choose(db)?;
            let unread = load(db, &jobs)?;
            Ok((db.id, jobs, unread))
        })?;
        let reader = self.reader();
        unread.retain(|unread| {
            unread
                .version
                .is_none_or(|version| version < reader.version())
        });
        let read = read_with(reader, &unread).or_else(|failure| {
            // A new message must not wait for a model that may never come. One that was read before can.
            unread.retain(|unread| unread.version.is_none());
            let failure = Some(failure);
            read_with(Reader::WORDS, &unread).map(|read| ReadBatch { failure, ..read })
        });
        let mut read = read.unwrap_or_default();
        if read.messages.iter().any(|(_, facts)| !facts.is_empty()) {
            self.read(|db| drop_played(db, &mut read.messages))?;
        }
        Ok(ReadBatch {
            space_id,
            version: reader.version(),
            jobs,
            ..read
        })
    }

    /// Stores what was read, as far as it is still wanted.
    pub(crate) fn file_batch(
        &self,
        db: SpaceDb<'_>,
        read: ReadBatch,
        worked: &mut Worked,
    ) -> Result<()> {
        // Meanwhile the space may have been erased and made again, with other items under these numbers.
        if db.id != read.space_id || read.jobs.is_empty() {
            return Ok(());
        }
        // Or it may have moved to another model, which then reads these items.
        if read.version != self.reader().version() {
            return Ok(());
        }
        let mut current: HashMap<i64, Item> = db
            .items(&read.jobs)?
            .into_iter()
            .map(|item| (item.num, item))
            .collect();
        // An erasure may have changed a text since it was read. Its job stays, so that it is read as it is now.
        let mut jobs = read.jobs;
        let was_read = read
            .messages
            .iter()
            .map(|(item, _)| item)
            .chain(read.facts.iter().map(|(item, _)| item));
        for item in was_read {
            if current
                .get(&item.num)
                .is_some_and(|now| now.memory.text != item.memory.text)
            {
                current.remove(&item.num);
                jobs.retain(|num| *num != item.num);
            }
        }
        let reader = match &read.failure {
            Some(cause) => {
                db.fail_jobs(READING, &jobs, &cause.to_string(), self.now())?;
                worked.fail(
                    jobs.len(),
                    format!("some messages are read by their words only for now: {cause}"),
                );
                Reader::WORDS
            }
            None => {
                let owed = db.finish_jobs(READING, &jobs)?;
                current.retain(|num, _| owed.contains(num));
                worked.done += owed.len() as u64;
                self.reader()
            }
        };
        if read.failure.is_none()
            && let Some(first) = jobs.iter().min()
        {
            for version in reader.better_versions() {
                db.look_again_from(built_in_finder(version), *first)?;
            }
        }
        let mut marked = Vec::new();
        let mut take_current = |item: &Item| {
            current
                .remove(&item.num)
                .inspect(|item| marked.push(item.num))
        };
        let mut findings = Vec::new();
        for (item, statements) in read.messages {
            findings.extend(take_current(&item).map(|source| finding(source, statements, reader)));
        }
        let mut facts = Vec::new();
        for (item, reading) in read.facts {
            if let Some(item) = take_current(&item) {
                facts.push((reclassified(db, &item.memory, &reading)?, item));
            }
        }
        let finder = built_in_finder(reader.version());
        db.mark_read(&marked, finder.name, finder.version)?;
        let mut learned: Learned = self.restate(db, facts)?;
        learned += self.derive(db, findings)?;
        worked.facts += learned;
        Ok(())
    }
}

fn load(db: SpaceDb<'_>, nums: &[i64]) -> Result<Vec<Unread>> {
    if nums.is_empty() {
        return Ok(Vec::new());
    }
    let extractions = db.extractions_of(nums)?;
    let name = built_in_finder(0).name;
    let mut unread = Vec::new();
    for item in db.items(nums)? {
        let is_from_other_side = |before: &Memory| {
            before.role == Role::Assistant || before.speaker != item.memory.speaker
        };
        let previous = db
            .message_before(&item)?
            .map(|before| before.memory)
            .filter(is_from_other_side);
        unread.push(Unread {
            previous: previous
                .filter(|before| before.forgotten_at.is_none())
                .map(|before| before.text),
            version: extractions
                .get(&item.num)
                .and_then(|by| by.get(name))
                .copied(),
            item,
        });
    }
    Ok(unread)
}

fn read_with(reader: Reader<'_>, unread: &[Unread]) -> Result<ReadBatch, EmbedError> {
    let (facts, messages): (Vec<&Unread>, Vec<&Unread>) = unread
        .iter()
        .partition(|unread| unread.item.memory.kind == Kind::Fact);
    let said: Vec<Said<'_>> = messages
        .iter()
        .map(|message| Said {
            utterance: message.item.memory.utterance(),
            previous: message.previous.as_deref(),
            is_at_work: is_at_work(&message.item.memory),
        })
        .collect();
    let texts: Vec<&str> = facts
        .iter()
        .map(|fact| fact.item.memory.as_said())
        .collect();
    let items = |unread: Vec<&Unread>| {
        unread
            .into_iter()
            .map(|unread| unread.item.clone())
            .collect::<Vec<_>>()
    };
    let (statements, readings) = (reader.find_facts(&said)?, reader.read(&texts)?);
    Ok(ReadBatch {
        messages: items(messages).into_iter().zip(statements).collect(),
        facts: items(facts).into_iter().zip(readings).collect(),
        ..ReadBatch::default()
    })
}

/// With a coding agent, "pretend I'm a new user" sets one task, and the rules that follow are meant.
fn drop_played(db: SpaceDb<'_>, messages: &mut [(Item, Vec<Statement>)]) -> Result<()> {
    let mut plays = RolePlays::default();
    for (item, statements) in messages {
        if !statements.is_empty() && !is_at_work(&item.memory) && plays.covers(db, item)? {
            statements.clear();
        }
    }
    Ok(())
}

fn is_at_work(message: &Memory) -> bool {
    matches!(message.agent.as_deref(), Some("claude-code" | "codex"))
}

fn finding(source: Item, statements: Vec<Statement>, reader: Reader<'_>) -> Finding {
    // A reader that does not know the language must not withdraw what another found.
    let is_complete = reader.knows_language_of(&source.memory.text);
    if statements.is_empty() {
        return Finding {
            is_complete,
            ..promotion(source)
        };
    }
    Finding {
        source,
        origin: Origin::Extracted,
        statements,
        is_complete,
    }
}

/// A stored fact's statement with a new reading. Its claims stay, and so does a category that its finder chose.
fn reclassified(db: SpaceDb<'_>, memory: &Memory, reading: &Reading) -> Result<Statement> {
    let analysis = db.analyses(&[memory.id])?.remove(&memory.id);
    let stored = analysis
        .and_then(|(_, analysis)| analysis.statement(memory))
        .unwrap_or_else(|| interpret(memory));
    let (category, was_enduring) = (stored.category, stored.enduring);
    let mut statement = stored.classified(reading);
    match memory.fact.as_ref().map(|fact| fact.origin) {
        Some(Origin::Accepted | Origin::Proposed) => {
            statement.category = category;
            statement.enduring |= was_enduring;
        }
        // What the user told must not begin to fade because a reader changed its mind.
        Some(Origin::Told) => statement.enduring |= was_enduring,
        // Whether a remark about a project lasts is decided with its message, where more is known.
        Some(Origin::Extracted) if statement.scope != Scope::Person => {
            statement.enduring &= was_enduring
        }
        _ => {}
    }
    Ok(statement)
}

/// The facts of a message by its words alone, or else the whole message as one.
pub(super) fn read_or_take_whole(source: Item) -> Finding {
    let said = Said {
        utterance: source.memory.utterance(),
        previous: None,
        is_at_work: false,
    };
    let mut statements = Reader::WORDS
        .find_facts(&[said])
        .unwrap_or_default()
        .concat();
    let mut origin = Origin::Extracted;
    if statements.is_empty() {
        statements.push(interpret(&source.memory));
        origin = Origin::Promoted;
    }
    Finding {
        source,
        origin,
        statements,
        is_complete: false,
    }
}
