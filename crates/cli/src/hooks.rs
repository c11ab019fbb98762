//! `hook`: what Claude Code and Codex run around each turn.
//!
//! A hook exits with 0 and in time, whatever is broken. `watchdog` sees to that, and `faults` keeps what went wrong.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory};
use heirloom::{Engine, Result};
use heirloom_agents::files::StoreFolder;
use heirloom_agents::hook::thread::Thread;
use heirloom_agents::hook::{self, Config, DEFAULT_TIME_LIMIT, Deadline};
use heirloom_agents::queue::{Spool, store_captures};
use heirloom_agents::{Consent, Host, faults, now};
use heirloom_server::{HookFault, HookHealth};

use crate::arguments::Global;
use crate::session;
use crate::settings::{Settings, Switch, variable};

/// A command that only reads should not wait long for a writer, for the sake of captures.
const CATCH_UP_LOCK_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct Hook {
    /// The host that is calling
    #[arg(value_parser = PossibleValuesParser::new(Host::ALL.map(Host::name)).try_map(|name| Host::named(&name).ok_or("unknown host")))]
    host: Host,
}

impl Hook {
    pub fn run(self, global: &Global) -> ExitCode {
        run_with_deadline(
            Some(self.host),
            Invocation {
                flags: global.clone(),
                fault: None,
            },
        )
    }
}

/// Takes over if the arguments that were refused are a hook's: a usage error's exit status blocks the user's prompt.
pub fn on_usage_error(refusal: &clap::Error) -> Option<ExitCode> {
    let words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word: OsString| word.to_string_lossy().into())
        .collect();
    let cli = crate::Cli::command();
    let is_value = |at: usize| {
        at > 0 && ["--db", "--space", "--config", "--model"].contains(&words[at - 1].as_str())
    };
    let command =
        (0..words.len()).find(|at| !is_value(*at) && cli.find_subcommand(&words[*at]).is_some())?;
    if words[command] != "hook" || !refusal.use_stderr() {
        return None;
    }
    let value = |flag: &str| {
        let joined = words.iter().find_map(|word| {
            word.strip_prefix(flag)?
                .strip_prefix('=')
                .map(str::to_owned)
        });
        joined.or_else(|| {
            words
                .iter()
                .skip_while(|word| *word != flag)
                .nth(1)
                .cloned()
        })
    };
    let db = value("--db");
    let space = value("--space");
    let config = value("--config").map(PathBuf::from);
    let cause = refusal
        .to_string()
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ")
        .to_owned();
    let fault = Some(format!(
        "the hook's command is wrong ({cause}); run `heirloom setup` again"
    ));
    let host = words[command..].iter().find_map(|word| Host::named(word));
    Some(run_with_deadline(
        host,
        Invocation {
            flags: Global {
                db,
                space,
                config,
                ..Global::default()
            },
            fault,
        },
    ))
}

fn run_with_deadline(host: Option<Host>, invocation: Invocation) -> ExitCode {
    let deadline = Deadline::starting_now();
    deadline.enforce();
    // A panic's message may quote what was said.
    std::panic::set_hook(Box::new(|_| {}));
    let shared = deadline.clone();
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let answer = deadline.supervise(move || {
            let config = invocation.config(&shared)?;
            host.map_or(Ok(None), |host| hook::answer(host, config, shared))
        });
        match answer {
            Ok(Ok(Some(answer))) => drop(writeln!(std::io::stdout(), "{answer}")),
            Ok(Ok(None)) => {}
            Ok(Err(error)) => faults::log(error),
            Err(cause) => faults::log(cause),
        }
    }));
    ExitCode::SUCCESS
}

/// The flags as far as they could be read.
struct Invocation {
    flags: Global,
    fault: Option<String>,
}

impl Invocation {
    fn config(&self, deadline: &Deadline) -> Result<Config> {
        deadline.begin("reading the settings");
        let (mut settings, store, are_valid) = self.load_settings()?;
        settings.offline = Some(Switch(true));
        deadline.set_limit(
            settings
                .hook_deadline
                .map_or(DEFAULT_TIME_LIMIT, |limit| limit.0),
        );
        Ok(Config {
            store,
            database: are_valid.then(|| Ok((settings.db()?, session::options(&settings)?))),
            space: settings.space_choice(),
            team: settings.team(),
            budget: settings.hook_budget,
            waiting: waiting(&self.flags, &settings),
        })
    }

    /// The settings, and whether they can be trusted. If not, they still say where captures should wait.
    fn load_settings(&self) -> Result<(Settings, StoreFolder, bool)> {
        self.fault.iter().for_each(faults::log);
        if let Some(settings) = faults::log_error(Settings::load(&self.flags)) {
            let store = settings.store_folder()?;
            return Ok((settings, store, self.fault.is_none()));
        }
        let space = self
            .flags
            .space
            .clone()
            .or_else(|| variable("HEIRLOOM_SPACE"));
        let settings = Settings {
            db: named_db(&self.flags),
            is_space_chosen: space.is_some(),
            space,
            ..Settings::default()
        };
        let store = if settings.db.is_some() {
            settings.store_folder()
        } else {
            StoreFolder::unsettled()
        }?;
        Ok((settings, store, false))
    }
}

fn named_db(flags: &Global) -> Option<String> {
    flags.db.clone().or_else(|| variable("HEIRLOOM_DB"))
}

/// The spools that belong to the store that these flags and settings name.
pub fn spools(flags: &Global, settings: &Settings) -> Vec<Spool> {
    let unsettled = named_db(flags).is_none().then(StoreFolder::unsettled);
    unsettled
        .into_iter()
        .chain([settings.store_folder()])
        .flatten()
        .map(|store| Spool::of(&store))
        .collect()
}

pub fn waiting(flags: &Global, settings: &Settings) -> Vec<PathBuf> {
    spools(flags, settings)
        .iter()
        .flat_map(|spool| spool.queue.waiting())
        .collect()
}

/// Stores the captures that hooks have left, so that a command sees all that was said, and tells hooks how to seal.
pub fn catch_up(flags: &Global, settings: &Settings) -> Result<()> {
    let waiting = waiting(flags, settings);
    let spools = spools(flags, settings);
    let is_followed = |key: Option<_>| spools.iter().all(|spool| spool.follows(key.as_ref()));
    if waiting.is_empty() && (settings.server.is_some() || settings.key().map_or(true, is_followed))
    {
        return Ok(());
    }
    let mut options = session::options(settings)?;
    options.lock_timeout = options.lock_timeout.min(CATCH_UP_LOCK_TIMEOUT);
    let engine = match Engine::open(settings.db()?, options.clone()) {
        // The command says what is wrong with the store.
        Err(_) if waiting.is_empty() => return Ok(()),
        opened => opened?,
    };
    spools
        .iter()
        .try_for_each(|spool| spool.follow(options.key.as_ref()))?;
    store_captures(&engine, &settings.store_folder()?, &waiting, None)
}

/// Stores the captures that wait for this store, if there are any.
pub fn store_waiting(settings: &Settings) -> Result<()> {
    let Ok(store) = settings.store_folder() else {
        return Ok(());
    };
    let waiting = Spool::of(&store).queue.waiting();
    if waiting.is_empty() {
        return Ok(());
    }
    let engine = Engine::open(settings.db()?, session::options(settings)?)?;
    store_captures(&engine, &store, &waiting, None)
}

/// What the dashboard shows of hooks.
pub fn health(settings: &Settings) -> HookHealth {
    let faults = faults::recent().into_iter().rev();
    let mut health = HookHealth {
        paused: Consent::load().is_ok_and(|consent| consent.pause_at(now()).is_some()),
        faults: faults
            .map(|fault| HookFault {
                time: fault.time,
                times: fault.times,
                cause: fault.cause,
            })
            .collect(),
        ..HookHealth::default()
    };
    if let Ok(store) = settings.store_folder() {
        let spool = Spool::of(&store);
        health.waiting = spool.queue.waiting().len();
        health.refused = spool.queue.refused().len();
        health.last_run = Thread::all(&store)
            .first()
            .and_then(|thread| thread.turns.last())
            .map(|turn| turn.time);
    }
    health
}
