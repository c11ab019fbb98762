//! The limits on input, and the checks that enforce them. `docs/import.md` lists them for users.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use heirloom_language::names;
use heirloom_language::text::mask_secrets;

use crate::{Error, Result};

const TEXT_BYTES: usize = 1 << 20;
const NAME_BYTES: usize = 512;
const SPACE_NAME_BYTES: usize = 200;
const TAGS: usize = 64;
const METADATA_BYTES: usize = 256 << 10;
const METADATA_DEPTH: usize = 60;
/// Messages or ids in one call.
pub const BATCH: usize = 10_000;
/// Hits or memories in one reply.
pub const PAGE: usize = 1_000;
/// Tokens in one block.
pub const LARGEST_BUDGET: usize = 100_000;

/// Refuses a block's budget, in tokens, if it is too large.
pub fn check_budget(tokens: usize) -> Result<()> {
    within("budget", tokens, 0..=LARGEST_BUDGET)
}

pub(crate) fn text(field: &str, text: &str) -> Result<()> {
    storable(field, text, TEXT_BYTES)
}

/// A query is never stored, so it may hold any character.
pub(crate) fn query(field: &str, query: &str) -> Result<()> {
    at_most(field, query.len(), TEXT_BYTES, "bytes")
}

/// An id, thread, speaker, agent or the like.
pub(crate) fn name(field: &str, name: Option<&str>) -> Result<()> {
    name.map_or(Ok(()), |name| storable(field, name, NAME_BYTES))
}

/// Checks the name of a token's holder, and returns it trimmed.
pub(crate) fn person(given: &str) -> Result<&str> {
    name("person", Some(given))?;
    if given.trim().is_empty() || given.chars().any(char::is_control) {
        return Err(
            Error::invalid("person", "is empty or holds a control character")
                .with_hint("give the person's name"),
        );
    }
    Ok(given.trim())
}

/// Refuses a name that no space can have.
pub fn space_name(field: &str, name: &str) -> Result<()> {
    at_most(field, name.len(), SPACE_NAME_BYTES, "bytes")?;
    let fault = match name {
        "" => "is empty",
        "." | ".." => "cannot be `.` or `..`",
        _ if name.trim() != name => "starts or ends with white space",
        _ if name.chars().any(char::is_control) => "holds a control character",
        _ => return Ok(()),
    };
    Err(Error::invalid(field, fault).with_hint("name the space with ordinary text, such as `work`"))
}

pub(crate) fn tags(tags: &[String]) -> Result<()> {
    at_most("tags", tags.len(), TAGS, "tags")?;
    tags.iter()
        .try_for_each(|tag| storable("tags", tag, NAME_BYTES))
}

pub(crate) fn metadata(metadata: &Map<String, Value>) -> Result<()> {
    if metadata.is_empty() {
        return Ok(());
    }
    at_most(
        "metadata",
        metadata.values().map(depth).max().unwrap_or(0),
        METADATA_DEPTH,
        "levels",
    )?;
    let bytes = serde_json::to_vec(metadata).map_or(usize::MAX, |json| json.len());
    at_most("metadata", bytes, METADATA_BYTES, "bytes")
}

/// Refuses a value outside a range.
pub fn within<T: PartialOrd + std::fmt::Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid(
        field,
        format_args!(
            "is {value}, and must be from {} to {}",
            range.start(),
            range.end()
        ),
    ))
}

pub(crate) fn at_most(field: &str, found: usize, limit: usize, unit: &str) -> Result<()> {
    if found > limit {
        Err(Error::too_large(field, found, limit, unit))
    } else {
        Ok(())
    }
}

fn storable(field: &str, text: &str, limit: usize) -> Result<()> {
    at_most(field, text.len(), limit, "bytes")?;
    if text.contains('\0') {
        // PostgreSQL cannot hold one, and both databases must take the same input.
        return Err(Error::invalid(field, "holds a NUL character").with_hint("remove it"));
    }
    Ok(())
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(values) => 1 + values.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Checks the name of an entity or a predicate, and returns it on one line.
pub(crate) fn entity_name(field: &str, given: &str) -> Result<String> {
    name(field, Some(given))?;
    let tidied = names::tidy(given);
    if tidied.is_empty() {
        return Err(Error::invalid(field, "is empty").with_hint("give a name"));
    }
    if mask_secrets(&tidied) != tidied {
        return Err(Error::invalid(field, "holds a secret").with_hint("leave the secret out"));
    }
    Ok(tidied)
}
