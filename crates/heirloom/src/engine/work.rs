//! Runs pending jobs, in whichever process is running.

use std::time::{Duration, Instant};

use crate::space::languages::MULTILINGUAL;
use crate::space::{Batch, Step};
use crate::store::Urgency;
use crate::{Engine, ErrorCode, Result, Space, Worked};

/// A batch starts small, so that a short deadline is kept, and grows while there is time.
const FIRST_BATCH: usize = 8;
const LARGEST_BATCH: usize = 256;
const ROUNDS_OF_TAKING_BACK: usize = 5;
const LEAST_TIMEOUT: Duration = Duration::from_millis(50);

/// Does one batch of one kind of job.
type Worker = fn(&Space, Batch, &mut Worked) -> Result<Step>;

/// In order: earlier kinds may leave jobs for later ones.
const WORKERS: &[Worker] = &[
    Space::extract_batch,
    Space::promote_batch,
    Space::embed_batch,
    Space::compare_batch,
    Space::link_batch,
];
/// Those that facts need. With little time they go first, so that no backlog of messages holds up a rule or a change.
const FACT_WORKERS: &[Worker] = &[
    |space, batch, worked| space.extract_next(Urgency::Urgent, batch, worked),
    Space::promote_batch,
    |space, batch, worked| space.embed_next(Urgency::Urgent, batch, worked),
    Space::compare_batch,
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
        self.run_workers(
            &[FACT_WORKERS, &[Space::embed_batch], WORKERS].concat(),
            budget,
        )
    }

    /// As [`Space::work`], but leaves what takes most of the time: the vectors of messages and notes, and reading
    /// long pastes.
    pub fn work_on_facts(&self, budget: Duration) -> Result<Worked> {
        self.run_workers(FACT_WORKERS, budget)
    }

    /// As [`Space::work`], and also the jobs for an LLM or an extractor, one of which can run far over `budget`.
    pub fn work_with_llm(&self, budget: Duration) -> Result<Worked> {
        if !self.engine().has_llm() {
            return self.run_workers(WORKERS, budget);
        }
        // What the LLM finds needs the quick jobs in turn.
        self.run_workers(&[WORKERS, SLOW_WORKERS, WORKERS].concat(), budget)
    }

    fn run_workers(&self, workers: &[Worker], budget: Duration) -> Result<Worked> {
        let mut worked = Worked::default();
        // This comes first, so that no job is done with a model that the space is about to leave.
        match self.move_to_multilingual(budget.max(LEAST_TIMEOUT), &mut worked) {
            Err(error) if error.code == ErrorCode::Busy => {}
            moved => moved?,
        }
        let started = Instant::now();
        for worker in workers {
            let mut batch = Batch {
                jobs: FIRST_BATCH,
                lock_timeout: budget.max(LEAST_TIMEOUT),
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
        self.fact_embeddings.clear();
        Ok(worked)
    }

    /// Does every job, due or not. A server's worker may lease some meanwhile, so those are taken back, a few times.
    pub(super) fn work_off(&self) -> Result<Worked> {
        let mut total = Worked::default();
        for _ in 0..ROUNDS_OF_TAKING_BACK {
            self.change(|db| {
                self.make_move_due(db)?;
                db.make_jobs_due()
            })?;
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
        let links = self.store().write_within(batch.lock_timeout, |db| {
            crate::graph::link(db.locked_space(self.name())?, batch.jobs)
        })?;
        worked.linked += links.unwrap_or(0);
        Ok(if links.is_some() {
            Step::Again
        } else {
            Step::Stop
        })
    }
}

impl Engine {
    /// Whether an LLM or an extractor is set, so that there is work for [`Space::work_with_llm`].
    pub fn has_llm(&self) -> bool {
        self.options().extractor.is_some()
    }

    /// The spaces that may have jobs to do.
    pub fn spaces_with_work(&self) -> Result<Vec<Space>> {
        let options = self.options();
        let [model, multilingual] = [&options.embedder, &options.multilingual_embedder]
            .map(|embedder| embedder.as_deref().map(|embedder| embedder.id()));
        let names = self
            .store()
            .read(|db| db.spaces_with_work(model, MULTILINGUAL, multilingual, self.now()))?;
        names.iter().map(|name| self.space(name)).collect()
    }
}
