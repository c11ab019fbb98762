//! EverMemOS's memory types. Its user is a memory's speaker, and its group is the thread.

pub(crate) mod migration;
pub(crate) mod routes;

use std::collections::HashSet;

use heirloom::extension::{Transaction, make_findable};
use heirloom::{
    Category, Filter, Id, Kind, Memory, Message, Result, Role, Selection, Space, extension,
};
use heirloom_language::text::PrivateWords;

use crate::search::{Match, Search};

/// The key in an imported memory's metadata that names its type.
pub(crate) const TYPE_KEY: &str = "memory_type";
pub(crate) const SOURCE: &str = "evermemos";
const SESSION_TAG: &str = "session:";
/// Clients give every hit to the model, so hits below this similarity are omitted.
const LEAST_SIMILARITY: f64 = 0.1;

/// Ordered from the most specific to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemoryType {
    /// A lasting fact about a person.
    Profile,
    /// A plan or an appointment.
    Foresight,
    /// Any fact.
    EventLog,
    /// A message.
    Episodic,
}

impl MemoryType {
    const ALL: [Self; 4] = [
        Self::Profile,
        Self::Foresight,
        Self::EventLog,
        Self::Episodic,
    ];

    /// Its name on the wire.
    pub fn name(self) -> &'static str {
        match self {
            Self::Profile => "profile",
            Self::Foresight => "foresight",
            Self::EventLog => "event_log",
            Self::Episodic => "episodic_memory",
        }
    }

    /// The type of this name.
    pub fn named(name: &str) -> Option<Self> {
        if name == "atomic_fact" {
            return Some(Self::EventLog);
        }
        Self::ALL.into_iter().find(|known| known.name() == name)
    }

    fn includes(self, memory: &Memory) -> bool {
        let Some(fact) = &memory.fact else {
            return self == Self::Episodic;
        };
        if memory.source.as_deref() == Some(SOURCE) && memory.metadata.contains_key(TYPE_KEY) {
            return memory.metadata[TYPE_KEY] == self.name();
        }
        match self {
            Self::Profile => !matches!(
                fact.category,
                Category::Event | Category::Plan | Category::Decision | Category::Other
            ),
            Self::Foresight => fact.category == Category::Plan || fact.due.is_some(),
            Self::EventLog => true,
            Self::Episodic => false,
        }
    }

    fn narrow(self, filter: &Filter) -> Filter {
        let mut filter = filter.clone();
        filter.kinds = match self {
            Self::Episodic => vec![Kind::Episode],
            _ => vec![Kind::Fact],
        };
        filter
    }
}

/// The tag of the memories of one session.
pub fn session_tag(session: &str) -> String {
    format!("{SESSION_TAG}{session}")
}

/// The session that a memory came in.
pub fn session_of(memory: &Memory) -> Option<&str> {
    memory
        .tags
        .iter()
        .find_map(|tag| tag.strip_prefix(SESSION_TAG))
}

/// Stores messages, and returns once they are searchable. Returns the number that were new and not empty.
pub fn store(space: &Space, mut messages: Vec<Message>) -> Result<u64> {
    for message in &mut messages {
        message.source = Some(SOURCE.into());
    }
    let recorded = space.record(&messages)?;
    let mut stored = recorded.stored;
    let mut ids = Vec::new();
    for (message, id) in messages.iter().zip(recorded.ids) {
        match id {
            Some(id) => ids.push(id),
            // An assistant's message is also skipped if all of it repeats private words.
            None if !heirloom::clean_text(&message.text).is_empty()
                && !may_echo(message, &messages) =>
            {
                let (id, is_new) = store_again(space, message)?;
                ids.push(id);
                stored += u64::from(is_new);
            }
            None => {}
        }
    }
    make_findable(space, &ids);
    Ok(stored)
}

fn may_echo(message: &Message, conversation: &[Message]) -> bool {
    let mut private = PrivateWords::default();
    for said in conversation {
        private.read(&said.text);
    }
    message.role != Role::User && private.occur_in(&message.text)
}

fn store_again(space: &Space, message: &Message) -> Result<(Id, bool)> {
    let mut attempt = message.clone();
    // With its original time, it would be rejected as a replay of erased text.
    attempt.time = None;
    // A tombstone blocks the erased id, but a client that resends a message wants it stored, so try derived ids.
    for round in 2..extension::PAGE {
        let id = message.id.as_deref().unwrap_or_default();
        attempt.id = Some(format!("{id}#{round}"));
        let recorded = space.record(std::slice::from_ref(&attempt))?;
        if let Some(id) = recorded.ids[0] {
            return Ok((id, recorded.stored > 0));
        }
    }
    Err(
        heirloom::Error::invalid("message_id", "belongs to a message that was erased")
            .with_hint("give a new one"),
    )
}

/// All memories of a type that meet any of the filters, the last said first.
pub fn fetch(space: &Space, memory_type: MemoryType, filters: &[Filter]) -> Result<Vec<Memory>> {
    let mut all = Vec::new();
    for filter in filters {
        all.extend(Transaction::read(space, |tx| {
            tx.all(&memory_type.narrow(filter), false)
        })?);
    }
    let mut seen = HashSet::new();
    all.retain(|memory| memory_type.includes(memory) && seen.insert(memory.id));
    all.reverse();
    all.sort_by_key(|memory| std::cmp::Reverse(memory.time.unix_micros()));
    Ok(all)
}

/// Returns the best memories of these types that match any filter, or the latest if there is no query. `radius` is the
/// minimum cosine.
pub fn search(
    space: &Space,
    search: &Search,
    filters: &[Filter],
    types: &[MemoryType],
    radius: Option<f64>,
) -> Result<Vec<(MemoryType, Match)>> {
    let types: Vec<MemoryType> = MemoryType::ALL
        .into_iter()
        .filter(|known| types.contains(known))
        .collect();
    let has_query = !search.query.trim().is_empty();
    let mut found = Vec::<(MemoryType, Match)>::new();
    let families = types.chunk_by(|_, next| *next != MemoryType::Episodic);
    for (family, filter) in
        families.flat_map(|family| filters.iter().map(move |filter| (family, filter)))
    {
        let filter = family[0].narrow(filter);
        let matches = if has_query {
            // Facts of other types take up places among the hits.
            let wanted = match family[0] {
                MemoryType::Episodic => search.wanted,
                _ => 8 * search.wanted,
            };
            Search {
                filter,
                wanted,
                ..search.clone()
            }
            .run(space)?
        } else {
            Transaction::read(space, |tx| tx.all(&filter, false))?
                .into_iter()
                .map(|memory| Match {
                    memory,
                    similarity: 1.0,
                    cosine: None,
                })
                .collect()
        };
        for one in matches {
            if let Some(memory_type) = family.iter().find(|it| it.includes(&one.memory)) {
                found.push((*memory_type, one));
            }
        }
    }
    found.retain(|(_, one)| match radius {
        Some(radius) => one.cosine.unwrap_or(one.similarity) >= radius,
        None => one.similarity >= LEAST_SIMILARITY,
    });
    found.sort_by(|(_, a), (_, b)| {
        b.similarity
            .total_cmp(&a.similarity)
            .then(b.memory.time.cmp(&a.memory.time))
    });
    let mut seen = HashSet::new();
    found.retain(|(_, one)| seen.insert(one.memory.id));
    found.truncate(search.wanted);
    if has_query {
        Match::reinforce(space, found.iter().map(|(_, one)| one));
    }
    Ok(found)
}

/// Erases the memories that match all given conditions. Derived memories are erased too, but not counted.
///
/// `event` is a memory's id, its message's original id, or its id in MongoDB.
pub fn delete(
    space: &Space,
    filter: &Filter,
    event: Option<&str>,
    memory_type: Option<MemoryType>,
) -> Result<usize> {
    let mut to_erase = Transaction::read(space, |tx| tx.all(filter, true))?;
    let id = event.and_then(|event| event.parse::<Id>().ok());
    to_erase.retain(|memory| {
        let is_named =
            event.is_none() || id == Some(memory.id) || memory.reference.as_deref() == event;
        is_named && memory_type.is_none_or(|wanted| wanted.includes(memory))
    });
    let ids: HashSet<Id> = to_erase.iter().map(|memory| memory.id).collect();
    let is_derived = |memory: &Memory| {
        memory
            .derived_from()
            .is_some_and(|source| ids.contains(&source))
    };
    to_erase.retain(|memory| !is_derived(memory));
    // The latest go first, since erasing a fact takes its repeats along.
    for part in to_erase.rchunks(extension::BATCH) {
        space.erase(&Selection::ids(part.iter().map(|memory| memory.id)))?;
    }
    Ok(to_erase.len())
}
