//! Naming the memories to forget, restore or erase.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Error, ErrorCode, Filter, Id, Result, Space, limits};

/// Some memories: by id, by filter, or all of a space. Exactly one of the three must be given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Selection {
    /// Ids, or their first six or more digits.
    pub ids: Vec<String>,
    /// All memories that meet this.
    pub filter: Filter,
    /// The whole space.
    pub all: bool,
}

impl Selection {
    /// The memories with these ids.
    pub fn ids(ids: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { ids: ids.into_iter().map(|id| id.to_string()).collect(), ..Self::default() }
    }

    /// The memories that meet a filter.
    pub fn matching(filter: Filter) -> Self {
        Self { filter, ..Self::default() }
    }

    /// The whole space.
    pub fn all() -> Self {
        Self { all: true, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        limits::at_most("ids", self.ids.len(), limits::BATCH, "ids")?;
        self.filter.check()?;
        let message = match [!self.ids.is_empty(), !self.filter.is_empty(), self.all].iter().filter(|set| **set).count()
        {
            1 => return Ok(()),
            0 => "nothing is selected",
            _ => "memories are selected in more than one way",
        };
        Err(Error::new(ErrorCode::InvalidInput, message).with_hint("give one of `ids`, `filter` or `all`"))
    }
}

impl Space {
    /// The numbers of the selected items, hidden ones too, in order. One unknown id fails the whole selection.
    pub(super) fn select(&self, db: SpaceDb<'_>, selection: &Selection) -> Result<Vec<i64>> {
        let mut nums = match selection.ids.as_slice() {
            [] => db.visible_numbers(&View::everything(self.now(), &selection.filter))?,
            ids => ids.iter().map(|id| Ok(self.find(db, id)?.num)).collect::<Result<Vec<_>>>()?,
        };
        for part in nums.clone().chunks(limits::PAGE) {
            let items = db.items(part)?;
            let ids: Vec<Id> = items.iter().map(|item| item.memory.id).collect();
            nums.extend(self.quoting(db, &items)?);
            nums.extend(db.items_tied_to(Tie::Source, &ids)?.iter().map(|item| item.num));
            if !selection.ids.is_empty() {
                nums.extend(db.items_tied_to(Tie::MergedInto, &ids)?.iter().map(|item| item.num));
            }
        }
        nums.sort_unstable();
        nums.dedup();
        Ok(nums)
    }

    /// The item with this id, or with the only id that starts so.
    pub(crate) fn find(&self, db: SpaceDb<'_>, id: &str) -> Result<Item> {
        let (first, last) = Id::range_of_prefix(id).ok_or_else(|| {
            Error::invalid("id", "is not a memory's id")
                .with_hint("give an id as `list` or `recall` shows it, or its first six or more digits")
        })?;
        let mut found = db.items_with_ids_between(first, last)?;
        match (found.pop(), found.pop()) {
            (Some(item), None) => Ok(item),
            (Some(_), Some(_)) => Err(Error::new(ErrorCode::Conflict, format!("several ids start with {id}"))
                .with_hint("give more of the id")),
            (None, _) => Err(Error::new(ErrorCode::NotFound, format!("space `{}` has no memory {id}", self.name()))
                .with_hint("`heirloom list --all` shows the ids")),
        }
    }
}
