//! What the workers for all kinds of job share.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::store::index::Model;
use crate::store::{Queue, SpaceDb, Urgency};
use crate::{Learned, Result, Space};

/// The answer to [`Space::work`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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
        for warning in later.warnings {
            self.fail(0, warning);
        }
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
    pub lock_timeout: Duration,
}

impl Space {
    /// Leases due jobs. Looking first spares an idle space the write lock.
    pub(crate) fn claim(&self, queue: Queue, batch: Batch) -> Result<Vec<i64>> {
        self.claim_of(Urgency::Any, queue, batch)
    }

    pub(crate) fn claim_of(
        &self,
        urgency: Urgency,
        queue: Queue,
        batch: Batch,
    ) -> Result<Vec<i64>> {
        let now = self.now();
        if !self.read(|db| db.has_due_jobs(queue, urgency, now))? {
            return Ok(Vec::new());
        }
        self.store().write_within(batch.lock_timeout, |db| {
            db.space(self.name())?
                .claim_jobs(queue, urgency, now, batch.jobs)
        })
    }

    /// The engine's embedding model, if the space has met it.
    pub(crate) fn own_model(&self, db: SpaceDb<'_>) -> Result<Option<Model>> {
        self.embedder()
            .map_or(Ok(None), |embedder| db.model(embedder.id()))
    }
}
