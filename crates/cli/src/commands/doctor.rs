//! `doctor`: checks each thing that Heirloom depends on.

use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use heirloom::{Embedder, Engine, MULTILINGUAL_MODEL, Purpose, Result, Stats};
use heirloom_agents::client::{AnyStore, Remote};
use heirloom_language::languages::{Detected, detect_own_prose};
use serde::Serialize;

use crate::arguments::Global;
use crate::embedder::Model;
use crate::output::{BAD, DOUBTFUL, GOOD, Output, count, memories, one_line, plain};
use crate::session::{self, Session};
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// Heirloom works, but less well than it could.
    Warning,
    Failed,
}

#[derive(Serialize)]
pub struct Check {
    name: &'static str,
    status: Health,
    detail: String,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    checks: Vec<Check>,
}

pub fn check(name: &'static str, status: Health, detail: impl ToString) -> Check {
    Check {
        name,
        status,
        detail: detail.to_string(),
    }
}

#[derive(Args)]
pub struct Doctor {
    /// First rebuild the index, the vectors and all other derived data, in every space
    #[arg(long)]
    repair: bool,
}

impl Doctor {
    pub fn run(
        self,
        global: &Global,
        settings: Result<Settings>,
        output: Output,
    ) -> Result<ExitCode> {
        let mut checks = Vec::new();
        if self.repair
            && let Ok(settings) = &settings
        {
            let repaired = repair(settings, output);
            checks.push(repaired.unwrap_or_else(|error| check("repair", Health::Failed, error)));
        }
        let links = crate::setup::links::checks(global, settings.as_ref().ok());
        match settings {
            Ok(settings) => checks.extend(all_checks(&settings, output)),
            Err(error) => checks.push(check("settings", Health::Failed, error)),
        }
        checks.extend(links);
        let report = Report {
            ok: checks.iter().all(|check| check.status != Health::Failed),
            checks,
        };
        output.answer(&report, |report| report.checks.iter().map(line).collect())?;
        Ok(if report.ok {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn repair(settings: &Settings, output: Output) -> Result<Check> {
    let repaired = Engine::repair(
        settings.local_db("doctor --repair")?,
        session::options(settings)?,
    )?;
    let mut session = Session::open(settings, output)?;
    for space in session.engine.spaces()? {
        session.space = session.engine.space(&space.name)?;
        output.warn(session.work_with_progress()?.warnings);
    }
    let memories = memories(repaired.memories);
    let spaces = count(repaired.spaces, "space", "spaces");
    let mut detail = format!("rebuilt the derived data of {memories} in {spaces}");
    if let Some(file) = repaired.damaged_file {
        detail += &format!(
            "; the damaged file is now {}, which erasing does not reach, so delete it soon",
            file.display()
        );
    }
    Ok(check("repair", Health::Ok, detail))
}

fn all_checks(settings: &Settings, output: Output) -> Vec<Check> {
    let source = settings
        .file
        .as_ref()
        .map_or("no settings file".into(), |file| file.display().to_string());
    let mut checks = vec![check("settings", Health::Ok, source)];
    // A server has its own model.
    checks.extend(settings.server.is_none().then(|| model(settings)));
    match Session::open(settings, output).and_then(|session| store(&session, settings)) {
        Ok(found) => checks.extend(found),
        Err(error) => checks.push(check(
            if settings.server.is_some() {
                "server"
            } else {
                "store"
            },
            Health::Failed,
            error,
        )),
    }
    checks
}

fn store(session: &Session, settings: &Settings) -> Result<Vec<Check>> {
    let engine = match &session.engine {
        AnyStore::Local(engine) => engine,
        AnyStore::Remote(remote) => {
            return Ok([server(remote)?]
                .into_iter()
                .chain(space(session, settings)?)
                .collect());
        }
    };
    let location = engine.location();
    let faults = engine.check_integrity()?;
    if !faults.is_empty() {
        let detail = format!(
            "{location} is damaged ({}); run `heirloom doctor --repair`",
            one_line(&faults.join("; "), 300)
        );
        return Ok(vec![check("store", Health::Failed, detail)]);
    }
    let mut checks = vec![check("store", Health::Ok, &location)];
    checks.extend(
        settings
            .key()?
            .map(|_| check("encryption", Health::Ok, "the store is encrypted")),
    );
    checks.extend(privacy(location.as_ref()));
    checks.extend(settings.key_file.as_deref().and_then(privacy));
    checks.extend(space(session, settings)?);
    Ok(checks)
}

fn server(remote: &Remote) -> Result<Check> {
    let identity: serde_json::Value = remote.get("/v1/whoami")?;
    let who = match (
        identity["token"]["person"].as_str(),
        identity["token"]["access"].as_str(),
    ) {
        (Some(person), Some(access)) => format!("as {person}, with {access} access"),
        _ => "which asks for no token".into(),
    };
    Ok(check(
        "server",
        Health::Ok,
        format!("{}, {who}", remote.origin()),
    ))
}

fn space(session: &Session, settings: &Settings) -> Result<Vec<Check>> {
    let stats = session.space.stats()?;
    let contents = format!("`{}` holds {}", session.space.name(), memories(stats.total));
    Ok([check("space", Health::Ok, contents), jobs(&stats)]
        .into_iter()
        .chain(language(session, settings, &stats)?)
        .collect())
}

/// Judged by the user's latest messages and facts.
fn language(session: &Session, settings: &Settings, stats: &Stats) -> Result<Option<Check>> {
    if stats.model.as_deref() == Some(MULTILINGUAL_MODEL) {
        let detail = format!("the space is read with {MULTILINGUAL_MODEL}");
        return Ok(Some(check("language", Health::Ok, detail)));
    }
    let mut request = heirloom::List::default();
    request.filter.kinds = vec![heirloom::Kind::Episode, heirloom::Kind::Fact];
    let mut english = 0;
    let mut others = 0;
    for memory in session
        .call::<heirloom::operations::List>(&request)?
        .memories
    {
        match detect_own_prose(&memory.text) {
            _ if memory.role != heirloom::Role::User => {}
            Detected::English => english += 1,
            Detected::Clear(_) => others += 1,
            Detected::Likely(_) | Detected::Unknown => {}
        }
    }
    if others <= english {
        return Ok(None);
    }
    let remedy = if settings.server.is_some() {
        "the server needs the multilingual model, or an LLM"
    } else if settings.model.is_some() {
        "unset `model`, so that the space can use the multilingual model, or set `llm`"
    } else {
        "`heirloom sleep` downloads the multilingual model, and moves the space to it"
    };
    let detail = format!(
        "most recent messages are not in English, and the built-in reader finds few facts in them; {remedy}"
    );
    Ok(Some(check("language", Health::Warning, detail)))
}

#[cfg(unix)]
fn privacy(file: &Path) -> Option<Check> {
    let mode = std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(file).ok()?);
    let detail = format!("other users may read {}; `chmod 600` it", file.display());
    (mode & 0o077 != 0).then(|| check("privacy", Health::Warning, detail))
}

#[cfg(not(unix))]
fn privacy(_file: &Path) -> Option<Check> {
    None
}

fn jobs(stats: &Stats) -> Check {
    let pending = count(stats.pending_jobs, "job is", "jobs are");
    match (stats.failing_jobs.first(), stats.other_models.first()) {
        _ if stats.pending_jobs == 0 => check("jobs", Health::Ok, "none pending"),
        (Some(failing), _) => check(
            "jobs",
            Health::Warning,
            format!(
                "{pending} pending, and {} failed: {}",
                failing.count, failing.cause
            ),
        ),
        (None, Some(earlier)) => check(
            "jobs",
            Health::Warning,
            format!("the model changed from {earlier}, so {pending} pending; run `heirloom sleep`"),
        ),
        (None, None) => check(
            "jobs",
            Health::Warning,
            format!("{pending} pending; run `heirloom sleep`"),
        ),
    }
}

fn model(settings: &Settings) -> Check {
    match Model::from_settings(settings) {
        Err(error) => check("model", Health::Failed, error),
        Ok(Model::None) => check("model", Health::Ok, "none; recall works by keyword"),
        Ok(Model::Service(service)) => try_embedding(&*service),
        // Offline, trying it downloads nothing and names what is missing.
        Ok(Model::Local(local))
            if local.is_installed() || settings.offline.is_some_and(|offline| offline.0) =>
        {
            try_embedding(&*local)
        }
        Ok(Model::Local(local)) => check(
            "model",
            Health::Warning,
            format!(
                "{} is not installed; the first write downloads it",
                local.id()
            ),
        ),
    }
}

fn try_embedding(embedder: &dyn Embedder) -> Check {
    match embedder.embed(&["Is this thing on?"], Purpose::Query) {
        Ok(embeddings) => {
            let dimensions = embeddings
                .first()
                .map_or(0, |embedding| embedding.vector.len());
            check(
                "model",
                Health::Ok,
                format!("{}, {dimensions} dimensions", embedder.id()),
            )
        }
        Err(cause) => check(
            "model",
            Health::Warning,
            format!("recall works by keyword only: {cause}"),
        ),
    }
}

fn line(check: &Check) -> String {
    let (style, word) = match check.status {
        Health::Ok => (GOOD, "ok"),
        Health::Warning => (DOUBTFUL, "warning"),
        Health::Failed => (BAD, "failed"),
    };
    format!(
        "{style}{word:8}{style:#}{:13}{}",
        check.name,
        plain(&check.detail)
    )
}
