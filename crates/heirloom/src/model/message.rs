//! A message as a caller hands it in.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Time;

/// Who a message came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A person. Only their words become facts about them.
    #[default]
    User,
    /// The model.
    Assistant,
    /// The host's instructions to the model.
    System,
    /// The output of a tool, such as a fetched page.
    Tool,
}

/// One message to record. Only the text is required.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Message {
    /// What was said.
    pub text: String,
    /// The caller's own id, unique within the thread. It comes back as `ref`.
    pub id: Option<String>,
    /// The conversation.
    pub thread: Option<String>,
    /// Who it came from.
    #[serde(default)]
    pub role: Role,
    /// The name of whoever said it.
    pub speaker: Option<String>,
    /// The agent that took part.
    pub agent: Option<String>,
    /// When it was said. Without it, the time of recording.
    pub time: Option<Time>,
    /// Labels to filter by.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Anything else. It is kept and returned, not searched.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Map<String, Value>,
    /// From 0 to 1.
    #[cfg_attr(feature = "openapi", schema(minimum = 0, maximum = 1))]
    pub importance: Option<f64>,
    /// Who named the ids, such as `hook`. Sources that give one message different ids store it once.
    pub source: Option<String>,
}

impl Message {
    /// A user's message with nothing but its text.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}
