//! Paying off jobs, in whichever process is running.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::store::Queue;
use crate::{Engine, ErrorCode, Learned, Result, Space};

/// A batch starts small, so that a short deadline is kept, and grows while there is time.
const FIRST_BATCH: usize = 8;
const LARGEST_BATCH: usize = 256;
const ROUNDS_OF_TAKING_BACK: usize = 5;
const LEAST_PATIENCE: Duration = Duration::from_millis(50);

/// The answer to [`Space::work`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Worked {
    /// How many jobs were finished.
    pub done: u64,
    /// How many failed. They stay, and are tried again.
    pub failed: u64,
    /// What it did to the facts.
    #[serde(default)]
    pub facts: Learned,
    /// How many links were made from facts to the entities that they mention.
    #[serde(default)]
    pub linked: u64,
    /// Time ran out, so another call may have more to do.
    pub more: bool,
    /// The causes of the failures.
    pub warnings: Vec<String>,
}

impl Worked {
    pub(crate) fn fail(&mut self, count: usize, warning: String) {
        self.failed += count as u64;
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// Adds what a later call did.
impl std::ops::AddAssign for Worked {
    fn add_assign(&mut self, later: Self) {
        self.done += later.done;
        self.failed += later.failed;
        self.facts += later.facts;
        self.linked += later.linked;
        self.more = later.more;
        later
            .warnings
            .into_iter()
            .for_each(|warning| self.fail(0, warning));
    }
}

/// Whether a kind of job is worth another batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Again,
    Stop,
}

/// How much one step may take on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Batch {
    pub jobs: usize,
    /// How long it may wait for other writers before it has done any work.
    pub patience: Duration,
}

/// Does one batch of one kind of job.
type Worker = fn(&Space, Batch, &mut Worked) -> Result<Step>;

/// In order: earlier kinds may leave jobs for later ones.
const WORKERS: &[Worker] = &[
    Space::extract_batch,
    Space::promote_batch,
    Space::embed_batch,
    Space::link_batch,
];
/// Those that may take seconds for one job.
const SLOW_WORKERS: &[Worker] = &[
    Space::propose_batch,
    Space::judge_batch,
    Space::translate_batch,
];

impl Space {
    /// Does the jobs that are due, until none is left or `budget` is spent. One batch may run over.
    ///
    /// A failing model is no error: its jobs wait, and the answer says why.
    /// Jobs for an LLM or an extractor are left to [`Space::work_with_llm`].
    pub fn work(&self, budget: Duration) -> Result<Worked> {
        self.run_workers(WORKERS, budget)
    }

    /// As [`Space::work`], and also the jobs for an LLM or an extractor, one of which can run far over `budget`.
    pub fn work_with_llm(&self, budget: Duration) -> Result<Worked> {
        if !self.engine.has_llm() {
            return self.work(budget);
        }
        // What the LLM finds needs the quick jobs in turn.
        self.run_workers(&[WORKERS, SLOW_WORKERS, WORKERS].concat(), budget)
    }

    fn run_workers(&self, workers: &[Worker], budget: Duration) -> Result<Worked> {
        let started = Instant::now();
        let mut worked = Worked::default();
        for worker in workers {
            let mut batch = Batch {
                jobs: FIRST_BATCH,
                patience: budget.max(LEAST_PATIENCE),
            };
            loop {
                let batch_started = Instant::now();
                match worker(self, batch, &mut worked) {
                    Ok(Step::Again) => {}
                    Ok(Step::Stop) => break,
                    Err(error) if error.code == ErrorCode::Busy && started.elapsed() >= budget => {}
                    Err(error) => return Err(error),
                }
                let left = budget.saturating_sub(started.elapsed());
                if left.is_zero() {
                    return Ok(Worked {
                        more: true,
                        ..worked
                    });
                }
                let fitting = batch.jobs as f64 * left.div_duration_f64(batch_started.elapsed());
                batch.jobs =
                    (fitting as usize).clamp(FIRST_BATCH, (4 * batch.jobs).min(LARGEST_BATCH));
            }
        }
        Ok(worked)
    }

    /// Does every job, due or not. A server's worker may lease some meanwhile, so those are taken back, a few times.
    pub(super) fn work_off(&self) -> Result<Worked> {
        let mut total = Worked::default();
        for _ in 0..ROUNDS_OF_TAKING_BACK {
            self.change(|db| db.make_jobs_due())?;
            total += self.work_with_llm(Duration::MAX)?;
            if total.failed > 0 || self.read(|db| self.pending_jobs(db))? == 0 {
                break;
            }
        }
        Ok(total)
    }

    /// Only after other work, so that an idle space is not locked. Sleep links whatever this leaves.
    fn link_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        if worked.done == 0 {
            return Ok(Step::Stop);
        }
        let links = self.store().write_within(batch.patience, |db| {
            crate::graph::link(db.locked_space(self.name())?, batch.jobs)
        })?;
        worked.linked += links.unwrap_or(0);
        Ok(if links.is_some() {
            Step::Again
        } else {
            Step::Stop
        })
    }

    /// Leases due jobs. Looking first spares an idle space the write lock.
    pub(crate) fn claim(&self, queue: Queue, batch: Batch) -> Result<Vec<i64>> {
        let now = self.now();
        if !self.read(|db| db.has_due_jobs(queue, now))? {
            return Ok(Vec::new());
        }
        self.store().write_within(batch.patience, |db| {
            db.space(self.name())?.claim_jobs(queue, now, batch.jobs)
        })
    }
}

impl Engine {
    /// Whether an LLM or an extractor is set, so that there is work for [`Space::work_with_llm`].
    pub fn has_llm(&self) -> bool {
        self.0.options.extractor.is_some()
    }

    /// The spaces that may have jobs to do.
    pub fn spaces_with_work(&self) -> Result<Vec<Space>> {
        let model = self
            .0
            .options
            .embedder
            .as_deref()
            .map(|embedder| embedder.id());
        let names = self
            .0
            .store
            .read(|db| db.spaces_with_work(model, self.now()))?;
        names.iter().map(|name| self.space(name)).collect()
    }
}
