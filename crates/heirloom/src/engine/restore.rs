//! What an export must pass on its way in: it may come from a store that knew other messages by the same ids, or the
//! same messages by other ids.

use std::collections::{HashMap, HashSet};

use super::edit::is_edit;
use super::export_line::{Line, MemoryLine};
use super::record::WriteOutcome;
use crate::lineage::{self, Arrival};
use crate::space::intake;
use crate::store::{SpaceDb, Tombstone};
use crate::{Id, Kind, Memory, Result, Space};

pub(super) const EXPORTED_CLASH: &str = "its id is already stored with another text, which was kept; \
    to keep both, import the export into a new space, and join the two with `heirloom space merge`";

impl Space {
    /// `clashed` gathers the messages whose ids are taken, since their facts may come in a later batch.
    pub(super) fn restore_lines(
        &self,
        db: SpaceDb<'_>,
        mut lines: Vec<Line>,
        clashed: &mut HashSet<Id>,
    ) -> Result<Vec<WriteOutcome>> {
        let ids: Vec<Id> = lines.iter().map(Line::id).collect();
        let here: HashMap<Id, Memory> = db
            .items_with_ids(&ids)?
            .into_iter()
            .map(|item| (item.memory.id, item.memory))
            .collect();
        let mut arriving = Vec::new();
        for line in &mut lines {
            if let Line::Memory(line) = line
                && !here.contains_key(&line.memory.id)
            {
                if intake::is_from_the_future(&line.memory, self.now().max(line.memory.recorded_at))
                {
                    intake::date_as_recorded(&mut line.memory, self.now());
                }
                arriving.push((&mut line.memory, Arrival::Dated));
            }
        }
        lineage::keep_erased_out(db, &mut arriving)?;
        if db.has_tombstones()? {
            for line in lines
                .iter()
                .filter_map(message)
                .filter(|line| !here.contains_key(&line.memory.id))
            {
                self.bury_if_erased(db, line)?;
            }
        }
        let (mut refusals, mut admitted) = (Vec::new(), Vec::new());
        for (id, line) in ids.into_iter().zip(lines) {
            let refusal = match (&line, here.get(&id)) {
                (Line::Memory(line), None) if line.memory.text.is_empty() => {
                    Some(WriteOutcome::Skipped)
                }
                (Line::Memory(line), Some(stored))
                    if line.memory.edits().count() > stored.edits().count()
                        && self.apply_exported_edit(db, &line.memory)? =>
                {
                    Some(WriteOutcome::Stored(id))
                }
                // The export is older than an edit, and so are the facts of its text.
                (Line::Memory(line), Some(stored))
                    if line.memory.edits().count() < stored.edits().count() =>
                {
                    clashed.insert(id);
                    Some(WriteOutcome::Duplicate(id))
                }
                (_, Some(stored))
                    if !stored.was_shortened()
                        && message(&line)
                            .is_some_and(|line| line.memory.wording() != stored.wording()) =>
                {
                    clashed.insert(id);
                    Some(WriteOutcome::Clash(id))
                }
                // It would pass for a fact of the message that is here.
                (Line::Memory(line), None)
                    if line
                        .source()
                        .is_some_and(|source| clashed.contains(&source)) =>
                {
                    Some(WriteOutcome::Skipped)
                }
                _ => None,
            };
            if refusal.is_none() {
                admitted.push(line);
            }
            refusals.push(refusal);
        }
        let mut outcomes = self.store_lines(db, admitted)?.into_iter();
        Ok(refusals
            .into_iter()
            .filter_map(|refusal| refusal.or_else(|| outcomes.next()))
            .collect())
    }

    /// Takes over the text of a message that was edited after this store last saw it. False if it is not the same.
    fn apply_exported_edit(&self, db: SpaceDb<'_>, exported: &Memory) -> Result<bool> {
        let mut new = exported.clone();
        self.attribute_all(db, [&mut new])?;
        let was_shortened = lineage::keep_erased_out(db, &mut [(&mut new, Arrival::Dated)])?;
        let stored = db.items_with_ids(&[new.id])?.pop();
        let Some(stored) = stored.filter(|it| is_edit(&it.memory, &new)) else {
            return Ok(false);
        };
        if was_shortened.contains(&true) {
            return Ok(false);
        }
        let known = stored.memory.edits().count();
        let edits = exported.edits().skip(known).cloned().collect();
        self.edit_message(db, stored, &new, edits)?;
        Ok(true)
    }

    /// A message that was erased under another id gets a tombstone under this one, which keeps out its facts too.
    fn bury_if_erased(
        &self,
        db: SpaceDb<'_>,
        MemoryLine {
            memory, aliases, ..
        }: &MemoryLine,
    ) -> Result<()> {
        let mut is_erased_turn = db.erased_under_another_id(memory)?;
        for alias in aliases {
            is_erased_turn = is_erased_turn
                && db.erased_under_another_id(&Memory {
                    source: alias.source.clone(),
                    ..memory.clone()
                })?;
        }
        let alias_ids: Vec<Id> = aliases.iter().map(|alias| alias.id).collect();
        if is_erased_turn || !alias_ids.is_empty() && !db.erased_ids(&alias_ids)?.is_empty() {
            let (id, erased_at) = (memory.id, self.now());
            db.insert_tombstone(&Tombstone {
                id,
                turn: None,
                source: None,
                time: None,
                erased_at,
                erased_by: None,
            })?;
        }
        Ok(())
    }
}

fn message(line: &Line) -> Option<&MemoryLine> {
    match line {
        Line::Memory(line) if line.memory.kind == Kind::Episode => Some(line),
        _ => None,
    }
}
