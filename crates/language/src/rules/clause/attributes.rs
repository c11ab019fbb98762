//! Clauses that give someone or something an attribute.

use super::{Clause, NAMED, Possessor, Tense, result_claim, set_subject, slot_claim};
use crate::rules::claim::{About, Claim, ClaimTerm, Marks, Mode, TermKind, Voice};
use crate::rules::meanings::{self, NOUN_VERBS, SLOTS};

/// Verbs of events whose result still holds.
#[rustfmt::skip]
const LASTING_EVENTS: &[&str] = &["marry", "engage", "hire", "promote", "retrain", "settle", "enrol"];
/// Verbs that say how someone gets to work.
const COMMUTING_VERBS: &[&str] = &["drive", "take", "ride", "cycle", "walk"];
/// Verbs whose object can be a new job.
const JOB_TAKING_VERBS: &[&str] = &["get", "start", "accept", "take", "land", "begin", "have"];
#[rustfmt::skip]
const SCHOOL_WORDS: &[&str] = &["school", "university", "college", "academy", "primary", "secondary", "elementary"];
/// Verbs that say where their object is.
const PLACING_VERBS: &[&str] = &["keep", "store", "put", "park", "hide"];
/// Verbs that say where their subject is.
const LOCATED_VERBS: &[&str] = &["live", "base", "locate", "keep", "park", "sit"];

impl Clause {
    /// A slot that is named by a noun: "my employer is Elmfield".
    fn named_slot(&self, literal: &Claim) -> Option<Claim> {
        let (noun, holder) = self.subject.split_last()?;
        let slot = SLOTS
            .iter()
            .find(|slot| slot.nouns.contains(&noun.word.as_str()))?;
        let is_holder = |term: &ClaimTerm| {
            term.kind == TermKind::Name
                || matches!(term.class.as_str(), "kin" | "holder")
                || term.word == "job"
        };
        let has_holder = self.voice != Voice::Plain || !holder.is_empty() || noun.word == "home";
        if self.verb != "be" || !has_holder || !holder.iter().all(is_holder) {
            return None;
        }
        let value = self.terms.iter().find(|term| {
            term.kind == TermKind::Name && term.class != "language"
                || term.class == "occupation" && slot.name == "occupation"
        })?;
        let relation = match (slot.name, value.link.as_str()) {
            ("occupation", "at") => "employer",
            (_, "") | ("home", "in") | ("occupation", "as") => slot.name,
            _ => return None,
        };
        let mut claim = slot_claim(literal, relation, &value.link);
        let is_speakers = holder.iter().all(|term| term.word == "job");
        set_subject(&mut claim, if is_speakers { &[] } else { holder });
        Some(claim)
    }

    /// Homes, employers and the other relations with one value at a time.
    pub(super) fn slots(&self, literal: &Claim) -> Option<Vec<Claim>> {
        if let Some(claim) = self.named_slot(literal) {
            return Some(vec![claim]);
        }
        if !literal.about.is_person() {
            return None;
        }
        let mut claims = self.work(literal);
        for slot in SLOTS {
            let fits = |(verb, link): &&(&str, &str)| {
                *verb == self.verb && self.linked_by(link).any(|term| !term.is_time())
            };
            if let Some((_, link)) = slot.verbs.iter().find(fits) {
                let mut claim = slot_claim(literal, slot.name, link);
                // "For" and "as" may add to the old value: one can work for a company and for a manager, or as a doctor
                // and a surgeon.
                if matches!(*link, "for" | "as") {
                    claim.marks.add(Marks::INDEFINITE);
                }
                claims.push(claim);
            }
        }
        if self.marks.has(Marks::NOT) && literal.terms.is_empty() {
            let denied: &[&str] = match self.verb.as_str() {
                "work" => &["employer", "occupation"],
                "drive" => &["vehicle"],
                _ => &[],
            };
            claims.extend(denied.iter().map(|slot| slot_claim(literal, slot, "")));
        }
        if self.verb == "marry" && claims.is_empty() {
            claims.push(Claim {
                terms: vec![ClaimTerm::new("married", TermKind::State, "marriage")],
                ..result_claim(literal, "be")
            });
        }
        if self.tense == Tense::Past
            && !self.marks.has(Marks::NOT)
            && LASTING_EVENTS.contains(&self.verb.as_str())
        {
            for claim in &mut claims {
                claim.mode = Mode::Holds;
                claim.marks.add(Marks::NOW);
            }
        }
        if self.linked_by("to").any(|term| term.word == "work")
            && COMMUTING_VERBS.contains(&self.verb.as_str())
        {
            let means = self
                .object()
                .next()
                .map_or(self.verb.as_str(), |term| &term.word);
            let mut commute = slot_claim(literal, "commute", "");
            commute.terms.retain(ClaimTerm::is_time);
            commute
                .terms
                .push(ClaimTerm::new(means, TermKind::Choice, "transport"));
            claims = vec![commute, literal.clone()];
        }
        (!claims.is_empty()).then_some(claims)
    }

    /// "I'm a nurse at Elmfield", "I got a job at Elmfield".
    fn work(&self, literal: &Claim) -> Vec<Claim> {
        let has_place = ["at", "for", "with"].into_iter().find(|link| {
            self.linked_by(link)
                .any(|term| !term.is_time() && term.kind != TermKind::Amount)
        });
        let (head, head_class) = self
            .object()
            .last()
            .map_or(("", ""), |term| (term.word.as_str(), term.class.as_str()));
        let takes_job = JOB_TAKING_VERBS.contains(&self.verb.as_str())
            && matches!(head, "job" | "position" | "role");
        let is_new =
            self.tense == Tense::Past && self.verb != "have" && !self.marks.has(Marks::NOT);
        let base = if is_new && self.verb != "be" {
            result_claim(literal, "")
        } else {
            literal.clone()
        };
        let has_title = self.linked_by("as").any(|term| term.class == "occupation");
        let mut claims = Vec::new();
        if self.verb == "be" && head_class == "occupation" && !self.definite {
            let is_student = head == "student";
            claims.push(slot_claim(&base, "occupation", ""));
            claims[0].marks.add(Marks::INDEFINITE);
            let place = has_place.filter(|link| {
                *link == "at" || self.linked_by(link).any(|term| term.kind == TermKind::Name)
            });
            claims.extend(place.map(|link| {
                slot_claim(&base, if is_student { "school" } else { "employer" }, link)
            }));
        } else if self.verb == "be"
            && self.marks.has(Marks::NOW)
            && !literal.terms.is_empty()
            && literal.terms.iter().all(|term| {
                term.kind == TermKind::Name
                    && term.class.is_empty()
                    && matches!(term.link.as_str(), "at" | "with")
            })
        {
            // "No longer with Ada" ends whichever it was, but "at Elmfield now" may be only a visit.
            let link = &literal.terms[0].link;
            claims.push(literal.clone());
            if self.marks.has(Marks::NOT) {
                let slots = ["employer", "partner", "school"];
                claims.extend(slots.map(|slot| slot_claim(literal, slot, link)));
            } else {
                let mut employer = slot_claim(literal, "employer", link);
                employer.marks.add(Marks::HEDGED);
                claims.push(employer);
            }
        } else if self.verb == "be"
            && literal.has(Marks::INDEFINITE)
            && !head.is_empty()
            && self.linked_by("at").any(|term| term.kind == TermKind::Name)
        {
            // This is either an unknown occupation, or something like "a regular at Rosie's".
            let mut employer = slot_claim(literal, "employer", "at");
            employer.marks.add(Marks::HEDGED);
            claims.extend([literal.clone(), employer]);
        } else if takes_job
            || is_new
                && self.verb == "start"
                && head.is_empty()
                && self.linked_by("at").any(|term| term.kind == TermKind::Name)
        {
            claims.extend(has_place.map(|link| slot_claim(&base, "employer", link)));
            claims.extend(has_title.then(|| slot_claim(&base, "occupation", "as")));
        } else if is_new
            && self.verb == "join"
            && !head.is_empty()
            && self.object().all(|term| term.kind == TermKind::Name)
        {
            claims.push(slot_claim(&base, "employer", ""));
            if !has_title {
                // It may be a club and not an employer.
                claims[0].marks.add(Marks::HEDGED);
            }
        } else if matches!(self.verb.as_str(), "attend" | "go")
            && self
                .terms
                .iter()
                .any(|term| SCHOOL_WORDS.contains(&term.word.as_str()))
            && self.tense == Tense::Present
        {
            let link = if self.verb == "go" { "to" } else { "" };
            claims.push(slot_claim(&base, "school", link));
        }
        claims
    }

    /// "I report to Ada", "I keep the key in the shed".
    pub(super) fn restated(&self, literal: &Claim) -> Option<Vec<Claim>> {
        let has_place = self
            .terms
            .iter()
            .any(|term| meanings::is_locative(&term.link) && !term.is_time());
        if PLACING_VERBS.contains(&self.verb.as_str())
            && self.definite
            && has_place
            && self.voice != Voice::Order
        {
            let mut claim = if self.is_done() {
                result_claim(literal, "be")
            } else {
                literal.with_relation("be")
            };
            self.about_object(&mut claim);
            return Some(vec![claim]);
        }
        if !literal.about.is_person()
            && LOCATED_VERBS.contains(&self.verb.as_str())
            && has_place
            && self.object().next().is_none()
        {
            return Some(vec![literal.with_relation("be")]);
        }
        if let [new, rest @ ..] = &self.terms[..]
            && new.word == "new"
            && matches!(self.verb.as_str(), "have" | "get")
            && let Some(value) = rest
                .iter()
                .position(ClaimTerm::is_value)
                .filter(|at| *at > 0)
            && (rest[value].link.is_empty() || rest[value].link == NAMED)
            && matches!(
                rest[value - 1].class.as_str(),
                "holder" | "occupation" | "setting"
            )
        {
            // "I have a new dentist, Dr Lind".
            let mut claim = result_claim(literal, "be");
            set_subject(&mut claim, &[&self.subject, &rest[..value]].concat());
            claim.terms = rest[value..]
                .iter()
                .map(|term| term.with_link(""))
                .collect();
            claim.marks.remove(Marks::INDEFINITE);
            return Some(vec![claim]);
        }
        let earns = self.verb == "make" && self.object().any(|term| term.class == "money");
        let verb = if earns { "earn" } else { &self.verb };
        let fits = |(known, link, _): &&(&str, &str, &str)| {
            *known == verb && self.linked_by(link).next().is_some()
        };
        let &(_, link, noun) = NOUN_VERBS
            .iter()
            .find(fits)
            .filter(|(.., noun)| *noun != "name" || self.passive)?;
        let mut claim = slot_claim(literal, "be", link);
        claim.subject.push(noun.into());
        claim.about = if noun == "name" && literal.about == About::Kin {
            About::OneOfMany
        } else {
            About::Setting
        };
        claim.terms.retain(|term| {
            term.kind != TermKind::Frequency || !earns && noun != "salary" || term.word != "yearly"
        });
        Some(vec![claim])
    }

    /// "Ada replaced Bo as treasurer", "Ada took over from Bo as treasurer".
    pub(super) fn succession(&self, literal: &Claim) -> Option<Vec<Claim>> {
        let office: Vec<ClaimTerm> = self
            .linked_by("as")
            .map(|term| term.with_link(""))
            .filter(|term| !term.is_time())
            .collect();
        let leaving: Vec<&ClaimTerm> = self.object().chain(self.linked_by("from")).collect();
        let is_plain = self.terms.iter().all(|term| {
            term.is_time() || term.is_object() || matches!(term.link.as_str(), "as" | "from")
        });
        let succeeds = matches!(self.verb.as_str(), "replace" | "take_over")
            && self.is_done()
            && !self.passive
            && is_plain;
        let are_named =
            literal.about == About::Named && leaving.iter().all(|term| term.kind == TermKind::Name);
        if !succeeds || !are_named || office.is_empty() || leaving.is_empty() {
            return None;
        }
        let mut claim = result_claim(literal, "be");
        set_subject(&mut claim, &office);
        claim.terms = self.subject.clone();
        claim.displaced = leaving.into_iter().map(|term| term.word.clone()).collect();
        Some(vec![claim, literal.clone()])
    }

    /// "Ada is the team lead" gives a value to "team lead".
    pub(super) fn office(&self, literal: &Claim) -> Option<Vec<Claim>> {
        let is_singled_out =
            self.verb == "be" && self.object().any(|term| term.class == "singling");
        let is_holder = self.definite && (literal.about == About::Named || is_singled_out);
        let takes_over = self.verb == "take_over" && self.is_done();
        let is_office = self.verb == "be" && self.object().next().is_some()
            || meanings::is_office(&self.verb)
            || takes_over;
        if !(is_office && (is_holder || takes_over && literal.about == About::Named))
            || self.subject.is_empty()
        {
            return None;
        }
        let mut office: Vec<ClaimTerm> = literal
            .terms
            .iter()
            .filter(|term| !term.is_time())
            .cloned()
            .collect();
        if let Some(head) = office.iter().rposition(|term| term.link.is_empty()) {
            office[head..].rotate_left(1);
        }
        let mut claim = if takes_over {
            result_claim(literal, "be")
        } else {
            literal.with_relation("be")
        };
        set_subject(&mut claim, &office);
        claim.voice = match self.owner {
            Possessor::Speaker => Voice::Own,
            Possessor::Group => Voice::Group,
            _ => Voice::Plain,
        };
        claim.terms = self
            .subject
            .iter()
            .chain(
                literal
                    .terms
                    .iter()
                    .filter(|term| term.kind == TermKind::Frequency),
            )
            .cloned()
            .collect();
        if self.verb != "be" && !takes_over {
            claim.subject.push(self.verb.clone());
            claim.about = About::Thing;
            claim.marks.add(Marks::INDEFINITE);
        }
        // Whoever takes a thing over leads, owns or runs it.
        let held = |verb: &str| Claim {
            subject: [&claim.subject[..], &[verb.into()]].concat(),
            ..claim.clone()
        };
        let is_whole = takes_over
            && self
                .terms
                .iter()
                .all(|term| term.is_object() || term.is_time());
        let mut claims = vec![claim.clone(), literal.clone()];
        if is_whole {
            claims.extend(meanings::OFFICES.iter().copied().map(held));
        }
        Some(claims)
    }
}
