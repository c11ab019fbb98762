//! Which memories a call is about.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Kind, Role, Time};
use crate::{Error, Result, limits};

const METADATA_KEYS: usize = 16;

/// Narrows a read or a deletion. A memory must meet every condition that is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// Of any of these kinds.
    pub kinds: Vec<Kind>,
    /// From any of these roles. A fact has the role `user`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Role>,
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
    /// With each of these keys in its metadata, or in that of a fact's message. A value is a string, a number or a
    /// boolean, compared as text, or a list of them of which any may match.
    #[serde(skip_serializing_if = "Map::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Map<String, Value>,
    /// Said at this time or later.
    pub since: Option<Time>,
    /// Said at this time or earlier.
    pub until: Option<Time>,
}

impl Filter {
    pub(crate) fn of_kind(kind: Kind) -> Self {
        Self {
            kinds: vec![kind],
            ..Self::default()
        }
    }
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn check(&self) -> Result<()> {
        limits::name("agent", self.agent.as_deref())?;
        limits::name("thread", self.thread.as_deref())?;
        limits::name("speaker", self.speaker.as_deref())?;
        limits::name("author", self.author.as_deref())?;
        limits::tags(&self.tags)?;
        self.check_metadata()?;
        match (self.since, self.until) {
            (Some(since), Some(until)) if since.unix_micros() > until.unix_micros() => {
                Err(Error::invalid("since", "is later than `until`"))
            }
            _ => Ok(()),
        }
    }

    fn check_metadata(&self) -> Result<()> {
        limits::at_most("metadata", self.metadata.len(), METADATA_KEYS, "keys")?;
        limits::metadata(&self.metadata)?;
        for (key, value) in &self.metadata {
            limits::name("metadata", Some(key))?;
            let choices = choices(value);
            let is_scalar = |it: &Value| it.is_string() || it.is_number() || it.is_boolean();
            if choices.is_empty() || !choices.iter().all(is_scalar) {
                let fault = "must be a string, a number, a boolean or a list of them";
                return Err(Error::invalid(&format!("metadata.{key}"), fault));
            }
        }
        Ok(())
    }

    /// Each key of `metadata`, with every JSON text that a stored value may have to match.
    pub(crate) fn metadata_spellings(&self) -> impl Iterator<Item = (&str, Vec<String>)> {
        self.metadata.iter().map(|(key, value)| {
            let spellings = choices(value).iter().flat_map(spellings_of);
            (key.as_str(), spellings.collect())
        })
    }
}

fn choices(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        one => std::slice::from_ref(one),
    }
}

/// A command line and a query string have only text, and JavaScript writes 2.0 as 2.
fn spellings_of(value: &Value) -> Vec<String> {
    let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
    let mut spellings = vec![Value::from(text.as_str()).to_string()];
    if matches!(text.parse(), Ok(Value::Number(_) | Value::Bool(_))) {
        spellings.push(match text.strip_suffix(".0") {
            Some(whole) => whole.to_owned(),
            None => format!("{text}.0"),
        });
        spellings.push(text);
    }
    spellings
}
