//! Spreads work over the cores.

use std::sync::LazyLock;
use std::thread::{self, ScopedJoinHandle};

pub(crate) static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Maps the inputs, preserving order. Each thread gets at least `least_share` of them.
pub(crate) fn map<I: Sync, O: Send>(
    inputs: &[I],
    least_share: usize,
    work: impl Fn(&I) -> O + Sync,
) -> Vec<O> {
    let run = |share: &[I]| share.iter().map(&work).collect::<Vec<O>>();
    if inputs.len() < 2 * least_share {
        return run(inputs);
    }
    let share = inputs.len().div_ceil(*CORES).max(least_share);
    thread::scope(|scope| {
        let start = |share| {
            (
                share,
                thread::Builder::new().spawn_scoped(scope, move || run(share)),
            )
        };
        let others: Vec<_> = inputs[share..].chunks(share).map(start).collect();
        let mut outputs = run(&inputs[..share]);
        for (share, started) in others {
            outputs.extend(match started {
                Ok(thread) => finished(thread),
                Err(_) => run(share),
            });
        }
        outputs
    })
}

/// Runs the second on another thread, while this one runs the first.
pub(crate) fn join<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    if *CORES == 1 {
        return (first(), second());
    }
    thread::scope(|scope| {
        let started = thread::Builder::new().spawn_scoped(scope, &second);
        (first(), started.map_or_else(|_| second(), finished))
    })
}

fn finished<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[test]
fn outputs_keep_the_order_of_their_inputs() {
    for count in 0..40 {
        assert_eq!(
            map(&Vec::from_iter(0..count), 3, |n| n + 1),
            Vec::from_iter(1..=count)
        );
    }
}
