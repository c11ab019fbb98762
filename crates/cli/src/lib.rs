//! The `heirloom` command. It translates arguments into calls on the library, and answers into text.
//!
//! It is a library only so that the Python module can share its settings.

mod arguments;
mod commands;
mod embedder;
mod fading;
mod help;
mod hooks;
mod in_process;
mod output;
mod progress;
mod service;
mod session;
mod settings;
mod setup;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::arguments::Global;
use crate::commands::Command;
pub use crate::in_process::open_in_process;
use crate::output::Output;

/// Long-term memory for AI agents.
#[derive(Parser)]
#[command(
    name = "heirloom",
    version,
    max_term_width = 110,
    after_help = "Try `heirloom demo` first. `heirloom help COMMAND` describes a command."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// Runs the command line.
pub fn run() -> ExitCode {
    silence_pdf_panics();
    if let Some(code) = commands::run_by_name() {
        return code;
    }
    let cli = match parse_arguments() {
        Ok(cli) => cli,
        Err(usage_error) => {
            return hooks::on_usage_error(&usage_error)
                .unwrap_or_else(|| exit_with_usage(&usage_error));
        }
    };
    let output = Output::new(cli.global.json);
    cli.command
        .run(&cli.global, output)
        .unwrap_or_else(|error| {
            output.error(&error);
            ExitCode::FAILURE
        })
}

/// Only the hook's command. Building all the others would delay every prompt.
#[derive(Parser)]
struct HookCli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: OnlyHook,
}

#[derive(clap::Subcommand)]
enum OnlyHook {
    Hook(hooks::Hook),
}

fn parse_arguments() -> Result<Cli, clap::Error> {
    if std::env::args_os().any(|word| word == "hook")
        && let Ok(HookCli {
            global,
            command: OnlyHook::Hook(hook),
        }) = HookCli::try_parse()
    {
        let command = commands::Command::Hook(hook);
        return Ok(Cli { global, command });
    }
    let matches = help::with_groups(Cli::command()).try_get_matches()?;
    Cli::from_arg_matches(&matches)
}

/// The engine recovers from panics in the PDF library, so they should not reach stderr.
fn silence_pdf_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some("pdf") {
            report(panic);
        }
    }));
}

/// Prints a usage error, also as JSON if `--json` was given. Clap reports help and the version this way too.
fn exit_with_usage(usage_error: &clap::Error) -> ! {
    let wants_json = std::env::args_os()
        .take_while(|argument| argument != "--")
        .any(|argument| argument == "--json");
    if wants_json && usage_error.use_stderr() {
        let text = usage_error.to_string();
        let cause = text
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        let error = heirloom::Error::new(heirloom::ErrorCode::InvalidInput, cause);
        let _ = Output::new(true).answer(&serde_json::json!({ "error": error }), |_| Vec::new());
    }
    usage_error.exit()
}
