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

use self::lexicon::Part;
use self::parse::Parsed;
use self::tokens::Token;
use super::claim::{Marks, Term, Voice};
use super::clause::Clause;
use super::meanings::listed;
use super::scan::Scan;

/// The terms of a few Latin words within another language's sentence.
pub(super) fn values(text: &str) -> Vec<Term> {
    let term = |token: Token| Term {
        span: (token.start, token.end),
        ..Term::new(&token.word, token.entry.kind, token.entry.sort)
    };
    tokens::tokens(text)
        .into_iter()
        .filter(|token| token.is(Part::Content))
        .map(term)
        .collect()
}

/// Adds the clauses that a sentence asserts.
pub(super) fn read(sentence: &str, scan: &mut Scan) {
    let tokens = tokens::tokens(sentence);
    let Some(first) = tokens.get(split::lead_length(&tokens)) else {
        return;
    };
    let supposes = tokens.windows(3).any(|three| {
        three[0].is(Part::We) && listed("say imagine pretend suppose assume", &three[2].text)
    });
    if listed(grammar::MAKE_BELIEVE, &first.text) || supposes {
        return scan.stop();
    }
    scan.personal |= tokens
        .iter()
        .any(|token| token.is_any(&[Part::I, Part::We, Part::My, Part::Our, Part::Me]));
    let pieces = split::pieces(&tokens);
    let question = pieces
        .iter()
        .position(|piece| split::is_question(piece.tokens));
    let is_cued = tokens
        .iter()
        .any(|token| token.entry.marks.has(Marks::CUED));
    let asks = sentence.trim_end_matches(['!', ' ']).ends_with('?') && !is_cued;
    let is_attributed = pieces.len() > 1
        && pieces
            .last()
            .and_then(|piece| piece.tokens.last())
            .is_some_and(|last| listed("say claim write", last.verb()) && last.text != last.verb());
    let asserted = if is_attributed {
        0
    } else {
        question.unwrap_or(if asks { 0 } else { pieces.len() })
    };
    scan.says_more |= asserted < pieces.len();
    let mut is_unreal = false;
    let mut subject = String::new();
    for piece in &pieces[..asserted] {
        is_unreal &= !piece.after_but;
        let restated = restate(sentence, piece, &subject, scan);
        let parsed = match &restated {
            _ if is_unreal => Parsed::Unreal,
            Some(text) => parse::parse(text, &tokens::tokens(text)),
            None if piece.continues => Parsed::Nothing,
            None => parse::parse(sentence, piece.tokens),
        };
        match parsed {
            Parsed::Clause(clause, span) => {
                subject = restated
                    .as_deref()
                    .unwrap_or(sentence)
                    .get(span)
                    .unwrap_or_default()
                    .into();
                scan.person = person(&clause, &subject);
                scan.clauses.push(*clause);
            }
            other => {
                is_unreal |= matches!(other, Parsed::Unreal);
                scan.says_more |= piece.tokens.iter().any(|token| token.is(Part::Content));
                scan.person = None;
                subject.clear();
            }
        }
    }
}

/// The piece with its subject spelled out, where it has none or only "she".
fn restate(sentence: &str, piece: &split::Piece, subject: &str, scan: &Scan) -> Option<String> {
    let (first, last): (&Token, &Token) = (piece.tokens.first()?, piece.tokens.last()?);
    if piece.continues && !subject.is_empty() {
        return Some(format!("{subject} {}", &sentence[first.start..last.end]));
    }
    let person = scan
        .person
        .as_deref()
        .filter(|_| listed("he she", &first.text))?;
    let rest = &sentence[first.start + first.text.len()..last.end];
    let participle_follows = piece.tokens.get(2).is_some_and(|next| {
        listed("been got", &next.text) || next.text.ends_with("ed") && next.entry.sort.is_empty()
    });
    Some(
        match rest.strip_prefix("'s").or_else(|| rest.strip_prefix("’s")) {
            Some(rest) => format!(
                "{person} {}{rest}",
                if participle_follows { "has" } else { "is" }
            ),
            None => format!("{person}{rest}"),
        },
    )
}

/// The subject, if it is the one person that the clause speaks of.
fn person(clause: &Clause, subject: &str) -> Option<String> {
    let is_someone = |sort: &str| listed("kin holder many", sort);
    let is_alone = !clause.terms.iter().any(|term| is_someone(&term.sort));
    let is_person = clause.voice != Voice::Order
        && clause
            .subject
            .iter()
            .rev()
            .find(|term| !term.is_value())
            .is_some_and(|head| is_someone(&head.sort));
    (is_person && is_alone).then(|| subject.into())
}
