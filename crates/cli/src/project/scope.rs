//! The spaces that an agent at work in a folder reads and writes.

use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Instant;

use heirloom::operations::{self, Operation};
use heirloom::{
    BlockOptions, Context, Engine, Error, ErrorCode, Hit, List, Packed, Recall, Recalled, Result,
    Section, Show,
};
use serde::{Deserialize, Serialize};

use super::{Project, Team};
use crate::remote::Remote;
use crate::settings::Settings;
use crate::target::{AnySpace, AnyStore};

/// The names of the spaces for a folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Homes {
    /// Where what is said goes: the project's space, or the one that was asked for.
    pub main: String,
    /// The space that plain `remember` and `recall` use. There is none beside a space that was asked for.
    pub personal: Option<String>,
}

impl Homes {
    pub fn of(settings: &Settings, folder: &Path) -> Self {
        if settings.is_space_chosen {
            return Self {
                main: settings.space().to_owned(),
                personal: None,
            };
        }
        Self {
            main: Project::of(folder).space(),
            personal: Some(settings.space().to_owned()),
        }
    }
}

/// One space of a scope.
#[derive(Clone)]
pub struct Place {
    /// What a model is told of where its memories are from.
    pub heading: String,
    pub is_personal: bool,
    space: AnySpace,
    /// For a space that the user's token may not cover: what the server said when it was first asked.
    admission: Option<Arc<OnceLock<Result<()>>>>,
}

impl Place {
    pub fn new(heading: &str, space: AnySpace) -> Self {
        Self {
            heading: heading.to_owned(),
            is_personal: false,
            space,
            admission: None,
        }
    }

    /// The server learns only the space's name until it has shown that the token covers it.
    pub(super) fn on_server(heading: &str, server: &Remote, name: &str) -> Self {
        Self {
            admission: Some(Arc::default()),
            ..Self::new(heading, AnySpace::Remote(server.clone(), name.to_owned()))
        }
    }

    pub(super) fn personal(self) -> Self {
        Self {
            is_personal: true,
            ..self
        }
    }

    pub fn name(&self) -> &str {
        self.space.name()
    }

    pub fn is_on_server(&self) -> bool {
        matches!(self.space, AnySpace::Remote(..))
    }

    pub fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        if let Some(admission) = &self.admission {
            let mut one = List::default();
            one.limit = 1;
            admission
                .get_or_init(|| self.space.call::<operations::List>(&one).map(drop))
                .clone()?;
        }
        self.space.call::<O>(request)
    }

    /// Starts a call on a thread of its own. The answer waits for it, but not past `until`.
    fn ask<T: Send + 'static, Ask: FnOnce(&Self) -> Result<T> + Send + 'static>(
        &self,
        until: Instant,
        ask: Ask,
    ) -> impl FnOnce() -> Result<T> + use<T, Ask> {
        let (sender, answer) = mpsc::channel();
        let place = self.clone();
        std::thread::spawn(move || sender.send(ask(&place)).is_ok());
        let source = if self.is_on_server() {
            "the team's server"
        } else {
            "the store"
        };
        move || {
            let late = Error::new(ErrorCode::Busy, format!("{source} did not answer in time"));
            let wait = until.saturating_duration_since(Instant::now());
            answer.recv_timeout(wait).unwrap_or(Err(late))
        }
    }

    /// A project that the token does not cover is simply not shared.
    fn is_fault(&self, error: &Error) -> bool {
        self.admission.is_none() || error.code != ErrorCode::Forbidden
    }
}

/// Spaces that are read together.
#[derive(Clone)]
pub struct Scope {
    pub main: Place,
    pub personal: Option<Place>,
    /// Any more that are only read.
    pub others: Vec<Place>,
}

/// What the spaces of a scope answered. One that fails does not silence the others.
pub struct Gathered<T> {
    pub found: T,
    pub faults: Vec<Error>,
}

/// The hits of several spaces, best first.
#[derive(Default, Serialize)]
pub struct Found {
    pub hits: Vec<Located>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Located {
    pub space: String,
    #[serde(flatten)]
    pub hit: Hit,
}

impl Scope {
    pub fn of(main: Place) -> Self {
        Self {
            main,
            personal: None,
            others: Vec::new(),
        }
    }

    pub fn open(engine: &Engine, homes: &Homes) -> Result<Self> {
        let place = |heading, name| {
            Ok::<_, Error>(Place::new(heading, AnySpace::Local(engine.space(name)?)))
        };
        let Some(personal) = &homes.personal else {
            return Ok(Self::of(place("", &homes.main)?));
        };
        let personal = Some(place("The user, in all projects", personal)?.personal());
        Ok(Self {
            personal,
            ..Self::of(place("This project", &homes.main)?)
        })
    }

    /// Also reads what is shared through the team's server.
    pub fn with_team(mut self, team: Option<&Team>, homes: &Homes) -> Self {
        self.others.extend(
            team.into_iter()
                .flat_map(|team| team.project(homes).into_iter().chain(team.personal(homes))),
        );
        self
    }

    /// Also reads every other project in the store.
    pub fn with_other_projects(mut self, store: &AnyStore) -> Result<Self> {
        for space in store.spaces()? {
            if space.name.starts_with(super::PREFIX)
                && self.places().all(|place| place.name() != space.name)
            {
                self.others
                    .push(Place::new(&space.name, store.space(&space.name)?));
            }
        }
        Ok(self)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        [&self.main]
            .into_iter()
            .chain(&self.personal)
            .chain(&self.others)
    }

    /// The first place that has the memory with this id.
    pub fn holding(&self, id: &str) -> Result<&Place> {
        for place in self.places() {
            match place.call::<operations::Show>(&Show::new(id)) {
                Err(error) if error.code == ErrorCode::NotFound || !place.is_fault(&error) => {}
                shown => return shown.map(|_| place),
            }
        }
        let names: Vec<String> = self
            .places()
            .map(|place| format!("`{}`", place.name()))
            .collect();
        Err(Error::new(
            ErrorCode::NotFound,
            format!("there is no memory {id} in {}", names.join(" or ")),
        ))
    }

    /// The best hits of all places.
    pub fn recall(&self, request: &Recall) -> Gathered<Found> {
        let (mut found, mut faults) = (Found::default(), Vec::new());
        for place in self.places() {
            match place.call::<operations::Recall>(request) {
                Ok(Recalled { hits, warnings, .. }) => {
                    found.hits.extend(hits.into_iter().map(|hit| Located {
                        space: place.name().to_owned(),
                        hit,
                    }));
                    found.warnings.extend(warnings);
                }
                Err(error) => faults.extend(place.is_fault(&error).then_some(error)),
            }
        }
        found
            .hits
            .sort_by(|one, other| other.hit.score.total_cmp(&one.hit.score));
        found.hits.truncate(request.k);
        found.warnings.dedup();
        Gathered { found, faults }
    }

    /// One block from all places. Its sections are numbered as `places` gives them.
    pub fn context(
        &self,
        request: &Context,
        options: BlockOptions,
        until: Instant,
    ) -> Result<Gathered<Packed>> {
        let faults = std::cell::RefCell::new(Vec::new());
        let sections = self.places().map(|place| {
            if let AnySpace::Local(space) = &place.space {
                return Section::search(&place.heading, space);
            }
            let request = request.clone();
            let answer = place.ask(until, move |place| {
                place.call::<operations::Context>(&request)
            });
            Section::found(&place.heading, || match answer() {
                Ok(block) => block.hits,
                Err(error) => {
                    faults
                        .borrow_mut()
                        .extend(place.is_fault(&error).then_some(error));
                    Vec::new()
                }
            })
        });
        let found = request.across(sections.collect(), options)?;
        Ok(Gathered {
            found,
            faults: faults.take(),
        })
    }

    /// Asks all places at once. One that has not answered in time is left behind.
    pub fn ask_all<T: Send + 'static>(
        &self,
        until: Instant,
        ask: impl Fn(&Place) -> Result<T> + Clone + Send + 'static,
    ) -> Gathered<Vec<Option<T>>> {
        let answers: Vec<_> = self
            .places()
            .map(|place| place.ask(until, ask.clone()))
            .collect();
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for (place, answer) in self.places().zip(answers) {
            found.push(
                answer()
                    .map_err(|error| faults.extend(place.is_fault(&error).then_some(error)))
                    .ok(),
            );
        }
        Gathered { found, faults }
    }
}
