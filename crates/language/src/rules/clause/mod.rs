//! A clause as a language's parser reads it, and the claims that follow from it.

mod attributes;
mod changes;

use super::claim::{About, Claim, Kind, Marks, Mode, Term, Voice};
use super::meanings::{self, IMPLICATIONS, listed};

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

/// The owner of the clause's object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Owner {
    #[default]
    Unsaid,
    Speaker,
    Group,
    /// "Her rent".
    Subject,
}

/// A parsed clause. Each noun's class is in `Term::sort`, such as "holder", "kin", "many", "setting" or "occupation".
#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    /// The text that the terms' spans refer to.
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
    /// The sentence continues past what was parsed, for example with "because" or "which".
    pub says_more: bool,
}

/// The links under which a parser files "instead of X" and "named X".
pub(super) const INSTEAD: &str = "instead";
pub(super) const NAMED: &str = "named";
/// The link of an opening phrase, which frames the whole clause: "in my novel, ...".
pub(super) const WITHIN: &str = "within";

impl Clause {
    pub fn under<'a>(&'a self, link: &'a str) -> impl Iterator<Item = &'a Term> {
        self.terms.iter().filter(move |term| term.link == link)
    }

    pub fn object(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.is_object())
    }

    pub fn claims(&self) -> Vec<Claim> {
        let plain = self.plain();
        let is_long_ago = self.terms.iter().any(|term| {
            term.link == "when" || term.link == "as" && listed("child student teenager", &term.word)
        });
        if self.tense == Tense::Past && is_long_ago {
            return vec![plain];
        }
        if self.tense == Tense::Former || self.tense == Tense::Past && self.marks.has(Marks::NOT) {
            return self.slots(&plain).unwrap_or_else(|| vec![plain]);
        }
        let readings = [
            Self::outcome,
            Self::moving,
            Self::change,
            Self::ending,
            Self::slots,
            Self::restated,
            Self::succession,
            Self::office,
        ];
        let mut claims = readings
            .iter()
            .find_map(|reading| reading(self, &plain))
            .unwrap_or_else(|| vec![plain]);
        let implied: Vec<Claim> = claims.iter().flat_map(implications).collect();
        claims.extend(implied);
        claims
    }

    /// The clause's literal claim, without any that it implies.
    fn plain(&self) -> Claim {
        let mode = match self.tense {
            Tense::Present | Tense::Ongoing => Mode::Holds,
            Tense::Past => Mode::Happened,
            Tense::Former => Mode::Former,
            Tense::Future if self.verb == "be" && !self.subject.is_empty() => Mode::Holds,
            Tense::Future => Mode::Planned,
        };
        let gives_way = |term: &Term| {
            term.link == INSTEAD || self.verb == "prefer" && listed("over to", &term.link)
        };
        let (displaced, mut terms): (Vec<Term>, Vec<Term>) =
            self.terms.iter().cloned().partition(gives_way);
        let is_start = |term: &Term| {
            term.link == "from" && term.kind == Kind::Day && self.marks.has(Marks::NOW)
        };
        // "As of last week" says that it is new.
        let is_new = terms
            .iter()
            .any(|term| term.link == "since" && term.sort == "past");
        terms.retain(|term| term.link != "since" && !is_start(term));
        let displaced = displaced.into_iter().map(|term| term.word).collect();
        let mut claim = Claim {
            voice: self.voice,
            relation: if self.verb == "own" {
                "have".into()
            } else {
                self.verb.clone()
            },
            terms,
            displaced,
            mode,
            marks: self
                .marks
                .and(if is_new { Marks::NOW } else { Marks::NONE }),
            ..Claim::default()
        };
        set_subject(&mut claim, &self.subject);
        claim
    }
}

fn now(plain: &Claim, relation: &str) -> Claim {
    Claim {
        relation: relation.into(),
        mode: Mode::Holds,
        marks: plain.marks.and(Marks::NOW),
        ..plain.clone()
    }
}

/// Builds the claim that `relation` has the value that follows the preposition `link`.
fn fill(plain: &Claim, relation: &str, link: &str) -> Claim {
    let mut claim = Claim {
        relation: relation.into(),
        ..plain.clone()
    };
    for term in claim
        .terms
        .iter_mut()
        .filter(|term| !term.is_time() && !link.is_empty())
    {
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
    let names = terms
        .iter()
        .rev()
        .take_while(|term| term.kind == Kind::Name && term.link.is_empty())
        .count();
    let (before, name) = terms.split_at(terms.len() - names);
    let role = before
        .last()
        .filter(|term| is_role(term) && !name.is_empty());
    claim.role = role.map(|term| term.word.clone()).unwrap_or_default();
    claim.subject = if role.is_some() { name } else { terms }
        .iter()
        .map(|term| term.word.clone())
        .collect();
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
    let has_partner = claim.relation == "have"
        && meanings::slot("partner")
            .is_some_and(|slot| claim.object().any(|term| listed(slot.nouns, &term.word)));
    if claim.relation == "partner" || has_partner {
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
        let terms = object
            .split_whitespace()
            .map(|word| Term::new(word, Kind::Word, ""))
            .collect();
        let marks = claim
            .marks
            .and(if denies { Marks::NOT } else { Marks::NONE });
        implied.push(Claim {
            relation: relation.into(),
            terms,
            marks,
            ..claim.clone()
        });
    }
    implied
}
