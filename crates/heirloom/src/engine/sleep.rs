//! Maintenance. It is idempotent.

use serde::{Deserialize, Serialize};

use crate::store::SpaceDb;
use crate::{Error, ErrorCode, Learned, Result, Space, Worked};

/// An unused model's vectors are kept this long, so that switching back needs no embedding.
const UNUSED_MODEL_SECONDS: i64 = 30 * 24 * 60 * 60;
/// How long private words and erased subjects are kept out of messages that are still to come.
const WITHHELD_WORDS_SECONDS: i64 = 30 * 24 * 60 * 60;

/// A dry run holds the write lock, so it reads no more than this.
const DRY_RUN_JOBS: usize = 2_000;
/// The counter that holds the time up to which expiries have been reported.
const EXPIRED_THROUGH: &str = "expiries reported through";

/// A request for upkeep.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sleep {
    /// Changes nothing, and says what the reader would make of the next 2,000 messages.
    pub dry_run: bool,
}

/// What upkeep did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Slept {
    /// How many jobs were finished.
    pub jobs_done: u64,
    /// How many links were made from facts to the entities that they mention.
    pub linked: u64,
    /// How many jobs are still owed.
    pub pending_jobs: u64,
    /// What it did to the facts.
    #[serde(default)]
    pub facts: Learned,
    /// How many working items have expired since the last sleep.
    #[serde(default)]
    pub expired: u64,
    /// What could not be done, and why.
    pub warnings: Vec<String>,
}

impl Space {
    /// Finishes all jobs, also those that failed before or that a stopped process had taken, and tidies up.
    pub fn sleep(&self, request: &Sleep) -> Result<Slept> {
        if request.dry_run {
            return self.dry_run_sleep();
        }
        self.change(|db| {
            if !self.reader().has_model() {
                // These facts are queued again once a model is available.
                db.drop_unread(crate::facts::COMPARISON)?;
            }
            self.drop_unserved_llm_jobs(db)
        })?;
        let worked = self.work_off()?;
        let mut linked = worked.linked;
        while let Some(links) = self.change(|db| crate::graph::link(db, crate::limits::PAGE))? {
            linked += links;
        }
        let (pending_jobs, expired) = self.change(|db| {
            db.expire_withheld_words(
                self.now()
                    .plus_seconds(-crate::lineage::LONGEST_TURN_SECONDS),
                self.now().plus_seconds(-WITHHELD_WORDS_SECONDS),
            )?;
            let pending = self.pending_jobs(db)?;
            if pending == 0 {
                self.drop_unused_models(db)?;
            }
            Ok((pending, self.newly_expired(db)?))
        })?;
        let mut warnings = worked.warnings;
        warnings.extend(self.store().scrub().err().map(|cause| cause.to_string()));
        Ok(Slept {
            jobs_done: worked.done,
            linked,
            pending_jobs,
            facts: worked.facts,
            expired,
            warnings,
        })
    }

    /// The dry run: stores what the reader finds, and then rolls back.
    fn dry_run_sleep(&self) -> Result<Slept> {
        self.change(|db| self.queue_extraction(db))?;
        let read = self.read_next(DRY_RUN_JOBS)?;
        let mut slept = None;
        let rolled_back = self.change(|db| {
            let pending_jobs = self.pending_jobs(db)?;
            let mut worked = Worked::default();
            self.file_batch(db, read, &mut worked)?;
            let mut facts = worked.facts;
            facts += self.promote(db)?;
            // Linking takes one step for new names, and one for new facts.
            let linked = (0..2)
                .map(|_| Ok(crate::graph::link(db, DRY_RUN_JOBS)?.unwrap_or(0)))
                .sum::<Result<u64>>()?;
            slept = Some(Slept {
                linked,
                pending_jobs,
                facts,
                expired: self.newly_expired(db)?,
                ..Slept::default()
            });
            Err(Error::new(
                ErrorCode::Internal,
                "a dry run is never committed",
            ))
        });
        slept.map_or(rolled_back, Ok)
    }

    /// Expiry takes effect when a memory is read, so there is only counting left to do.
    fn newly_expired(&self, db: SpaceDb<'_>) -> Result<u64> {
        let reported = db.counter(EXPIRED_THROUGH)?;
        let now = self.now().unix_micros();
        let expired = db.count_expired(reported, now)?;
        if db.exists() && now > reported {
            db.add_to_counter(EXPIRED_THROUGH, now - reported)?;
        }
        Ok(expired)
    }

    fn drop_unused_models(&self, db: SpaceDb<'_>) -> Result<()> {
        let Some(own) = self.own_model(db)? else {
            return Ok(());
        };
        let cutoff = own.used_at.plus_seconds(-UNUSED_MODEL_SECONDS);
        db.models()?
            .iter()
            .filter(|model| model.used_at < cutoff)
            .try_for_each(|model| db.delete_model(model))
    }
}
