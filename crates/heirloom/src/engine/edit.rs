//! Edits. A message keeps its id and its place, and its old text becomes an expired item that names it.

use std::collections::HashSet;

use heirloom_language::spans;

use super::record::{Incoming, WriteOutcome};
use crate::model::EDITED_KEY;
use crate::space::intake::{PROPOSALS, READING, built_in_finder};
use crate::store::{CLOSED, Item, SpaceDb, Tie};
use crate::{Action, Event, HiddenPart, Id, Memory, Result, Role, Space, Status, index};

/// Hosts number turns, not messages, so a second text under one of their ids is another message.
const HOOK_SOURCE: &str = "hook";

/// Whether `new`, which has the id of `stored`, is the same person's new text for it.
pub(super) fn is_edit(stored: &Memory, new: &Memory) -> bool {
    let is_same_person = stored.person() == new.person() && stored.speaker == new.speaker;
    is_same_person
        && new.reference.is_some()
        && stored.role == new.role
        && stored.text.trim() != new.text.trim()
        && new.source.as_deref() != Some(HOOK_SOURCE)
        // The new text might bring the erased words back.
        && !stored.was_shortened()
}

impl Space {
    /// Stores messages. One with a known id and a new text is applied as an edit.
    pub(super) fn store_or_edit(
        &self,
        db: SpaceDb<'_>,
        incoming: Vec<Incoming>,
    ) -> Result<Vec<WriteOutcome>> {
        let with_id = |it: &Incoming| it.memory.reference.is_some().then(|| it.memory.clone());
        let sent: Vec<Option<Memory>> = incoming.iter().map(with_id).collect();
        let mut outcomes = self.store_messages(db, incoming)?;
        let mut seen = HashSet::new();
        for (new, outcome) in sent.into_iter().zip(&mut outcomes) {
            // Two texts under one id in one batch are a mistake, and no edit.
            let Some(mut new) = new.filter(|new| seen.insert(new.id)) else {
                continue;
            };
            let WriteOutcome::Clash(id) = *outcome else {
                continue;
            };
            self.attribute_all(db, [&mut new])?;
            let stored = db.items_with_ids(&[id])?.pop();
            if let Some(stored) = stored.filter(|it| is_edit(&it.memory, &new)) {
                self.note(&mut new, Action::Edited);
                self.edit_message(db, stored, &new, new.events.clone())?;
                *outcome = WriteOutcome::Edited(id);
            }
        }
        Ok(outcomes)
    }

    /// Gives a stored message the text and metadata of `new`, and has it read for facts again.
    pub(super) fn edit_message(
        &self,
        db: SpaceDb<'_>,
        old: Item,
        new: &Memory,
        edits: Vec<Event>,
    ) -> Result<()> {
        let earlier = self.keep_earlier_version(db, &old.memory)?;
        let mut edited = old.clone();
        edited.memory.text.clone_from(&new.text);
        edited.memory.metadata.extend(new.metadata.clone());
        edited.memory.hidden = hidden_parts_in(&new.text, &old.memory);
        edited.memory.events.extend(edits);

        let mut facts = db.items_tied_to(Tie::Source, &[old.memory.id])?;
        let count = facts.len();
        facts.retain(|fact| !is_still_stated(&fact.memory, &old.memory.text, &new.text));
        if !facts.is_empty() || count == 0 {
            edited.memory.status = Status::Current;
            edited.memory.valid_to = None;
        }
        db.update_text(&edited)?;
        index::replace(db, std::slice::from_ref(&old), &[edited])?;
        self.queue_embedding(db)?;
        self.retract_facts(db, facts, earlier.memory.id)?;
        // Filing its facts has reset its status.
        db.update_item(&earlier)?;
        self.read_for_facts_again(db, &old)
    }

    fn keep_earlier_version(&self, db: SpaceDb<'_>, message: &Memory) -> Result<Item> {
        let id = message.id.to_string();
        let number = message.edits().count().to_string();
        let mut earlier = Memory {
            id: Id::derive(&["earlier version", &id, &number]),
            status: Status::Replaced,
            valid_to: Some(self.now()),
            expires_at: Some(self.now()),
            pinned: false,
            ..message.clone()
        };
        earlier
            .events
            .retain(|event| event.action != Action::Edited);
        earlier.metadata.insert(EDITED_KEY.into(), id.into());
        // An import may have brought it already.
        if let Some(known) = db.items_with_ids(&[earlier.id])?.pop() {
            return Ok(known);
        }
        let item = self.insert_unread(db, vec![earlier])?.remove(0);
        db.mark_read(&[item.num], built_in_finder(0).name, u32::MAX)?;
        db.mark_read(&[item.num], CLOSED, 1)?;
        Ok(item)
    }

    fn read_for_facts_again(&self, db: SpaceDb<'_>, message: &Item) -> Result<()> {
        let nums = [message.num];
        let extractions = db.extractions_of(&nums)?.remove(&message.num);
        if message.memory.role != Role::User
            || extractions.is_some_and(|by| by.contains_key(CLOSED))
        {
            return Ok(());
        }
        db.delete_extractions(&nums)?;
        db.queue_items(READING, &nums)?;
        if self.options().extractor.is_some() {
            db.queue_items(PROPOSALS, &nums)?;
        }
        Ok(())
    }
}

/// Whether the new text still has every sentence that the fact came from.
fn is_still_stated(fact: &Memory, old: &str, new: &str) -> bool {
    let stated = spans::locate(old, fact.as_said());
    let new_sentences = spans::sentences(new);
    let is_kept = |sentence: &str| new_sentences.iter().any(|it| new[it.clone()] == *sentence);
    !stated.is_empty()
        && spans::sentences(old)
            .into_iter()
            .filter(|sentence| stated.iter().any(|span| spans::overlap(span, sentence)))
            .all(|sentence| is_kept(&old[sentence]))
}

/// What was forgotten in the old text stays so in the new one.
fn hidden_parts_in(new: &str, old: &Memory) -> Vec<HiddenPart> {
    let mut parts = Vec::new();
    for part in &old.hidden {
        let found = spans::locate(new, &old.text[part.span()]);
        parts.extend(found.into_iter().map(|span| HiddenPart::new(span, part.at)));
    }
    parts
}
