//! Naming some memories.

use serde::{Deserialize, Serialize};

use super::{Filter, Id};
use crate::{Error, ErrorCode, Result, limits};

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
    /// With `ids`: only these sentences of each message or digest. One that has none of them is covered whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(ignore))]
    pub sentences: Vec<String>,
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
        limits::at_most(
            "sentences",
            self.sentences.len(),
            limits::BATCH,
            "sentences",
        )?;
        if !self.sentences.is_empty() && self.ids.is_empty() {
            return Err(Error::invalid("sentences", "needs `ids`"));
        }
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
            Some(words) if heirloom_language::text::required_terms(words).is_empty() => {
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
