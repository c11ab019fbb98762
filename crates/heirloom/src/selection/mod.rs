//! Naming memories, and finding every form of what they state.

mod about;
mod coverage;
mod echoes;
mod group;
mod related;
mod report;
mod tracing;

use std::collections::BTreeMap;

pub(crate) use coverage::{Coverage, Intent, Part};
pub(crate) use group::SpaceGroup;
pub(crate) use report::Report;
pub use report::{Cover, Covered};

use crate::store::{SpaceDb, Tie, View};
use crate::{Id, Result, Selection, Space, limits};

impl Space {
    /// Returns the selected items of this space, including hidden ones, and the repeats of those named by id.
    ///
    /// One unknown id fails the whole selection.
    fn selected(&self, db: SpaceDb<'_>, selection: &Selection) -> Result<BTreeMap<i64, Cover>> {
        let view = View::everything(self.now(), &selection.filter);
        let mut found = BTreeMap::new();
        let mut named = Vec::new();
        let nums = match &selection.about {
            Some(words) => about::items_holding(db, words, &view)?,
            None if selection.ids.is_empty() => db.visible_numbers(&view)?,
            None => {
                let items = selection
                    .ids
                    .iter()
                    .map(|id| self.find(db, id))
                    .collect::<Result<Vec<_>>>()?;
                named.extend(items.iter().map(|item| item.memory.id));
                items.iter().map(|item| item.num).collect()
            }
        };
        // Otherwise a repeat would take the fact's place.
        for repeat in db.items_tied_to(Tie::MergedInto, &named)? {
            found.insert(repeat.num, Cover::Repeat);
        }
        found.extend(nums.into_iter().map(|num| (num, Cover::Selected)));
        Ok(found)
    }

    /// Like `selected`, plus the facts and digests made from them in this space. Pinning and moving use it.
    pub(crate) fn select_whole(
        &self,
        db: SpaceDb<'_>,
        selection: &Selection,
    ) -> Result<BTreeMap<i64, Cover>> {
        let mut found = self.selected(db, selection)?;
        for nums in Vec::from_iter(found.keys().copied()).chunks(limits::PAGE) {
            let ids: Vec<Id> = db.items(nums)?.iter().map(|item| item.memory.id).collect();
            for derived in db
                .items_made_from(&ids)?
                .into_iter()
                .chain(db.items_tied_to(Tie::Source, &ids)?)
            {
                found.entry(derived.num).or_insert(Cover::Derived);
            }
        }
        Ok(found)
    }
}
