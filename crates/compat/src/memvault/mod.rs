//! MemVault's items: facts, and messages that gave no fact. Their strength decays only when a client calls `/decay`.

pub(crate) mod command;
pub(crate) mod migration;
pub(crate) mod routes;

use std::collections::HashSet;

use heirloom::extension::{Transaction, extract_fully};
use heirloom::{
    Category, Curve, Filter, Id, Kind, Memory, Message, Origin, Result, Space, Status, Time,
    extension,
};
use serde::{Deserialize, Serialize};

use crate::search::{Match, Search, shared_words, words};

/// The key in an imported memory's metadata for what only MemVault has.
pub(crate) const KEY: &str = "_memvault";
/// A memory that is no stronger than this is not retrieved.
const FADED: f64 = 0.1;
/// Counters for the time of the last decay, and for its rate and damping as float bits.
const DECAY: [&str; 3] = [
    "memvault decay time",
    "memvault decay rate",
    "memvault decay damping",
];

/// The MemVault fields of an imported item.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MemVaultFields {
    pub memory_type: Option<String>,
    pub strength: Option<f64>,
    pub updated_at: Option<Time>,
    pub categories: Vec<String>,
}

/// A memory as MemVault describes it.
pub struct VaultItem {
    /// The memory.
    pub memory: Memory,
    /// From 0.01 to 1.
    pub strength: f64,
    /// `event`, `knowledge`, `profile`, `behavior` or `skill`.
    pub memory_type: String,
    /// When it last changed.
    pub updated_at: Time,
    /// What it is filed under.
    pub categories: Vec<String>,
}

/// One user's items.
pub struct UserItems<'a> {
    space: &'a Space,
    types: &'a [String],
    last_decay: Option<(Time, Curve)>,
}

/// The space that holds a user's items. The user `default` has the space that is the default here.
pub fn space_of<'a>(user: &'a str, default_space: &'a str) -> &'a str {
    if user == "default" {
        default_space
    } else {
        user
    }
}

impl<'a> UserItems<'a> {
    /// New items get one of `types`.
    pub fn open(space: &'a Space, types: &'a [String]) -> Result<Self> {
        let [time, rate, damping] = Transaction::read(space, |tx| {
            let [time, rate, damping] = DECAY.map(|name| tx.counter(name));
            Ok([time?, rate?, damping?])
        })?;
        let curve = Curve::MemVault {
            rate: f64::from_bits(rate as u64),
            damping: f64::from_bits(damping as u64),
        };
        Ok(Self {
            space,
            types,
            last_decay: (time != 0).then(|| (Time::from_unix_micros(time), curve)),
        })
    }

    /// Stores a conversation, and returns its items once they are searchable.
    pub fn memorize(&self, mut messages: Vec<Message>) -> Result<Vec<VaultItem>> {
        let now = self.space.now();
        for message in &mut messages {
            message.time = message.time.or(Some(now));
            message.source = Some("memvault".into());
            message.thread = Some(format!("memvault {now}"));
        }
        let recorded = self.space.record(&messages)?;
        let ids: Vec<Id> = recorded.ids.into_iter().flatten().collect();
        extract_fully(self.space, &ids);
        let stored = Transaction::read(self.space, |tx| {
            Ok([tx.get(&ids)?, tx.facts_from(&ids)?].concat())
        })?;
        let sources: HashSet<Id> = stored.iter().filter_map(Memory::derived_from).collect();
        Ok(stored
            .into_iter()
            .filter(|memory| !sources.contains(&memory.id))
            .map(|memory| self.item(memory))
            .collect())
    }

    /// Returns the best items with their scores, and reinforces them.
    pub fn retrieve(&self, query: &str, limit: usize) -> Result<Vec<(VaultItem, f64)>> {
        let mut search = Search {
            query: query.into(),
            wanted: limit.saturating_mul(4),
            ..Search::default()
        };
        let mut matches = self.matches(&search)?;
        let is_strong = |found: &Match| self.strength(&found.memory) > FADED;
        if !matches.iter().all(is_strong)
            && matches.iter().filter(|found| is_strong(found)).count() < limit
        {
            search.wanted = extension::PAGE;
            matches = self.matches(&search)?;
        }
        matches.retain(is_strong);
        let score = |found: &Match| found.similarity * self.strength(&found.memory);
        matches.sort_by(|a, b| score(b).total_cmp(&score(a)));
        matches.truncate(limit);
        Match::reinforce(self.space, &matches);
        Ok(matches
            .iter()
            .map(|found| (self.item(found.memory.clone()), score(found)))
            .collect())
    }

    /// Recall shows a fact as its message. Here the fact is returned instead, unless the query matches another part of
    /// the message.
    fn matches(&self, search: &Search) -> Result<Vec<Match>> {
        let matches = search.run(self.space)?;
        let asked = words(&search.query);
        let ids: Vec<Id> = matches.iter().map(|found| found.memory.id).collect();
        let derived = Transaction::read(self.space, |tx| tx.facts_from(&ids))?;
        let mut shown = HashSet::new();
        let as_item = |found: Match| {
            let facts = derived
                .iter()
                .filter(|fact| fact.derived_from() == Some(found.memory.id));
            let best = facts.max_by_key(|fact| shared_words(&fact.text, &asked));
            let memory = best
                .filter(|fact| stands_for(fact, &found.memory, &asked))
                .unwrap_or(&found.memory);
            let memory = memory.clone().seen_at(self.space.now());
            let original = memory
                .fact
                .as_ref()
                .and_then(|fact| fact.merged_into)
                .unwrap_or(memory.id);
            let is_hidden = memory.forgotten_at.is_some()
                || memory.kind == Kind::Fact && memory.status == Status::Replaced;
            (!is_hidden && shown.insert(original)).then_some(Match { memory, ..found })
        };
        Ok(matches.into_iter().filter_map(as_item).collect())
    }

    /// Fixes all strengths at the values that this curve gives now.
    pub fn decay(&mut self, rate: f64, damping: f64) -> Result<()> {
        extension::within("decay_rate", rate, 0.0..=1e15)?;
        extension::within("damping", damping, 0.0..=1e15)?;
        let now = self.space.now();
        let values = [
            now.unix_micros(),
            rate.abs().to_bits() as i64,
            damping.abs().to_bits() as i64,
        ];
        Transaction::change(self.space, |tx| {
            let mut counters = DECAY.into_iter().zip(values);
            counters.try_for_each(|(name, value)| tx.set_counter(name, value))
        })?;
        self.last_decay = Some((now, Curve::MemVault { rate, damping }));
        Ok(())
    }

    /// All items.
    pub fn items(&self) -> Result<Vec<VaultItem>> {
        let mut filter = Filter::default();
        filter.kinds = vec![Kind::Episode, Kind::Fact];
        let all = Transaction::read(self.space, |tx| tx.all(&filter, false))?;
        let sources = Transaction::read(self.space, |tx| tx.sources_of_facts())?;
        let sources: HashSet<Id> = sources.into_iter().collect();
        Ok(all
            .into_iter()
            .filter(|memory| !sources.contains(&memory.id))
            .map(|memory| self.item(memory))
            .collect())
    }

    fn strength(&self, memory: &Memory) -> f64 {
        match self.last_decay {
            Some((moment, curve)) if memory.recorded_at <= moment => curve.strength(memory, moment),
            _ => imported(memory).strength.unwrap_or(1.0),
        }
    }

    fn item(&self, memory: Memory) -> VaultItem {
        let MemVaultFields {
            memory_type,
            updated_at,
            mut categories,
            ..
        } = imported(&memory);
        let category = memory.fact.as_ref().map(|fact| fact.category);
        if !memory.metadata.contains_key(KEY) {
            categories.push(category.map_or("conversation", Category::as_str).into());
        }
        VaultItem {
            strength: self.strength(&memory),
            memory_type: memory_type.unwrap_or_else(|| self.type_of(category).into()),
            updated_at: updated_at.unwrap_or(memory.time),
            categories,
            memory,
        }
    }

    fn type_of(&self, category: Option<Category>) -> &str {
        let fitting = match category {
            None | Some(Category::Event | Category::Plan) => "event",
            Some(
                Category::Identity
                | Category::Health
                | Category::Relationship
                | Category::Preference,
            ) => "profile",
            Some(Category::Instruction) => "behavior",
            Some(_) => "knowledge",
        };
        let allowed = [fitting, "knowledge"]
            .into_iter()
            .find(|name| self.types.iter().any(|other| other == name));
        allowed
            .or(self.types.first().map(String::as_str))
            .unwrap_or(fitting)
    }
}

fn stands_for(fact: &Memory, message: &Memory, asked: &HashSet<String>) -> bool {
    let own = shared_words(&fact.text, asked);
    let whole = shared_words(&message.text, asked);
    // An LLM's fact may be in another language.
    let is_proposed = fact
        .fact
        .as_ref()
        .is_some_and(|fact| fact.origin == Origin::Proposed);
    is_proposed || own >= whole && (own > 0 || 2 * fact.text.len() > message.text.len())
}

fn imported(memory: &Memory) -> MemVaultFields {
    memory
        .metadata
        .get(KEY)
        .and_then(|value| MemVaultFields::deserialize(value).ok())
        .unwrap_or_default()
}
