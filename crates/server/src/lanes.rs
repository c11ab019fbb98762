//! Runs the engine's blocking calls, a bounded number at a time.
//!
//! Each kind of call has its own lane, so that writers that wait for a lock never hold up a read.

use std::sync::Arc;
use std::time::Duration;

use heirloom::ErrorCode;
use tokio::sync::Semaphore;

use crate::error::{Failure, Result};

/// A call that has waited this long is rejected.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Lanes {
    /// Token and readiness checks, which are over in microseconds.
    pub checks: Lane,
    pub reads: Lane,
    pub writes: Lane,
    /// Imports, exports and upkeep, which may take minutes.
    pub long: Lane,
}

impl Lanes {
    pub fn new(max_waiting: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            // Every request passes this lane first, so its queue is large enough that the other lanes reject overload.
            checks: Lane::new("checks", 4, max_waiting.saturating_mul(4).max(64)),
            reads: Lane::new("reads", (2 * cores).clamp(8, 32), max_waiting),
            writes: Lane::new("writes", 4, max_waiting),
            long: Lane::new("long", 4, max_waiting),
        }
    }

    pub fn all(&self) -> [&Lane; 4] {
        [&self.checks, &self.reads, &self.writes, &self.long]
    }
}

pub(crate) struct Lane {
    pub name: &'static str,
    capacity: usize,
    /// Held while a call waits or runs.
    places: Arc<Semaphore>,
    /// Held while it runs.
    turns: Arc<Semaphore>,
}

impl Lane {
    fn new(name: &'static str, running: usize, waiting: usize) -> Self {
        let capacity = running.saturating_add(waiting).min(Semaphore::MAX_PERMITS);
        Self {
            name,
            capacity,
            places: Arc::new(Semaphore::new(capacity)),
            turns: Arc::new(Semaphore::new(running)),
        }
    }

    /// How many calls wait or run.
    pub fn load(&self) -> usize {
        self.capacity - self.places.available_permits()
    }

    /// Runs `call` on a thread that may block, or refuses it without running it.
    pub async fn run<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // Boxed, so that tokio's task code is compiled once for each type of answer and not for each caller.
        let call: Box<dyn FnOnce() -> Result<T> + Send> = Box::new(call);
        self.run_boxed(call).await
    }

    async fn run_boxed<T: Send + 'static>(
        &self,
        call: Box<dyn FnOnce() -> Result<T> + Send>,
    ) -> Result<T> {
        let place = self
            .places
            .clone()
            .try_acquire_owned()
            .map_err(|_| Failure::overloaded())?;
        let turn = tokio::time::timeout(LONGEST_WAIT, self.turns.clone().acquire_owned()).await;
        let turn = turn
            .ok()
            .and_then(Result::ok)
            .ok_or_else(Failure::overloaded)?;
        let outcome = tokio::task::spawn_blocking(move || {
            // The call continues if its client disconnects, so the call itself must hold the permits.
            let _held = (place, turn);
            call()
        });
        outcome.await.unwrap_or_else(|_| {
            Err(Failure::new(
                ErrorCode::Internal,
                "the call failed inside Heirloom",
                "please report it as a bug",
            ))
        })
    }
}
