//! Spreading activation: the facts that lie a few edges beyond the entities that a query names.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use heirloom_language::names::{self, Phrases, UNNAMED_SPEAKER};
use heirloom_language::rules;

use crate::Result;
use crate::store::{Direction, Link, Name, SpaceDb, View};

/// An entity with more edges than this in one direction is a hub. Activation does not spread through that side of it.
const HUB_EDGES: usize = 12;
/// An entity with more stored edges than this, hidden ones included, counts as a hub without being read.
const MOST_READ: i64 = 48;
/// How many entities pass activation on at each step.
const MAX_FRONTIER: usize = 16;
/// Steps after the first.
const FURTHER_STEPS: usize = 2;
/// The share of activation that continues in the same direction, as from a person through a city to its country.
const FORWARD_SHARE: f64 = 0.25;
/// The share that reverses direction, as to other people in that city, or goes to a fact that only mentions the entity.
const REVERSE_SHARE: f64 = 0.02;
/// What a fact gets for naming the query's entity by another name.
const BY_ALIAS: f64 = 0.25;
/// The activation of a fact that directly answers the query. It exceeds that of the best match.
const ANSWERING: f64 = 2.0;

/// One path by which activation reached a fact.
pub(crate) struct Trail {
    pub item: i64,
    /// The previous fact on the path, or `None` at the start.
    pub after: Option<i64>,
    /// The share that it gets of the previous fact's activation, or at the start, of the best match's.
    pub share: f64,
    /// The whole path, as text for `--explain`.
    pub path: String,
}

/// The end of a trail, from which it may be extended.
struct TrailEnd {
    entity: i64,
    /// Whether it arrived along the edge's direction.
    forwards: bool,
    item: i64,
    path: String,
}

/// The facts that answer a question such as "Where do I live?". Empty if "I" could be several people.
pub(crate) fn answers(db: SpaceDb<'_>, query: &str, view: &View) -> Result<Vec<Trail>> {
    let Some(predicate) = rules::asked_predicate(query) else {
        return Ok(Vec::new());
    };
    let links = db.links_of_speakers(predicate, UNNAMED_SPEAKER, view, MOST_READ as usize)?;
    if links.iter().any(|link| link.subject != links[0].subject) {
        return Ok(Vec::new());
    }
    let trail = |link: &Link| Trail {
        item: link.item,
        after: None,
        share: ANSWERING,
        path: link.edge.to_string(),
    };
    Ok(links
        .iter()
        .filter(|link| link.edge.holds())
        .map(trail)
        .collect())
}

/// Returns the trails from the entities that `query` names. Each trail comes after the one that it extends.
///
/// `leads` are the facts that best match the query. From a hub, and from "I", only their edges are followed.
pub(crate) fn spread(
    db: SpaceDb<'_>,
    query: &str,
    leads: &[i64],
    view: &View,
) -> Result<Vec<Trail>> {
    let phrases = Phrases::of(query);
    let known = db.names_with_keys(&phrases.keys())?;
    let named =
        phrases.names(|key| key != UNNAMED_SPEAKER && known.iter().any(|name| name.key == key));
    let seeds: Vec<i64> = known
        .iter()
        .filter(|name| named.contains(&&*name.key))
        .map(|name| name.root)
        .collect();
    let from_self = phrases.speaks_of_self() && !leads.is_empty();
    if seeds.is_empty() && !from_self {
        return Ok(Vec::new());
    }
    let mut spread = Spread {
        db,
        view,
        visited: seeds.iter().copied().collect(),
        taken: HashSet::new(),
        trails: Vec::new(),
    };
    let mut first = db.links_of(leads, view)?;
    first.sort_by_key(|link| leads.iter().position(|lead| *lead == link.item));
    first.extend(Around::read(db, &seeds[..seeds.len().min(MAX_FRONTIER)], view)?.links);
    let mut tips = spread.start(first, &seeds, &named, from_self);
    for _ in 0..FURTHER_STEPS {
        tips = spread.step(tips)?;
    }
    Ok(spread.trails)
}

struct Spread<'a> {
    db: SpaceDb<'a>,
    view: &'a View,
    /// Entities that have passed activation on.
    visited: HashSet<i64>,
    /// Edges that earlier steps took.
    taken: HashSet<i64>,
    trails: Vec<Trail>,
}

impl Spread<'_> {
    fn start(
        &mut self,
        links: Vec<Link>,
        seeds: &[i64],
        named: &[&str],
        from_self: bool,
    ) -> Vec<TrailEnd> {
        let fan = links.len().max(1) as f64;
        let mut tips = Vec::new();
        for link in links {
            let is_own = from_self && link.edge.subject == speaker(&link);
            let forwards = is_own || seeds.contains(&link.subject);
            if !(forwards || seeds.contains(&link.object)) || !self.taken.insert(link.num) {
                continue;
            }
            self.visited
                .insert(if forwards { link.subject } else { link.object });
            // If the fact spells the name as the query does, keyword search already finds it.
            let is_spelled = [&link.edge.subject, &link.edge.object]
                .iter()
                .any(|end| named.contains(&&*names::key(end)));
            let share = if is_own || is_spelled {
                0.0
            } else {
                BY_ALIAS / fan
            };
            tips.extend(self.follow(&link, forwards, None, share));
        }
        tips
    }

    fn step(&mut self, mut tips: Vec<TrailEnd>) -> Result<Vec<TrailEnd>> {
        tips.retain(|tip| !self.visited.contains(&tip.entity));
        tips.truncate(MAX_FRONTIER);
        let entities: Vec<i64> = tips.iter().map(|tip| tip.entity).collect();
        let around = Around::read(self.db, &entities, self.view)?;
        let mentions = around.mentions(self.db)?;
        let mut next = Vec::new();
        for tip in &tips {
            for forwards in [true, false] {
                let starts_here =
                    |link: &&Link| tip.entity == if forwards { link.subject } else { link.object };
                let links: Vec<&Link> = around
                    .links
                    .iter()
                    .filter(starts_here)
                    .filter(|link| !self.taken.contains(&link.num))
                    .collect();
                let total = if forwards == tip.forwards {
                    FORWARD_SHARE
                } else {
                    REVERSE_SHARE
                };
                let share = total / links.len() as f64;
                for link in links {
                    next.extend(self.follow(link, forwards, Some(tip), share));
                }
            }
            let mentions: Vec<_> = mentions
                .iter()
                .filter(|(name, _)| name.root == tip.entity)
                .collect();
            self.trails
                .extend(mentions.iter().map(|(name, item)| Trail {
                    item: *item,
                    after: Some(tip.item),
                    share: REVERSE_SHARE / mentions.len() as f64,
                    path: format!("{}, a mention of {}", tip.path, name.name),
                }));
        }
        self.visited.extend(entities);
        self.taken.extend(around.links.iter().map(|link| link.num));
        Ok(next)
    }

    /// A trail stops at the speaker, who is linked to everything that they have mentioned.
    fn follow(
        &mut self,
        link: &Link,
        forwards: bool,
        from: Option<&TrailEnd>,
        share: f64,
    ) -> Option<TrailEnd> {
        let path = from.map_or_else(
            || link.edge.to_string(),
            |tip| format!("{}, {}", tip.path, link.edge),
        );
        self.trails.push(Trail {
            item: link.item,
            after: from.map(|tip| tip.item),
            share,
            path: path.clone(),
        });
        let (entity, name) = if forwards {
            (link.object, &link.edge.object)
        } else {
            (link.subject, &link.edge.subject)
        };
        (name != speaker(link)).then_some(TrailEnd {
            entity,
            forwards,
            item: link.item,
            path,
        })
    }
}

fn speaker(link: &Link) -> &str {
    link.person.as_deref().unwrap_or(UNNAMED_SPEAKER)
}

/// The names and edges of some entities. A hub's edges are left out in the direction in which it has too many.
#[derive(Default)]
struct Around {
    names: Vec<Name>,
    links: Vec<Link>,
}

impl Around {
    fn read(db: SpaceDb<'_>, entities: &[i64], view: &View) -> Result<Self> {
        if entities.is_empty() {
            return Ok(Self::default());
        }
        let names = db.names_of(entities)?;
        let mut links = Vec::new();
        for direction in [Direction::Out, Direction::In] {
            let mut fans = HashMap::<i64, i64>::new();
            for name in &names {
                *fans.entry(name.root).or_default() += if direction == Direction::Out {
                    name.edges_out
                } else {
                    name.edges_in
                };
            }
            let with_fan = |sizes: RangeInclusive<i64>| -> Vec<i64> {
                let fans = fans.iter().filter(|(_, fan)| sizes.contains(fan));
                fans.map(|(entity, _)| *entity).collect()
            };
            let narrow = with_fan(1..=HUB_EDGES as i64);
            links.extend(db.links_at(&narrow, direction, view, MAX_FRONTIER * HUB_EDGES)?);
            // Only the visible edges count, so these may yet be no hubs.
            for entity in with_fan(HUB_EDGES as i64 + 1..=MOST_READ) {
                let fan = db.links_at(&[entity], direction, view, HUB_EDGES + 1)?;
                if fan.len() <= HUB_EDGES {
                    links.extend(fan);
                }
            }
        }
        links.sort_by_key(|link: &Link| link.num);
        links.dedup_by_key(|link| link.num);
        Ok(Self { names, links })
    }

    /// Hidden facts are included.
    fn mentions(&self, db: SpaceDb<'_>) -> Result<Vec<(&Name, i64)>> {
        let nums: Vec<i64> = self.names.iter().map(|name| name.num).collect();
        let mentions = if nums.is_empty() {
            Vec::new()
        } else {
            db.mentions_of(&nums)?
        };
        let named = |(num, item)| Some((self.names.iter().find(|name| name.num == num)?, item));
        Ok(mentions.into_iter().filter_map(named).collect())
    }
}
