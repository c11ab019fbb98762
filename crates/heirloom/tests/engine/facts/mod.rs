//! Facts: how they are learned, how they change, and how they go.

mod change;
mod deleting;
mod extractor;
mod learning;
mod properties;
mod reader;
mod review;
mod sleep;

use heirloom::{
    Facts, Id, Memory, Message, Remember, Remembered, Role, Show, Sleep, Space, Status, Time,
};
use heirloom_testkit::{said, time, with};

/// Nine in the morning of a day in 2025, given as `03-01`.
fn day(day: &str) -> Time {
    time(&format!("2025-{day}T09:00:00Z"))
}

fn tell(space: &Space, on: &str, text: &str) -> Remembered {
    space
        .remember(&with(Remember::new(text), |request| {
            request.at = Some(day(on))
        }))
        .unwrap()
}

/// The user's one message of that day, in a thread named after it.
fn message(on: &str, text: &str) -> Message {
    with(said(on, on, text), |message| message.time = Some(day(on)))
}

fn reply(on: &str, text: &str) -> Message {
    with(message(on, text), |message| {
        (message.id, message.role) = (Some(format!("{on} reply")), Role::Assistant)
    })
}

/// Records the messages and sleeps.
fn hear_all(space: &Space, messages: &[Message]) -> Vec<Id> {
    let ids = space
        .record(messages)
        .unwrap()
        .ids
        .into_iter()
        .flatten()
        .collect();
    space.sleep(&Sleep::default()).unwrap();
    ids
}

fn hear(space: &Space, on: &str, text: &str) -> Id {
    hear_all(space, &[message(on, text)])[0]
}

/// The first said first.
fn listed(space: &Space, change: impl FnOnce(&mut Facts)) -> Vec<Memory> {
    with(
        space.facts(&with(Facts::default(), change)).unwrap().facts,
        |facts| facts.reverse(),
    )
}

fn texts(facts: Vec<Memory>) -> Vec<String> {
    facts
        .into_iter()
        .map(|fact| fact.text.trim_end_matches('.').to_owned())
        .collect()
}

fn current(space: &Space) -> Vec<String> {
    texts(listed(space, |_| {}))
}

fn as_of(space: &Space, on: &str) -> Vec<String> {
    texts(listed(space, |request| request.as_of = Some(day(on))))
}

fn shown(space: &Space, id: Id) -> Memory {
    space.show(&Show::new(id)).unwrap()
}

fn status(space: &Space, id: Id) -> Status {
    shown(space, id).status
}
