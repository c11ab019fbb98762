//! Whether a space is one person's or a team's, and what the names of tokens and spaces say about that.

use super::Memory;

/// Agents name a project's space with this prefix.
const PROJECT_PREFIX: &str = "project:";
/// `user:dana` and `users/dana` are named after `dana`.
const USER_PREFIXES: [&str; 4] = ["users", "user", "person", "u"];
const SEPARATORS: [char; 5] = [':', '/', '-', '_', '.'];
/// A shorter run of letters and digits, such as `sprint12`, may be a name that people chose.
const SHORTEST_RANDOM_ID: usize = 16;
/// A token with one of these words in its name is a program's, whatever its spaces are called.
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
    /// Services write to it or its name marks it as a user's, and at most one person's tokens write to it or name it.
    Served(Option<String>),
    /// Several people use it.
    Shared,
    /// It is this person's, whoever else uses it.
    Owned(String),
    /// It was declared a team's.
    Team,
}

/// The holder of a token who writes to a space, or whose token names it.
#[derive(Clone, Copy)]
pub(crate) struct Participant<'a> {
    pub name: &'a str,
    /// They reach the space through a token for all spaces.
    pub has_all_spaces: bool,
}

impl Participant<'_> {
    /// Whether they write for the space's user, and not about themselves.
    ///
    /// A service and a team's admin have the same token and make the same calls. What differs is the space: a program
    /// names one after its user's id, and people name theirs in words.
    fn is_service_in(self, space: &str) -> bool {
        self.has_all_spaces && is_user_id(space) || is_named_as_service(self.name)
    }
}

impl Ownership {
    /// Infers it from all who write to a space or hold a token for it.
    pub fn infer(space: &str, participants: &[Participant]) -> Self {
        let has_service = participants.iter().any(|it| it.is_service_in(space));
        let people = participants.iter().filter(|it| !it.is_service_in(space));
        let mut names: Vec<&str> = people.map(|it| it.name).collect();
        names.sort_unstable();
        names.dedup();
        if names.len() > 1 || space.starts_with(PROJECT_PREFIX) {
            return Self::Shared;
        }
        match names.pop().map(str::to_owned) {
            person if has_service => Self::Served(person),
            // Its service may write in process, with no token.
            Some(person) if is_marked_as_users(space) => Self::Served(Some(person)),
            Some(person) => Self::Single(person),
            None => Self::Unknown,
        }
    }

    /// Whether a write with this token leaves it as it is.
    pub fn expects(&self, space: &str, writer: Participant) -> bool {
        match self {
            Self::Unknown => false,
            Self::Single(person) => person == writer.name,
            Self::Served(person) => {
                person.as_deref() == Some(writer.name) || writer.is_service_in(space)
            }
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

fn is_named_as_service(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    // An address such as `dana@server.example` is a person's.
    !name.contains('@')
        && (SERVICE_NAMES.contains(&name.as_str())
            || words.any(|word| SERVICE_WORDS.contains(&word)))
}

/// Whether a space's name is a user's id: it is marked as one, or is a number, a UUID or a random string.
pub(crate) fn is_user_id(space: &str) -> bool {
    // Some identity providers put their name first, as in `auth0|5f7c8ec7`.
    let id = space.rsplit('|').next().unwrap_or_default();
    is_marked_as_users(space) || is_generated(id) || uuid::Uuid::try_parse(id).is_ok()
}

/// Whether a space's name says that it is one user's: `u42`, `user:dana` or an email address.
fn is_marked_as_users(space: &str) -> bool {
    let space = space.to_lowercase();
    let has_user_prefix = USER_PREFIXES.iter().any(|prefix| {
        let rest = space.strip_prefix(prefix).unwrap_or_default();
        // `user-research` is no id, but `user-7` and `user_2kxq` are.
        let is_numbered = rest.strip_prefix(SEPARATORS).is_some_and(|id| {
            let first_part = id.split(SEPARATORS).next().unwrap_or_default();
            first_part.contains(|char: char| char.is_ascii_digit())
        });
        rest.starts_with([':', '/']) || is_numbered || is_generated(rest)
    });
    let is_address = space.split_once('@').is_some_and(|(user, host)| {
        !user.is_empty() && !user.contains([':', '/']) && host.contains('.')
    });
    has_user_prefix || is_address
}

/// Whether this is a number in base 10 or 16, or a long run of letters and digits.
fn is_generated(id: &str) -> bool {
    let is_number = id.bytes().all(|byte| byte.is_ascii_digit());
    let is_hex = id.len() >= 4 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    // A word with a number at its end, such as `platformroadmap2026`, is not random.
    let has_inner_digit = id
        .trim_end_matches(|char: char| char.is_ascii_digit())
        .contains(|char: char| char.is_ascii_digit());
    let is_random = id.len() >= SHORTEST_RANDOM_ID
        && has_inner_digit
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
    id.contains(|char: char| char.is_ascii_digit()) && (is_number || is_hex || is_random)
}

/// Whether a space has a person's name, alone or after a prefix such as `user:`.
pub(crate) fn is_named_after(space: &str, person: &str) -> bool {
    let space = space.to_lowercase();
    let Some(prefix) = space.strip_suffix(&person.to_lowercase()) else {
        return false;
    };
    let is_user_prefix = prefix
        .strip_suffix(SEPARATORS)
        .is_some_and(|word| USER_PREFIXES.contains(&word));
    (prefix.is_empty() || is_user_prefix) && !space.starts_with(PROJECT_PREFIX)
}
