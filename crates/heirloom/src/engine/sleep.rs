//! Upkeep. Running it twice equals running it once.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::store::SpaceDb;
use crate::{Result, Space};

/// Until then, going back to the model before costs nothing.
const UNUSED_MODEL_SECONDS: i64 = 30 * 24 * 60 * 60;

/// A request for upkeep.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sleep {}

/// What upkeep did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Slept {
    /// How many jobs were finished.
    pub jobs_done: u64,
    /// How many links were made from facts to the entities that they mention.
    pub linked: u64,
    /// How many jobs are still owed.
    pub pending_jobs: u64,
    /// What could not be done, and why.
    pub warnings: Vec<String>,
}

impl Space {
    /// Finishes all jobs, also those that failed before or that a stopped process had taken, and tidies up.
    pub fn sleep(&self, _request: &Sleep) -> Result<Slept> {
        let worked = self.work_off()?;
        let mut linked = 0;
        while let Some(links) = self.change(|db| crate::graph::link(db, crate::limits::PAGE))? {
            linked += links;
        }
        let pending_jobs = self.change(|db| {
            let pending = self.pending_jobs(db)?;
            if pending == 0 {
                self.drop_unused_models(db)?;
            }
            Ok(pending)
        })?;
        let mut warnings = worked.warnings;
        warnings.extend(self.store().scrub().err().map(|cause| cause.to_string()));
        Ok(Slept { jobs_done: worked.done, linked, pending_jobs, warnings })
    }

    fn drop_unused_models(&self, db: SpaceDb<'_>) -> Result<()> {
        let Some(own) = self.own_model(db)? else { return Ok(()) };
        let cutoff = own.used_at.plus_seconds(-UNUSED_MODEL_SECONDS);
        db.models()?.iter().filter(|model| model.used_at < cutoff).try_for_each(|model| db.delete_model(model))
    }
}
