//! An extractor that asks the LLM, and keeps only the facts that the message supports.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::grounding::Evidence;
use super::{ask::ask, prompts};
use crate::space::Earlier;
use crate::{Chat, Extractor, Memory, Proposal, Result};

/// Text beyond this length is usually pasted material.
const CHARACTERS_READ: usize = 6_000;
/// Only the end of an earlier turn is shown, since that is where a question usually is.
const TURN_BYTES: usize = 800;
/// A model that replaces more facts than this with one sentence has misunderstood the task.
const MOST_REPLACED: usize = 3;

pub(crate) struct ChatExtractor(pub Arc<dyn Chat>);

#[derive(Deserialize)]
struct Reply {
    /// One malformed entry does not spoil the others.
    facts: Vec<Value>,
}

impl Extractor for ChatExtractor {
    /// The id is the same for every model, so that changing the model does not resend all messages.
    fn id(&self) -> &str {
        "llm"
    }

    fn extract(&self, message: &Memory) -> Result<Vec<Proposal>> {
        self.extract_in_context(message, &Earlier::default())
    }

    fn extract_in_context(&self, message: &Memory, earlier: &Earlier) -> Result<Vec<Proposal>> {
        let said: String = message.text.chars().take(CHARACTERS_READ).collect();
        let reply: Reply = ask(&*self.0, prompts::EXTRACT, &input(message, &said, earlier))?;
        let previous = earlier.turns.last().map(|turn| end_of(&turn.text));
        let source = Evidence::new(&said, previous.unwrap_or_default());
        let proposals = reply.facts.iter();
        Ok(proposals
            .filter_map(|fact| proposal(fact, &source, &earlier.facts))
            .collect())
    }
}

fn input(message: &Memory, said: &str, earlier: &Earlier) -> Value {
    let turn = |turn: &Memory| {
        let from = if turn.role != message.role {
            json!(turn.role)
        } else if turn.person() == message.person() {
            json!("the same person")
        } else {
            json!("another person")
        };
        json!({ "from": from, "text": end_of(&turn.text) })
    };
    let fact = |(number, fact): (usize, &Memory)| json!({ "number": number, "date": fact.time.date().to_string(), "text": fact.as_said() });
    json!({
        "earlier_turns": earlier.turns.iter().map(turn).collect::<Vec<_>>(),
        "known_facts": (1..).zip(&earlier.facts).map(fact).collect::<Vec<_>>(),
        "message": said,
    })
}

fn end_of(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(TURN_BYTES))..]
}

/// `None` if the entry is malformed, or says more than its source.
fn proposal(entry: &Value, source: &Evidence<'_>, known: &[Memory]) -> Option<Proposal> {
    let text = entry["text"].as_str()?;
    let quote = entry["quote"].as_str()?;
    let numbers = entry["replaces"].as_array().into_iter().flatten();
    let mut replaced: Vec<&Memory> = numbers
        .filter_map(|number| known.get(usize::try_from(number.as_u64()?).ok()?.checked_sub(1)?))
        .collect();
    if replaced.len() > MOST_REPLACED {
        replaced.clear();
    }
    let old_texts: Vec<&str> = replaced.iter().map(|fact| fact.as_said()).collect();
    source.supports(text, quote, &old_texts).then(|| Proposal {
        category: serde_json::from_value(entry["category"].clone()).ok(),
        replaces: replaced.iter().map(|fact| fact.id).collect(),
        ..Proposal::new(text)
    })
}
