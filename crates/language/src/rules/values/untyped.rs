//! Changes of a value that is an ordinary word.

use super::{MAYBE, UPDATE, update_if_marked};
use crate::rules::Verdict::{self, Unrelated};
use crate::rules::claim::{About, Claim, ClaimTerm, Marks, TermKind};
use crate::rules::meanings::{self, CHANGE};
use crate::rules::places;

/// Ordinary words count as conflicting values only in a few unambiguous sentence patterns.
pub(super) fn compare_untyped(
    old: &Claim,
    new: &Claim,
    removed: &[&ClaimTerm],
    added: &[&ClaimTerm],
) -> Verdict {
    let marked = new.has(Marks::NOW);
    let added: Vec<&ClaimTerm> = added
        .iter()
        .copied()
        .filter(|term| !(marked && term.class == "past"))
        .collect();
    let one_link = |terms: &[&ClaimTerm]| {
        terms
            .iter()
            .all(|term| !term.is_time() && (term.link == terms[0].link || term.link == "of"))
    };
    if added.is_empty() || !one_link(removed) || !one_link(&added) {
        return Unrelated;
    }
    let from = removed[0];
    let to = added[0];
    let is_change = new.relation == CHANGE;
    let is_copula = meanings::is_copula(&old.relation) && meanings::is_copula(&new.relation);
    let describes = |terms: &[&ClaimTerm]| {
        terms
            .iter()
            .all(|term| matches!(term.kind, TermKind::Quality | TermKind::State))
    };
    let has = |terms: &[&ClaimTerm], kind: TermKind| terms.iter().any(|term| term.kind == kind);
    if is_copula
        && old.about == About::Setting
        && from.link == to.link
        && !describes(removed)
        && !describes(&added)
    {
        let are_alike = has(removed, TermKind::Name) == has(&added, TermKind::Name)
            && old.has(Marks::INDEFINITE) == new.has(Marks::INDEFINITE);
        let mixes_numbers = (has(removed, TermKind::Amount) || has(&added, TermKind::Amount))
            && !has(removed, TermKind::Name);
        return if are_alike && !mixes_numbers || marked {
            UPDATE
        } else {
            Unrelated
        };
    }
    let is_location =
        meanings::is_locative(&from.link) && (meanings::is_locative(&to.link) || is_change);
    let is_address = has(removed, TermKind::Name)
        && added.iter().any(|term| term.class == "street")
        && removed.iter().any(|term| term.class == "street");
    let are_places = has(removed, TermKind::Name)
        && has(&added, TermKind::Name)
        && removed
            .iter()
            .chain(&added)
            .any(|term| places::is_place(&term.class));
    let is_abstract = are_places
        || !is_address
            && removed.iter().chain(&added).any(|term| {
                term.class == "condition"
                    || matches!(term.kind, TermKind::Amount | TermKind::Quality)
                        && from.link != to.link
            });
    let has_moved =
        marked && old.relation == new.relation && from.link == to.link && to.link != "on";
    if (is_copula || has_moved) && !old.about.is_person() && is_location && !is_abstract {
        // Locations can nest, like a drawer in a desk, but two rooms or addresses exclude each other.
        let is_room = |terms: &[&ClaimTerm]| terms.last().is_some_and(|head| head.class == "room");
        let are_apart = is_address || is_room(removed) && is_room(&added);
        return if from.link == to.link && are_apart {
            UPDATE
        } else {
            update_if_marked(new)
        };
    }
    // "On the night shift", then "on the day shift".
    let shares_setting = new.terms.iter().any(|term| {
        (term.class == "setting" || term.word == "team")
            && old.mentions(&term.word)
            && term.link == to.link
    });
    if shares_setting
        && (old.relation == new.relation && from.link == to.link || is_change)
        && old.relation != "have"
    {
        return update_if_marked(new);
    }
    if new.relation == "prefer"
        && old.relation == "prefer"
        && marked
        && [old, new].iter().all(|claim| claim.terms.len() == 1)
        && from.kind == to.kind
        && from.class == to.class
    {
        return if from.class.is_empty() { MAYBE } else { UPDATE };
    }
    // "Toast for breakfast", then "porridge for breakfast now".
    let shares_frame = new.terms.iter().any(|term| old.mentions(&term.word));
    let is_swap = (old.relation == new.relation || is_change)
        && from.link == to.link
        && shares_frame
        && !is_copula;
    let is_typed = removed.iter().chain(&added).any(|term| {
        matches!(
            term.kind,
            TermKind::Name | TermKind::Amount | TermKind::State
        )
    });
    let shares_purpose = new
        .terms
        .iter()
        .any(|term| old.mentions(&term.word) && !term.link.is_empty() && term.link != to.link);
    match is_swap && !is_typed && marked {
        true if shares_purpose && to.link.is_empty() || new.relation == "prefer" || is_change => {
            UPDATE
        }
        true => MAYBE,
        false => Unrelated,
    }
}
