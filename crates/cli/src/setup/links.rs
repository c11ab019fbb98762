//! The checks of `doctor` for the connection from each host to the store.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use heirloom::{ErrorCode, Result, Time, operations};
use heirloom_agents::hook::{PROBE, last_call_file};
use heirloom_agents::queue::Outbox;
use heirloom_agents::{Consent, Host, faults, files, now};
use serde_json::{Value, json};

use super::hook_entries::{self, EVENTS};
use super::{Inspection, claude_code, codex};
use crate::arguments::Global;
use crate::commands::doctor::{Check, Health, check};
use crate::hooks;
use crate::output::{count, minute};
use crate::settings::Settings;

/// Failures older than this are not reported.
const RECENT_SECONDS: i64 = 7 * 24 * 60 * 60;
const SHOWN_FAILURES: usize = 5;

/// If the settings could not be loaded, runs only the checks that do not need them.
pub fn checks(global: &Global, settings: Option<&Settings>) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Some(settings) = settings {
        checks.extend(spool(global, settings));
        checks.extend(team(settings));
    }
    checks.extend(consent());
    // Trying a host's command may note a failure, which its own check reports.
    let failures = failures();
    checks.extend(Host::ALL.into_iter().flat_map(host));
    checks.extend(super::openclaw::checks());
    checks.extend(failures);
    checks
}

fn host(host: Host) -> Vec<Check> {
    let inspected = if host == Host::Codex {
        codex::inspect()
    } else {
        claude_code::inspect()
    };
    let links = inspected.and_then(|inspection| links(host, inspection));
    // Settings that cannot be read may have nothing to do with Heirloom.
    let links = links.unwrap_or_else(|error| vec![(Health::Warning, error.to_string())]);
    links
        .into_iter()
        .map(|(health, detail)| check(host.name(), health, detail))
        .collect()
}

fn links(
    host: Host,
    Inspection {
        hooks,
        obstacle,
        server,
    }: Inspection,
) -> Result<Vec<(Health, String)>> {
    let json = hooks.json()?;
    let again = format!("run `heirloom setup {}`", host.name());
    let Some(entry) = EVENTS
        .iter()
        .find_map(|event| hook_entries::find(&json, host, event).pop())
    else {
        return Ok(Vec::new());
    };
    let missing: Vec<&str> = EVENTS
        .into_iter()
        .filter(|event| hook_entries::find(&json, host, event).is_empty())
        .collect();
    let mut links = vec![match missing.as_slice() {
        [] => (
            Health::Ok,
            format!("its hooks are in {}", hooks.path.display()),
        ),
        missing => (
            Health::Failed,
            format!("it has no hook for {}; {again}", missing.join(", ")),
        ),
    }];
    links.extend(obstacle.map(|obstacle| (Health::Failed, obstacle)));
    links.push(match probe(&entry.words) {
        Ok(store) => (Health::Ok, format!("its hook runs, and reaches {store}")),
        Err(cause) => (
            Health::Failed,
            format!("its hook does not reach the store: {cause}"),
        ),
    });
    links.push(match server {
        None => (Health::Warning, format!("it has no tools; {again}")),
        Some(Some(program))
            if Path::new(&program).is_absolute() && !Path::new(&program).is_file() =>
        {
            (
                Health::Failed,
                format!("its tools need {program}, which is missing; {again}"),
            )
        }
        Some(_) => (Health::Ok, "its tools are registered".into()),
    });
    let last_call: Option<Time> = files::read_json(&last_call_file(host)?).ok().flatten();
    let changed_at = hooks
        .path
        .metadata()
        .and_then(|file| file.modified())
        .ok()
        .and_then(|time| jiff::Timestamp::try_from(time).ok());
    let is_stale = |call: Time| {
        host == Host::Codex && changed_at.is_some_and(|at| at.as_microsecond() > call.unix_micros())
    };
    links.push(match last_call {
        None => (
            Health::Warning,
            "it has not called a hook yet; start a conversation".into(),
        ),
        Some(call) if is_stale(call) => (
            Health::Warning,
            "it has not called since its hooks changed; see /hooks".into(),
        ),
        Some(call) => (Health::Ok, format!("it last called at {}", minute(call))),
    });
    Ok(links)
}

/// Runs the hook's command as the host has it, and asks which store it opens.
fn probe(words: &[String]) -> Result<String, String> {
    let (program, arguments) = words.split_first().ok_or("its command is empty")?;
    let run = || {
        let mut command = Command::new(program);
        let mut hook = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        if let Some(mut input) = hook.stdin.take() {
            // A hook that fails early does not read, and says why.
            let _ = write!(input, "{}", json!({ "hook_event_name": PROBE }));
        }
        hook.wait_with_output()
    };
    let ran = run().map_err(|cause| {
        format!("{program} cannot be run ({cause}); run `heirloom setup` again")
    })?;
    let answer: Value = serde_json::from_slice(&ran.stdout).unwrap_or_default();
    let complaint = || {
        String::from_utf8_lossy(&ran.stderr)
            .trim()
            .trim_start_matches("heirloom: ")
            .to_owned()
    };
    answer["store"].as_str().map(str::to_owned).ok_or_else(|| {
        answer["error"]
            .as_str()
            .map_or_else(complaint, str::to_owned)
    })
}

fn spool(global: &Global, settings: &Settings) -> Vec<Check> {
    let stuck = hooks::catch_up(global, settings).err().map(|error| {
        let waiting = count(
            hooks::waiting(global, settings).len(),
            "capture is",
            "captures are",
        );
        check(
            "spool",
            Health::Warning,
            format!("{waiting} kept until the store takes them: {error}"),
        )
    });
    let refused = hooks::spools(global, settings)
        .into_iter()
        .map(|spool| spool.queue)
        .chain(Outbox::queues().unwrap_or_default())
        .flat_map(|queue| queue.refused())
        .map(|file| {
            check(
                "spool",
                Health::Warning,
                format!(
                    "the store refused {}; delete it once you have read it",
                    file.display()
                ),
            )
        });
    stuck.into_iter().chain(refused).collect()
}

fn team(settings: &Settings) -> Option<Check> {
    settings.team_server.as_ref()?;
    let spaces = settings.spaces(Path::new("."));
    let project = match settings.team() {
        Ok(team) => team?.project(&spaces),
        Err(error) => return Some(check("team", Health::Failed, error)),
    };
    let reached = project.map(|member| member.call::<operations::Stats>(&operations::Nothing {}));
    Some(match reached {
        Some(Ok(stats)) => check(
            "team",
            Health::Ok,
            format!(
                "`{}` is shared, and holds {} there",
                spaces.main, stats.total
            ),
        ),
        Some(Err(error)) if error.code != ErrorCode::Forbidden => {
            check("team", Health::Failed, error)
        }
        Some(Err(_)) => check(
            "team",
            Health::Ok,
            format!(
                "`{}` is not shared: your token does not cover it",
                spaces.main
            ),
        ),
        None => check(
            "team",
            Health::Ok,
            format!("`{}` is not shared", spaces.main),
        ),
    })
}

fn consent() -> Option<Check> {
    let consent = match Consent::load() {
        Ok(consent) => consent,
        Err(error) => return Some(check("capture", Health::Failed, error)),
    };
    let paused = consent
        .pause_at(now())
        .map(|_| "it is paused; run `heirloom resume`");
    let reason = paused.or(consent
        .excludes(Path::new("."))
        .then_some("this folder is excluded"));
    reason.map(|reason| check("capture", Health::Warning, reason))
}

fn failures() -> Vec<Check> {
    let since = now().plus_seconds(-RECENT_SECONDS).unix_micros();
    let recent = faults::recent()
        .into_iter()
        .rev()
        .filter(|fault| fault.time.unix_micros() >= since);
    let line = |fault: faults::Fault| {
        let times = if fault.times > 1 {
            format!(" ({} times)", fault.times)
        } else {
            String::new()
        };
        check(
            "hooks",
            Health::Warning,
            format!("at {}{times}: {}", minute(fault.time), fault.cause),
        )
    };
    recent.take(SHOWN_FAILURES).map(line).collect()
}
