//! Links to later statements that may have changed a fact, but not certainly enough to replace it.

use super::entry::Entries;
use crate::model::Ruling;
use crate::store::{SpaceDb, View};
use crate::{Id, Memory, Result};

/// The number of the latest linked statements that are given with a fact.
const MOST_LINKED: usize = 2;
/// A linked statement that was replaced in its turn is followed this far.
const LONGEST_CHAIN: usize = 16;

/// The visible later statements that a model must see beside these facts.
pub(crate) fn later_linked(db: SpaceDb<'_>, view: &View, facts: &[Id]) -> Result<Vec<Memory>> {
    let mut entries = Entries::new(db);
    let mut nums = Vec::new();
    for fact in entries
        .all(facts)?
        .into_iter()
        .filter(|fact| fact.is_open())
    {
        let links = fact.analysis.rulings.iter();
        let links =
            links.filter(|(_, ruling)| matches!(ruling, Ruling::Linked | Ruling::MayReplace));
        let mut later = entries.all(&links.map(|(id, _)| *id).collect::<Vec<_>>())?;
        later.retain(|other| other.order() > fact.order());
        for mut other in later.into_iter().rev().take(MOST_LINKED) {
            for _ in 0..LONGEST_CHAIN {
                let next = other.fact().replaced_by.or(other.fact().merged_into);
                match next.map_or(Ok(None), |id| entries.get(id))? {
                    Some(next) => other = next,
                    None => break,
                }
            }
            nums.push(other.item.num);
        }
    }
    if nums.is_empty() {
        return Ok(Vec::new());
    }
    let items = db.visible_items(&nums, view)?.into_iter();
    Ok(items.map(|item| item.memory.seen_at(view.moment)).collect())
}
