//! Clauses that tell of a change or an end.

use super::{Clause, Owner, Tense, fill, now, set_subject};
use crate::rules::claim::{About, Claim, Kind, Marks, Mode, Term, Voice};
use crate::rules::meanings::{self, CHANGE, ENDINGS, OUTCOMES, listed};
use crate::rules::places;

impl Clause {
    pub(super) fn is_done(&self) -> bool {
        !self.marks.has(Marks::NOT) && (self.tense == Tense::Past || self.marks.has(Marks::DECIDED))
    }

    /// Makes the object the subject: "we raised the rent" is about the rent.
    pub(super) fn about_object(&self, claim: &mut Claim) {
        let is_thing = |term: &&Term| term.kind != Kind::State || self.verb != "make";
        let object: Vec<Term> = self.object().filter(is_thing).cloned().collect();
        if object.is_empty() {
            return;
        }
        let is_theirs =
            self.owner == Owner::Subject || self.owner == Owner::Unsaid && !self.definite;
        set_subject(
            claim,
            &[if is_theirs { &self.subject[..] } else { &[] }, &object].concat(),
        );
        claim
            .terms
            .retain(|term| !term.is_object() || !is_thing(&term));
        claim.voice = match self.owner {
            Owner::Speaker => Voice::Own,
            Owner::Group => Voice::Group,
            Owner::Unsaid if self.voice == Voice::Group => Voice::Plain,
            _ => self.voice,
        };
    }

    /// "We turned off the alerts."
    pub(super) fn outcome(&self, plain: &Claim) -> Option<Vec<Claim>> {
        if self.verb == "make"
            && self.is_done()
            && self.definite
            && self
                .object()
                .last()
                .is_some_and(|last| last.kind == Kind::State)
        {
            let mut claim = now(plain, "be");
            self.about_object(&mut claim);
            return Some(vec![claim]);
        }
        let &(_, state, class) = OUTCOMES
            .iter()
            .find(|(verb, ..)| *verb == self.verb && (self.is_done() || self.passive))?;
        let mut claim = now(plain, "be");
        self.about_object(&mut claim);
        claim.terms.retain(|term| term.kind != Kind::Day);
        claim.terms.push(Term::new(state, Kind::State, class));
        Some(vec![claim])
    }

    /// "We moved to Porto."
    pub(super) fn moving(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let goal: Vec<&Term> = self.under("to").filter(|term| !term.is_time()).collect();
        let is_known = goal
            .iter()
            .any(|term| places::is_place(&term.sort) || term.sort == "dwelling");
        let is_name = goal.iter().all(|term| {
            term.kind == Kind::Name && term.sort.is_empty() && !meanings::is_department(&term.word)
        });
        let is_home = is_known
            || is_name
                && !goal.is_empty()
                && self.under("for").all(|term| listed("work job", &term.word));
        if !(listed("move relocate", &self.verb)
            && plain.about.is_person()
            && self.object().next().is_none()
            && is_home)
        {
            return None;
        }
        let mut claim = fill(plain, "home", "to");
        claim
            .terms
            .retain(|term| term.kind != Kind::Often || term.link != "in");
        claim.displaced = self.under("from").map(|term| term.word.clone()).collect();
        claim.marks.add(Marks::NOW);
        claim.mode = if self.tense == Tense::Past {
            Mode::Holds
        } else {
            Mode::Planned
        };
        Some(vec![claim])
    }

    /// "We switched billing from one thing to another."
    pub(super) fn change(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let has = |link: &str| self.under(link).next().is_some();
        let drops_name = listed("drop ditch", &self.verb)
            && has("")
            && self.object().all(|term| term.kind == Kind::Name);
        let swaps = listed("replace swap", &self.verb) && !has("to") || drops_name;
        let goals: &[&str] = match self.verb.as_str() {
            "replace" | "swap" => &["to", "with", "for", "by"],
            "rebuild" | "rewrite" => &["in", "with", "on"],
            "reschedule" | "set" if self.under("for").any(Term::is_time) => &["for"],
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
        let mut claim = now(plain, CHANGE);
        claim
            .displaced
            .extend(self.under("from").map(|term| term.word.clone()));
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
        let has_date = self.under(goal).any(Term::is_time);
        let is_scope = |term: &Term| {
            listed("for in on per of as within", &term.link) && !term.is_time()
                || term.kind == Kind::Often
        };
        claim.terms.retain(|term| {
            term.link == goal
                || is_scope(term)
                || has_date && term.kind == Kind::Clock && term.link == "at"
        });
        let is_date = self.under(goal).next().is_some_and(Term::is_time);
        claim
            .terms
            .retain(|term| term.kind != Kind::Day || is_date && (term.sort != "past"));
        claim
            .terms
            .iter_mut()
            .filter(|term| term.link == goal)
            .for_each(|term| term.link.clear());
        if goal == "until" {
            claim.marks.remove(Marks::PASSING);
        }
        if self.tense == Tense::Future && !self.marks.has(Marks::DECIDED)
            || self.tense == Tense::Ongoing
                && self
                    .terms
                    .iter()
                    .any(|term| term.sort == "coming" && term.link != goal)
        {
            claim.mode = Mode::Planned;
        }
        let is_unknown_name = claim
            .terms
            .iter()
            .all(|term| term.kind == Kind::Name && term.sort.is_empty());
        let also = match self.verb.as_str() {
            "rename" => Some(Claim {
                subject: [&claim.subject[..], &["name".into()]].concat(),
                ..claim.clone()
            }),
            "transfer" if self.object().next().is_none() && is_unknown_name => Some(Claim {
                relation: "school".into(),
                ..claim.clone()
            }),
            _ => None,
        };
        Some([claim].into_iter().chain(also).collect())
    }

    /// "I sold the van."
    pub(super) fn ending(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let ending = ENDINGS
            .iter()
            .find(|ending| listed(ending.verbs, &self.verb))?;
        let is_errand = self
            .terms
            .iter()
            .any(|term| term.kind == Kind::Clock || listed("early late", &term.word));
        let is_over = self.is_done()
            || self.passive && self.tense == Tense::Present && !self.marks.has(Marks::NOT);
        if !is_over || self.marks.has(Marks::INDEFINITE) || ending.name == "leave" && is_errand {
            return None;
        }
        let mut claim = Claim {
            relation: ending.name.into(),
            mode: Mode::Ends,
            ..plain.clone()
        };
        let has_object = self.object().any(|term| !meanings::is_tie(&term.word));
        let is_target = |term: &Term| {
            term.link.is_empty() || !has_object && listed("at from with of as by to", &term.link)
        };
        if has_object
            && claim.terms.iter().any(|term| {
                (listed("at in on from", &term.link)
                    || ending.name == "drop" && term.link == "for" && !term.is_value())
                    && !term.is_time()
            })
            && !ending.ends_subject
        {
            // "Removed Redis from the tests" ends one use of it.
            claim.marks.add(Marks::PASSING);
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
        if claim.terms.is_empty() && listed("resign retire fire lay_off", &self.verb) {
            claim.terms.push(Term::new("job", Kind::Word, ""));
        }
        let mut claims = vec![claim];
        if ending.name == "separate" && (self.verb == "divorce" || self.terms.is_empty()) {
            let mut unmarried = now(plain, "be");
            unmarried.terms = vec![Term::new("married", Kind::State, "marriage")];
            unmarried.marks.add(Marks::NOT);
            claims.push(unmarried);
        }
        Some(claims)
    }
}
