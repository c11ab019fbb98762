//! What agents are given from a space: a preview, the rules, the last turns, and what a team can see.

use axum::body::Body;
use axum::extract::State;
use axum::http::Method;
use heirloom::{Access, Error, Hit, Id, Memory, Show, Space, Supersede, Time};
use heirloom_agents::client::{AnySpace, AnyStore};
use heirloom_agents::hook::thread::TurnKind;
use heirloom_agents::hook::{preview, turns};
use heirloom_agents::{Host, Machine, Member, Scope, rules};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::document::Entry;
use super::input::{self, InPath};
use super::{Api, Json};
use crate::app::App;
use crate::caller::Caller;
use crate::error::Result;
use crate::transport::read_body;

const RECENT_TURNS: usize = 40;

/// A new conversation with an agent.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PreviewRequest {
    /// Its first prompt.
    prompt: Option<String>,
    /// `claude-code`, which is the default, or `codex`. A rule that the host's own files state is not given.
    host: Option<String>,
    /// The most tokens to give with the prompt. Without it, as many as the hooks are set to.
    #[schema(maximum = 100_000)]
    budget: Option<usize>,
}

/// What the hooks would give.
#[derive(Serialize, ToSchema)]
struct Preview {
    /// The spaces of this store that were read.
    spaces: Vec<String>,
    /// When the conversation starts.
    start: PreviewBlock,
    /// With the prompt, which repeats nothing from the start.
    prompt: Option<PreviewBlock>,
    /// What could not be read.
    warnings: Vec<String>,
}

/// One hook's answer.
#[derive(Serialize, ToSchema)]
struct PreviewBlock {
    /// The text for the model, which may be empty.
    text: String,
    /// Why a prompt is given that.
    reason: String,
    /// The memories in it.
    hits: Vec<GivenHit>,
}

/// A memory in a block.
#[derive(Serialize, ToSchema)]
struct GivenHit {
    /// The name of its space.
    space: String,
    /// It is from the team's server.
    on_server: bool,
    /// The memory, with its text as shown.
    hit: Hit,
}

/// The rules of a space and, for a project, of the personal space and the team.
#[derive(Serialize, ToSchema)]
struct RuleList {
    /// By space, the newest first.
    rules: Vec<Rule>,
    /// What could not be read.
    warnings: Vec<String>,
}

/// A fact that tells an agent how to work.
#[derive(Serialize, ToSchema)]
struct Rule {
    /// The name of its space.
    space: String,
    /// It is from the team's server.
    on_server: bool,
    /// The fact.
    memory: Memory,
    /// The hosts that are not given it, because their own files say it.
    repeated_in: Vec<String>,
    /// The hosts that are not given it, because their own files say the opposite.
    contradicted_in: Vec<String>,
}

/// A fact in other words.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Correction {
    /// The fact's id.
    id: String,
    /// What holds instead.
    text: String,
}

/// The answer to a correction.
#[derive(Serialize, ToSchema)]
struct Corrected {
    /// The fact that holds now.
    id: Id,
    /// What the caller should know.
    warnings: Vec<String>,
}

/// The last turns that the hooks on the server's machine saw.
#[derive(Serialize, ToSchema)]
struct TurnList {
    /// At most 40, the latest first.
    turns: Vec<AgentTurn>,
}

/// A prompt, or the start of a conversation.
#[derive(Serialize, ToSchema)]
struct AgentTurn {
    /// The conversation.
    thread: String,
    /// The host.
    agent: String,
    /// When it began.
    time: Time,
    /// `start`, `captured`, `machine` for a prompt that the host wrote, or `withheld` during a pause.
    #[schema(value_type = String)]
    kind: TurnKind,
    /// The prompt, if it is stored.
    prompt: Option<TurnMemory>,
    /// What the model was given.
    given: Vec<TurnMemory>,
    /// The facts that came from the prompt.
    learned: Vec<TurnMemory>,
}

/// A memory that had a part in a turn.
#[derive(Serialize, ToSchema)]
struct TurnMemory {
    /// Its id.
    id: Id,
    /// The name of its space.
    space: String,
    /// It is from the team's server.
    on_server: bool,
    /// It was given with its answer, or with the request that it answers.
    in_exchange: bool,
    /// The memory as it is now. Null if it has been erased or moved, or its server does not answer.
    memory: Option<Memory>,
}

/// What of a space a team can see.
#[derive(Serialize, ToSchema)]
struct Sharing {
    /// What this machine shares and with which server, in sentences. Empty if it shares with none.
    terms: Vec<String>,
    /// Whether this space is offered to that server.
    offered: bool,
    /// The server's copies, the latest first.
    copies: Vec<SharedCopy>,
}

/// A memory on a team's server.
#[derive(Serialize, ToSchema)]
struct SharedCopy {
    /// The id of the memory here that it is a copy of.
    original: Id,
    /// The copy, as the team sees it.
    copy: Memory,
}

pub(super) fn add(api: &mut Api) {
    let entry =
        |method, path: &str, access, summary| Entry::in_space(method, path, path, summary, access);
    let summary =
        "Show what the hooks would give a new conversation, without storing or counting anything.";
    let route = entry(Method::POST, "preview", Access::Read, summary);
    api.add(route.takes::<PreviewRequest>().gives::<Preview>(), preview);

    let summary = "List the rules that an agent is given.";
    let route = entry(Method::GET, "rules", Access::Read, summary);
    api.add(route.gives::<RuleList>(), list_rules);

    let summary =
        "Replace a fact as `supersede` does. What replaces a rule is a rule, however it is worded.";
    let route = entry(Method::POST, "correct", Access::Write, summary);
    api.add(route.takes::<Correction>().gives::<Corrected>(), correct);

    let summary =
        "List the last turns of agents on the server's machine. It takes an admin of all spaces.";
    let route = entry(Method::GET, "turns", Access::Admin, summary);
    api.add(route.gives::<TurnList>(), list_turns);

    let summary =
        "List what the server's machine has shared with a team. It takes an admin of all spaces.";
    let route = entry(Method::GET, "shared", Access::Admin, summary);
    api.add(route.gives::<Sharing>(), shared);
}

/// What a caller sees of the spaces that a hook reads together.
///
/// Only an admin of all spaces is shown what comes from the machine's files, or from the team that it is signed in to.
fn scope_for(caller: &Caller, machine: &Machine, space: &Space) -> heirloom::Result<Scope> {
    if caller.store().is_ok() {
        return machine.scope(space.engine(), space.name());
    }
    let mut spaces = machine.spaces(space.name());
    if !caller.may(Access::Read, &machine.personal) {
        spaces.personal = None;
    }
    let mut scope = Scope::open(&AnyStore::Local(space.engine().clone()), &spaces)?;
    scope.main.space = AnySpace::Local(space.clone());
    Ok(scope)
}

fn folder_for(caller: &Caller, machine: &Machine, space: &Space) -> Option<std::path::PathBuf> {
    caller.store().ok()?;
    machine.folder(space.name())
}

async fn preview(
    caller: Caller,
    State(app): State<App>,
    path: InPath,
    body: Body,
) -> Result<Json<Preview>> {
    let space = caller.space(path.get("space"), Access::Read)?;
    let request: PreviewRequest = input::parse(&read_body(body).await?)?;
    let host = match &request.host {
        Some(name) => Host::named(name)
            .ok_or_else(|| Error::invalid("host", "must be `claude-code` or `codex`"))?,
        None => Host::ClaudeCode,
    };
    let call = move |space: &Space| {
        let scope = scope_for(&caller, &app.machine, space)?;
        let folder = folder_for(&caller, &app.machine, space);
        let request = preview::Request {
            host,
            folder: folder.as_deref(),
            prompt: request.prompt.as_deref(),
            budget: request.budget.or(app.machine.budget),
        };
        let given = preview::preview(&scope, &request)?;
        let here = scope.members().filter(|member| !member.is_on_server());
        Ok(Json(Preview {
            spaces: here.map(|member| member.name().to_owned()).collect(),
            start: given.start.into(),
            prompt: given.prompt.map(Into::into),
            warnings: given.warnings,
        }))
    };
    space.run(call).await
}

impl From<preview::Block> for PreviewBlock {
    fn from(preview::Block { block, given }: preview::Block) -> Self {
        let hits = block.hits.into_iter().zip(given);
        let hits = hits.map(|(hit, given)| GivenHit {
            space: given.space,
            on_server: given.is_on_server,
            hit,
        });
        Self {
            text: block.text,
            reason: block.reason,
            hits: hits.collect(),
        }
    }
}

async fn list_rules(
    caller: Caller,
    State(app): State<App>,
    path: InPath,
) -> Result<Json<RuleList>> {
    let space = caller.space(path.get("space"), Access::Read)?;
    let call = move |space: &Space| {
        let scope = scope_for(&caller, &app.machine, space)?;
        let folder = folder_for(&caller, &app.machine, space);
        let files = rules::HostFiles::of(folder.as_deref());
        // A store with tokens is written by several people, and their hooks are given the rules of all.
        let stated_by = match caller.token() {
            Some(_) => rules::StatedBy::Anyone,
            None => rules::StatedBy::User,
        };
        let answers = rules::all(&scope, stated_by)?;
        let names = |hosts: Vec<&str>| hosts.into_iter().map(str::to_owned).collect();
        let mut listed: Vec<Rule> = Vec::new();
        for (member, found) in answers.found {
            for memory in found {
                // The team's server has copies of the rules that were shared from here.
                if member.is_on_server() && listed.iter().any(|it| it.memory.text == memory.text) {
                    continue;
                }
                listed.push(Rule {
                    space: member.name().to_owned(),
                    on_server: member.is_on_server(),
                    repeated_in: names(files.repeating(&memory)),
                    contradicted_in: names(files.contradicting(&memory)),
                    memory,
                });
            }
        }
        Ok(Json(RuleList {
            rules: listed,
            warnings: answers.warnings,
        }))
    };
    space.run(call).await
}

async fn correct(caller: Caller, path: InPath, body: Body) -> Result<Json<Corrected>> {
    let space = caller.space(path.get("space"), Access::Write)?;
    let Correction { id, text } = input::parse(&read_body(body).await?)?;
    let call = move |space: &Space| {
        let old = space.show(&Show::new(&id))?;
        if rules::is_rule(&old) {
            let member = Member::new("", AnySpace::Local(space.clone()));
            let id = rules::reword(&member, &old, &text)?;
            let warnings = Vec::new();
            return Ok(Json(Corrected { id, warnings }));
        }
        let told = space.supersede(&Supersede::new(id, text))?;
        Ok(Json(Corrected {
            id: told.id,
            warnings: told.warnings,
        }))
    };
    space.run(call).await
}

async fn list_turns(
    caller: Caller,
    State(app): State<App>,
    path: InPath,
) -> Result<Json<TurnList>> {
    caller.store()?;
    let call = move |space: &Space| {
        let memories = |entries: Vec<turns::Entry>| entries.into_iter().map(Into::into).collect();
        let recent = app.machine.turns(space, RECENT_TURNS)?.into_iter();
        let turns = recent.map(|turn| AgentTurn {
            thread: turn.thread,
            agent: turn.agent,
            time: turn.report.time,
            kind: turn.report.kind,
            prompt: turn.report.prompt.map(Into::into),
            given: memories(turn.report.given),
            learned: memories(turn.report.learned),
        });
        Ok(Json(TurnList {
            turns: turns.collect(),
        }))
    };
    let space = caller.space(path.get("space"), Access::Read)?;
    space.run(call).await
}

impl From<turns::Entry> for TurnMemory {
    fn from(entry: turns::Entry) -> Self {
        Self {
            id: entry.id,
            space: entry.space,
            on_server: entry.is_on_server,
            in_exchange: entry.is_in_exchange,
            memory: entry.memory,
        }
    }
}

async fn shared(caller: Caller, State(app): State<App>, path: InPath) -> Result<Json<Sharing>> {
    caller.store()?;
    let call = move |space: &Space| {
        let mut sharing = Sharing {
            terms: Vec::new(),
            offered: false,
            copies: Vec::new(),
        };
        if let Some(team) = &app.machine.team {
            sharing.terms = team.disclosure();
            sharing.offered = if space.name() == app.machine.personal {
                team.shares_personal_space()
            } else {
                team.project(&app.machine.spaces(space.name())).is_some()
            };
            for (original, copy) in team.shared_from(space)? {
                let original = original.id;
                sharing.copies.push(SharedCopy { original, copy });
            }
        }
        Ok(Json(sharing))
    };
    let space = caller.space(path.get("space"), Access::Read)?;
    space.run(call).await
}
