//! `remember` and `supersede`.

use std::time::Duration;

use clap::Args;
use heirloom::{Id, Outcome, Remembered, Result, Show, Time, operations};

use super::list::row;
use crate::arguments::Length;
use crate::output::short;
use crate::session::Session;

/// Enough to embed what was just said, and to work off a little of any backlog.
const WORK_AFTER_WRITING: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Remember {
    /// A short statement
    #[arg(required = true)]
    text: Vec<String>,
    /// When it was said [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    /// Let it expire this long after it was said, such as 2h or 7d
    #[arg(long, value_name = "LENGTH")]
    ttl: Option<Length>,
    /// Never let it fade
    #[arg(long)]
    pin: bool,
    /// Store a scratch memory of one thread, which expires, instead of a fact
    #[arg(long, requires = "thread")]
    working: bool,
    /// How much it matters, from 0 to 1
    #[arg(long, value_name = "NUMBER")]
    importance: Option<f64>,
    /// The conversation that it belongs to
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Who "I" is
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
    /// The agent that took part
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// A label to filter by (repeat for several)
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
}

impl Remember {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut request = heirloom::Remember::new(self.text.join(" "));
        request.at = self.at;
        request.pin = self.pin;
        request.working = self.working;
        request.importance = self.importance;
        request.thread = self.thread;
        request.speaker = self.speaker;
        request.agent = self.agent;
        request.tags = self.tags;
        request.ttl_seconds = self.ttl.map(|ttl| ttl.0.as_secs().max(1));
        report(session, &session.call::<operations::Remember>(&request)?)
    }
}

#[derive(Args)]
pub struct Supersede {
    /// The id of the fact or of the message that states it, or its first six or more digits
    pub id: String,
    /// The new fact
    #[arg(required = true)]
    text: Vec<String>,
    /// When the change happened [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
}

impl Supersede {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut request = heirloom::Supersede::new(self.id, self.text.join(" "));
        request.at = self.at;
        report(session, &session.call::<operations::Supersede>(&request)?)
    }
}

fn report(session: &Session, remembered: &Remembered) -> Result<()> {
    session.output.warn(&remembered.warnings);
    session.output.answer(remembered, |remembered| {
        let id = short(remembered.id);
        let mut lines = vec![match remembered.outcome {
            Outcome::Duplicate => format!("Already known as {id}."),
            _ => format!("Remembered as {id}."),
        }];
        let others = [
            (
                "It replaces this; `heirloom review undo ID` keeps both:",
                remembered.replaced.as_slice(),
            ),
            (
                "It may contradict this; `heirloom review` settles it:",
                &remembered.disputed_with,
            ),
            (
                "This was said later, and has replaced it:",
                remembered.replaced_by.as_slice(),
            ),
        ];
        for (heading, ids) in others.into_iter().filter(|(_, ids)| !ids.is_empty()) {
            // The write has succeeded, so a failure to show the other fact is no failure of the command.
            let shown = |id: &Id| {
                session
                    .call::<operations::Show>(&Show::new(id))
                    .map_or_else(|_| short(*id), |fact| row(&fact, ""))
            };
            lines.extend(
                [heading.to_owned()]
                    .into_iter()
                    .chain(ids.iter().map(shown)),
            );
        }
        lines
    })?;
    session
        .output
        .warn(session.run_jobs_within(WORK_AFTER_WRITING));
    Ok(())
}
