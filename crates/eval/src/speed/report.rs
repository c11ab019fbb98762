//! Timing, and printing figures beside their limits.

use std::time::Instant;

use crate::Result;

/// So many samples are taken from one subject before the next has its turn.
const ROUND: usize = 40;

/// Milliseconds.
#[derive(Default, Clone)]
pub struct Times(Vec<f64>);

impl Times {
    pub fn of<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let result = work()?;
        self.0.push(started.elapsed().as_secs_f64() * 1e3);
        Ok(result)
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        let mut times = self.0.clone();
        times.sort_by(f64::total_cmp);
        times
            .get(times.len() * percent / 100)
            .copied()
            .unwrap_or(f64::NAN)
    }

    pub fn per_second(&self, count: usize) -> f64 {
        count as f64 * 1e3 / self.0.iter().sum::<f64>()
    }
}

/// Gives each subject each input once. They take turns, so that a change in the machine's speed falls on all.
pub fn alternate<S, I>(
    subjects: &[S],
    inputs: &[I],
    work: impl Fn(&S, &I) -> Result<()>,
) -> Result<Vec<Times>> {
    let mut times = vec![Times::default(); subjects.len()];
    for round in inputs.chunks(ROUND) {
        for (subject, times) in subjects.iter().zip(&mut times) {
            round
                .iter()
                .try_for_each(|input| times.of(|| work(subject, input)))?;
        }
    }
    Ok(times)
}

pub fn figure(name: &str, value: f64, unit: &str) {
    println!("{name:64}{value:>10.3} {unit}");
}

pub fn latency(name: &str, times: &Times) {
    figure(
        name,
        times.median(),
        &format!("ms, and {:.2} at the 95th percentile", times.percentile(95)),
    );
}

pub fn at_most(name: &str, value: f64, limit: f64) {
    figure(
        name,
        value,
        &format!(
            "(under {limit}{})",
            if value < limit { "" } else { ": FALLS SHORT" }
        ),
    );
}

pub fn at_least(name: &str, value: f64, limit: f64) {
    figure(
        name,
        value,
        &format!(
            "(at least {limit}{})",
            if value >= limit { "" } else { ": FALLS SHORT" }
        ),
    );
}
