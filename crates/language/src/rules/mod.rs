//! Typed rules for English and Chinese: the dates, values and triples of a statement, and the changes between two
//! statements that are both understood. Whether a sentence is a fact at all is for the [reader](crate::reader).
//!
//! `prose` keeps a user's own sentences. A language's parser makes each a `Clause`, whose claims are the same for
//! every language. `describe` makes the `Statement`, and `compare` sees only the claims.

mod candidates;
mod chinese;
mod claim;
mod clause;
mod compare;
mod conflicts;
mod cues;
mod describe;
mod edges;
mod english;
mod keys;
mod meanings;
mod parsed_text;
mod places;
mod prose;
mod questions;
mod statement;
#[cfg(test)]
mod tests;
mod values;

pub use candidates::{Sentence, sentences};
pub use claim::Claims;
pub use cues::{has_cue, is_small_talk, signals_change};
use parsed_text::ParsedText;
pub use questions::asked_predicate;
pub use statement::{Emotion, Relation, Statement, Utterance, Verdict};

/// A told text with more clauses than this is a document, which no sentence retires.
const MOST_CLAUSES_PER_FACT: usize = 6;
const TOLD_CONFIDENCE: f32 = 0.9;
const TOLD_IMPORTANCE: f32 = 0.6;

/// A short answer with its question, as one statement. It makes no typed claims, since the question is not the speaker's.
pub fn answer(question: &str, reply: &Utterance) -> Statement {
    let text = format!("{question} {}", reply.text);
    let mut statement = describe::statement(text, &[], reply);
    statement.claims.personal = true;
    statement.claims.says_more = true;
    statement.question = Some(question.to_owned());
    statement
}

/// Parses a fact that was given directly, not found in a message. Its text is kept as it is.
pub fn interpret(utterance: &Utterance) -> Statement {
    let parsed = ParsedText::of(utterance.text);
    let clauses = if parsed.clauses.len() > MOST_CLAUSES_PER_FACT {
        &[]
    } else {
        parsed.clauses.as_slice()
    };
    let mut statement = describe::statement(utterance.text.into(), clauses, utterance);
    statement.claims.says_more |= parsed.says_more;
    statement.claims.personal |= parsed.personal;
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
