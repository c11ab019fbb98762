//! The store's format, as the steps that build it. A released step never changes.

mod tables;

pub(crate) use tables::{Table, tables};

use crate::{Error, ErrorCode, Result};

/// A store of version `n` has had the first `n` steps.
const STEPS: &[&str] = &[
    include_str!("001_memories.sql"),
    include_str!("002_index.sql"),
    include_str!("003_tokens.sql"),
    include_str!("004_facts.sql"),
    include_str!("005_graph.sql"),
    include_str!("006_profiles.sql"),
    include_str!("007_files.sql"),
    include_str!("008_notebooks.sql"),
    include_str!("009_topics.sql"),
    include_str!("010_lineage.sql"),
    include_str!("011_owners.sql"),
    SPEAKERS,
];
/// It reads every item, and changes only what a repair makes again. So a damaged file can go without it.
pub(super) const SPEAKERS: &str = include_str!("012_speakers.sql");

pub(super) const VERSION: i64 = STEPS.len() as i64;

/// Every table whose rows belong to a space, by its `space` column. Erasing a space empties them all.
pub(super) const SPACE_TABLES: &[&str] = &[
    "aliases",
    "counters",
    "edges",
    "entities",
    "erased_words",
    "extractions",
    "fact_keys",
    "fact_topics",
    "fact_words",
    "facts",
    "files",
    "items",
    "jobs",
    "mentions",
    "models",
    "notebooks",
    "origins",
    "passages",
    "postings",
    "profile_facts",
    "space_links",
    "speakers",
    "tags",
    "threads",
    "tombstones",
    "vectors",
    "word_signs",
];

/// The steps that a store of this version still needs.
pub(super) fn steps_after(version: i64, location: &str) -> Result<&'static [&'static str]> {
    usize::try_from(version).ok().and_then(|done| STEPS.get(done..)).ok_or_else(|| {
        let message = format!("{location} has format {version}, and this version of Heirloom reads up to {VERSION}");
        Error::new(ErrorCode::NewerFormat, message).with_hint("upgrade Heirloom; the store was left untouched")
    })
}
