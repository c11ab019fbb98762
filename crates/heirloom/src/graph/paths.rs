//! Finds paths between two entities.

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::explore::{DEEPEST, Walk};
use crate::store::{Direction, View};
use crate::{Edge, Filter, Result, Space, Time, limits};

/// The most edges that one search reads, and the most steps that it takes over them.
const EDGES_READ: usize = 20_000;
const STEPS: usize = 1_000_000;

/// A request for the paths between two entities.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FindPaths {
    /// Where they start.
    pub from: String,
    /// Where they end.
    pub to: String,
    /// The most edges in a path.
    #[serde(default = "usual_depth")]
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 8, default = 3))]
    pub depth: usize,
    /// The most paths to return.
    #[serde(default = "usual_limit")]
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 1000, default = 20))]
    pub limit: usize,
    /// Also follows edges against their direction.
    #[serde(default)]
    pub undirected: bool,
    /// Answers as things stood at this time.
    pub as_of: Option<Time>,
    /// Which facts' edges to follow.
    #[serde(default)]
    pub filter: Filter,
}

fn usual_depth() -> usize {
    3
}

fn usual_limit() -> usize {
    20
}

impl FindPaths {
    /// A request for up to twenty directed paths of up to three edges.
    pub fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            from: from.into(),
            to: to.into(),
            depth: usual_depth(),
            limit: usual_limit(),
            undirected: false,
            as_of: None,
            filter: Filter::default(),
        }
    }
}

/// The paths that were found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Paths {
    /// The shortest first. None visits an entity twice.
    pub paths: Vec<Vec<Edge>>,
    /// Whether a bound ended the search, so that there may be more.
    pub truncated: bool,
}

impl Space {
    /// The paths from one entity to another, over the edges that hold.
    pub fn paths(&self, request: &FindPaths) -> Result<Paths> {
        limits::within("depth", request.depth, 1..=DEEPEST)?;
        limits::within("limit", request.limit, 1..=limits::PAGE)?;
        request.filter.check()?;
        let view = View::new(self.now(), request.as_of, &request.filter);
        let direction = if request.undirected {
            Direction::Both
        } else {
            Direction::Out
        };
        let (from, to, graph) = self.read(|db| {
            let from = self.entity(db, "from", &request.from)?.root;
            let to = self.entity(db, "to", &request.to)?.root;
            let walk = Walk {
                depth: request.depth,
                limit: EDGES_READ,
                direction,
            };
            Ok((from as u64, to as u64, walk.around(db, &view, from)?))
        })?;
        let mut steps: Vec<Hop<'_>> = graph.numbered_edges().collect();
        if request.undirected {
            let edges = graph.numbered_edges();
            steps.extend(edges.map(|(subject, object, edge)| (object, subject, edge)));
        }
        let mut paths = PathSearch::new(&steps, to, request.limit).run(from, request.depth);
        paths.truncated |= graph.truncated;
        Ok(paths)
    }
}

/// From, to, and over which edge.
type Hop<'a> = (u64, u64, &'a Edge);

struct PathSearch<'a> {
    onward: HashMap<u64, Vec<Hop<'a>>>,
    /// The fewest steps from each entity to the goal, so that dead ends are never entered.
    distances: HashMap<u64, usize>,
    goal: u64,
    limit: usize,
}

struct SearchState<'a> {
    trail: Vec<Hop<'a>>,
    steps_left: usize,
    found: Paths,
}

impl<'a> PathSearch<'a> {
    fn new(steps: &[Hop<'a>], goal: u64, limit: usize) -> Self {
        let mut onward = HashMap::<u64, Vec<_>>::new();
        let mut back = HashMap::<u64, Vec<_>>::new();
        for &step @ (from, to, _) in steps {
            onward.entry(from).or_default().push(step);
            back.entry(to).or_default().push(from);
        }
        let mut distances = HashMap::new();
        let mut open = VecDeque::from([(goal, 0)]);
        while let Some((entity, distance)) = open.pop_front() {
            if let std::collections::hash_map::Entry::Vacant(slot) = distances.entry(entity) {
                slot.insert(distance);
                for &before in back.get(&entity).into_iter().flatten() {
                    open.push_back((before, distance + 1));
                }
            }
        }
        Self {
            onward,
            distances,
            goal,
            limit,
        }
    }

    fn run(&self, start: u64, depth: usize) -> Paths {
        let mut progress = SearchState {
            trail: Vec::new(),
            steps_left: STEPS,
            found: Paths::default(),
        };
        for length in 1..=depth {
            self.extend(start, length, &mut progress);
        }
        progress.found
    }

    /// Finds the paths that reach the goal from `here` in exactly `length` more steps.
    fn extend(&self, here: u64, length: usize, progress: &mut SearchState<'a>) {
        if here == self.goal {
            if length == 0 && progress.found.paths.len() == self.limit {
                progress.found.truncated = true;
            } else if length == 0 {
                let edges = progress.trail.iter().map(|&(_, _, edge)| edge.clone());
                progress.found.paths.push(edges.collect());
            }
            return;
        }
        for &step in self.onward.get(&here).into_iter().flatten() {
            progress.found.truncated |= progress.steps_left == 0;
            if progress.found.truncated {
                return;
            }
            progress.steps_left -= 1;
            let can_arrive = self
                .distances
                .get(&step.1)
                .is_some_and(|&distance| distance < length);
            if can_arrive && progress.trail.iter().all(|earlier| earlier.0 != step.1) {
                progress.trail.push(step);
                self.extend(step.1, length - 1, progress);
                progress.trail.pop();
            }
        }
    }
}
