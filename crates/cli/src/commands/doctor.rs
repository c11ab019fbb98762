//! `doctor`: each thing that Heirloom depends on, tried in turn.

use std::process::ExitCode;

use heirloom::{Embedder, Purpose, Result, Stats};
use serde::Serialize;

use crate::embedder::Model;
use crate::output::{BAD, DOUBTFUL, GOOD, Output, count, memories, plain};
use crate::session::Session;
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Health {
    Ok,
    /// Heirloom works, but less well than it could.
    Warning,
    Failed,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: Health,
    detail: String,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    checks: Vec<Check>,
}

fn check(name: &'static str, status: Health, detail: impl ToString) -> Check {
    Check { name, status, detail: detail.to_string() }
}

pub fn run(settings: Result<Settings>, output: Output) -> Result<ExitCode> {
    let checks = match settings {
        Ok(settings) => all_checks(&settings, output),
        Err(error) => vec![check("settings", Health::Failed, error)],
    };
    let report = Report { ok: checks.iter().all(|check| check.status != Health::Failed), checks };
    output.answer(&report, |report| report.checks.iter().map(line).collect())?;
    Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn all_checks(settings: &Settings, output: Output) -> Vec<Check> {
    let source = settings.file.as_ref().map_or("no settings file".into(), |file| file.display().to_string());
    let mut checks = vec![check("settings", Health::Ok, source), model(settings)];
    match Session::open(settings, output).and_then(|session| store(&session)) {
        Ok(found) => checks.extend(found),
        Err(error) => checks.push(check("store", Health::Failed, error)),
    }
    checks
}

fn store(session: &Session) -> Result<Vec<Check>> {
    let (location, faults) = (session.engine.location(), session.engine.check_integrity()?);
    if !faults.is_empty() {
        let detail = format!("{location} is damaged ({}); keep a copy, and export what can be read", faults.join("; "));
        return Ok(vec![check("store", Health::Failed, detail)]);
    }
    let stats = session.space.stats()?;
    let contents = format!("`{}` holds {}", session.space.name(), memories(stats.total));
    let mut checks = vec![check("store", Health::Ok, &location)];
    checks.extend(privacy(&location));
    checks.extend([check("space", Health::Ok, contents), jobs(&stats)]);
    Ok(checks)
}

#[cfg(unix)]
fn privacy(file: &str) -> Option<Check> {
    let mode = std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(file).ok()?);
    (mode & 0o077 != 0).then(|| check("privacy", Health::Warning, "other users may read the store; `chmod 600` it"))
}

#[cfg(not(unix))]
fn privacy(_file: &str) -> Option<Check> {
    None
}

fn jobs(stats: &Stats) -> Check {
    let pending = count(stats.pending_jobs, "job is", "jobs are");
    match (stats.failing_jobs.first(), stats.other_models.first()) {
        _ if stats.pending_jobs == 0 => check("jobs", Health::Ok, "none pending"),
        (Some(failing), _) => check(
            "jobs",
            Health::Warning,
            format!("{pending} pending, and {} failed: {}", failing.count, failing.cause),
        ),
        (None, Some(earlier)) => check(
            "jobs",
            Health::Warning,
            format!("the model changed from {earlier}, so {pending} pending; run `heirloom sleep`"),
        ),
        (None, None) => check("jobs", Health::Warning, format!("{pending} pending; run `heirloom sleep`")),
    }
}

fn model(settings: &Settings) -> Check {
    match Model::from_settings(settings) {
        Err(error) => check("model", Health::Failed, error),
        Ok(Model::None) => check("model", Health::Ok, "none; recall works by keyword"),
        Ok(Model::Service(service)) => try_embedding(&*service),
        // Offline, trying it downloads nothing and names what is missing.
        Ok(Model::Local(local)) if local.is_installed() || settings.offline.is_some_and(|offline| offline.0) => {
            try_embedding(&*local)
        }
        Ok(Model::Local(local)) => {
            check("model", Health::Warning, format!("{} is not installed; the first write downloads it", local.id()))
        }
    }
}

fn try_embedding(embedder: &dyn Embedder) -> Check {
    match embedder.embed(&["Is this thing on?"], Purpose::Query) {
        Ok(embeddings) => {
            let dimensions = embeddings.first().map_or(0, |embedding| embedding.vector.len());
            check("model", Health::Ok, format!("{}, {dimensions} dimensions", embedder.id()))
        }
        Err(cause) => check("model", Health::Warning, format!("recall works by keyword only: {cause}")),
    }
}

fn line(check: &Check) -> String {
    let (style, word) = match check.status {
        Health::Ok => (GOOD, "ok"),
        Health::Warning => (DOUBTFUL, "warning"),
        Health::Failed => (BAD, "failed"),
    };
    format!("{style}{word:8}{style:#}{:10}{}", check.name, plain(&check.detail))
}
