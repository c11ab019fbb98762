//! `list`, `show` and `facts`.

use clap::Args;
use heirloom::{Fact, Id, Memory, Result, Status, Time, operations};
use heirloom_agents::Scope;

use super::space::nothing_here;
use crate::arguments::{FilterArgs, end_of};
use crate::output::{BOLD, DIM, DOUBTFUL, count, day, one_line, plain, short};
use crate::session::Session;

const LISTED_CHARACTERS: usize = 100;

#[derive(Args)]
pub struct List {
    /// Also list what was forgotten or replaced, or has expired
    #[arg(long)]
    all: bool,
    /// The maximum number of memories
    #[arg(short = 'n', long, default_value_t = 50, value_name = "COUNT")]
    limit: usize,
    /// Continue from where an earlier list ended
    #[arg(long, allow_hyphen_values = true)]
    cursor: Option<String>,
    #[command(flatten)]
    filter: FilterArgs,
}

impl List {
    pub fn run(self, session: &Session, scope: &Scope) -> Result<()> {
        let mut request = heirloom::List::default();
        request.all = self.all;
        request.limit = self.limit;
        request.cursor = self.cursor;
        request.filter = self.filter.into();
        session.output.answer(&scope.list(&request)?, |page| {
            if page.memories.is_empty() {
                return nothing_here(session, scope, "No such memories");
            }
            let rows = page
                .memories
                .iter()
                .map(|memory| row(memory, &format!("{:8}", memory.kind.to_string())));
            rows.chain(
                page.next
                    .iter()
                    .map(|next| format!("{DIM}For more, add --cursor {next}{DIM:#}")),
            )
            .collect()
        })
    }
}

#[derive(Args)]
pub struct Facts {
    /// Also list replaced and past facts
    #[arg(long)]
    all: bool,
    /// Answer as things stood at this time
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    as_of: Option<Time>,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Facts {
    pub fn run(self, session: &Session, scope: &Scope) -> Result<()> {
        let mut request = heirloom::Facts::default();
        request.all = self.all;
        request.as_of = self.as_of;
        request.filter = self.filter.into();
        let mut facts = Vec::new();
        for member in scope.members() {
            loop {
                let page = member.call::<operations::Facts>(&request)?;
                facts.extend(page.facts);
                request.cursor = page.next;
                if request.cursor.is_none() {
                    break;
                }
            }
        }
        facts.sort_by_key(|fact| std::cmp::Reverse(fact.time.unix_micros()));
        let all = serde_json::json!({ "facts": facts, "next": null });
        session.output.answer(&all, |_| match facts.as_slice() {
            [] => nothing_here(session, scope, "No such facts"),
            facts => facts.iter().map(|fact| row(fact, "")).collect(),
        })
    }
}

#[derive(Args)]
pub struct Show {
    /// The memory's id, or its first six or more digits
    pub id: String,
}

impl Show {
    pub fn run(self, session: &Session) -> Result<()> {
        session.output.answer(
            &session.call::<operations::Show>(&heirloom::Show::new(self.id))?,
            details,
        )
    }
}

/// A memory in one line of a list.
pub(super) fn row(memory: &Memory, label: &str) -> String {
    let speaker = memory
        .speaker
        .as_deref()
        .map(|name| format!("{}: ", one_line(name, 40)))
        .unwrap_or_default();
    let fact = memory.fact.as_deref();
    let state = match (memory.forgotten_at, memory.status) {
        (Some(_), _) => format!("  {DOUBTFUL}forgotten{DOUBTFUL:#}"),
        _ if fact.is_some_and(|fact| fact.merged_into.is_some()) => format!("  {DIM}repeat{DIM:#}"),
        (None, Status::Current) if fact.is_some_and(Fact::is_uncertain) => {
            format!("  {DOUBTFUL}uncertain{DOUBTFUL:#}")
        }
        (None, Status::Current) => String::new(),
        (None, status) => format!("  {DOUBTFUL}{status}{DOUBTFUL:#}"),
    };
    let text = one_line(&memory.text, LISTED_CHARACTERS);
    format!(
        "{DIM}{}  {}  {label}{DIM:#}{speaker}{text}{state}",
        short(memory.id),
        day(memory.time)
    )
}

fn details(memory: &Memory) -> Vec<String> {
    let time = |time: Option<Time>| time.map(|time| time.to_string());
    let fields = [
        ("id", Some(memory.id.to_string())),
        ("kind", Some(memory.kind.to_string())),
        ("status", Some(memory.status.to_string())),
        ("said", time(Some(memory.time))),
        ("role", Some(memory.role.to_string())),
        ("speaker", memory.speaker.clone()),
        ("thread", memory.thread.clone()),
        ("ref", memory.reference.clone()),
        ("agent", memory.agent.clone()),
        ("author", memory.author.clone()),
        (
            "tags",
            (!memory.tags.is_empty()).then(|| memory.tags.join(", ")),
        ),
        (
            "metadata",
            (!memory.metadata.is_empty()).then(|| serde_json::json!(memory.metadata).to_string()),
        ),
        (
            "importance",
            Some(format!(
                "{}{}",
                memory.importance,
                if memory.pinned { ", pinned" } else { "" }
            )),
        ),
        (
            "strength",
            memory.strength.map(|strength| format!("{strength:.2}")),
        ),
        (
            "holds from",
            time(Some(memory.valid_from).filter(|from| *from != memory.time)),
        ),
        ("holds until", time(memory.valid_to)),
        ("expires", time(memory.expires_at)),
        ("recorded", time(Some(memory.recorded_at))),
        ("recalled", Some(count(memory.recalls, "time", "times"))),
    ];
    let events = memory.events.iter().map(|event| {
        let by = event
            .by
            .as_ref()
            .map(|name| format!(" by {name}"))
            .unwrap_or_default();
        (event.action.to_string(), format!("{}{by}", event.at))
    });
    let fields = fields
        .into_iter()
        .chain(memory.fact.iter().flat_map(|fact| fact_details(fact)));
    let fields = fields
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .chain(events);
    let lines = fields
        .map(|(name, value)| format!("{BOLD}{name:12}{BOLD:#}{}", one_line(&value, usize::MAX)));
    lines.chain([String::new(), plain(&memory.text)]).collect()
}

fn fact_details(fact: &Fact) -> [(&'static str, Option<String>); 11] {
    let ids = |ids: &[Id]| {
        (!ids.is_empty()).then(|| {
            ids.iter()
                .map(|id| short(*id))
                .collect::<Vec<_>>()
                .join(", ")
        })
    };
    let parts: Vec<&str> = [&fact.subject, &fact.predicate, &fact.object]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    [
        ("origin", Some(fact.origin.to_string())),
        ("category", Some(fact.category.to_string())),
        ("confidence", Some(fact.confidence.to_string())),
        (
            "emotion",
            fact.emotion.as_ref().map(|emotion| emotion.name.clone()),
        ),
        ("reads as", (!parts.is_empty()).then(|| parts.join(" | "))),
        ("due", fact.due.map(day)),
        ("sources", ids(&fact.sources)),
        (
            "repeated",
            (fact.repeats > 0).then(|| count(fact.repeats, "time", "times")),
        ),
        ("repeats", ids(fact.merged_into.as_slice())),
        ("replaced by", ids(fact.replaced_by.as_slice())),
        ("disputed by", ids(&fact.disputed_with)),
    ]
}
