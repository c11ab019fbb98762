//! What the turns of a conversation were given, and what was learned from them. The log has only ids, so every text
//! is read from the store as it is now.

use heirloom::{Filter, Id, Kind, List, Memory, Result, Role, Show, Time, operations};

use super::thread::{Given, Thread, TurnKind, TurnLog};
use crate::Scope;

const LONGEST_PAGE: usize = 1_000;

pub struct TurnReport {
    pub time: Time,
    pub kind: TurnKind,
    /// Nothing if it was not stored, is still in the spool, or has been removed.
    pub prompt: Option<Entry>,
    pub given: Vec<Entry>,
    pub learned: Vec<Entry>,
}

pub struct Entry {
    pub id: Id,
    pub space: String,
    pub is_on_server: bool,
    pub is_in_exchange: bool,
    /// Nothing if it has since been erased or moved.
    pub memory: Option<Memory>,
}

pub fn report(scope: &Scope, thread: &Thread, turn: &TurnLog) -> Result<TurnReport> {
    // A prompt, and each fact from it, has the time of its turn.
    let mut filter = Filter::default();
    filter.thread = Some(thread.id.clone());
    filter.since = Some(turn.time);
    filter.until = Some(turn.time);
    let mut prompt = None;
    let mut learned = Vec::new();
    for entry in stored(scope, filter)? {
        match entry.memory.as_ref().map(|it| (it.kind, it.role)) {
            Some((Kind::Episode, Role::User)) if prompt.is_none() => prompt = Some(entry),
            Some((Kind::Fact, _)) => learned.push(entry),
            _ => {}
        }
    }
    Ok(TurnReport {
        time: turn.time,
        kind: turn.kind,
        prompt,
        given: turn.given.iter().map(|it| look_up(scope, it)).collect(),
        learned,
    })
}

pub fn digest(scope: &Scope, thread: &Thread) -> Result<Option<Entry>> {
    let mut filter = Filter::digests();
    filter.thread = Some(thread.id.clone());
    Ok(stored(scope, filter)?.into_iter().next())
}

/// The memories on this machine that meet a filter, the first said first in each space.
fn stored(scope: &Scope, filter: Filter) -> Result<Vec<Entry>> {
    let mut request = List::default();
    request.filter = filter;
    request.limit = LONGEST_PAGE;
    let mut entries = Vec::new();
    for member in scope.members().filter(|member| !member.is_on_server()) {
        let memories = member.call::<operations::List>(&request)?.memories;
        entries.extend(memories.into_iter().rev().map(|memory| Entry {
            id: memory.id,
            space: member.name().to_owned(),
            is_on_server: false,
            is_in_exchange: false,
            memory: Some(memory),
        }));
    }
    Ok(entries)
}

fn look_up(scope: &Scope, given: &Given) -> Entry {
    let member = scope
        .members()
        .find(|member| member.name() == given.space && member.is_on_server() == given.is_on_server);
    let request = Show::new(given.id);
    Entry {
        id: given.id,
        space: given.space.clone(),
        is_on_server: given.is_on_server,
        is_in_exchange: given.is_in_exchange,
        memory: member.and_then(|member| member.call::<operations::Show>(&request).ok()),
    }
}
