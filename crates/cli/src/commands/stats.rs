//! `stats`.

use heirloom::Result;
use heirloom::operations::{self, Nothing};

use crate::output::{BOLD, memories, one_line};
use crate::session::Session;

pub fn run(session: &Session) -> Result<()> {
    session.output.answer(&session.call::<operations::Stats>(&Nothing {})?, |stats| {
        let mut lines = vec![format!("{BOLD}Space `{}` holds {}{BOLD:#}", session.space.name(), memories(stats.total))];
        let mut field = |name: &str, value: String| lines.push(format!("  {name:14}{}", one_line(&value, usize::MAX)));
        stats.kinds.iter().for_each(|(kind, count)| field(&kind.to_string(), count.to_string()));
        field("hidden", stats.hidden.to_string());
        field("model", stats.model.clone().unwrap_or_else(|| "none; recall works by keyword".into()));
        stats.other_models.iter().for_each(|model| field("earlier model", model.clone()));
        field("pending jobs", stats.pending_jobs.to_string());
        stats
            .failing_jobs
            .iter()
            .for_each(|jobs| field("failing jobs", format!("{} to {}: {}", jobs.count, jobs.kind, jobs.cause)));
        lines
    })
}
