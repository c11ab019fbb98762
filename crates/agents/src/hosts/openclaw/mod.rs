//! OpenClaw.

mod audience;
mod plugin;

use std::path::PathBuf;

use heirloom::Result;

pub use self::audience::{Audience, Audiences};
pub(crate) use self::audience::{agent_and_session, is_owners};
pub use self::plugin::{Action, Call};
use crate::environment::{host_folder, variable};

/// Tells the plugin how to start this program, and `--remove` whose slot it was.
pub const LAUNCH: &str = "launch.json";

pub fn state_folder() -> Result<PathBuf> {
    let profile = variable("OPENCLAW_PROFILE").filter(|name| name != "default");
    let usual = profile.map_or_else(
        || ".openclaw".to_owned(),
        |name| format!(".openclaw-{name}"),
    );
    match variable("OPENCLAW_HOME") {
        Some(home) if variable("OPENCLAW_STATE_DIR").is_none() => {
            Ok(std::path::absolute(home)?.join(usual))
        }
        _ => host_folder("OPENCLAW_STATE_DIR", &usual),
    }
}

pub fn plugin_folder() -> Result<PathBuf> {
    Ok(state_folder()?.join("extensions").join("heirloom"))
}

/// OpenClaw's own, and what `setup` leaves beside the plugin.
pub fn settings_files() -> Result<(PathBuf, PathBuf)> {
    let usual = state_folder()?.join("openclaw.json");
    Ok((
        variable("OPENCLAW_CONFIG_PATH").map_or(Ok(usual), std::path::absolute)?,
        plugin_folder()?.join(LAUNCH),
    ))
}
