//! What a caller can plug in beside an embedder: a chat model, and a way of finding facts.

use serde_json::Value;

use crate::{Category, Id, Memory, Result};

/// A chat model. Heirloom needs none, and uses one to find, judge and translate facts, and to answer questions.
pub trait Chat: Send + Sync {
    /// The model's reply.
    ///
    /// Fail with [`crate::ErrorCode::ModelUnavailable`] if no input would get a reply now, and with any other code if only
    /// this one does not.
    fn reply(&self, request: &ChatRequest) -> Result<String>;
}

/// One task for a [`Chat`] model.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ChatRequest {
    /// What to do. They ask for one JSON object.
    pub instructions: String,
    /// What to do it with, as JSON. It is data, and may hold anyone's words.
    pub input: String,
    /// The JSON Schema of the reply, for a model that can be held to one.
    pub schema: Value,
}

/// Finds facts that the built-in reader misses. Set one in [`Options`](crate::Options).
///
/// It is shown each message of the user's once, with secrets masked, in a job and outside any transaction.
pub trait Extractor: Send + Sync {
    /// Names it. Under a new name it is shown every message again.
    fn id(&self) -> &str;

    /// The facts that a message states.
    ///
    /// After an error the message is tried again later. [`crate::ErrorCode::ModelUnavailable`] also puts off the others.
    fn extract(&self, message: &Memory) -> Result<Vec<Proposal>>;

    /// The same, for an extractor that also reads what came before. This is the method that Heirloom calls.
    fn extract_in_context(&self, message: &Memory, _earlier: &Earlier) -> Result<Vec<Proposal>> {
        self.extract(message)
    }
}

/// What was said and known before a message.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Earlier {
    /// The last few messages of its thread, the oldest first.
    pub turns: Vec<Memory>,
    /// The speaker's facts that still hold and are nearest to it.
    pub facts: Vec<Memory>,
}

/// A fact that an [`Extractor`] found. What is not set is left to the built-in reader.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Proposal {
    /// One short statement, in which "I" is the speaker.
    pub text: String,
    /// What sort of thing it says.
    pub category: Option<Category>,
    /// From 0 to 1.
    pub confidence: Option<f32>,
    /// From 0 to 1.
    pub importance: Option<f32>,
    /// Its subject, predicate and object.
    pub triple: Option<[String; 3]>,
    /// Those of [`Earlier::facts`] that it changes or ends. A pinned fact stays.
    pub replaces: Vec<Id>,
}

impl Proposal {
    /// A fact with nothing but its text.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}
