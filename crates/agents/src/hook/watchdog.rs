//! Keeps a hook to its deadline, whatever its work does.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);
const LONGEST_LIMIT: Duration = Duration::from_secs(600);
/// The shares of the limit after which the work is given up, and then the report of that.
const WORK_ENDS: f64 = 0.8;
const PROCESS_ENDS: f64 = 0.9;

/// Time runs before the settings are read, so the limit can change on the way.
#[derive(Clone)]
pub struct Deadline {
    started: Instant,
    limit_millis: Arc<AtomicU64>,
    step: Arc<Mutex<&'static str>>,
}

impl Deadline {
    pub fn starting_now() -> Self {
        let deadline = Self {
            started: Instant::now(),
            limit_millis: Arc::default(),
            step: Arc::default(),
        };
        deadline.set_limit(DEFAULT_TIME_LIMIT);
        deadline
    }

    pub fn set_limit(&self, limit: Duration) {
        self.limit_millis.store(
            limit.min(LONGEST_LIMIT).as_millis() as u64,
            Ordering::Relaxed,
        );
    }

    /// This share of the limit.
    pub fn share(&self, share: f64) -> Duration {
        Duration::from_millis(self.limit_millis.load(Ordering::Relaxed)).mul_f64(share)
    }

    /// When this share of the limit is spent.
    pub fn at(&self, share: f64) -> Instant {
        self.started + self.share(share)
    }

    /// How long it is until this share of the limit is spent.
    pub fn time_until(&self, share: f64) -> Duration {
        self.at(share).saturating_duration_since(Instant::now())
    }

    /// Names what is being done, in case time runs out in it.
    pub fn begin(&self, step: &'static str) {
        if let Ok(mut current) = self.step.lock() {
            *current = step;
        }
    }

    fn step(&self) -> &'static str {
        self.step.lock().map_or("working", |step| *step)
    }

    /// Ends the process in time even if printing or noting a failure hangs.
    pub fn enforce(&self) {
        let deadline = self.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            while !deadline.time_until(PROCESS_ENDS).is_zero() {
                std::thread::sleep(deadline.time_until(PROCESS_ENDS));
            }
            std::process::exit(0)
        });
    }

    /// Runs the work on another thread. If that is late or panics, says so and leaves it behind.
    pub fn supervise<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, String> {
        let (sender, done) = mpsc::channel();
        let started = std::thread::Builder::new().spawn(move || sender.send(work()).is_ok());
        started.map_err(|cause| format!("cannot start a thread: {cause}"))?;
        loop {
            match done.recv_timeout(self.time_until(WORK_ENDS)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(format!("it crashed while {}", self.step()));
                }
                Err(RecvTimeoutError::Timeout) if self.time_until(WORK_ENDS).is_zero() => {
                    return Err(format!("time ran out while {}", self.step()));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_panics_or_hangs_is_left_behind() {
        let deadline = Deadline::starting_now();
        deadline.begin("trying");
        deadline.set_limit(LONGEST_LIMIT);
        assert_eq!(deadline.supervise(|| 7), Ok(7));
        assert_eq!(
            deadline.supervise::<()>(|| panic!("on purpose")),
            Err("it crashed while trying".into())
        );

        deadline.set_limit(Duration::from_millis(1));
        assert_eq!(
            deadline.supervise(std::thread::park),
            Err("time ran out while trying".into())
        );
    }
}
