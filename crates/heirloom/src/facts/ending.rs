//! Keeps a fact replaced after the fact that replaced it is removed.

use super::settle;
use crate::store::{Item, SpaceDb, Tie};
use crate::{Id, Result};

/// Ends any of these facts that have become current again, at their original time of replacement. `replaced` has their
/// earlier state.
pub(crate) fn keep_replaced(db: SpaceDb<'_>, replaced: &[&Item]) -> Result<()> {
    let mut ended = Vec::new();
    for Item { num, memory: was } in replaced {
        let Some(mut item) = db.items(&[*num])?.pop() else {
            continue;
        };
        if let Some(fact) = &mut item.memory.fact
            && fact.replaced_by.is_none()
        {
            fact.ended_at = was.valid_to;
            db.update_item(&item)?;
            ended.push(was.id);
        }
    }
    settle(db, &ended).map(drop)
}

/// Undoes `keep_replaced` for a fact and its repeats. Returns false if it had not been ended that way.
pub(crate) fn reopen(db: SpaceDb<'_>, id: Id) -> Result<bool> {
    let mut reopened = Vec::new();
    for mut item in db
        .items_with_ids(&[id])?
        .into_iter()
        .chain(db.items_tied_to(Tie::MergedInto, &[id])?)
    {
        if item
            .memory
            .fact
            .as_mut()
            .and_then(|fact| fact.ended_at.take())
            .is_some()
        {
            db.update_item(&item)?;
            reopened.push(item.memory.id);
        }
    }
    settle(db, &reopened)?;
    Ok(!reopened.is_empty())
}
