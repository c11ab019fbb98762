//! The subjects that a statement bears on, or that a request touches.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// In the order of the heads' outputs and of the bits in a store, so a new topic goes at the end.
#[rustfmt::skip]
pub const TOPICS: [&str; 45] = [
    "food", "drink", "medicine", "mind", "exercise", "sport", "travel", "transport", "local", "outing", "home",
    "garden", "pets", "kids", "people", "faith", "money", "shopping", "clothes", "beauty", "career", "study", "books",
    "screen", "music", "games", "crafts", "gadgets", "schedule", "writing", "replies",
    "deps", "git", "tests", "build", "deploy", "database", "api", "ui", "code", "docs", "security", "logging", "files",
    "design",
];

const SOFTWARE_TOPICS: usize = 14;
const REPLIES: &str = "replies";

/// A set of topics. In JSON it is a list of their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Topics(u64);

impl Topics {
    /// Every topic.
    pub const ALL: Self = Self(u64::MAX >> (64 - TOPICS.len()));
    /// The topics of work on software, which are the last in the list.
    pub const SOFTWARE: Self =
        Self(u64::MAX >> (64 - SOFTWARE_TOPICS) << (TOPICS.len() - SOFTWARE_TOPICS));

    /// Whether any of them is one of work on software.
    pub fn has_software(self) -> bool {
        self.0 & Self::SOFTWARE.0 != 0
    }

    /// The topics with these places in [`TOPICS`].
    pub(super) fn of_indexes(indexes: impl Iterator<Item = usize>) -> Self {
        Self(indexes.fold(0, |bits, index| bits | 1 << index))
    }

    pub(super) fn indexes(self) -> impl Iterator<Item = usize> {
        (0..TOPICS.len()).filter(move |index| self.0 & 1 << index != 0)
    }

    fn of_names<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self::of_indexes(names.filter_map(|name| TOPICS.iter().position(|topic| *topic == name)))
    }

    /// These topics, and the one of this name.
    pub fn and(self, name: &str) -> Self {
        Self(self.0 | Self::of_names([name].into_iter()).0)
    }

    /// These topics, and that of how to answer, which every request touches.
    pub fn and_replies(self) -> Self {
        self.and(REPLIES)
    }

    /// Whether the topic of this name is one of software. Within one project nearly every prompt touches several of those.
    pub fn is_of_software(name: &str) -> bool {
        Self::SOFTWARE.contains(name)
    }

    /// Whether these are the topics of a rule on how to answer, which bears on every request.
    pub fn governs_every_reply(self) -> bool {
        self.names().eq([REPLIES])
    }

    /// Their names.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.indexes().map(|index| TOPICS[index])
    }

    /// Whether the topic of this name is among them.
    pub fn contains(self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// One bit for each topic.
    pub fn bits(self) -> i64 {
        self.0.cast_signed()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }
}

impl Serialize for Topics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names().collect::<Vec<_>>())
    }
}

impl<'de> Deserialize<'de> for Topics {
    /// A name from a later release is left out, since it only helps to choose what is shown.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = Vec::<String>::deserialize(deserializer)?;
        Ok(Self::of_names(names.iter().map(String::as_str)))
    }
}
