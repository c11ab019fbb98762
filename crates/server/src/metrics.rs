//! Counts for Prometheus. They name no space and no person.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::app::Shared;

/// The upper bounds of the histogram, in seconds.
const BUCKETS: [f64; 11] = [
    0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 10.0,
];

#[derive(Default)]
pub(crate) struct Metrics {
    routes: Mutex<BTreeMap<String, Route>>,
    pub connections: AtomicU64,
    pub refused_connections: AtomicU64,
    pub jobs_done: AtomicU64,
    pub jobs_failed: AtomicU64,
    pub sleeps: AtomicU64,
}

#[derive(Clone, Default)]
struct Route {
    /// By method and status.
    replies: BTreeMap<(&'static str, u16), u64>,
    at_most: [u64; BUCKETS.len()],
    seconds: f64,
}

impl Metrics {
    pub fn count_request(&self, route: &str, method: &'static str, status: u16, elapsed: Duration) {
        let mut routes = self.routes.lock().unwrap_or_else(PoisonError::into_inner);
        let route = routes.entry(route.to_owned()).or_default();
        let seconds = elapsed.as_secs_f64();
        *route.replies.entry((method, status)).or_default() += 1;
        route.seconds += seconds;
        route
            .at_most
            .iter_mut()
            .zip(BUCKETS)
            .for_each(|(count, bound)| *count += u64::from(seconds <= bound));
    }
}

/// In Prometheus's text format.
pub(crate) fn render(app: &Shared) -> String {
    let metrics = &app.metrics;
    let routes = metrics
        .routes
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    let one = |count: &AtomicU64| vec![format!(" {}", count.load(Ordering::Relaxed))];
    let replies = routes.iter().flat_map(|(name, route)| {
        route.replies.iter().map(move |((method, status), count)| {
            format!(r#"{{route="{name}",method="{method}",status="{status}"}} {count}"#)
        })
    });
    let durations = routes
        .iter()
        .flat_map(|(name, route)| histogram(name, route));
    let loads = app
        .lanes
        .all()
        .map(|lane| format!(r#"{{lane="{}"}} {}"#, lane.name, lane.load()));
    let families = [
        (
            "requests_total",
            "counter",
            "Requests answered.",
            replies.collect(),
        ),
        (
            "request_duration_seconds",
            "histogram",
            "Time until the reply starts.",
            durations.collect(),
        ),
        ("calls", "gauge", "Calls that wait or run.", loads.to_vec()),
        (
            "connections",
            "gauge",
            "Open connections.",
            one(&metrics.connections),
        ),
        (
            "refused_connections_total",
            "counter",
            "Connections past the limit.",
            one(&metrics.refused_connections),
        ),
        (
            "jobs_done_total",
            "counter",
            "Jobs that the workers finished.",
            one(&metrics.jobs_done),
        ),
        (
            "jobs_failed_total",
            "counter",
            "Tries of a job that failed.",
            one(&metrics.jobs_failed),
        ),
        (
            "sleeps_total",
            "counter",
            "Spaces tidied up in the background.",
            one(&metrics.sleeps),
        ),
        (
            "dropped_log_lines_total",
            "counter",
            "Lines lost to a full log.",
            vec![format!(" {}", app.log.dropped())],
        ),
    ];
    let mut text = String::new();
    for (name, kind, help, samples) in families {
        text += &format!("# HELP heirloom_{name} {help}\n# TYPE heirloom_{name} {kind}\n");
        text.extend(
            samples
                .iter()
                .map(|sample| format!("heirloom_{name}{sample}\n")),
        );
    }
    text
}

fn histogram(name: &str, route: &Route) -> Vec<String> {
    let total: u64 = route.replies.values().sum();
    let bounds = BUCKETS
        .iter()
        .map(f64::to_string)
        .zip(route.at_most)
        .chain([("+Inf".into(), total)]);
    bounds
        .map(|(bound, count)| format!(r#"_bucket{{route="{name}",le="{bound}"}} {count}"#))
        .chain([
            format!(r#"_sum{{route="{name}"}} {}"#, route.seconds),
            format!(r#"_count{{route="{name}"}} {total}"#),
        ])
        .collect()
}
