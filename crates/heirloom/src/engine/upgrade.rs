//! Computes the lineage of items that were stored before format 10, or in another store.

use std::collections::HashMap;

use crate::model::MOVED_TAG;
use crate::space::intake::is_from_the_future;
use crate::store::View;
use crate::{Engine, Filter, Id, Memory, Result, Space, limits};

impl Engine {
    /// Each page is a transaction, so a process that is stopped half way leaves the rest to the next.
    pub(super) fn trace_old_items(&self) -> Result<()> {
        if !self.store().read(|db| db.has_untraced_items())? {
            return Ok(());
        }
        for summary in self.spaces()? {
            let space = self.space(&summary.name)?;
            while space.trace_page()? {}
            space.change(|db| {
                let late = db.numbers_said_after(self.now())?;
                let mut late = db.items(&late)?;
                late.retain(|item| {
                    is_from_the_future(&item.memory, self.now().max(item.memory.recorded_at))
                });
                space.date_as_recorded(db, late)
            })?;
            space.link_moved_facts()?;
        }
        self.store().write(|db| db.finish_tracing())
    }
}

impl Space {
    /// False if there was none left.
    fn trace_page(&self) -> Result<bool> {
        self.change(|db| {
            let nums = db.take_untraced(limits::PAGE as i64)?;
            db.insert_lineage(&db.items(&nums)?)?;
            Ok(!nums.is_empty())
        })
    }

    /// Links this space to those within reach that have the messages of the facts which were moved here.
    pub(super) fn link_moved_facts(&self) -> Result<()> {
        let filter = Filter {
            tags: vec![MOVED_TAG.into()],
            ..Filter::default()
        };
        let facts =
            self.read(|db| db.items(&db.visible_numbers(&View::everything(self.now(), &filter))?))?;
        let facts: HashMap<Id, Memory> = facts
            .into_iter()
            .filter_map(|item| Some((item.memory.named_by(MOVED_TAG)?, item.memory)))
            .collect();
        if facts.is_empty() {
            return Ok(());
        }
        let ids: Vec<Id> = facts.keys().copied().collect();
        for other in self.engine().spaces()? {
            if other.name == self.name() || !self.reaches(&other.name) {
                continue;
            }
            let messages = self
                .store()
                .read(|db| db.space(&other.name)?.items_with_ids(&ids))?;
            if messages
                .iter()
                .any(|it| facts[&it.memory.id].came_from(&it.memory))
            {
                self.store().write(|db| {
                    let home = self.lock_with(db, &other.name)?;
                    db.space(&other.name)?.link_to_home(home)
                })?;
            }
        }
        Ok(())
    }
}
