//! The entity graph.
//!
//! Each edge belongs to one fact, and is valid and visible exactly when that fact is. The graph therefore needs no
//! history, forgetting or export of its own, apart from the user's merges of entities.

mod aliases;
mod components;
mod explore;
mod filing;
mod linking;
mod neo4j;
mod paths;
mod spread;

pub(crate) use aliases::{AliasLine, alias_lines, find as find_name};
pub use aliases::{MergeEntities, Regrouped, SplitEntity};
pub use components::{Components, GraphStats};
pub use explore::Explore;
pub(crate) use explore::assemble;
pub(crate) use filing::{file, unfile};
pub(crate) use linking::link;
pub use neo4j::{Mirrored, Neo4j};
pub use paths::{FindPaths, Paths};
pub(crate) use spread::{Trail, answers, spread};
