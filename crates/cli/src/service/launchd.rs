//! The agent for launchd.

use std::path::PathBuf;

use etcetera::BaseStrategy;
use heirloom::Result;

use super::{Job, MARK};
use crate::settings::folders;

pub const START: &[&str] = &[
    "launchctl bootout gui/$(id -u)/local.heirloom 2>/dev/null",
    "launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/local.heirloom.plist",
];
pub const STOP: &[&str] = &["launchctl bootout gui/$(id -u)/local.heirloom"];

pub fn file() -> Result<PathBuf> {
    Ok(folders()?
        .home_dir()
        .join("Library/LaunchAgents/local.heirloom.plist"))
}

pub fn agent(job: &Job) -> Result<String> {
    let words = [&job.program].into_iter().chain(&job.arguments);
    let command: String = words
        .map(|word| format!("    {}\n", string(word)))
        .collect();
    let variables: String = job
        .variables
        .iter()
        .map(|(name, value)| format!("    <key>{name}</key>{}\n", string(value)))
        .collect();
    let log = string(
        &folders()?
            .home_dir()
            .join("Library/Logs/heirloom.log")
            .to_string_lossy(),
    );
    Ok(format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- {MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>local.heirloom</string>
  <key>ProgramArguments</key>
  <array>
{command}  </array>
  <key>EnvironmentVariables</key>
  <dict>
{variables}  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>StandardErrorPath</key>{log}
</dict>
</plist>
"#
    ))
}

fn string(text: &str) -> String {
    format!(
        "<string>{}</string>",
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    )
}
