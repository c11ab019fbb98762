//! The ways in which one claim can retire another: by ending it, denying it, displacing it or giving another value.

use super::Verdict::{self, Replacement, Unrelated, Unsure, Update};
use super::claim::{About, Claim, ClaimTerm, Marks, Mode, TermKind};
use super::meanings::{self, CHANGE, ENDINGS};
use super::values;

const JOB_NOUNS: &[&str] = &["job", "role", "position", "post"];
const PART: Verdict = Unsure("it changes only a part of the earlier statement");

pub(super) fn judge(old: &Claim, new: &Claim) -> Verdict {
    let verdict = match (old.mode, new.mode) {
        (Mode::Holds | Mode::Planned, Mode::Ends) => ends(old, new),
        (Mode::Holds, Mode::Former)
            if !old.has(Marks::NOT)
                && !new.has(Marks::NOT)
                && old.terms_not_in(new).iter().all(|term| term.is_time()) =>
        {
            denies(old, new)
        }
        (Mode::Holds, Mode::Holds) | (Mode::Planned, Mode::Planned | Mode::Holds) => {
            match (old.has(Marks::NOT), new.has(Marks::NOT)) {
                (false, true) => denies(old, new),
                (true, false) if old.mode == new.mode => affirms(old, new),
                (false, false) if !new.has(Marks::ALSO) && old.mode == Mode::Holds => {
                    displaces(old, new).unwrap_or_else(|| values::judge(old, new))
                }
                _ => Unrelated,
            }
        }
        (Mode::Happened, Mode::Happened)
            if !old.has(Marks::NOT) && new.has(Marks::NOT) && denies(old, new).retires() =>
        {
            Unsure("it denies something that was told as done")
        }
        _ => Unrelated,
    };
    let is_anyone = old.about == About::OneOfMany
        && !old.has(Marks::RULE)
        && !new.has(Marks::NOW)
        && new.mode != Mode::Ends;
    if verdict.retires() && is_anyone {
        Unsure("they may be about different ones")
    } else {
        verdict
    }
}

pub(super) fn same_subject(one: &Claim, other: &Claim) -> bool {
    let within = |a: &Claim, b: &Claim| a.subject.iter().all(|word| b.subject.contains(word));
    one.subject.len() == other.subject.len() && within(one, other) && within(other, one)
}

/// The verdict if `words` name only a part of what `old` is about, as "tennis" does of "table tennis".
fn partial_match(old: &Claim, words: &[&str]) -> Option<Verdict> {
    let is_named = |term: &ClaimTerm| words.contains(&term.word.as_str());
    let link = &old.terms.iter().find(|term| is_named(term))?.link;
    let mut rest = old
        .terms
        .iter()
        .filter(|term| term.link == *link && !term.is_time() && !is_named(term));
    if old.has(Marks::LIST) && rest.clone().next().is_some() {
        Some(PART)
    } else {
        rest.any(|term| term.kind == TermKind::Word && !meanings::is_membership(&term.word))
            .then_some(Unrelated)
    }
}

fn ends(old: &Claim, new: &Claim) -> Verdict {
    let Some(ending) = ENDINGS
        .iter()
        .find(|ending| ending.name == new.relation && !old.has(Marks::NOT))
    else {
        return Unrelated;
    };
    let ended = Replacement("it says that this has ended");
    let mut target: Vec<&str> = new.terms.iter().map(|term| term.word.as_str()).collect();
    let is_subject = !target.is_empty()
        && target.len() == old.subject.len()
        && old
            .subject
            .iter()
            .all(|word| target.contains(&word.as_str()));
    if ending.ends_subject && is_subject && new.subject.is_empty() {
        return if meanings::is_light(&old.relation) && old.terms.iter().any(ClaimTerm::is_value) {
            ended
        } else {
            Unrelated
        };
    }
    let is_tool = ending.name == "drop" && new.subject.is_empty() && !old.about.is_person();
    if !(same_subject(old, new) || is_tool)
        || !ending.ends.contains(&old.relation.as_str()) && old.relation != CHANGE
    {
        return Unrelated;
    }
    target.retain(|word| !meanings::is_membership(word));
    if target.is_empty() {
        let is_job = matches!(old.relation.as_str(), "employer" | "occupation")
            && new
                .terms
                .iter()
                .all(|term| JOB_NOUNS.contains(&term.word.as_str()));
        let is_vague = new.terms.is_empty();
        let is_all = matches!(ending.name, "graduate" | "separate")
            && (matches!(old.relation.as_str(), "school" | "partner") || old.mentions("student"));
        return match (is_job, is_vague) {
            _ if is_all && new.terms.is_empty() => ended,
            (true, true) => Unsure("it may end this, but does not say what has ended"),
            (true, false) => ended,
            _ => Unrelated,
        };
    }
    let names = |word: &str| {
        old.terms.iter().any(|term| {
            (term.word == word || term.class == word)
                && !matches!(term.link.as_str(), "for" | "about")
        })
    };
    let is_class = old.relation == "vehicle" && target == ["car"];
    let is_counted =
        old.object().any(|term| term.class == "count") && matches!(ending.name, "dispose" | "die");
    match is_class || target.iter().all(|word| names(word)) {
        true if is_counted => PART,
        true => partial_match(old, &target).unwrap_or(ended),
        false => Unrelated,
    }
}

fn same_relation(old: &Claim, new: &Claim) -> bool {
    let is_generic = |claim: &Claim| matches!(claim.relation.as_str(), "use" | "change");
    same_subject(old, new) && (old.relation == new.relation || is_generic(old) && is_generic(new))
}

/// Whether a denial is of an "it" that may be anything. "I don't work there" is clear, since one has one employer.
fn is_of_unknown_object(denial: &Claim) -> bool {
    denial.has(Marks::UNNAMED)
        && denial.terms.iter().all(ClaimTerm::is_time)
        && meanings::slot(&denial.relation).is_none()
}

/// "I don't drink coffee" denies every coffee habit, but "not after noon" only makes an exception.
fn denies(old: &Claim, new: &Claim) -> Verdict {
    if !same_relation(old, new)
        || is_of_unknown_object(new)
        || new
            .terms_not_in(old)
            .iter()
            .any(|term| term.class != "past")
    {
        return Unrelated;
    }
    let words: Vec<&str> = new
        .terms
        .iter()
        .filter(|term| !term.is_time())
        .map(|term| term.word.as_str())
        .collect();
    let leaves_object =
        new.object().next().is_none() && old.object().any(|term| term.kind != TermKind::Amount);
    if leaves_object && meanings::slot(&old.relation).is_none() && old.relation != "smoke" {
        return Unrelated;
    }
    // "Never deploy" denies "deploy on Fridays", but a general rule may also have its exception.
    let is_narrower = old
        .terms_not_in(new)
        .iter()
        .any(|term| !term.link.is_empty() && !term.is_time());
    if is_narrower && !new.has(Marks::NOW) && meanings::slot(&old.relation).is_none() {
        return Unsure("it denies in general what the earlier says of one case");
    }
    let days = |claim: &Claim| {
        claim
            .terms
            .iter()
            .filter(|term| term.class == "weekday")
            .count()
    };
    if days(new) > 0 && days(old) > days(new) {
        return PART;
    }
    partial_match(old, &words).unwrap_or(Replacement("it denies the earlier statement"))
}

fn affirms(old: &Claim, new: &Claim) -> Verdict {
    if !same_relation(old, new)
        || is_of_unknown_object(old)
        || old
            .terms_not_in(new)
            .iter()
            .any(|term| term.class != "past")
    {
        return Unrelated;
    }
    let extra = new.terms_not_in(old);
    let changes_object = extra.iter().any(|term| {
        term.is_object()
            && (term.kind == TermKind::Word
                || old.object().next().is_none() && term.kind != TermKind::Amount)
    });
    if changes_object && meanings::slot(&new.relation).is_none() {
        Unrelated
    } else if extra.is_empty() || new.has(Marks::NOW.and(Marks::BEGUN)) {
        Replacement("it affirms what the earlier statement denied")
    } else {
        Unsure("it may be an exception to the earlier statement, or its end")
    }
}

/// "Pnpm instead of npm", "from MySQL to PostgreSQL".
fn displaces(old: &Claim, new: &Claim) -> Option<Verdict> {
    let words: Vec<&str> = new.displaced.iter().map(String::as_str).collect();
    if words.is_empty() {
        return None;
    }
    if !words.iter().all(|word| old.mentions(word)) {
        // The new claim names the value that it displaces, and that is not the old claim's value.
        return (!words.iter().any(|word| old.mentions(word)) && new.relation != "prefer")
            .then_some(Unrelated);
    }
    let is_open = new.relation == CHANGE
        || meanings::is_light(&new.relation) && meanings::is_light(&old.relation);
    let fits = old.relation == new.relation
        || is_open && !meanings::is_additive(&old.relation) && old.relation != "origin";
    let is_known = |word: &String| {
        old.mentions(word)
            || old.subject.contains(word)
            || *word == old.relation
            || meanings::is_filler(word)
    };
    let value_link = new
        .terms
        .iter()
        .find(|term| !term.is_time())
        .map_or("", |term| &term.link);
    let is_scope = |term: &&ClaimTerm| {
        !term.link.is_empty()
            && (!term.is_value()
                || term.kind == TermKind::Frequency
                || term.kind == TermKind::Name && term.link != value_link)
    };
    let same_scope = new.subject.iter().all(is_known)
        && (new
            .terms
            .iter()
            .filter(is_scope)
            .all(|term| is_known(&term.word))
            || meanings::slot(&new.relation).is_some());
    let same_holder = old
        .subject
        .iter()
        .all(|word| new.subject.contains(word) || new.mentions(word))
        || new.subject.is_empty() && !old.about.is_person();
    if !(fits && same_scope && same_holder) {
        return None;
    }
    let is_narrower = new.subject.is_empty()
        && new.relation != CHANGE
        && old.terms_not_in(new).iter().any(is_scope);
    Some(match partial_match(old, &words) {
        Some(Unrelated) if new.terms_not_in(old).len() < new.terms.len() => {
            Update("it names the earlier value as the one that gave way")
        }
        Some(verdict) => verdict,
        None if is_narrower && !new.has(Marks::NOW) => {
            Unsure("it may not cover the earlier statement's case")
        }
        None => Update("it names the earlier value as the one that gave way"),
    })
}
