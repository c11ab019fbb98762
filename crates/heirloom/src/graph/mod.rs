//! The entities that facts relate.
//!
//! Each edge belongs to one fact, and is valid and visible when that fact is. So the graph has no history, forgetting
//! or export of its own. All that it adds are the user's decisions that two names are one entity.

mod aliases;
mod components;
mod explore;
mod filing;
mod formats;
mod linking;
mod model;
mod neo4j;
mod paths;
mod relate;
mod spread;
mod stated;

pub(crate) use aliases::{AliasLine, alias_lines};
pub use aliases::{MergeEntities, Regrouped, SplitEntity};
pub use components::{Components, GraphStats};
pub use explore::Explore;
pub(crate) use filing::{file, unfile};
pub(crate) use linking::link;
pub use model::{Edge, Entity, Graph};
pub use neo4j::{Mirrored, Neo4j};
pub use paths::{FindPaths, Paths};
pub use relate::{EndRelation, EndedRelation, Relate, Related};
pub(crate) use spread::{Trail, answers, spread};
pub use stated::EdgeChange;
pub(crate) use stated::{keys, statement, verdict};
