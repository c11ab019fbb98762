//! `conversations`.

use clap::Args;
use heirloom::{Memory, Result, Status};
use heirloom_agents::Scope;
use heirloom_agents::conversations::{self, Conversation, Summary};
use serde_json::json;

use crate::arguments::FilterArgs;
use crate::output::{BOLD, DIM, DOUBTFUL, Output, count, minute, one_line, plain, short};
use crate::session::Session;

/// Enough of a host's id to tell conversations apart. Codex's ids begin with the time.
const SHOWN_ID_CHARACTERS: usize = 13;

#[derive(Args)]
pub struct Conversations {
    /// The id or id prefix of a conversation to print, or a memory's id to print the messages around it
    id: Option<String>,
    /// How many messages to print on each side of a memory
    #[arg(long, default_value_t = 4, value_name = "COUNT", requires = "id")]
    around: usize,
    /// The maximum number of conversations
    #[arg(short = 'n', long, default_value_t = 20, value_name = "COUNT")]
    limit: usize,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Conversations {
    pub fn run(self, session: &Session, scope: &Scope) -> Result<()> {
        if let Some(id) = &self.id {
            return print(conversations::read(scope, id)?, self.around, session.output);
        }
        let found = conversations::list(scope, &self.filter.into(), self.limit)?;
        session
            .output
            .answer(&json!({ "conversations": found }), |_| {
                match found.as_slice() {
                    [] => super::space::nothing_here(session, scope, "No conversations"),
                    found => found.iter().map(row).collect(),
                }
            })
    }
}

fn row(summary: &Summary) -> String {
    let id: String = summary.thread.chars().take(SHOWN_ID_CHARACTERS).collect();
    let agent = one_line(summary.agent.as_deref().unwrap_or_default(), 20);
    format!(
        "{DIM}{:SHOWN_ID_CHARACTERS$}  {}  {agent:11} {:>4}{DIM:#}  {}",
        one_line(&id, SHOWN_ID_CHARACTERS),
        minute(summary.last_time),
        summary.messages,
        plain(&summary.title)
    )
}

fn print(conversation: Conversation, around: usize, output: Output) -> Result<()> {
    let Conversation {
        summary,
        messages,
        hit,
    } = conversation;
    let first = hit.map_or(0, |hit| hit.saturating_sub(around));
    let end = hit
        .map_or(usize::MAX, |hit| {
            hit.saturating_add(around).saturating_add(1)
        })
        .min(messages.len());
    let shown = &messages[first..end];
    let after = messages.len() - end;
    let answer =
        json!({ "conversation": summary, "messages": shown, "before": first, "after": after });
    output.answer(&answer, |_| {
        let left_out = |number: usize, side: &str| {
            (number > 0).then(|| {
                format!(
                    "\n{DIM}({} {side}){DIM:#}",
                    count(number, "message", "messages")
                )
            })
        };
        let mut lines = vec![format!(
            "{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}",
            plain(&summary.title),
            plain(&summary.thread)
        )];
        lines.extend(left_out(first, "before"));
        lines.extend(shown.iter().map(message));
        lines.extend(left_out(after, "after"));
        lines.extend(
            summary
                .resume
                .iter()
                .map(|command| format!("\nTo resume it, in its project's folder: {command}")),
        );
        lines
    })
}

fn message(message: &Memory) -> String {
    let who = message
        .speaker
        .clone()
        .unwrap_or_else(|| message.role.to_string());
    let status = match message.status {
        Status::Current => String::new(),
        status => format!("  {DOUBTFUL}{status}{DOUBTFUL:#}"),
    };
    format!(
        "\n{BOLD}{}{BOLD:#}  {DIM}{}  {}{DIM:#}{status}\n{}",
        one_line(&who, 40),
        minute(message.time),
        short(message.id),
        plain(&message.text)
    )
}
