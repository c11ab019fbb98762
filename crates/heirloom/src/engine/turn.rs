//! What a program that follows a live conversation needs: recording a turn, adding facts, and reading what is new.

use super::record::{Occurrences, WriteOutcome};
use crate::model::{OWN_WORDS_TAG, PROPOSAL_TAG};
use crate::space::intake;
use crate::store::{SpaceDb, View};
use crate::{Category, Filter, Id, Memory, Message, Origin, Result, Space, Time, facts};

/// How many positions one call of `stored_after` looks at.
const FEED_SPAN: i64 = 500;

/// A fact that the caller has found in a stored message.
#[derive(Debug, Clone)]
pub struct FoundFact {
    /// The message.
    pub source: Id,
    /// Tells it from other facts of that message.
    pub label: String,
    /// The statement.
    pub text: String,
    /// The assistant's message, if the fact is its proposal, which the source accepted.
    pub proposal: Option<Id>,
    /// It is a standing instruction, whatever its words are.
    pub is_rule: bool,
}

/// The answer to [`Space::stored_after`].
#[derive(Debug, Clone)]
pub struct Feed {
    /// The memories, each with its position, in the order in which they were stored.
    pub memories: Vec<(i64, Memory)>,
    /// The position to continue from. It stays the same when there is nothing more.
    pub next: i64,
}

impl Space {
    /// Records a turn's messages and then finds their facts. Returns the messages as they are stored.
    ///
    /// Doing it again adds nothing. Unlike [`Space::record`], it keeps both of two texts that have one id.
    pub fn record_turn(&self, messages: &[Message]) -> Result<Vec<Memory>> {
        let stored = self.write(|db| {
            let mut ids = Vec::new();
            for message in messages {
                ids.extend(self.store_under_free_id(db, message)?);
            }
            db.items_with_ids(&ids)
        })?;
        self.extract_now(&stored.iter().map(|item| item.num).collect::<Vec<_>>())?;
        Ok(stored.into_iter().map(|item| item.memory).collect())
    }

    /// Hosts give ids to turns and not messages, so a message added during a turn needs a new id.
    fn store_under_free_id(&self, db: SpaceDb<'_>, message: &Message) -> Result<Option<Id>> {
        let mut attempt = message.clone();
        for number in 2.. {
            let incoming = self.prepare_live(attempt.clone(), &mut Occurrences::default())?;
            match self.store_messages(db, vec![incoming])?.pop() {
                Some(WriteOutcome::Stored(id) | WriteOutcome::Duplicate(id)) => {
                    return Ok(Some(id));
                }
                Some(WriteOutcome::Clash(_)) if message.id.is_some() => {
                    attempt.id = message.id.as_ref().map(|id| format!("{id}#{number}"))
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// Stores a fact that is forgotten and erased together with its message. It is idempotent.
    pub fn add_found_fact(&self, found: &FoundFact) -> Result<()> {
        let id = Id::derive(&[&found.label, &found.source.to_string()]);
        self.file(self.options().lock_timeout, |db| {
            let is_known =
                !db.items_with_ids(&[id])?.is_empty() || !db.erased_ids(&[id])?.is_empty();
            let Some(source) = db.items_with_ids(&[found.source])?.pop() else {
                return Ok(());
            };
            if is_known || source.memory.forgotten_at.is_some() {
                return Ok(());
            }
            let mut fact = source
                .memory
                .derived_fact(id, found.text.clone(), self.now());
            intake::clean(&mut fact)?;
            let mut statement = facts::interpret(&fact);
            let mut origin = Origin::Extracted;
            if let Some(proposal) = found.proposal {
                origin = Origin::Accepted;
                fact.tags.push(PROPOSAL_TAG.to_owned());
                fact.metadata
                    .insert(PROPOSAL_TAG.to_owned(), proposal.to_string().into());
                // The words are the assistant's, so they say nothing lasting about the user.
                statement.category = Category::Decision;
                statement.enduring = false;
                statement.thread_only = false;
            }
            if found.is_rule {
                origin = Origin::Proposed;
                if source.memory.text.contains(&found.text) {
                    fact.tags.push(OWN_WORDS_TAG.to_owned());
                }
                statement.category = Category::Instruction;
                statement.enduring = true;
                statement.thread_only = false;
            }
            fact.state(&statement, origin, Some(found.source));
            self.insert_facts(db, vec![(fact, statement)]).map(drop)
        })
    }

    /// The next memories that hold, were stored after a position, and were said since a time. The first position is 0.
    pub fn stored_after(&self, position: i64, since: Time) -> Result<Feed> {
        let filter = Filter {
            since: Some(since),
            ..Filter::default()
        };
        self.read(|db| {
            let last = db.counter("items")?;
            // The space was erased, and has begun again.
            let position = if position > last { 0 } else { position };
            let next = last.min(position + FEED_SPAN);
            let view = View::new(self.now(), None, &filter);
            let mut items = db.visible_items(&Vec::from_iter(position + 1..=next), &view)?;
            items.sort_by_key(|item| item.num);
            let memories = items
                .into_iter()
                .map(|item| (item.num, item.memory))
                .collect();
            Ok(Feed { memories, next })
        })
    }
}
