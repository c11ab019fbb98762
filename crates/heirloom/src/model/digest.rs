//! The digest of a conversation with an agent. It is a note, and each version replaces the last.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Filter, Id, Kind, Memory, Time};

/// The tag of a digest, and the key of its metadata that holds its [`DigestParts`].
pub(crate) const DIGEST_TAG: &str = "digest";

/// The label of the line in a digest that has the host's title of the conversation.
pub const DIGEST_TITLE: &str = "Title";

/// The digest of a conversation that took place elsewhere. It replaces the same person's earlier one.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct WorkDigest {
    /// The conversation.
    pub thread: String,
    /// The request, what was done, and the outcome.
    pub text: String,
    /// The agent that took part.
    pub agent: Option<String>,
    /// When the work last went on. Without it, now.
    pub time: Option<Time>,
}

/// What a digest was made of.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DigestParts {
    /// The messages that it quotes, beginning with the first request. It is forgotten and erased with them.
    pub sources: Vec<Id>,
    /// What the agent did. Its lists `files` and `commands` are empty if it only talked.
    pub activity: Value,
}

impl Filter {
    /// The filter that finds digests.
    pub fn digests() -> Self {
        Self {
            kinds: vec![Kind::Note],
            tags: vec![DIGEST_TAG.into()],
            ..Self::default()
        }
    }
}

impl Memory {
    /// Whether it is the digest of a conversation.
    pub fn is_digest(&self) -> bool {
        self.kind == Kind::Note && self.tags.iter().any(|tag| tag == DIGEST_TAG)
    }

    /// The title in a digest, if its host gave it one.
    pub(crate) fn digest_title(&self) -> Option<&str> {
        self.text
            .lines()
            .find_map(|line| line.strip_prefix(DIGEST_TITLE)?.strip_prefix(": "))
    }

    /// What it was made of, if it is a digest that was made in this store.
    pub fn digest_parts(&self) -> Option<DigestParts> {
        DigestParts::deserialize(self.metadata.get(DIGEST_TAG)?).ok()
    }

    /// Whether it is the digest of a conversation that changed no file and ran no command.
    pub(crate) fn is_only_talk(&self) -> bool {
        self.digest_parts().is_some_and(|parts| {
            parts.activity["files"][0].is_null() && parts.activity["commands"][0].is_null()
        })
    }
}

/// Of some digests, the latest and, if that conversation only talked, also the latest that did something.
pub fn last_work<T>(mut digests: Vec<T>, memory: impl Fn(&T) -> &Memory) -> Vec<T> {
    digests.sort_by_key(|digest| std::cmp::Reverse(memory(digest).time.unix_micros()));
    let mut digests = digests.into_iter();
    let mut kept = Vec::from_iter(digests.next());
    if kept.iter().all(|latest| memory(latest).is_only_talk()) {
        kept.extend(digests.find(|digest| !memory(digest).is_only_talk()));
    }
    kept
}
