//! `why`: what an agent's last turns were given, and what was learned from them.

use std::path::Path;

use clap::Args;
use heirloom::{Engine, Id, Kind, List, Memory, Result, Role, Show, Time, operations};
use heirloom_agents::hook::thread::{Given, Thread, TurnKind, TurnLog};
use heirloom_agents::{Member, Scope};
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
struct Account {
    thread: Option<String>,
    agent: Option<String>,
    turns: Vec<TurnAccount>,
    digest: Option<Entry>,
}

#[derive(Serialize)]
struct TurnAccount {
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
                let (engine, spaces) = (
                    Engine::open(settings.db()?, session::options(settings)?)?,
                    spaces_of(&thread.folder),
                );
                let scope = Scope::in_folder(&engine, &spaces, &thread.folder)?
                    .with_team(settings.team()?.as_ref(), &spaces);
                account(&scope, thread, self.turns)?
            }
            None => Account::default(),
        };
        output.answer(&account, Account::lines)
    }
}

fn account(scope: &Scope, thread: Thread, count: usize) -> Result<Account> {
    let mut request = List::default();
    (request.filter.thread, request.limit) = (Some(thread.id.clone()), 1_000);
    let mut own = Vec::new();
    for member in scope.members().filter(|member| !member.is_on_server()) {
        own.extend(
            member
                .call::<operations::List>(&request)?
                .memories
                .into_iter()
                .rev()
                .map(|memory| (member, memory)),
        );
    }
    let first = thread.turns.len().saturating_sub(count);
    let turns = (first..thread.turns.len())
        .map(|at| turn_account(scope, &thread.turns[at], &own))
        .collect();
    let digest = own
        .iter()
        .find(|(_, memory)| memory.kind == Kind::Note)
        .map(entry);
    Ok(Account {
        thread: Some(thread.id),
        agent: Some(thread.agent),
        turns,
        digest,
    })
}

/// A prompt, and each fact from it, has the time of its turn.
fn turn_account(scope: &Scope, turn: &TurnLog, own: &[(&Member, Memory)]) -> TurnAccount {
    let said = || {
        own.iter()
            .filter(|(_, memory)| memory.time.unix_micros() == turn.time.unix_micros())
    };
    let prompt =
        said().find(|(_, memory)| memory.kind == Kind::Episode && memory.role == Role::User);
    TurnAccount {
        time: turn.time,
        kind: turn.kind,
        prompt: prompt.map(|(_, memory)| memory.text.clone()),
        given: turn
            .given
            .iter()
            .map(|given| look_up(scope, given))
            .collect(),
        learned: said()
            .filter(|(_, memory)| memory.kind == Kind::Fact)
            .map(entry)
            .collect(),
    }
}

fn entry((member, memory): &(&Member, Memory)) -> Entry {
    Entry {
        id: memory.id,
        space: member.name().to_owned(),
        on_server: false,
        text: Some(memory.text.clone()),
    }
}

fn look_up(scope: &Scope, given: &Given) -> Entry {
    let member = scope
        .members()
        .find(|member| member.name() == given.space && member.is_on_server() == given.is_on_server);
    let memory =
        member.and_then(|member| member.call::<operations::Show>(&Show::new(given.id)).ok());
    Entry {
        id: given.id,
        space: given.space.clone(),
        on_server: given.is_on_server,
        text: memory.map(|memory| memory.text),
    }
}

impl Account {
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
