//! Changes of home, employer, occupation and the other relations that have one value at a time.

use super::locations::compare_places;
use super::{MAYBE, UPDATE, class, update_if_marked};
use crate::rules::Verdict::{self, Unrelated};
use crate::rules::claim::{Claim, Kind, Marks, Term};
use crate::rules::meanings::{self, listed};
use crate::rules::places;
use crate::rules::rivals::same_subject;

/// Compares claims about a [slot](meanings::Slot), such as a home or an employer.
pub(super) fn compare_slots(old: &Claim, new: &Claim) -> Verdict {
    let removed: Vec<&Term> = old
        .object()
        .filter(|term| !new.object().any(|other| other.word == term.word))
        .collect();
    let added: Vec<&Term> = new
        .object()
        .filter(|term| !old.object().any(|other| other.word == term.word))
        .collect();
    let qualifiers = |claim: &Claim| -> Vec<String> {
        let is_qualifier = |term: &&Term| {
            term.kind == Kind::Often
                || term.link == "during"
                || (term.sort == "weekday" || listed("when within", &term.link))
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
    let is_name = |claim: &Claim, terms: &[&Term]| {
        let head = claim.object().last().filter(|head| {
            head.kind == Kind::Name && head.word.chars().count() > 1 || head.sort == "street"
        });
        (head.is_some() || claim.relation == "vehicle")
            && terms
                .iter()
                .any(|term| matches!(term.kind, Kind::Name | Kind::Amount))
    };
    let is_title = |terms: &[&Term]| {
        terms
            .iter()
            .any(|term| term.kind == Kind::Name || term.sort == "occupation")
    };
    let is_qualified = new
        .beyond(old)
        .iter()
        .any(|term| listed("at for on", &term.link) && term.kind == Kind::Word);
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
                .beyond(new)
                .iter()
                .chain(&new.beyond(old))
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
                    .all(|term| term.kind != Kind::Quality) =>
        {
            UPDATE
        }
        (_, false, false)
            if removed.last().map(|term| &term.sort) == added.last().map(|term| &term.sort) =>
        {
            update_if_marked(new)
        }
        _ if new.has(Marks::NOW) => MAYBE,
        _ => Unrelated,
    }
}

/// Names of different classes may refer to the same thing, like a car's make and its model.
fn same_class(removed: &[&Term], added: &[&Term]) -> bool {
    let head = |terms: &[&Term]| class(&terms[terms.len().saturating_sub(1)..]).to_owned();
    class(removed) == class(added) || head(removed) == head(added)
}

/// Chinese uses one preposition for "at" a company and "in" a town, so such a name may not be the employer.
fn is_chinese_place(terms: &[&Term]) -> bool {
    terms
        .iter()
        .all(|term| places::is_place(&term.sort) && !term.word.is_ascii())
}
