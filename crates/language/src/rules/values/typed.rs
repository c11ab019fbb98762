//! Changes of a typed value: a name, an amount, a time, a state or a member of a known class.

use super::locations::compare_places;
use super::{MAYBE, UPDATE, class, update_if_marked};
use crate::rules::Verdict::{self, Unrelated};
use crate::rules::claim::{About, Claim, ClaimTerm, Marks, TermKind, Voice};
use crate::rules::conflicts::same_subject;
use crate::rules::meanings::{self, CHANGE};
use crate::rules::places;

const SCHEDULE_RELATIONS: &[&str] = &["be", "change", "schedule", "hold", "start"];
/// Values under two different ones of these are not comparable.
#[rustfmt::skip]
const BOUNDING_LINKS: &[&str] = &["from", "to", "until", "before", "after", "by", "with", "for"];
/// Relations that give their subject one state at a time.
const STATE_RELATIONS: &[&str] = &["be", "change", "use", "prefer", "keep"];

/// Compares the typed values among the terms that differ.
pub(super) fn compare_typed(
    old: &Claim,
    new: &Claim,
    removed: &[&ClaimTerm],
    added: &[&ClaimTerm],
) -> Verdict {
    let marked = new.has(Marks::NOW);
    let has_rate = old
        .terms
        .iter()
        .any(|term| term.kind == TermKind::Frequency);
    let is_time_of_change = |term: &ClaimTerm| {
        marked && matches!(term.class.as_str(), "past" | "near") || term.class == "per" && !has_rate
    };
    let added: Vec<&ClaimTerm> = added
        .iter()
        .copied()
        .filter(|term| term.is_value() && !is_time_of_change(term))
        .collect();
    let Some(&first) = added.first() else {
        return Unrelated;
    };
    let lacks_unit = |one: &ClaimTerm, other: &ClaimTerm| {
        one.kind == TermKind::Amount
            && one.class.is_empty()
            && matches!(other.kind, TermKind::Amount | TermKind::Clock)
    };
    let competes = |one: &ClaimTerm, other: &ClaimTerm| {
        family(one) == family(other)
            || marked
                && same_subject(old, new)
                && (lacks_unit(one, other) || lacks_unit(other, one))
    };
    let is_schedule = SCHEDULE_RELATIONS.contains(&new.relation.as_str())
        && !new.subject.is_empty()
        && added.iter().all(|term| term.is_time());
    let is_schedule = is_schedule
        && (marked
            || old
                .terms
                .iter()
                .chain(&new.terms)
                .all(|term| term.is_time()));
    let has_version = first.kind == TermKind::Name && !first.class.is_empty();
    let is_comparable = |term: &ClaimTerm| {
        competes(first, term)
            || is_schedule && term.is_time()
            || has_version && term.kind == TermKind::Amount && term.class.is_empty()
    };
    let (before, unmatched): (Vec<&ClaimTerm>, Vec<&ClaimTerm>) = removed
        .iter()
        .copied()
        .filter(|term| term.is_value())
        .partition(|term| is_comparable(term));
    let each_has_rival = added.iter().all(|term| {
        is_comparable(term) && (before.iter().any(|other| competes(term, other)) || marked)
    });
    // Two differences, as in "npm in Atlas" and "pnpm in Zephyr", make two facts.
    let differs_twice = added
        .iter()
        .any(|term| !term.is_time() && term.link != first.link);
    if before.is_empty()
        || differs_twice
        || !each_has_rival
        || !marked
            && unmatched
                .iter()
                .any(|term| !matches!(term.class.as_str(), "past" | "per" | "rate"))
    {
        return Unrelated;
    }
    // "At 3" and "at 3pm", "900" and "900 euros".
    let restates = |short: &ClaimTerm, long: &ClaimTerm| {
        long.word
            .strip_prefix(&short.word)
            .is_some_and(|rest| rest.starts_with(' ') || matches!(rest, "am" | "pm"))
    };
    if added.iter().all(|term| {
        before
            .iter()
            .any(|other| restates(term, other) || restates(other, term))
    }) {
        return Unrelated;
    }
    // "In June" and "on the 14th" give different parts of one date.
    let is_numeric = |term: &ClaimTerm| term.word.starts_with(|first: char| first.is_ascii_digit());
    let shares_part = |term: &&ClaimTerm| {
        before
            .iter()
            .any(|other| is_numeric(other) == is_numeric(term))
    };
    if !marked
        && added.iter().chain(&before).all(|term| term.class == "date")
        && !added.iter().any(shares_part)
    {
        return Unrelated;
    }
    let bound = |term: &ClaimTerm| {
        Some(term.link.clone()).filter(|link| BOUNDING_LINKS.contains(&link.as_str()))
    };
    if new.relation != CHANGE
        && old.relation != CHANGE
        && !before.iter().any(|term| bound(term) == bound(first))
    {
        return Unrelated;
    }
    verdict_by_kind(old, new, &before, &added, is_schedule)
}

/// The verdict once `added` is known to be comparable with `before`. Neither may be empty.
fn verdict_by_kind(
    old: &Claim,
    new: &Claim,
    before: &[&ClaimTerm],
    added: &[&ClaimTerm],
    is_schedule: bool,
) -> Verdict {
    let first = added[0];
    let marked = new.has(Marks::NOW);
    let may_be_another = old.has(Marks::INDEFINITE) && new.has(Marks::INDEFINITE);
    match first.kind {
        TermKind::Name => compare_names(old, new, before, added),
        TermKind::Choice => compare_choices(old, new, &first.class),
        TermKind::State if may_be_another && new.relation != "be" => Unrelated,
        TermKind::State
            if STATE_RELATIONS.contains(&new.relation.as_str()) || new.voice == Voice::Order =>
        {
            UPDATE
        }
        TermKind::State if marked => UPDATE,
        TermKind::State => Unrelated,
        TermKind::Amount if may_be_another && first.is_object() && new.relation == "have" => {
            Unrelated
        }
        TermKind::Amount => UPDATE,
        TermKind::Code if may_be_another => update_if_marked(new),
        TermKind::Code => UPDATE,
        _ if may_be_another && !marked => Unrelated,
        TermKind::Clock
            if !is_schedule && old.about.is_person() && are_far_apart(before[0], first) =>
        {
            update_if_marked(new)
        }
        TermKind::Clock => UPDATE,
        TermKind::Frequency if first.class == "rate" => UPDATE,
        _ if is_schedule && before.iter().any(|term| term.class == first.class) => UPDATE,
        _ if is_schedule || !old.about.is_person() => update_if_marked(new),
        _ if marked => UPDATE,
        _ => Unrelated,
    }
}

/// Two values are comparable if their families are equal.
fn family(term: &ClaimTerm) -> (TermKind, &str) {
    match term.kind {
        TermKind::Name | TermKind::Day => (term.kind, ""),
        _ => (term.kind, &term.class),
    }
}

/// Clock times that are six or more hours apart may be two separate habits.
fn are_far_apart(one: &ClaimTerm, other: &ClaimTerm) -> bool {
    let hour = |term: &ClaimTerm| {
        let hour: u32 = term.word.split_once(':')?.0.parse().ok()?;
        Some(if term.word.ends_with("pm") {
            hour % 12 + 12
        } else if term.word.ends_with("am") {
            hour % 12
        } else {
            hour
        })
    };
    hour(one)
        .zip(hour(other))
        .is_some_and(|(one, other)| (6..=18).contains(&one.abs_diff(other)))
}

/// Compares proper names.
fn compare_names(
    old: &Claim,
    new: &Claim,
    removed: &[&ClaimTerm],
    added: &[&ClaimTerm],
) -> Verdict {
    let from = class(removed);
    let to = class(added);
    let is_change = new.relation == CHANGE;
    let is_setting = old.about == About::Setting
        || new.about == About::Setting
        || new.terms.iter().any(|term| term.class == "setting");
    let same_link = removed[0].link == added[0].link
        || is_change
        || old.relation == CHANGE
        || !same_subject(old, new);
    let is_place = places::is_place(from) || places::is_place(to);
    let is_copula = meanings::is_copula(&old.relation) && meanings::is_copula(&new.relation);
    if is_copula && same_link && is_setting && new.about != About::Named {
        return UPDATE;
    }
    if is_place
        && meanings::is_locative(&removed[0].link)
        && (same_link || is_change)
        && (is_copula || new.has(Marks::NOW))
    {
        let is_somewhere = old.about.is_person() && is_copula;
        return if is_somewhere && !new.has(Marks::NOW) {
            Unrelated
        } else {
            compare_places(old, new, removed, added)
        };
    }
    if !from.is_empty() && !to.is_empty() && from != to {
        return Unrelated;
    }
    let has_topic = !new.topic().is_empty();
    match old.about {
        About::Holder | About::Thing if is_copula && same_link => {
            let is_unlike = old.about == About::Thing && from != to;
            if old.has(Marks::INDEFINITE) && from.is_empty() || added[0].link == "with" || is_unlike
            {
                update_if_marked(new)
            } else {
                UPDATE
            }
        }
        _ if is_copula && !is_change && old.about.is_person() && added[0].link.is_empty() => {
            Unrelated
        }
        _ if !from.is_empty() && from == to => compare_choices(old, new, from),
        _ if is_change && has_topic && !new.about.is_person() => UPDATE,
        _ if !same_link || !has_topic && added[0].link.is_empty() && new.relation != "prefer" => {
            Unrelated
        }
        _ if new.terms.iter().any(|term| !term.link.is_empty())
            && !matches!(added[0].link.as_str(), "with" | "named") =>
        {
            if new.has(Marks::NOW) {
                UPDATE
            } else if has_topic {
                MAYBE
            } else {
                Unrelated
            }
        }
        _ if new.has(Marks::NOW) => MAYBE,
        _ => Unrelated,
    }
}

/// Compares two members of one class, such as two databases or two drinks.
fn compare_choices(old: &Claim, new: &Claim, class: &str) -> Verdict {
    let has_purpose = !new.topic().is_empty()
        || new
            .terms
            .iter()
            .any(|term| term.kind == TermKind::Frequency);
    let is_preference =
        new.relation == "prefer" || new.relation == CHANGE || new.voice == Voice::Order;
    let is_exclusive = meanings::is_exclusive(class);
    match new.has(Marks::NOW) {
        _ if is_preference
            && (new.voice != Voice::Order
                || is_exclusive
                || class == "language"
                || new.has(Marks::NOW)) =>
        {
            UPDATE
        }
        true if is_exclusive
            || has_purpose && old.about == About::Speaker
            || old.relation == "use" && old.about == About::Speaker =>
        {
            UPDATE
        }
        true if old.relation != "use" && !old.about.is_person() => UPDATE,
        true => MAYBE,
        false
            if is_exclusive
                && has_purpose
                && (old.about == About::Speaker
                    || class != "database"
                    || old.relation != "use") =>
        {
            UPDATE
        }
        false if is_exclusive => MAYBE,
        false => Unrelated,
    }
}
