//! The user unit for systemd.

use std::path::PathBuf;

use etcetera::BaseStrategy;
use heirloom::Result;

use super::{Job, MARK};
use crate::settings::folders;

pub const START: &[&str] = &[
    "systemctl --user daemon-reload",
    "systemctl --user enable heirloom",
    "systemctl --user restart heirloom",
];
pub const STOP: &[&str] = &[
    "systemctl --user stop heirloom",
    "systemctl --user daemon-reload",
];

pub fn file() -> Result<PathBuf> {
    Ok(folders()?
        .config_dir()
        .join("systemd/user/heirloom.service"))
}

/// What `systemctl enable` makes.
pub fn enabling_link() -> Result<PathBuf> {
    Ok(file()?.with_file_name("default.target.wants/heirloom.service"))
}

pub fn unit(job: &Job) -> String {
    // systemd refuses a program with a quote or a backslash in its path, but not such an argument.
    let shell: &[&str] = if job.program.contains(['"', '\'', '\\']) {
        &["/bin/sh", "-c", r#"exec "$0" "$@""#]
    } else {
        &[]
    };
    let words = shell.iter().copied().chain(
        [&job.program]
            .into_iter()
            .chain(&job.arguments)
            .map(String::as_str),
    );
    let command = words.map(quoted).collect::<Vec<_>>().join(" ");
    let variable = |(name, value): &(&str, String)| {
        format!("Environment={}\n", quoted(&format!("{name}={value}")))
    };
    let variables: String = job.variables.iter().map(variable).collect();
    // The colon keeps systemd from reading `$` as a variable.
    format!(
        "# {MARK}
[Unit]
Description=Heirloom, long-term memory for AI agents

[Service]
ExecStart=:{command}
{variables}Restart=on-failure
RestartSec=5
NoNewPrivileges=true

[Install]
WantedBy=default.target
"
    )
}

fn quoted(word: &str) -> String {
    format!(
        "\"{}\"",
        word.replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('%', "%%")
    )
}
