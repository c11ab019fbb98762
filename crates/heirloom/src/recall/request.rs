//! What recall is asked, and what it answers.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::spelled_as_in_json;
use crate::{Filter, Id, Kind, Memory, Role, Status, Time};

/// Which signals recall uses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Words, meaning and all else.
    #[default]
    Hybrid,
    /// No embedding model.
    Keyword,
    /// Meaning alone.
    Vector,
    /// Hybrid, fused with sub-queries that the LLM writes.
    Agentic,
}

spelled_as_in_json!(Method: "method");

/// A search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recall {
    /// Any text. It has no syntax.
    pub query: String,
    /// The most hits to return.
    #[serde(default = "usual_k")]
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 1000, default = 10))]
    pub k: usize,
    /// Which signals to use.
    #[serde(default)]
    pub method: Method,
    /// Which memories to search.
    #[serde(default)]
    pub filter: Filter,
    /// Answers as things stood at this time.
    pub as_of: Option<Time>,
    /// Also finds what was replaced or has expired.
    #[serde(default)]
    pub history: bool,
    /// Reads without reinforcing.
    #[serde(default)]
    pub peek: bool,
    /// Says why each hit ranks where it does.
    #[serde(default)]
    pub explain: bool,
}

fn usual_k() -> usize {
    10
}

impl Recall {
    /// A hybrid search for ten hits.
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            k: usual_k(),
            method: Method::default(),
            filter: Filter::default(),
            as_of: None,
            history: false,
            peek: false,
            explain: false,
        }
    }
}

/// What a search found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Recalled {
    /// Best first.
    pub hits: Vec<Hit>,
    /// The method that was used: `keyword` if no model could help.
    pub method: Method,
    /// Why the search may be worse than usual.
    pub warnings: Vec<String>,
}

/// A memory that was found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Hit {
    /// The memory's id.
    pub id: Id,
    /// The caller's id of the message that it is, or came from.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its text or, of a long one, the passage that matched.
    pub text: String,
    /// The name of whoever said it.
    pub speaker: Option<String>,
    /// When it was said.
    pub time: Time,
    /// How well it fits, from 0 to 1. It never rises down the list.
    pub score: f64,
    /// Whether it still holds.
    pub status: Status,
    /// It states a fact of low confidence.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncertain: bool,
    /// In a block: it is the user's own standing instruction, and is presented as such.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rule: bool,
    /// In a block: the question or request that it answers, as shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// In a block: the assistant's answer to it, as shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// In a block: why it was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Who it came from.
    pub role: Role,
    /// The conversation.
    pub thread: Option<String>,
    /// The agent that took part.
    pub agent: Option<String>,
    /// Its labels.
    pub tags: Vec<String>,
    /// Whatever else the caller gave.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Map<String, Value>,
    /// On request, what its rank is made of, the largest part first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<Contribution>,
    /// Its cosine with the query, if a model compared them.
    #[serde(skip)]
    pub cosine: Option<f32>,
    /// Whether it has enough of the query's rare words to share its subject. A small space cannot tell.
    #[serde(skip)]
    pub(crate) shares_subject: Option<bool>,
}

impl Hit {
    /// Why it should not be taken as it stands, in a word: its status, or `uncertain`.
    pub fn caveat(&self) -> Option<String> {
        match self.status {
            Status::Current => self.uncertain.then(|| "uncertain".into()),
            status => Some(status.to_string()),
        }
    }

    /// For a note, where it is: `path:3-9`, or `path, page 2`.
    pub fn location(&self) -> Option<String> {
        if self.kind != Kind::Note {
            return None;
        }
        crate::model::note_location(&self.metadata)
    }

    /// The file that it is in, or who said it.
    pub(crate) fn origin(&self) -> String {
        let name = self.location().or_else(|| self.speaker.clone());
        name.unwrap_or_else(|| self.role.to_string())
    }

    pub(crate) fn new(memory: Memory, text: String, score: f64) -> Self {
        let Memory {
            id,
            reference,
            kind,
            speaker,
            time,
            status,
            role,
            thread,
            agent,
            tags,
            metadata,
            ..
        } = memory;
        let explanation = Vec::new();
        Self {
            id,
            reference,
            kind,
            text,
            speaker,
            time,
            score,
            status,
            uncertain: false,
            rule: false,
            question: None,
            answer: None,
            reason: None,
            role,
            thread,
            agent,
            tags,
            metadata,
            explanation,
            cosine: None,
            shares_subject: None,
        }
    }
}

impl From<Memory> for Hit {
    /// A memory that no search found, whole.
    fn from(memory: Memory) -> Self {
        let uncertain = memory.fact.as_ref().is_some_and(|fact| fact.is_uncertain());
        let text = memory.text.clone();
        Self {
            uncertain,
            rule: memory.is_own_rule(),
            ..Self::new(memory, text, 1.0)
        }
    }
}

/// One signal's part in a hit's rank.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Contribution {
    /// The signal, in words. The set of signals changes between versions.
    pub feature: String,
    /// How strong it is for this hit.
    pub value: f64,
    /// What a unit of it adds to the rank.
    pub weight: f64,
    /// If it is the hit's own share of a signal that also covers the messages around it, the name of that signal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counted_as: Option<String>,
}
