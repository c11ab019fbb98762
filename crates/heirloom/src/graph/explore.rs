//! Reading the graph: all of it, or what lies around an entity.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::store::{Direction, Link, SpaceDb, View};
use crate::{Edge, Entity, Filter, Graph, Result, Space, Time, limits};

pub(super) const DEEPEST: usize = 8;
const MOST_EDGES: usize = 500_000;

/// A request for the graph, or for the part around one entity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Explore {
    /// The entity to start from, by any of its names. Without one, the whole graph is read.
    pub entity: Option<String>,
    /// How many edges away from it to go, in either direction.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 8, default = 1))]
    pub depth: usize,
    /// Also the edges that no longer hold.
    pub history: bool,
    /// Answers as things stood at this time.
    pub as_of: Option<Time>,
    /// Which facts' edges to read.
    pub filter: Filter,
    /// The most edges to read.
    #[cfg_attr(
        feature = "openapi",
        schema(minimum = 1, maximum = 500_000, default = 50_000)
    )]
    pub limit: usize,
}

impl Default for Explore {
    fn default() -> Self {
        Self {
            entity: None,
            depth: 1,
            history: false,
            as_of: None,
            filter: Filter::default(),
            limit: 50_000,
        }
    }
}

impl Explore {
    /// A request for the edges that touch an entity.
    pub fn around(entity: impl Into<String>) -> Self {
        Self {
            entity: Some(entity.into()),
            ..Self::default()
        }
    }
}

impl Space {
    /// The entities and edges of the graph, or of an entity's neighbourhood.
    pub fn graph(&self, request: &Explore) -> Result<Graph> {
        limits::within("depth", request.depth, 1..=DEEPEST)?;
        limits::within("limit", request.limit, 1..=MOST_EDGES)?;
        request.filter.check()?;
        let view = View {
            history: request.history,
            ..View::new(self.now(), request.as_of, &request.filter)
        };
        self.read(|db| match &request.entity {
            Some(name) => {
                let walk = Walk {
                    depth: request.depth,
                    limit: request.limit,
                    direction: Direction::Both,
                };
                walk.around(db, &view, self.entity(db, "entity", name)?.root)
            }
            None => assemble(db, db.all_links(&view, request.limit + 1)?, request.limit),
        })
    }
}

/// A walk outwards from an entity, one step at a time.
pub(super) struct Walk {
    pub depth: usize,
    /// The most edges to read.
    pub limit: usize,
    pub direction: Direction,
}

impl Walk {
    pub fn around(&self, db: SpaceDb<'_>, view: &View, start: i64) -> Result<Graph> {
        let mut links = Vec::new();
        let mut frontier = vec![start];
        let mut visited = HashSet::from([start]);
        let mut taken = HashSet::new();
        for _ in 0..self.depth {
            if frontier.is_empty() || links.len() > self.limit {
                break;
            }
            // The query also returns the edges already walked, so they do not count against the limit.
            let mut found = db.links_at(&frontier, self.direction, view, self.limit + 1)?;
            found.retain(|link| taken.insert(link.num));
            frontier = found
                .iter()
                .flat_map(|link| [link.subject, link.object])
                .filter(|end| visited.insert(*end))
                .collect();
            links.extend(found);
        }
        assemble(db, links, self.limit)
    }
}

/// Builds a graph from links. It drops duplicate edges, and loops that a merge of entities created.
pub(crate) fn assemble(db: SpaceDb<'_>, mut links: Vec<Link>, limit: usize) -> Result<Graph> {
    let truncated = links.len() > limit;
    links.truncate(limit);
    links.retain(|link| link.subject != link.object);
    let mut entities = entities(db, &links)?;
    let mut edges = Vec::new();
    let mut said = HashSet::new();
    for link in links {
        let mut mention = |root: i64| {
            entities.get_mut(&root).map_or_else(String::new, |entity| {
                entity.mentions += 1 + u64::from(link.repeats);
                entity.name.clone()
            })
        };
        let edge = Edge {
            subject: mention(link.subject),
            object: mention(link.object),
            ..link.edge
        };
        let end = (!edge.holds()).then(|| edge.valid_to.map(Time::unix_micros));
        if said.insert((link.subject, edge.predicate.clone(), link.object, end)) {
            edges.push(edge);
        }
    }
    Ok(Graph {
        entities: entities.into_values().collect(),
        edges,
        truncated,
    })
}

fn entities(db: SpaceDb<'_>, links: &[Link]) -> Result<BTreeMap<i64, Entity>> {
    let roots: HashSet<i64> = links
        .iter()
        .flat_map(|link| [link.subject, link.object])
        .collect();
    let mut entities = BTreeMap::new();
    let mut aliases = HashMap::<i64, Vec<String>>::new();
    for name in db.names_of(&Vec::from_iter(roots))? {
        if name.num == name.root {
            let entity = Entity {
                number: name.num as u64,
                name: name.name,
                aliases: Vec::new(),
                mentions: 0,
            };
            entities.insert(name.num, entity);
        } else {
            aliases.entry(name.root).or_default().push(name.name);
        }
    }
    for (root, mut aliases) in aliases {
        aliases.sort();
        entities
            .entry(root)
            .and_modify(|entity| entity.aliases = aliases);
    }
    Ok(entities)
}
