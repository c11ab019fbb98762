//! Naming memories, and finding every form of what they state.

mod about;
mod circle;
mod coverage;
mod echoes;
mod related;
mod report;
mod tracing;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use circle::Circle;
pub(crate) use coverage::{Coverage, Intent, Part};
pub(crate) use report::Report;
pub use report::{Cover, Covered};

use crate::store::{SpaceDb, Tie, View};
use crate::{Error, ErrorCode, Filter, Id, Result, Space, limits};

/// Some memories: by id, by `about` and `filter`, or all of a space. Exactly one of the three must be given.
///
/// Forgetting, restoring and erasing reach every form of what is selected: a message's facts, a fact's sentence, the
/// assistant's echoes and the digests that quote them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Selection {
    /// Ids, or their first six or more digits.
    pub ids: Vec<String>,
    /// The facts and sentences that hold every word of this.
    pub about: Option<String>,
    /// With `about`: the ids of those memories, of the `related` ones in a preview, that are covered too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<String>,
    /// All memories that meet this. It also narrows `about`.
    pub filter: Filter,
    /// The whole space.
    pub all: bool,
    /// Only says what would be covered.
    pub dry_run: bool,
}

impl Selection {
    /// The memories with these ids.
    pub fn ids(ids: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            ids: ids.into_iter().map(|id| id.to_string()).collect(),
            ..Self::default()
        }
    }

    /// The memories that meet a filter.
    pub fn matching(filter: Filter) -> Self {
        Self {
            filter,
            ..Self::default()
        }
    }

    /// The whole space.
    pub fn all() -> Self {
        Self {
            all: true,
            ..Self::default()
        }
    }

    /// The facts and sentences that hold every word of this.
    pub fn about(words: impl Into<String>) -> Self {
        Self {
            about: Some(words.into()),
            ..Self::default()
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        limits::at_most("ids", self.ids.len(), limits::BATCH, "ids")?;
        limits::at_most("related", self.related.len(), limits::PAGE, "ids")?;
        limits::name("about", self.about.as_deref())?;
        self.filter.check()?;
        if self
            .ids
            .iter()
            .chain(&self.related)
            .any(|id| Id::range_of_prefix(id).is_none())
        {
            let hint = "give an id as `list` or `recall` shows it, or select by words with `about` (--about)";
            return Err(Error::invalid("id", "is not a memory's id").with_hint(hint));
        }
        match &self.about {
            Some(words) if heirloom_language::text::telling_terms(words).is_empty() => {
                return Err(Error::invalid("about", "has no word to look for")
                    .with_hint("name a person, a place or a thing"));
            }
            None if !self.related.is_empty() => {
                return Err(Error::invalid("related", "needs `about`")
                    .with_hint("give the same `about` as in the preview"));
            }
            _ => {}
        }
        let ways = [
            !self.ids.is_empty(),
            !self.filter.is_empty() || self.about.is_some(),
            self.all,
        ];
        let message = match ways.iter().filter(|set| **set).count() {
            1 => return Ok(()),
            0 => "nothing is selected",
            _ => "memories are selected in more than one way",
        };
        Err(Error::new(ErrorCode::InvalidInput, message)
            .with_hint("give `ids`, or `about` and a `filter`, or `all`"))
    }
}

impl Space {
    /// The selected items of this space, whole and hidden ones too, with the repeats of those named by id.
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

    /// The same, with the facts and digests that were made from them in this space. For pinning and moving.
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
