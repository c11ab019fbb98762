//! Reads the auxiliaries and verbs of an English clause: its tense, its polarity and its main verb.

use super::lexicon::{Form, Part};
use super::tokens::Token;
use super::verbs::PHRASAL;
use crate::rules::claim::{Kind, Marks, Voice};
use crate::rules::clause::{Clause, Tense};
use crate::rules::meanings::{self, listed};

/// Parses the auxiliaries and the main verb, and returns the number of tokens used. Returns `None` for a wish.
pub(super) fn verb_group(clause: &mut Clause, tokens: &[Token]) -> Option<usize> {
    let mut at = 0;
    let mut is_perfect = false;
    let skip_adverbs = |at: usize| {
        at + tokens[at.min(tokens.len())..]
            .iter()
            .take_while(|token| token.is(Part::Adverb))
            .count()
    };
    loop {
        let verb = skip_adverbs(at);
        tokens[at.min(tokens.len())..verb.min(tokens.len())]
            .iter()
            .for_each(|token| add_marks(&mut clause.marks, token));
        if tokens
            .iter()
            .take(verb)
            .skip(at)
            .any(|token| listed("almost nearly", &token.text))
        {
            return None;
        }
        let Some(token) = tokens.get(verb) else {
            return Some(tokens.len());
        };
        let after = skip_adverbs(verb + 1);
        let next = tokens.get(after);
        let infinitive = next
            .filter(|next| next.text == "to")
            .and(tokens.get(after + 1))
            .filter(|verb| {
                verb.form() == Some(Form::Plain) || verb.verb() == verb.text || verb.text == "be"
            });
        let gerund = next.filter(|next| {
            next.text.ends_with("ing")
                && next.text.len() > 4
                && !next.entry.is_feeling
                && !next.entry.is_vague
                && next.entry.kind != Kind::Name
        });
        let participle = next.filter(|next| {
            next.is(Part::Content)
                && next.entry.kind != Kind::Name
                && (matches!(next.form(), Some(Form::Past | Form::Participle))
                    || next.text.ends_with("ed")
                    || listed("run come become", &next.text))
        });
        let is_past = token.form() == Some(Form::Past)
            && (token.verb() != token.text
                || is_perfect
                || token.text != "read" && token.text != "cost")
            || listed("was were", &token.text);
        at = verb + 1;
        match (token.entry.part, token.verb()) {
            (Part::Unreal, _) if next.is_some_and(|next| next.verb() == "prefer") => {}
            (Part::Unreal, _) => return None,
            (Part::May, _)
                if token.text == "may"
                    && tokens.len() > at
                    && clause.voice != Voice::Order
                    && next.is_some_and(|next| listed("be have move", &next.text)) =>
            {
                return None;
            }
            (Part::May, _) => clause.marks.add(Marks::RULE),
            (Part::Will, _) => clause.tense = Tense::Future,
            (Part::Do, _)
                if next.is_some_and(|next| {
                    next.form() == Some(Form::Plain) && after > at
                        || next.is_any(&[Part::Have, Part::Do, Part::Be])
                        || tokens[at..after]
                            .iter()
                            .any(|token| token.entry.marks.has(Marks::NOT))
                }) =>
            {
                clause.tense = if is_past { Tense::Past } else { clause.tense };
            }
            (Part::Have, _)
                if next.is_some_and(|next| next.text == "got")
                    && tokens
                        .get(after + 1)
                        .is_some_and(|next| next.is(Part::A) || next.is_kind(Kind::Amount)) =>
            {
                return finish(clause, "have", after + 1);
            }
            (Part::Have, _)
                if participle.is_some()
                    || next.is_some_and(|next| listed("been had done", &next.text)) =>
            {
                is_perfect = true;
                clause.looks_back = true;
            }
            (Part::Have, _) if infinitive.is_some() && token.text == "had" => {
                at = after + 1;
                clause.tense = Tense::Past;
            }
            (Part::Have, _) | (_, "need") if infinitive.is_some() => {
                (at, _) = (after + 1, clause.marks.add(Marks::RULE))
            }
            (Part::Be, _) if next.is_some_and(|next| next.is(Part::Will)) => {}
            (Part::Be, _)
                if gerund.is_some_and(|next| next.form().is_some() || !next.entry.is_listed)
                    && clause.voice != Voice::Order
                    && !is_activity_value(tokens, after) =>
            {
                clause.tense = if is_past || tokens[..verb].iter().any(|token| token.text == "had")
                {
                    Tense::Former
                } else if clause.tense == Tense::Future {
                    Tense::Future
                } else {
                    Tense::Ongoing
                };
                is_perfect = false;
            }
            (Part::Be, _) | (_, "get")
                if participle.is_some_and(|next| is_passive(next, tokens.get(after + 1))) =>
            {
                tokens[at..after]
                    .iter()
                    .for_each(|token| add_marks(&mut clause.marks, token));
                clause.passive = true;
                clause.tense = if is_past || is_perfect {
                    Tense::Past
                } else {
                    clause.tense
                };
                if listed("allowed permitted", &tokens[after].text) {
                    at = after + 2;
                    clause.passive = false;
                    clause.marks.add(Marks::RULE);
                    continue;
                }
                return main_verb(clause, tokens, after);
            }
            (Part::Be | Part::Colon, _) => {
                let has_been_to = is_perfect && next.is_some_and(|next| next.text == "to");
                clause.tense = if is_past || has_been_to {
                    Tense::Past
                } else {
                    clause.tense
                };
                return finish(clause, if has_been_to { "go" } else { "be" }, at);
            }
            (_, "use") if token.text == "used" && next.is_some_and(|next| next.text == "to") => {
                at = after + 1;
                clause.tense = Tense::Former;
            }
            (_, "go" | "plan" | "intend")
                if infinitive.is_some()
                    && (token.verb() != "go" || clause.tense == Tense::Ongoing) =>
            {
                at = after + 1;
                clause.tense = Tense::Future;
            }
            (_, "plan") if next.is_some_and(|next| next.text == "on") => {
                at = after + 1;
                clause.tense = Tense::Future;
            }
            (_, "decide" | "agree" | "choose" | "opt") if infinitive.is_some() => {
                clause.marks.add(Marks::DECIDED);
                at = after + 1;
                clause.tense = Tense::Future;
                is_perfect = false;
            }
            (_, "come" | "grow")
                if infinitive
                    .is_some_and(|verb| listed("like prefer hate dislike", verb.verb())) =>
            {
                clause.marks.add(Marks::NOW);
                at = after + 1;
                is_perfect = false;
            }
            (_, "go")
                if gerund.is_some_and(|next| next.form().is_some())
                    && after == at
                    && clause.tense != Tense::Ongoing =>
            {
                clause.tense = if is_past { Tense::Past } else { clause.tense };
            }
            (_, "start" | "begin")
                if (gerund.is_some() || infinitive.is_some()) && (is_past || is_perfect) =>
            {
                let is_slot = tokens[after..]
                    .iter()
                    .take(2)
                    .any(|token| listed("work live date drive study report", token.verb()));
                clause
                    .marks
                    .add(if is_slot { Marks::NOW } else { Marks::BEGUN });
                at = if gerund.is_some() { at } else { after + 1 };
                is_perfect = false;
            }
            (_, "stop" | "quit" | "give" | "finish")
                if clause.marks.has(Marks::RULE) && clause.voice != Voice::Order =>
            {
                return None;
            }
            (_, "stop" | "quit" | "give" | "finish")
                if gerund.is_some()
                    && clause.tense != Tense::Future
                    && (token.verb() != "give" || after > at) =>
            {
                clause.marks.negate();
                clause.marks.add(Marks::NOW);
                clause.tense = Tense::Present;
                is_perfect = false;
            }
            (Part::Content | Part::Have | Part::Do | Part::Link, _)
                if !token.is_kind(Kind::Amount)
                    && !token.is_time()
                    && !token.is_kind(Kind::Code) =>
            {
                let lasts = is_perfect
                    && tokens[at..]
                        .iter()
                        .any(|token| listed("for since", &token.word))
                    && (meanings::is_stative(token.verb())
                        || listed("own know play teach drive", token.verb()));
                let is_unknown_past = token.form().is_none() && token.text.ends_with("ed");
                if (is_past || is_perfect || is_unknown_past)
                    && !lasts
                    && clause.tense == Tense::Present
                    && clause.voice != Voice::Order
                    && !clause.marks.has(Marks::RULE)
                {
                    clause.tense = Tense::Past;
                }
                return main_verb(clause, tokens, verb);
            }
            _ => return Some(verb),
        }
    }
}

/// "My hobby is knitting": nothing follows, so the gerund is a noun.
fn is_activity_value(tokens: &[Token], gerund: usize) -> bool {
    tokens[gerund + 1..]
        .iter()
        .all(|token| token.is(Part::Adverb))
        && tokens[0].text == "is"
}

fn is_passive(participle: &Token, next: Option<&Token>) -> bool {
    let takes_object = next.is_some_and(|next| next.text == "to")
        && listed("married engaged allowed permitted", &participle.text);
    takes_object || participle.entry.kind == Kind::Word && participle.entry.sort.is_empty()
}

fn finish(clause: &mut Clause, verb: &str, length: usize) -> Option<usize> {
    clause.verb = verb.into();
    Some(length)
}

fn main_verb(clause: &mut Clause, tokens: &[Token], at: usize) -> Option<usize> {
    let token = &tokens[at];
    let stem = || {
        ["ing", "ed", "es", "s", "e"]
            .iter()
            .find_map(|ending| token.text.strip_suffix(ending))
            .unwrap_or(&token.text)
    };
    let verb = match token.entry.part {
        Part::Have => "have",
        _ if token.verb().is_empty() => stem(),
        _ => token.verb(),
    };
    let phrase = tokens
        .get(at + 1)
        .filter(|next| !next.is_determiner())
        .map(|next| format!("{verb}_{}", next.text))
        .unwrap_or_default();
    let phrasal = PHRASAL
        .split_whitespace()
        .find(|group| group.split('=').any(|known| known == phrase));
    match phrasal.and_then(|group| group.split('=').next()) {
        Some(meaning) => finish(clause, meaning, at + 2),
        None => finish(clause, verb, at + 1),
    }
}

pub(super) fn add_marks(marks: &mut Marks, token: &Token) {
    let was_denied = marks.has(Marks::NOT);
    marks.add(token.entry.marks);
    if was_denied && listed("usually often normally regularly", &token.text) {
        marks.add(Marks::PASSING);
    } else if was_denied && listed("only just", &token.text) {
        marks.negate();
        marks.add(Marks::ALSO);
    }
}
