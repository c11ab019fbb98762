//! Decides whether two claims give different values to something that can have only one.
//!
//! Throughout, `removed` is the terms that only the old claim has, and `added` those that only the new one has.

mod locations;
mod slots;
mod typed;
mod untyped;

use self::slots::compare_slots;
use self::typed::compare_typed;
use self::untyped::compare_untyped;
use super::Verdict::{self, Unrelated, Unsure, Update};
use super::claim::{Claim, ClaimTerm, Marks, TermKind, Voice};
use super::conflicts::same_subject;
use super::meanings::{self, CHANGE};

/// Nouns whose value can be a word such as "French".
const NATIONAL_NOUNS: &[&str] = &["language", "cuisine", "food", "subject"];
const QUOTA_VERBS: &[&str] = &["need", "allow", "include", "contain"];
const UPDATE: Verdict = Update("it gives the same thing another value");

const MAYBE: Verdict = Unsure("it gives the same thing another value, but both may hold");

/// What `new` does to `old`, if they differ in a value.
pub(super) fn judge(old: &Claim, new: &Claim) -> Verdict {
    // A statement with "may" or "must" does not contradict a plain one.
    if new.has(Marks::RULE) && !old.has(Marks::RULE) && new.voice != Voice::Order {
        return Unrelated;
    }
    if meanings::slot(&old.relation).is_some() || meanings::slot(&new.relation).is_some() {
        return compare_slots(old, new);
    }
    let removed = old.terms_not_in(new);
    let added = new.terms_not_in(old);
    if removed.is_empty()
        || added.is_empty()
        || condition(old) != condition(new) && !condition(new).is_empty()
        || is_additive(old, &added)
        || is_additive(new, &added)
    {
        return Unrelated;
    }
    // "My dentist is Irish" does not say who my dentist is.
    let is_nationality = |terms: &[&ClaimTerm]| terms.iter().any(|term| term.class == "language");
    if old.relation == "be"
        && is_nationality(&removed) != is_nationality(&added)
        && !old
            .subject
            .iter()
            .any(|word| NATIONAL_NOUNS.contains(&word.as_str()))
    {
        return Unrelated;
    }
    let typed = if same_topic(old, new) {
        compare_typed(old, new, &removed, &added)
    } else {
        Unrelated
    };
    let verdict = if typed == Unrelated && same_subject(old, new) {
        compare_untyped(old, new, &removed, &added)
    } else {
        typed
    };
    let replaces_part_of_list = old.has(Marks::LIST)
        && !new.has(Marks::LIST)
        && added[0].is_object()
        && new.relation != CHANGE;
    if verdict.retires() && replaces_part_of_list {
        MAYBE
    } else {
        verdict
    }
}

/// The words from "when" or "if" onwards.
fn condition(claim: &Claim) -> Vec<&str> {
    let start = claim
        .terms
        .iter()
        .position(|term| term.link == "when")
        .unwrap_or(claim.terms.len());
    claim.terms[start..]
        .iter()
        .map(|term| term.word.as_str())
        .collect()
}

/// Whether the new terms only add to the old ones.
fn is_additive(claim: &Claim, added: &[&ClaimTerm]) -> bool {
    let is_measure = added
        .iter()
        .all(|term| term.is_time() || term.kind == TermKind::Amount);
    // A club meets in one place and a server listens on one port, but a person does either with many.
    let is_pursuit = matches!(claim.relation.as_str(), "meet" | "listen" | "collect");
    // "Allergic to", "fluent in", "a member of".
    let is_trait = claim.relation == "be"
        && claim
            .object()
            .any(|term| !term.is_value() && term.class != "setting")
        && !added[0].link.is_empty();
    // "Needs two approvals" has one number, though the verb takes many objects.
    let is_quota = QUOTA_VERBS.contains(&claim.relation.as_str())
        && added
            .iter()
            .all(|term| term.kind == TermKind::Amount && !term.class.is_empty());
    // "Available in French", "compatible with Linux".
    let is_range = claim.relation == "be"
        && claim
            .object()
            .any(|term| term.class == "supply" || term.kind == TermKind::Quality)
        && added
            .iter()
            .all(|term| term.kind == TermKind::Name && !term.link.is_empty());
    meanings::is_additive(&claim.relation) && !is_quota
        || is_range
        || claim.about.is_person() && !is_measure && (is_pursuit || is_trait)
}

/// Whether both claims give a value to the same thing.
fn same_topic(old: &Claim, new: &Claim) -> bool {
    let before = old.topic();
    let after = new.topic();
    let is_change = new.relation == CHANGE || old.relation == CHANGE;
    let both_light = meanings::is_light(&old.relation) && meanings::is_light(&new.relation);
    let same_relation =
        old.relation == new.relation || is_change || both_light && !before.is_empty();
    // "I have a dog in Leeds" is not "my dog is in York", but a setting is the same however it is put.
    let same_holder =
        same_subject(old, new) || !(old.about.is_person() && new.about.is_person()) || is_change;
    let drops_detail = new.has(Marks::NOW)
        && same_subject(old, new)
        && after.iter().all(|word| before.contains(word))
        && (!after.is_empty() || new.relation == CHANGE);
    same_relation && same_holder && (before == after || drops_detail)
        || is_change && before.is_empty() && after == [old.relation.as_str()]
}

/// An update if the new claim signals a change, for example with "now". Otherwise the pair goes to review.
fn update_if_marked(new: &Claim) -> Verdict {
    if new.has(Marks::NOW) { UPDATE } else { MAYBE }
}

/// The class of a name, or nothing if it is unknown.
fn class<'a>(terms: &[&'a ClaimTerm]) -> &'a str {
    let class_of = |term: &&'a ClaimTerm| {
        if meanings::is_department(&term.word) {
            "department"
        } else {
            term.class.as_str()
        }
    };
    terms
        .iter()
        .map(class_of)
        .find(|class| !class.is_empty())
        .unwrap_or_default()
}
