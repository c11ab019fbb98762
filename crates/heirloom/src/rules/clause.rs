//! A clause as a language's parser reads it, and the claims that follow from it.

use super::claim::{About, Claim, Kind, Marks, Mode, Term, Voice};
use super::meanings::{self, CHANGE, ENDINGS, IMPLICATIONS, NOUN_VERBS, OUTCOMES, SLOTS, listed};
use super::places;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tense {
    #[default]
    Present,
    /// "Is doing".
    Ongoing,
    /// "Did", "has done".
    Past,
    /// "Used to".
    Former,
    Future,
}

/// Whose the object is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Owner {
    #[default]
    Unsaid,
    Speaker,
    Group,
    /// "Her rent".
    Subject,
}

/// Nouns carry their part in `Term::sort`: "holder", "kin", "many", "setting", "occupation", "health", "dwelling".
#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    /// What the spans point into.
    pub text: String,
    pub voice: Voice,
    pub subject: Vec<Term>,
    /// In English, in its plain form.
    pub verb: String,
    pub tense: Tense,
    pub passive: bool,
    pub terms: Vec<Term>,
    pub marks: Marks,
    /// The object has "the" or "my".
    pub definite: bool,
    pub owner: Owner,
    /// "Has been": a duration counts back from now.
    pub looks_back: bool,
    /// It goes on, with "because" or "which", past what was parsed.
    pub says_more: bool,
    /// Worth keeping, if only overheard.
    pub worth: bool,
}

/// The links under which a parser files "instead of X" and "named X".
pub(super) const INSTEAD: &str = "instead";
pub(super) const NAMED: &str = "named";

impl Clause {
    pub fn under<'a>(&'a self, link: &'a str) -> impl Iterator<Item = &'a Term> {
        self.terms.iter().filter(move |term| term.link == link)
    }

    pub fn object(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.is_object())
    }

    pub fn claims(&self) -> Vec<Claim> {
        let plain = self.plain();
        if self.tense == Tense::Former || self.tense == Tense::Past && self.marks.has(Marks::NOT) {
            return self.slots(&plain).unwrap_or_else(|| vec![plain]);
        }
        let readings =
            [Self::outcome, Self::moving, Self::change, Self::ending, Self::slots, Self::restated, Self::office];
        let mut claims = readings.iter().find_map(|reading| reading(self, &plain)).unwrap_or_else(|| vec![plain]);
        let implied: Vec<Claim> = claims.iter().flat_map(implications).collect();
        claims.extend(implied);
        claims
    }

    /// The clause at face value.
    fn plain(&self) -> Claim {
        let mode = match self.tense {
            Tense::Present | Tense::Ongoing => Mode::Holds,
            Tense::Past => Mode::Happened,
            Tense::Former => Mode::Former,
            Tense::Future if self.verb == "be" && !self.subject.is_empty() => Mode::Holds,
            Tense::Future => Mode::Planned,
        };
        let gives_way = |term: &Term| term.link == INSTEAD || self.verb == "prefer" && listed("over to", &term.link);
        let (displaced, mut terms): (Vec<Term>, Vec<Term>) = self.terms.iter().cloned().partition(gives_way);
        let is_start = |term: &Term| term.link == "from" && term.kind == Kind::Day && self.marks.has(Marks::NOW);
        terms.retain(|term| term.link != "since" && !is_start(term));
        let displaced = displaced.into_iter().map(|term| term.word).collect();
        let mut claim = Claim {
            voice: self.voice,
            relation: if self.verb == "own" { "have".into() } else { self.verb.clone() },
            terms,
            displaced,
            mode,
            marks: self.marks,
            ..Claim::default()
        };
        set_subject(&mut claim, &self.subject);
        claim
    }

    fn is_done(&self) -> bool {
        !self.marks.has(Marks::NOT) && (self.tense == Tense::Past || self.marks.has(Marks::DECIDED))
    }

    /// Makes the object the subject: "we raised the rent" is about the rent.
    fn about_object(&self, claim: &mut Claim) {
        let is_thing = |term: &&Term| term.kind != Kind::State || self.verb != "make";
        let object: Vec<Term> = self.object().filter(is_thing).cloned().collect();
        if object.is_empty() {
            return;
        }
        let is_theirs = self.owner == Owner::Subject || self.owner == Owner::Unsaid && !self.definite;
        set_subject(claim, &[if is_theirs { &self.subject[..] } else { &[] }, &object].concat());
        claim.terms.retain(|term| !term.is_object() || !is_thing(&term));
        claim.voice = match self.owner {
            Owner::Speaker => Voice::Own,
            Owner::Group => Voice::Group,
            Owner::Unsaid if self.voice == Voice::Group => Voice::Plain,
            _ => self.voice,
        };
    }

    /// "We turned off the alerts."
    fn outcome(&self, plain: &Claim) -> Option<Vec<Claim>> {
        if self.verb == "make"
            && self.is_done()
            && self.definite
            && self.object().last().is_some_and(|last| last.kind == Kind::State)
        {
            let mut claim = now(plain, "be");
            self.about_object(&mut claim);
            return Some(vec![claim]);
        }
        let &(_, state, class) =
            OUTCOMES.iter().find(|(verb, ..)| *verb == self.verb && (self.is_done() || self.passive))?;
        let mut claim = now(plain, "be");
        self.about_object(&mut claim);
        claim.terms.retain(|term| term.kind != Kind::Day);
        claim.terms.push(Term::new(state, Kind::State, class));
        Some(vec![claim])
    }

    /// "We moved to Porto."
    fn moving(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let goal: Vec<&Term> = self.under("to").filter(|term| !term.is_time()).collect();
        let is_known = goal.iter().any(|term| places::is_place(&term.sort) || term.sort == "dwelling");
        let is_name = goal.iter().all(|term| term.kind == Kind::Name && term.sort.is_empty());
        let is_home =
            is_known || is_name && !goal.is_empty() && self.under("for").all(|term| listed("work job", &term.word));
        if !(listed("move relocate", &self.verb)
            && plain.about.is_person()
            && self.object().next().is_none()
            && is_home)
        {
            return None;
        }
        let mut claim = fill(plain, "home", "to");
        claim.displaced = self.under("from").map(|term| term.word.clone()).collect();
        claim.marks.add(Marks::NOW);
        claim.mode = if self.tense == Tense::Past { Mode::Holds } else { Mode::Planned };
        Some(vec![claim])
    }

    /// "We switched billing from one thing to another."
    fn change(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let swaps = listed("replace swap", &self.verb) && self.under("to").next().is_none();
        let goal = ["to", "until", "with", "for", "by"].into_iter().take(if swaps { 5 } else { 2 });
        let goal = goal.into_iter().find(|link| self.under(link).next().is_some())?;
        let is_habit = self.tense == Tense::Present && !self.passive && self.voice != Voice::Order;
        if !meanings::is_change(&self.verb) || self.marks.has(Marks::NOT) || is_habit && !self.marks.has(Marks::NOW) {
            return None;
        }
        let mut claim = now(plain, CHANGE);
        claim.displaced.extend(self.under("from").map(|term| term.word.clone()));
        if swaps && self.passive {
            claim.displaced = std::mem::take(&mut claim.subject);
            (claim.voice, claim.about) = (Voice::Group, About::Speaker);
        } else if swaps {
            claim.displaced.extend(self.object().map(|term| term.word.clone()));
        } else {
            self.about_object(&mut claim);
        }
        let has_date = self.under(goal).any(Term::is_time);
        let is_scope =
            |term: &Term| listed("for in on per of as", &term.link) && !term.is_time() || term.kind == Kind::Often;
        claim.terms.retain(|term| {
            term.link == goal || is_scope(term) || has_date && term.kind == Kind::Clock && term.link == "at"
        });
        let is_date = self.under(goal).next().is_some_and(Term::is_time);
        claim.terms.retain(|term| term.kind != Kind::Day || is_date && (term.sort != "past"));
        claim.terms.iter_mut().filter(|term| term.link == goal).for_each(|term| term.link.clear());
        if goal == "until" {
            claim.marks.remove(Marks::PASSING);
        }
        if self.tense == Tense::Future && !self.marks.has(Marks::DECIDED)
            || self.tense == Tense::Ongoing && self.terms.iter().any(|term| term.sort == "coming" && term.link != goal)
        {
            claim.mode = Mode::Planned;
        }
        let is_unknown_name = claim.terms.iter().all(|term| term.kind == Kind::Name && term.sort.is_empty());
        let also = match self.verb.as_str() {
            "rename" => Some(Claim { subject: [&claim.subject[..], &["name".into()]].concat(), ..claim.clone() }),
            "transfer" if self.object().next().is_none() && is_unknown_name => {
                Some(Claim { relation: "school".into(), ..claim.clone() })
            }
            _ => None,
        };
        Some([claim].into_iter().chain(also).collect())
    }

    /// "I sold the van."
    fn ending(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let ending = ENDINGS.iter().find(|ending| listed(ending.verbs, &self.verb))?;
        let is_errand = self.terms.iter().any(|term| term.kind == Kind::Clock || listed("early late", &term.word));
        let is_over = self.is_done() || self.passive && self.tense == Tense::Present && !self.marks.has(Marks::NOT);
        if !is_over || self.marks.has(Marks::INDEFINITE) || ending.name == "leave" && is_errand {
            return None;
        }
        let mut claim = Claim { relation: ending.name.into(), mode: Mode::Ends, ..plain.clone() };
        let has_object = self.object().any(|term| !meanings::is_tie(&term.word));
        let is_target =
            |term: &Term| term.link.is_empty() || !has_object && listed("at from with of as by to", &term.link);
        if has_object
            && claim.terms.iter().any(|term| listed("at in on from", &term.link) && !term.is_time())
            && !ending.ends_subject
        {
            // "Removed Redis from the tests" ends one use of it.
            claim.marks.add(Marks::PASSING);
        }
        claim.terms.retain(|term| is_target(term) && !term.is_time());
        if claim.terms.is_empty() && !self.subject.is_empty() && (ending.ends_subject || ending.name == "die") {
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

    /// Homes, employers and the other relations with one value at a time.
    fn slots(&self, plain: &Claim) -> Option<Vec<Claim>> {
        if self.verb == "be"
            && let Some((noun, holder)) = self.subject.split_last()
            && let Some(slot) = SLOTS.iter().find(|slot| listed(slot.nouns, &noun.word))
            && holder
                .iter()
                .all(|term| term.kind == Kind::Name || listed("kin holder", &term.sort) || term.word == "job")
            && (self.voice != Voice::Plain || !holder.is_empty() || noun.word == "home")
            && let Some(value) = self.terms.iter().find(|term| term.kind == Kind::Name || term.sort == "occupation")
            && (value.link.is_empty() && (slot.name != "vehicle" || value.sort != "language")
                || listed("home:in occupation:at occupation:as", &format!("{}:{}", slot.name, value.link)))
        {
            let mut claim = fill(plain, if value.link == "at" { "employer" } else { slot.name }, &value.link);
            set_subject(&mut claim, if holder.iter().all(|term| term.word == "job") { &[] } else { holder });
            return Some(vec![claim]);
        }
        if !plain.about.is_person() {
            return None;
        }
        let mut claims = self.work(plain);
        for slot in SLOTS {
            let fits =
                |(verb, link): &&(&str, &str)| *verb == self.verb && self.under(link).any(|term| !term.is_time());
            if let Some((_, link)) = slot.verbs.iter().find(fits) {
                claims.push(fill(plain, slot.name, link));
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
            claims.push(Claim { terms: vec![Term::new("married", Kind::State, "marriage")], ..now(plain, "be") });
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
        if self.under("to").any(|term| term.word == "work") && listed("drive take ride cycle walk", &self.verb) {
            let means = self.object().next().map_or(self.verb.as_str(), |term| &term.word);
            claims = vec![fill(plain, "commute", "")];
            claims[0].terms.retain(Term::is_time);
            claims[0].terms.push(Term::new(means, Kind::Choice, "transport"));
        }
        (!claims.is_empty()).then_some(claims)
    }

    /// "I'm a nurse at Elmfield", "I got a job at Elmfield".
    fn work(&self, plain: &Claim) -> Vec<Claim> {
        let has_place = ["at", "for", "with"]
            .into_iter()
            .find(|link| self.under(link).any(|term| !term.is_time() && term.kind != Kind::Amount));
        let head = self.object().last().map_or(("", ""), |term| (term.word.as_str(), term.sort.as_str()));
        let takes_job =
            listed("get start accept take land begin have", &self.verb) && listed("job position role", head.0);
        let is_new = self.tense == Tense::Past && self.verb != "have" && !self.marks.has(Marks::NOT);
        let base = if is_new && self.verb != "be" { now(plain, "") } else { plain.clone() };
        let has_title = self.under("as").any(|term| term.sort == "occupation");
        let mut claims = Vec::new();
        if self.verb == "be" && head.1 == "occupation" && !self.definite {
            let is_student = head.0 == "student";
            claims.push(fill(&base, "occupation", ""));
            claims[0].marks.add(Marks::INDEFINITE);
            let place = has_place.filter(|link| *link == "at" || self.under(link).any(|term| term.kind == Kind::Name));
            claims.extend(place.map(|link| fill(&base, if is_student { "school" } else { "employer" }, link)));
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
                // It may be a club.
                claims[0].marks.add(Marks::HEDGED);
            }
        } else if listed("attend go", &self.verb)
            && self.terms.iter().any(|term| listed("school university college academy", &term.word))
            && self.tense == Tense::Present
        {
            claims.push(fill(&base, "school", if self.verb == "go" { "to" } else { "" }));
        }
        claims
    }

    /// "I report to Ada", "I keep the key in the shed".
    fn restated(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let has_place = self.terms.iter().any(|term| meanings::is_locative(&term.link) && !term.is_time());
        if listed("keep store put park hide", &self.verb) && self.definite && has_place && self.voice != Voice::Order {
            let mut claim =
                if self.is_done() { now(plain, "be") } else { Claim { relation: "be".into(), ..plain.clone() } };
            self.about_object(&mut claim);
            return Some(vec![claim]);
        }
        if !plain.about.is_person()
            && listed("live base locate keep park sit", &self.verb)
            && has_place
            && self.object().next().is_none()
        {
            return Some(vec![Claim { relation: "be".into(), ..plain.clone() }]);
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
            claim.terms = rest[value..].iter().map(|term| Term { link: String::new(), ..term.clone() }).collect();
            claim.marks.remove(Marks::INDEFINITE);
            return Some(vec![claim]);
        }
        let earns = self.verb == "make" && self.object().any(|term| term.sort == "money");
        let verb = if earns { "earn" } else { &self.verb };
        let fits = |(known, link, _): &&(&str, &str, &str)| *known == verb && self.under(link).next().is_some();
        let &(_, link, noun) = NOUN_VERBS.iter().find(fits).filter(|(.., noun)| *noun != "name" || self.passive)?;
        let mut claim = fill(plain, "be", link);
        claim.subject.push(noun.into());
        claim.about = if noun == "name" && plain.about == About::Kin { About::OneOfMany } else { About::Setting };
        claim.terms.retain(|term| term.kind != Kind::Often || !earns && noun != "salary" || term.word != "yearly");
        Some(vec![claim])
    }

    /// "Ada is the team lead" gives a value to "team lead".
    fn office(&self, plain: &Claim) -> Option<Vec<Claim>> {
        let is_holder = plain.about == About::Named && self.definite
            || self.subject.is_empty() && self.definite && self.verb == "be";
        let takes_over = self.verb == "take_over" && self.is_done();
        let is_office =
            self.verb == "be" && self.object().next().is_some() || meanings::is_office(&self.verb) || takes_over;
        if !(is_office && (is_holder || takes_over && plain.about == About::Named)) || self.subject.is_empty() {
            return None;
        }
        let mut office: Vec<Term> = plain.terms.iter().filter(|term| !term.is_time()).cloned().collect();
        if let Some(head) = office.iter().rposition(|term| term.link.is_empty()) {
            office[head..].rotate_left(1);
        }
        let mut claim = if takes_over { now(plain, "be") } else { Claim { relation: "be".into(), ..plain.clone() } };
        set_subject(&mut claim, &office);
        claim.terms =
            self.subject.iter().chain(plain.terms.iter().filter(|term| term.kind == Kind::Often)).cloned().collect();
        if self.verb != "be" && !takes_over {
            claim.subject.push(self.verb.clone());
            claim.about = About::Thing;
            claim.marks.add(Marks::INDEFINITE);
        }
        Some(vec![claim, plain.clone()])
    }
}

fn now(plain: &Claim, relation: &str) -> Claim {
    Claim { relation: relation.into(), mode: Mode::Holds, marks: plain.marks.and(Marks::NOW), ..plain.clone() }
}

/// The claim that `relation` has the value that stands under `link`.
fn fill(plain: &Claim, relation: &str, link: &str) -> Claim {
    let mut claim = Claim { relation: relation.into(), ..plain.clone() };
    for term in claim.terms.iter_mut().filter(|term| !term.is_time() && !link.is_empty()) {
        if term.link == link {
            term.link.clear();
        } else if term.link.is_empty() {
            term.link = "as".into();
        }
    }
    claim.marks.remove(Marks::INDEFINITE);
    claim
}

fn set_subject(claim: &mut Claim, terms: &[Term]) {
    let is_role = |term: &Term| listed("kin many holder", &term.sort);
    let names = terms.iter().rev().take_while(|term| term.kind == Kind::Name && term.link.is_empty()).count();
    let (before, name) = terms.split_at(terms.len() - names);
    let role = before.last().filter(|term| is_role(term) && !name.is_empty());
    claim.role = role.map(|term| term.word.clone()).unwrap_or_default();
    claim.subject = if role.is_some() { name } else { terms }.iter().map(|term| term.word.clone()).collect();
    let head = terms.iter().rfind(|term| term.link.is_empty());
    claim.about = match head.map(|head| head.sort.as_str()) {
        None if terms.is_empty() => About::Speaker,
        _ if role.is_some() || before.is_empty() => About::Named,
        _ if terms.iter().any(|term| term.sort == "singling") => About::Setting,
        Some("holder" | "occupation") => About::Holder,
        Some("kin") => About::Kin,
        Some("many") => About::OneOfMany,
        Some("setting") => About::Setting,
        _ => About::Thing,
    };
}

fn implications(claim: &Claim) -> Vec<Claim> {
    if claim.has(Marks::NOT) || claim.mode != Mode::Holds {
        return Vec::new();
    }
    let mut implied = Vec::new();
    if claim.relation == "partner" {
        implied.push(Claim {
            relation: "be".into(),
            terms: vec![Term::new("single", Kind::State, "marriage")],
            marks: claim.marks.and(Marks::NOT),
            ..claim.clone()
        });
    }
    for &(_, denies, relation, object) in IMPLICATIONS.iter().filter(|(state, ..)| {
        listed("be occupation", &claim.relation) && claim.object().any(|term| term.word == *state)
    }) {
        let terms = object.split_whitespace().map(|word| Term::new(word, Kind::Word, "")).collect();
        let marks = claim.marks.and(if denies { Marks::NOT } else { Marks::NONE });
        implied.push(Claim { relation: relation.into(), terms, marks, ..claim.clone() });
    }
    implied
}
