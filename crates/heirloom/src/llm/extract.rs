//! An extractor that asks the LLM, and believes only what the message bears out.

use std::collections::HashSet;
use std::sync::Arc;

use heirloom_language::text;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ask::ask, prompts};
use crate::{Chat, Extractor, Memory, Proposal, Result};

/// What follows is pasted text far more often than news.
const CHARACTERS_READ: usize = 6_000;
/// The share of a fact's words that must be the message's own.
const LEAST_BORNE_OUT: f64 = 0.6;
const NEGATIONS: &[&str] = &["not", "no", "never", "cannot", "without", "stopped", "quit"];

pub(crate) struct ChatExtractor(pub Arc<dyn Chat>);

#[derive(Deserialize)]
struct Reply {
    /// One malformed entry does not spoil the others.
    facts: Vec<Value>,
}

impl Extractor for ChatExtractor {
    /// The same for every model, so that trying another does not send all history again.
    fn id(&self) -> &str {
        "llm"
    }

    fn extract(&self, message: &Memory) -> Result<Vec<Proposal>> {
        let said: String = message.text.chars().take(CHARACTERS_READ).collect();
        let reply: Reply = ask(&*self.0, prompts::EXTRACT, &json!({ "message": said }))?;
        let facts = reply
            .facts
            .iter()
            .filter_map(|fact| fact["text"].as_str().zip(fact["quote"].as_str()));
        Ok(facts
            .filter(|(fact, quote)| is_borne_out(fact, quote, &said))
            .map(|(fact, _)| Proposal::new(fact))
            .collect())
    }
}

/// Whether the quote is something that the message itself asserts, and the fact keeps to it.
fn is_borne_out(fact: &str, quote: &str, message: &str) -> bool {
    let quote = quote.trim().trim_end_matches(['.', '!', '。', '！']);
    let Some(start) = message.find(quote).filter(|_| !quote.is_empty()) else {
        return false;
    };
    let (before, after) = (&message[..start], &message[start + quote.len()..]);
    let is_asked = quote.ends_with(['?', '？'])
        || after
            .chars()
            .find(|c| ".!?。！？\n".contains(*c))
            .is_some_and(|c| "?？".contains(c));
    let is_quoted = before.matches("```").count() % 2 == 1
        || before.matches('"').count() % 2 == 1
        || before.matches('“').count() > before.matches('”').count()
        || before
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.trim_start().starts_with('>'));
    let known: HashSet<String> = text::terms(message)
        .into_iter()
        .map(|term| term.text)
        .collect();
    let (own, new): (Vec<_>, Vec<_>) = text::terms(fact)
        .into_iter()
        .partition(|term| known.contains(&term.text));
    let invents_number = new
        .iter()
        .any(|term| term.text.contains(|c: char| c.is_ascii_digit()));
    let keeps_to_it =
        !own.is_empty() && own.len() as f64 >= LEAST_BORNE_OUT * (own.len() + new.len()) as f64;
    keeps_to_it
        && !invents_number
        && !is_asked
        && !is_quoted
        && is_negative(fact) == is_negative(quote)
}

fn is_negative(text: &str) -> bool {
    let text = text.to_lowercase().replace('’', "'");
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '\'');
    text.contains(['不', '没'])
        || words.any(|word| word.ends_with("n't") || NEGATIONS.contains(&word))
}
