//! Rewrites English idioms as plain verbs.

use super::lexicon::{self, Part};
use super::tokens::Token;
use super::verbs::{CHOOSING, DISLIKES, FONDNESS};
use crate::rules::claim::{Kind, Marks, Term, Voice};
use crate::rules::clause::{Clause, Tense};
use crate::rules::meanings::{self, listed};

/// Other ways to say "like", "be" and "use".
pub(super) fn idioms(clause: &mut Clause, rest: &[Token]) {
    let first = rest.iter().find(|token| !token.is(Part::Adverb));
    let relink = |clause: &mut Clause, from: &str| {
        clause
            .terms
            .iter_mut()
            .filter(|term| term.link == from)
            .for_each(|term| term.link.clear())
    };
    let fondness = clause
        .terms
        .iter()
        .take(3)
        .position(|term| listed(FONDNESS, &term.word))
        .filter(|&at| {
            clause
                .terms
                .get(at + 1)
                .is_some_and(|next| !next.link.is_empty())
        });
    let is_state = |term: &Term| term.kind == Kind::State || listed("health identity", &term.sort);
    let becomes = match clause.verb.as_str() {
        "become" => true,
        "get" | "go" => {
            clause.object().count() == 1
                && clause.object().all(is_state)
                && first.is_some_and(|first| first.is(Part::Content))
        }
        "turn" => clause
            .terms
            .first()
            .is_some_and(|term| term.kind == Kind::Amount || is_state(term)),
        _ => false,
    };
    let choice = CHOOSING.iter().find(|(verb, link)| {
        *verb == clause.verb
            && (clause.tense != Tense::Ongoing || listed("go stick", verb))
            && clause.terms.first().is_some_and(|term| {
                term.link == *link
                    && (!listed("go pick", verb)
                        || clause.tense != Tense::Present
                            && (!term.sort.is_empty() && term.is_value()
                                || clause.under("for").next().is_some()))
            })
    });
    if listed(DISLIKES, &clause.verb) {
        clause.verb = "like".into();
        clause.marks.negate();
    } else if clause.verb == "stand" && clause.marks.has(Marks::NOT) {
        clause.verb = "like".into();
        clause.marks.remove(Marks::RULE);
    } else if let Some(particle) = rest
        .iter()
        .find(|token| token.text == "off")
        .or(rest.last().filter(|last| last.text == "on"))
        .filter(|_| listed("turn switch", &clause.verb))
    {
        clause.verb = format!("turn_{}", particle.text);
    } else if clause.verb == "be" && first.is_some_and(|first| first.text == "born") {
        clause.tense = Tense::Present;
    } else if clause.verb == "be"
        && clause.terms.len() > 1
        && listed("charge responsible", &clause.terms[0].word)
    {
        clause.terms.remove(0);
        let link = clause.terms[0].link.clone();
        relink(clause, &link);
        clause.verb = "lead".into();
        clause.definite = true;
    } else if clause.verb == "be"
        && rest
            .iter()
            .take(2)
            .any(|token| listed("up down", &token.text))
        && clause.under("to").any(|term| term.kind == Kind::Amount)
    {
        clause.verb = "change".into();
        clause.tense = Tense::Past;
    } else if clause.verb == "go"
        && clause.looks_back
        && rest.first().is_some_and(|first| first.text == "off")
        && clause.object().next().is_some()
    {
        clause.verb = "like".into();
        clause.tense = Tense::Present;
        clause.marks.add(Marks::NOT.and(Marks::NOW));
    } else if listed("prefer like", &clause.verb)
        && rest.iter().take(3).any(|token| token.text == "called")
        && first.is_some_and(|first| first.text == "to")
    {
        clause.verb = "call_me".into();
        clause.terms.retain(|term| term.kind == Kind::Name);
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
        relink(clause, &link);
        clause.verb = "like".into();
        clause.marks.remove(Marks::INDEFINITE);
    } else if becomes && clause.tense == Tense::Past {
        clause.verb = "be".into();
        clause.tense = Tense::Present;
        clause.marks.add(Marks::NOW);
        clause
            .terms
            .iter_mut()
            .filter(|term| term.kind == Kind::Day)
            .for_each(|term| term.sort = "past".into());
    } else if listed("call address refer", &clause.verb)
        && rest.iter().take(2).any(|token| token.is(Part::Me))
        && clause.terms.iter().any(|term| term.kind == Kind::Name)
    {
        clause.verb = "call_me".into();
        relink(clause, "as");
    } else if clause.passive
        && listed("plan schedule set book hold", &clause.verb)
        && clause.tense != Tense::Past
    {
        clause.verb = "be".into();
        clause.passive = false;
        relink(clause, "to");
        clause
            .terms
            .iter_mut()
            .filter(|term| term.link == "for" && term.is_time())
            .for_each(|term| term.link = "on".into());
    } else if let Some((_, link)) = choice {
        clause.verb = "use".into();
        clause.tense = Tense::Present;
        clause.marks.add(Marks::DECIDED);
        relink(clause, link);
    }
    brevity(clause, rest);
    if listed("like prefer", &clause.verb) && first.is_some_and(|first| first.text == "to") {
        relink(clause, "to");
    }
    let has_deadline = clause
        .terms
        .iter()
        .any(|term| term.kind == Kind::Day && (term.sort != "weekday" || term.link == "by"));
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
        || clause.voice == Voice::Group && listed("use switch", &clause.verb);
    if clause.tense == Tense::Future
        && is_settled
        && (listed(
            "use keep host store run call name write build deploy",
            &clause.verb,
        ) || meanings::is_change(&clause.verb))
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
    let manner = Term::new(&token.word, Kind::Quality, "");
    clause.terms.push(Term {
        link: "how".into(),
        span: (token.start, token.end),
        ..manner
    });
    if !clause.marks.has(Marks::FOR_NOW) {
        clause.marks.remove(Marks::PASSING);
    }
}

/// Any verb that takes "the budget" "to $300" is a change, even if the verb is unknown.
fn is_unknown_change(clause: &Clause) -> bool {
    let is_unknown = !clause.verb.contains('_')
        && lexicon::entry(&clause.verb)
            .is_none_or(|entry| entry.verb.is_none() && entry.part == Part::Content);
    let has_goal = clause
        .under("to")
        .next()
        .is_some_and(|goal| goal.is_time() || goal.kind == Kind::Amount && goal.sort != "count");
    is_unknown && has_goal && clause.tense == Tense::Past && (clause.definite || clause.passive)
}
