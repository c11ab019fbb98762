//! The forward pass of one text on two threads, each with half of its tokens. The result is that of one thread.
//!
//! The threads take the steps in order, as they come free. So on a busy machine, where the second thread starts late,
//! the first does its steps too.

use std::ops::Range;
use std::sync::{Mutex, RwLock, RwLockReadGuard};
use std::thread;
use std::time::{Duration, Instant};

use super::bert::{Bert, Rows, Run};

/// With fewer tokens, the time goes into reading the weights, which both threads would have to do.
pub(super) const FEWEST_TOKENS: usize = 6;
/// Waking a thread takes a good part of a step, so it polls for this long before it sleeps.
const POLLING: Duration = Duration::from_micros(300);
const NO_PANIC: &str = "a step does not panic";

impl Bert<'_> {
    /// As `run`, for one text.
    pub fn run_in_halves(&self, mut word_vectors: Vec<f32>) -> Rows {
        let count = word_vectors.len() / self.spec.hidden;
        let cut = count.div_ceil(2);
        let later = word_vectors.split_off(cut * self.spec.hidden);
        let half = |tokens: Range<usize>, vectors| {
            let text = 0..count;
            Mutex::new(Rows::new(vec![Run { text, tokens }], vectors))
        };
        let halves = [half(0..cut, word_vectors), half(cut..count, later)];
        // One for each half of each step. It is locked from the moment that a thread takes it until it is filled.
        let outputs: Vec<RwLock<Vec<f32>>> =
            (0..2 * self.steps()).map(|_| RwLock::default()).collect();
        let queue = Mutex::new(outputs.iter().enumerate());
        let take = || {
            let mut queue = queue.lock().expect(NO_PANIC);
            let (place, output) = queue.next()?;
            Some((place / 2, place % 2, output.write().expect(NO_PANIC)))
        };
        let work = || {
            let mut input = Vec::new();
            while let Some((step, half, mut output)) = take() {
                input.clear();
                for earlier in &outputs[2 * step.saturating_sub(1)..2 * step] {
                    input.extend_from_slice(&wait_for(earlier));
                }
                let mut rows = halves[half].lock().expect(NO_PANIC);
                self.step(step, &mut rows, &input, &mut output);
            }
        };
        thread::scope(|scope| {
            // If no thread can be started, this one does all the work.
            let helper = thread::Builder::new().name("embed".to_owned());
            let _ = helper.spawn_scoped(scope, work);
            work();
        });
        let [mut rows, later] = halves.map(|half| half.into_inner().expect(NO_PANIC));
        rows.states.extend(later.states);
        rows.middle.extend(later.middle);
        rows
    }
}

fn wait_for(output: &RwLock<Vec<f32>>) -> RwLockReadGuard<'_, Vec<f32>> {
    let started = Instant::now();
    while started.elapsed() < POLLING {
        if let Ok(filled) = output.try_read() {
            return filled;
        }
        std::hint::spin_loop();
    }
    output.read().expect(NO_PANIC)
}
