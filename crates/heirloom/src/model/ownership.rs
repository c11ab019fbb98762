//! Whether a space is one person's or a team's, and what the names of tokens and spaces say about that.

use super::Memory;

/// Agents name a project's space with this prefix.
const PROJECT_PREFIX: &str = "project:";
/// `user:dana` and `users/dana` are named after `dana`.
const USER_PREFIXES: [&str; 4] = ["users", "user", "person", "u"];
/// A token with one of these words in its name is a program's.
const SERVICE_WORDS: [&str; 8] = [
    "api", "backend", "frontend", "gateway", "server", "service", "svc", "worker",
];
/// These count only as a whole name, since `ben-agent` speaks for Ben.
const SERVICE_NAMES: [&str; 5] = ["agent", "app", "assistant", "bot", "web"];

/// Who a space belongs to. The first four are inferred, and change as tokens come to use the space.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Ownership {
    /// No token has written to it.
    Unknown,
    /// Only this person's tokens write to it or name it.
    Single(String),
    /// Services write to it, and at most one person's tokens write to it or name it.
    Served(Option<String>),
    /// Several people use it.
    Shared,
    /// It is this person's, whoever else uses it.
    Owned(String),
    /// It was declared a team's.
    Team,
}

impl Ownership {
    /// Infers it from the names of all who write to a space or hold a token for it.
    pub fn infer(space: &str, mut names: Vec<String>) -> Self {
        let has_service = names.iter().any(|name| is_service(name));
        names.retain(|name| !is_service(name));
        names.sort();
        names.dedup();
        if names.len() > 1 || space.starts_with(PROJECT_PREFIX) {
            return Self::Shared;
        }
        match names.pop() {
            person if has_service => Self::Served(person),
            Some(person) => Self::Single(person),
            None => Self::Unknown,
        }
    }

    /// Whether a write with this person's token leaves it as it is.
    pub fn expects(&self, writer: &str) -> bool {
        match self {
            Self::Unknown => false,
            Self::Single(person) => person == writer,
            Self::Served(person) => person.as_deref() == Some(writer) || is_service(writer),
            Self::Shared | Self::Owned(_) | Self::Team => true,
        }
    }

    pub fn is_personal(&self) -> bool {
        matches!(self, Self::Single(_) | Self::Served(_) | Self::Owned(_))
    }

    pub fn person(&self) -> Option<&str> {
        match self {
            Self::Single(person) | Self::Owned(person) => Some(person),
            Self::Served(person) => person.as_deref(),
            Self::Unknown | Self::Shared | Self::Team => None,
        }
    }

    pub fn is_owner(&self, name: &str) -> bool {
        self.person()
            .is_some_and(|person| person.eq_ignore_ascii_case(name))
    }

    /// Sets `of_owner`. While the ownership is unknown, a restored memory keeps what its export says.
    pub fn attribute(&self, memory: &mut Memory) {
        if *self == Self::Unknown {
            return;
        }
        memory.of_owner = match &memory.speaker {
            Some(speaker) => self.is_owner(speaker),
            None => self.is_personal() && memory.author.is_some(),
        };
    }
}

fn is_service(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    // An address such as `dana@server.example` is a person's.
    !name.contains('@')
        && (SERVICE_NAMES.contains(&name.as_str())
            || words.any(|word| SERVICE_WORDS.contains(&word)))
}

/// Whether a space has a person's name, alone or after a prefix such as `user:`.
pub(crate) fn is_named_after(space: &str, person: &str) -> bool {
    let space = space.to_lowercase();
    let Some(prefix) = space.strip_suffix(&person.to_lowercase()) else {
        return false;
    };
    let is_user_prefix = prefix
        .strip_suffix([':', '/', '-', '_', '.'])
        .is_some_and(|word| USER_PREFIXES.contains(&word));
    (prefix.is_empty() || is_user_prefix) && !space.starts_with(PROJECT_PREFIX)
}
