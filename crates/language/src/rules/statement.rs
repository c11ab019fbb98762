//! What goes into the rules, and what comes out.

use super::Claims;
use crate::reader::{Scope, Topics};
use crate::{Category, Time};

/// Something that a person said.
#[derive(Clone, Copy, Debug)]
pub struct Utterance<'a> {
    pub text: &'a str,
    /// Who "I" is. All utterances without a speaker are one person's.
    pub speaker: Option<&'a str>,
    pub time: Time,
}

/// One fact, as the rules and the reader understand it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    /// In the speaker's own words, so "I" stays "I".
    pub text: String,
    /// For a short answer, the question with which `text` begins.
    pub question: Option<String>,
    pub category: Category,
    pub topics: Topics,
    pub scope: Scope,
    pub sensitive: bool,
    /// It may say that something has changed, so it is worth comparing with earlier statements.
    pub announces_change: bool,
    /// From 0 to 1. Under 0.6 the speaker hedged.
    pub confidence: f32,
    /// From 0 to 1.
    pub importance: f32,
    pub emotion: Option<Emotion>,
    pub subject: Option<String>,
    pub predicate: Option<String>,
    pub object: Option<String>,
    /// When it happened or began, if it says so. Never after it was said.
    pub holds_from: Option<Time>,
    /// When it runs out by itself: the end of a stated duration, or of a plan's date.
    pub holds_until: Option<Time>,
    /// The start of the coming day that a plan, an appointment or a deadline names.
    pub due: Option<Time>,
    /// "I used to row": no longer so when it was said.
    pub told_as_over: bool,
    /// "For now": it lasts as long as its thread.
    pub thread_only: bool,
    /// It holds until it is replaced, and does not fade.
    pub enduring: bool,
    pub relations: Vec<Relation>,
    /// All that `keys` and `compare` read.
    pub claims: Claims,
}

impl From<Claims> for Statement {
    /// Enough of a stored statement to compare it.
    fn from(claims: Claims) -> Self {
        Self {
            claims,
            ..Self::default()
        }
    }
}

/// The feeling that a statement was made with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emotion {
    /// One of joy, excitement, pride, love, gratitude, calm, curiosity, focus, satisfaction, frustration, warning,
    /// danger, suspicion, sadness and fear.
    pub name: &'static str,
    /// From 0 to 1.
    pub intensity: f32,
}

/// An edge for the entity graph. "I" is the speaker's name, or "user" without one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    pub subject: String,
    /// In snake case: `lives_in`, `works_at`, `is_in`, `sister`.
    pub predicate: String,
    pub object: String,
    /// The subject has one such object at a time.
    pub single_valued: bool,
}

/// What a later statement does to an earlier one. The reasons quote neither, so they may outlive an erased text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Both hold.
    Unrelated,
    /// The later one adds nothing.
    Duplicate(&'static str),
    /// The later one says the same and more. Nothing is retired.
    Refinement(&'static str),
    /// The later one gives the same thing another value, and retires the earlier.
    Update(&'static str),
    /// The later one denies or ends the earlier, and retires it.
    Replacement(&'static str),
    /// Both stay, and the pair goes to review.
    Unsure(&'static str),
}

impl Verdict {
    /// Whether the earlier statement no longer holds.
    pub fn retires(self) -> bool {
        matches!(self, Self::Update(_) | Self::Replacement(_))
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Unrelated => "they are about different things",
            Self::Duplicate(reason)
            | Self::Refinement(reason)
            | Self::Update(reason)
            | Self::Replacement(reason)
            | Self::Unsure(reason) => reason,
        }
    }
}
