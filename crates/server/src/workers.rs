//! The background threads: one runs jobs, one runs the LLM's jobs, and one runs `sleep` when no job is due.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use heirloom::{Error, ErrorCode, Result, Sleep, Space, Worked};
use serde_json::json;

use crate::app::{App, Shared};
use crate::guard::loggable_cause;

/// How often the store is asked for jobs that other processes left, or that are due again.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// The time slice for one space, so that a large import does not hold up the others.
const TURN: Duration = Duration::from_millis(500);
/// Lets a burst of writes gather into one batch.
const GATHERING: Duration = Duration::from_millis(10);

/// The spaces that need work. This is only a hint: the jobs themselves are in the store.
#[derive(Default)]
pub(crate) struct PendingSpaces {
    state: Mutex<State>,
    /// Signals a write, or shutdown.
    woken: Condvar,
    /// Signals only shutdown.
    closed: Condvar,
}

#[derive(Default)]
struct State {
    /// The spaces that may have jobs.
    due: BTreeSet<String>,
    /// The spaces that were written to since their last `sleep`.
    changed: BTreeSet<String>,
    /// Those that may have jobs for the LLM.
    due_for_llm: BTreeSet<String>,
    is_working: bool,
    is_closed: bool,
}

impl PendingSpaces {
    pub fn note_write(&self, space: &str) {
        let mut state = self.state();
        state.due.insert(space.to_owned());
        state.changed.insert(space.to_owned());
        self.woken.notify_one();
    }

    pub fn close(&self) {
        self.state().is_closed = true;
        self.woken.notify_all();
        self.closed.notify_all();
    }

    /// Waits up to `timeout` for spaces that may have jobs. Returns `None` on shutdown.
    fn take_due(&self, timeout: Duration) -> Option<BTreeSet<String>> {
        let mut state = self.state();
        state.is_working = !state.due.is_empty();
        let waited = self.woken.wait_timeout_while(state, timeout, |state| {
            state.due.is_empty() && !state.is_closed
        });
        drop(waited);
        self.pause(GATHERING).then(|| {
            let mut state = self.state();
            state.is_working = !state.due.is_empty();
            std::mem::take(&mut state.due)
        })
    }

    /// Returns false on shutdown.
    fn pause(&self, length: Duration) -> bool {
        let waited = self
            .closed
            .wait_timeout_while(self.state(), length, |state| !state.is_closed);
        !waited.unwrap_or_else(PoisonError::into_inner).0.is_closed
    }

    /// Returns false on shutdown.
    fn wait_until_idle(&self) -> bool {
        while self.state().is_working && self.pause(TURN) {}
        !self.state().is_closed
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn start(app: &App, sleep_every: Duration) -> std::io::Result<[JoinHandle<()>; 3]> {
    let spawn = |name: &str, body: fn(&Shared, Duration), interval| {
        let app = app.clone();
        std::thread::Builder::new()
            .name(name.into())
            .spawn(move || {
                lower_priority();
                body(&app, interval);
            })
    };
    Ok([
        spawn("jobs", do_jobs, POLL_INTERVAL)?,
        spawn("llm", do_llm_jobs, TURN)?,
        spawn("upkeep", run_maintenance, sleep_every)?,
    ])
}

/// Waits for workers that were told to stop, for at most `timeout`.
pub(crate) fn wait_for(workers: Vec<JoinHandle<()>>, timeout: Option<Duration>) {
    let started = Instant::now();
    for worker in workers {
        while !worker.is_finished() {
            if timeout.is_some_and(|timeout| started.elapsed() >= timeout) {
                return;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let _ = worker.join();
    }
}

/// Lowers this thread's priority, and that of the threads it starts, so that queries get the processor first.
fn lower_priority() {
    // Only on Linux: on other systems the call would apply to the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}

fn do_jobs(app: &Shared, poll_interval: Duration) {
    let mut next_poll = Instant::now();
    while let Some(due) = app
        .pending_spaces
        .take_due(next_poll.saturating_duration_since(Instant::now()))
    {
        for name in due.into_iter().take_while(|_| !app.is_stopping()) {
            if attempt(app, "jobs", || work_in_space(app, &name, Space::work)) == Some(true) {
                app.pending_spaces.state().due.insert(name);
            } else if app.engine.has_llm() {
                app.pending_spaces.state().due_for_llm.insert(name);
            }
        }
        if Instant::now() >= next_poll {
            let spaces = attempt(app, "jobs", || app.engine.spaces_with_work()).unwrap_or_default();
            spaces
                .iter()
                .for_each(|space| app.pending_spaces.note_write(space.name()));
            next_poll = Instant::now() + poll_interval;
        }
    }
}

/// Apart from the other jobs, so that a slow answer never holds up embedding.
fn do_llm_jobs(app: &Shared, interval: Duration) {
    let mut unfinished = BTreeSet::new();
    while app.engine.has_llm()
        && app.pending_spaces.pause(if unfinished.is_empty() {
            interval
        } else {
            Duration::ZERO
        })
    {
        unfinished.append(&mut app.pending_spaces.state().due_for_llm);
        unfinished.retain(|name| {
            !app.is_stopping()
                && attempt(app, "llm", || {
                    work_in_space(app, name, Space::work_with_llm)
                }) == Some(true)
        });
    }
}

/// Says whether the space should have another turn soon.
fn work_in_space(
    app: &Shared,
    name: &str,
    work: fn(&Space, Duration) -> Result<Worked>,
) -> Result<bool> {
    let worked = work(&app.engine.space(name)?, TURN)?;
    app.metrics
        .jobs_done
        .fetch_add(worked.done, Ordering::Relaxed);
    app.metrics
        .jobs_failed
        .fetch_add(worked.failed, Ordering::Relaxed);
    if worked.failed > 0 {
        // The model's error may quote stored text, so it is not logged.
        let hint = "`heirloom stats` shows why";
        app.log.write(
            "jobs_failed",
            json!({ "space": name, "count": worked.failed, "hint": hint }),
        );
    }
    Ok(worked.more && (worked.done > 0 || worked.failed == 0))
}

fn run_maintenance(app: &Shared, interval: Duration) {
    // A change in a space's size reveals writes by other processes. After a restart every space counts as changed.
    let mut sizes = HashMap::new();
    while app.pending_spaces.pause(interval) {
        let Some(spaces) = attempt(app, "upkeep", || app.engine.spaces()) else {
            continue;
        };
        let changed = std::mem::take(&mut app.pending_spaces.state().changed);
        let before = std::mem::take(&mut sizes);
        for space in spaces {
            let is_tidy =
                !changed.contains(&space.name) && before.get(&space.name) == Some(&space.memories);
            if !is_tidy && !app.pending_spaces.wait_until_idle() {
                return;
            }
            if is_tidy || attempt(app, "upkeep", || sleep(app, &space.name)).is_some() {
                sizes.insert(space.name, space.memories);
            }
        }
    }
}

fn sleep(app: &Shared, name: &str) -> Result<()> {
    app.engine.space(name)?.sleep(&Sleep::default())?;
    app.metrics.sleeps.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

/// Runs one step, and logs any error or panic so that the worker keeps running.
fn attempt<T>(app: &Shared, worker: &str, step: impl FnOnce() -> Result<T>) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(step))
        .unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "")));
    let report = |error: &Error| {
        app.log.write(
            "worker_failed",
            json!({ "worker": worker, "code": error.code, "cause": loggable_cause(error) }),
        );
    };
    outcome.inspect_err(report).ok()
}
