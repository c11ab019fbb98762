//! A stored memory, of any kind.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Fact, HiddenPart, Id, Message, Role, Time};

/// The importance of a memory that nobody has rated.
pub(crate) const USUAL_IMPORTANCE: f64 = 0.5;

/// The key in the metadata of a message's earlier version that names the message.
pub(crate) const EDITED_KEY: &str = "earlier_version_of";

/// What sort of thing a memory is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// One message, verbatim.
    Episode,
    /// A short statement, told outright or derived from episodes.
    Fact,
    /// A passage of an indexed file.
    Note,
    /// A scratch memory of one thread.
    Working,
}

/// Whether a memory still holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It holds.
    #[default]
    Current,
    /// A later statement changed or ended it, at `valid_to`.
    Replaced,
    /// It was told as over, or its time ran out.
    Past,
    /// Another statement may contradict it.
    Disputed,
}

/// A stored memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Memory {
    /// Heirloom's id.
    pub id: Id,
    /// What sort of thing it is.
    pub kind: Kind,
    /// The caller's id of the message that it is, or came from.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// Its text, with secrets masked.
    pub text: String,
    /// The conversation.
    pub thread: Option<String>,
    /// Who it came from.
    pub role: Role,
    /// The name of whoever said it.
    pub speaker: Option<String>,
    /// The agent that took part.
    pub agent: Option<String>,
    /// When it was said.
    pub time: Time,
    /// Labels to filter by.
    pub tags: Vec<String>,
    /// Whatever else the caller gave.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Map<String, Value>,
    /// From 0 to 1.
    pub importance: f64,
    /// How vivid it is at the time of reading, from 0 to 1. It is computed, so an export does not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strength: Option<f64>,
    /// Who named `ref`.
    pub source: Option<String>,
    /// Whether it still holds.
    pub status: Status,
    /// When it began to hold: when it was said, unless it names another time.
    pub valid_from: Time,
    /// When it stopped holding, or will.
    pub valid_to: Option<Time>,
    /// It does not fade.
    pub pinned: bool,
    /// It is volunteered only within its own thread.
    pub thread_only: bool,
    /// When its time to live ends.
    pub expires_at: Option<Time>,
    /// When it was hidden, if it is.
    pub forgotten_at: Option<Time>,
    /// The parts of its text that were forgotten. Only a read that shows hidden memories has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<HiddenPart>,
    /// When Heirloom learned it.
    pub recorded_at: Time,
    /// The person whose token wrote it.
    pub author: Option<String>,
    /// "I" in it is the person whose space this is, whoever wrote it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub of_owner: bool,
    /// How often someone asked for it.
    pub recalls: u32,
    /// When someone last asked for it.
    pub last_recalled_at: Option<Time>,
    /// How often it was put in front of a model unasked.
    pub injections: u32,
    /// What was done to it, oldest first.
    pub events: Vec<Event>,
    /// What it has beyond this, if it is a fact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fact: Option<Box<Fact>>,
}

impl Memory {
    /// The message that it was derived from, if it is such a fact.
    pub fn derived_from(&self) -> Option<Id> {
        self.fact.as_ref()?.source()
    }

    /// A hash of its content, which is equal for two records of one message even if their ids differ.
    pub(crate) fn wording(&self) -> Id {
        // A fact is the same fact in any thread.
        let thread = match self.kind {
            Kind::Fact => "",
            _ => self.thread.as_deref().unwrap_or_default(),
        };
        let speaker = self.speaker.as_deref().unwrap_or_default();
        Id::derive(&[
            &self.kind.to_string(),
            thread,
            &self.role.to_string(),
            speaker,
            self.as_said().trim(),
        ])
    }

    pub(crate) fn edits(&self) -> impl Iterator<Item = &Event> {
        let events = self.events.iter();
        events.filter(|event| event.action == Action::Edited)
    }

    /// The message that this is an earlier version of.
    pub(crate) fn edited_into(&self) -> Option<Id> {
        if self.kind != Kind::Episode || self.expires_at.is_none() {
            return None;
        }
        self.named_by(EDITED_KEY)
    }

    pub(crate) fn is_merged(&self) -> bool {
        self.fact
            .as_ref()
            .is_some_and(|fact| fact.merged_into.is_some())
    }

    /// A hash of a message's thread and role.
    pub(crate) fn thread_side(&self) -> Option<Id> {
        if self.kind != Kind::Episode {
            return None;
        }
        let thread = self.thread.as_deref()?;
        Some(Id::derive(&["turn", thread, &self.role.to_string()]))
    }

    /// Whether it is hidden only because it was derived by mistake. That says nothing against its message.
    pub(crate) fn is_withdrawn(&self) -> bool {
        let is_hiding = |action| {
            matches!(
                action,
                Action::Forgotten | Action::Pruned | Action::Withdrawn
            )
        };
        let hiding = self.events.iter().rfind(|event| is_hiding(event.action));
        self.forgotten_at.is_some() && hiding.is_some_and(|event| event.action == Action::Withdrawn)
    }

    /// Whether it is hidden only because it had faded.
    pub(crate) fn is_pruned(&self) -> bool {
        let hiding = self
            .events
            .iter()
            .rfind(|event| matches!(event.action, Action::Forgotten | Action::Pruned));
        self.forgotten_at.is_some() && hiding.is_some_and(|event| event.action == Action::Pruned)
    }

    /// A memory that was said at `time`, with the usual values in its other fields.
    pub fn new(id: Id, kind: Kind, text: String, time: Time, recorded_at: Time) -> Self {
        Self {
            id,
            kind,
            reference: None,
            text,
            thread: None,
            role: Role::User,
            speaker: None,
            agent: None,
            time,
            tags: Vec::new(),
            metadata: Map::new(),
            importance: USUAL_IMPORTANCE,
            strength: None,
            source: None,
            status: Status::Current,
            valid_from: time,
            valid_to: None,
            pinned: false,
            thread_only: false,
            expires_at: None,
            forgotten_at: None,
            hidden: Vec::new(),
            recorded_at,
            author: None,
            of_owner: false,
            recalls: 0,
            last_recalled_at: None,
            injections: 0,
            events: Vec::new(),
            fact: None,
        }
    }

    /// A message without a time was said when it was recorded.
    pub fn of_message(id: Id, kind: Kind, message: Message, recorded_at: Time) -> Self {
        let Message {
            text,
            id: reference,
            thread,
            role,
            speaker,
            agent,
            time,
            tags,
            metadata,
            importance,
            source,
        } = message;
        Self {
            reference,
            thread,
            role,
            speaker,
            agent,
            tags,
            metadata,
            source,
            importance: importance.unwrap_or(USUAL_IMPORTANCE),
            ..Self::new(id, kind, text, time.unwrap_or(recorded_at), recorded_at)
        }
    }

    /// A fact that was said where, when and by whom this was.
    pub(crate) fn derived_fact(&self, id: Id, text: String, recorded_at: Time) -> Self {
        Self {
            reference: self.reference.clone(),
            thread: self.thread.clone(),
            speaker: self.speaker.clone(),
            agent: self.agent.clone(),
            author: self.author.clone(),
            of_owner: self.of_owner,
            ..Self::new(id, Kind::Fact, text, self.time, recorded_at)
        }
    }

    /// The store keeps the status that a memory ends with. This gives the one that it has at `moment`.
    pub fn seen_at(mut self, moment: Time) -> Self {
        let is_over =
            |end: Option<Time>| end.is_some_and(|end| end.unix_micros() <= moment.unix_micros());
        let ends_later = self.valid_to.is_some() && !is_over(self.valid_to);
        self.status = match self.status {
            Status::Replaced if !ends_later => Status::Replaced,
            _ if is_over(self.expires_at) || is_over(self.valid_to) => Status::Past,
            Status::Replaced | Status::Past if ends_later => Status::Current,
            status => status,
        };
        self
    }
}

/// Something that was done to a memory.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub at: Time,
    /// What.
    pub action: Action,
    /// The person whose token did it.
    pub by: Option<String>,
}

/// What can be done to a memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Hidden on request.
    Forgotten,
    /// Brought back.
    Restored,
    /// Hidden because it had faded.
    Pruned,
    /// Brought back by undoing a prune.
    Unpruned,
    /// Kept from fading.
    Pinned,
    /// Left to fade again.
    Unpinned,
    /// The user ruled on how it bears on another fact.
    Reviewed,
    /// The LLM ruled on a pair that was in dispute.
    Judged,
    /// Pushed out of its thread's working memory by newer items.
    Displaced,
    /// Hidden because its message was edited, or a better reader found no such fact in it.
    Withdrawn,
    /// Brought back because a later reader found it again.
    Reinstated,
    /// The message was sent again with another text. Its history has the earlier one.
    Edited,
    /// Some of its words were erased. This alone cannot be undone.
    PartlyErased,
}
