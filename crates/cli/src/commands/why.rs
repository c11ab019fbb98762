//! `why`: what an agent's last turns were given, and what was learned from them.

use std::path::Path;

use clap::Args;
use heirloom::{Engine, Id, Result, Time};
use heirloom_agents::Scope;
use heirloom_agents::hook::thread::{Thread, TurnKind};
use heirloom_agents::hook::turns;
use serde::Serialize;

use crate::output::{BOLD, DIM, Output, minute, one_line, plain, short};
use crate::session;
use crate::settings::Settings;

const TEXT_CHARACTERS: usize = 110;

#[derive(Args)]
pub struct Why {
    /// How many turns to show
    #[arg(short = 'n', long, default_value_t = 3, value_name = "COUNT")]
    turns: usize,
    /// The host's id of the conversation [default: the last in this folder's project]
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
}

#[derive(Default, Serialize)]
struct Explanation {
    thread: Option<String>,
    agent: Option<String>,
    turns: Vec<TurnExplanation>,
    digest: Option<Entry>,
}

#[derive(Serialize)]
struct TurnExplanation {
    time: Time,
    kind: TurnKind,
    prompt: Option<String>,
    given: Vec<Entry>,
    learned: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    id: Id,
    space: String,
    on_server: bool,
    /// Null if it has since been erased or moved.
    text: Option<String>,
}

impl Why {
    pub fn run(self, settings: &Settings, output: Output) -> Result<()> {
        let spaces_of = |folder: &Path| settings.spaces(folder);
        let here = spaces_of(Path::new("."));
        let is_meant = |thread: &Thread| {
            self.thread
                .as_ref()
                .map_or_else(|| spaces_of(&thread.folder) == here, |id| *id == thread.id)
        };
        let account = match Thread::all(&settings.store_folder()?)
            .into_iter()
            .find(is_meant)
        {
            Some(thread) => {
                let engine = Engine::open(settings.db()?, session::options(settings)?)?;
                let spaces = spaces_of(&thread.folder);
                let scope = Scope::in_folder(&engine, &spaces, &thread.folder)?
                    .with_team(settings.team()?.as_ref(), &spaces);
                explain(&scope, thread, self.turns)?
            }
            None => Explanation::default(),
        };
        output.answer(&account, Explanation::lines)
    }
}

fn explain(scope: &Scope, thread: Thread, count: usize) -> Result<Explanation> {
    let mut accounts = Vec::new();
    for turn in &thread.turns[thread.turns.len().saturating_sub(count)..] {
        let report = turns::report(scope, &thread, turn)?;
        accounts.push(TurnExplanation {
            time: report.time,
            kind: report.kind,
            prompt: report.prompt.and_then(|prompt| Entry::from(prompt).text),
            given: report.given.into_iter().map(Entry::from).collect(),
            learned: report.learned.into_iter().map(Entry::from).collect(),
        });
    }
    Ok(Explanation {
        digest: turns::digest(scope, &thread)?.map(Entry::from),
        thread: Some(thread.id),
        agent: Some(thread.agent),
        turns: accounts,
    })
}

impl From<turns::Entry> for Entry {
    fn from(entry: turns::Entry) -> Self {
        Self {
            id: entry.id,
            space: entry.space,
            on_server: entry.is_on_server,
            text: entry.memory.map(|memory| memory.text),
        }
    }
}

impl Explanation {
    fn lines(&self) -> Vec<String> {
        let (Some(thread), Some(agent)) = (&self.thread, &self.agent) else {
            return vec![
                "No hook has seen such a conversation lately; `heirloom doctor` checks the links."
                    .into(),
            ];
        };
        let mut lines = vec![format!(
            "Conversation {} with {}",
            plain(thread),
            plain(agent)
        )];
        for turn in &self.turns {
            let about = match (turn.kind, &turn.prompt) {
                (_, Some(prompt)) => one_line(prompt, TEXT_CHARACTERS),
                (TurnKind::Start, _) => "(the start)".into(),
                (TurnKind::Machine, _) => "(a prompt that the host wrote)".into(),
                (TurnKind::Withheld, _) => "(not captured: paused or excluded)".into(),
                (TurnKind::Captured, _) => "(private, or no longer here)".into(),
            };
            lines.push(format!("\n{BOLD}{}{BOLD:#}  {about}", minute(turn.time)));
            lines.extend(
                turn.given
                    .is_empty()
                    .then(|| "  given    nothing".to_owned()),
            );
            lines.extend(turn.given.iter().map(|given| given.line("given")));
            lines.extend(turn.learned.iter().map(|learned| learned.line("learned")));
        }
        lines.extend(
            self.digest
                .iter()
                .flat_map(|digest| &digest.text)
                .map(|text| format!("\n{}", plain(text))),
        );
        lines
    }
}

impl Entry {
    fn line(&self, label: &str) -> String {
        let text = self
            .text
            .as_deref()
            .map_or("(no longer there)".into(), |text| {
                one_line(text, TEXT_CHARACTERS)
            });
        let side = if self.on_server { " on the server" } else { "" };
        format!(
            "  {label:9}{text}  {DIM}{}  {}{side}{DIM:#}",
            short(self.id),
            plain(&self.space)
        )
    }
}
