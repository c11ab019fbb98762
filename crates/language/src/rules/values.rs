//! Whether two claims give different values to one thing that can have only one.

use super::Verdict::{self, Unrelated, Unsure, Update};
use super::claim::{About, Claim, Kind, Marks, Term, Voice};
use super::meanings::{self, CHANGE, listed};
use super::places;
use super::rivals::same_subject;

const UPDATE: Verdict = Update("it gives the same thing another value");
const MAYBE: Verdict = Unsure("it gives the same thing another value, but both may hold");

pub(super) fn judge(old: &Claim, new: &Claim) -> Verdict {
    // What can or should be does not rule out what is.
    if new.has(Marks::RULE) && !old.has(Marks::RULE) && new.voice != Voice::Order {
        return Unrelated;
    }
    if meanings::slot(&old.relation).is_some() || meanings::slot(&new.relation).is_some() {
        return slot(old, new);
    }
    let (gone, come) = (old.beyond(new), new.beyond(old));
    if gone.is_empty()
        || come.is_empty()
        || condition(old) != condition(new) && !condition(new).is_empty()
        || is_additive(old, &come)
        || is_additive(new, &come)
    {
        return Unrelated;
    }
    // "My dentist is Irish" does not say who my dentist is.
    let is_nationality = |terms: &[&Term]| terms.iter().any(|term| term.sort == "language");
    if old.relation == "be"
        && is_nationality(&gone) != is_nationality(&come)
        && !old
            .subject
            .iter()
            .any(|word| listed("language cuisine food subject", word))
    {
        return Unrelated;
    }
    let typed = if same_topic(old, new) {
        typed(old, new, &gone, &come)
    } else {
        Unrelated
    };
    let verdict = if typed == Unrelated && same_subject(old, new) {
        untyped(old, new, &gone, &come)
    } else {
        typed
    };
    let leaves_list = old.has(Marks::LIST)
        && !new.has(Marks::LIST)
        && come[0].is_object()
        && new.relation != CHANGE;
    if verdict.retires() && leaves_list {
        MAYBE
    } else {
        verdict
    }
}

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
fn is_additive(claim: &Claim, come: &[&Term]) -> bool {
    let is_measure = come
        .iter()
        .all(|term| term.is_time() || term.kind == Kind::Amount);
    // A club meets in one place and a server listens on one port, but a person does either with many.
    let is_pursuit = listed("meet listen collect", &claim.relation);
    // "Allergic to", "fluent in", "a member of".
    let is_trait = claim.relation == "be"
        && claim
            .object()
            .any(|term| !term.is_value() && term.sort != "setting")
        && !come[0].link.is_empty();
    // "Needs two approvals" has one number, though the verb takes many objects.
    let is_quota = listed("need allow include contain", &claim.relation)
        && come
            .iter()
            .all(|term| term.kind == Kind::Amount && !term.sort.is_empty());
    // "Available in French", "compatible with Linux".
    let is_range = claim.relation == "be"
        && claim
            .object()
            .any(|term| term.sort == "supply" || term.kind == Kind::Quality)
        && come
            .iter()
            .all(|term| term.kind == Kind::Name && !term.link.is_empty());
    meanings::is_additive(&claim.relation) && !is_quota
        || is_range
        || claim.about.is_person() && !is_measure && (is_pursuit || is_trait)
}

fn if_marked(new: &Claim) -> Verdict {
    if new.has(Marks::NOW) { UPDATE } else { MAYBE }
}

fn slot(old: &Claim, new: &Claim) -> Verdict {
    let gone: Vec<&Term> = old
        .object()
        .filter(|term| !new.object().any(|other| other.word == term.word))
        .collect();
    let come: Vec<&Term> = new
        .object()
        .filter(|term| !old.object().any(|other| other.word == term.word))
        .collect();
    let limits = |claim: &Claim| -> Vec<String> {
        let is_limit = |term: &&Term| {
            term.kind == Kind::Often
                || term.link == "during"
                || (term.sort == "weekday" || listed("when within", &term.link))
                    && !claim.has(Marks::NOW)
        };
        claim
            .terms
            .iter()
            .filter(is_limit)
            .map(|term| term.word.clone())
            .collect()
    };
    let same_limits = limits(old) == limits(new) || limits(new).is_empty() && new.has(Marks::NOW);
    if old.relation != new.relation
        || !same_subject(old, new)
        || gone.is_empty()
        || come.is_empty()
        || !same_limits
    {
        return Unrelated;
    }
    // "A Georgian house" and "Block C" hold a name, but are not one.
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
        is_name(old, &gone),
        is_name(new, &come),
    ) {
        _ if old.has(Marks::LIST.and(Marks::HEDGED)) => MAYBE,
        ("occupation", ..)
            if is_qualified || come.iter().any(|term| meanings::is_sideline(&term.word)) =>
        {
            MAYBE
        }
        ("occupation", ..) if old.has(Marks::INDEFINITE) || new.has(Marks::INDEFINITE) => {
            if_marked(new)
        }
        ("employer", true, true) if old.has(Marks::INDEFINITE) != new.has(Marks::INDEFINITE) => {
            if_marked(new)
        }
        ("occupation", ..) if !is_title(&gone) || !is_title(&come) => if_marked(new),
        ("occupation" | "commute" | "nickname", ..) => UPDATE,
        ("home", true, true) if is_qualified && !new.has(Marks::NOW) => Unrelated,
        ("home" | "origin", true, true) => place(old, new, &gone, &come),
        ("vehicle", true, true)
            if old
                .beyond(new)
                .iter()
                .chain(&new.beyond(old))
                .any(|term| !term.is_object()) =>
        {
            if_marked(new)
        }
        ("employer" | "school", true, true) if is_mere_place(&gone) != is_mere_place(&come) => {
            MAYBE
        }
        ("employer" | "school" | "vehicle", true, true) if !are_peers(&gone, &come) => {
            if_marked(new)
        }
        (_, true, true) => UPDATE,
        ("partner", ..) | ("origin", ..) => Unrelated,
        (_, false, false)
            if new.has(Marks::NOW)
                && gone
                    .iter()
                    .chain(&come)
                    .all(|term| term.kind != Kind::Quality) =>
        {
            UPDATE
        }
        (_, false, false)
            if gone.last().map(|term| &term.sort) == come.last().map(|term| &term.sort) =>
        {
            if_marked(new)
        }
        _ if new.has(Marks::NOW) => MAYBE,
        _ => Unrelated,
    }
}

/// The class of a name, or nothing if it is unknown.
fn class<'a>(terms: &[&'a Term]) -> &'a str {
    let sort = |term: &&'a Term| {
        if meanings::is_department(&term.word) {
            "department"
        } else {
            term.sort.as_str()
        }
    };
    terms
        .iter()
        .map(sort)
        .find(|sort| !sort.is_empty())
        .unwrap_or_default()
}

/// Names of different classes may name one thing, as a make and a model do, or a part of it and the whole.
fn are_peers(gone: &[&Term], come: &[&Term]) -> bool {
    let head = |terms: &[&Term]| class(&terms[terms.len().saturating_sub(1)..]).to_owned();
    class(gone) == class(come) || head(gone) == head(come)
}

/// Chinese has one word for "at" a firm and "in" a town.
fn is_mere_place(terms: &[&Term]) -> bool {
    terms
        .iter()
        .all(|term| places::is_place(&term.sort) && !term.word.is_ascii())
}

/// How large a place is, by the tables or else by the shape of its name. Empty if neither says.
fn level(claim: &Claim, terms: &[&Term]) -> String {
    let known = terms
        .iter()
        .map(|term| term.sort.as_str())
        .find(|sort| places::is_place(sort));
    let shape = terms
        .last()
        .map_or("", |head| places::level_by_shape(&head.word));
    let is_area = terms.iter().any(|term| {
        term.word.ends_with("shire")
            || listed("county province valley region coast area", &term.word)
    });
    match known {
        _ if claim.terms.iter().any(|term| term.sort == "street") => "street",
        _ if is_area => "area",
        known => known.unwrap_or(shape),
    }
    .to_owned()
}

/// Leeds does not rule out England, nor a street a town.
fn place(old: &Claim, new: &Claim, gone: &[&Term], come: &[&Term]) -> Verdict {
    let (from, to) = (level(old, gone), level(new, come));
    if gone.iter().any(|one| {
        come.iter()
            .any(|other| places::overlap(&one.word, &other.word))
    }) {
        return Unrelated;
    }
    let is_town = |level: &str| level.is_empty() || level == "city";
    let is_small = |level: &str| listed("street building quarter", level);
    let are_apart = gone.iter().any(|one| {
        come.iter()
            .any(|other| places::are_apart(&one.word, &other.word))
    });
    let may_be_peers = from == to || is_town(&from) && is_town(&to);
    if are_apart && !is_small(&from) && !is_small(&to) || from == "street" && to == "street" {
        UPDATE
    } else if may_be_peers {
        // A name that we do not know may be a district or a region.
        if_marked(new)
    } else if !new.has(Marks::NOW) {
        Unrelated
    } else if is_small(&to) || from == "area" || is_town(&to) && !is_small(&from) {
        MAYBE
    } else {
        UPDATE
    }
}

fn same_topic(old: &Claim, new: &Claim) -> bool {
    let (before, after) = (old.topic(), new.topic());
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

/// Values of one family can stand in for each other.
fn family(term: &Term) -> (Kind, &str) {
    match term.kind {
        Kind::Name | Kind::Day => (term.kind, ""),
        _ => (term.kind, &term.sort),
    }
}

fn typed(old: &Claim, new: &Claim, gone: &[&Term], come: &[&Term]) -> Verdict {
    let marked = new.has(Marks::NOW);
    let has_rate = old.terms.iter().any(|term| term.kind == Kind::Often);
    let is_dated =
        |term: &Term| marked && listed("past near", &term.sort) || term.sort == "per" && !has_rate;
    let come: Vec<&Term> = come
        .iter()
        .copied()
        .filter(|term| term.is_value() && !is_dated(term))
        .collect();
    let Some(&first) = come.first() else {
        return Unrelated;
    };
    let is_loose = |one: &Term, other: &Term| {
        one.kind == Kind::Amount
            && one.sort.is_empty()
            && matches!(other.kind, Kind::Amount | Kind::Clock)
    };
    let rivals = |one: &Term, other: &Term| {
        family(one) == family(other)
            || marked && same_subject(old, new) && (is_loose(one, other) || is_loose(other, one))
    };
    let is_schedule = listed("be change schedule hold start", &new.relation)
        && !new.subject.is_empty()
        && come.iter().all(|term| term.is_time());
    let is_schedule = is_schedule
        && (marked
            || old
                .terms
                .iter()
                .chain(&new.terms)
                .all(|term| term.is_time()));
    let has_version = first.kind == Kind::Name && !first.sort.is_empty();
    let belongs = |term: &Term| {
        rivals(first, term)
            || is_schedule && term.is_time()
            || has_version && term.kind == Kind::Amount && term.sort.is_empty()
    };
    let (before, spare): (Vec<&Term>, Vec<&Term>) = gone
        .iter()
        .copied()
        .filter(|term| term.is_value())
        .partition(|term| belongs(term));
    let each_has_rival = come
        .iter()
        .all(|term| belongs(term) && (before.iter().any(|other| rivals(term, other)) || marked));
    // Two differences, as in "npm in Atlas" and "pnpm in Zephyr", make two facts.
    let differs_twice = come
        .iter()
        .any(|term| !term.is_time() && term.link != first.link);
    if before.is_empty()
        || differs_twice
        || !each_has_rival
        || !marked
            && spare
                .iter()
                .any(|term| !listed("past per rate", &term.sort))
    {
        return Unrelated;
    }
    // "At 3" and "at 3pm", "900" and "900 euros".
    let restates = |short: &Term, long: &Term| {
        long.word
            .strip_prefix(&short.word)
            .is_some_and(|rest| rest.starts_with(' ') || listed("am pm", rest))
    };
    if come.iter().all(|term| {
        before
            .iter()
            .any(|other| restates(term, other) || restates(other, term))
    }) {
        return Unrelated;
    }
    // "In June" and "on the 14th" give different parts of one date.
    let is_figure = |term: &Term| term.word.starts_with(|first: char| first.is_ascii_digit());
    let shares_part = |term: &&Term| {
        before
            .iter()
            .any(|other| is_figure(other) == is_figure(term))
    };
    if !marked
        && come.iter().chain(&before).all(|term| term.sort == "date")
        && !come.iter().any(shares_part)
    {
        return Unrelated;
    }
    let bound = |term: &Term| {
        Some(term.link.clone())
            .filter(|link| listed("from to until before after by with for", link))
    };
    if new.relation != CHANGE
        && old.relation != CHANGE
        && !before.iter().any(|term| bound(term) == bound(first))
    {
        return Unrelated;
    }
    let may_be_another = old.has(Marks::INDEFINITE) && new.has(Marks::INDEFINITE);
    match first.kind {
        Kind::Name => names(old, new, &before, &come),
        Kind::Choice => choices(old, new, &first.sort),
        Kind::State if may_be_another && new.relation != "be" => Unrelated,
        Kind::State
            if listed("be change use prefer keep", &new.relation) || new.voice == Voice::Order =>
        {
            UPDATE
        }
        Kind::State => {
            if marked {
                UPDATE
            } else {
                Unrelated
            }
        }
        Kind::Amount if may_be_another && first.is_object() && new.relation == "have" => Unrelated,
        Kind::Amount => UPDATE,
        Kind::Code => {
            if may_be_another {
                if_marked(new)
            } else {
                UPDATE
            }
        }
        _ if may_be_another && !marked => Unrelated,
        Kind::Clock if !is_schedule && old.about.is_person() && are_far_apart(before[0], first) => {
            if_marked(new)
        }
        Kind::Clock => UPDATE,
        Kind::Often if first.sort == "rate" => UPDATE,
        _ if is_schedule && before.iter().any(|term| term.sort == first.sort) => UPDATE,
        _ if is_schedule || !old.about.is_person() => if_marked(new),
        _ => {
            if marked {
                UPDATE
            } else {
                Unrelated
            }
        }
    }
}

/// What one does in the morning one may do again in the evening.
fn are_far_apart(one: &Term, other: &Term) -> bool {
    let hour = |term: &Term| {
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

fn names(old: &Claim, new: &Claim, gone: &[&Term], come: &[&Term]) -> Verdict {
    let (from, to) = (class(gone), class(come));
    let is_change = new.relation == CHANGE;
    let is_setting = old.about == About::Setting
        || new.about == About::Setting
        || new.terms.iter().any(|term| term.sort == "setting");
    let same_link = gone[0].link == come[0].link
        || is_change
        || old.relation == CHANGE
        || !same_subject(old, new);
    let is_place = places::is_place(from) || places::is_place(to);
    let is_copula = listed("be change", &old.relation) && listed("be change", &new.relation);
    if is_copula && same_link && is_setting && new.about != About::Named {
        return UPDATE;
    }
    if is_place
        && meanings::is_locative(&gone[0].link)
        && (same_link || is_change)
        && (is_copula || new.has(Marks::NOW))
    {
        let is_somewhere = old.about.is_person() && is_copula;
        return if is_somewhere && !new.has(Marks::NOW) {
            Unrelated
        } else {
            place(old, new, gone, come)
        };
    }
    if !from.is_empty() && !to.is_empty() && from != to {
        return Unrelated;
    }
    let has_topic = !new.topic().is_empty();
    match old.about {
        About::Holder | About::Thing if is_copula && same_link => {
            let is_unlike = old.about == About::Thing && from != to;
            if old.has(Marks::INDEFINITE) && from.is_empty() || come[0].link == "with" || is_unlike
            {
                if_marked(new)
            } else {
                UPDATE
            }
        }
        _ if is_copula && !is_change && old.about.is_person() && come[0].link.is_empty() => {
            Unrelated
        }
        _ if !from.is_empty() && from == to => choices(old, new, from),
        _ if is_change && has_topic && !new.about.is_person() => UPDATE,
        _ if !same_link || !has_topic && come[0].link.is_empty() && new.relation != "prefer" => {
            Unrelated
        }
        _ if new.terms.iter().any(|term| !term.link.is_empty())
            && !listed("with named", &come[0].link) =>
        {
            if new.has(Marks::NOW) {
                UPDATE
            } else if has_topic {
                MAYBE
            } else {
                Unrelated
            }
        }
        _ => {
            if new.has(Marks::NOW) {
                MAYBE
            } else {
                Unrelated
            }
        }
    }
}

/// Two members of one class: two databases, two drinks.
fn choices(old: &Claim, new: &Claim, class: &str) -> Verdict {
    let has_purpose =
        !new.topic().is_empty() || new.terms.iter().any(|term| term.kind == Kind::Often);
    let is_pick = new.relation == "prefer" || new.relation == CHANGE || new.voice == Voice::Order;
    let is_sole = meanings::is_sole(class);
    match new.has(Marks::NOW) {
        _ if is_pick
            && (new.voice != Voice::Order
                || is_sole
                || class == "language"
                || new.has(Marks::NOW)) =>
        {
            UPDATE
        }
        true if is_sole
            || has_purpose && old.about == About::Speaker
            || old.relation == "use" && old.about == About::Speaker =>
        {
            UPDATE
        }
        true if old.relation != "use" && !old.about.is_person() => UPDATE,
        true => MAYBE,
        false
            if is_sole
                && has_purpose
                && (old.about == About::Speaker
                    || class != "database"
                    || old.relation != "use") =>
        {
            UPDATE
        }
        false if is_sole => MAYBE,
        false => Unrelated,
    }
}

/// Values that are ordinary words. They count only where the frame leaves no doubt.
fn untyped(old: &Claim, new: &Claim, gone: &[&Term], come: &[&Term]) -> Verdict {
    let marked = new.has(Marks::NOW);
    let come: Vec<&Term> = come
        .iter()
        .copied()
        .filter(|term| !(marked && term.sort == "past"))
        .collect();
    let one_link = |terms: &[&Term]| {
        terms
            .iter()
            .all(|term| !term.is_time() && (term.link == terms[0].link || term.link == "of"))
    };
    if come.is_empty() || !one_link(gone) || !one_link(&come) {
        return Unrelated;
    }
    let (from, to) = (gone[0], come[0]);
    let is_change = new.relation == CHANGE;
    let is_copula = listed("be change", &old.relation) && listed("be change", &new.relation);
    let describes = |terms: &[&Term]| {
        terms
            .iter()
            .all(|term| matches!(term.kind, Kind::Quality | Kind::State))
    };
    let has = |terms: &[&Term], kind: Kind| terms.iter().any(|term| term.kind == kind);
    if is_copula
        && old.about == About::Setting
        && from.link == to.link
        && !describes(gone)
        && !describes(&come)
    {
        let are_alike = has(gone, Kind::Name) == has(&come, Kind::Name)
            && old.has(Marks::INDEFINITE) == new.has(Marks::INDEFINITE);
        let mixes_numbers =
            (has(gone, Kind::Amount) || has(&come, Kind::Amount)) && !has(gone, Kind::Name);
        return if are_alike && !mixes_numbers || marked {
            UPDATE
        } else {
            Unrelated
        };
    }
    let is_put =
        meanings::is_locative(&from.link) && (meanings::is_locative(&to.link) || is_change);
    let is_address = has(gone, Kind::Name)
        && come.iter().any(|term| term.sort == "street")
        && gone.iter().any(|term| term.sort == "street");
    let are_places = has(gone, Kind::Name)
        && has(&come, Kind::Name)
        && gone
            .iter()
            .chain(&come)
            .any(|term| places::is_place(&term.sort));
    let is_abstract = are_places
        || !is_address
            && gone.iter().chain(&come).any(|term| {
                listed("condition", &term.sort)
                    || matches!(term.kind, Kind::Amount | Kind::Quality) && from.link != to.link
            });
    let has_moved =
        marked && old.relation == new.relation && from.link == to.link && to.link != "on";
    if (is_copula || has_moved) && !old.about.is_person() && is_put && !is_abstract {
        // An envelope may lie in a drawer, but one room is not in another.
        let is_room = |terms: &[&Term]| terms.last().is_some_and(|head| head.sort == "room");
        let are_apart = is_address || is_room(gone) && is_room(&come);
        return if from.link == to.link && are_apart {
            UPDATE
        } else {
            if_marked(new)
        };
    }
    // "On the night shift", then "on the day shift".
    let shares_setting = new.terms.iter().any(|term| {
        (term.sort == "setting" || term.word == "team")
            && old.mentions(&term.word)
            && term.link == to.link
    });
    if shares_setting
        && (old.relation == new.relation && from.link == to.link || is_change)
        && old.relation != "have"
    {
        return if_marked(new);
    }
    if new.relation == "prefer"
        && old.relation == "prefer"
        && marked
        && [old, new].iter().all(|claim| claim.terms.len() == 1)
        && from.kind == to.kind
        && from.sort == to.sort
    {
        return if from.sort.is_empty() { MAYBE } else { UPDATE };
    }
    // "Toast for breakfast", then "porridge for breakfast now".
    let shares_frame = new.terms.iter().any(|term| old.mentions(&term.word));
    let is_swap = (old.relation == new.relation || is_change)
        && from.link == to.link
        && shares_frame
        && !is_copula;
    let is_typed = gone
        .iter()
        .chain(&come)
        .any(|term| matches!(term.kind, Kind::Name | Kind::Amount | Kind::State));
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
