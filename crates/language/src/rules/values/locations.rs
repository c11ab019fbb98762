//! Changes from one named place to another.

use super::{MAYBE, UPDATE, update_if_marked};
use crate::rules::Verdict::{self, Unrelated};
use crate::rules::claim::{Claim, ClaimTerm, Marks};
use crate::rules::places;

const AREA_NOUNS: &[&str] = &["county", "province", "valley", "region", "coast", "area"];

/// Two places conflict only if neither can contain the other: Leeds does not contradict England.
pub(super) fn compare_places(
    old: &Claim,
    new: &Claim,
    removed: &[&ClaimTerm],
    added: &[&ClaimTerm],
) -> Verdict {
    let from = level(old, removed);
    let to = level(new, added);
    if removed.iter().any(|one| {
        added
            .iter()
            .any(|other| places::overlap(&one.word, &other.word))
    }) {
        return Unrelated;
    }
    let is_town = |level: &str| level.is_empty() || level == "city";
    let is_small = |level: &str| matches!(level, "street" | "building" | "quarter");
    let are_apart = removed.iter().any(|one| {
        added
            .iter()
            .any(|other| places::are_apart(&one.word, &other.word))
    });
    let may_be_peers = from == to || is_town(&from) && is_town(&to);
    if are_apart && !is_small(&from) && !is_small(&to) || from == "street" && to == "street" {
        UPDATE
    } else if may_be_peers {
        // A name that we do not know may be a district or a region.
        update_if_marked(new)
    } else if !new.has(Marks::NOW) {
        Unrelated
    } else if is_small(&to) || from == "area" || is_town(&to) && !is_small(&from) {
        MAYBE
    } else {
        UPDATE
    }
}

/// The level of a place, such as "city" or "street", from the tables or the form of its name. Empty if unknown.
fn level(claim: &Claim, terms: &[&ClaimTerm]) -> String {
    let known = terms
        .iter()
        .map(|term| term.class.as_str())
        .find(|class| places::is_place(class));
    let shape = terms
        .last()
        .map_or("", |head| places::level_by_shape(&head.word));
    let is_area = terms
        .iter()
        .any(|term| term.word.ends_with("shire") || AREA_NOUNS.contains(&term.word.as_str()));
    match known {
        _ if claim.terms.iter().any(|term| term.class == "street") => "street",
        _ if is_area => "area",
        known => known.unwrap_or(shape),
    }
    .to_owned()
}
