//! `mcp`: the tools on stdio, with the spaces that hooks use in this folder.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use heirloom::{Engine, Result, Time};
use heirloom_agents::client::AnyStore;
use heirloom_agents::hook::thread::Thread;
use heirloom_agents::{Consent, Member, Scope, Spaces, now};
use heirloom_server::mcp::{self, Workspace};

use crate::output::Output;
use crate::session;
use crate::settings::Settings;

/// A model is waiting, so a backlog gets only this much.
const WORK_AFTER_WRITING: Duration = Duration::from_millis(500);

pub fn run(settings: Settings, output: Output) -> Result<()> {
    let folder = std::env::current_dir()?;
    mcp::serve_stdio(Tools {
        settings,
        output,
        folder,
        started: now(),
        engine: Mutex::default(),
    })
}

struct Tools {
    settings: Settings,
    output: Output,
    folder: PathBuf,
    started: Time,
    engine: Mutex<Option<Engine>>,
}

impl Tools {
    fn engine(&self) -> Result<Engine> {
        let mut opened = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        match opened.clone() {
            Some(engine) => Ok(engine),
            None => Ok(opened
                .insert(Engine::open(
                    self.settings.db()?,
                    session::options_for_commands(&self.settings)?,
                )?)
                .clone()),
        }
    }

    /// Desktop applications start their servers in the root folder, which is nobody's project.
    fn spaces(&self) -> Spaces {
        match self.folder.parent() {
            Some(_) => self.settings.spaces(&self.folder),
            None => Spaces {
                main: self.settings.space().to_owned(),
                personal: None,
            },
        }
    }

    fn finish_jobs(&self, names: &[&str]) -> Result<()> {
        let engine = self.engine()?;
        for name in names {
            self.output
                .warn(engine.space(name)?.work(WORK_AFTER_WRITING)?.warnings);
        }
        match self.settings.team()? {
            Some(team) if Consent::check(Some(&self.folder)).is_ok() => {
                team.share(&engine, &self.spaces(), self.started)
            }
            _ => Ok(()),
        }
    }
}

impl mcp::Local for Tools {
    fn workspace(&self) -> Result<Workspace> {
        let engine = self.engine()?;
        let spaces = self.spaces();
        let refusal = Consent::check(Some(&self.folder)).err();
        // What is not to be captured does not leave the machine as a query either.
        let team = if refusal.is_none() {
            self.settings.team()?
        } else {
            None
        };
        let store = AnyStore::Local(engine.clone());
        let mut workspace = Workspace::of(
            Scope::in_folder(&engine, &spaces, &self.folder)?.with_team(team.as_ref(), &spaces),
        );
        workspace.refusal = refusal;
        // Whoever names a space means that one alone.
        if !self.settings.is_space_chosen {
            workspace.other_projects = Some(store);
        }
        for name in spaces.names() {
            let space = engine.space(name)?;
            let folder = self.folder.clone();
            if !space.notebooks()?.is_empty() {
                workspace.notebook = Some(Box::new(move |request| {
                    super::notebook::answer(&space, &folder, request)
                }));
                break;
            }
        }
        if let Ok(store) = self.settings.store_folder() {
            workspace.private_words = Box::new(move || Thread::private_words_in_use(&store));
        }
        Ok(workspace)
    }

    fn after_write(&self, workspace: &Workspace) {
        let names: Vec<&str> = workspace.scope.own().map(Member::name).collect();
        self.output.warn(self.finish_jobs(&names).err());
    }
}
