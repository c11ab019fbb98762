//! Reads the auxiliaries and verbs of an English clause: its tense, its polarity and its main verb.

use super::lexicon::{Form, Tag};
use super::tokens::{Token, count_adverbs};
use super::verbs::PHRASAL;
use crate::rules::claim::{Marks, TermKind, Voice};
use crate::rules::clause::{Clause, Tense};
use crate::rules::meanings;

const LIKING_VERBS: &[&str] = &["like", "prefer", "hate", "dislike"];
/// Starting one of these replaces an earlier value.
const SLOT_VERBS: &[&str] = &["work", "live", "date", "drive", "study", "report"];
/// In the perfect with "for" or "since", these still hold.
const DURATIVE_VERBS: &[&str] = &["own", "know", "play", "teach", "drive"];
const HABITUAL_ADVERBS: &[&str] = &["usually", "often", "normally", "regularly"];

/// Parses the auxiliaries and the main verb, and returns the number of tokens used. Returns `None` for a wish.
pub(super) fn verb_group(clause: &mut Clause, tokens: &[Token]) -> Option<usize> {
    let mut at = 0;
    let mut is_perfect = false;
    let adverbs_from = |at: usize| {
        let rest = tokens.get(at..).unwrap_or_default();
        &rest[..count_adverbs(rest)]
    };
    loop {
        let verb = at + adverbs_from(at).len();
        for adverb in adverbs_from(at) {
            add_marks(&mut clause.marks, adverb);
        }
        let is_almost = |adverb: &Token| matches!(adverb.text.as_str(), "almost" | "nearly");
        if adverbs_from(at).iter().any(is_almost) {
            return None;
        }
        let Some(token) = tokens.get(verb) else {
            return Some(tokens.len());
        };
        let after = verb + 1 + adverbs_from(verb + 1).len();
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
                && next.entry.kind != TermKind::Name
        });
        let participle = next.filter(|next| {
            next.is(Tag::Content)
                && next.entry.kind != TermKind::Name
                && (matches!(next.form(), Some(Form::Past | Form::Participle))
                    || next.text.ends_with("ed")
                    || matches!(next.text.as_str(), "run" | "come" | "become"))
        });
        let is_past = token.form() == Some(Form::Past)
            && (token.verb() != token.text
                || is_perfect
                || token.text != "read" && token.text != "cost")
            || matches!(token.text.as_str(), "was" | "were");
        at = verb + 1;
        match (token.entry.tag, token.verb()) {
            (Tag::Would, _) if next.is_some_and(|next| next.verb() == "prefer") => {}
            (Tag::Would, _) => return None,
            (Tag::May, _)
                if token.text == "may"
                    && tokens.len() > at
                    && clause.voice != Voice::Order
                    && next.is_some_and(|next| {
                        matches!(next.text.as_str(), "be" | "have" | "move")
                    }) =>
            {
                return None;
            }
            (Tag::May, _) => clause.marks.add(Marks::RULE),
            (Tag::Will, _) => clause.tense = Tense::Future,
            (Tag::Do, _)
                if next.is_some_and(|next| {
                    next.form() == Some(Form::Plain) && after > at
                        || next.is_any(&[Tag::Have, Tag::Do, Tag::Be])
                        || tokens[at..after]
                            .iter()
                            .any(|token| token.entry.marks.has(Marks::NOT))
                }) =>
            {
                if is_past {
                    clause.tense = Tense::Past;
                }
            }
            (Tag::Have, _)
                if next.is_some_and(|next| next.text == "got")
                    && tokens
                        .get(after + 1)
                        .is_some_and(|next| next.is(Tag::A) || next.is_kind(TermKind::Amount)) =>
            {
                return finish(clause, "have", after + 1);
            }
            (Tag::Have, _)
                if participle.is_some()
                    || next.is_some_and(|next| {
                        matches!(next.text.as_str(), "been" | "had" | "done")
                    }) =>
            {
                is_perfect = true;
                clause.is_perfect = true;
            }
            (Tag::Have, _) if infinitive.is_some() && token.text == "had" => {
                at = after + 1;
                clause.tense = Tense::Past;
            }
            (Tag::Have, _) | (_, "need") if infinitive.is_some() => {
                at = after + 1;
                clause.marks.add(Marks::RULE);
            }
            (Tag::Be, _) if next.is_some_and(|next| next.is(Tag::Will)) => {}
            (Tag::Be, _)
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
            (Tag::Be, _) | (_, "get")
                if participle.is_some_and(|next| is_passive(next, tokens.get(after + 1))) =>
            {
                for adverb in &tokens[at..after] {
                    add_marks(&mut clause.marks, adverb);
                }
                clause.passive = true;
                if is_past || is_perfect {
                    clause.tense = Tense::Past;
                }
                if matches!(tokens[after].text.as_str(), "allowed" | "permitted") {
                    at = after + 2;
                    clause.passive = false;
                    clause.marks.add(Marks::RULE);
                    continue;
                }
                return main_verb(clause, tokens, after);
            }
            (Tag::Be | Tag::Colon, _) => {
                let has_been_to = is_perfect && next.is_some_and(|next| next.text == "to");
                if is_past || has_been_to {
                    clause.tense = Tense::Past;
                }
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
                if infinitive.is_some_and(|verb| LIKING_VERBS.contains(&verb.verb())) =>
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
                if is_past {
                    clause.tense = Tense::Past;
                }
            }
            (_, "start" | "begin")
                if (gerund.is_some() || infinitive.is_some()) && (is_past || is_perfect) =>
            {
                let is_slot = tokens[after..]
                    .iter()
                    .take(2)
                    .any(|token| SLOT_VERBS.contains(&token.verb()));
                clause
                    .marks
                    .add(if is_slot { Marks::NOW } else { Marks::BEGUN });
                if gerund.is_none() {
                    at = after + 1;
                }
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
            (Tag::Content | Tag::Have | Tag::Do | Tag::Preposition, _)
                if !token.is_kind(TermKind::Amount)
                    && !token.is_time()
                    && !token.is_kind(TermKind::Code) =>
            {
                let lasts = is_perfect
                    && tokens[at..]
                        .iter()
                        .any(|token| matches!(token.word.as_str(), "for" | "since"))
                    && (meanings::is_stative(token.verb())
                        || DURATIVE_VERBS.contains(&token.verb()));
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
        .all(|token| token.is(Tag::Adverb))
        && tokens[0].text == "is"
}

fn is_passive(participle: &Token, next: Option<&Token>) -> bool {
    let takes_object = next.is_some_and(|next| next.text == "to")
        && matches!(
            participle.text.as_str(),
            "married" | "engaged" | "allowed" | "permitted"
        );
    takes_object || participle.entry.kind == TermKind::Word && participle.entry.class.is_empty()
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
    let verb = match token.entry.tag {
        Tag::Have => "have",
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
    if was_denied && HABITUAL_ADVERBS.contains(&token.text.as_str()) {
        marks.add(Marks::TEMPORARY);
    } else if was_denied && matches!(token.text.as_str(), "only" | "just") {
        marks.negate();
        marks.add(Marks::ALSO);
    }
}
