//! Recording messages, each once.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::space::intake;
use crate::store::{Alias, SpaceDb};
use crate::{Id, Kind, Memory, Message, Result, Space, limits};

/// What became of some messages.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Recorded {
    /// How many were new.
    pub stored: u64,
    /// How many the space already had.
    pub duplicates: u64,
    /// How many said nothing, or had been erased.
    pub skipped: u64,
    /// For each message in order, the id that it is stored under, or null if it was skipped.
    pub ids: Vec<Option<Id>>,
    /// What the caller should know, such as an id that came again with another text.
    pub warnings: Vec<String>,
}

/// A clean message that may or may not be new.
pub(super) struct Incoming {
    memory: Memory,
    has_time: bool,
}

/// What became of one message.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Stored(Id),
    Duplicate(Id),
    /// Its thread and id are taken by another text, which stays.
    Clash(Id),
    Skipped,
    /// An exported line that is no memory, and was taken in.
    Noted,
}

pub(super) const CLASH: &str = "its id is already stored in this thread with another text, which was kept; \
    if it is a different message, give it another id or thread";

/// How often each message without an id has come so far, since saying "yes" twice is two messages.
#[derive(Default)]
pub(super) struct Occurrences(HashMap<Id, u32>);

impl Space {
    /// Records messages: all of them or, on an error, none.
    ///
    /// They are durable and found by keyword when this returns. [`Space::work`] embeds them.
    pub fn record(&self, messages: &[Message]) -> Result<Recorded> {
        limits::at_most("messages", messages.len(), limits::BATCH, "messages")?;
        let mut occurrences = Occurrences::default();
        let incoming = messages.iter().enumerate().map(|(index, message)| {
            self.prepare(message.clone(), &mut occurrences)
                .map_err(|error| error.inside("messages", index))
        });
        let incoming = incoming.collect::<Result<Vec<_>>>()?;
        let mut recorded = Recorded::default();
        for (index, fate) in self
            .write(|db| self.store_messages(db, incoming))?
            .into_iter()
            .enumerate()
        {
            let (count, id) = match fate {
                Fate::Stored(id) => (&mut recorded.stored, Some(id)),
                Fate::Duplicate(id) | Fate::Clash(id) => (&mut recorded.duplicates, Some(id)),
                Fate::Skipped | Fate::Noted => (&mut recorded.skipped, None),
            };
            *count += 1;
            recorded.ids.push(id);
            if matches!(fate, Fate::Clash(_)) {
                recorded
                    .warnings
                    .push(format!("messages[{index}]: {CLASH}"));
            }
        }
        Ok(recorded)
    }

    pub(super) fn prepare(
        &self,
        message: Message,
        occurrences: &mut Occurrences,
    ) -> Result<Incoming> {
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
                let writer = || {
                    self.author()
                        .filter(|_| memory.speaker.is_none())
                        .map(|name| format!("by {name}"))
                };
                let occasion = time
                    .map(|time| time.unix_micros().to_string())
                    .or_else(writer)
                    .unwrap_or_default();
                let key = Id::derive(&[&memory.wording().to_string(), &occasion]);
                let occurrence = occurrences.0.entry(key).or_default();
                *occurrence += 1;
                Id::derive(&["unnamed episode", &key.to_string(), &occurrence.to_string()])
            }
        };
        Ok(Incoming {
            memory,
            has_time: time.is_some(),
        })
    }

    pub(super) fn store_messages(
        &self,
        db: SpaceDb<'_>,
        incoming: Vec<Incoming>,
    ) -> Result<Vec<Fate>> {
        let mut known = Known::load(db, &incoming)?;
        let (mut fates, mut fresh) = (Vec::new(), Vec::new());
        for message in incoming {
            // A twin from another source is found in the store, so what came before must be there.
            if fresh
                .last()
                .is_some_and(|last: &Memory| last.source != message.memory.source)
            {
                self.insert(db, std::mem::take(&mut fresh))?;
            }
            let fate = known.decide(db, &message)?;
            if matches!(fate, Fate::Stored(_)) {
                fresh.push(message.memory);
            }
            fates.push(fate);
        }
        self.insert(db, fresh)?;
        Ok(fates)
    }
}

/// What the space knows of a batch of messages, read in a few queries.
struct Known {
    /// The wording stored under each id.
    stored: HashMap<Id, Id>,
    aliases: HashMap<Id, Id>,
    erased: HashSet<Id>,
    wordings: HashSet<Id>,
    has_tombstones: bool,
}

impl Known {
    fn load(db: SpaceDb<'_>, incoming: &[Incoming]) -> Result<Self> {
        let ids: Vec<Id> = incoming.iter().map(|message| message.memory.id).collect();
        let wordings: Vec<Id> = incoming
            .iter()
            .map(|message| message.memory.wording())
            .collect();
        Ok(Self {
            stored: db
                .items_with_ids(&ids)?
                .iter()
                .map(|item| (item.memory.id, item.memory.wording()))
                .collect(),
            aliases: db.resolve_aliases(&ids)?.into_iter().collect(),
            erased: db.erased_ids(&ids)?,
            wordings: db.known_wordings(&wordings)?,
            has_tombstones: db.has_tombstones()?,
        })
    }

    fn decide(
        &mut self,
        db: SpaceDb<'_>,
        Incoming { memory, has_time }: &Incoming,
    ) -> Result<Fate> {
        let (id, wording) = (memory.id, memory.wording());
        if memory.text.trim().is_empty() || self.erased.contains(&id) {
            return Ok(Fate::Skipped);
        }
        if let Some(stored) = self.stored.get(&id) {
            return Ok(if *stored == wording {
                Fate::Duplicate(id)
            } else {
                Fate::Clash(id)
            });
        }
        if let Some(original) = self.aliases.get(&id) {
            return Ok(Fate::Duplicate(*original));
        }
        if self.wordings.contains(&wording)
            && let Some((num, original)) = db.first_unknown_to(memory.source.as_deref(), wording)?
        {
            db.insert_alias(
                num,
                &Alias {
                    id,
                    source: memory.source.clone(),
                },
            )?;
            self.aliases.insert(id, original);
            return Ok(Fate::Duplicate(original));
        }
        if self.has_tombstones && *has_time && db.erased_under_another_id(memory)? {
            return Ok(Fate::Skipped);
        }
        self.stored.insert(id, wording);
        self.wordings.insert(wording);
        Ok(Fate::Stored(id))
    }
}
