//! `recall` and `context`.

use std::time::Duration;

use clap::Args;
use heirloom::{BlockOptions, Hit, Kind, Method, Result, Time, operations};
use heirloom_agents::scope::{Located, Scope};

use super::space::nothing_here;
use crate::arguments::{FilterArgs, end_of};
use crate::output::{BOLD, DIM, DOUBTFUL, day, one_line, plain, short};
use crate::session::Session;

/// The time spent on pending jobs before a read. It is short because the user is waiting.
const WORK_BEFORE_READING: Duration = Duration::from_millis(100);
/// Smaller parts of a rank are left to `--json`.
const SMALLEST_PART_SHOWN: f64 = 0.005;

#[derive(Args)]
pub struct Recall {
    /// Any text; put `--` before one that starts with a dash
    #[arg(required = true)]
    query: Vec<String>,
    /// The maximum number of hits
    #[arg(short, default_value_t = 10, value_name = "COUNT")]
    k: usize,
    /// hybrid, keyword, vector, or with an LLM, agentic
    #[arg(long, default_value_t)]
    method: Method,
    /// Answer as things stood at this time
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    as_of: Option<Time>,
    /// Also find what was replaced or has expired
    #[arg(long)]
    history: bool,
    /// Read without reinforcing
    #[arg(long)]
    peek: bool,
    /// Say why each hit ranks where it does
    #[arg(long)]
    explain: bool,
    /// Also search every project's space
    #[arg(long)]
    all_projects: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Recall {
    pub fn run(self, session: &Session, scope: &Scope) -> Result<()> {
        let mut request = heirloom::Recall::new(self.query.join(" "));
        request.k = self.k;
        request.method = self.method;
        request.as_of = self.as_of;
        request.filter = self.filter.into();
        request.history = self.history;
        request.peek = self.peek;
        request.explain = self.explain;
        if request.method != Method::Keyword {
            session
                .output
                .warn(session.run_jobs_within(WORK_BEFORE_READING));
        }
        let mut scope = scope.clone();
        if self.all_projects {
            scope = scope.with_other_projects(&session.engine)?;
        }
        let found = scope.recall(&request)?;
        session.output.warn(&found.warnings);
        let lines = |found: &Located| {
            let space = self
                .all_projects
                .then(|| format!("      {DIM}{}{DIM:#}", plain(&found.space)));
            hit_lines(&found.hit).into_iter().chain(space)
        };
        session
            .output
            .answer(&found, |found| match found.hits.as_slice() {
                [] if self.all_projects => vec!["Nothing found in any project.".into()],
                [] => nothing_here(session, &scope, "Nothing found"),
                hits => hits.iter().flat_map(lines).collect(),
            })
    }
}

#[derive(Args)]
pub struct Context {
    /// What the model is about to answer
    #[arg(required = true)]
    prompt: Vec<String>,
    /// The block's size in tokens, at four characters each
    #[arg(long, default_value_t = 800, value_name = "TOKENS")]
    budget: usize,
    /// The current thread; working items are shown only in their own thread
    #[arg(long, value_name = "ID")]
    in_thread: Option<String>,
    /// Answer as things stood at this time
    #[arg(long, value_name = "TIME", value_parser = end_of)]
    as_of: Option<Time>,
    /// Say why each line is given, or why none is
    #[arg(long)]
    explain: bool,
    /// Read without reinforcing
    #[arg(long)]
    peek: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Context {
    pub fn run(self, session: &Session, scope: &Scope) -> Result<()> {
        let mut request = heirloom::Context::new(self.prompt.join(" "));
        request.budget = self.budget;
        request.peek = self.peek;
        request.filter = self.filter.into();
        request.as_of = self.as_of;
        request.thread = self.in_thread.or_else(|| request.filter.thread.clone());
        session
            .output
            .warn(session.run_jobs_within(WORK_BEFORE_READING));
        let block = match scope.personal {
            Some(_) => {
                scope
                    .context(&request, Vec::new(), BlockOptions::default())?
                    .0
                    .block
            }
            None => session.call::<operations::Context>(&request)?,
        };
        session.output.warn(&block.warnings);
        session.output.answer(&block, |block| {
            let mut lines: Vec<String> = block.text.lines().map(plain).collect();
            if self.explain {
                lines.push(plain(&block.reason));
                let why = |hit: &Hit| {
                    Some(format!(
                        "  {}  {}",
                        short(hit.id),
                        plain(hit.reason.as_deref()?)
                    ))
                };
                lines.extend(block.hits.iter().filter_map(why));
            }
            lines
        })
    }
}

pub(super) fn hit_lines(hit: &Hit) -> Vec<String> {
    let who = hit
        .location()
        .or_else(|| hit.speaker.clone())
        .map(|name| one_line(&name, 200));
    let origin = who
        .into_iter()
        .chain((hit.kind != Kind::Episode).then(|| hit.kind.to_string()))
        .collect::<Vec<_>>();
    let origin = if origin.is_empty() {
        hit.role.to_string()
    } else {
        origin.join(", ")
    };
    let status = hit
        .caveat()
        .map(|caveat| format!("  {DOUBTFUL}{caveat}{DOUBTFUL:#}"))
        .unwrap_or_default();
    let mut lines = vec![
        format!(
            "{BOLD}{:.2}{BOLD:#}  {}",
            hit.score,
            one_line(&hit.text, usize::MAX)
        ),
        format!(
            "      {DIM}{}  {origin}  {}{DIM:#}{status}",
            day(hit.time),
            short(hit.id)
        ),
    ];
    for part in hit
        .explanation
        .iter()
        .filter(|part| (part.value * part.weight).abs() >= SMALLEST_PART_SHOWN)
    {
        let feature = one_line(&part.feature, 200);
        let amount = part.value * part.weight;
        lines.push(format!(
            "      {amount:+.2}  {feature} {DIM}({:.2} × {:.2}){DIM:#}",
            part.value, part.weight
        ));
    }
    lines
}
