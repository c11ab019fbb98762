//! The `heirloom` command. It translates arguments into calls on the library, and answers into text.

mod arguments;
mod commands;
mod embedder;
mod fading;
mod hooks;
mod output;
mod progress;
mod service;
mod session;
mod settings;
mod setup;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Global;
use crate::commands::Command;
use crate::output::Output;

/// Long-term memory for AI agents.
#[derive(Parser)]
#[command(
    name = "heirloom",
    version,
    max_term_width = 110,
    after_help = "Try `heirloom demo` first."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

fn main() -> ExitCode {
    hush_pdf_panics();
    if let Some(code) = commands::run_by_name() {
        return code;
    }
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(refusal) => return hooks::on_usage_error(&refusal).unwrap_or_else(|| refuse(&refusal)),
    };
    let output = Output::new(cli.global.json);
    cli.command
        .run(&cli.global, output)
        .unwrap_or_else(|error| {
            output.error(&error);
            ExitCode::FAILURE
        })
}

/// The engine catches them, and reads the page another way or counts the file as unreadable.
fn hush_pdf_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some("pdf") {
            report(panic);
        }
    }));
}

/// Help and the version are also errors to the parser. A script that asked for JSON gets its object.
fn refuse(refusal: &clap::Error) -> ! {
    let wants_json = std::env::args_os()
        .take_while(|argument| argument != "--")
        .any(|argument| argument == "--json");
    if wants_json && refusal.use_stderr() {
        let text = refusal.to_string();
        let cause = text
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        let error = heirloom::Error::new(heirloom::ErrorCode::InvalidInput, cause);
        let _ = Output::new(true).answer(&serde_json::json!({ "error": error }), |_| Vec::new());
    }
    refusal.exit()
}
