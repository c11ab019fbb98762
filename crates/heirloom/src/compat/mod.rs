//! What the dialects of other systems need of the engine, and the readers of those systems' stores.
//!
//! It serves Heirloom's own server and command line, and is not part of the stable interface.

pub mod agent_memory;
pub mod ethos;
pub mod evermemos;
pub mod memvault;
pub(crate) mod migrate;
mod search;
mod verbatim;
mod writing;

pub use search::{Match, Search};

use crate::store::View;
use crate::{Engine, Filter, Memory, Result, Space, limits};

/// The versions of PostgreSQL and pgvector, in words that also fit a store that has neither.
pub fn database_versions(engine: &Engine) -> Result<[String; 2]> {
    if !engine.location().starts_with("postgres://") {
        return Ok([
            format!("none (SQLite {})", rusqlite::version()),
            "none".into(),
        ]);
    }
    let queries = [
        "SELECT version()",
        "SELECT extversion FROM pg_extension WHERE extname = 'vector'",
    ];
    engine
        .store()
        .read(|db| Ok([db.value(queries[0], &[])?, db.value(queries[1], &[])?]))
}

/// Every visible memory that meets the filter, in the order of storing.
pub fn memories(space: &Space, filter: &Filter) -> Result<Vec<Memory>> {
    filter.check()?;
    memories_in(space, &View::new(space.now(), None, filter))
}

fn memories_in(space: &Space, view: &View) -> Result<Vec<Memory>> {
    space.read(|db| {
        let mut memories = Vec::new();
        for nums in db.visible_numbers(view)?.chunks(limits::PAGE) {
            memories.extend(
                db.items(nums)?
                    .into_iter()
                    .map(|item| item.memory.seen_at(view.moment)),
            );
        }
        Ok(memories)
    })
}

impl Memory {
    /// The message that it was derived from, if it is such a fact.
    fn derived_from(&self) -> Option<crate::Id> {
        self.fact.as_ref()?.source()
    }
}
