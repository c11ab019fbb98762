//! Rewrites English idioms as plain verbs.

use super::lexicon::{self, Tag};
use super::tokens::Token;
use super::verbs::{CHOOSING, DISLIKES, FONDNESS};
use crate::rules::claim::{ClaimTerm, Marks, TermKind, Voice};
use crate::rules::clause::{Clause, Tense, unlink};
use crate::rules::meanings;

/// In the passive, these only say when something is.
const SCHEDULING_VERBS: &[&str] = &["plan", "schedule", "set", "book", "hold"];
/// Verbs whose future states a decision that already holds.
#[rustfmt::skip]
const DECISION_VERBS: &[&str] = &["use", "keep", "host", "store", "run", "call", "name", "write", "build", "deploy"];

/// Other ways to say "like", "be" and "use".
pub(super) fn idioms(clause: &mut Clause, rest: &[Token]) {
    let first = rest.iter().find(|token| !token.is(Tag::Adverb));
    let fondness = clause
        .terms
        .iter()
        .take(3)
        .position(|term| FONDNESS.contains(&term.word.as_str()))
        .filter(|&at| {
            clause
                .terms
                .get(at + 1)
                .is_some_and(|next| !next.link.is_empty())
        });
    let is_state = |term: &ClaimTerm| {
        term.kind == TermKind::State || matches!(term.class.as_str(), "health" | "identity")
    };
    let becomes = match clause.verb.as_str() {
        "become" => true,
        "get" | "go" => {
            clause.object().count() == 1
                && clause.object().all(is_state)
                && first.is_some_and(|first| first.is(Tag::Content))
        }
        "turn" => clause
            .terms
            .first()
            .is_some_and(|term| term.kind == TermKind::Amount || is_state(term)),
        _ => false,
    };
    let choice = CHOOSING.iter().find(|(verb, link)| {
        *verb == clause.verb
            && (clause.tense != Tense::Ongoing || matches!(*verb, "go" | "stick"))
            && clause.terms.first().is_some_and(|term| {
                term.link == *link
                    && (!matches!(*verb, "go" | "pick")
                        || clause.tense != Tense::Present
                            && (!term.class.is_empty() && term.is_value()
                                || clause.linked_by("for").next().is_some()))
            })
    });
    let off = rest.iter().find(|token| token.text == "off");
    let final_on = rest.last().filter(|last| last.text == "on");
    if DISLIKES.contains(&clause.verb.as_str()) {
        clause.verb = "like".into();
        clause.marks.negate();
    } else if clause.verb == "stand" && clause.marks.has(Marks::NOT) {
        clause.verb = "like".into();
        clause.marks.remove(Marks::RULE);
    } else if matches!(clause.verb.as_str(), "turn" | "switch")
        && let Some(particle) = off.or(final_on)
    {
        clause.verb = format!("turn_{}", particle.text);
    } else if clause.verb == "be" && first.is_some_and(|first| first.text == "born") {
        clause.tense = Tense::Present;
    } else if clause.verb == "be"
        && clause.terms.len() > 1
        && matches!(clause.terms[0].word.as_str(), "charge" | "responsible")
    {
        clause.terms.remove(0);
        let link = clause.terms[0].link.clone();
        unlink(&mut clause.terms, &link);
        clause.verb = "lead".into();
        clause.definite = true;
    } else if clause.verb == "be"
        && rest
            .iter()
            .take(2)
            .any(|token| matches!(token.text.as_str(), "up" | "down"))
        && clause
            .linked_by("to")
            .any(|term| term.kind == TermKind::Amount)
    {
        clause.verb = "change".into();
        clause.tense = Tense::Past;
    } else if clause.verb == "go"
        && clause.is_perfect
        && rest.first().is_some_and(|first| first.text == "off")
        && clause.object().next().is_some()
    {
        clause.verb = "like".into();
        clause.tense = Tense::Present;
        clause.marks.add(Marks::NOT.and(Marks::NOW));
    } else if matches!(clause.verb.as_str(), "prefer" | "like")
        && rest.iter().take(3).any(|token| token.text == "called")
        && first.is_some_and(|first| first.text == "to")
    {
        clause.verb = "call_me".into();
        clause.terms.retain(|term| term.kind == TermKind::Name);
        clause.terms.iter_mut().for_each(|term| term.link.clear());
    } else if clause.verb == "give"
        && clause.definite
        && rest.iter().any(|token| token.text == "away")
    {
        clause.verb = "give_away".into();
    } else if is_unknown_change(clause) {
        clause.verb = "change".into();
    } else if clause.verb == "avoid" {
        clause.verb = "use".into();
        clause.marks.negate();
    } else if clause.verb == "be"
        && (fondness.is_some() || first.is_some_and(|first| first.text == "into"))
    {
        clause.terms.drain(..fondness.map_or(0, |at| at + 1));
        let link = clause
            .terms
            .first()
            .map(|term| term.link.clone())
            .unwrap_or_default();
        unlink(&mut clause.terms, &link);
        clause.verb = "like".into();
        clause.marks.remove(Marks::INDEFINITE);
    } else if becomes && clause.tense == Tense::Past {
        clause.verb = "be".into();
        clause.tense = Tense::Present;
        clause.marks.add(Marks::NOW);
        clause
            .terms
            .iter_mut()
            .filter(|term| term.kind == TermKind::Day)
            .for_each(|term| term.class = "past".into());
    } else if matches!(clause.verb.as_str(), "call" | "address" | "refer")
        && rest.iter().take(2).any(|token| token.is(Tag::Me))
        && clause.terms.iter().any(|term| term.kind == TermKind::Name)
    {
        clause.verb = "call_me".into();
        unlink(&mut clause.terms, "as");
    } else if clause.passive
        && SCHEDULING_VERBS.contains(&clause.verb.as_str())
        && clause.tense != Tense::Past
    {
        clause.verb = "be".into();
        clause.passive = false;
        unlink(&mut clause.terms, "to");
        clause
            .terms
            .iter_mut()
            .filter(|term| term.link == "for" && term.is_time())
            .for_each(|term| term.link = "on".into());
    } else if let Some((_, link)) = choice {
        clause.verb = "use".into();
        clause.tense = Tense::Present;
        clause.marks.add(Marks::DECIDED);
        unlink(&mut clause.terms, link);
    }
    brevity(clause, rest);
    if matches!(clause.verb.as_str(), "like" | "prefer")
        && first.is_some_and(|first| first.text == "to")
    {
        unlink(&mut clause.terms, "to");
    }
    resolve_intention(clause);
}

/// "I must file it by Friday" is a plan, and "we will use Postgres" is a decision.
fn resolve_intention(clause: &mut Clause) {
    let has_deadline = clause
        .terms
        .iter()
        .any(|term| term.kind == TermKind::Day && (term.class != "weekday" || term.link == "by"));
    if clause.marks.has(Marks::RULE)
        && !clause.marks.has(Marks::NOT)
        && clause.voice == Voice::Own
        && clause.subject.is_empty()
        && has_deadline
        && clause.tense == Tense::Present
    {
        clause.tense = Tense::Future;
        clause.marks.remove(Marks::RULE);
    }
    let is_settled = clause.marks.has(Marks::DECIDED)
        || clause.voice == Voice::Group && matches!(clause.verb.as_str(), "use" | "switch");
    if clause.tense == Tense::Future
        && is_settled
        && (DECISION_VERBS.contains(&clause.verb.as_str()) || meanings::is_change(&clause.verb))
    {
        clause.marks.add(Marks::DECIDED);
        clause.tense = if meanings::is_change(&clause.verb) {
            Tense::Future
        } else {
            Tense::Present
        };
    }
}

/// In an order, "briefly" says how, and not for how long.
fn brevity(clause: &mut Clause, rest: &[Token]) {
    let Some(token) = rest
        .iter()
        .find(|token| token.text == "briefly" && clause.voice == Voice::Order)
    else {
        return;
    };
    let manner = ClaimTerm::new(&token.word, TermKind::Quality, "");
    clause.terms.push(ClaimTerm {
        link: "how".into(),
        span: (token.start, token.end),
        ..manner
    });
    if !clause.marks.has(Marks::FOR_NOW) {
        clause.marks.remove(Marks::TEMPORARY);
    }
}

/// Any verb that takes "the budget" "to $300" is a change, even if the verb is unknown.
fn is_unknown_change(clause: &Clause) -> bool {
    let is_unknown = !clause.verb.contains('_')
        && lexicon::entry(&clause.verb)
            .is_none_or(|entry| entry.verb.is_none() && entry.tag == Tag::Content);
    let has_goal = clause.linked_by("to").next().is_some_and(|goal| {
        goal.is_time() || goal.kind == TermKind::Amount && goal.class != "count"
    });
    is_unknown && has_goal && clause.tense == Tense::Past && (clause.definite || clause.passive)
}
