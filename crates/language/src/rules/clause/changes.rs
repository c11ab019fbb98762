//! Clauses that tell of a change or an end.

use super::{Clause, Possessor, Tense, result_claim, set_subject, slot_claim, unlink};
use crate::rules::claim::{About, Claim, ClaimTerm, Marks, Mode, TermKind, Voice};
use crate::rules::meanings::{self, CHANGE, ENDINGS, OUTCOMES};
use crate::rules::places;

/// Prepositions that say where or for what a change holds.
const SCOPE_LINKS: &[&str] = &["for", "in", "on", "per", "of", "as", "within"];
/// Prepositions that name what has ended, as in "resigned from".
const ENDED_LINKS: &[&str] = &["at", "from", "with", "of", "as", "by", "to"];
/// Verbs that end a job without naming it.
const JOB_ENDING_VERBS: &[&str] = &["resign", "retire", "fire", "lay_off"];

impl Clause {
    pub(super) fn is_done(&self) -> bool {
        !self.marks.has(Marks::NOT) && (self.tense == Tense::Past || self.marks.has(Marks::DECIDED))
    }

    /// Makes the object the subject: "we raised the rent" is about the rent.
    pub(super) fn about_object(&self, claim: &mut Claim) {
        let is_thing = |term: &&ClaimTerm| term.kind != TermKind::State || self.verb != "make";
        let object: Vec<ClaimTerm> = self.object().filter(is_thing).cloned().collect();
        if object.is_empty() {
            return;
        }
        let is_theirs =
            self.owner == Possessor::Subject || self.owner == Possessor::Unstated && !self.definite;
        let owner = if is_theirs { &self.subject[..] } else { &[] };
        set_subject(claim, &[owner, &object].concat());
        claim
            .terms
            .retain(|term| !term.is_object() || !is_thing(&term));
        claim.voice = match self.owner {
            Possessor::Speaker => Voice::Own,
            Possessor::Group => Voice::Group,
            Possessor::Unstated if self.voice == Voice::Group => Voice::Plain,
            _ => self.voice,
        };
    }

    /// "We turned off the alerts."
    pub(super) fn outcome(&self, literal: &Claim) -> Option<Vec<Claim>> {
        if self.verb == "make"
            && self.is_done()
            && self.definite
            && self
                .object()
                .last()
                .is_some_and(|last| last.kind == TermKind::State)
        {
            let mut claim = result_claim(literal, "be");
            self.about_object(&mut claim);
            return Some(vec![claim]);
        }
        let &(_, state, class) = OUTCOMES
            .iter()
            .find(|(verb, ..)| *verb == self.verb && (self.is_done() || self.passive))?;
        let mut claim = result_claim(literal, "be");
        self.about_object(&mut claim);
        claim.terms.retain(|term| term.kind != TermKind::Day);
        claim
            .terms
            .push(ClaimTerm::new(state, TermKind::State, class));
        Some(vec![claim])
    }

    /// "We moved to Porto."
    pub(super) fn moving(&self, literal: &Claim) -> Option<Vec<Claim>> {
        let goal: Vec<&ClaimTerm> = self
            .linked_by("to")
            .filter(|term| !term.is_time())
            .collect();
        let is_known = goal
            .iter()
            .any(|term| places::is_place(&term.class) || term.class == "dwelling");
        let is_name = goal.iter().all(|term| {
            term.kind == TermKind::Name
                && term.class.is_empty()
                && !meanings::is_department(&term.word)
        });
        let is_home = is_known
            || is_name
                && !goal.is_empty()
                && self
                    .linked_by("for")
                    .all(|term| matches!(term.word.as_str(), "work" | "job"));
        if !(matches!(self.verb.as_str(), "move" | "relocate")
            && literal.about.is_person()
            && self.object().next().is_none()
            && is_home)
        {
            return None;
        }
        let mut claim = slot_claim(literal, "home", "to");
        claim
            .terms
            .retain(|term| term.kind != TermKind::Frequency || term.link != "in");
        claim.displaced = self
            .linked_by("from")
            .map(|term| term.word.clone())
            .collect();
        claim.marks.add(Marks::NOW);
        claim.mode = if self.tense == Tense::Past {
            Mode::Holds
        } else {
            Mode::Planned
        };
        Some(vec![claim])
    }

    /// "We switched billing from one thing to another."
    pub(super) fn change(&self, literal: &Claim) -> Option<Vec<Claim>> {
        let has = |link: &str| self.linked_by(link).next().is_some();
        let drops_name = matches!(self.verb.as_str(), "drop" | "ditch")
            && has("")
            && self.object().all(|term| term.kind == TermKind::Name);
        let swaps = matches!(self.verb.as_str(), "replace" | "swap") && !has("to") || drops_name;
        let goals: &[&str] = match self.verb.as_str() {
            "replace" | "swap" => &["to", "with", "for", "by"],
            "rebuild" | "rewrite" => &["in", "with", "on"],
            "reschedule" | "set" if self.linked_by("for").any(ClaimTerm::is_time) => &["for"],
            _ => &["to", "until"],
        };
        let goal = goals.iter().copied().find(|link| has(link))?;
        let is_habit = self.tense == Tense::Present && !self.passive && self.voice != Voice::Order;
        if !meanings::is_change(&self.verb)
            || self.marks.has(Marks::NOT)
            || is_habit && !self.marks.has(Marks::NOW)
        {
            return None;
        }
        let mut claim = result_claim(literal, CHANGE);
        claim
            .displaced
            .extend(self.linked_by("from").map(|term| term.word.clone()));
        if swaps && self.passive {
            claim.displaced = std::mem::take(&mut claim.subject);
            claim.voice = Voice::Group;
            claim.about = About::Speaker;
        } else if swaps {
            claim
                .displaced
                .extend(self.object().map(|term| term.word.clone()));
        } else {
            self.about_object(&mut claim);
        }
        let has_date = self.linked_by(goal).any(ClaimTerm::is_time);
        let is_scope = |term: &ClaimTerm| {
            SCOPE_LINKS.contains(&term.link.as_str()) && !term.is_time()
                || term.kind == TermKind::Frequency
        };
        claim.terms.retain(|term| {
            term.link == goal
                || is_scope(term)
                || has_date && term.kind == TermKind::Clock && term.link == "at"
        });
        let is_date = self.linked_by(goal).next().is_some_and(ClaimTerm::is_time);
        claim
            .terms
            .retain(|term| term.kind != TermKind::Day || is_date && (term.class != "past"));
        unlink(&mut claim.terms, goal);
        if goal == "until" {
            claim.marks.remove(Marks::TEMPORARY);
        }
        if self.tense == Tense::Future && !self.marks.has(Marks::DECIDED)
            || self.tense == Tense::Ongoing
                && self
                    .terms
                    .iter()
                    .any(|term| term.class == "coming" && term.link != goal)
        {
            claim.mode = Mode::Planned;
        }
        let is_unknown_name = claim
            .terms
            .iter()
            .all(|term| term.kind == TermKind::Name && term.class.is_empty());
        let also = match self.verb.as_str() {
            "rename" => Some(Claim {
                subject: [&claim.subject[..], &["name".into()]].concat(),
                ..claim.clone()
            }),
            "transfer" if self.object().next().is_none() && is_unknown_name => {
                Some(claim.with_relation("school"))
            }
            _ => None,
        };
        Some([claim].into_iter().chain(also).collect())
    }

    /// "I sold the van."
    pub(super) fn ending(&self, literal: &Claim) -> Option<Vec<Claim>> {
        let ending = ENDINGS
            .iter()
            .find(|ending| ending.verbs.contains(&self.verb.as_str()))?;
        let is_errand = self.terms.iter().any(|term| {
            term.kind == TermKind::Clock || matches!(term.word.as_str(), "early" | "late")
        });
        let is_over = self.is_done()
            || self.passive && self.tense == Tense::Present && !self.marks.has(Marks::NOT);
        if !is_over || self.marks.has(Marks::INDEFINITE) || ending.name == "leave" && is_errand {
            return None;
        }
        let mut claim = Claim {
            relation: ending.name.into(),
            mode: Mode::Ends,
            ..literal.clone()
        };
        let has_object = self
            .object()
            .any(|term| !meanings::is_membership(&term.word));
        let is_target = |term: &ClaimTerm| {
            term.link.is_empty() || !has_object && ENDED_LINKS.contains(&term.link.as_str())
        };
        let limits_scope = |term: &ClaimTerm| {
            let is_purpose = ending.name == "drop" && term.link == "for" && !term.is_value();
            (matches!(term.link.as_str(), "at" | "in" | "on" | "from") || is_purpose)
                && !term.is_time()
        };
        if has_object && claim.terms.iter().any(limits_scope) && !ending.ends_subject {
            // "Removed Redis from the tests" ends one use of it.
            claim.marks.add(Marks::TEMPORARY);
        }
        claim
            .terms
            .retain(|term| is_target(term) && !term.is_time());
        if claim.terms.is_empty()
            && !self.subject.is_empty()
            && (ending.ends_subject || ending.name == "die")
        {
            claim.terms = self.subject.clone();
            claim.subject.clear();
            claim.about = About::Speaker;
        }
        if claim.terms.is_empty() && JOB_ENDING_VERBS.contains(&self.verb.as_str()) {
            claim.terms.push(ClaimTerm::new("job", TermKind::Word, ""));
        }
        let mut claims = vec![claim];
        if ending.name == "separate" && (self.verb == "divorce" || self.terms.is_empty()) {
            let mut unmarried = result_claim(literal, "be");
            unmarried.terms = vec![ClaimTerm::new("married", TermKind::State, "marriage")];
            unmarried.marks.add(Marks::NOT);
            claims.push(unmarried);
        }
        Some(claims)
    }
}
