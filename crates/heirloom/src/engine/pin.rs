//! Keeping memories from fading.

use crate::selection::Part;
use crate::store::SpaceDb;
use crate::{Action, Changed, Covered, Result, Selection, Space, limits};

impl Space {
    /// Keeps memories from fading.
    pub fn pin(&self, selection: &Selection) -> Result<Changed> {
        self.set_pinned(selection, true)
    }

    /// Lets memories fade again.
    pub fn unpin(&self, selection: &Selection) -> Result<Changed> {
        self.set_pinned(selection, false)
    }

    fn set_pinned(&self, selection: &Selection, pinned: bool) -> Result<Changed> {
        selection.check()?;
        let action = if pinned {
            Action::Pinned
        } else {
            Action::Unpinned
        };
        let body = |db: SpaceDb<'_>| {
            let selected = self.select_whole(db, selection)?;
            let mut changed = Changed::default();
            for nums in Vec::from_iter(selected.keys().copied()).chunks(limits::PAGE) {
                let mut items = db.items(nums)?;
                items.retain(|item| item.memory.pinned != pinned);
                for mut item in items {
                    changed.ids.push(item.memory.id);
                    if changed.covered.len() < limits::PAGE {
                        let part = Part::whole(selected[&item.num]);
                        changed.covered.push(Covered::new(&item.memory, &part));
                    }
                    if !selection.dry_run {
                        item.memory.pinned = pinned;
                        self.note(&mut item.memory, action);
                        db.update_item(&item)?;
                    }
                }
            }
            Ok(changed)
        };
        if selection.dry_run {
            self.read(body)
        } else {
            self.change(body)
        }
    }
}
