//! `mcp`: the tools on stdio, with the spaces that hooks use in this folder.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use heirloom::operations::Operation;
use heirloom::{Engine, Error, ErrorCode, Result, Time};
use heirloom_server::mcp::{self, Reach};

use crate::hooks::files::StoreFolder;
use crate::output::Output;
use crate::project::{self, Change, Consent, Homes, Place, Project, Scope, Team};
use crate::settings::Settings;
use crate::target::AnyStore;
use crate::{hooks, session};

/// A model is waiting, so a backlog gets only this much.
const WORK_AFTER_WRITING: Duration = Duration::from_millis(500);

pub fn run(settings: Settings, output: Output) -> Result<()> {
    let folder = std::env::current_dir()?;
    mcp::serve_stdio(Tools {
        settings,
        output,
        folder,
        started: hooks::now(),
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
                    session::options(&self.settings)?,
                )?)
                .clone()),
        }
    }

    /// Desktop applications start their servers in the root folder, which is nobody's project.
    fn homes(&self) -> Homes {
        match self.folder.parent() {
            Some(_) => Homes::of(&self.settings, &self.folder),
            None => Homes {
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
        let Some(team) =
            Team::of(&self.settings)?.filter(|_| refusal(Some(&self.folder)).is_none())
        else {
            return Ok(());
        };
        team.share(
            &engine,
            &self.homes(),
            &StoreFolder::of(&self.settings)?,
            self.started,
        )
    }
}

impl mcp::Local for Tools {
    type Place = Place;

    fn reach(&self) -> Result<Reach<Place>> {
        let (engine, homes, refusal) = (self.engine()?, self.homes(), refusal(Some(&self.folder)));
        if homes.personal.is_some() {
            self.output
                .warn(Project::of(&self.folder).follow_new_remote(&engine).err());
        }
        // What is not to be captured does not leave the machine as a query either.
        let team = Team::of(&self.settings)?.filter(|_| refusal.is_none());
        let scope = Scope::open(&engine, &homes)?.with_team(team.as_ref(), &homes);
        let mut reach = Reach::of(scope.main.clone());
        (reach.personal, reach.others, reach.refusal) =
            (scope.personal.clone(), scope.others.clone(), refusal);
        for name in [&homes.main].into_iter().chain(&homes.personal) {
            let (space, folder) = (engine.space(name)?, self.folder.clone());
            if !space.notebooks()?.is_empty() {
                reach.notebook = Some(Box::new(move |request| {
                    super::notebook::answer(&space, &folder, request)
                }));
                break;
            }
        }
        let (store, settings) = (engine.clone(), self.settings.clone());
        reach.forget_copies = Box::new(move |name, selection| {
            Ok(project::follow(
                &store,
                &settings,
                &store.space(name)?,
                selection,
                Change::Forget,
            )?
            .warnings)
        });
        // Whoever names a space means that one alone.
        if !self.settings.is_space_chosen {
            let store = AnyStore::Local(engine);
            reach.other_projects = Box::new(move || {
                Ok(scope
                    .clone()
                    .with_other_projects(&store)?
                    .others
                    .split_off(scope.others.len()))
            });
        }
        Ok(reach)
    }

    fn after_write(&self, reach: &Reach<Place>) {
        let names: Vec<&str> = [&reach.main]
            .into_iter()
            .chain(&reach.personal)
            .map(Place::name)
            .collect();
        self.output.warn(self.finish_jobs(&names).err());
    }
}

impl mcp::Place for Place {
    fn name(&self) -> &str {
        Place::name(self)
    }

    fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        Place::call::<O>(self, request)
    }
}

/// A model may call `remember` unasked, so it obeys a pause as the hooks do.
pub(super) fn refusal(folder: Option<&Path>) -> Option<Error> {
    match Consent::load() {
        Ok(consent) if consent.allows(folder, Some(hooks::now())) => None,
        Ok(_) => Some(
            Error::new(
                ErrorCode::Forbidden,
                "the user has paused memory, or excluded this folder",
            )
            .with_hint("they can still store it themselves, with `heirloom remember`"),
        ),
        Err(error) => Some(error),
    }
}
