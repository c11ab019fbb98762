//! Which memories a call is about.

use serde::{Deserialize, Serialize};

use super::{Kind, Time};
use crate::{Error, Result, limits};

/// Narrows a read or a deletion. A memory must meet every condition that is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// Of any of these kinds.
    pub kinds: Vec<Kind>,
    /// With this agent.
    pub agent: Option<String>,
    /// In this thread.
    pub thread: Option<String>,
    /// Said by this speaker.
    pub speaker: Option<String>,
    /// Written with this person's token.
    pub author: Option<String>,
    /// With all of these tags.
    pub tags: Vec<String>,
    /// Said at this time or later.
    pub since: Option<Time>,
    /// Said at this time or earlier.
    pub until: Option<Time>,
}

impl Filter {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn check(&self) -> Result<()> {
        limits::name("agent", self.agent.as_deref())?;
        limits::name("thread", self.thread.as_deref())?;
        limits::name("speaker", self.speaker.as_deref())?;
        limits::name("author", self.author.as_deref())?;
        limits::tags(&self.tags)?;
        match (self.since, self.until) {
            (Some(since), Some(until)) if since.unix_micros() > until.unix_micros() => {
                Err(Error::invalid("since", "is later than `until`"))
            }
            _ => Ok(()),
        }
    }
}
