//! Ethos's memories: messages with free metadata, which its filters and its spreading search read.

pub(crate) mod command;
pub(crate) mod migration;
pub(crate) mod routes;
#[cfg_attr(not(unix), path = "no_socket.rs")]
pub(crate) mod socket;

use std::collections::{BTreeMap, HashMap, HashSet};

use heirloom::extension::{Transaction, make_findable};
use heirloom::{Error, Filter, Id, Memory, Message, Result, Role, Show, Space};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::search::{Match, Search};

/// The metadata key for the fields that only Ethos has.
const KEY: &str = "_ethos";
const ANCHORS: usize = 20;
const ROUNDS: usize = 3;
const SPREADING_STRENGTH: f64 = 0.85;
const LINKS_PER_MEMORY: usize = 3;
const LEAST_LINK_COSINE: f32 = 0.6;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct EthosFields {
    /// The source, if it is not a role.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    /// Metadata that cannot be stored as the memory's own metadata.
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<Link>,
}

/// An edge of Ethos's own graph.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub to: Id,
    pub relation: String,
    pub weight: f64,
}

impl EthosFields {
    fn of(memory: &Memory) -> Self {
        memory
            .metadata
            .get(KEY)
            .and_then(|value| Self::deserialize(value).ok())
            .unwrap_or_default()
    }
}

pub(crate) fn message(content: &str, source: &str, metadata: Value, links: Vec<Link>) -> Message {
    let first = |keys: &[&str]| {
        let value = keys
            .iter()
            .map(|key| &metadata[key])
            .find(|value| !value.is_null())?;
        Some(value.as_str().map_or_else(|| value.to_string(), Into::into))
    };
    let role = match source {
        "user" => Some(Role::User),
        "assistant" => Some(Role::Assistant),
        "tool" => Some(Role::Tool),
        _ => None,
    };
    let mut message = Message::new(content);
    message.role = match source {
        // These are notices that a search should find, and the role `system` is for prompts.
        "system" => Role::Tool,
        _ => role.unwrap_or_default(),
    };
    message.speaker = metadata["author"].as_str().map(Into::into);
    message.thread = first(&["threadId", "thread_id", "session_id"]).or(Some("default".into()));
    message.agent = first(&["agentId", "agent_id"]).or(Some("ethos".into()));
    let resource = first(&["resourceId", "resource_id"]);
    message.tags.extend(resource.as_deref().map(resource_tag));
    message.source = Some("ethos".into());
    let mut extra = EthosFields {
        source: role.is_none().then(|| source.into()),
        metadata: None,
        links,
    };
    match metadata {
        Value::Object(fields) if !fields.is_empty() && !fields.contains_key(KEY) => {
            message.metadata = fields
        }
        other => extra.metadata = Some(other).filter(|other| !other.is_null()),
    }
    if extra != EthosFields::default() {
        message.metadata.insert(KEY.into(), json!(extra));
    }
    message
}

/// The tag that stands for a resource.
pub fn resource_tag(id: &str) -> String {
    format!("resource:{id}")
}

/// Stores a message, and returns once it is searchable.
pub fn ingest(space: &Space, content: &str, source: &str, metadata: Value) -> Result<Id> {
    let mut message = message(content, source, metadata, Vec::new());
    message.time = Some(space.now());
    let blank = || Error::invalid("content", "holds nothing to remember");
    if heirloom::clean_text(&message.text).is_empty() {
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
    if Transaction::read(space, |tx| tx.visible(&[memory.id], &Filter::default()))?.is_empty() {
        return Err(Error::new(
            heirloom::ErrorCode::NotFound,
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
    let extra = EthosFields::of(memory);
    let source = memory.speaker.clone().or(extra.source);
    let source = source.unwrap_or_else(|| memory.role.to_string());
    let mut own = memory.metadata.clone();
    own.retain(|key, _| key != KEY);
    let metadata = match extra.metadata {
        Some(metadata) => metadata,
        None if own.is_empty() => Value::Null,
        None => own.into(),
    };
    (source, metadata)
}

/// A search result.
pub struct Scored {
    /// The memory, and how similar it is by itself.
    pub found: Match,
    /// The activation that it received along links, from 0 to 1.
    pub activation: f64,
    /// The share of links that lead to it.
    pub centrality: f64,
    /// The combined score.
    pub score: f64,
}

/// Returns the best memories that score at least `gate`, and reinforces them.
pub fn search(space: &Space, search: &Search, spreads: bool, gate: f64) -> Result<Vec<Scored>> {
    let matches = search.run(space)?;
    let mut results = if spreads {
        let anchors = matches
            .into_iter()
            .filter(|found| found.similarity >= gate)
            .take(ANCHORS)
            .collect();
        Transaction::read(space, |tx| spread(tx, anchors, &search.filter))?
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

fn spread(tx: Transaction, mut matches: Vec<Match>, filter: &Filter) -> Result<Vec<Scored>> {
    let mut links = BTreeMap::<(Id, Id), f64>::new();
    for Match { memory, .. } in &matches {
        for (other, weight) in nearest(tx, memory, filter)? {
            links.extend([((memory.id, other), weight), ((other, memory.id), weight)]);
        }
        for link in EthosFields::of(memory).links {
            links.insert((memory.id, link.to), link.weight);
        }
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
    for memory in tx.visible(&Vec::from_iter(reached), filter)? {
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
    // Scale the activations, which are unbounded, so that a weak match cannot look like a confident one.
    let best = matches.first().map_or(0.0, |found| found.similarity);
    let peak = activation
        .values()
        .copied()
        .fold(f64::MIN_POSITIVE, f64::max);
    let scored = |found: Match| {
        let activation = activation[&found.memory.id] / peak * best;
        let incoming = links.keys().filter(|(_, to)| *to == found.memory.id);
        let centrality = incoming.count() as f64 / links.len().max(1) as f64;
        Scored {
            score: 0.5 * found.similarity + 0.3 * activation + 0.2 * centrality,
            activation,
            centrality,
            found,
        }
    };
    Ok(matches.into_iter().map(scored).collect())
}

/// The few memories whose vectors are close to this one's, with their cosines.
fn nearest(tx: Transaction, memory: &Memory, filter: &Filter) -> Result<Vec<(Id, f64)>> {
    let mut near = tx.neighbours(memory.id, 10 * LINKS_PER_MEMORY, filter)?;
    let mut taken = HashSet::from([memory.id]);
    near.retain(|(other, cosine)| {
        *cosine >= LEAST_LINK_COSINE && other.derived_from().is_none() && taken.insert(other.id)
    });
    near.truncate(LINKS_PER_MEMORY);
    let link = |(other, cosine): (Memory, f32)| (other.id, f64::from(cosine.min(1.0)));
    Ok(near.into_iter().map(link).collect())
}
