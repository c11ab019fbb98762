//! `sleep`.

use clap::Args;
use heirloom::{NotebookPass, Result, Slept, Worked, operations};

use heirloom_agents::client::{AnySpace, AnyStore};
use heirloom_agents::project::PREFIX;

use crate::output::count;
use crate::session::Session;
use crate::settings::Settings;

#[derive(Args)]
pub struct Sleep {
    /// Change nothing, and say what it would do
    #[arg(long)]
    dry_run: bool,
}

impl Sleep {
    pub fn run(self, session: &Session, settings: &Settings) -> Result<()> {
        // Sleep would do these jobs too, but without showing progress.
        let ahead = if self.dry_run {
            Worked::default()
        } else {
            let mut worked = work_in_projects(session, settings)?;
            worked += session.work_with_progress()?;
            worked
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

/// Unless a space is named, `sleep` also finishes what an import of transcripts has left in their projects.
fn work_in_projects(session: &Session, settings: &Settings) -> Result<Worked> {
    let mut worked = Worked::default();
    let (AnyStore::Local(engine), false) = (&session.engine, settings.is_space_chosen) else {
        return Ok(worked);
    };
    for space in engine.spaces_with_work()? {
        if space.name().starts_with(PREFIX) {
            let project = Session {
                space: AnySpace::Local(space.routing_to(Some(session.space.name()))),
                engine: session.engine.clone(),
                ..*session
            };
            worked += project.work_with_progress()?;
        }
    }
    session.output.warn(std::mem::take(&mut worked.warnings));
    Ok(worked)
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
