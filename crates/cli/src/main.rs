//! The `heirloom` command. It translates arguments into calls on the library, and answers into text.

mod arguments;
mod commands;
mod compat;
mod embedder;
mod fading;
mod hooks;
mod output;
mod progress;
mod project;
mod remote;
mod session;
mod settings;
mod setup;
mod target;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Global;
use crate::commands::Command;
use crate::output::Output;

/// Long-term memory for AI agents.
#[derive(Parser)]
#[command(name = "heirloom", version, max_term_width = 110, after_help = "Try `heirloom demo` first.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

fn main() -> ExitCode {
    if let Some(code) = compat::run_by_name() {
        return code;
    }
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) => return hooks::despite(&refusal).unwrap_or_else(|| refusal.exit()),
    };
    let output = Output::new(cli.global.json);
    cli.command.run(&cli.global, output).unwrap_or_else(|error| {
        output.error(&error);
        ExitCode::FAILURE
    })
}
