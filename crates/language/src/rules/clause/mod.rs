//! A clause as a language's parser reads it, and the claims that follow from it.

mod attributes;
mod changes;

use super::claim::{About, Claim, ClaimTerm, Marks, Mode, TermKind, Voice};
use super::meanings::{self, IMPLICATIONS};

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
pub(super) enum Possessor {
    #[default]
    Unstated,
    Speaker,
    Group,
    /// "Her rent".
    Subject,
}

/// A parsed clause. Each noun's class is in `ClaimTerm::class`, such as "holder", "kin", "many", "setting" or "occupation".
#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    /// The text that the terms' spans refer to.
    pub text: String,
    pub voice: Voice,
    pub subject: Vec<ClaimTerm>,
    /// In English, in its plain form.
    pub verb: String,
    pub tense: Tense,
    pub passive: bool,
    pub terms: Vec<ClaimTerm>,
    pub marks: Marks,
    /// The object has "the" or "my".
    pub definite: bool,
    pub owner: Possessor,
    /// "Has been": a duration counts back from now.
    pub is_perfect: bool,
    /// The sentence continues past what was parsed, for example with "because" or "which".
    pub says_more: bool,
}

/// The links under which a parser files "instead of X" and "named X".
pub(super) const INSTEAD: &str = "instead";
pub(super) const NAMED: &str = "named";
/// The link of an opening phrase, which frames the whole clause: "in my novel, ...".
pub(super) const WITHIN: &str = "within";

impl Clause {
    /// The terms that a preposition governs.
    pub fn linked_by<'a>(&'a self, link: &'a str) -> impl Iterator<Item = &'a ClaimTerm> {
        self.terms.iter().filter(move |term| term.link == link)
    }

    pub fn object(&self) -> impl Iterator<Item = &ClaimTerm> {
        self.terms.iter().filter(|term| term.is_object())
    }

    /// The claims of the first pattern that fits, or else the literal one, and all that they imply.
    pub fn claims(&self) -> Vec<Claim> {
        let literal = self.literal();
        let is_long_ago = self.terms.iter().any(|term| {
            term.link == "when"
                || term.link == "as"
                    && matches!(term.word.as_str(), "child" | "student" | "teenager")
        });
        if self.tense == Tense::Past && is_long_ago {
            return vec![literal];
        }
        if self.tense == Tense::Former || self.tense == Tense::Past && self.marks.has(Marks::NOT) {
            return self.slots(&literal).unwrap_or_else(|| vec![literal]);
        }
        let patterns = [
            Self::outcome,
            Self::moving,
            Self::change,
            Self::ending,
            Self::slots,
            Self::restated,
            Self::succession,
            Self::office,
        ];
        let mut claims = patterns
            .iter()
            .find_map(|pattern| pattern(self, &literal))
            .unwrap_or_else(|| vec![literal]);
        let implied: Vec<Claim> = claims.iter().flat_map(implications).collect();
        claims.extend(implied);
        claims
    }

    /// The clause's literal claim, without any that it implies.
    fn literal(&self) -> Claim {
        let mode = match self.tense {
            Tense::Present | Tense::Ongoing => Mode::Holds,
            Tense::Past => Mode::Happened,
            Tense::Former => Mode::Former,
            Tense::Future if self.verb == "be" && !self.subject.is_empty() => Mode::Holds,
            Tense::Future => Mode::Planned,
        };
        let is_displaced = |term: &ClaimTerm| {
            term.link == INSTEAD
                || self.verb == "prefer" && matches!(term.link.as_str(), "over" | "to")
        };
        let (displaced, mut terms): (Vec<ClaimTerm>, Vec<ClaimTerm>) =
            self.terms.iter().cloned().partition(is_displaced);
        let is_start = |term: &ClaimTerm| {
            term.link == "from" && term.kind == TermKind::Day && self.marks.has(Marks::NOW)
        };
        // "As of last week" says that it is new.
        let is_new = terms
            .iter()
            .any(|term| term.link == "since" && term.class == "past");
        terms.retain(|term| term.link != "since" && !is_start(term));
        let displaced = displaced.into_iter().map(|term| term.word).collect();
        let mut claim = Claim {
            voice: self.voice,
            relation: self.verb.clone(),
            terms,
            displaced,
            mode,
            marks: self.marks,
            ..Claim::default()
        };
        if self.verb == "own" {
            claim.relation = "have".into();
        }
        if is_new {
            claim.marks.add(Marks::NOW);
        }
        set_subject(&mut claim, &self.subject);
        claim
    }
}

/// Makes the terms under a preposition the direct object.
pub(super) fn unlink(terms: &mut [ClaimTerm], link: &str) {
    for term in terms.iter_mut().filter(|term| term.link == link) {
        term.link.clear();
    }
}

/// Builds the claim that `relation` holds now, as the result of a change.
fn result_claim(literal: &Claim, relation: &str) -> Claim {
    Claim {
        relation: relation.into(),
        mode: Mode::Holds,
        marks: literal.marks.and(Marks::NOW),
        ..literal.clone()
    }
}

/// Builds the claim that `relation` has the value that follows the preposition `link`.
fn slot_claim(literal: &Claim, relation: &str, link: &str) -> Claim {
    let mut claim = literal.with_relation(relation);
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

fn set_subject(claim: &mut Claim, terms: &[ClaimTerm]) {
    let is_role = |term: &ClaimTerm| meanings::is_role(&term.class);
    let names = terms
        .iter()
        .rev()
        .take_while(|term| term.kind == TermKind::Name && term.link.is_empty())
        .count();
    let (before, name) = terms.split_at(terms.len() - names);
    let role = before
        .last()
        .filter(|term| is_role(term) && !name.is_empty());
    claim.role = role.map(|term| term.word.clone()).unwrap_or_default();
    let subject = if role.is_some() { name } else { terms };
    claim.subject = subject.iter().map(|term| term.word.clone()).collect();
    let head = terms.iter().rfind(|term| term.link.is_empty());
    claim.about = match head.map(|head| head.class.as_str()) {
        None if terms.is_empty() => About::Speaker,
        _ if role.is_some() || before.is_empty() => About::Named,
        _ if terms.iter().any(|term| term.class == "singling") => About::Setting,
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
        && meanings::slot("partner").is_some_and(|slot| {
            claim
                .object()
                .any(|term| slot.nouns.contains(&term.word.as_str()))
        });
    if claim.relation == "partner" || has_partner {
        implied.push(Claim {
            relation: "be".into(),
            terms: vec![ClaimTerm::new("single", TermKind::State, "marriage")],
            marks: claim.marks.and(Marks::NOT),
            ..claim.clone()
        });
    }
    for &(state, denies, relation, object) in IMPLICATIONS {
        let is_in_state = matches!(claim.relation.as_str(), "be" | "occupation")
            && claim.object().any(|term| term.word == state);
        if !is_in_state {
            continue;
        }
        let terms = object
            .split_whitespace()
            .map(|word| ClaimTerm::new(word, TermKind::Word, ""))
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
