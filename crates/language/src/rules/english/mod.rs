//! English: tables of words, and a small clause parser over them.

mod boundaries;
mod grammar;
mod idioms;
mod lexicon;
mod nouns;
mod parse;
mod predicate;
mod quantities;
mod split;
mod tokens;
mod verbs;

use self::lexicon::Tag;
use self::parse::Parsed;
use self::tokens::Token;
use super::claim::{ClaimTerm, Marks, Voice};
use super::clause::Clause;
use super::meanings::is_role;
use super::parsed_text::ParsedText;

/// After "let's", these open a hypothesis.
const SUPPOSING_VERBS: &[&str] = &["say", "imagine", "pretend", "suppose", "assume"];

/// The terms of a few Latin words within another language's sentence.
pub(super) fn values(text: &str) -> Vec<ClaimTerm> {
    let term = |token: Token| ClaimTerm {
        span: (token.start, token.end),
        ..ClaimTerm::new(&token.word, token.entry.kind, token.entry.class)
    };
    tokens::tokens(text)
        .into_iter()
        .filter(|token| token.is(Tag::Content))
        .map(term)
        .collect()
}

/// Adds the clauses that a sentence asserts.
pub(super) fn read(sentence: &str, parsed: &mut ParsedText) {
    let tokens = tokens::tokens(sentence);
    let Some(first) = tokens.get(split::lead_length(&tokens)) else {
        return;
    };
    let supposes = tokens
        .windows(3)
        .any(|three| three[0].is(Tag::We) && SUPPOSING_VERBS.contains(&three[2].text.as_str()));
    if grammar::MAKE_BELIEVE.contains(&first.text.as_str()) || supposes {
        return parsed.stop();
    }
    parsed.personal |= tokens
        .iter()
        .any(|token| token.is_any(&[Tag::I, Tag::We, Tag::My, Tag::Our, Tag::Me]));
    let segments = split::segments(&tokens);
    let question = segments
        .iter()
        .position(|segment| split::is_question(segment.tokens));
    let is_cued = tokens
        .iter()
        .any(|token| token.entry.marks.has(Marks::CUED));
    let asks = sentence.trim_end_matches(['!', ' ']).ends_with('?') && !is_cued;
    let is_attributed = segments.len() > 1
        && segments
            .last()
            .and_then(|segment| segment.tokens.last())
            .is_some_and(|last| {
                matches!(last.verb(), "say" | "claim" | "write") && last.text != last.verb()
            });
    let asserted = match question {
        _ if is_attributed => 0,
        Some(question) => question,
        None if asks => 0,
        None => segments.len(),
    };
    parsed.says_more |= asserted < segments.len();
    let mut is_hypothetical = false;
    let mut subject = String::new();
    for segment in &segments[..asserted] {
        is_hypothetical &= !segment.after_but;
        let restated = restate(sentence, segment, &subject, parsed);
        let outcome = match &restated {
            _ if is_hypothetical => Parsed::Hypothetical,
            Some(text) => parse::parse(text, &tokens::tokens(text)),
            None if segment.continues => Parsed::Nothing,
            None => parse::parse(sentence, segment.tokens),
        };
        match outcome {
            Parsed::Clause(clause, span) => {
                subject = restated
                    .as_deref()
                    .unwrap_or(sentence)
                    .get(span)
                    .unwrap_or_default()
                    .into();
                parsed.person = person(&clause, &subject);
                parsed.clauses.push(*clause);
            }
            other => {
                is_hypothetical |= matches!(other, Parsed::Hypothetical);
                parsed.says_more |= segment.tokens.iter().any(|token| token.is(Tag::Content));
                parsed.person = None;
                subject.clear();
            }
        }
    }
}

/// The piece with its subject spelled out, where it has none or only "she".
fn restate(
    sentence: &str,
    segment: &split::Segment,
    subject: &str,
    parsed: &ParsedText,
) -> Option<String> {
    let first = segment.tokens.first()?;
    let last = segment.tokens.last()?;
    if segment.continues && !subject.is_empty() {
        return Some(format!("{subject} {}", &sentence[first.start..last.end]));
    }
    if !matches!(first.text.as_str(), "he" | "she") {
        return None;
    }
    let person = parsed.person.as_deref()?;
    let rest = &sentence[first.start + first.text.len()..last.end];
    let participle_follows = segment.tokens.get(2).is_some_and(|next| {
        matches!(next.text.as_str(), "been" | "got")
            || next.text.ends_with("ed") && next.entry.class.is_empty()
    });
    let Some(rest) = rest.strip_prefix("'s").or_else(|| rest.strip_prefix("’s")) else {
        return Some(format!("{person}{rest}"));
    };
    let auxiliary = if participle_follows { "has" } else { "is" };
    Some(format!("{person} {auxiliary}{rest}"))
}

/// The subject, if it is the one person that the clause speaks of.
fn person(clause: &Clause, subject: &str) -> Option<String> {
    let is_alone = !clause.terms.iter().any(|term| is_role(&term.class));
    let is_person = clause.voice != Voice::Order
        && clause
            .subject
            .iter()
            .rev()
            .find(|term| !term.is_value())
            .is_some_and(|head| is_role(&head.class));
    (is_person && is_alone).then(|| subject.into())
}
