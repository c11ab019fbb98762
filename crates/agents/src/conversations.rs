//! Finding a conversation, and reading it.

use heirloom::{
    Error, ErrorCode, Filter, Id, Kind, List, Memory, Result, ThreadSummary, Threads, Time,
    operations,
};
use serde::Serialize;

use crate::{Host, Member, Scope};

const LONGEST_PAGE: usize = 1000;
const THREADS_PER_PAGE: usize = 200;
/// Fewer characters of an id would match by chance.
const SHORTEST_PREFIX: usize = 4;

#[derive(Serialize)]
pub struct Summary {
    /// The host's id of the conversation.
    pub thread: String,
    pub space: String,
    /// The host's title, or else the start of the first request.
    pub title: String,
    pub agent: Option<String>,
    pub messages: u64,
    pub last_time: Time,
    /// The command that takes it up again in its host.
    pub resume: Option<String>,
}

/// A conversation with its messages, the first said first.
pub struct Conversation {
    pub summary: Summary,
    pub messages: Vec<Memory>,
    /// Where the message is, if the conversation was found by one.
    pub hit: Option<usize>,
}

impl Summary {
    fn new(member: &Member, found: ThreadSummary) -> Self {
        let host = found.agent.as_deref().and_then(Host::named);
        Self {
            space: member.name().to_owned(),
            title: found.title,
            resume: host.and_then(|host| host.resume_command(&found.thread)),
            thread: found.thread,
            agent: found.agent,
            messages: found.messages,
            last_time: found.last_time,
        }
    }
}

/// The conversations that have a message which meets the filter, the last active first.
pub fn list(scope: &Scope, filter: &Filter, limit: usize) -> Result<Vec<Summary>> {
    let mut found = threads(scope, filter, limit)?;
    found.truncate(limit);
    let summaries = found
        .into_iter()
        .map(|(member, thread)| Summary::new(member, thread));
    Ok(summaries.collect())
}

/// At least the latest `wanted` of each space. A team's copy of a conversation that is also here is left out.
fn threads<'a>(
    scope: &'a Scope,
    filter: &Filter,
    wanted: usize,
) -> Result<Vec<(&'a Member, ThreadSummary)>> {
    let mut request = Threads::default();
    request.filter = filter.clone();
    request.limit = wanted.clamp(1, THREADS_PER_PAGE);
    let answers = scope.ask_all(move |member| {
        let mut threads = Vec::new();
        loop {
            let page = member.call::<operations::Threads>(&request)?;
            threads.extend(page.threads);
            if page.next.is_none() || threads.len() >= wanted {
                return Ok(threads);
            }
            request.cursor = page.next;
        }
    })?;
    let mut seen = std::collections::HashSet::new();
    let mut found = Vec::new();
    for (member, threads) in answers.found {
        let new = threads
            .into_iter()
            .filter(|thread| seen.insert((member.name(), thread.thread.clone())));
        found.extend(new.map(|thread| (member, thread)));
    }
    found.sort_by_key(|(_, thread)| std::cmp::Reverse(thread.last_time.unix_micros()));
    Ok(found)
}

/// Reads the conversation that has this id, or the start of it, or that a memory with this id is from.
pub fn read(scope: &Scope, id: &str) -> Result<Conversation> {
    let mut filter = Filter::default();
    filter.thread = Some(id.to_owned());
    let mut found = threads(scope, &filter, 1)?;
    let mut memory = None;
    if found.is_empty()
        && let Ok(mut holders) = scope.holding(id)
    {
        let held = holders.swap_remove(0).1;
        if held.thread.is_none() {
            let message = format!("memory {id} is from no conversation");
            return Err(Error::new(ErrorCode::NotFound, message));
        }
        filter.thread.clone_from(&held.thread);
        found = threads(scope, &filter, 1)?;
        memory = Some(held);
    }
    if found.is_empty() && id.len() >= SHORTEST_PREFIX {
        found = threads(scope, &Filter::default(), usize::MAX)?;
        found.retain(|(_, thread)| thread.thread.starts_with(id));
        if found.len() > 1 {
            let message = format!("several conversations start with {id}");
            return Err(Error::new(ErrorCode::Conflict, message).with_hint("give more of the id"));
        }
    }
    let Some((member, thread)) = found.into_iter().next() else {
        let error = Error::new(
            ErrorCode::NotFound,
            format!("there is no conversation or memory {id} here"),
        );
        return Err(error.with_hint("take the id from the list of conversations, or from `recall`"));
    };
    let messages = messages_of(member, &thread.thread)?;
    Ok(Conversation {
        hit: memory.and_then(|memory| position_of(&memory, &messages)),
        summary: Summary::new(member, thread),
        messages,
    })
}

fn messages_of(member: &Member, thread: &str) -> Result<Vec<Memory>> {
    let mut request = List::default();
    request.filter.kinds = vec![Kind::Episode];
    request.filter.thread = Some(thread.to_owned());
    request.limit = LONGEST_PAGE;
    let mut messages = member.list_all(request)?;
    messages.reverse();
    Ok(messages)
}

/// A fact stands where its message does. A digest stands for the whole.
fn position_of(memory: &Memory, messages: &[Memory]) -> Option<usize> {
    let source: Option<Id> = memory
        .fact
        .as_ref()
        .and_then(|fact| fact.sources.first().copied());
    let is_it = |message: &Memory| message.id == source.unwrap_or(memory.id);
    let is_then = |message: &Memory| memory.kind == Kind::Fact && message.time >= memory.time;
    messages
        .iter()
        .position(is_it)
        .or_else(|| messages.iter().position(is_then))
}
