//! Splits a message into candidate statements, in the speaker's own words.
//!
//! A sentence stays whole unless the parser accounts for all of it, so a negation or a condition is never cut off.

use std::collections::HashSet;

use super::claim::{ClaimTerm, Marks, Voice};
use super::clause::{Clause, Tense};
use super::parsed_text::ParsedText;
use super::{Statement, Utterance, cues, describe, prose};

/// Words whose loss changes nothing that a sentence claims.
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "actually", "also", "and", "another", "anyway", "btw", "but", "by", "fyi", "hello", "hey", "hi", "i", "just", "note",
    "oh", "ok", "okay", "on", "please", "remember", "she", "he", "s", "so", "thanks", "that", "the", "to", "want", "way",
    "well", "you",
];
/// Words that open a question.
#[rustfmt::skip]
const QUESTION_OPENERS: &[&str] = &[
    "any", "are", "can", "could", "did", "do", "does", "have", "how", "is", "should", "what", "what's", "whats", "when",
    "where", "which", "who", "why", "will", "would", "you",
];
/// Openings that need no question mark. "Can you always…" may set a rule, so it is not among them.
#[rustfmt::skip]
const PLAIN_QUESTIONS: [&str; 7] = [
    "can we ", "could we ", "should we ", "why don't ", "why is ", "what is ", "how do ",
];
/// Phrases that open a question even with no comma before them.
const CLEAR_OPENERS: [&str; 6] = [
    " can you ",
    " could you ",
    " what should ",
    " what can ",
    " how do ",
    " how about ",
];
/// After "and", these open a statement of its own.
const SUBJECTS: [&str; 7] = ["i", "i'm", "im", "i've", "my", "we", "our"];
/// With one of these anywhere, one part of a sentence may depend on another.
#[rustfmt::skip]
const LINKING_WORDS: &[&str] = &[
    "although", "because", "both", "hope", "if", "imagine", "it", "neither", "once", "said", "say", "says", "suppose",
    "them", "then", "there", "think", "told", "true", "unless", "until", "when", "whenever", "whether", "wish", "would",
];
const PAUSES: [&str; 6] = [", ", " - ", " — ", "; ", "，", "、"];
const FINAL_MARKS: [char; 7] = ['.', '!', ',', ' ', '。', '！', '…'];

/// One of the speaker's own sentences.
pub struct Sentence {
    /// As it was typed, without any question at its end. A sentence that only asks is kept whole.
    pub text: String,
    /// None for a question, one for each clause of a plain list of facts, and otherwise one.
    pub statements: Vec<Statement>,
    /// All of it as one statement, if it has several.
    pub unsplit: Option<Statement>,
    /// It gives an order for this conversation, or states something that ends by itself on a named day.
    pub is_limited: bool,
    /// The rules understand all of it, and it gives a standing order or a typed value, such as a name or an amount.
    pub is_typed: bool,
    /// It asks to be remembered.
    pub is_cued: bool,
}

/// The sentences of a message, without code, logs, quoted lines and whatever is announced as pasted.
pub fn sentences(utterance: &Utterance) -> Vec<Sentence> {
    if cues::is_small_talk(utterance.text) || cues::is_joke(utterance.text) {
        return Vec::new();
    }
    let prose = prose::own_words(utterance.text);
    let mut parsed = ParsedText::default();
    let mut sentences = Vec::new();
    for whole in prose::sentences(&prose).flat_map(independent_parts) {
        let Some(claimed) = without_question(whole) else {
            sentences.push(Sentence {
                text: whole.to_owned(),
                statements: Vec::new(),
                unsplit: None,
                is_limited: false,
                is_typed: false,
                is_cued: false,
            });
            continue;
        };
        parsed.personal = false;
        parsed.add(claimed);
        if parsed.stopped {
            break;
        }
        let clauses = std::mem::take(&mut parsed.clauses);
        sentences.push(sentence(claimed, clauses, parsed.personal, utterance));
    }
    sentences
}

fn sentence(
    text: &str,
    clauses: Vec<Clause>,
    is_personal: bool,
    utterance: &Utterance,
) -> Sentence {
    let alone = |clause: &Clause| {
        describe::statement(clause.text.clone(), std::slice::from_ref(clause), utterance)
    };
    let is_guessed = clauses
        .first()
        .is_some_and(|first| has_guessed_subject(first, text));
    let is_plain = covers(&clauses, text) && (clauses.len() == 1 || !is_guessed);
    let whole = || whole_statement(text, &clauses, is_personal, utterance);
    let statements: Vec<Statement> = match clauses.as_slice() {
        _ if !is_plain => vec![whole()],
        [only] if is_guessed => vec![Statement {
            text: text.trim_end_matches(FINAL_MARKS).to_owned(),
            ..alone(only)
        }],
        _ => clauses.iter().map(alone).collect(),
    };
    let unsplit = (statements.len() > 1).then(whole);
    let is_limited = match (clauses.as_slice(), statements.as_slice()) {
        ([clause], [statement]) if clause.voice == Voice::Order => {
            is_plain && statement.thread_only
        }
        ([clause], [statement]) => {
            is_plain && clause.voice == Voice::Own && statement.holds_until.is_some()
        }
        _ => false,
    };
    let is_typed = is_plain
        && clauses.iter().all(|clause| match clause.voice {
            _ if clause.says_more || clause.marks.has(Marks::HEDGED) => false,
            Voice::Order => clause.marks.has(Marks::STANDING) || is_general_ban(clause),
            _ => clause.tense == Tense::Present && clause.terms.iter().any(ClaimTerm::is_value),
        });
    let is_cued = is_plain && clauses.iter().any(|clause| clause.marks.has(Marks::CUED));
    Sentence {
        text: text.to_owned(),
        statements,
        unsplit,
        is_limited,
        is_typed,
        is_cued,
    }
}

/// Whether the rules put an "I" before a sentence that has none. It may be about something else: "Applies to all".
fn has_guessed_subject(first: &Clause, sentence: &str) -> bool {
    let own: Vec<String> = words(&first.text).take(2).collect();
    let [subject, verb] = own.as_slice() else {
        return false;
    };
    let mut opening = words(sentence).take_while(|word| word != verb);
    subject == "i" && !opening.any(|word| matches!(word.as_str(), "i" | "im" | "ive"))
}

/// A sentence as one statement, which may say more than its clauses.
fn whole_statement(
    text: &str,
    clauses: &[Clause],
    is_personal: bool,
    utterance: &Utterance,
) -> Statement {
    let said = text.trim_end_matches(FINAL_MARKS).to_owned();
    let mut statement = describe::statement(said, clauses, utterance);
    statement.claims.says_more = true;
    statement.claims.personal |= is_personal || clauses.is_empty();
    // The rest of the sentence may tell what holds now.
    statement.told_as_over = false;
    statement.thread_only &= text.to_lowercase().starts_with("for now");
    statement
}

/// "Don't deploy to production" forbids a kind of act. "Don't deploy yet" and "don't rename the flag" are about this task.
fn is_general_ban(clause: &Clause) -> bool {
    let is_for_now = words(&clause.text)
        .any(|word| matches!(word.as_str(), "yet" | "now" | "the" | "this" | "these"));
    clause.marks.has(Marks::NOT) && !clause.terms.is_empty() && !is_for_now
}

/// Cuts "I live here, and I work there" in two, so that either part can change alone.
fn independent_parts(sentence: &str) -> Vec<&str> {
    let is_linked = words(sentence).any(|word| LINKING_WORDS.contains(&word.as_str()));
    let opens_statement = |text: &str| {
        let first = text.split(' ').next().unwrap_or_default();
        SUBJECTS.contains(&first.to_lowercase().replace('’', "'").as_str())
    };
    if is_linked || sentence.contains(['"', '“', ':']) || !opens_statement(sentence) {
        return vec![sentence];
    }
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, separator) in sentence.match_indices(" and ") {
        let before = &sentence[start..at];
        let rest = &sentence[at + separator.len()..];
        // In "my wife and I cook" or "I like my tea and my toast", "and" joins no statements.
        let is_clause =
            before.ends_with(',') || before.split(' ').count() > 3 && !rest.starts_with(['m', 'o']);
        if is_clause && opens_statement(rest) && rest.split(' ').count() > 2 {
            parts.push(before.trim_end_matches(','));
            start = at + separator.len();
        }
    }
    parts.push(&sentence[start..]);
    parts
}

/// Whether the clauses hold every word of the sentence that matters.
fn covers(clauses: &[Clause], sentence: &str) -> bool {
    let held: HashSet<String> = clauses
        .iter()
        .flat_map(|clause| words(&clause.text))
        .collect();
    let is_covered =
        words(sentence).all(|word| held.contains(&word) || ASIDES.contains(&word.as_str()));
    // A clause that depends on another cannot stand alone.
    let are_independent = clauses.len() == 1 || clauses.iter().all(|clause| !clause.says_more);
    !clauses.is_empty() && is_covered && are_independent
}

/// In lower case. In a script without spaces, each character is one.
fn words(text: &str) -> impl Iterator<Item = String> {
    let runs = text.split(|char: char| !char.is_alphanumeric());
    let words = runs.flat_map(|run| run.split_inclusive(crate::text::is_dense));
    words.map(str::to_lowercase)
}

/// What a sentence claims before it goes on to ask something, or `None` if it only asks.
fn without_question(sentence: &str) -> Option<&str> {
    let asks = sentence.trim_end_matches(['!', ' ']).ends_with(['?', '？']);
    let opens_question = |text: &str| {
        let first = text
            .split([' ', '?'])
            .find(|word| !matches!(*word, "so" | "and" | "but"));
        first.is_some_and(|word| QUESTION_OPENERS.contains(&word.to_lowercase().as_str()))
    };
    let lower = sentence.to_ascii_lowercase();
    let opens_plainly = PLAIN_QUESTIONS
        .iter()
        .any(|opening| lower.starts_with(opening));
    // A sentence that ends with a colon only introduces something.
    if opens_plainly
        || lower.ends_with(':')
        || asks && (opens_question(sentence) || lower.starts_with("if "))
    {
        return None;
    }
    let is_conditional = lower.starts_with("if ") || lower.starts_with("when");
    let clear = if is_conditional {
        None
    } else {
        CLEAR_OPENERS
            .iter()
            .filter_map(|opener| lower.find(opener))
            .min()
    };
    let mut pauses: Vec<(usize, &str)> = PAUSES
        .iter()
        .flat_map(|pause| sentence.match_indices(pause))
        .collect();
    pauses.sort_unstable();
    let before_opener = pauses
        .iter()
        .find(|(at, pause)| opens_question(&sentence[at + pause.len()..]));
    let end = match (before_opener, pauses.last()) {
        _ if !asks => clear.unwrap_or(sentence.len()),
        (Some((at, _)), _) => *at,
        // In other languages the openers are not known, and the question is taken to be the last part.
        (None, Some((at, _))) if !crate::reader::is_english(sentence) => *at,
        (None, _) => clear?,
    };
    let claimed = sentence[..end].trim_end_matches([',', ' ']);
    Some(claimed.strip_suffix(" so").unwrap_or(claimed))
}
