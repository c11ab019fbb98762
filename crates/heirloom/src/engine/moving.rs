//! Moving memories to another space.

use std::collections::{HashMap, HashSet};

use super::Changed;
use super::export::lines_of;
use super::export_line::Line;
use crate::model::MOVED_TAG;
use crate::store::{SpaceDb, Tie};
use crate::{Error, ErrorCode, Id, Kind, Origin, Result, Selection, Space, facts, limits};

impl Space {
    /// Moves memories, with what was derived from them, in one transaction. No import brings them back here.
    pub fn move_to(&self, selection: &Selection, name: &str) -> Result<Changed> {
        selection.check()?;
        if selection.dry_run {
            return Err(Error::invalid("dry_run", "is not available for a move"));
        }
        self.store().write(|db| {
            let from = self.lock_with(db, name)?;
            let into = db.created_space(name, self.now())?;
            let nums = Vec::from_iter(self.select_whole(from, selection)?.into_keys());
            let changed = self.move_items(from, into, &nums)?;
            // A message may have given facts that are in a third space, and a fact may have come from one.
            self.pass_links(from, into, &changed.ids)?;
            Ok(changed)
        })
    }

    fn pass_links(&self, from: SpaceDb<'_>, into: SpaceDb<'_>, moved: &[Id]) -> Result<()> {
        let origins: Vec<Id> = into
            .items_with_ids(moved)?
            .iter()
            .flat_map(|item| item.memory.origins())
            .collect();
        let others = from.linked_spaces()?.into_iter().map(|linked| linked.db);
        for other in others.chain([from]).filter(|other| other.id != into.id) {
            if !other.items_made_from(moved)?.is_empty() {
                into.link_to_home(other)?;
            }
            if !other.items_with_ids(&origins)?.is_empty() {
                other.link_to_home(into)?;
            }
        }
        Ok(())
    }

    pub(super) fn move_items(
        &self,
        from: SpaceDb<'_>,
        into: SpaceDb<'_>,
        nums: &[i64],
    ) -> Result<Changed> {
        let mut lines = Vec::new();
        for nums in nums.chunks(limits::PAGE) {
            lines.extend(lines_of(from, nums)?);
        }
        let ids: Vec<Id> = lines.iter().map(Line::id).collect();
        let moving: HashSet<Id> = ids.iter().copied().collect();
        let there: HashMap<Id, Id> = into
            .items_with_ids(&ids)?
            .iter()
            .map(|item| (item.memory.id, item.memory.wording()))
            .collect();
        for line in &mut lines {
            let Line::Memory(line) = line else {
                continue;
            };
            let memory = &mut line.memory;
            if there
                .get(&memory.id)
                .is_some_and(|wording| *wording != memory.wording())
            {
                let message = format!(
                    "the other space has a different memory with the id {}",
                    memory.id
                );
                return Err(Error::new(ErrorCode::Conflict, message)
                    .with_hint("erase one of the two first"));
            }
            // A fact that leaves its message behind stands by itself.
            if let Some(fact) = &mut memory.fact
                && let Some(source) = fact.source()
                && !moving.contains(&source)
            {
                memory
                    .metadata
                    .insert(MOVED_TAG.into(), source.to_string().into());
                memory.tags.retain(|tag| tag != MOVED_TAG);
                memory.tags.push(MOVED_TAG.into());
                fact.origin = Origin::Told;
                fact.sources.clear();
                from.link_to_home(into)?;
            }
            // An earlier move out of that space left tombstones, which would block the return.
            let mut own_ids: Vec<Id> = line.aliases.iter().map(|alias| alias.id).collect();
            own_ids.push(memory.id);
            into.delete_tombstones(&own_ids)?;
        }
        let mut replaced = from.items_tied_to(Tie::ReplacedBy, &ids)?;
        replaced.retain(|item| !moving.contains(&item.memory.id));
        self.store_lines(into, lines)?;
        let arrived = into.items_with_ids(&ids)?;
        self.queue_comparison(
            into,
            arrived.iter().filter(|item| item.memory.kind == Kind::Fact),
        )?;
        self.erase_items(from, nums)?;
        facts::keep_replaced(from, &Vec::from_iter(&replaced))?;

        Ok(Changed {
            ids,
            ..Changed::default()
        })
    }
}
