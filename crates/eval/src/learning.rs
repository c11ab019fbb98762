//! What is learned from other people's text: which messages give facts, and which changes are caught.

use std::collections::HashSet;
use std::path::Path;

use heirloom::{Facts, Message, Status};
use serde::Deserialize;

use crate::Result;
use crate::bench::Bench;
use crate::data::History;
use crate::measure::mean;

/// A history with the labels of either kind of set.
#[derive(Deserialize)]
struct Labelled {
    id: String,
    messages: Vec<Message>,
    #[serde(default)]
    facts: Vec<MessageFacts>,
    #[serde(default)]
    changes: Vec<Change>,
    /// For each statement that holds to the end, the messages that make it.
    #[serde(default)]
    standing: Vec<Vec<String>>,
}

#[derive(Deserialize)]
struct MessageFacts {
    message: String,
    facts: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
struct Change {
    earlier: Vec<String>,
}

/// The precision and the recall of "this message gives a fact", on the first histories of a file.
pub fn facts_found(bench: &Bench, file: &Path, count: usize) -> Result<(f64, f64)> {
    let mut outcomes = Vec::new();
    for history in read(file, count)? {
        let found = messages_with_facts(bench, &history, None)?;
        outcomes.extend(
            history
                .facts
                .iter()
                .map(|label| (found.contains(&label.message), !label.facts.is_empty())),
        );
    }
    let precision = outcomes
        .iter()
        .filter(|(found, _)| *found)
        .map(|(_, wanted)| f64::from(*wanted));
    let recall = outcomes
        .iter()
        .filter(|(_, wanted)| *wanted)
        .map(|(found, _)| f64::from(*found));
    Ok((mean(precision), mean(recall)))
}

/// The share of changes whose earlier fact is replaced, and the share of true statements that are not.
pub fn changes_caught(bench: &Bench, file: &Path, count: usize) -> Result<(f64, f64)> {
    let (mut caught, mut kept) = (Vec::new(), Vec::new());
    for history in read(file, count)? {
        let replaced = messages_with_facts(bench, &history, Some(Status::Replaced))?;
        let is_replaced = |messages: &[String]| messages.iter().any(|id| replaced.contains(id));
        caught.extend(
            history
                .changes
                .iter()
                .map(|change| f64::from(is_replaced(&change.earlier))),
        );
        kept.extend(
            history
                .standing
                .iter()
                .map(|messages| f64::from(!is_replaced(messages))),
        );
    }
    Ok((mean(caught.into_iter()), mean(kept.into_iter())))
}

fn read(file: &Path, count: usize) -> Result<Vec<Labelled>> {
    let text = std::fs::read_to_string(file)
        .map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
    text.lines()
        .take(count)
        .map(|line| Ok(serde_json::from_str(line)?))
        .collect()
}

/// The ids of the messages that give a fact, or one with this status.
fn messages_with_facts(
    bench: &Bench,
    labelled: &Labelled,
    status: Option<Status>,
) -> Result<HashSet<String>> {
    let history = History {
        id: labelled.id.clone(),
        messages: labelled.messages.clone(),
        questions: Vec::new(),
        facts: Vec::new(),
    };
    let loaded = bench.load(history)?;
    let mut request = Facts::default();
    request.all = true;
    let mut messages = HashSet::new();
    loop {
        let page = loaded.space.facts(&request)?;
        let wanted = page
            .facts
            .into_iter()
            .filter(|fact| status.is_none_or(|status| fact.status == status));
        messages.extend(wanted.filter_map(|fact| fact.reference));
        request.cursor = page.next;
        if request.cursor.is_none() {
            return Ok(messages);
        }
    }
}
