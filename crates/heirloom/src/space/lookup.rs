//! Finding one memory by its id, and showing it as it is at some moment.

use serde::{Deserialize, Serialize};

use crate::store::{Item, SpaceDb};
use crate::{Error, ErrorCode, Id, Memory, Result, Space, Time};

/// A request for one memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Show {
    /// Its id, or the first six or more digits.
    pub id: String,
}

impl Show {
    /// A request for the memory with this id.
    pub fn new(id: impl ToString) -> Self {
        Self { id: id.to_string() }
    }
}

impl Space {
    /// The person whose profile and statements a request is about. The owner and an unnamed person have an empty name.
    ///
    /// It is the named speaker. Without one it is the token's holder, unless the space is one person's. Failing that,
    /// it is the only person who has facts.
    pub(crate) fn asker(&self, db: SpaceDb<'_>, speaker: Option<&str>) -> Result<String> {
        if let Some(name) = speaker.or(self.author()) {
            let ownership = db.ownership()?;
            let is_owner = match speaker {
                Some(speaker) => ownership.is_owner(speaker),
                None => ownership.is_personal(),
            };
            if !is_owner {
                return Ok(name.to_owned());
            }
            if speaker.is_some() {
                return Ok(String::new());
            }
        }
        let mut people = db.people(2)?;
        Ok(if people.len() == 1 {
            people.remove(0)
        } else {
            String::new()
        })
    }

    /// One memory, whole, even if it is hidden.
    pub fn show(&self, request: &Show) -> Result<Memory> {
        self.read(|db| Ok(self.shown(self.find(db, &request.id)?.memory, self.now())))
    }

    /// The item with this id, or the only one whose id has this prefix.
    pub(crate) fn find(&self, db: SpaceDb<'_>, id: &str) -> Result<Item> {
        let (first, last) = Id::range_of_prefix(id).ok_or_else(|| {
            Error::invalid("id", "is not a memory's id").with_hint(
                "give an id as `list` or `recall` shows it, or its first six or more digits",
            )
        })?;
        let mut found = db.items_with_ids_between(first, last)?;
        match (found.pop(), found.pop()) {
            (Some(item), None) => Ok(item),
            (Some(_), Some(_)) => Err(Error::new(
                ErrorCode::Conflict,
                format!("several ids start with {id}"),
            )
            .with_hint("give more of the id")),
            (None, _) => Err(Error::new(
                ErrorCode::NotFound,
                format!("space `{}` has no memory {id}", self.name()),
            )
            .with_hint("`heirloom list --all` shows the ids")),
        }
    }

    /// A stored memory as it is at `moment`: with the status and the strength that it has then.
    pub(crate) fn shown(&self, memory: Memory, moment: Time) -> Memory {
        let strength =
            (self.options().fading.strength(&memory, moment) * 1_000.0).round() / 1_000.0;
        Memory {
            strength: Some(strength),
            ..memory.seen_at(moment)
        }
    }
}
