//! Sharing through a server. All is stored here first, and what may be shared follows from here.

mod shared;
mod withdrawals;

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use heirloom::{
    Covered, Engine, ErrorCode, Kind, Memory, Message, Remember, Removal, Result, Space, Time,
    WorkDigest, operations,
};
use serde::{Deserialize, Serialize};

use crate::client::{AnySpace, Remote};
use crate::files::{self, StoreFolder};
use crate::project::{PREFIX, Registry, fingerprint};
use crate::queue::Queue;
use crate::scope::PERSONAL_HEADING;
use crate::{Member, Spaces};

/// A person or a model is waiting, and what a silent server misses it gets later.
const TIMEOUT: Duration = Duration::from_secs(10);

/// How much goes to the server. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Sharing {
    /// A project's facts and digests.
    Facts,
    /// Its messages.
    Turns,
    /// The personal space.
    All,
}

impl FromStr for Sharing {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "facts" => Ok(Self::Facts),
            "turns" => Ok(Self::Turns),
            "all" => Ok(Self::All),
            _ => Err("expected facts, turns or all"),
        }
    }
}

#[derive(Clone)]
pub struct Team {
    store: StoreFolder,
    server: Remote,
    sharing: Sharing,
    /// Only projects whose remote is under one of these are shared, if there are any.
    projects: Vec<String>,
    /// Plain commands use the server, so what the user tells them is there.
    pub has_personal_space: bool,
}

/// How far one space has been sent.
#[derive(Serialize, Deserialize)]
struct Sent {
    /// What was said before sharing began stays here.
    since: Time,
    position: i64,
    /// All that is on the server passed the present rule of what may be shared.
    #[serde(default)]
    is_checked: bool,
}

impl Team {
    pub fn new(
        url: &str,
        token: Option<&str>,
        sharing: Sharing,
        store: StoreFolder,
    ) -> Result<Self> {
        Ok(Self {
            store,
            server: Remote::new(url, token)?.with_timeout(Some(TIMEOUT)),
            sharing,
            projects: Vec::new(),
            has_personal_space: sharing == Sharing::All,
        })
    }

    /// Shares only the projects whose remote is under one of these, which are separated by commas.
    pub fn only_projects(&mut self, list: Option<&str>) {
        let starts = list.into_iter().flat_map(|list| list.split(','));
        self.projects = starts
            .map(|start| start.trim().trim_end_matches('/').to_lowercase())
            .collect();
    }

    /// The project's space on the server, unless the project is this user's alone.
    pub fn project(&self, spaces: &Spaces) -> Option<Member> {
        let is_listed = |remote: &str| {
            let is_under = |start: &String| {
                remote
                    .strip_prefix(start)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            };
            self.projects.is_empty() || self.projects.iter().any(is_under)
        };
        let is_path =
            |name: &str| name.starts_with('\\') || std::path::Path::new(name).is_absolute();
        let is_shared = spaces
            .main
            .strip_prefix(PREFIX)
            .is_none_or(|name| !is_path(name) && is_listed(name));
        is_shared.then(|| self.member("The team, on this project", &spaces.main))
    }

    pub fn personal(&self, spaces: &Spaces) -> Option<Member> {
        if !self.has_personal_space {
            return None;
        }
        let name = spaces.personal.as_ref()?;
        let mut personal = self.member(PERSONAL_HEADING, name);
        personal.is_personal = true;
        Some(personal)
    }

    /// Sends what is new. What cannot be sent now is sent after a later turn.
    pub fn share(&self, engine: &Engine, spaces: &Spaces, since: Time) -> Result<()> {
        let mut members = Vec::from_iter(self.project(spaces));
        if self.sharing == Sharing::All {
            members.extend(self.personal(spaces));
        }
        for member in members {
            let file = self.record("sent", member.name());
            let mut sent = files::read_json(&file).ok().flatten().unwrap_or(Sent {
                since,
                position: 0,
                is_checked: true,
            });
            files::write_json(&file, &sent)?;
            let space = engine.space(member.name())?;
            let save = |sent: &Sent| files::write_json(&file, sent);
            let withdrawn = withdrawals::apply_waiting(
                &Queue(self.record("withdrawn", member.name())),
                &member,
            );
            match self
                .check_earlier(&space, &member, &mut sent)
                .and_then(|()| self.send_new(&space, &member, &mut sent, save))
                .and(withdrawn.map(drop))
            {
                // The token decides which projects are shared. If it comes to cover this one, sharing begins then.
                Err(error) if error.code == ErrorCode::Forbidden => std::fs::remove_file(&file)?,
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Makes a change to the copies of these memories, now or after a later turn. The answer is what the user should
    /// know.
    pub fn propagate(
        &self,
        space: &Space,
        memories: &[Covered],
        change: Removal,
    ) -> Result<Vec<String>> {
        let registry = Registry::load();
        let earlier = registry
            .renames_to(space.name())
            .into_iter()
            .map(|rename| rename.from.as_str());
        let mut warnings = Vec::new();
        for name in earlier.chain([space.name()]) {
            let Ok(Some(Sent { since, .. })) = files::read_json(&self.record("sent", name)) else {
                continue;
            };
            let queue = Queue(self.record("withdrawn", name));
            let shared = memories
                .iter()
                .filter(|memory| memory.time.unix_micros() >= since.unix_micros());
            withdrawals::add(&queue, space, shared, change)?;
            match withdrawals::apply_waiting(&queue, &self.member("", name)) {
                Ok(told) => warnings.extend(told),
                Err(error) => warnings.push(format!(
                    "the team's copies stay until a later turn reaches the server: {error}"
                )),
            }
        }
        Ok(warnings)
    }

    fn member(&self, heading: &str, name: &str) -> Member {
        Member::optional(
            heading,
            AnySpace::Remote(self.server.clone(), name.to_owned()),
        )
    }

    /// Where something is kept for one space of this server.
    fn record(&self, what: &str, space: &str) -> PathBuf {
        self.store.join(what).join(fingerprint(
            format!("{} {space}", self.server.origin()).as_bytes(),
        ))
    }

    /// Says whether a memory may be sent, and leaves in its text only what may.
    fn prepare(&self, memory: &mut Memory) -> bool {
        // A copy would outlive its thread or its time.
        if memory.thread_only || memory.expires_at.is_some() {
            return false;
        }
        if self.sharing >= Sharing::Turns {
            return matches!(memory.kind, Kind::Episode | Kind::Fact) || memory.is_digest();
        }
        memory
            .shared_text()
            .map(|text| memory.text = text)
            .is_some()
    }

    fn send_new(
        &self,
        from: &Space,
        to: &Member,
        sent: &mut Sent,
        save: impl Fn(&Sent) -> Result<()>,
    ) -> Result<()> {
        // What was said while the project had another remote belongs to another team.
        let renamed_at = Registry::load()
            .renames_to(from.name())
            .first()
            .map(|rename| rename.time);
        let since = renamed_at.map_or(sent.since, |time| time.max(sent.since));
        let began_since = |memory: &Memory| {
            let first = memory
                .digest_parts()
                .and_then(|parts| parts.sources.first().copied());
            let first = first.and_then(|id| from.show(&heirloom::Show::new(id)).ok());
            first.is_none_or(|first| renamed_at.is_none_or(|time| first.time >= time))
        };
        loop {
            let heirloom::Feed {
                mut memories,
                next: end,
            } = from.stored_after(sent.position, since)?;
            memories.retain_mut(|(_, memory)| began_since(memory) && self.prepare(memory));
            for (position, memory) in memories {
                match send(to, memory) {
                    Err(error)
                        if !matches!(error.code, ErrorCode::InvalidInput | ErrorCode::TooLarge) =>
                    {
                        return Err(error);
                    }
                    _ => sent.position = position,
                }
                save(sent)?;
            }
            if std::mem::replace(&mut sent.position, end) == end {
                return save(sent);
            }
        }
    }

    /// What others will see, in sentences.
    pub fn disclosure(&self) -> Vec<String> {
        let which = match self.projects.as_slice() {
            [] => "that has a git remote".to_owned(),
            starts => format!("under {}", starts.join(" or ")),
        };
        let mut lines = vec![
            format!(
                "Shared through {}, from now on, for each project {which} and that your token covers:",
                self.server.origin()
            ),
            "  the facts that are clearly about the project, and about nobody's private life;".into(),
            "  digests of work that changed files or ran commands: the branch, commits, files and commands, and \
             those sentences of your requests and of the last answer that are about the work."
                .into(),
            "  Your prompts there also go to the server as searches, masked, and are not stored.".into(),
        ];
        lines.push(match self.sharing {
            Sharing::Facts => "Your messages and your personal space stay on this machine.".into(),
            Sharing::Turns => {
                "Every message there is shared too, word for word. Your personal space is not."
                    .into()
            }
            Sharing::All => {
                "Every message there is shared too, word for word, and so is your personal space."
                    .into()
            }
        });
        lines
    }
}

/// Sending a memory twice adds nothing.
fn send(to: &Member, memory: Memory) -> Result<()> {
    match memory.kind {
        Kind::Episode => {
            let mut message = Message::new(memory.text);
            message.id = memory.reference;
            message.thread = memory.thread;
            message.role = memory.role;
            message.time = Some(memory.time);
            message.agent = memory.agent;
            message.source = memory.source;
            to.call::<operations::Record>(&operations::Messages {
                messages: vec![message],
            })
            .map(drop)
        }
        Kind::Fact => {
            let mut fact = Remember::new(memory.text);
            fact.at = Some(memory.time);
            fact.pin = memory.pinned;
            fact.tags = memory.tags;
            fact.thread = memory.thread;
            fact.agent = memory.agent;
            fact.speaker = memory.speaker;
            to.call::<operations::Remember>(&fact).map(drop)
        }
        _ => {
            let thread = memory.thread.unwrap_or_default();
            let time = Some(memory.time);
            to.call::<operations::KeepDigest>(&WorkDigest {
                thread,
                text: memory.text,
                agent: memory.agent,
                time,
            })
            .map(drop)
        }
    }
}
