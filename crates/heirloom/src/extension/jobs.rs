//! Waits for a write's jobs, for clients that search immediately after writing.

use std::time::{Duration, Instant};

use crate::space::Batch;
use crate::space::intake::{PROPOSALS, READING};
use crate::store::{SpaceDb, Tie};
use crate::{Id, Result, Space, Worked};

/// Some clients give up after five seconds.
const TIMEOUT: Duration = Duration::from_secs(3);
const LLM_TIMEOUT: Duration = Duration::from_secs(25);
const BATCH: Batch = Batch {
    jobs: 16,
    lock_timeout: Duration::from_millis(500),
};
const PAUSE: Duration = Duration::from_millis(3);

/// Runs or waits for fact extraction and embedding of these memories. Errors are ignored, since they are already
/// stored.
pub fn make_findable(space: &Space, ids: &[Id]) {
    work_until_done(space, ids, READING.kind, TIMEOUT, || {
        let mut worked = Worked::default();
        space.extract_batch(BATCH, &mut worked)?;
        space.embed_batch(BATCH, &mut worked)?;
        Ok(worked)
    });
}

/// Like `make_findable`, but also waits for the LLM's extraction and translation, if one is configured.
pub fn extract_fully(space: &Space, ids: &[Id]) {
    make_findable(space, ids);
    if !space.engine().has_llm() {
        return;
    }
    let translation = space.options().fact_language.as_ref().map(|_| "translate");
    for kind in [PROPOSALS.kind].into_iter().chain(translation) {
        work_until_done(space, ids, kind, LLM_TIMEOUT, || {
            space.work_with_llm(TIMEOUT)
        });
    }
}

fn work_until_done(
    space: &Space,
    ids: &[Id],
    kind: &str,
    timeout: Duration,
    step: impl Fn() -> Result<Worked>,
) {
    let started = Instant::now();
    while let Ok(worked) = step() {
        if started.elapsed() >= timeout
            || !space
                .read(|db| has_jobs(space, db, ids, kind))
                .unwrap_or(false)
        {
            return;
        }
        if worked.done == 0 {
            // Another thread or process has leased the jobs.
            std::thread::sleep(PAUSE);
        }
    }
}

/// Jobs that have failed before are not waited for.
fn has_jobs(space: &Space, db: SpaceDb<'_>, ids: &[Id], kind: &str) -> Result<bool> {
    let items = [db.items_with_ids(ids)?, db.items_tied_to(Tie::Source, ids)?].concat();
    let nums: Vec<i64> = items.iter().map(|item| item.num).collect();
    let passages: Vec<i64> = db
        .passages_of(&nums)?
        .iter()
        .map(|passage| passage.num)
        .collect();
    let awaits_embedding = match space.own_model(db)? {
        Some(model) => db.has_fresh_jobs(model.queue().kind, model.num, &passages)?,
        None => false,
    };
    Ok(awaits_embedding || db.has_fresh_jobs(kind, 0, &nums)?)
}
