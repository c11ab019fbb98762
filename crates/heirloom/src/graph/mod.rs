//! The entities that facts relate.
//!
//! Each edge belongs to one fact, and is valid and visible when that fact is. So the graph has no history, forgetting
//! or export of its own. All that it adds are the user's decisions that two names are one entity.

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
