//! Storing a turn with an agent, and what is learned from it beyond the facts that the engine finds.

use heirloom::{FoundFact, Kind, List, Memory, Message, Result, Role, Space};
use heirloom_language::dialogue;
use heirloom_language::text::PrivateWords;
use serde::{Deserialize, Serialize};

use crate::{Activity, digest, repeats};

/// The most that the store takes in one message.
const LONGEST_TEXT: usize = 1 << 20;
/// A model reads no further, and a pasted log would only slow the search.
const QUERY_BYTES: usize = 4_000;
const LONGEST_WISH_BYTES: usize = 400;
const MOST_WISHES: usize = 4;

/// Part of a conversation with an agent.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Turn {
    /// The conversation.
    pub thread: String,
    /// What was said. Two texts with one id are both kept.
    pub messages: Vec<Message>,
    /// What the agent did. It is there once the agent has answered, and the digest is then brought up to date.
    pub activity: Option<Activity>,
    /// Earlier messages that the user has taken back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewound: Vec<Message>,
}

impl Turn {
    /// Drops what the assistant said or did with words that the user had marked as private.
    pub fn strip_echoes(&mut self, private: &PrivateWords) {
        for message in self.messages.iter_mut().chain(&mut self.rewound) {
            if message.role != Role::User {
                message.text = private.strip_echoes(&message.text).into_owned();
            }
        }
        if let Some(activity) = &mut self.activity {
            activity.strip_echoes(private);
        }
    }

    /// Records the messages, learns from them and updates the digest. Doing it again adds nothing.
    pub fn store(&self, space: &Space) -> Result<()> {
        crate::rewind::forget(space, &self.thread, &self.rewound)?;
        for said in space.record_turn(&self.messages)? {
            if said.role == Role::User {
                learn_accepted_proposal(space, &said)?;
                learn_standing_wishes(space, &said)?;
                repeats::learn(space, &said)?;
            }
        }
        match &self.activity {
            Some(activity) => digest::update(space, &self.thread, activity),
            None => Ok(()),
        }
    }
}

/// The latest memories of one kind in a message's conversation, up to its time.
fn memories_until(space: &Space, said: &Memory, kind: Kind) -> Result<Vec<Memory>> {
    let mut request = List::default();
    request.filter.kinds = vec![kind];
    request.filter.thread.clone_from(&said.thread);
    request.filter.until = Some(said.time);
    request.all = kind == Kind::Fact;
    Ok(space.list(&request)?.memories)
}

fn learn_accepted_proposal(space: &Space, reply: &Memory) -> Result<()> {
    let earlier = memories_until(space, reply, Kind::Episode)?;
    let before = earlier.iter().skip_while(|said| said.id != reply.id).nth(1);
    if let Some(offer) = before
        && offer.role == Role::Assistant
        && let Some(text) = dialogue::accepted_proposal(&offer.text, &reply.text)
    {
        space.add_found_fact(&FoundFact {
            source: reply.id,
            label: "accepted".into(),
            text,
            proposal: Some(offer.id),
            is_rule: false,
        })?;
    }
    Ok(())
}

/// What is said to hold in every project is a fact, even where the reader sees none.
fn learn_standing_wishes(space: &Space, said: &Memory) -> Result<()> {
    let wishes =
        dialogue::standing_wishes(&said.text).filter(|wish| wish.len() < LONGEST_WISH_BYTES);
    for (number, wish) in wishes.take(MOST_WISHES).enumerate() {
        let states_it = |fact: &Memory| {
            let words = fact.text.to_lowercase();
            fact.time == said.time && wish.to_lowercase().contains(words.trim_end_matches('.'))
        };
        let mut facts = memories_until(space, said, Kind::Fact)?;
        if let Some(name) = space.personal_space() {
            facts.extend(memories_until(
                &space.engine().space(name)?,
                said,
                Kind::Fact,
            )?);
        }
        if !facts.iter().any(states_it) {
            space.add_found_fact(&FoundFact {
                source: said.id,
                label: format!("wish {number}"),
                text: wish.to_owned(),
                proposal: None,
                is_rule: true,
            })?;
        }
    }
    Ok(())
}

/// Masked before it is cut, since half a secret is not recognised.
pub(crate) fn storable(text: &str) -> String {
    let mut text = heirloom::clean_text(text);
    text.truncate(text.floor_char_boundary(LONGEST_TEXT));
    text
}

/// What is searched for, masked. A long prompt has its question at the start or at the end.
pub(crate) fn search_text(prompt: &str) -> String {
    let prompt = heirloom::clean_text(prompt);
    if prompt.len() <= QUERY_BYTES {
        return prompt;
    }
    let head = prompt.floor_char_boundary(QUERY_BYTES / 2);
    let tail = prompt.ceil_char_boundary(prompt.len() - QUERY_BYTES / 2);
    format!("{}\n{}", &prompt[..head], &prompt[tail..])
}
