//! `rules`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use heirloom::{Error, ErrorCode, Memory, Result, operations};
use heirloom_agents::project::real_path;
use heirloom_agents::{Host, Member, Scope, files, rules};
use serde::Serialize;
use serde_json::json;

use super::forget::Choice;
use crate::output::{BOLD, DIM, DOUBTFUL, Output, day, one_line, plain, short};
use crate::session::Session;
use crate::settings::Settings;

#[derive(Args)]
pub struct Rules {
    #[command(subcommand)]
    change: Option<Change>,
}

#[derive(Subcommand)]
enum Change {
    /// List them; this is the default
    List,
    /// Add a rule for this project
    Add {
        /// The rule, as you would tell it to the agent
        #[arg(required = true)]
        text: Vec<String>,
        /// Make it a rule for all projects
        #[arg(long)]
        everywhere: bool,
    },
    /// Put a rule in other words; the old ones stay in its history
    Reword {
        /// Its id, or the first six or more digits
        id: String,
        /// The new words
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Forget a rule; `heirloom restore` brings it back
    Drop {
        /// Its id, or the first six or more digits
        id: String,
    },
    /// Add a rule to the project's CLAUDE.md or AGENTS.md, where everyone on it will see it
    Write {
        /// Its id, or the first six or more digits
        id: String,
        /// The file [default: those of the two that the project has]
        #[arg(long, value_name = "FILE")]
        to: Option<PathBuf>,
    },
}

#[derive(Serialize)]
struct Listed {
    space: String,
    /// The hosts whose own files say it already, and those whose files say the opposite. They are not given it.
    repeated_in: Vec<&'static str>,
    contradicted_in: Vec<&'static str>,
    #[serde(flatten)]
    rule: Memory,
}

impl Rules {
    pub fn run(self, mut session: Session, settings: &Settings) -> Result<()> {
        let (engine, _) = session.local("rules")?;
        let here = real_path(Path::new("."));
        let scope = Scope::in_folder(engine, &settings.spaces(&here), &here)?;
        let output = session.output;
        match self.change.unwrap_or(Change::List) {
            Change::List => list(&scope, &here, output),
            Change::Add { text, everywhere } => {
                let request = rules::new_rule(&text.join(" "));
                let member = match &scope.personal {
                    Some(personal) if everywhere => personal,
                    _ => &scope.main,
                };
                let id = member.call::<operations::Remember>(&request)?.id;
                output.answer(&json!({ "id": id, "space": member.name() }), |_| {
                    vec![format!(
                        "Added rule {} to `{}`.",
                        short(id),
                        plain(member.name())
                    )]
                })
            }
            Change::Reword { id, text } => {
                let (member, old) = find(&scope, &id)?;
                let id = rules::reword(member, &old, &text.join(" "))?;
                output.answer(&json!({ "id": id, "replaced": old.id }), |_| {
                    vec![format!("Rule {} is now {}.", short(old.id), short(id))]
                })
            }
            Change::Drop { id } => {
                let (member, rule) = find(&scope, &id)?;
                session.space = member.space.clone();
                Choice::of_id(rule.id).forget(session, settings)
            }
            Change::Write { id, to } => write(&find(&scope, &id)?.1, to, &here, output),
        }
    }
}

fn find<'a>(scope: &'a Scope, id: &str) -> Result<(&'a Member, Memory)> {
    let (member, memory) = scope.holding(id)?.swap_remove(0);
    if !rules::is_rule(&memory) {
        let error = Error::new(ErrorCode::InvalidInput, format!("memory {id} is no rule"));
        return Err(error.with_hint("`heirloom rules` lists them"));
    }
    Ok((member, memory))
}

fn list(scope: &Scope, here: &Path, output: Output) -> Result<()> {
    let hosts = rules::HostFiles::of(Some(here));
    let mut listed = Vec::new();
    for (member, found) in rules::all(scope, rules::StatedBy::User)?.found {
        listed.extend(found.into_iter().map(|rule| Listed {
            space: member.name().to_owned(),
            repeated_in: hosts.repeating(&rule),
            contradicted_in: hosts.contradicting(&rule),
            rule,
        }));
    }
    output.answer(&json!({ "rules": listed }), |_| {
        if listed.is_empty() {
            return vec!["There are no rules here yet. Tell your agent one, or run `heirloom rules add TEXT`.".into()];
        }
        let mut lines = Vec::new();
        for rules in listed.chunk_by(|one, next| one.space == next.space) {
            lines.push(format!("{BOLD}{}{BOLD:#}", plain(&rules[0].space)));
            lines.extend(rules.iter().map(row));
        }
        lines
    })
}

fn row(
    Listed {
        rule,
        repeated_in,
        contradicted_in,
        ..
    }: &Listed,
) -> String {
    let mut row = format!(
        "{DIM}{}  {}{DIM:#}  {}",
        short(rule.id),
        day(rule.time),
        one_line(&rule.text, usize::MAX)
    );
    if !contradicted_in.is_empty() {
        row += &format!(
            "  {DOUBTFUL}not given to {}, whose own files say otherwise{DOUBTFUL:#}",
            contradicted_in.join(" or ")
        );
    } else if !repeated_in.is_empty() {
        row += &format!(
            "  {DIM}also in the files of {}{DIM:#}",
            repeated_in.join(" and ")
        );
    }
    row
}

fn write(rule: &Memory, to: Option<PathBuf>, here: &Path, output: Output) -> Result<()> {
    let line = format!("- {}", one_line(&rule.text, usize::MAX));
    let targets = to.map_or_else(|| usual_files(rule, here), |file| vec![file]);
    for file in &targets {
        let bytes = match std::fs::read(file) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let text = String::from_utf8(bytes).map_err(|_| {
            Error::new(
                ErrorCode::InvalidInput,
                format!("{} is not UTF-8", file.display()),
            )
        })?;
        if text.lines().all(|known| known.trim() != line) {
            let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let start = if text.is_empty() || text.ends_with('\n') {
                ""
            } else {
                end
            };
            write!(
                std::fs::File::options()
                    .create(true)
                    .append(true)
                    .open(file)?,
                "{start}{line}{end}"
            )?;
        }
    }
    output.answer(&json!({ "files": targets }), |_| {
        targets
            .iter()
            .map(|file| format!("It is in {}.", file.display()))
            .collect()
    })
}

/// The files at the top of the work tree, or else the one that the rule's host reads.
fn usual_files(rule: &Memory, here: &Path) -> Vec<PathBuf> {
    let top = here
        .ancestors()
        .find(|above| above.join(".git").exists())
        .unwrap_or(here);
    let claude = top.join("CLAUDE.md");
    let agents = top.join("AGENTS.md");
    let includes_agents = files::read_text(&claude).is_some_and(|text| text.contains("@AGENTS.md"));
    match (claude.is_file(), agents.is_file()) {
        (true, true) if !includes_agents => vec![claude, agents],
        (true, false) => vec![claude],
        (false, false) if rule.agent.as_deref() == Some(Host::ClaudeCode.name()) => vec![claude],
        _ => vec![agents],
    }
}
