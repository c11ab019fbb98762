//! The agents on this machine as seen from a space, where a hook sees them from a folder. The dashboard uses this.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use heirloom::{Engine, Kind, List, Result, Space};

use crate::client::AnyStore;
use crate::files::StoreFolder;
use crate::hook::thread::Thread;
use crate::hook::turns::{self, TurnReport};
use crate::project::{PREFIX, Registry};
use crate::{Consent, Project, Scope, Spaces, Team, now};

/// How long a person waits for the team's server.
const TEAM_TIMEOUT: Duration = Duration::from_secs(3);

/// The settings that the hooks on this machine run with.
#[derive(Clone)]
pub struct Machine {
    /// The hooks' files, unless this user has no home folder.
    pub store: Option<StoreFolder>,
    /// The name of the personal space.
    pub personal: String,
    pub team: Option<Team>,
    /// The most tokens to give with a prompt.
    pub budget: Option<usize>,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            store: None,
            personal: "default".into(),
            team: None,
            budget: None,
        }
    }
}

/// A turn, with the conversation that it was in.
pub struct RecentTurn {
    pub thread: String,
    pub agent: String,
    pub report: TurnReport,
}

impl Machine {
    /// A project's space is read with the personal one. Any other is read alone.
    pub fn spaces(&self, name: &str) -> Spaces {
        let is_project = name.starts_with(PREFIX) && name != self.personal;
        Spaces {
            main: name.to_owned(),
            personal: is_project.then(|| self.personal.clone()),
        }
    }

    /// The folder in which an agent last worked on the project that has this space.
    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        if !name.starts_with(PREFIX) {
            return None;
        }
        let mut folders = Vec::new();
        for thread in self.threads() {
            if !folders.contains(&thread.folder) {
                folders.push(thread.folder);
            }
        }
        folders.extend(Registry::load().roots().cloned());
        folders
            .into_iter()
            .find(|folder| folder.is_dir() && Project::of(folder).space() == name)
    }

    /// All that a hook reads for this space. While capture is off, hooks ask no server, and neither does this.
    pub fn scope(&self, engine: &Engine, name: &str) -> Result<Scope> {
        let spaces = self.spaces(name);
        let folder = self.folder(name);
        let mut scope = match &folder {
            Some(folder) => Scope::in_folder(engine, &spaces, folder)?,
            None => Scope::open(&AnyStore::Local(engine.clone()), &spaces)?,
        };
        // The personal space by itself is no project, and is not looked for on the server.
        if self.team.is_some()
            && name != self.personal
            && Consent::load()?.allows(folder.as_deref(), Some(now()))
        {
            scope = scope.with_team(self.team.as_ref(), &spaces);
            scope.deadline = Some(Instant::now() + TEAM_TIMEOUT);
        }
        Ok(scope)
    }

    /// The last turns that a space had a part in, the latest first. The personal space has a part in all.
    pub fn turns(&self, space: &Space, limit: usize) -> Result<Vec<RecentTurn>> {
        let threads = self.threads();
        let mut projects = HashMap::new();
        let mut logs = Vec::new();
        for thread in &threads {
            let project: &String = projects
                .entry(&thread.folder)
                .or_insert_with(|| Project::of(&thread.folder).space());
            // With `--space`, hooks store a conversation elsewhere than in its project.
            let home = if project == space.name() || has_messages(space, &thread.id)? {
                space.name()
            } else if space.name() == self.personal {
                project
            } else {
                continue;
            };
            logs.extend(
                thread
                    .turns
                    .iter()
                    .map(|log| (home.to_owned(), thread, log)),
            );
        }
        logs.sort_by_key(|(.., log)| std::cmp::Reverse(log.time.unix_micros()));
        logs.truncate(limit);

        let mut scopes = HashMap::new();
        let mut recent = Vec::new();
        for (home, thread, log) in logs {
            if !scopes.contains_key(&home) {
                scopes.insert(home.clone(), self.scope(space.engine(), &home)?);
            }
            recent.push(RecentTurn {
                thread: thread.id.clone(),
                agent: thread.agent.clone(),
                report: turns::report(&scopes[&home], thread, log)?,
            });
        }
        Ok(recent)
    }

    fn threads(&self) -> Vec<Thread> {
        self.store.as_ref().map(Thread::all).unwrap_or_default()
    }
}

fn has_messages(space: &Space, thread: &str) -> Result<bool> {
    let mut request = List::default();
    request.filter.thread = Some(thread.to_owned());
    request.filter.kinds = vec![Kind::Episode];
    request.all = true;
    request.limit = 1;
    Ok(!space.list(&request)?.memories.is_empty())
}
