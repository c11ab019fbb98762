//! What the hooks and tools of agent hosts need beyond the calls on one space. It is not part of the stable interface.

mod activity;
pub(crate) mod digest;
mod join;
pub(crate) mod personal;
mod phrases;
pub(crate) mod proposal;
mod transcript;

pub use activity::Activity;
pub use digest::{WorkDigest, digests, last_work};
pub use join::{Joined, Section, join};
use serde::{Deserialize, Serialize};

pub use transcript::{
    Allowed, Destination, Origin, Sorter, Source, Spoken, Transcript, read_transcript, users_words,
};

use crate::Message;
use heirloom_language::text::{mask_secrets, wrapper};

/// Part of a conversation with an agent.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Turn {
    /// The conversation.
    pub thread: String,
    /// What was said. Two texts with one id are both kept.
    pub messages: Vec<Message>,
    /// What the agent did. It is there once the agent has answered, and the digest is then brought up to date.
    pub activity: Option<Activity>,
}

/// The text as it would be stored: without private and injected parts, and with secrets masked.
pub fn clean(text: &str) -> String {
    mask_secrets(&wrapper::strip_uncaptured(&text.replace('\0', "")))
        .trim()
        .to_owned()
}

/// Whether a message is only a greeting, thanks or an acknowledgement.
pub fn is_small_talk(text: &str) -> bool {
    heirloom_language::rules::is_small_talk(text)
}
