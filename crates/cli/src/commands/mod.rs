//! The commands. Each module turns its arguments into a request, and the reply into lines.

mod account;
mod backup;
mod consent;
mod conversations;
mod copy;
mod demo;
pub mod doctor;
mod encrypt;
mod export;
mod forget;
mod graph;
mod graph_sync;
mod history;
mod import;
mod index;
mod list;
mod mcp;
mod moving;
mod notebook;
mod plugin;
mod profile;
mod prune;
mod recall;
mod reflect;
mod remember;
mod review;
mod rules;
mod run_as;
mod serve;
mod serve_as;
mod sleep;
mod space;
mod stats;
mod token;
mod ui;
mod why;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Subcommand};
use heirloom::Result;
pub use run_as::run_by_name;

use crate::arguments::Global;
use crate::hooks;
use crate::output::{Output, ignore_closed_pipe};
use crate::session::Session;
use crate::settings::Settings;

#[derive(Subcommand)]
pub enum Command {
    /// Show what Heirloom does, on example conversations in a temporary store
    Demo,
    /// Connect an agent: Claude Code, Codex, OpenClaw or an MCP client
    #[command(subcommand)]
    Setup(crate::setup::Setup),
    /// Store messages from files, or restore an export
    Import(import::Import),
    /// Make a folder's files searchable as notes
    Index(index::Index),
    /// Sync a space with a folder of Markdown that you can edit
    #[command(subcommand)]
    Notebook(notebook::NotebookCommand),
    /// Store a fact, or a working item
    Remember(remember::Remember),
    /// Find the memories that best answer a query
    Recall(recall::Recall),
    /// Print the memories that a model should be given for a prompt, if any
    Context(recall::Context),
    /// Have your LLM answer a question from memory, with citations
    Reflect(reflect::Reflect),
    /// List memories, newest first
    List(list::List),
    /// Show one memory in full
    Show(list::Show),
    /// List conversations, or print one
    Conversations(conversations::Conversations),
    /// List the current facts
    Facts(list::Facts),
    /// Print one person's profile: health, rules, plans and main facts
    Profile(profile::Profile),
    /// Read and edit the graph of entities and their relations
    #[command(subcommand)]
    Graph(graph::GraphCommand),
    /// Forget memories that have faded; `--undo` restores them
    Prune(prune::Prune),
    /// Replace a fact with a new one
    Supersede(remember::Supersede),
    /// Show how a fact has changed, and why
    History(history::History),
    /// Resolve conflicting facts, or undo a replacement
    Review(review::Review),
    /// Keep memories from fading
    Pin(forget::Pin),
    /// Let memories fade again
    Unpin(forget::Pin),
    /// Hide memories; `restore` brings them back
    Forget(forget::Choice),
    /// Bring back memories that were forgotten or have expired
    Restore(forget::Choice),
    /// Permanently delete memories and everything derived from them
    Erase(forget::Erase),
    /// Print the space as JSON Lines that `import` restores
    Export(export::Export),
    /// Count memories by strength, kind and agent, and pending jobs
    Stats,
    /// Run all pending jobs and maintenance
    Sleep(sleep::Sleep),
    /// List, rename or merge spaces, or say whose one is
    #[command(subcommand)]
    Space(space::SpaceCommand),
    /// Open the dashboard in your browser
    Ui(ui::Ui),
    /// Serve the store over HTTP
    Serve(serve::Serve),
    /// Keep the server running, with systemd or launchd
    #[command(subcommand)]
    Service(crate::service::ServiceCommand),
    /// Create, list or revoke access tokens
    #[command(subcommand)]
    Token(token::TokenCommand),
    /// Erase everything that the store has of one person
    #[command(subcommand)]
    Account(account::AccountCommand),
    /// Copy the store to an empty file or PostgreSQL database
    Copy(copy::Copy),
    /// Save a verified copy of the store, even while it is in use
    Backup(backup::Backup),
    /// Encrypt the store with the configured key
    Encrypt,
    /// Show what an agent was given in its last turns, and what was learned
    Why(why::Why),
    /// List or edit the rules that agents are given in this folder
    Rules(rules::Rules),
    /// Show the space that agents use in this folder
    Project,
    /// Move memories between a project and the personal space
    Move(moving::Move),
    /// Stop capturing conversations with agents
    Pause(consent::Pause),
    /// Resume capturing conversations
    Resume,
    /// Turn memory off in some folders
    Exclude(consent::Exclude),
    /// Serve the MCP tools on stdin and stdout
    Mcp,
    /// Answer one call of the OpenClaw plugin
    #[command(hide = true)]
    Plugin,
    /// Handle an event from an agent host; `setup` installs this hook
    Hook(hooks::Hook),
    /// Emulate the command line of a system that Heirloom replaces
    As(run_as::As),
    /// Check the settings, the store and the model
    Doctor(doctor::Doctor),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self, global: &Global, output: Output) -> Result<ExitCode> {
        let settings = || Settings::load(global);
        let caught_up =
            || settings().inspect(|settings| output.warn(hooks::catch_up(global, settings).err()));
        let session = || Session::open(&caught_up()?, output);
        let reading = || {
            let session = session()?;
            session.scope(&settings()?).map(|scope| (session, scope))
        };
        let holding = |id: Option<&String>| session()?.holding(&settings()?, id);
        match self {
            Self::Doctor(command) => return command.run(global, settings(), output),
            Self::Hook(command) => return Ok(command.run(global)),
            Self::Import(command) => return command.run(&session()?, &settings()?),
            Self::As(command) => return command.run(global),
            Self::Demo => demo::run(settings()?, output),
            Self::Notebook(command) => command.run(&settings()?, output),
            Self::Index(command) => command.run(&session()?),
            Self::Remember(command) => command.run(&session()?),
            Self::Recall(command) => {
                reading().and_then(|(session, scope)| command.run(&session, &scope))
            }
            Self::Context(command) => {
                reading().and_then(|(session, scope)| command.run(&session, &scope))
            }
            Self::Reflect(command) => command.run(&session()?),
            Self::List(command) => {
                reading().and_then(|(session, scope)| command.run(&session, &scope))
            }
            Self::Show(command) => {
                holding(Some(&command.id)).and_then(|session| command.run(&session))
            }
            Self::Conversations(command) => {
                reading().and_then(|(session, scope)| command.run(&session, &scope))
            }
            Self::Facts(command) => {
                reading().and_then(|(session, scope)| command.run(&session, &scope))
            }
            Self::Profile(command) => {
                reading().and_then(|(session, scope)| command.run(&session, &scope))
            }
            Self::Graph(command) => command.run(&session()?, &settings()?),
            Self::Prune(command) => command.run(&session()?),
            Self::Supersede(command) => {
                holding(Some(&command.id)).and_then(|session| command.run(&session))
            }
            Self::History(command) => {
                holding(Some(&command.id)).and_then(|session| command.run(&session))
            }
            Self::Review(command) => command.run(&session()?),
            Self::Pin(command) => {
                holding(command.ids.first()).and_then(|session| command.pin(&session))
            }
            Self::Unpin(command) => {
                holding(command.ids.first()).and_then(|session| command.unpin(&session))
            }
            Self::Forget(command) => command.forget(session()?, &settings()?),
            Self::Restore(command) => command.restore(session()?, &settings()?),
            Self::Erase(command) => command.run(session()?, &settings()?),
            Self::Export(command) => {
                output.warn(export::warning_of_new_file(global));
                command.run(&session()?)
            }
            Self::Stats => stats::run(&session()?),
            Self::Sleep(command) => command.run(&session()?, &settings()?),
            Self::Space(command) => command.run(&session()?),
            Self::Ui(command) => command.run(&caught_up()?, output),
            Self::Serve(command) => command.run(&settings()?, output),
            Self::Service(command) => command.run(global, output),
            Self::Token(command) => command.run(&session()?),
            Self::Account(command) => command.run(&session()?),
            Self::Copy(command) => command.run(&caught_up()?, output),
            Self::Backup(command) => command.run(&session()?),
            Self::Encrypt => encrypt::run(global, &settings()?, output),
            Self::Setup(command) => command.run(global, output),
            Self::Mcp => mcp::run(settings()?, output),
            Self::Plugin => plugin::run(global, settings()?, output),
            Self::Why(command) => command.run(&caught_up()?, output),
            Self::Rules(command) => command.run(session()?, &settings()?),
            Self::Project => consent::project(&settings()?, output),
            Self::Move(command) => command.run(global, &caught_up()?, output),
            Self::Pause(command) => command.run(output),
            Self::Resume => consent::resume(output),
            Self::Exclude(command) => command.run(output),
            Self::Completions { shell } => print_completions(shell),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Cli::command(), "heirloom", &mut script);
    Ok(ignore_closed_pipe(std::io::stdout().write_all(&script))?)
}
