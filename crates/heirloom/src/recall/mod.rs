//! Finding the few memories that matter.

mod agentic;
mod audit;
pub(crate) mod fact_hits;
mod features;
mod language;
mod last_work;
mod matches;
mod meaning;
mod query;
mod reflect;
mod request;
mod score;
mod search;
mod sources;
mod standing;
mod weights;

use std::time::Duration;

pub(crate) use query::names_a_speaker;
pub use reflect::{Reflect, Reflection};
pub use request::{Contribution, Hit, Method, Recall, Recalled};
pub(crate) use search::search;

use crate::store::{SpaceDb, View};
use crate::{Id, Result, Space, limits};

/// A hit that scores less was only filling the list, and is not reinforced.
const REINFORCED_SCORE: f64 = 0.3;
/// Reinforcement is not worth making a reader wait for a writer.
const REINFORCING_TIMEOUT: Duration = Duration::from_millis(100);

impl Space {
    /// The memories that best answer a query, best first.
    pub fn recall(&self, request: &Recall) -> Result<Recalled> {
        limits::query("query", &request.query)?;
        limits::within("k", request.k, 1..=limits::PAGE)?;
        request.filter.check()?;
        let now = self.now();
        let view = View {
            history: request.history,
            ..View::new(now, request.as_of, &request.filter)
        };
        let hybrid = |request: &Recall| search(self, request, &view);
        let mut recalled = match request.method {
            Method::Agentic => agentic::recall(self, request, hybrid)?,
            _ => hybrid(request)?,
        };
        self.lead_with_last_work(&request.query, &view, &mut recalled.hits)?;
        recalled.hits.truncate(request.k);
        if !request.peek {
            let used = recalled
                .hits
                .iter()
                .filter(|hit| hit.score >= REINFORCED_SCORE)
                .map(|hit| hit.id);
            self.reinforce(used, |db, ids| {
                db.count_recalls(&fact_hits::with_their_facts(db, ids)?, now)
            });
        }
        Ok(recalled)
    }

    /// A read must succeed on a busy or read-only store, so a failure here is dropped.
    pub(crate) fn reinforce(
        &self,
        ids: impl Iterator<Item = Id>,
        count: impl FnOnce(SpaceDb<'_>, &[Id]) -> Result<()>,
    ) {
        let ids: Vec<Id> = ids.collect();
        if !ids.is_empty() {
            let _ = self.store().write_unsynced(REINFORCING_TIMEOUT, |db| {
                count(db.locked_space(self.name())?, &ids)
            });
        }
    }
}
