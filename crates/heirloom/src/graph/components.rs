//! The groups of entities that edges join, and counts of the whole graph.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::Explore;
use crate::{Graph, Result, Space};

/// The groups of entities that are connected, in either direction.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Components {
    /// The names in each group, the largest group first.
    pub components: Vec<Vec<String>>,
    /// Whether the limit left edges out, so that groups may be missing or belong together.
    pub truncated: bool,
}

/// Counts that describe a graph.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct GraphStats {
    /// The entities, also those whose edges have all ended.
    pub entities: u64,
    /// The edges that hold.
    pub edges: u64,
    /// The edges that no longer hold.
    pub ended_edges: u64,
    /// The groups that the edges that hold form.
    pub components: u64,
    /// How many entities the largest has.
    pub largest_component: u64,
    /// Whether the limit left edges out of these counts.
    pub truncated: bool,
}

impl Space {
    /// The connected components of the edges that hold.
    pub fn components(&self, request: &Explore) -> Result<Components> {
        let graph = self.graph(&Explore {
            history: false,
            ..request.clone()
        })?;
        Ok(Components {
            components: components(&graph),
            truncated: graph.truncated,
        })
    }

    /// Counts that describe the graph.
    pub fn graph_stats(&self, request: &Explore) -> Result<GraphStats> {
        let graph = self.graph(&Explore {
            history: true,
            ..request.clone()
        })?;
        let components = components(&graph);
        let edges = graph.edges.iter().filter(|edge| edge.holds()).count();
        Ok(GraphStats {
            entities: graph.entities.len() as u64,
            edges: edges as u64,
            ended_edges: (graph.edges.len() - edges) as u64,
            components: components.len() as u64,
            largest_component: components.first().map_or(0, Vec::len) as u64,
            truncated: graph.truncated,
        })
    }
}

fn components(graph: &Graph) -> Vec<Vec<String>> {
    let mut neighbours = HashMap::<&str, Vec<&str>>::new();
    for edge in graph.edges.iter().filter(|edge| edge.holds()) {
        neighbours
            .entry(&edge.subject)
            .or_default()
            .push(&edge.object);
        neighbours
            .entry(&edge.object)
            .or_default()
            .push(&edge.subject);
    }
    let mut components = Vec::new();
    let mut seen = HashSet::new();
    for &start in neighbours.keys() {
        let mut members = Vec::new();
        let mut open = vec![start];
        while let Some(name) = open.pop() {
            if seen.insert(name) {
                members.push(name.to_owned());
                open.extend(&neighbours[name]);
            }
        }
        members.sort();
        if !members.is_empty() {
            components.push(members);
        }
    }
    components.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
    components
}
