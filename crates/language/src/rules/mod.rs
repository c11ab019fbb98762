//! Language rules: which facts a message states, and whether one fact changes another. Pure functions, no store.
//!
//! `prose` keeps a user's own sentences. A language's parser makes each a `Clause`, whose claims are the same for
//! every language. `describe` makes the `Statement`, and `compare` sees only the claims.

mod chinese;
mod claim;
mod clause;
mod compare;
mod cues;
mod describe;
mod edges;
mod english;
mod keys;
mod meanings;
mod places;
mod prose;
mod questions;
mod rivals;
mod scan;
mod statement;
#[cfg(test)]
mod tests;
mod values;

pub use claim::Claims;
use scan::Scan;
pub use statement::{Emotion, Relation, Statement, Utterance, Verdict};

/// Rises whenever the rules would read a stored message differently.
pub const VERSION: u32 = 3;

const MOST_FACTS_PER_MESSAGE: usize = 20;
/// A told text with more clauses than this is a document, which no sentence retires.
const MOST_CLAUSES_PER_FACT: usize = 6;
const TOLD_CONFIDENCE: f32 = 0.9;
const TOLD_IMPORTANCE: f32 = 0.6;

/// The facts worth keeping from a user's overheard message.
pub fn extract(utterance: &Utterance) -> Vec<Statement> {
    if is_small_talk(utterance.text) || cues::is_joke(utterance.text) {
        return Vec::new();
    }
    let mut statements: Vec<Statement> = Vec::new();
    for clause in Scan::of(utterance.text)
        .clauses
        .into_iter()
        .filter(|clause| clause.worth)
        .take(MOST_FACTS_PER_MESSAGE)
    {
        let statement = describe::statement(clause.text.clone(), &[clause], utterance);
        if !statements
            .iter()
            .any(|known| known.claims.wording == statement.claims.wording)
        {
            statements.push(statement);
        }
    }
    statements
}

/// A fact told outright. Its text is kept as it is.
pub fn interpret(utterance: &Utterance) -> Statement {
    let scan = Scan::of(utterance.text);
    let clauses = if scan.clauses.len() > MOST_CLAUSES_PER_FACT {
        &[]
    } else {
        scan.clauses.as_slice()
    };
    let mut statement = describe::statement(utterance.text.into(), clauses, utterance);
    statement.claims.says_more |= scan.says_more;
    statement.claims.personal |= scan.personal;
    statement.importance = statement.importance.max(TOLD_IMPORTANCE);
    if !clauses
        .iter()
        .any(|clause| clause.marks.has(claim::Marks::HEDGED))
    {
        statement.confidence = TOLD_CONFIDENCE;
    }
    statement
}

/// Lookup keys: two statements that `compare` relates always share one. They hold the statement's words.
pub fn keys(statement: &Statement) -> Vec<String> {
    keys::keys(&statement.claims)
}

/// What `later` does to `earlier`, in the order in which they were said. Reads only their `claims`.
pub fn compare(earlier: &Statement, later: &Statement) -> Verdict {
    compare::compare(&earlier.claims, &later.claims)
}

/// The graph's predicate that a question such as "Where do I live?" asks for.
pub fn asked_predicate(question: &str) -> Option<&'static str> {
    questions::asked_predicate(question)
}

/// Whether a message is only a greeting, thanks, an acknowledgement or a heartbeat.
pub fn is_small_talk(text: &str) -> bool {
    cues::is_small_talk(text)
}

/// Whether a message asks to be remembered, or tells of a decision or a preference.
pub fn has_cue(text: &str) -> bool {
    cues::has_cue(text)
}

/// Whether there are rules for the language of this text. The longer the text, the surer the answer.
pub fn language_has_rules(text: &str) -> bool {
    cues::language_has_rules(text)
}
