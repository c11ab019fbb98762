//! How a host starts Heirloom, and how to tell such a command from the user's others.

use std::env;
use std::path::{Path, PathBuf};

use heirloom::{Error, Result};

use crate::arguments::Global;
use crate::settings::{Settings, variable};

/// The variables that [`Launch`] turns into flags.
const CARRIED: &[&str] = &[
    "HEIRLOOM_CONFIG",
    "HEIRLOOM_DB",
    "HEIRLOOM_SPACE",
    "HEIRLOOM_MODEL",
    "HEIRLOOM_OFFLINE",
    "HEIRLOOM_SERVER",
];

/// This program, with the flags that make it use what `setup` was run with. Hosts do not pass a shell's variables on.
pub struct Launch {
    pub program: String,
    flags: Vec<String>,
}

impl Launch {
    pub fn new(global: &Global, settings: &Settings) -> Result<Self> {
        let is_given = |flag: bool, name: &str| flag || variable(name).is_some();
        let has_db = is_given(global.db.is_some(), "HEIRLOOM_DB");
        if has_db && settings.db.is_some() && global.server.is_some() {
            return Err(Error::invalid(
                "--server",
                "cannot be passed on together with HEIRLOOM_DB",
            )
            .with_hint("set `team_server` in Heirloom's settings file instead"));
        }
        let mut values = Vec::new();
        if is_given(global.config.is_some(), "HEIRLOOM_CONFIG")
            && let Some(file) = &settings.file
        {
            values.push(("--config", absolute(file)));
        }
        if has_db && let Some(db) = settings.db.clone() {
            let is_url = db.contains("://");
            values.push(("--db", if is_url { db } else { absolute(db.as_ref()) }));
        }
        if settings.is_space_chosen
            && let Some(space) = settings.space.clone()
        {
            values.push(("--space", space));
        }
        if is_given(global.model.is_some(), "HEIRLOOM_MODEL")
            && let Some(model) = &settings.model
        {
            let path = Path::new(model);
            let model = if path.is_dir() {
                absolute(path)
            } else {
                model.clone()
            };
            values.push(("--model", model));
        }
        if is_given(global.server.is_some(), "HEIRLOOM_SERVER")
            && let Some(url) = settings.server.clone()
        {
            values.push(("--server", url));
        }
        let mut flags = Vec::new();
        for (flag, value) in values {
            if holds_password(&value) {
                return Err(Error::invalid(
                    flag,
                    "holds a password, which a host's settings should not",
                )
                .with_hint("put it in Heirloom's settings file instead"));
            }
            flags.push(format!("{flag}={value}"));
        }
        if is_given(global.offline, "HEIRLOOM_OFFLINE")
            && settings.offline.is_some_and(|offline| offline.0)
        {
            flags.push("--offline".into());
        }
        Ok(Self {
            program: program()?.display().to_string(),
            flags,
        })
    }

    pub fn arguments(&self, command: &[&str]) -> Vec<String> {
        command
            .iter()
            .map(|word| (*word).to_owned())
            .chain(self.flags.iter().cloned())
            .collect()
    }

    /// For a POSIX shell.
    pub fn command_line(&self, command: &[&str]) -> String {
        let words: Vec<String> = [self.program.clone()]
            .into_iter()
            .chain(self.arguments(command))
            .collect();
        words
            .iter()
            .map(|word| quoted(word))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Whether a program and its arguments run this command of Heirloom's, wherever that is installed.
pub fn is_ours(program: &str, arguments: &[String], command: &[&str]) -> bool {
    let name = Path::new(program).file_stem();
    let is_heirloom = name.is_some_and(|name| name == "heirloom")
        || env::current_exe().is_ok_and(|this| this.file_stem() == name);
    is_heirloom
        && arguments
            .windows(command.len())
            .any(|words| words == command)
}

/// The settings that are set only in this shell's environment, which a host may not inherit.
pub fn variables_left_behind() -> Vec<String> {
    let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let is_left =
        |name: &String| name.starts_with("HEIRLOOM_") && !CARRIED.contains(&name.as_str());
    names
        .filter(is_left)
        .filter(|name| variable(name).is_some())
        .collect()
}

/// Prefers a link on the `PATH` to its target, since an upgrade may remove a versioned folder.
fn program() -> Result<PathBuf> {
    let this = env::current_exe()?.canonicalize()?;
    let path = env::var_os("PATH").unwrap_or_default();
    let mut named = env::split_paths(&path)
        .map(|folder| folder.join(format!("heirloom{}", env::consts::EXE_SUFFIX)));
    let link =
        named.find(|file| file.is_absolute() && file.canonicalize().is_ok_and(|real| real == this));
    Ok(link.map_or_else(env::current_exe, Ok)?)
}

fn absolute(path: &Path) -> String {
    std::path::absolute(path)
        .unwrap_or_else(|_| path.to_owned())
        .display()
        .to_string()
}

fn holds_password(value: &str) -> bool {
    let Some((_, rest)) = value.split_once("://") else {
        return false;
    };
    rest.contains("password=")
        || rest
            .rsplit_once('@')
            .is_some_and(|(user, _)| user.contains(':'))
}

fn quoted(word: &str) -> String {
    let is_plain = word
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_./:=@+,".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
