//! Naming the memories to forget, restore or erase.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::facts::about;
use crate::store::{Item, SpaceDb, Tie, View};
use crate::{Error, ErrorCode, Filter, Id, Kind, Memory, Result, Role, Space, Time, limits};

const SHOWN_CHARACTERS: usize = 200;

/// Some memories: by id, by `about` and `filter`, or all of a space. Exactly one of the three must be given.
///
/// A message takes along the facts that came from it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Selection {
    /// Ids, or their first six or more digits.
    pub ids: Vec<String>,
    /// The memories that hold every word of this, the messages behind them, and the assistant's echoes.
    pub about: Option<String>,
    /// All memories that meet this. It also narrows `about`.
    pub filter: Filter,
    /// The whole space.
    pub all: bool,
    /// Only says what would be covered.
    pub dry_run: bool,
    /// The facts that came from these messages of another space, and were moved here.
    #[serde(skip)]
    pub(crate) moved_from: Vec<Id>,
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

    /// The memories that hold every word of this, with the messages behind them and the assistant's echoes.
    pub fn about(words: impl Into<String>) -> Self {
        Self {
            about: Some(words.into()),
            ..Self::default()
        }
    }

    /// The facts that came from these messages of another space, and were moved here.
    pub fn moved_from(messages: Vec<Id>) -> Self {
        Self {
            moved_from: messages,
            ..Self::default()
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        limits::at_most("ids", self.ids.len(), limits::BATCH, "ids")?;
        limits::name("about", self.about.as_deref())?;
        self.filter.check()?;
        if self.ids.iter().any(|id| Id::range_of_prefix(id).is_none()) {
            let hint = "give an id as `list` or `recall` shows it, or select by words with `about` (--about)";
            return Err(Error::invalid("id", "is not a memory's id").with_hint(hint));
        }
        if self
            .about
            .as_deref()
            .is_some_and(|words| about::telling_terms(words).is_empty())
        {
            return Err(Error::invalid("about", "has no word to look for")
                .with_hint("name a person, a place or a thing"));
        }
        let ways = [
            !self.ids.is_empty(),
            !self.filter.is_empty() || self.about.is_some(),
            self.all,
            !self.moved_from.is_empty(),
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

/// Why a selection covers a memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cover {
    /// It was named, or it matches.
    Selected,
    /// It is a fact that repeats a covered one.
    Repeat,
    /// It is the message that a covered fact came from.
    Source,
    /// It is the assistant saying a covered memory back.
    Echo,
    /// It is a fact or a digest that came from a covered message.
    Derived,
}

crate::model::spelled_as_in_json!(Cover: "reason");

/// A memory that a selection covers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Covered {
    /// Its id.
    pub id: Id,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Who it came from.
    pub role: Role,
    /// When it was said.
    pub time: Time,
    /// The first 200 characters of its text.
    pub text: String,
    /// Why it is covered.
    pub reason: Cover,
}

impl Covered {
    pub(super) fn new(memory: &Memory, reason: Cover) -> Self {
        let text = memory.text.chars().take(SHOWN_CHARACTERS).collect();
        Self {
            id: memory.id,
            kind: memory.kind,
            role: memory.role,
            time: memory.time,
            text,
            reason,
        }
    }
}

/// The items that a selection covers, hidden ones too, by number.
#[derive(Default)]
pub(super) struct Coverage(pub BTreeMap<i64, Cover>);

impl Coverage {
    pub fn nums(&self) -> Vec<i64> {
        self.0.keys().copied().collect()
    }

    /// The messages that covered facts came from, and that are not covered themselves.
    pub fn spared_sources(&self, db: SpaceDb<'_>) -> Result<Vec<Id>> {
        let mut sources = self.reach(db, |items| sources_of(db, items))?;
        sources.retain(|num| !self.0.contains_key(num));
        Ok(db
            .items(&sources)?
            .iter()
            .map(|item| item.memory.id)
            .collect())
    }

    fn add(&mut self, nums: Vec<i64>, reason: Cover) {
        for num in nums {
            self.0.entry(num).or_insert(reason);
        }
    }

    /// What `step` leads to from all that is covered so far.
    fn reach(
        &self,
        db: SpaceDb<'_>,
        step: impl Fn(&[Item]) -> Result<Vec<i64>>,
    ) -> Result<Vec<i64>> {
        let steps = self
            .nums()
            .chunks(limits::PAGE)
            .map(|nums| step(&db.items(nums)?))
            .collect::<Result<Vec<_>>>()?;
        Ok(steps.concat())
    }

    fn add_tied(&mut self, db: SpaceDb<'_>, tie: Tie, reason: Cover) -> Result<()> {
        let tied = self.reach(db, |items| {
            let ids: Vec<Id> = items.iter().map(|item| item.memory.id).collect();
            Ok(db
                .items_tied_to(tie, &ids)?
                .iter()
                .map(|item| item.num)
                .collect())
        })?;
        self.add(tied, reason);
        Ok(())
    }
}

fn sources_of(db: SpaceDb<'_>, items: &[Item]) -> Result<Vec<i64>> {
    let ids: Vec<Id> = items
        .iter()
        .filter_map(|item| item.memory.fact.as_ref()?.source())
        .collect();
    Ok(db
        .items_with_ids(&ids)?
        .iter()
        .map(|item| item.num)
        .collect())
}

/// Says that hiding or erasing a fact leaves the message that it came from.
pub(super) fn source_warning(sources: &[Id], verb: &str) -> Option<String> {
    let first = sources.first()?;
    Some(match sources.len() - 1 {
        0 => format!("message {first} still holds the words; {verb} it too, or select by `about`"),
        more => format!(
            "message {first} and {more} more still hold the words; {verb} them too, or select by `about`"
        ),
    })
}

impl Space {
    /// All that a selection covers, however much that is.
    pub fn covered(&self, selection: &Selection) -> Result<Vec<Covered>> {
        selection.check()?;
        self.read(|db| {
            let (coverage, mut covered) = (self.select(db, selection)?, Vec::new());
            for nums in coverage.nums().chunks(limits::PAGE) {
                covered.extend(
                    db.items(nums)?
                        .iter()
                        .map(|item| Covered::new(&item.memory, coverage.0[&item.num])),
                );
            }
            Ok(covered)
        })
    }

    /// One unknown id fails the whole selection.
    pub(super) fn select(&self, db: SpaceDb<'_>, selection: &Selection) -> Result<Coverage> {
        let mut coverage = Coverage::default();
        match (&selection.about, selection.ids.as_slice()) {
            (Some(words), _) => self.select_about(db, words, &selection.filter, &mut coverage)?,
            _ if !selection.moved_from.is_empty() => {
                coverage.add(self.moved_here(db, &selection.moved_from)?, Cover::Selected)
            }
            (None, []) => coverage.add(
                db.visible_numbers(&View::everything(self.now(), &selection.filter))?,
                Cover::Selected,
            ),
            (None, ids) => {
                coverage.add(
                    ids.iter()
                        .map(|id| Ok(self.find(db, id)?.num))
                        .collect::<Result<_>>()?,
                    Cover::Selected,
                );
                // Otherwise a repeat would take the fact's place.
                coverage.add_tied(db, Tie::MergedInto, Cover::Repeat)?;
            }
        }
        coverage.add(
            coverage.reach(db, |items| self.quoting(db, items))?,
            Cover::Derived,
        );
        coverage.add_tied(db, Tie::Source, Cover::Derived)?;
        Ok(coverage)
    }

    fn select_about(
        &self,
        db: SpaceDb<'_>,
        words: &str,
        filter: &Filter,
        coverage: &mut Coverage,
    ) -> Result<()> {
        let within = |nums: Vec<i64>, filter: &Filter| -> Result<Vec<i64>> {
            let view = View::everything(self.now(), filter);
            let parts = nums.chunks(limits::PAGE).map(|nums| {
                Ok(db
                    .visible_items(nums, &view)?
                    .iter()
                    .map(|item| item.num)
                    .collect())
            });
            Ok(parts.collect::<Result<Vec<Vec<i64>>>>()?.concat())
        };
        let terms = about::telling_terms(words);
        coverage.add(
            within(about::holding(db, &terms, terms.len())?, filter)?,
            Cover::Selected,
        );
        if filter.is_empty() {
            coverage.add_tied(db, Tie::MergedInto, Cover::Repeat)?;
        }
        coverage.add(
            within(coverage.reach(db, |items| sources_of(db, items))?, filter)?,
            Cover::Source,
        );
        let echoes = coverage.reach(db, |items| {
            let originals = items.iter().filter(|item| !item.memory.is_merged());
            Ok(originals
                .map(|item| about::echoes(db, item))
                .collect::<Result<Vec<_>>>()?
                .concat())
        })?;
        // The assistant is not the speaker that the filter names.
        coverage.add(
            within(
                echoes,
                &Filter {
                    speaker: None,
                    ..filter.clone()
                },
            )?,
            Cover::Echo,
        );
        Ok(())
    }
}
