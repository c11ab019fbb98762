//! The command lines of the programs that Heirloom replaces. The binary is one of them when it is called by that
//! program's name, or through `heirloom as NAME`.

mod agent_memory;
mod agent_memory_graph;
mod client;
mod ethos;
mod memvault;
mod serve;
mod variables;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use heirloom::{Error, Result};
pub use serve::ServeAs;

use crate::arguments::Global;
use crate::output::{ignore_closed_pipe, plain};

type Program = fn(Vec<String>, &Global) -> ExitCode;

const PROGRAMS: [(&str, Program); 4] = [
    ("agent-memory", agent_memory::main),
    ("memvault", memvault::main),
    ("ethos-cli", ethos::cli),
    ("ethos-server", ethos::server),
];

#[derive(Args)]
pub struct As {
    /// agent-memory, memvault, ethos-cli or ethos-server, and then that program's arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "NAME")]
    words: Vec<String>,
}

impl As {
    pub fn run(mut self, global: &Global) -> Result<ExitCode> {
        let unknown = || {
            Error::invalid(
                "NAME",
                format_args!(
                    "must be one of {}",
                    PROGRAMS.map(|(name, _)| name).join(", ")
                ),
            )
        };
        Ok(program(&self.words.remove(0)).ok_or_else(unknown)?(
            self.words, global,
        ))
    }
}

/// Runs the program whose name the binary was called by, if it is one of them.
pub fn run_by_name() -> Option<ExitCode> {
    let mut words = std::env::args_os();
    let run = program(Path::new(&words.next()?).file_stem()?.to_str()?)?;
    Some(run(
        words
            .map(|word| word.to_string_lossy().into_owned())
            .collect(),
        &Global::default(),
    ))
}

fn program(name: &str) -> Option<Program> {
    PROGRAMS
        .into_iter()
        .find(|(known, _)| *known == name)
        .map(|(_, program)| program)
}

/// Prints the lines, or the error after the program's own opening words.
fn finish(outcome: Result<Vec<String>>, opening: &str) -> ExitCode {
    let print = |lines: Vec<String>| {
        let mut stdout = std::io::stdout().lock();
        Ok(ignore_closed_pipe(
            lines
                .iter()
                .try_for_each(|line| writeln!(stdout, "{}", plain(line))),
        )?)
    };
    outcome.and_then(print).map_or_else(
        |error| {
            note(&format!("{opening}{error}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn note(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", plain(line));
}
