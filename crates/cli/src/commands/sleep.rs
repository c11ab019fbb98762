//! `sleep`.

use clap::Args;
use heirloom::{Result, operations};

use crate::output::count;
use crate::session::Session;

#[derive(Args)]
pub struct Sleep {}

impl Sleep {
    pub fn run(self, session: &Session) -> Result<()> {
        // Sleep would do these jobs too, but without showing progress.
        let (done, _) = session.work_with_progress()?;
        let mut slept = session.call::<operations::Sleep>(&heirloom::Sleep::default())?;
        slept.jobs_done += done;
        session.output.warn(&slept.warnings);
        session.output.answer(&slept, |slept| {
            vec![format!("Finished {}; {} pending.", count(slept.jobs_done, "job", "jobs"), slept.pending_jobs)]
        })
    }
}
