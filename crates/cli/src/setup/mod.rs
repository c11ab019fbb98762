//! `setup`: connects Heirloom to an agent host, or disconnects it.
//!
//! Each host's module plans its edits in memory first, so no file is changed if any of them is unusable.

mod claude_code;
mod codex;
mod file;
mod hook_entries;
mod json;
pub mod launch;
pub mod links;
mod openclaw;
mod past_chats;

use clap::{Args, Subcommand};
use heirloom::Result;
use heirloom_agents::Host;
use heirloom_agents::earlier_memory::EarlierMemory;
use heirloom_agents::hook::DEFAULT_TIME_LIMIT;
use serde::Serialize;
use serde_json::json;

use self::file::SettingsFile;
use self::launch::Launch;
use crate::arguments::Global;
use crate::embedder::Model;
use crate::output::{BOLD, Output, count, memories, plain};
use crate::settings::Settings;

/// The name under which hosts know `heirloom mcp`.
const SERVER: &str = "heirloom";
/// The tools that a model may call without confirmation. `forget` hides memories, so the host asks first.
const TRUSTED_TOOLS: [&str; 6] = [
    "recall",
    "conversation",
    "remember",
    "history",
    "profile",
    "graph",
];
const FOREIGN_SERVER: &str =
    "There already is another MCP server named `heirloom`, which was left as it is.";
/// How much longer than a hook's own deadline its host waits.
const GRACE_SECONDS: u64 = 4;

#[derive(Subcommand)]
pub enum Setup {
    /// Add hooks, tools and their permissions to Claude Code
    ClaudeCode(HostSetup),
    /// Add hooks, tools and their permissions to Codex
    Codex(HostSetup),
    /// Install the memory plugin in OpenClaw
    Openclaw(HostSetup),
    /// Print the entry for any other MCP client
    Mcp,
}

#[derive(Args)]
pub struct HostSetup {
    /// Show the changes without making them
    #[arg(long)]
    dry_run: bool,
    /// Take Heirloom out of the host's settings; memories stay
    #[arg(long)]
    remove: bool,
    /// Import the host's past conversations without asking
    #[arg(long, conflicts_with = "remove")]
    import: bool,
    /// Do not offer to import them
    #[arg(long, conflicts_with = "import")]
    no_import: bool,
}

/// The command and timeout to write into a host's settings.
struct HookCommand {
    launch: Launch,
    timeout_seconds: u64,
}

struct Plan {
    files: Vec<SettingsFile>,
    /// What is left for the user to do.
    next: Vec<String>,
}

/// Heirloom's entries in a host's settings.
struct Inspection {
    hooks: SettingsFile,
    /// Why the host would not run hooks that are there.
    obstacle: Option<String>,
    /// If there is an entry for the MCP server: its program, if that is Heirloom.
    server: Option<Option<String>>,
}

#[derive(Default, Serialize)]
struct Report {
    dry_run: bool,
    changes: Vec<FileChanges>,
    imported: Option<past_chats::ImportReport>,
    /// What is captured, and who sees it.
    privacy: Vec<String>,
    next: Vec<String>,
}

#[derive(Serialize)]
struct FileChanges {
    file: String,
    changes: Vec<String>,
}

impl Setup {
    pub fn run(self, global: &Global, output: Output) -> Result<()> {
        let report = match self {
            Self::ClaudeCode(setup) => setup.run(Host::ClaudeCode, global, output),
            Self::Codex(setup) => setup.run(Host::Codex, global, output),
            Self::Openclaw(setup) => openclaw::run(&setup, global, output),
            Self::Mcp => return print_mcp_entry(global, output),
        }?;
        output.answer(&report, Report::lines)
    }
}

impl HostSetup {
    fn run(&self, host: Host, global: &Global, output: Output) -> Result<Report> {
        // Taking Heirloom out must work while its own settings are broken.
        if self.remove {
            let plan = if host == Host::Codex {
                codex::remove()
            } else {
                claude_code::remove()
            }?;
            return self.apply_plan(plan, SettingsFile::save_removed);
        }
        let settings = Settings::load(global)?;
        let deadline = settings
            .hook_deadline
            .map_or(DEFAULT_TIME_LIMIT, |limit| limit.0);
        let hook_command = HookCommand {
            launch: Launch::new(global, &settings)?,
            timeout_seconds: deadline.as_secs().saturating_add(GRACE_SECONDS),
        };
        let privacy = privacy(&settings)?;
        let plan = if host == Host::Codex {
            codex::install(&hook_command)
        } else {
            claude_code::install(&hook_command)
        }?;
        let mut report = Report {
            privacy,
            ..self.apply_plan(plan, SettingsFile::save_installed)?
        };
        report.next.extend(unshared_settings(global));
        if !self.dry_run {
            report.next.extend(fetch_model(&settings)?);
        }
        self.offer_import(host, &settings, output, &mut report)?;
        Ok(report)
    }

    fn apply_plan(
        &self,
        Plan { mut files, next }: Plan,
        save: fn(&mut SettingsFile) -> Result<()>,
    ) -> Result<Report> {
        if !self.dry_run {
            files.iter_mut().try_for_each(save)?;
        }
        let changed = files.into_iter().filter(|file| !file.changes.is_empty());
        let changes = changed.map(|file| FileChanges {
            file: file.path.display().to_string(),
            changes: file.changes,
        });
        Ok(Report {
            dry_run: self.dry_run,
            changes: changes.collect(),
            next,
            ..Report::default()
        })
    }

    fn offer_import(
        &self,
        host: Host,
        settings: &Settings,
        output: Output,
        report: &mut Report,
    ) -> Result<()> {
        if self.no_import {
            return Ok(());
        }
        let found = heirloom_agents::hosts::transcripts_in(&host.transcript_folders()?);
        let earlier = (host == Host::ClaudeCode)
            .then(EarlierMemory::find)
            .transpose()?;
        let notes = earlier
            .as_ref()
            .map(EarlierMemory::names)
            .unwrap_or_default();
        if found.is_empty() && notes.is_empty() {
            return Ok(());
        }
        let number = count(found.len(), "past conversation", "past conversations");
        let number = [vec![number.as_str()], notes].concat().join(", ");
        if self.is_import_wanted(
            &format!("Import {number}, each into its project's memory?"),
            output,
        ) {
            report.imported = Some(past_chats::import(
                &found,
                earlier.as_ref(),
                settings,
                output,
            )?);
        } else {
            report.next.push(format!(
                "To remember the host's {number}: heirloom setup {} --import",
                host.name()
            ));
        }
        Ok(())
    }

    fn is_import_wanted(&self, question: &str, output: Output) -> bool {
        !self.dry_run && (self.import || past_chats::ask(question, output) == Some(true))
    }
}

fn privacy(settings: &Settings) -> Result<Vec<String>> {
    let mut lines = vec![
        match settings.is_space_chosen {
            true => format!(
                "Your prompts and the answers are remembered in space `{}`.",
                settings.space()
            ),
            false => {
                "Your prompts and the answers are remembered separately for each project.".into()
            }
        },
        "To keep things out, use <private> tags, `heirloom pause` or `heirloom exclude FOLDER`."
            .into(),
    ];
    lines.extend(settings.team()?.map_or_else(
        || vec!["Nothing is shared with a team.".into()],
        |team| team.disclosure(),
    ));
    Ok(lines)
}

fn unshared_settings(global: &Global) -> Option<String> {
    let mut names = launch::variables_left_behind();
    names.extend(global.token.as_ref().map(|_| "--token".to_owned()));
    let advice = "Put them in Heirloom's settings file, since the host may not have them";
    (!names.is_empty()).then(|| {
        format!(
            "These settings are only this shell's: {}. {advice}.",
            names.join(", ")
        )
    })
}

/// Hooks never download. If this fails they work by keyword, and the answer says what to do.
fn fetch_model(settings: &Settings) -> Result<Option<String>> {
    let Model::Local(model) = Model::from_settings(settings)? else {
        return Ok(None);
    };
    let advice = |cause| {
        format!("Recall works by keyword until you run this again and it gets the model: {cause}")
    };
    Ok(model.install().err().map(advice))
}

fn print_mcp_entry(global: &Global, output: Output) -> Result<()> {
    let launch = Launch::new(global, &Settings::load(global)?)?;
    let entry = json!({ "mcpServers": { SERVER: { "command": launch.program, "args": launch.arguments(&["mcp"]) } } });
    output.warn(unshared_settings(global));
    output.answer(&entry, |entry| vec![format!("{entry:#}")])
}

impl Report {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for FileChanges { file, changes } in &self.changes {
            lines.push(format!(
                "{BOLD}{} {}{BOLD:#}",
                if self.dry_run {
                    "Would change"
                } else {
                    "Changed"
                },
                plain(file)
            ));
            lines.extend(changes.iter().map(|change| format!("  {}", plain(change))));
        }
        if lines.is_empty() {
            lines.push("The host's settings need no change.".into());
        }
        if let Some(imported) = &self.imported {
            let stored = memories(imported.stored);
            let spaces = count(imported.spaces.len(), "space", "spaces");
            lines.push(format!(
                "Imported {stored} in {spaces}; {} already there.",
                imported.duplicates
            ));
        }
        for (heading, sentences) in [
            ("Who sees what", &self.privacy),
            ("Left for you", &self.next),
        ] {
            lines.extend((!sentences.is_empty()).then(|| format!("\n{BOLD}{heading}{BOLD:#}")));
            lines.extend(
                sentences
                    .iter()
                    .map(|sentence| format!("  {}", plain(sentence))),
            );
        }
        lines
    }
}
