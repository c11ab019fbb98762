//! One run of a hook: capture first, since that needs no store, and then whatever there is time for.

use std::path::PathBuf;
use std::sync::Arc;

use heirloom::{Engine, NotebookPass, Result, Time};
use serde_json::{Value, json};

use super::event::{self, Event, Moment};
use super::faults::noted;
use super::files::{self, StoreFolder};
use super::hurried::Hurried;
use super::spool::{self, Spool};
use super::thread::Thread;
use super::watchdog::{Deadline, USUAL_LIMIT};
use super::{Host, Start, last_call_file, now};
use crate::project::{Consent, Homes, Project, Scope, Team, real_path};
use crate::session;
use crate::settings::{Settings, Switch};

// Shares of the hook's time.
const LOCK_PATIENCE: f64 = 0.2;
const CATCH_UP_BY: f64 = 0.2;
const EMBED_QUERY_BY: f64 = 0.55;
const STORE_BY: f64 = 0.6;
const WORK_BY: f64 = 0.45;
const SHARE_BY: f64 = 0.75;

pub struct Run {
    pub event: Event,
    pub now: Time,
    pub settings: Settings,
    pub deadline: Deadline,
    pub consent: Consent,
    pub may_capture: bool,
    pub thread: Thread,
    pub homes: Homes,
    pub spool: Spool,
    /// The captures that were waiting when this run began.
    earlier: Vec<PathBuf>,
    store: StoreFolder,
    /// False if the flags or the settings are broken, so that only capture is safe.
    is_settled: bool,
}

/// What to print for the host.
pub fn answer(host: Host, start: Start, deadline: Deadline) -> Result<Option<Value>> {
    deadline.begin("reading the settings");
    let (mut settings, store, is_settled) = start.settle()?;
    settings.offline = Some(Switch(true));
    deadline.set_limit(settings.hook_deadline.map_or(USUAL_LIMIT, |limit| limit.0));

    deadline.begin("waiting for the host's input");
    let input = event::read(std::io::stdin())?;
    if input["hook_event_name"] == event::PROBE {
        return Ok(is_settled.then(|| probe(&settings, &deadline)));
    }
    let Some(event) = Event::of(&input)? else {
        return Ok(None);
    };
    noted(last_call_file(host).and_then(|file| files::write_json(&file, &now())));

    deadline.begin("capturing");
    let (consent, now) = (Consent::load()?, now());
    let thread = Thread::load(&store, &event.thread).unwrap_or_else(|| {
        let mut thread = Thread::new(&event.thread, host.name(), real_path(&event.folder));
        if !matches!(event.moment, Moment::Stop { .. }) {
            thread.skip_to_end_of(event.transcript.as_deref());
        }
        thread
    });
    if consent.excludes(&thread.folder) {
        return Ok(None);
    }
    let (may_capture, mut homes) = (
        consent.allows(Some(&event.folder), Some(now)),
        Homes::of(&settings, &thread.folder),
    );
    // Broken settings may name another personal space. A later turn sorts this one's facts too.
    homes.personal.take_if(|_| !is_settled);
    let (spool, earlier) = (Spool::of(&store), super::waiting(&start.flags, &settings));
    let mut run = Run {
        event,
        now,
        settings,
        deadline,
        consent,
        may_capture,
        thread,
        homes,
        spool,
        earlier,
        store,
        is_settled,
    };
    let context = run.respond();
    noted(run.thread.save(&run.store));
    Ok(run.event.answer(&context?))
}

fn probe(settings: &Settings, deadline: &Deadline) -> Value {
    match open(settings, deadline).and_then(|engine| engine.spaces().map(|_| engine)) {
        Ok(engine) => json!({ "store": engine.location() }),
        Err(error) => json!({ "error": error.to_string() }),
    }
}

fn open(settings: &Settings, deadline: &Deadline) -> Result<Engine> {
    deadline.begin("opening the store");
    let mut options = session::options(settings)?;
    options.lock_timeout = deadline.share(LOCK_PATIENCE);
    if let Some(model) = options.embedder.take() {
        options.embedder = Some(Arc::new(Hurried::new(model, deadline.at(EMBED_QUERY_BY))));
    }
    Engine::open(settings.db()?, options)
}

impl Run {
    /// The text for the model, which may be empty.
    fn respond(&mut self) -> Result<String> {
        match std::mem::replace(&mut self.event.moment, Moment::End) {
            Moment::Start { is_compacted } => self.on_start(is_compacted),
            Moment::Prompt(prompt) => self.on_prompt(&prompt),
            Moment::Stop { reply, scheduled } => {
                scheduled
                    .iter()
                    .for_each(|prompt| self.thread.expect_scheduled(prompt));
                noted(self.capture_reply(&reply));
                self.close_turn().map(|()| String::new())
            }
            Moment::End => {
                noted(self.capture_transcript(true));
                Thread::drop_old(&self.store);
                self.spool.drop_abandoned();
                self.close_turn()?;
                self.sync_notebooks().map(|()| String::new())
            }
        }
    }

    /// A sync may stop anywhere, so one that runs out of time is left to the next.
    fn sync_notebooks(&mut self) -> Result<()> {
        let Some(engine) = self.engine()? else {
            return Ok(());
        };
        self.deadline.begin("syncing notebooks");
        for name in self.homes.personal.iter().chain([&self.homes.main]) {
            for synced in engine.space(name)?.sync_notebooks(NotebookPass::Quick)? {
                noted(synced);
            }
        }
        Ok(())
    }

    fn on_start(&mut self, is_compacted: bool) -> Result<String> {
        if is_compacted {
            (self.thread.compacted_at, self.thread.given) = (Some(self.now), Vec::new());
        }
        let Some(engine) = self.engine()? else {
            return Ok(String::new());
        };
        self.catch_up(&engine);
        self.deadline.begin("reading the profile");
        self.opening(&self.scope(&engine)?)
    }

    fn on_prompt(&mut self, prompt: &str) -> Result<String> {
        // This prompt stays in the spool until its turn ends, so that nobody waits for a write.
        let words = noted(self.capture_prompt(prompt))
            .flatten()
            .filter(|words| !words.is_empty());
        let Some(words) = words else {
            return Ok(String::new());
        };
        let Some(engine) = self.engine()? else {
            return Ok(String::new());
        };
        self.catch_up(&engine);
        self.deadline.begin("searching");
        self.context(&self.scope(&engine)?, &words)
    }

    fn close_turn(&mut self) -> Result<()> {
        let Some(engine) = self.engine()? else {
            return Ok(());
        };
        self.deadline.begin("storing");
        spool::drain(
            &engine,
            &self.settings,
            &self.spool.waiting(),
            Some(self.deadline.at(STORE_BY)),
        )?;
        let (sender, shared) = std::sync::mpsc::channel();
        if let Some(team) = noted(self.team()).flatten() {
            let (engine, homes, store) = (engine.clone(), self.homes.clone(), self.store.clone());
            let since = self.thread.last_prompt().map_or(self.now, |turn| turn.time);
            std::thread::spawn(move || {
                sender
                    .send(team.share(&engine, &homes, &store, since))
                    .is_ok()
            });
        } else {
            let _ = sender.send(Ok(()));
        }
        self.deadline.begin("embedding");
        let given = std::mem::take(&mut self.thread.uncounted);
        for name in self.homes.personal.iter().chain([&self.homes.main]) {
            let space = engine.space(name)?;
            space.count_injections(
                given
                    .iter()
                    .filter(|given| given.space == *name)
                    .map(|given| given.id),
            );
            let worked = noted(space.work(self.deadline.left_of(WORK_BY)));
            worked
                .iter()
                .flat_map(|worked| &worked.warnings)
                .for_each(super::faults::note);
        }
        let late = |_| {
            Err(heirloom::Error::new(
                heirloom::ErrorCode::Busy,
                "the team's server did not answer in time",
            ))
        };
        shared
            .recv_timeout(self.deadline.left_of(SHARE_BY))
            .unwrap_or_else(late)
    }

    /// Saves the thread first, since the store may never answer.
    fn engine(&mut self) -> Result<Option<Engine>> {
        noted(self.thread.save(&self.store));
        let engine = self
            .is_settled
            .then(|| open(&self.settings, &self.deadline))
            .transpose()?;
        if engine.is_some() {
            noted(
                self.settings
                    .key()
                    .and_then(|key| self.spool.follow(key.as_ref())),
            );
        }
        if let Some(engine) = engine.as_ref().filter(|_| self.homes.personal.is_some()) {
            noted(Project::of(&self.thread.folder).follow_new_remote(engine));
        }
        Ok(engine)
    }

    fn catch_up(&self, engine: &Engine) {
        self.deadline.begin("storing earlier captures");
        noted(spool::drain(
            engine,
            &self.settings,
            &self.earlier,
            Some(self.deadline.at(CATCH_UP_BY)),
        ));
    }

    /// A prompt that is not to be captured does not leave the machine as a query either.
    fn team(&self) -> Result<Option<Team>> {
        if self.may_capture {
            Team::of(&self.settings)
        } else {
            Ok(None)
        }
    }

    fn scope(&self, engine: &Engine) -> Result<Scope> {
        Ok(Scope::open(engine, &self.homes)?
            .with_team(noted(self.team()).flatten().as_ref(), &self.homes))
    }
}
