//! One run of a hook: capture first, since that needs no store, and then whatever there is time for.

mod briefing;
mod capture;
mod embedder;
mod event;
pub mod preview;
mod reminders;
pub mod thread;
pub mod turns;
mod watchdog;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use heirloom::{Engine, Error, ErrorCode, NotebookPass, Options, Result, Time};
use heirloom_language::rules::is_small_talk;
use serde_json::{Value, json};

use self::briefing::Briefing;
use self::embedder::DeadlineEmbedder;
pub use self::event::PROBE;
use self::event::{Event, Moment};
use self::thread::Thread;
pub use self::watchdog::{DEFAULT_TIME_LIMIT, Deadline};
use crate::faults::{self, log_error};
use crate::files::{self, StoreFolder};
use crate::project::real_path;
use crate::queue::{Spool, store_captures};
use crate::{Consent, Host, Project, Scope, SpaceChoice, Spaces, Team, now, rules};

// Fractions of the hook's time limit: how long a lock is waited for, and by when each step must have ended.
const LOCK_TIMEOUT: f64 = 0.2;
const CATCH_UP_BY: f64 = 0.2;
const EMBED_QUERY_BY: f64 = 0.55;
const STORE_BY: f64 = 0.6;
const WORK_BY: f64 = 0.45;
const ANSWER_BY: f64 = 0.7;
const SHARE_BY: f64 = 0.75;

/// What a hook needs of the user's settings.
pub struct Config {
    pub store: StoreFolder,
    /// How to open the store. There is none if the flags or the settings are broken, so that only capture is safe.
    pub database: Option<Result<(PathBuf, Options)>>,
    pub space: SpaceChoice,
    pub team: Result<Option<Team>>,
    /// The most tokens to give with a prompt.
    pub budget: Option<usize>,
    /// The captures that were waiting when the hook began.
    pub waiting: Vec<PathBuf>,
}

/// The state of one hook process. `capture.rs` and `reminders.rs` have more of its methods.
struct Run {
    host: Host,
    event: Event,
    now: Time,
    config: Config,
    deadline: Deadline,
    consent: Consent,
    may_capture: bool,
    thread: Thread,
    spaces: Spaces,
    spool: Spool,
}

/// What to print for the host.
pub fn answer(host: Host, config: Config, deadline: Deadline) -> Result<Option<Value>> {
    deadline.begin("waiting for the host's input");
    let input = event::read(std::io::stdin())?;
    if input["hook_event_name"] == event::PROBE {
        return Ok(config.database.map(|database| probe(database, &deadline)));
    }
    let Some(event) = Event::of(&input)? else {
        return Ok(None);
    };
    // These run beside the conversation's other hooks, and often, so they leave its files alone.
    let is_concurrent = matches!(event.moment, Moment::Subagent | Moment::Tool(_));
    if !is_concurrent {
        log_error(last_call_file(host).and_then(|file| files::write_json(&file, &now())));
    }

    deadline.begin("capturing");
    let consent = Consent::load()?;
    let thread = Thread::load(&config.store, &event.thread).unwrap_or_else(|| {
        let mut thread = Thread::new(&event.thread, host.name(), real_path(&event.folder));
        if !matches!(event.moment, Moment::Stop { .. }) {
            thread.skip_to_end_of(event.transcript.as_deref());
        }
        thread
    });
    // An excluded project is noted too, so that its work trees stay excluded when they are gone.
    log_error(Project::visit(&thread.folder));
    if consent.excludes(&thread.folder) {
        return Ok(None);
    }
    if let Moment::Prompt(prompt) = &event.moment {
        prepare_for(prompt, &config);
    }
    // After the visit, so that this turn counts as said under a remote that it has just found.
    let now = match event.moment {
        // A tool call stores no time, and finding the user's zone lists every zone on the system.
        Moment::Tool(_) => Time::from_unix_micros(jiff::Timestamp::now().as_microsecond()),
        _ => now(),
    };
    let may_capture = !event.is_ephemeral && consent.allows(Some(&event.folder), Some(now));
    let mut spaces = config.space.spaces(&thread.folder);
    // Broken settings may name another personal space. A later turn sorts this one's facts too.
    if config.database.is_none() {
        spaces.personal = None;
    }
    let spool = Spool::of(&config.store);
    let mut run = Run {
        host,
        event,
        now,
        config,
        deadline,
        consent,
        may_capture,
        thread,
        spaces,
        spool,
    };
    let context = run.respond();
    if !is_concurrent {
        log_error(run.thread.save(&run.config.store));
    }
    Ok(run.event.answer(&context?))
}

/// Loads the model and the tables on another thread, while this one captures the prompt and opens the store.
fn prepare_for(prompt: &str, config: &Config) {
    let Some(Ok((_, options))) = &config.database else {
        return;
    };
    if is_small_talk(prompt) {
        return;
    }
    let embedder = options.embedder.clone();
    let _ = std::thread::Builder::new().spawn(move || {
        if let Some(embedder) = embedder {
            embedder.prepare();
        }
        heirloom_language::prepare();
    });
}

/// Holds the time at which the host last called.
pub fn last_call_file(host: Host) -> Result<PathBuf> {
    Ok(files::folder()?.join(format!("last-call-{}", host.name())))
}

/// Answers `doctor` with the store that this hook reaches, or with why it cannot read it.
fn probe(database: Result<(PathBuf, Options)>, deadline: &Deadline) -> Value {
    let read = || -> Result<Value> {
        let engine = open(database, deadline)?;
        engine.spaces()?;
        Ok(json!({ "store": engine.location() }))
    };
    match read() {
        Ok(reply) => reply,
        Err(error) => json!({ "error": error.to_string() }),
    }
}

fn open(database: Result<(PathBuf, Options)>, deadline: &Deadline) -> Result<Engine> {
    deadline.begin("opening the store");
    let (location, mut options) = database?;
    options.lock_timeout = deadline.share(LOCK_TIMEOUT);
    for embedder in [&mut options.embedder, &mut options.multilingual_embedder] {
        if let Some(model) = embedder.take() {
            let until = deadline.at(EMBED_QUERY_BY);
            *embedder = Some(Arc::new(DeadlineEmbedder::new(model, until)));
        }
    }
    Engine::open(location, options)
}

impl Run {
    /// The text for the model, which may be empty.
    fn respond(&mut self) -> Result<String> {
        match self.event.moment {
            Moment::Prompt(_) => self.thread.is_answering = true,
            Moment::Stop { .. } | Moment::End => self.thread.is_answering = false,
            _ => {}
        }
        match self.event.moment.clone() {
            Moment::Start { is_compacted } => self.on_start(is_compacted),
            Moment::Prompt(prompt) => self.on_prompt(&prompt),
            Moment::Stop { reply, scheduled } => {
                self.on_stop(&reply, &scheduled)?;
                Ok(String::new())
            }
            Moment::Subagent => self.on_subagent(),
            Moment::Tool(calls) => self.on_tool(calls),
            Moment::End => {
                self.on_end()?;
                Ok(String::new())
            }
        }
    }

    fn on_stop(&mut self, reply: &str, scheduled: &[String]) -> Result<()> {
        for prompt in scheduled {
            self.thread.expect_scheduled(prompt);
        }
        log_error(self.capture_reply(reply));
        self.close_turn()
    }

    fn on_end(&mut self) -> Result<()> {
        log_error(self.capture_transcript(true));
        Thread::drop_old(&self.config.store);
        self.spool.queue.drop_abandoned();
        self.close_turn()?;
        self.sync_notebooks()
    }

    /// A sync may stop anywhere, so one that runs out of time is left to the next.
    fn sync_notebooks(&mut self) -> Result<()> {
        let Some(engine) = self.engine()? else {
            return Ok(());
        };
        self.deadline.begin("syncing notebooks");
        for name in self.spaces.names() {
            for synced in engine.space(name)?.sync_notebooks(NotebookPass::Quick)? {
                log_error(synced);
            }
        }
        Ok(())
    }

    fn on_start(&mut self, is_compacted: bool) -> Result<String> {
        if is_compacted {
            self.thread.compacted_at = Some(self.now);
            self.thread.given = Vec::new();
        }
        let Some(engine) = self.engine()? else {
            return Ok(String::new());
        };
        self.catch_up(&engine);
        self.deadline.begin("reading the profile");
        let scope = self.scope(&engine)?;
        Ok(self.briefing().opening(&scope)?.text)
    }

    fn on_prompt(&mut self, prompt: &str) -> Result<String> {
        // This prompt stays in the spool until its turn ends, so that nobody waits for a write.
        let words = log_error(self.capture_prompt(prompt))
            .flatten()
            .unwrap_or_default();
        if words.is_empty() {
            return Ok(String::new());
        }
        let Some(engine) = self.engine()? else {
            return Ok(String::new());
        };
        self.catch_up(&engine);
        self.deadline.begin("searching");
        let scope = self.scope(&engine)?;
        Ok(self.briefing().context(&scope, &words)?.text)
    }

    fn briefing(&mut self) -> Briefing<'_> {
        Briefing {
            thread: &mut self.thread,
            now: self.now,
            instructions: rules::host_instructions(self.host, &self.event.folder),
            budget: self.config.budget,
            may_capture: self.may_capture,
            log: &faults::log,
        }
    }

    /// Stores the waiting captures, and then runs jobs while another thread shares them with the team.
    fn close_turn(&mut self) -> Result<()> {
        let Some(engine) = self.engine()? else {
            return Ok(());
        };
        self.deadline.begin("storing");
        store_captures(
            &engine,
            &self.config.store,
            &self.spool.queue.waiting(),
            Some(self.deadline.at(STORE_BY)),
        )?;
        let sharing = self.start_sharing(&engine);
        self.run_jobs(&engine)?;
        let Some(sharing) = sharing else {
            return Ok(());
        };
        match sharing.recv_timeout(self.deadline.time_until(SHARE_BY)) {
            Ok(outcome) => outcome,
            Err(_) => Err(Error::new(
                ErrorCode::Busy,
                "the team's server did not answer in time",
            )),
        }
    }

    /// Returns where the outcome will arrive, or `None` without a team.
    fn start_sharing(&mut self, engine: &Engine) -> Option<mpsc::Receiver<Result<()>>> {
        let team = log_error(self.team()).flatten()?;
        let engine = engine.clone();
        let spaces = self.spaces.clone();
        let since = self.thread.last_prompt().map_or(self.now, |turn| turn.time);
        let (sender, outcome) = mpsc::channel();
        std::thread::spawn(move || sender.send(team.share(&engine, &spaces, since)).is_ok());
        Some(outcome)
    }

    /// Counts what prompts were given, and runs pending jobs for as long as there is time.
    fn run_jobs(&mut self, engine: &Engine) -> Result<()> {
        self.deadline.begin("embedding");
        let given = std::mem::take(&mut self.thread.uncounted);
        for name in self.spaces.names() {
            let space = engine
                .space(name)?
                .routing_to(self.spaces.personal.as_deref());
            let from_here = given.iter().filter(|given| given.space == *name);
            space.count_injections(from_here.map(|given| given.id));
            if let Some(worked) = log_error(space.work(self.deadline.time_until(WORK_BY))) {
                worked.warnings.iter().for_each(faults::log);
            }
        }
        Ok(())
    }

    /// Saves the thread first, since the store may never answer.
    fn engine(&mut self) -> Result<Option<Engine>> {
        log_error(self.thread.save(&self.config.store));
        let Some(database) = self.config.database.clone() else {
            return Ok(None);
        };
        let engine = open(database, &self.deadline)?;
        log_error(
            self.config
                .store
                .key
                .clone()
                .and_then(|key| self.spool.follow(key.as_ref())),
        );
        Ok(Some(engine))
    }

    fn catch_up(&self, engine: &Engine) {
        self.deadline.begin("storing earlier captures");
        log_error(store_captures(
            engine,
            &self.config.store,
            &self.config.waiting,
            Some(self.deadline.at(CATCH_UP_BY)),
        ));
    }

    /// A prompt that is not to be captured does not leave the machine as a query either.
    fn team(&self) -> Result<Option<Team>> {
        if self.may_capture {
            self.config.team.clone()
        } else {
            Ok(None)
        }
    }

    fn scope(&self, engine: &Engine) -> Result<Scope> {
        let mut scope = Scope::in_folder(engine, &self.spaces, &self.thread.folder)?;
        scope.deadline = Some(self.deadline.at(ANSWER_BY));
        Ok(scope.with_team(log_error(self.team()).flatten().as_ref(), &self.spaces))
    }
}
