//! `sleep`.

use clap::Args;
use heirloom::{NotebookPass, Result, Slept, Worked, operations};

use crate::output::count;
use crate::session::Session;

#[derive(Args)]
pub struct Sleep {
    /// Change nothing, and say what it would do
    #[arg(long)]
    dry_run: bool,
}

impl Sleep {
    pub fn run(self, session: &Session) -> Result<()> {
        // Sleep would do these jobs too, but without showing progress.
        let ahead = if self.dry_run {
            Worked::default()
        } else {
            session.work_with_progress()?
        };
        let mut request = heirloom::Sleep::default();
        request.dry_run = self.dry_run;
        let mut slept = session.call::<operations::Sleep>(&request)?;
        slept.jobs_done += ahead.done;
        slept.facts += ahead.facts;
        slept.linked += ahead.linked;
        session.output.warn(&slept.warnings);
        let notebooks = if self.dry_run {
            Vec::new()
        } else {
            super::notebook::sync_known(session, NotebookPass::Sleep)?
        };
        let mut answer = serde_json::json!(slept);
        if !notebooks.is_empty() {
            answer["notebooks"] = serde_json::json!(notebooks);
        }
        let about_notebooks = notebooks.iter().flat_map(super::notebook::lines);
        session.output.answer(&answer, |_| {
            lines(&slept, self.dry_run)
                .into_iter()
                .chain(about_notebooks)
                .collect()
        })
    }
}

fn lines(slept: &Slept, is_dry_run: bool) -> Vec<String> {
    let facts = slept.facts;
    let head = match is_dry_run {
        true => format!("Would finish {}.", count(slept.pending_jobs, "job", "jobs")),
        false => format!(
            "Finished {}; {} pending.",
            count(slept.jobs_done, "job", "jobs"),
            slept.pending_jobs
        ),
    };
    let parts = [
        (facts.extracted, "fact", "facts", "found in messages"),
        (facts.promoted, "message", "messages", "promoted to facts"),
        (facts.merged, "repeat", "repeats", "merged"),
        (facts.replaced, "fact", "facts", "replaced"),
        (
            facts.disputed,
            "fact",
            "facts",
            "in dispute: see `heirloom review`",
        ),
        (
            slept.linked,
            "link",
            "links",
            "from facts to the entities that they mention",
        ),
        (slept.expired, "working item", "working items", "expired"),
    ];
    let parts = parts.into_iter().filter(|part| part.0 > 0);
    [head]
        .into_iter()
        .chain(
            parts.map(|(number, one, many, what)| format!("  {} {what}", count(number, one, many))),
        )
        .collect()
}
