//! Entities and edges, as callers see them.

use serde::{Deserialize, Serialize};

use crate::{Id, Status, Time};

/// A person, place or thing that facts relate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Entity {
    /// Its number in the space, which is never reused.
    pub number: u64,
    /// Its name, as first spelled.
    pub name: String,
    /// Its other names, among them those of entities that were merged into it.
    pub aliases: Vec<String>,
    /// How often the facts that were read name it.
    pub mentions: u64,
}

/// A relation between two entities. It holds as long as the fact that states it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Edge {
    /// Its number in the space, which is never reused.
    pub number: u64,
    /// The name of the entity that it leaves.
    pub subject: String,
    /// What the one is to the other, such as `lives_in`.
    pub predicate: String,
    /// The name of the entity that it reaches.
    pub object: String,
    /// The id of the fact that states it.
    pub fact: Id,
    /// The fact's confidence, from 0 to 1.
    pub confidence: f64,
    /// Whether it still holds.
    pub status: Status,
    /// When it began to hold.
    pub valid_from: Time,
    /// When it stopped holding, or will.
    pub valid_to: Option<Time>,
}

impl Edge {
    /// Whether it held at the time that was asked about.
    pub fn holds(&self) -> bool {
        matches!(self.status, Status::Current | Status::Disputed)
    }
}

impl std::fmt::Display for Edge {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "{} -{}-> {}",
            self.subject, self.predicate, self.object
        )
    }
}

/// A space's graph, or a part of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Graph {
    /// The entities that the edges join, by number.
    pub entities: Vec<Entity>,
    /// By number or, around an entity, the nearest first.
    pub edges: Vec<Edge>,
    /// Whether the limit left edges out.
    pub truncated: bool,
}

/// What a fact that was told as a relation does to the graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EdgeChange {
    /// The edge holds, beside any others.
    Add,
    /// The edge holds, and those with its subject and predicate but another object end.
    Replace,
    /// The edge no longer holds.
    End,
}
