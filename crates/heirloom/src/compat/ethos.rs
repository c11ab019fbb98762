//! Ethos's memories: messages with free metadata, which its filters and its spreading search read.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::writing::{make_findable, says_something};
use super::{Match, Search};
use crate::store::{Any, Depth, SpaceDb, View};
use crate::{Error, Filter, Id, Memory, Message, Result, Role, Show, Space};

/// The key in a memory's metadata for what Ethos keeps beside the metadata.
const KEY: &str = "_ethos";
const ANCHORS: usize = 20;
const ROUNDS: usize = 3;
const SPREADING_STRENGTH: f64 = 0.85;
const LINKS_PER_MEMORY: usize = 3;
const LEAST_LINK_COSINE: f32 = 0.6;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Beside {
    /// The source, if it is no role.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    /// Metadata that cannot be a memory's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<Link>,
}

/// An edge of Ethos's own graph.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Link {
    pub to: Id,
    pub relation: String,
    pub weight: f64,
}

impl Beside {
    fn of(memory: &Memory) -> Self {
        memory
            .metadata
            .get(KEY)
            .and_then(|value| Self::deserialize(value).ok())
            .unwrap_or_default()
    }
}

pub(super) fn message(content: &str, source: &str, metadata: Value, links: Vec<Link>) -> Message {
    let first = |keys: &[&str]| {
        let value = keys
            .iter()
            .map(|key| &metadata[key])
            .find(|value| !value.is_null())?;
        Some(value.as_str().map_or_else(|| value.to_string(), Into::into))
    };
    let role = ["user", "assistant", "system", "tool"]
        .contains(&source)
        .then(|| source.parse::<Role>().ok())
        .flatten();
    let mut message = Message {
        role: role.unwrap_or_default(),
        speaker: metadata["author"].as_str().map(Into::into),
        thread: first(&["threadId", "thread_id", "session_id"]).or(Some("default".into())),
        agent: first(&["agentId", "agent_id"]).or(Some("ethos".into())),
        tags: first(&["resourceId", "resource_id"])
            .iter()
            .map(|id| resource_tag(id))
            .collect(),
        source: Some("ethos".into()),
        ..Message::new(content)
    };
    let mut beside = Beside {
        source: role.is_none().then(|| source.into()),
        metadata: None,
        links,
    };
    match metadata {
        Value::Object(fields) if !fields.is_empty() && !fields.contains_key(KEY) => {
            message.metadata = fields
        }
        other => beside.metadata = Some(other).filter(|other| !other.is_null()),
    }
    message
        .metadata
        .extend((beside != Beside::default()).then(|| (KEY.into(), json!(beside))));
    message
}

/// The tag that stands for a resource.
pub fn resource_tag(id: &str) -> String {
    format!("resource:{id}")
}

/// Stores a message, and returns when a search finds it.
pub fn ingest(space: &Space, content: &str, source: &str, metadata: Value) -> Result<Id> {
    let message = Message {
        time: Some(space.now()),
        ..message(content, source, metadata, Vec::new())
    };
    let blank = || Error::invalid("content", "holds nothing to remember");
    if !says_something(space, &message)? {
        return Err(blank());
    }
    let id = space
        .record(&[message])?
        .ids
        .pop()
        .flatten()
        .ok_or_else(blank)?;
    make_findable(space, &[id]);
    Ok(id)
}

/// The memory, unless it is hidden. With `embed`, its jobs are done first.
pub fn get(space: &Space, id: Id, embed: bool) -> Result<Memory> {
    let memory = space.show(&Show::new(id))?;
    let view = View::new(space.now(), None, &Filter::default());
    if space
        .read(|db| visible(db, &[memory.id], &view))?
        .is_empty()
    {
        return Err(Error::new(
            crate::ErrorCode::NotFound,
            format!("memory {id} was forgotten, replaced or has expired"),
        ));
    }
    if embed {
        make_findable(space, &[memory.id]);
    }
    Ok(memory)
}

/// Its source and its metadata, as they were ingested.
pub fn source_and_metadata(memory: &Memory) -> (String, Value) {
    let Beside {
        source, metadata, ..
    } = Beside::of(memory);
    let own: Map<String, Value> = memory
        .metadata
        .clone()
        .into_iter()
        .filter(|(key, _)| key != KEY)
        .collect();
    let source = memory
        .speaker
        .clone()
        .or(source)
        .unwrap_or_else(|| memory.role.to_string());
    (
        source,
        metadata
            .or((!own.is_empty()).then(|| own.into()))
            .unwrap_or_default(),
    )
}

/// A search result.
pub struct Scored {
    /// The memory, and how similar it is by itself.
    pub found: Match,
    /// What reached it along links, from 0 to 1.
    pub activation: f64,
    /// The share of links that lead to it.
    pub centrality: f64,
    /// All of these together.
    pub score: f64,
}

/// The best memories that score at least `gate`. They count as asked for.
pub fn search(space: &Space, search: &Search, spreads: bool, gate: f64) -> Result<Vec<Scored>> {
    let matches = search.run(space)?;
    let mut results = if spreads {
        let anchors = matches
            .into_iter()
            .filter(|found| found.similarity >= gate)
            .take(ANCHORS)
            .collect();
        space.read(|db| spread(space, db, anchors, &search.filter))?
    } else {
        let plain = |found: Match| Scored {
            score: found.similarity,
            activation: 0.0,
            centrality: 0.0,
            found,
        };
        matches.into_iter().map(plain).collect()
    };
    results.retain(|result| result.score >= gate);
    results.sort_by(|a, b| b.score.total_cmp(&a.score));
    results.truncate(search.wanted);
    Match::reinforce(space, results.iter().map(|result| &result.found));
    Ok(results)
}

fn spread(
    space: &Space,
    db: SpaceDb<'_>,
    mut matches: Vec<Match>,
    filter: &Filter,
) -> Result<Vec<Scored>> {
    let view = View::new(space.now(), None, filter);
    let mut links = BTreeMap::<(Id, Id), f64>::new();
    for Match { memory, .. } in &matches {
        for (other, weight) in nearest(space, db, memory, &view)? {
            links.extend([((memory.id, other), weight), ((other, memory.id), weight)]);
        }
        links.extend(
            Beside::of(memory)
                .links
                .iter()
                .map(|link| ((memory.id, link.to), link.weight)),
        );
    }
    let mut activation: HashMap<Id, f64> = matches
        .iter()
        .map(|found| (found.memory.id, found.similarity))
        .collect();
    let reached: HashSet<Id> = links
        .keys()
        .map(|(_, to)| *to)
        .filter(|to| !activation.contains_key(to))
        .collect();
    for memory in visible(db, &Vec::from_iter(reached), &view)? {
        activation.insert(memory.id, 0.0);
        matches.push(Match {
            memory,
            similarity: 0.0,
            cosine: None,
        });
    }
    links.retain(|(from, to), _| activation.contains_key(from) && activation.contains_key(to));
    for _ in 0..ROUNDS {
        let before = activation.clone();
        for ((from, to), weight) in &links {
            activation
                .entry(*to)
                .and_modify(|level| *level += before[from] * weight * SPREADING_STRENGTH);
        }
    }
    // Sums grow without bound, and must not lift a weak match into what a client takes for a sure one.
    let best = matches.first().map_or(0.0, |found| found.similarity);
    let peak = activation
        .values()
        .copied()
        .fold(f64::MIN_POSITIVE, f64::max);
    let scored = |found: Match| {
        let activation = activation[&found.memory.id] / peak * best;
        let centrality = links
            .keys()
            .filter(|(_, to)| *to == found.memory.id)
            .count() as f64
            / links.len().max(1) as f64;
        Scored {
            score: 0.5 * found.similarity + 0.3 * activation + 0.2 * centrality,
            activation,
            centrality,
            found,
        }
    };
    Ok(matches.into_iter().map(scored).collect())
}

fn visible(db: SpaceDb<'_>, ids: &[Id], view: &View) -> Result<Vec<Memory>> {
    let nums: Vec<i64> = db
        .items_with_ids(ids)?
        .iter()
        .map(|item| item.num)
        .collect();
    let mut items = db.visible_items(&nums, view)?;
    items.sort_by_key(|item| item.num);
    Ok(items.into_iter().map(|item| item.memory).collect())
}

/// The few memories whose vectors are close to this one's, with their cosines.
fn nearest(space: &Space, db: SpaceDb<'_>, memory: &Memory, view: &View) -> Result<Vec<(Id, f64)>> {
    let Some(model) = space.own_model(db)? else {
        return Ok(Vec::new());
    };
    let own: Vec<i64> = db
        .items_with_ids(&[memory.id])?
        .iter()
        .map(|item| item.num)
        .collect();
    let first: Vec<i64> = db
        .passages_of(&own)?
        .iter()
        .map(|passage| passage.num)
        .min()
        .into_iter()
        .collect();
    let sql = "SELECT vector FROM vectors WHERE space = $1 AND model = $2 AND passage = ANY($3)";
    let signed = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|byte| f32::from(byte.cast_signed()))
            .collect::<Vec<_>>()
    };
    let Some(vector) = db
        .sql
        .rows(sql, &[&model.num, &Any(&first)], |row| {
            row.get::<&[u8]>(0).map(signed)
        })?
        .pop()
    else {
        return Ok(Vec::new());
    };
    let depth = Depth {
        wanted: 10 * LINKS_PER_MEMORY,
        spare: 0,
    };
    let rough = db
        .sql
        .transaction
        .nearest(db.vector_set(&model), &vector, depth, None)?;
    let mut cosines = db.cosines(&model, &vector, &rough)?;
    cosines.retain(|(_, cosine)| *cosine >= LEAST_LINK_COSINE);
    cosines.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let passages = db.passages(
        &cosines
            .iter()
            .map(|(passage, _)| *passage)
            .collect::<Vec<_>>(),
    )?;
    let items = db.visible_items(
        &passages
            .iter()
            .map(|passage| passage.item)
            .collect::<Vec<_>>(),
        view,
    )?;
    let mut taken = HashSet::from([memory.id]);
    let others = cosines.into_iter().filter_map(|(num, cosine)| {
        let item = passages.iter().find(|passage| passage.num == num)?.item;
        let other = &items.iter().find(|other| other.num == item)?.memory;
        (other.derived_from().is_none() && taken.insert(other.id))
            .then(|| (other.id, f64::from(cosine.min(1.0))))
    });
    Ok(others.take(LINKS_PER_MEMORY).collect())
}
