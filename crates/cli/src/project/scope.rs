//! The spaces that an agent at work in a folder reads and writes.

use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

use heirloom::agents::{Joined, Section, join};
use heirloom::operations::{self, Operation};
use heirloom::{Context, Engine, Error, ErrorCode, Hit, Recall, Result, Show, Space};
use serde::{Deserialize, Serialize};

use super::Project;
use crate::settings::Settings;

/// With no hit this good left, the others only shared a word with one that was left out.
const LEAST_BEST_SCORE: f64 = 0.35;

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
            return Self { main: settings.space().to_owned(), personal: None };
        }
        Self { main: Project::of(folder).space(), personal: Some(settings.space().to_owned()) }
    }
}

/// One space of a scope.
#[derive(Clone)]
pub struct Place {
    /// What a model is told of where its memories are from.
    pub heading: String,
    space: Space,
}

impl Place {
    pub fn new(heading: &str, space: Space) -> Self {
        Self { heading: heading.to_owned(), space }
    }

    pub fn name(&self) -> &str {
        self.space.name()
    }

    pub fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        O::run(&self.space, request)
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

impl Scope {
    pub fn open(engine: &Engine, homes: &Homes) -> Result<Self> {
        let personal = homes.personal.as_deref().map(|name| engine.space(name)).transpose()?;
        Ok(Self {
            main: Place::new(if personal.is_some() { "This project" } else { "" }, engine.space(&homes.main)?),
            personal: personal.map(|space| Place::new("The user, in all projects", space)),
            others: Vec::new(),
        })
    }

    /// Also reads every other project in the store.
    pub fn with_other_projects(mut self, engine: &Engine) -> Result<Self> {
        for space in engine.spaces()? {
            if space.name.starts_with(super::PREFIX) && self.places().all(|place| place.name() != space.name) {
                self.others.push(Place::new(&space.name, engine.space(&space.name)?));
            }
        }
        Ok(self)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        [&self.main].into_iter().chain(&self.personal).chain(&self.others)
    }

    /// The first place that has the memory with this id.
    pub fn holding(&self, id: &str) -> Result<&Place> {
        for place in self.places() {
            match place.call::<operations::Show>(&Show::new(id)) {
                Err(error) if error.code == ErrorCode::NotFound => {}
                shown => return shown.map(|_| place),
            }
        }
        let names: Vec<String> = self.places().map(|place| format!("`{}`", place.name())).collect();
        Err(Error::new(ErrorCode::NotFound, format!("there is no memory {id} in {}", names.join(" or "))))
    }

    /// The best hits of all places, each with the name of its space.
    pub fn recall(&self, request: &Recall) -> Gathered<Vec<(String, Hit)>> {
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for place in self.places() {
            match place.call::<operations::Recall>(request) {
                Ok(recalled) => found.extend(recalled.hits.into_iter().map(|hit| (place.name().to_owned(), hit))),
                Err(error) => faults.push(error),
            }
        }
        found.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
        found.truncate(request.k);
        Gathered { found, faults }
    }

    /// One block from all places, of the hits that are `wanted`. Its sections are numbered as `places` gives them.
    pub fn context(&self, request: &Context, until: Instant, wanted: impl Fn(&Hit) -> bool) -> Gathered<Joined> {
        let asked = request.clone();
        let Gathered { found: blocks, faults } =
            self.ask_all(until, move |place| place.call::<operations::Context>(&asked));
        let (mut sections, mut warnings) = (Vec::new(), Vec::new());
        for (place, block) in self.places().zip(blocks) {
            let mut block = block.unwrap_or_default();
            block.hits.retain(&wanted);
            if block.hits.iter().all(|hit| hit.score < LEAST_BEST_SCORE) {
                block.hits.clear();
            }
            sections.push(Section { heading: place.heading.clone(), hits: block.hits });
            warnings.extend(block.warnings);
        }
        let mut found = join(sections, request.budget);
        warnings.dedup();
        found.block.warnings = warnings;
        Gathered { found, faults }
    }

    /// Asks all places at once. One that has not answered in time is left behind.
    pub fn ask_all<T: Send + 'static>(
        &self,
        until: Instant,
        ask: impl Fn(&Place) -> Result<T> + Clone + Send + 'static,
    ) -> Gathered<Vec<Option<T>>> {
        let start = |place: &Place| {
            let ((sender, answer), place, ask) = (mpsc::channel(), place.clone(), ask.clone());
            std::thread::spawn(move || sender.send(ask(&place)).is_ok());
            answer
        };
        let answers: Vec<_> = self.places().map(start).collect();
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for (place, answer) in self.places().zip(answers) {
            let late = |_| Err(Error::new(ErrorCode::Busy, format!("`{}` did not answer in time", place.name())));
            let answer = answer.recv_timeout(until.saturating_duration_since(Instant::now())).unwrap_or_else(late);
            found.push(answer.map_err(|error| faults.push(error)).ok());
        }
        Gathered { found, faults }
    }
}
