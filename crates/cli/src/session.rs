//! What a command works with: the settings, the store and the output.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use heirloom::operations::Operation;
use heirloom::{Engine, Error, ErrorCode, Options, Result, Space, Worked};
use heirloom_agents::client::{AnySpace, AnyStore, Remote};
use heirloom_agents::copies::Copies;
use heirloom_agents::project::is_empty;
use heirloom_agents::{Member, Router, Scope};

use crate::embedder::Model;
use crate::output::Output;
use crate::progress::Progress;
use crate::settings::Settings;

/// How long one stretch of work runs before the progress is shown again.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// An import of transcripts that leaves more jobs than this does not wait for them.
const SHORT_BACKLOG: u64 = 2_000;
/// It then gives this much to the latest messages.
const WORK_ON_BACKLOG: Duration = Duration::from_millis(500);
/// How often a server is asked how far its workers are.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A server that finishes no job for this long is not waited for.
const LONGEST_STALL: Duration = Duration::from_secs(30);

pub struct Session {
    pub output: Output,
    pub engine: AnyStore,
    pub space: AnySpace,
}

impl Session {
    pub fn open(settings: &Settings, output: Output) -> Result<Self> {
        let engine = match &settings.server {
            Some(url) => AnyStore::Remote(Remote::new(url, settings.token.as_deref())?),
            None => AnyStore::Local(Engine::open(
                settings.db()?,
                options_for_commands(settings)?,
            )?),
        };
        Ok(Self {
            output,
            space: engine.space(settings.space())?,
            engine,
        })
    }

    pub fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        self.space.call::<O>(request)
    }

    /// The spaces that a reading command looks in: inside a repository those that an agent reads, or else one.
    pub fn scope(&self, settings: &Settings) -> Result<Scope> {
        let here = Path::new(".");
        if let AnyStore::Local(engine) = &self.engine
            && !settings.is_space_chosen
        {
            let scope = Scope::in_folder(engine, &settings.spaces(here), here)?;
            if !scope.others.is_empty() || !is_empty(engine, scope.main.name())? {
                return Ok(scope);
            }
        }
        Ok(Scope::of(Member::new("", self.space.clone())))
    }

    /// This session on the space of that scope which has the memory with an id, if any has.
    pub fn holding(mut self, settings: &Settings, id: Option<&String>) -> Result<Self> {
        let scope = self.scope(settings)?;
        if let Some(id) = id
            && scope.personal.is_some()
            && let Ok(holders) = scope.holding(id)
        {
            self.space = holders[0].0.space.clone();
        }
        Ok(self)
    }

    /// For a command that needs the store itself.
    pub fn local(&self, command: &str) -> Result<(&Engine, &Space)> {
        match (&self.engine, &self.space) {
            (AnyStore::Local(engine), AnySpace::Local(space)) => Ok((engine, space)),
            _ => Err(not_through_a_server(command)),
        }
    }

    /// With no daemon, commands do the jobs in passing. That never fails the command.
    pub fn run_jobs_within(&self, budget: Duration) -> Vec<String> {
        let AnySpace::Local(space) = &self.space else {
            return Vec::new();
        };
        space.work(budget).map_or_else(
            |error| vec![format!("jobs are waiting: {error}")],
            |worked| worked.warnings,
        )
    }

    /// Does all due jobs, showing progress.
    pub fn work_with_progress(&self) -> Result<Worked> {
        match &self.space {
            AnySpace::Local(space) => {
                let progress = Progress::new("Working", Some(space.jobs()?.pending_jobs));
                run_jobs(space, Space::work_with_llm, progress)
            }
            _ => self.wait_for_server(),
        }
    }

    /// Finishes an import of agents' transcripts, or as much of a large one as search and rules need.
    ///
    /// Returns how many jobs it has left for later.
    pub fn settle_until_usable(&self, router: &Router) -> Result<u64> {
        let mut names = router.spaces();
        names.insert(self.space.name().to_owned());
        let mut spaces = Vec::new();
        for name in names {
            if let AnySpace::Local(space) = self.engine.space(&name)? {
                spaces.push(space);
            }
        }
        let pending = || {
            spaces
                .iter()
                .map(|space| Ok(space.jobs()?.pending_jobs))
                .sum::<Result<u64>>()
        };
        if router.threads.is_empty() || pending()? <= SHORT_BACKLOG {
            return self.settle(router).map(|()| 0);
        }
        self.find_facts_and_digest(router)?;
        for space in &spaces {
            space.work(WORK_ON_BACKLOG / spaces.len() as u32)?;
        }
        pending()
    }

    /// Finishes an import of transcripts, in each space that it reached.
    pub fn settle(&self, router: &Router) -> Result<()> {
        if !router.threads.is_empty() {
            self.find_facts_and_digest(router)?;
        }
        router.settle(&self.engine, self.space.name(), |space| self.work_in(space))
    }

    /// The facts come first, since a digest lists its conversation's decisions.
    fn find_facts_and_digest(&self, router: &Router) -> Result<()> {
        let find_facts = |space: &AnySpace| {
            if let AnySpace::Local(space) = space {
                let progress = Progress::new("Finding facts", None);
                let worked = run_jobs(space, Space::work_on_facts, progress)?;
                self.output.warn(worked.warnings);
            }
            Ok(())
        };
        router.settle(&self.engine, self.space.name(), find_facts)?;
        find_facts(&self.space)?;
        router.make_digests(&self.space)
    }

    /// Does all due jobs of another space.
    pub fn work_in(&self, space: &AnySpace) -> Result<()> {
        let session = Self {
            space: space.clone(),
            engine: self.engine.clone(),
            ..*self
        };
        self.output.warn(session.work_with_progress()?.warnings);
        Ok(())
    }

    /// Others may go on writing, so this waits only for as many jobs as there are now.
    fn wait_for_server(&self) -> Result<Worked> {
        let mut jobs = self.space.jobs()?;
        let total = jobs.pending_jobs;
        let mut done = 0;
        let mut last_change = Instant::now();
        let mut progress = Progress::new("Working", Some(total));
        while done < total && jobs.failing_jobs.is_empty() && last_change.elapsed() < LONGEST_STALL
        {
            std::thread::sleep(POLL_INTERVAL);
            let before = std::mem::replace(&mut jobs, self.space.jobs()?).pending_jobs;
            if jobs.pending_jobs < before {
                done = done + before - jobs.pending_jobs;
                last_change = Instant::now();
            }
            progress.set(done);
        }
        let failing = jobs
            .failing_jobs
            .iter()
            .map(|some| format!("the server cannot {}: {}", some.kind, some.cause));
        let mut worked = Worked::default();
        worked.done = done;
        worked.warnings = failing.collect();
        Ok(worked)
    }
}

/// Calls `work` until nothing is left, or all that is left fails.
fn run_jobs(
    space: &Space,
    work: fn(&Space, Duration) -> Result<Worked>,
    mut progress: Progress,
) -> Result<Worked> {
    let mut total = Worked::default();
    loop {
        let worked = work(space, PROGRESS_INTERVAL)?;
        let is_stuck = worked.done == 0 && worked.failed > 0;
        total += worked;
        progress.set(total.done);
        if !total.more || is_stuck {
            return Ok(total);
        }
    }
}

/// What the user is told of the jobs that an import has left.
pub fn backlog_notice(jobs: u64) -> Option<String> {
    (jobs > 0).then(|| {
        format!(
            "Search and rules work now. {jobs} jobs are left, so older messages are found by keyword only for now. \
             Hooks do them, the latest first, or `heirloom sleep` does them all."
        )
    })
}

pub fn not_through_a_server(command: &str) -> Error {
    Error::new(
        ErrorCode::InvalidInput,
        format!("`{command}` does not work through a server"),
    )
    .with_hint("run it with --db, where the server's store can be reached")
}

/// For a process during whose life hooks go on capturing. Its removals cover what still waits to be stored.
pub fn options_for_commands(settings: &Settings) -> Result<Options> {
    let mut options = options(settings)?;
    let own = settings.clone();
    options.removal_hook = Some(Arc::new(Copies {
        catch_up: Some(Box::new(move || crate::hooks::store_waiting(&own))),
        ..copies(settings)
    }));
    Ok(options)
}

fn copies(settings: &Settings) -> Copies {
    Copies {
        store: settings.store_folder().ok(),
        team: settings.team(),
        catch_up: None,
    }
}

pub fn options(settings: &Settings) -> Result<Options> {
    let mut options = Options::default();
    options.embedder = Model::from_settings(settings)?.embedder();
    options.multilingual_embedder = Model::multilingual(settings)?.embedder();
    options.chat = crate::embedder::chat(settings)?;
    options.fact_language = settings.fact_language.clone();
    options.import_format = Some(&heirloom_compat::OldStores);
    options.removal_hook = Some(Arc::new(copies(settings)));
    options.key = settings.key()?;
    options.lock_timeout = settings
        .lock_timeout
        .map_or(options.lock_timeout, |length| length.0);
    options.working_cap = settings.working_cap.map_or(options.working_cap, Into::into);
    options.working_ttl = settings
        .working_ttl
        .map_or(options.working_ttl, |length| length.0);
    options.fading = crate::fading::curve(settings);
    options.weights = crate::fading::weights(settings);
    Ok(options)
}
