//! `hook`: what Claude Code and Codex run around each turn.
//!
//! A hook exits with 0 and in time, whatever is broken. `watchdog` sees to that, and `faults` keeps what went wrong.

mod briefing;
mod capture;
mod event;
pub mod faults;
pub mod files;
mod health;
mod hurried;
pub mod outbox;
mod run;
#[cfg_attr(not(feature = "encryption"), path = "no_seal.rs")]
mod seal;
pub mod spool;
pub mod thread;
mod watchdog;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, CommandFactory, ValueEnum};
pub use event::PROBE;
pub use health::health;
use heirloom::{Engine, Result, Time};
pub use watchdog::USUAL_LIMIT;

use self::files::StoreFolder;
use self::spool::Spool;
use self::watchdog::Deadline;
use crate::arguments::Global;
use crate::session;
use crate::settings::{Settings, variable};

/// A command that only reads should not wait long for a writer, for the sake of captures.
const PATIENCE_IN_PASSING: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Host {
    ClaudeCode,
    Codex,
}

impl Host {
    pub const ALL: [Self; 2] = [Self::ClaudeCode, Self::Codex];

    /// In commands, and as the `agent` of memories.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.name() == name)
    }
}

#[derive(Args)]
pub struct Hook {
    /// The host that is calling
    host: Host,
}

impl Hook {
    pub fn run(self, global: &Global) -> ExitCode {
        guarded(
            Some(self.host),
            Start {
                flags: global.clone(),
                fault: None,
            },
        )
    }
}

/// Takes over if the arguments that were refused are a hook's: a usage error's exit status blocks the user's prompt.
pub fn despite(refusal: &clap::Error) -> Option<ExitCode> {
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
    let (db, space, config) = (
        value("--db"),
        value("--space"),
        value("--config").map(PathBuf::from),
    );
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
    Some(guarded(
        host,
        Start {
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

fn guarded(host: Option<Host>, start: Start) -> ExitCode {
    let deadline = Deadline::starting_now();
    deadline.enforce();
    // A panic's message may quote what was said.
    std::panic::set_hook(Box::new(|_| {}));
    let shared = deadline.clone();
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let answer = deadline.supervise(move || match host {
            Some(host) => run::answer(host, start, shared),
            None => start.settle().map(|_| None),
        });
        match answer {
            Ok(Ok(Some(answer))) => drop(writeln!(std::io::stdout(), "{answer}")),
            Ok(Ok(None)) => {}
            Ok(Err(error)) => faults::note(error),
            Err(cause) => faults::note(cause),
        }
    }));
    ExitCode::SUCCESS
}

/// The flags as far as they could be read.
struct Start {
    flags: Global,
    fault: Option<String>,
}

impl Start {
    /// The settings, and whether they can be trusted. If not, they still say where captures should wait.
    fn settle(&self) -> Result<(Settings, StoreFolder, bool)> {
        self.fault.iter().for_each(faults::note);
        if let Some(settings) = faults::noted(Settings::load(&self.flags)) {
            let store = StoreFolder::of(&settings)?;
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
            StoreFolder::of(&settings)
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
        .chain([StoreFolder::of(settings)])
        .flatten()
        .map(|store| Spool::of(&store))
        .collect()
}

pub fn waiting(flags: &Global, settings: &Settings) -> Vec<PathBuf> {
    spools(flags, settings)
        .iter()
        .flat_map(Spool::waiting)
        .collect()
}

/// Stores the captures that hooks have left, so that a command sees all that was said, and tells hooks how to seal.
pub fn catch_up(flags: &Global, settings: &Settings) -> Result<()> {
    let (waiting, spools) = (waiting(flags, settings), spools(flags, settings));
    let is_followed = |key: Option<_>| spools.iter().all(|spool| spool.follows(key.as_ref()));
    if waiting.is_empty() && (settings.server.is_some() || settings.key().map_or(true, is_followed))
    {
        return Ok(());
    }
    let mut options = session::options(settings)?;
    options.lock_timeout = options.lock_timeout.min(PATIENCE_IN_PASSING);
    let engine = match Engine::open(settings.db()?, options.clone()) {
        // The command says what is wrong with the store.
        Err(_) if waiting.is_empty() => return Ok(()),
        opened => opened?,
    };
    spools
        .iter()
        .try_for_each(|spool| spool.follow(options.key.as_ref()))?;
    spool::drain(&engine, settings, &waiting, None)
}

/// Holds the time at which the host last called.
pub fn last_call_file(host: Host) -> Result<PathBuf> {
    Ok(files::folder()?.join(format!("last-call-{}", host.name())))
}

/// With the user's offset, so that "yesterday" is their yesterday.
pub fn now() -> Time {
    let now = jiff::Timestamp::now();
    let offset = jiff::tz::TimeZone::system().to_offset(now);
    Time::from_unix_micros(now.as_microsecond()).with_offset_minutes(offset.seconds() / 60)
}
