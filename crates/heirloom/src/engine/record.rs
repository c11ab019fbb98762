//! Recording messages, each once.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use heirloom_language::text::PrivateWords;
use serde::{Deserialize, Serialize};

use super::chat::{ResentThread, find_resent};
use crate::lineage::{self, Arrival};
use crate::space::intake;
use crate::store::{Alias, SpaceDb};
use crate::{Id, Kind, Memory, Message, Result, Role, Space, limits};

/// What became of some messages.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Recorded {
    /// How many were new.
    pub stored: u64,
    /// How many the space already had.
    pub duplicates: u64,
    /// How many came with a known id and a new text, which took the old one's place.
    #[serde(default)]
    pub edited: u64,
    /// How many said nothing, or had been erased.
    pub skipped: u64,
    /// For each message in order, the id that it is stored under, or null if it was skipped.
    pub ids: Vec<Option<Id>>,
    /// What the caller should know, such as an id that came again with another text.
    pub warnings: Vec<String>,
}

/// A clean message that may or may not be new.
pub(super) struct Incoming {
    pub memory: Memory,
    arrival: Arrival,
    /// It was dated in the future.
    pub was_redated: bool,
    /// It is a live write with neither id nor time, so it is new whatever it says.
    pub is_new: bool,
}

/// What became of one message.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum WriteOutcome {
    Stored(Id),
    Duplicate(Id),
    Edited(Id),
    /// Its thread and id are taken by another text, which stays.
    Clash(Id),
    Skipped,
    /// An exported tombstone or entity alias, which was applied.
    Noted,
}

pub(super) const CLASH: &str = "its id is already stored in this thread with another text, which was kept; \
    if it is a different message, give it another id or thread";

/// The state that is carried from one message of a call or file to the next.
#[derive(Default)]
pub(super) struct Occurrences {
    /// How often each message without an id has come, since saying "yes" twice is two messages.
    counts: HashMap<Id, u32>,
    /// What the user has marked as private, by thread.
    private: HashMap<Option<String>, PrivateWords>,
}

impl Occurrences {
    /// Notes a user's private words, and drops their repetition from anyone else's message.
    fn strip_echoes(&mut self, message: &mut Message) {
        let mut private = self.private.remove(&message.thread).unwrap_or_default();
        if message.role == Role::User {
            private.read(&message.text);
        } else if let Cow::Owned(text) = private.strip_echoes(&message.text) {
            message.text = text;
        }
        if !private.is_empty() {
            self.private.insert(message.thread.clone(), private);
        }
    }
}

impl Space {
    /// Records messages: all of them or, on an error, none.
    ///
    /// They are durable and found by keyword when this returns. [`Space::work`] embeds them.
    ///
    /// A message that has a stored one's thread and id, and another text, is an edit. [`Space::history`] has the old text.
    pub fn record(&self, messages: &[Message]) -> Result<Recorded> {
        limits::at_most("messages", messages.len(), limits::BATCH, "messages")?;
        self.record_items(messages, &Vec::from_iter(0..messages.len()), None)
    }

    /// Errors and warnings name a message by its entry in `positions`. Those of `resent_thread` may be stored already.
    pub(super) fn record_items(
        &self,
        messages: &[Message],
        positions: &[usize],
        resent_thread: Option<&ResentThread>,
    ) -> Result<Recorded> {
        let mut occurrences = self.private_words_before(messages)?;
        let mut recorded = Recorded::default();
        let mut incoming = Vec::new();
        for (&index, message) in positions.iter().zip(messages) {
            let prepared = self.prepare_live(message.clone(), &mut occurrences);
            let prepared = prepared.map_err(|error| error.inside("messages", index))?;
            if prepared.was_redated {
                recorded
                    .warnings
                    .push(format!("messages[{index}]: {}", intake::FUTURE));
            }
            incoming.push(prepared);
        }
        let outcomes = self.write(|db| {
            for (thread, private) in &occurrences.private {
                db.insert_private_words(&self.conversation(thread), private.hashes(), self.now())?;
            }
            if let Some(thread) = resent_thread {
                find_resent(db, thread, &mut incoming)?;
            }
            self.store_or_edit(db, incoming)
        })?;
        for (index, outcome) in positions.iter().zip(outcomes) {
            let (count, id) = match outcome {
                WriteOutcome::Stored(id) => (&mut recorded.stored, Some(id)),
                WriteOutcome::Duplicate(id) | WriteOutcome::Clash(id) => {
                    (&mut recorded.duplicates, Some(id))
                }
                WriteOutcome::Edited(id) => (&mut recorded.edited, Some(id)),
                WriteOutcome::Skipped | WriteOutcome::Noted => (&mut recorded.skipped, None),
            };
            *count += 1;
            recorded.ids.push(id);
            if matches!(outcome, WriteOutcome::Clash(_)) {
                recorded
                    .warnings
                    .push(format!("messages[{index}]: {CLASH}"));
            }
        }
        // The messages are stored, so a failure to read is no failure of the call.
        let warning = self.read(|db| self.language_warning(db));
        recorded.warnings.extend(warning.ok().flatten());
        Ok(recorded)
    }

    /// What earlier calls marked as private, in the threads that these messages reply in.
    fn private_words_before(&self, messages: &[Message]) -> Result<Occurrences> {
        let replies = messages.iter().filter(|message| message.role != Role::User);
        let threads: HashSet<&Option<String>> = replies.map(|reply| &reply.thread).collect();
        let mut occurrences = Occurrences::default();
        if threads.is_empty() {
            return Ok(occurrences);
        }
        self.read(|db| {
            for thread in threads {
                let hashes = db.private_words(&self.conversation(thread))?;
                occurrences
                    .private
                    .entry(thread.clone())
                    .or_default()
                    .extend(hashes);
            }
            Ok(occurrences)
        })
    }

    /// One person's messages without a thread count as one conversation.
    fn conversation(&self, thread: &Option<String>) -> String {
        thread
            .clone()
            .unwrap_or_else(|| format!("by {}", self.author().unwrap_or_default()))
    }

    /// Prepares a message that is recorded as it is said.
    pub(super) fn prepare_live(
        &self,
        message: Message,
        occurrences: &mut Occurrences,
    ) -> Result<Incoming> {
        let mut incoming = self.prepare(message, occurrences)?;
        match incoming.arrival {
            Arrival::Undated => incoming.is_new = incoming.memory.reference.is_none(),
            _ => incoming.arrival = Arrival::Dated,
        }
        Ok(incoming)
    }

    /// Prepares a message of a file, which gets the same id each time that the file is imported.
    pub(super) fn prepare(
        &self,
        mut message: Message,
        occurrences: &mut Occurrences,
    ) -> Result<Incoming> {
        limits::text("text", &message.text)?;
        occurrences.strip_echoes(&mut message);
        let time = message.time;
        let mut memory = Memory::of_message(Id::UNSET, Kind::Episode, message, self.now());
        memory.author.clone_from(&self.author);
        intake::clean(&mut memory)?;
        memory.id = match &memory.reference {
            Some(reference) => Id::derive(&[
                "episode",
                memory.thread.as_deref().unwrap_or_default(),
                reference,
            ]),
            None => {
                // With no time and no speaker, only the token tells two people's "I" apart.
                let occasion = match (time, self.author()) {
                    (Some(time), _) => time.unix_micros().to_string(),
                    (None, Some(name)) if memory.speaker.is_none() => format!("by {name}"),
                    _ => String::new(),
                };
                let key = Id::derive(&[&memory.wording().to_string(), &occasion]);
                let occurrence = occurrences.counts.entry(key).or_default();
                *occurrence += 1;
                Id::derive(&["unnamed episode", &key.to_string(), &occurrence.to_string()])
            }
        };
        let was_redated = intake::is_from_the_future(&memory, self.now());
        if was_redated {
            intake::date_as_recorded(&mut memory, self.now());
        }
        let arrival = match (time, &memory.source) {
            (None, _) => Arrival::Undated,
            (Some(_), None) => Arrival::Dated,
            (Some(_), Some(_)) => Arrival::Transcript,
        };
        Ok(Incoming {
            memory,
            arrival,
            was_redated,
            is_new: false,
        })
    }

    pub(super) fn store_messages(
        &self,
        db: SpaceDb<'_>,
        mut incoming: Vec<Incoming>,
    ) -> Result<Vec<WriteOutcome>> {
        self.attribute_all(db, incoming.iter_mut().map(|it| &mut it.memory))?;
        for message in incoming.iter_mut().filter(|message| message.is_new) {
            message.memory.id = self.told_id(db, &message.memory)?;
        }
        let mut arriving: Vec<_> = incoming
            .iter_mut()
            .map(|it| (&mut it.memory, it.arrival))
            .collect();
        let shortened = lineage::keep_erased_out(db, &mut arriving)?;
        let mut known = StoredMessages::load(db, &incoming)?;
        let mut outcomes = Vec::new();
        let mut fresh = Vec::new();
        for (message, was_shortened) in incoming.into_iter().zip(shortened) {
            // A duplicate from another source is looked up in the store, so insert the earlier messages first.
            if fresh
                .last()
                .is_some_and(|last: &Memory| last.source != message.memory.source)
            {
                self.insert(db, std::mem::take(&mut fresh))?;
            }
            let outcome = match known.decide(db, &message)? {
                // The stored one differs because it has lost the erased words.
                WriteOutcome::Clash(id)
                    if was_shortened || known.is_shortened(id, message.arrival) =>
                {
                    WriteOutcome::Duplicate(id)
                }
                WriteOutcome::Skipped
                    if was_shortened && known.stored.contains_key(&message.memory.id) =>
                {
                    WriteOutcome::Duplicate(message.memory.id)
                }
                outcome => outcome,
            };
            if matches!(outcome, WriteOutcome::Stored(_)) {
                fresh.push(message.memory);
            }
            outcomes.push(outcome);
        }
        self.insert(db, fresh)?;
        Ok(outcomes)
    }
}

/// What the space knows of a batch of messages, read in a few queries.
struct StoredMessages {
    /// The wording stored under each id.
    stored: HashMap<Id, Id>,
    /// Those of them that have lost words to an erasure.
    shortened: HashSet<Id>,
    aliases: HashMap<Id, Id>,
    erased: HashSet<Id>,
    wordings: HashSet<Id>,
    has_tombstones: bool,
}

impl StoredMessages {
    fn load(db: SpaceDb<'_>, incoming: &[Incoming]) -> Result<Self> {
        let ids: Vec<Id> = incoming.iter().map(|message| message.memory.id).collect();
        let wordings: Vec<Id> = incoming
            .iter()
            .map(|message| message.memory.wording())
            .collect();
        let stored = db.items_with_ids(&ids)?;
        Ok(Self {
            shortened: stored
                .iter()
                .filter(|item| item.memory.was_shortened())
                .map(|item| item.memory.id)
                .collect(),
            stored: stored
                .iter()
                .map(|item| (item.memory.id, item.memory.wording()))
                .collect(),
            aliases: db.resolve_aliases(&ids)?.into_iter().collect(),
            erased: db.erased_ids(&ids)?,
            wordings: db.known_wordings(&wordings)?,
            has_tombstones: db.has_tombstones()?,
        })
    }

    /// A message without a time is not checked against erased texts, so only its id tells that it is the same.
    fn is_shortened(&self, id: Id, arrival: Arrival) -> bool {
        arrival == Arrival::Undated && self.shortened.contains(&id)
    }

    fn decide(&mut self, db: SpaceDb<'_>, incoming: &Incoming) -> Result<WriteOutcome> {
        let memory = &incoming.memory;
        let id = memory.id;
        let wording = memory.wording();
        if memory.text.trim().is_empty() || self.erased.contains(&id) {
            return Ok(WriteOutcome::Skipped);
        }
        if let Some(stored) = self.stored.get(&id) {
            return Ok(if *stored == wording {
                WriteOutcome::Duplicate(id)
            } else {
                WriteOutcome::Clash(id)
            });
        }
        if let Some(original) = self.aliases.get(&id) {
            return Ok(WriteOutcome::Duplicate(*original));
        }
        if !incoming.is_new
            && self.wordings.contains(&wording)
            && let Some((num, original)) = db.first_unknown_to(memory.source.as_deref(), wording)?
        {
            let source = memory.source.clone();
            db.insert_alias(num, &Alias { id, source })?;
            self.aliases.insert(id, original);
            return Ok(WriteOutcome::Duplicate(original));
        }
        if self.has_tombstones
            && incoming.arrival != Arrival::Undated
            && db.erased_under_another_id(memory)?
        {
            return Ok(WriteOutcome::Skipped);
        }
        self.stored.insert(id, wording);
        self.wordings.insert(wording);
        Ok(WriteOutcome::Stored(id))
    }
}
