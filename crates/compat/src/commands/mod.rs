//! The command lines of the programs that Heirloom replaces. The binary is one of them when it is called by that
//! program's name, or through `heirloom as NAME`.

pub(crate) mod client;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use heirloom::{Engine, Error, Options, Result};
use heirloom_language::text::plain;

use crate::{agent_memory, ethos, memvault};

/// What the programs need of Heirloom's own command line, which has the flags and the settings.
pub trait Host {
    /// Resolves the store, the space and the options for opening them.
    ///
    /// `db` overrides the `--db` flag, and `fallback_db` overrides the settings.
    fn store(&self, db: Option<String>, fallback_db: Option<String>) -> Result<StoreSettings>;
    /// Opens the usual store, without a model.
    fn open_without_model(&self) -> Result<Engine>;
    /// Runs `heirloom serve` with these further arguments.
    fn serve(&self, arguments: Vec<String>) -> Result<()>;
}

/// The answer to [`Host::store`].
pub struct StoreSettings {
    pub db: Option<String>,
    pub space: String,
    pub options: Options,
}

/// Takes the arguments after the program's name.
pub type Program = fn(Vec<String>, &dyn Host) -> ExitCode;

const PROGRAMS: [(&str, Program); 4] = [
    ("agent-memory", agent_memory::command::main),
    ("memvault", memvault::command::main),
    ("ethos-cli", ethos::command::cli),
    ("ethos-server", ethos::command::server),
];

/// The program of this name.
pub fn program(name: &str) -> Result<Program> {
    let found = PROGRAMS.into_iter().find(|(known, _)| *known == name);
    found.map(|(_, program)| program).ok_or_else(|| {
        let names = PROGRAMS.map(|(name, _)| name).join(", ");
        Error::invalid("NAME", format_args!("must be one of {names}"))
    })
}

/// Prints the lines or, on failure, the error with the prefix `opening`.
pub(crate) fn finish(outcome: Result<Vec<String>>, opening: &str) -> ExitCode {
    let print = |lines: Vec<String>| {
        let mut stdout = std::io::stdout().lock();
        let written = lines
            .iter()
            .try_for_each(|line| writeln!(stdout, "{}", plain(line)));
        match written {
            // A reader such as `head` may stop early.
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(cause.into()),
            _ => Ok(()),
        }
    };
    if let Err(error) = outcome.and_then(print) {
        note(&format!("{opening}{error}"));
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

pub(crate) fn note(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", plain(line));
}
