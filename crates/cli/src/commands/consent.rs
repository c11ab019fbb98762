//! `pause`, `resume`, `exclude` and `project`.

use std::path::{Path, PathBuf};

use clap::Args;
use heirloom::{Engine, Error, ErrorCode, Memory, Result, Time};
use heirloom_agents::project::real_path;
use heirloom_agents::{Consent, now};
use serde::Serialize;
use serde_json::json;

use crate::arguments::Length;
use crate::output::{Output, memories, minute, plain};
use crate::session;
use crate::settings::Settings;

/// A hundred years.
const LONGEST_PAUSE_SECONDS: u64 = 3_155_760_000;

#[derive(Args)]
pub struct Pause {
    /// Resume by itself after this long, such as 30m or 2h
    #[arg(long = "for", value_name = "LENGTH")]
    length: Option<Length>,
}

impl Pause {
    pub fn run(self, output: Output) -> Result<()> {
        let mut consent = Consent::load()?;
        let now = now();
        let until = self
            .length
            .map(|length| now.plus_seconds(length.0.as_secs().min(LONGEST_PAUSE_SECONDS) as i64));
        consent.pause(now, until);
        consent.save()?;
        output.answer(&json!({ "paused": true, "until": until }), |_| {
            vec![format!("Capture is {}.", paused(until))]
        })
    }
}

fn paused(until: Option<Time>) -> String {
    format!(
        "paused until {}",
        until.map_or("`heirloom resume`".into(), minute)
    )
}

pub fn resume(output: Output) -> Result<()> {
    let mut consent = Consent::load()?;
    consent.resume(now());
    consent.save()?;
    output.answer(&json!({ "paused": false }), |_| {
        vec!["Capture is on.".into()]
    })
}

#[derive(Args)]
pub struct Exclude {
    /// The folders, with all that is in them; without any, the excluded ones are listed
    #[arg(value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// Stop excluding them
    #[arg(long, requires = "folders")]
    remove: bool,
}

impl Exclude {
    pub fn run(self, output: Output) -> Result<()> {
        let mut consent = Consent::load()?;
        for folder in self.folders.iter().map(|folder| real_path(folder)) {
            let was_listed = consent
                .excluded
                .extract_if(.., |listed| *listed == folder)
                .count()
                > 0;
            if self.remove && !was_listed {
                return Err(Error::new(
                    ErrorCode::NotFound,
                    format!("{} is not on the list", folder.display()),
                )
                .with_hint("`heirloom exclude` shows it"));
            }
            if !self.remove {
                output.warn(
                    (!folder.is_dir())
                        .then(|| format!("there is no folder {} now", folder.display())),
                );
                consent.exclude(folder)?;
            }
        }
        if !self.folders.is_empty() {
            consent.save()?;
        }
        let excluded: Vec<String> = consent
            .excluded
            .iter()
            .map(|folder| folder.display().to_string())
            .collect();
        output.answer(&json!({ "excluded": excluded }), |_| {
            match excluded.as_slice() {
                [] => vec!["No folder is excluded.".into()],
                folders => folders
                    .iter()
                    .map(|folder| format!("Excluded: {}", plain(folder)))
                    .collect(),
            }
        })
    }
}

#[derive(Serialize)]
struct ProjectStatus {
    space: String,
    personal_space: Option<String>,
    paused: bool,
    excluded: bool,
    /// Whether it is offered to a team's server. The token decides whether that takes it.
    shared: bool,
    /// The server's copies of what was said here.
    shared_memories: Vec<Memory>,
}

pub fn project(settings: &Settings, output: Output) -> Result<()> {
    let here = Path::new(".");
    let consent = Consent::load()?;
    let spaces = settings.spaces(here);
    let pause = consent.pause_at(now());
    let team = settings
        .team()?
        .filter(|team| team.project(&spaces).is_some());
    let shared = team.is_some();
    let mut shared_memories = Vec::new();
    if let Some(team) = team {
        let engine = Engine::open(settings.db()?, session::options(settings)?)?;
        match team.shared_from(&engine.space(&spaces.main)?) {
            Ok(pairs) => shared_memories.extend(pairs.into_iter().map(|(_, copy)| copy)),
            Err(error) => output.warn([format!("what has been shared cannot be listed: {error}")]),
        }
    }
    let paused_now = pause.is_some();
    let excluded = consent.excludes(here);
    let standing = ProjectStatus {
        space: spaces.main,
        personal_space: spaces.personal,
        paused: paused_now,
        excluded,
        shared,
        shared_memories,
    };
    let capture = if excluded {
        "off: this folder is excluded".to_owned()
    } else {
        pause.map_or("on".into(), |pause| paused(pause.until))
    };
    output.answer(&standing, |standing| {
        let rows = [
            ("Space", Some(standing.space.as_str())),
            ("Personal", standing.personal_space.as_deref()),
            ("Capture", Some(capture.as_str())),
            (
                "Shared",
                Some(if shared {
                    "with the team, if your token covers it"
                } else {
                    "no"
                }),
            ),
        ];
        let rows = rows
            .into_iter()
            .filter_map(|(label, value)| Some(format!("{label:10}{}", plain(value?))));
        let mut lines: Vec<String> = rows.collect();
        let copies = &standing.shared_memories;
        if !copies.is_empty() {
            lines.push(format!(
                "\nThe team can see {} from here:",
                memories(copies.len())
            ));
            lines.extend(
                copies
                    .iter()
                    .map(|copy| super::list::row(copy, &format!("{:8}", copy.kind.to_string()))),
            );
        }
        lines
    })
}
