//! Language rules: which facts a message states, and whether one fact changes another. Pure functions, no store.
#![allow(dead_code, unused_imports)]

mod statement;

use serde::{Deserialize, Serialize};
pub(crate) use statement::{Emotion, Relation, Statement, Utterance, Verdict};

/// Rises whenever the rules would read a stored message differently.
pub(crate) const VERSION: u32 = 1;

const SINGLE_VALUED: [&str; 6] = [" live in ", " lives in ", " work at ", " works at ", " is ", " are "];

/// The normal form that comparison needs. It holds the statement's words, so it is erased with them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claims {
    slot: String,
    value: String,
}

/// The facts worth keeping from a user's overheard message.
pub(crate) fn extract(utterance: &Utterance) -> Vec<Statement> {
    let sentences = utterance.text.split_inclusive(['.', '!', '?', '\n']).map(str::trim);
    sentences
        .filter(|text| !text.ends_with('?'))
        .map(|text| interpret(&Utterance { text, ..*utterance }))
        .filter(|statement| statement.text.starts_with("I ") || !statement.claims.value.is_empty())
        .collect()
}

/// A fact told outright. Its text is kept as it is.
pub(crate) fn interpret(utterance: &Utterance) -> Statement {
    let plain = utterance.text.trim_end_matches(['.', '!']).to_lowercase().replace(" now ", " ");
    let cut = SINGLE_VALUED.iter().find_map(|verb| plain.find(verb).map(|at| at + verb.len()));
    let (slot, value) = plain.split_at(cut.unwrap_or(plain.len()));
    let claims = Claims { slot: format!("{}|{slot}", utterance.speaker.unwrap_or_default()), value: value.into() };
    Statement { text: utterance.text.into(), confidence: 0.9, importance: 0.5, ..claims.into() }
}

/// Lookup keys: two statements that `compare` relates always share one. They hold the statement's words.
pub(crate) fn keys(statement: &Statement) -> Vec<String> {
    vec![statement.claims.slot.clone()]
}

/// What `later` does to `earlier`, in the order in which they were said. Reads only their `claims`.
pub(crate) fn compare(earlier: &Statement, later: &Statement) -> Verdict {
    match (earlier.claims.slot == later.claims.slot, earlier.claims.value == later.claims.value) {
        (false, _) => Verdict::Unrelated,
        (true, true) => Verdict::Duplicate("it says the same"),
        (true, false) => Verdict::Update("it gives the same thing another value"),
    }
}

/// Whether a message is only a greeting, thanks, an acknowledgement or a heartbeat.
pub(crate) fn is_small_talk(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| ["ok", "thanks", "hi", "hello", "heartbeat"].contains(&word.to_lowercase().as_str()))
}

/// Whether a message asks to be remembered, or tells of a decision or a preference.
pub(crate) fn has_cue(text: &str) -> bool {
    let text = text.to_lowercase();
    ["remember this", "note that", "important:", "decided", "prefer"].iter().any(|cue| text.contains(cue))
}

/// Whether there are rules for the language of this text.
pub(crate) fn language_has_rules(text: &str) -> bool {
    text.is_ascii()
}
