//! What a command works with: the settings, the store and the output.

use std::time::Duration;

use heirloom::operations::Operation;
use heirloom::{Engine, Options, Result, Space};

use crate::embedder::Model;
use crate::output::Output;
use crate::progress::Progress;
use crate::settings::Settings;

/// How long one stretch of work runs before the progress is shown again.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

pub struct Session {
    pub output: Output,
    pub engine: Engine,
    pub space: Space,
}

impl Session {
    pub fn open(settings: &Settings, output: Output) -> Result<Self> {
        let engine = Engine::open(settings.db()?, options(settings)?)?;
        Ok(Self { output, space: engine.space(settings.space())?, engine })
    }

    pub fn call<O: Operation>(&self, request: &O::Request) -> Result<O::Reply> {
        O::run(&self.space, request)
    }

    /// With no daemon, commands do the jobs in passing. That never fails the command.
    pub fn work_in_passing(&self, budget: Duration) -> Vec<String> {
        self.space
            .work(budget)
            .map_or_else(|error| vec![format!("jobs are waiting: {error}")], |worked| worked.warnings)
    }

    /// Does all due jobs, showing progress. Returns how many were done, and why any were not.
    pub fn work_with_progress(&self) -> Result<(u64, Vec<String>)> {
        let mut progress = Progress::new("Embedding", Some(self.space.stats()?.pending_jobs));
        let mut done = 0;
        loop {
            let worked = self.space.work(PROGRESS_INTERVAL)?;
            done += worked.done;
            progress.set(done);
            if !worked.more || worked.done == 0 && worked.failed > 0 {
                return Ok((done, worked.warnings));
            }
        }
    }
}

fn options(settings: &Settings) -> Result<Options> {
    let mut options = Options::default();
    options.embedder = Model::from_settings(settings)?.embedder();
    options.lock_timeout = settings.lock_timeout.map_or(options.lock_timeout, |length| length.0);
    options.working_cap = settings.working_cap.map_or(options.working_cap, Into::into);
    options.working_ttl = settings.working_ttl.map_or(options.working_ttl, |length| length.0);
    Ok(options)
}
