//! Takes back the facts of sentences that an edit removed from their message.

use super::settle;
use crate::store::{Item, SpaceDb};
use crate::{Action, Id, Result, Space};

impl Space {
    /// Hides facts, and makes the earlier version of their message their source. They replace nothing any more.
    pub(crate) fn retract_facts(
        &self,
        db: SpaceDb<'_>,
        facts: Vec<Item>,
        earlier_version: Id,
    ) -> Result<()> {
        let ids: Vec<Id> = facts.iter().map(|item| item.memory.id).collect();
        let mut analyses = db.analyses(&ids)?;
        let mut retracted = Vec::new();
        for mut item in facts {
            let statement = analyses
                .remove(&item.memory.id)
                .and_then(|(_, analysis)| analysis.statement(&item.memory))
                .unwrap_or_else(|| super::interpret(&item.memory));
            if let Some(source) = item
                .memory
                .fact
                .as_mut()
                .and_then(|it| it.sources.first_mut())
            {
                *source = earlier_version;
            }
            if !item.memory.was_forgotten() {
                item.memory.forgotten_at = Some(self.now());
                self.note(&mut item.memory, Action::Withdrawn);
            }
            db.update_item(&item)?;
            retracted.push((statement, item));
        }
        // While they are still filed, the ledger finds what they had replaced or repeated.
        settle(db, &ids)?;
        self.restate(db, retracted).map(drop)
    }
}
