//! Changes of home, employer, occupation and the other relations that have one value at a time.

use super::locations::compare_places;
use super::{MAYBE, UPDATE, class, update_if_marked};
use crate::rules::Verdict::{self, Unrelated};
use crate::rules::claim::{Claim, ClaimTerm, Marks, TermKind};
use crate::rules::conflicts::same_subject;
use crate::rules::meanings;
use crate::rules::places;

/// Compares claims about a [slot](meanings::Slot), such as a home or an employer.
pub(super) fn compare_slots(old: &Claim, new: &Claim) -> Verdict {
    let removed: Vec<&ClaimTerm> = old
        .object()
        .filter(|term| !new.object().any(|other| other.word == term.word))
        .collect();
    let added: Vec<&ClaimTerm> = new
        .object()
        .filter(|term| !old.object().any(|other| other.word == term.word))
        .collect();
    let qualifiers = |claim: &Claim| -> Vec<String> {
        let is_qualifier = |term: &&ClaimTerm| {
            term.kind == TermKind::Frequency
                || term.link == "during"
                || (term.class == "weekday" || matches!(term.link.as_str(), "when" | "within"))
                    && !claim.has(Marks::NOW)
        };
        claim
            .terms
            .iter()
            .filter(is_qualifier)
            .map(|term| term.word.clone())
            .collect()
    };
    let same_qualifiers =
        qualifiers(old) == qualifiers(new) || qualifiers(new).is_empty() && new.has(Marks::NOW);
    if old.relation != new.relation
        || !same_subject(old, new)
        || removed.is_empty()
        || added.is_empty()
        || !same_qualifiers
    {
        return Unrelated;
    }
    // "A Georgian house" and "Block C" contain a name, but are not names.
    let is_name = |claim: &Claim, terms: &[&ClaimTerm]| {
        let head = claim.object().last().filter(|head| {
            head.kind == TermKind::Name && head.word.chars().count() > 1 || head.class == "street"
        });
        (head.is_some() || claim.relation == "vehicle")
            && terms
                .iter()
                .any(|term| matches!(term.kind, TermKind::Name | TermKind::Amount))
    };
    let is_title = |terms: &[&ClaimTerm]| {
        terms
            .iter()
            .any(|term| term.kind == TermKind::Name || term.class == "occupation")
    };
    let is_qualified = new.terms_not_in(old).iter().any(|term| {
        matches!(term.link.as_str(), "at" | "for" | "on") && term.kind == TermKind::Word
    });
    match (
        old.relation.as_str(),
        is_name(old, &removed),
        is_name(new, &added),
    ) {
        _ if old.has(Marks::LIST.and(Marks::HEDGED)) => MAYBE,
        ("occupation", ..)
            if is_qualified || added.iter().any(|term| meanings::is_sideline(&term.word)) =>
        {
            MAYBE
        }
        ("occupation", ..) if old.has(Marks::INDEFINITE) || new.has(Marks::INDEFINITE) => {
            update_if_marked(new)
        }
        ("employer", true, true) if old.has(Marks::INDEFINITE) != new.has(Marks::INDEFINITE) => {
            update_if_marked(new)
        }
        ("occupation", ..) if !is_title(&removed) || !is_title(&added) => update_if_marked(new),
        ("occupation" | "commute" | "nickname", ..) => UPDATE,
        ("home", true, true) if is_qualified && !new.has(Marks::NOW) => Unrelated,
        ("home" | "origin", true, true) => compare_places(old, new, &removed, &added),
        ("vehicle", true, true)
            if old
                .terms_not_in(new)
                .iter()
                .chain(&new.terms_not_in(old))
                .any(|term| !term.is_object()) =>
        {
            update_if_marked(new)
        }
        ("employer" | "school", true, true)
            if is_chinese_place(&removed) != is_chinese_place(&added) =>
        {
            MAYBE
        }
        ("employer" | "school" | "vehicle", true, true) if !same_class(&removed, &added) => {
            update_if_marked(new)
        }
        (_, true, true) => UPDATE,
        ("partner", ..) | ("origin", ..) => Unrelated,
        (_, false, false)
            if new.has(Marks::NOW)
                && removed
                    .iter()
                    .chain(&added)
                    .all(|term| term.kind != TermKind::Quality) =>
        {
            UPDATE
        }
        (_, false, false)
            if removed.last().map(|term| &term.class) == added.last().map(|term| &term.class) =>
        {
            update_if_marked(new)
        }
        _ if new.has(Marks::NOW) => MAYBE,
        _ => Unrelated,
    }
}

/// Names of different classes may refer to the same thing, like a car's make and its model.
fn same_class(removed: &[&ClaimTerm], added: &[&ClaimTerm]) -> bool {
    let head = |terms: &[&ClaimTerm]| class(&terms[terms.len().saturating_sub(1)..]).to_owned();
    class(removed) == class(added) || head(removed) == head(added)
}

/// Chinese uses one preposition for "at" a company and "in" a town, so such a name may not be the employer.
fn is_chinese_place(terms: &[&ClaimTerm]) -> bool {
    terms
        .iter()
        .all(|term| places::is_place(&term.class) && !term.word.is_ascii())
}
