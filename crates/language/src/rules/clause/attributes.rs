//! Clauses that give someone or something an attribute, however they put it.

use super::{Clause, NAMED, Owner, Tense, fill, now, set_subject};
use crate::rules::claim::{About, Claim, Kind, Marks, Mode, Term, Voice};
use crate::rules::meanings::{self, NOUN_VERBS, SLOTS, listed};

impl Clause {
    /// Homes, employers and the other relations with one value at a time.
    pub(super) fn slots(&self, plain: &Claim) -> Option<Vec<Claim>> {
        if self.verb == "be"
            && let Some((noun, holder)) = self.subject.split_last()
            && let Some(slot) = SLOTS.iter().find(|slot| listed(slot.nouns, &noun.word))
            && holder.iter().all(|term| {
                term.kind == Kind::Name || listed("kin holder", &term.sort) || term.word == "job"
            })
            && (self.voice != Voice::Plain || !holder.is_empty() || noun.word == "home")
            && let Some(value) = self.terms.iter().find(|term| {
                term.kind == Kind::Name && term.sort != "language"
                    || term.sort == "occupation" && slot.name == "occupation"
            })
            && (value.link.is_empty()
                || listed(
                    "home:in occupation:at occupation:as",
                    &format!("{}:{}", slot.name, value.link),
                ))
        {
            let mut claim = fill(
                plain,
                if value.link == "at" {
                    "employer"
                } else {
                    slot.name
                },
                &value.link,
            );
            set_subject(
                &mut claim,
                if holder.iter().all(|term| term.word == "job") {
                    &[]
                } else {
                    holder
                },
            );
            return Some(vec![claim]);
        }
        if !plain.about.is_person() {
            return None;
        }
        let mut claims = self.work(plain);
        for slot in SLOTS {
            let fits = |(verb, link): &&(&str, &str)| {
                *verb == self.verb && self.under(link).any(|term| !term.is_time())
            };
            if let Some((_, link)) = slot.verbs.iter().find(fits) {
                let mut claim = fill(plain, slot.name, link);
                // "For" and "as" may add to the old value: one can work for a company and for a manager, or as a doctor
                // and a surgeon.
                claim.marks.add(if listed("for as", link) {
                    Marks::INDEFINITE
                } else {
                    Marks::NONE
                });
                claims.push(claim);
            }
        }
        if self.marks.has(Marks::NOT) && plain.terms.is_empty() {
            claims.extend(
                SLOTS
                    .iter()
                    .filter(|slot| listed("work drive", &self.verb) && slot.verbs[0].0 == self.verb)
                    .map(|slot| fill(plain, slot.name, "")),
            );
        }
        if self.verb == "marry" && claims.is_empty() {
            claims.push(Claim {
                terms: vec![Term::new("married", Kind::State, "marriage")],
                ..now(plain, "be")
            });
        }
        if self.tense == Tense::Past
            && !self.marks.has(Marks::NOT)
            && listed("marry engage hire promote retrain settle enrol", &self.verb)
        {
            for claim in &mut claims {
                claim.mode = Mode::Holds;
                claim.marks.add(Marks::NOW);
            }
        }
        if self.under("to").any(|term| term.word == "work")
            && listed("drive take ride cycle walk", &self.verb)
        {
            let means = self
                .object()
                .next()
                .map_or(self.verb.as_str(), |term| &term.word);
            claims = vec![fill(plain, "commute", "")];
            claims[0].terms.retain(Term::is_time);
            claims[0]
                .terms
                .push(Term::new(means, Kind::Choice, "transport"));
            claims.push(plain.clone());
        }
        (!claims.is_empty()).then_some(claims)
    }

    /// "I'm a nurse at Elmfield", "I got a job at Elmfield".
    fn work(&self, plain: &Claim) -> Vec<Claim> {
        let has_place = ["at", "for", "with"].into_iter().find(|link| {
            self.under(link)
                .any(|term| !term.is_time() && term.kind != Kind::Amount)
        });
        let head = self
            .object()
            .last()
            .map_or(("", ""), |term| (term.word.as_str(), term.sort.as_str()));
        let takes_job = listed("get start accept take land begin have", &self.verb)
            && listed("job position role", head.0);
        let is_new =
            self.tense == Tense::Past && self.verb != "have" && !self.marks.has(Marks::NOT);
        let base = if is_new && self.verb != "be" {
            now(plain, "")
        } else {
            plain.clone()
        };
        let has_title = self.under("as").any(|term| term.sort == "occupation");
        let mut claims = Vec::new();
        if self.verb == "be" && head.1 == "occupation" && !self.definite {
            let is_student = head.0 == "student";
            claims.push(fill(&base, "occupation", ""));
            claims[0].marks.add(Marks::INDEFINITE);
            let place = has_place.filter(|link| {
                *link == "at" || self.under(link).any(|term| term.kind == Kind::Name)
            });
            claims.extend(
                place.map(|link| fill(&base, if is_student { "school" } else { "employer" }, link)),
            );
        } else if self.verb == "be"
            && self.marks.has(Marks::NOW)
            && !plain.terms.is_empty()
            && plain.terms.iter().all(|term| {
                term.kind == Kind::Name && term.sort.is_empty() && listed("at with", &term.link)
            })
        {
            // "No longer with Ada" ends whichever it was, but "at Elmfield now" may be only a visit.
            let doubt = if self.marks.has(Marks::NOT) {
                Marks::NONE
            } else {
                Marks::HEDGED
            };
            let slots = ["employer", "partner", "school"]
                .into_iter()
                .take(if self.marks.has(Marks::NOT) { 3 } else { 1 });
            let filled = slots.map(|slot| {
                fill(
                    &Claim {
                        marks: plain.marks.and(doubt),
                        ..plain.clone()
                    },
                    slot,
                    &plain.terms[0].link,
                )
            });
            claims.extend([plain.clone()].into_iter().chain(filled));
        } else if self.verb == "be"
            && plain.has(Marks::INDEFINITE)
            && !head.0.is_empty()
            && self.under("at").any(|term| term.kind == Kind::Name)
        {
            // This is either an unknown occupation, or something like "a regular at Rosie's".
            let mut employer = fill(plain, "employer", "at");
            employer.marks.add(Marks::HEDGED);
            claims.extend([plain.clone(), employer]);
        } else if takes_job
            || is_new
                && self.verb == "start"
                && head.0.is_empty()
                && self.under("at").any(|term| term.kind == Kind::Name)
        {
            claims.extend(has_place.map(|link| fill(&base, "employer", link)));
            claims.extend(has_title.then(|| fill(&base, "occupation", "as")));
        } else if is_new
            && self.verb == "join"
            && !head.0.is_empty()
            && self.object().all(|term| term.kind == Kind::Name)
        {
            claims.push(fill(&base, "employer", ""));
            if !has_title {
                // It may be a club and not an employer.
                claims[0].marks.add(Marks::HEDGED);
            }
        } else if listed("attend go", &self.verb)
            && self.terms.iter().any(|term| {
                listed(
                    "school university college academy primary secondary elementary",
                    &term.word,
                )
            })
            && self.tense == Tense::Present
        {
            claims.push(fill(
                &base,
                "school",
                if self.verb == "go" { "to" } else { "" },
            ));
        }
        claims
    }

    /// "I report to Ada", "I keep the key in the shed".
    pub(super) fn restated(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let has_place = self
            .terms
            .iter()
            .any(|term| meanings::is_locative(&term.link) && !term.is_time());
        if listed("keep store put park hide", &self.verb)
            && self.definite
            && has_place
            && self.voice != Voice::Order
        {
            let mut claim = if self.is_done() {
                now(plain, "be")
            } else {
                Claim {
                    relation: "be".into(),
                    ..plain.clone()
                }
            };
            self.about_object(&mut claim);
            return Some(vec![claim]);
        }
        if !plain.about.is_person()
            && listed("live base locate keep park sit", &self.verb)
            && has_place
            && self.object().next().is_none()
        {
            return Some(vec![Claim {
                relation: "be".into(),
                ..plain.clone()
            }]);
        }
        if let [new, rest @ ..] = &self.terms[..]
            && new.word == "new"
            && listed("have get", &self.verb)
            && let Some(value) = rest.iter().position(Term::is_value).filter(|at| *at > 0)
            && (rest[value].link.is_empty() || rest[value].link == NAMED)
            && listed("holder occupation setting", &rest[value - 1].sort)
        {
            // "I have a new dentist, Dr Lind".
            let mut claim = now(plain, "be");
            set_subject(&mut claim, &[&self.subject, &rest[..value]].concat());
            claim.terms = rest[value..]
                .iter()
                .map(|term| Term {
                    link: String::new(),
                    ..term.clone()
                })
                .collect();
            claim.marks.remove(Marks::INDEFINITE);
            return Some(vec![claim]);
        }
        let earns = self.verb == "make" && self.object().any(|term| term.sort == "money");
        let verb = if earns { "earn" } else { &self.verb };
        let fits = |(known, link, _): &&(&str, &str, &str)| {
            *known == verb && self.under(link).next().is_some()
        };
        let &(_, link, noun) = NOUN_VERBS
            .iter()
            .find(fits)
            .filter(|(.., noun)| *noun != "name" || self.passive)?;
        let mut claim = fill(plain, "be", link);
        claim.subject.push(noun.into());
        claim.about = if noun == "name" && plain.about == About::Kin {
            About::OneOfMany
        } else {
            About::Setting
        };
        claim.terms.retain(|term| {
            term.kind != Kind::Often || !earns && noun != "salary" || term.word != "yearly"
        });
        Some(vec![claim])
    }

    /// "Ada replaced Bo as treasurer", "Ada took over from Bo as treasurer".
    pub(super) fn succession(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let office: Vec<Term> = self
            .under("as")
            .map(|term| Term {
                link: String::new(),
                ..term.clone()
            })
            .filter(|term| !term.is_time())
            .collect();
        let leaving: Vec<&Term> = self.object().chain(self.under("from")).collect();
        let is_plain = self
            .terms
            .iter()
            .all(|term| term.is_time() || term.is_object() || listed("as from", &term.link));
        let succeeds =
            listed("replace take_over", &self.verb) && self.is_done() && !self.passive && is_plain;
        let are_named =
            plain.about == About::Named && leaving.iter().all(|term| term.kind == Kind::Name);
        if !succeeds || !are_named || office.is_empty() || leaving.is_empty() {
            return None;
        }
        let mut claim = now(plain, "be");
        set_subject(&mut claim, &office);
        claim.terms = self.subject.clone();
        claim.displaced = leaving.into_iter().map(|term| term.word.clone()).collect();
        Some(vec![claim, plain.clone()])
    }

    /// "Ada is the team lead" gives a value to "team lead".
    pub(super) fn office(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let is_singled_out = self.verb == "be" && self.object().any(|term| term.sort == "singling");
        let is_holder = self.definite && (plain.about == About::Named || is_singled_out);
        let takes_over = self.verb == "take_over" && self.is_done();
        let is_office = self.verb == "be" && self.object().next().is_some()
            || meanings::is_office(&self.verb)
            || takes_over;
        if !(is_office && (is_holder || takes_over && plain.about == About::Named))
            || self.subject.is_empty()
        {
            return None;
        }
        let mut office: Vec<Term> = plain
            .terms
            .iter()
            .filter(|term| !term.is_time())
            .cloned()
            .collect();
        if let Some(head) = office.iter().rposition(|term| term.link.is_empty()) {
            office[head..].rotate_left(1);
        }
        let mut claim = if takes_over {
            now(plain, "be")
        } else {
            Claim {
                relation: "be".into(),
                ..plain.clone()
            }
        };
        set_subject(&mut claim, &office);
        claim.voice = match self.owner {
            Owner::Speaker => Voice::Own,
            Owner::Group => Voice::Group,
            _ => Voice::Plain,
        };
        claim.terms = self
            .subject
            .iter()
            .chain(plain.terms.iter().filter(|term| term.kind == Kind::Often))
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
        let offices: Vec<Claim> = meanings::offices().filter(|_| is_whole).map(held).collect();
        Some([vec![claim, plain.clone()], offices].concat())
    }
}
