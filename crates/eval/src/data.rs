//! Conversations with questions, and the messages that answer them.

use std::path::Path;

use heirloom::Message;
use serde::Deserialize;

use crate::{Result, locomo};

pub struct Set {
    pub name: String,
    pub histories: Vec<History>,
    /// What one of its questions counts for in a fit.
    pub weight: f64,
}

#[derive(Clone, Deserialize)]
pub struct History {
    /// A history that is derived from another keeps its id, so that a fit leaves them out together.
    pub id: String,
    pub messages: Vec<Message>,
    pub questions: Vec<Question>,
    /// Told outright, after the messages.
    #[serde(skip)]
    pub facts: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct Question {
    pub question: String,
    pub category: String,
    /// Ids of messages, or texts of facts.
    pub evidence: Vec<String>,
}

impl Set {
    pub fn read(file: &Path, first: Option<usize>) -> Result<Self> {
        let text = read_text(file)?;
        let histories = match text.starts_with('[') {
            true => locomo::histories(&text),
            false => serde_json::Deserializer::from_str(&text)
                .into_iter()
                .map(|history| Ok(history?))
                .collect(),
        };
        let mut histories: Vec<History> =
            histories.map_err(|cause| format!("{}: {cause}", file.display()))?;
        histories.truncate(first.unwrap_or(usize::MAX));
        histories.iter_mut().for_each(|history| {
            history
                .questions
                .retain(|question| !question.evidence.is_empty())
        });
        if histories.iter().all(|history| history.questions.is_empty()) {
            return Err(format!("{} has no questions with evidence", file.display()).into());
        }
        Ok(Self {
            name: file.file_stem().unwrap_or_default().display().to_string(),
            histories,
            weight: 1.0,
        })
    }
}

/// LoCoMo's, then BEAM's, whose few questions count double.
pub fn development_sets(folder: &Path) -> Result<[Set; 2]> {
    let read = |name: &str| Set::read(&folder.join(name), None);
    Ok([
        read("locomo-dev.jsonl")?,
        Set {
            weight: 2.0,
            ..read("beam-dev.jsonl")?
        },
    ])
}

pub fn off_topic(folder: &Path) -> Result<Vec<String>> {
    Ok(read_text(&folder.join("off-topic.txt"))?
        .lines()
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect())
}

fn read_text(file: &Path) -> Result<String> {
    let text = std::fs::read_to_string(file)
        .map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
    Ok(text.trim_start_matches('\u{feff}').trim_start().to_owned())
}
