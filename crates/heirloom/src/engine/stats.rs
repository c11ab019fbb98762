//! Counts that describe a space.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::store::{SpaceDb, View};
use crate::{Filter, Kind, Result, Space, Strengths};

/// Counts that describe a space.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Stats {
    /// The memories that a read can find.
    pub total: u64,
    /// The same, by kind.
    #[cfg_attr(feature = "openapi", schema(value_type = BTreeMap<String, u64>))]
    pub kinds: BTreeMap<Kind, u64>,
    /// The same, by strength.
    pub strength: Strengths,
    /// Those that were forgotten or replaced, or have expired.
    pub hidden: u64,
    /// Slow work that is still owed.
    pub pending_jobs: u64,
    /// The pending jobs that have failed at least once, by cause.
    pub failing_jobs: Vec<FailingJobs>,
    /// The embedding model in use.
    pub model: Option<String>,
    /// Other models whose vectors the space still holds.
    pub other_models: Vec<String>,
}

/// The slow work that a space still owes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Jobs {
    /// How many there are.
    pub pending_jobs: u64,
    /// Those that have failed at least once, by cause.
    pub failing_jobs: Vec<FailingJobs>,
}

/// Jobs that failed for one cause. They are tried again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct FailingJobs {
    /// What they are to do, such as `embed`.
    pub kind: String,
    /// Why they last failed.
    pub cause: String,
    /// How many.
    pub count: u64,
}

impl Space {
    /// Counts that describe the space.
    pub fn stats(&self) -> Result<Stats> {
        self.read(|db| {
            let model = self.embedder().map(|embedder| embedder.id().to_owned());
            let view = View::new(self.now(), None, &Filter::default());
            let strength = Strengths::read(db, &view, self.options().fading)?;
            let total = strength.all.count;
            let kinds = strength.kinds.iter();
            let kinds = kinds.map(|(kind, bands)| (*kind, bands.count)).collect();
            let others = db
                .models()?
                .into_iter()
                .filter(|other| other.dimensions > 0 && Some(&other.name) != model.as_ref());
            Ok(Stats {
                total,
                kinds,
                strength,
                hidden: db.count_items()? - total,
                pending_jobs: self.pending_jobs(db)?,
                failing_jobs: self.failing_jobs(db)?,
                other_models: others.map(|other| other.name).collect(),
                model,
            })
        })
    }

    /// The jobs that [`Space::stats`] counts, without reading any memory, so it can be asked often.
    pub fn jobs(&self) -> Result<Jobs> {
        self.read(|db| {
            Ok(Jobs {
                pending_jobs: self.pending_jobs(db)?,
                failing_jobs: self.failing_jobs(db)?,
            })
        })
    }

    /// Jobs of other embedding models are not this engine's to do, and do not count.
    pub(super) fn pending_jobs(&self, db: SpaceDb<'_>) -> Result<u64> {
        let model = self.own_model(db)?;
        let unqueued = if self.embedder().is_some() {
            db.count_unqueued(model.as_ref())?
        } else {
            0
        };
        Ok(unqueued + db.count_jobs(model.map_or(0, |model| model.num))?)
    }

    pub(super) fn failing_jobs(&self, db: SpaceDb<'_>) -> Result<Vec<FailingJobs>> {
        let failing = db.failing_jobs(self.own_model(db)?.map_or(0, |model| model.num))?;
        Ok(failing
            .into_iter()
            .map(|(kind, cause, count)| FailingJobs { kind, cause, count })
            .collect())
    }
}
