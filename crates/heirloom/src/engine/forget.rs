//! Hiding memories, and bringing them back.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Action, Event, Id, Memory, Result, Selection, Space, facts, limits};

/// The memories that a call changed. Those that were already as asked are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Changed {
    /// Their ids.
    pub ids: Vec<Id>,
}

impl Space {
    /// Hides memories from every read but an explicit one. [`Space::restore`] undoes it.
    pub fn forget(&self, selection: &Selection) -> Result<Changed> {
        let now = self.now();
        self.change_each(selection, Action::Forgotten, |memory| {
            let was_visible = memory.forgotten_at.is_none() || memory.is_pruned();
            memory.forgotten_at.get_or_insert(now);
            was_visible
        })
    }

    /// Brings back what was forgotten or, if asked for by id, has expired.
    pub fn restore(&self, selection: &Selection) -> Result<Changed> {
        let now = self.now();
        self.change_each(selection, Action::Restored, |memory| {
            let revived = memory.expires_at.take_if(|end| *end <= now && !selection.ids.is_empty());
            memory.forgotten_at.take().or(revived).is_some()
        })
    }

    /// Adds an event to the memory's history.
    pub(crate) fn note(&self, memory: &mut Memory, action: Action) {
        memory.events.push(Event { at: self.now(), action, by: self.author.clone() });
    }

    /// `change` says whether it changed anything.
    fn change_each(
        &self,
        selection: &Selection,
        action: Action,
        change: impl Fn(&mut Memory) -> bool,
    ) -> Result<Changed> {
        selection.check()?;
        self.change(|db| {
            let mut ids = Vec::new();
            for nums in self.select(db, selection)?.chunks(limits::PAGE) {
                for mut item in db.items(nums)? {
                    if change(&mut item.memory) {
                        self.note(&mut item.memory, action);
                        db.update_item(&item)?;
                        ids.push(item.memory.id);
                    }
                }
            }
            facts::settle(db, &ids)?;
            Ok(Changed { ids })
        })
    }
}
