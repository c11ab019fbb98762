//! Reading several spaces as one. Hooks, MCP tools, the OpenClaw plugin and the commands all do it here.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Instant;

use heirloom::operations::{self, Operation};
use heirloom::{
    Access, BlockOptions, Context, Engine, Error, ErrorCode, Hit, List, Memory, Method, Packed,
    Page, Profile, Recall, Result, Section, Show,
};
use serde::Serialize;

use crate::client::{AnySpace, AnyStore};
use crate::project::{PREFIX, is_empty};
use crate::{Project, Spaces, Team};

pub(crate) const PERSONAL_HEADING: &str = "The user, in all projects";

/// One space of a scope.
#[derive(Clone)]
pub struct Member {
    /// What a model is told of where its memories are from.
    pub heading: String,
    pub is_personal: bool,
    /// A call that needs more than this fails.
    pub access: Access,
    pub space: AnySpace,
    /// For a space that the user's token may not cover: what the server said when it was first asked.
    admission: Option<Arc<OnceLock<Result<()>>>>,
}

impl Member {
    pub fn new(heading: &str, space: AnySpace) -> Self {
        Self {
            heading: heading.to_owned(),
            is_personal: false,
            access: Access::Admin,
            space,
            admission: None,
        }
    }

    /// A space that is left out if the token does not cover it. Until that is known, the server learns only its name.
    pub fn optional(heading: &str, space: AnySpace) -> Self {
        let is_remote = matches!(space, AnySpace::Remote(..));
        Self {
            admission: is_remote.then(Arc::default),
            ..Self::new(heading, space)
        }
    }

    pub fn name(&self) -> &str {
        self.space.name()
    }

    pub fn is_on_server(&self) -> bool {
        matches!(self.space, AnySpace::Remote(..))
    }

    pub fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        if O::ACCESS > self.access {
            return Err(Error::new(
                ErrorCode::Internal,
                format!("this tool may not call `{}`", O::PATH),
            ));
        }
        if let Some(admission) = &self.admission {
            let mut one = List::default();
            one.limit = 1;
            admission
                .get_or_init(|| self.space.call::<operations::List>(&one).map(drop))
                .clone()?;
        }
        self.space.call::<O>(request)
    }

    /// Every page of a list.
    pub fn list_all(&self, mut request: List) -> Result<Vec<Memory>> {
        let mut memories = Vec::new();
        loop {
            let page = self.call::<operations::List>(&request)?;
            memories.extend(page.memories);
            request.cursor = page.next;
            if request.cursor.is_none() {
                return Ok(memories);
            }
        }
    }

    /// Whether an error only says that this space has nothing for the caller.
    fn is_absence(&self, error: &Error) -> bool {
        error.code == ErrorCode::NotFound
            || error.code == ErrorCode::Forbidden && self.admission.is_some()
    }
}

/// Spaces that are read together.
#[derive(Clone)]
pub struct Scope {
    /// Where new facts go.
    pub main: Member,
    /// Where those go that hold everywhere.
    pub personal: Option<Member>,
    /// Any more that are only read.
    pub others: Vec<Member>,
    /// A server that has not answered by then is left out.
    pub deadline: Option<Instant>,
}

/// What the spaces of a scope answered. One that fails does not silence the others.
pub struct Answers<'a, T> {
    pub found: Vec<(&'a Member, T)>,
    pub warnings: Vec<String>,
}

/// The hits of several spaces, best first.
#[derive(Serialize)]
pub struct Found {
    pub hits: Vec<Located>,
    /// The method that the first space used.
    pub method: Method,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Located {
    pub space: String,
    #[serde(flatten)]
    pub hit: Hit,
}

impl Scope {
    pub fn of(main: Member) -> Self {
        Self {
            main,
            personal: None,
            others: Vec::new(),
            deadline: None,
        }
    }

    pub fn open(store: &AnyStore, spaces: &Spaces) -> Result<Self> {
        let mut scope = Self::of(Member::new("", store.space(&spaces.main)?));
        if let Some(name) = &spaces.personal {
            let mut personal = Member::optional(PERSONAL_HEADING, store.space(name)?);
            personal.is_personal = true;
            scope.personal = Some(personal);
            scope.main.heading = "This project".into();
        }
        Ok(scope)
    }

    /// The spaces of an agent at work in a folder, once its project has caught up with a move or a new remote.
    pub fn in_folder(engine: &Engine, spaces: &Spaces, folder: &Path) -> Result<Self> {
        let store = AnyStore::Local(engine.clone());
        let mut scope = Self::open(&store, spaces)?;
        if spaces.personal.is_none() {
            return Ok(scope);
        }
        let project = Project::of(folder);
        // A store that is busy must not cost the answer. The earlier space is then read as a related one.
        let _ = Project::visit(folder).and_then(|()| project.adopt_earlier_spaces(engine));
        for name in project.related_spaces() {
            if !is_empty(engine, &name)? {
                let heading = format!("This project, as {}", name.trim_start_matches(PREFIX));
                scope
                    .others
                    .push(Member::new(&heading, store.space(&name)?));
            }
        }
        Ok(scope)
    }

    /// Also reads what is shared through the team's server.
    pub fn with_team(mut self, team: Option<&Team>, spaces: &Spaces) -> Self {
        if let Some(team) = team {
            self.others.extend(team.project(spaces));
            self.others.extend(team.personal(spaces));
        }
        self
    }

    /// Also reads every other project in the store.
    pub fn with_other_projects(mut self, store: &AnyStore) -> Result<Self> {
        for space in store.spaces()? {
            if space.name.starts_with(PREFIX)
                && self.members().all(|member| member.name() != space.name)
            {
                self.others
                    .push(Member::new(&space.name, store.space(&space.name)?));
            }
        }
        Ok(self)
    }

    /// The main and the personal space.
    pub fn own(&self) -> impl Iterator<Item = &Member> {
        [&self.main].into_iter().chain(&self.personal)
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.own().chain(&self.others)
    }

    /// Makes one call on every space. It is an error if none answers.
    pub fn call<O: Operation<Request: Clone>>(
        &self,
        request: &O::Request,
    ) -> Result<Answers<'_, O::Reply>> {
        let request = request.clone();
        self.ask_all(move |member| member.call::<O>(&request))
    }

    /// The same, for several calls.
    pub fn ask_all<T: Send + 'static>(
        &self,
        ask: impl FnOnce(&Member) -> Result<T> + Clone + Send + 'static,
    ) -> Result<Answers<'_, T>> {
        let started: Vec<_> = self
            .members()
            .map(|member| (member, self.start(member, ask.clone())))
            .collect();
        let mut found = Vec::new();
        let mut absences = Vec::new();
        let mut faults = Vec::new();
        for (member, answer) in started {
            match answer() {
                Ok(reply) => found.push((member, reply)),
                Err(error) if member.is_absence(&error) => absences.push(error),
                Err(error) => faults.push(error),
            }
        }
        if found.is_empty()
            && let Some(error) = faults.first().or(absences.first())
        {
            return Err(error.clone());
        }
        let warnings = faults.iter().map(Error::to_string).collect();
        Ok(Answers { found, warnings })
    }

    /// The spaces that have the memory with this id, each with that memory. There is at least one.
    pub fn holding(&self, id: &str) -> Result<Vec<(&Member, Memory)>> {
        match self.call::<operations::Show>(&Show::new(id)) {
            Err(error) if error.code == ErrorCode::NotFound && self.members().count() > 1 => {
                let names: Vec<String> = self
                    .members()
                    .map(|member| format!("`{}`", member.name()))
                    .collect();
                let message = format!("there is no memory {id} in {}", names.join(" or "));
                Err(Error::new(ErrorCode::NotFound, message)
                    .with_hint("take the id from `recall`; another project's memories are reached from that project"))
            }
            answers => {
                let found = answers?.found.into_iter();
                Ok(found
                    .map(|(member, memory)| (member, memory.without_hidden()))
                    .collect())
            }
        }
    }

    /// The best hits of all spaces.
    pub fn recall(&self, request: &Recall) -> Result<Found> {
        let Answers {
            found,
            mut warnings,
        } = self.call::<operations::Recall>(request)?;
        let method = found
            .first()
            .map_or(request.method, |(_, recalled)| recalled.method);
        let mut hits = Vec::new();
        // A team's server has copies of what was shared from here, under other ids. The originals come first.
        let mut originals = HashSet::new();
        for (member, recalled) in found {
            warnings.extend(recalled.warnings);
            for hit in recalled.hits {
                let said = (
                    member.name(),
                    hit.time.unix_micros(),
                    hit.speaker.clone(),
                    hit.text.clone(),
                );
                if originals.insert(said) || member.admission.is_none() {
                    hits.push(Located {
                        space: member.name().to_owned(),
                        hit,
                    });
                }
            }
        }
        hits.sort_by(|one, other| other.hit.score.total_cmp(&one.hit.score));
        hits.truncate(request.k);
        warnings.dedup();
        Ok(Found {
            hits,
            method,
            warnings,
        })
    }

    /// A page of the memories of all spaces. With several spaces, its cursor joins one for each.
    pub fn list(&self, request: &List) -> Result<Page> {
        let members: Vec<&Member> = self.members().collect();
        if members.len() == 1 {
            return self.main.call::<operations::List>(request);
        }
        // An empty part is the start of a space, and `end` its end.
        let joined = request.cursor.as_deref().unwrap_or_default();
        let mut cursors: Vec<String> = joined.split(',').map(str::to_owned).collect();
        cursors.resize(members.len(), String::new());
        let page_of = |member: &Member, cursor: &str, limit: usize| {
            let mut request = request.clone();
            request.cursor = (!cursor.is_empty()).then(|| cursor.to_owned());
            request.limit = limit;
            member.call::<operations::List>(&request)
        };
        let mut page = page_of(&self.main, "", request.limit)?;
        let mut merged = Vec::new();
        for (index, cursor) in cursors
            .iter_mut()
            .enumerate()
            .filter(|(_, cursor)| *cursor != "end")
        {
            let memories = page_of(members[index], cursor, request.limit)?.memories;
            if memories.is_empty() {
                *cursor = "end".into();
            }
            merged.extend(memories.into_iter().map(|memory| (index, memory)));
        }
        merged.sort_by_key(|(_, memory)| std::cmp::Reverse(memory.time.unix_micros()));
        merged.truncate(request.limit);
        for (index, cursor) in cursors.iter_mut().enumerate() {
            let taken = merged.iter().filter(|(from, _)| *from == index).count();
            if taken > 0 {
                *cursor = page_of(members[index], cursor, taken)?
                    .next
                    .unwrap_or("end".into());
            }
        }
        page.memories = merged.into_iter().map(|(_, memory)| memory).collect();
        page.next = cursors
            .iter()
            .any(|cursor| cursor != "end")
            .then(|| cursors.join(","));
        Ok(page)
    }

    /// The facts of each space's profile. What two spaces both say is there once.
    pub fn profile(&self, request: &Profile) -> Result<Answers<'_, Vec<Memory>>> {
        let Answers { found, warnings } = self.call::<operations::Profile>(request)?;
        let mut said = HashSet::new();
        let found = found.into_iter().map(|(member, mut profile)| {
            profile.facts.retain(|fact| said.insert(fact.text.clone()));
            (member, profile.facts)
        });
        Ok(Answers {
            found: found.collect(),
            warnings,
        })
    }

    /// One block of what bears on a prompt. It has a section for each member, after those in `leading`.
    ///
    /// It comes with the errors of the servers that were left out.
    pub fn context(
        &self,
        request: &Context,
        leading: Vec<Section>,
        options: BlockOptions,
    ) -> Result<(Packed, Vec<Error>)> {
        let faults = RefCell::new(Vec::new());
        let mut sections = leading;
        for member in self.members() {
            if let AnySpace::Local(space) = &member.space {
                sections.push(Section::search(&member.heading, space));
                continue;
            }
            let request = request.clone();
            let answer = self.start(member, move |member| {
                member.call::<operations::Context>(&request)
            });
            sections.push(Section::found(&member.heading, || match answer() {
                Ok(block) => block.hits,
                Err(error) => {
                    if !member.is_absence(&error) {
                        faults.borrow_mut().push(error);
                    }
                    Vec::new()
                }
            }));
        }
        let packed = request.across(sections, options)?;
        Ok((packed, faults.take()))
    }

    /// Under a deadline a server is asked at once, on a thread of its own. Any other call is made when it is awaited.
    fn start<'a, T: Send + 'static>(
        &self,
        member: &'a Member,
        ask: impl FnOnce(&Member) -> Result<T> + Send + 'static,
    ) -> Box<dyn FnOnce() -> Result<T> + 'a> {
        let (Some(deadline), true) = (self.deadline, member.is_on_server()) else {
            return Box::new(move || ask(member));
        };
        let (sender, answer) = mpsc::channel();
        let member = member.clone();
        std::thread::spawn(move || sender.send(ask(&member)).is_ok());
        Box::new(move || {
            let late = Error::new(ErrorCode::Busy, "the team's server did not answer in time");
            let wait = deadline.saturating_duration_since(Instant::now());
            answer.recv_timeout(wait).unwrap_or(Err(late))
        })
    }
}
