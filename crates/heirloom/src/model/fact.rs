//! What a fact has beyond other memories.

use heirloom_language::reader::{Scope, Topics};
use serde::{Deserialize, Serialize};

use super::{Category, Id, Time};

/// Under this confidence a fact is shown with a caveat.
const CERTAIN: f64 = 0.6;

/// What a fact has beyond other memories.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Fact {
    /// What sort of thing it says.
    pub category: Category,
    /// The subjects of the requests that it bears on, such as `food` or `git`. The names may change.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub topics: Topics,
    /// Whether it is about the person or the project.
    pub scope: Scope,
    /// It tells of health, money, faith or the like, so it is given only where a request needs it.
    pub sensitive: bool,
    /// It may say that something has changed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub announces_change: bool,
    /// For a short answer, the question with which its text begins. Those words are not the speaker's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// From 0 to 1.
    pub confidence: f64,
    /// How it came to be a fact.
    pub origin: Origin,
    /// Its words as they were said, if its text is a translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// The feeling that it was said with.
    pub emotion: Option<Emotion>,
    /// Who or what it is about, where known.
    pub subject: Option<String>,
    /// What it says of the subject, where known.
    pub predicate: Option<String>,
    /// The value, where known.
    pub object: Option<String>,
    /// If it was told as a relation, what it does to the edge from its subject to its object.
    pub edge: Option<super::EdgeChange>,
    /// The start of the day that a plan, an appointment or a deadline names.
    pub due: Option<Time>,
    /// It holds until it is replaced, and does not fade: who someone is, their health, their rules and the like.
    pub enduring: bool,
    /// The first twenty messages that state it, beginning with the one that it came from.
    pub sources: Vec<Id>,
    /// How often it was said again.
    pub repeats: u32,
    /// When it was last said again.
    pub repeated_at: Option<Time>,
    /// The later fact that changed or ended it.
    pub replaced_by: Option<Id>,
    /// When it was ended by a fact that has since been erased or moved away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_at: Option<Time>,
    /// It is forgotten, and what it replaces stays replaced.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub still_replaces: bool,
    /// The earlier fact that it repeats. Only that one is listed and found.
    pub merged_into: Option<Id>,
    /// The facts that may contradict it.
    pub disputed_with: Vec<Id>,
}

impl Fact {
    /// Whether it should be shown with a caveat.
    pub fn is_uncertain(&self) -> bool {
        self.confidence < CERTAIN
    }

    /// The message that it was derived from.
    pub(crate) fn source(&self) -> Option<Id> {
        if self.origin == Origin::Told {
            return None;
        }
        self.sources.first().copied()
    }
}

/// How something came to be a fact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// Someone told it outright.
    #[default]
    Told,
    /// The reader found it in a message.
    Extracted,
    /// An extractor found it in a message.
    Proposed,
    /// It is a whole message that is important, is often recalled or asks to be remembered.
    Promoted,
    /// The assistant proposed it, and the user accepted.
    Accepted,
}

super::spelled_as_in_json!(Origin: "origin");

/// The feeling that something was said with.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Emotion {
    /// Such as `joy` or `frustration`.
    pub name: String,
    /// From 0 to 1.
    pub intensity: f64,
}

/// What some work did to a space's facts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Learned {
    /// How many statements were found in messages.
    pub extracted: u64,
    /// How many whole messages became facts.
    pub promoted: u64,
    /// How many facts turned out to repeat others.
    pub merged: u64,
    /// How many were changed or ended by later ones.
    pub replaced: u64,
    /// How many came into dispute.
    pub disputed: u64,
}

impl std::ops::AddAssign for Learned {
    fn add_assign(&mut self, more: Self) {
        self.extracted += more.extracted;
        self.promoted += more.promoted;
        self.merged += more.merged;
        self.replaced += more.replaced;
        self.disputed += more.disputed;
    }
}
