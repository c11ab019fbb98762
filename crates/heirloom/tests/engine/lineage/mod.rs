//! What happens to a statement happens to every form of it.

mod erasing;
mod forgetting;
mod marking;
mod order;
mod related;
mod spaces;

use heirloom::{
    Context, DigestParts, Facts, Hit, Id, List, Memory, Message, Recall, Role, Selection, Space,
    WorkDigest,
};
use heirloom_testkit::{TestStore, exported, said, time, with};

/// A conversation on a day of 2025, given as `03-01`. The user speaks first, and the two take turns.
fn conversation(day: &str, texts: &[&str]) -> Vec<Message> {
    let message = |(number, text): (usize, &&str)| {
        with(said(day, &number.to_string(), text), |message| {
            message.role = [Role::User, Role::Assistant][number % 2];
            message.time = Some(time(&format!("2025-{day}T09:{number:02}:00Z")));
        })
    };
    texts.iter().enumerate().map(message).collect()
}

/// Records the conversation, finds its facts, and returns the ids of its messages.
fn talk(space: &Space, day: &str, texts: &[&str]) -> Vec<Id> {
    let ids = space.record(&conversation(day, texts)).unwrap().ids;
    space.sleep(&Default::default()).unwrap();
    ids.into_iter().flatten().collect()
}

/// The same for one request and its answer, with a digest that quotes both.
fn work(space: &Space, day: &str, request: &str, answer: &str) -> Vec<Id> {
    let sources = talk(space, day, &[request, answer]);
    let digest = WorkDigest {
        thread: day.into(),
        text: format!(
            "Digest of earlier work.\nAsked: {request}\nFiles changed: weir.rs\nOutcome: {answer}"
        ),
        agent: None,
        time: Some(time(&format!("2025-{day}T10:00:00Z"))),
    };
    let parts = DigestParts {
        sources: sources.clone(),
        activity: serde_json::json!({ "files": ["weir.rs"] }),
    };
    space.keep_digest_of(&digest, &parts).unwrap();
    sources
}

fn facts(space: &Space) -> String {
    let facts = space.facts(&Facts::default()).unwrap().facts;
    Vec::from_iter(facts.into_iter().map(|fact| fact.text)).join(" | ")
}

/// The first stored fact with the word, whether or not it holds.
fn fact_with(space: &Space, word: &str) -> Selection {
    let all = space
        .list(&with(List::default(), |list| list.all = true))
        .unwrap()
        .memories;
    let fact = all
        .iter()
        .rfind(|memory| memory.fact.is_some() && memory.text.contains(word));
    Selection::ids([fact.unwrap_or_else(|| panic!("no fact has {word}")).id])
}

fn listed(space: &Space) -> Vec<Memory> {
    space.list(&List::default()).unwrap().memories
}

/// The visible messages, the first said first.
fn messages(space: &Space) -> Vec<String> {
    let messages = listed(space)
        .into_iter()
        .rev()
        .filter(|memory| memory.kind == heirloom::Kind::Episode);
    messages.map(|memory| memory.text).collect()
}

fn hits(space: &Space, query: &str) -> Vec<Hit> {
    space
        .recall(&with(Recall::new(query), |recall| recall.peek = true))
        .unwrap()
        .hits
}

/// Every line that a model can be given for the query, by a search, a block, a profile or a digest.
fn given(space: &Space, query: &str) -> Vec<String> {
    let mut lines = Vec::from_iter(
        hits(space, query)
            .iter()
            .map(|hit| format!("({}) {}", hit.status, hit.text)),
    );
    lines.push(space.context(&Context::new(query)).unwrap().text);
    lines.push(space.profile(&Default::default()).unwrap().text);
    lines.extend(
        listed(space)
            .into_iter()
            .filter(Memory::is_digest)
            .map(|digest| digest.text),
    );
    lines
        .iter()
        .flat_map(|text| text.lines())
        .map(str::to_owned)
        .collect()
}

fn is_given(space: &Space, word: &str) -> bool {
    given(space, word).iter().any(|line| line.contains(word))
}

fn dry(selection: &Selection) -> Selection {
    with(selection.clone(), |selection| selection.dry_run = true)
}
