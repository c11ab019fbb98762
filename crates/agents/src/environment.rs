//! What the process's environment says: variables, the user's folders and their clock.

use std::path::PathBuf;

use etcetera::BaseStrategy;
use heirloom::{Error, ErrorCode, Result, Time};

/// An empty variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn folders() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|_| {
        Error::new(ErrorCode::Unavailable, "there is no home folder")
            .with_hint("set HEIRLOOM_DB and HEIRLOOM_MODEL_DIR")
    })
}

/// The folder that a host's variable names, or its usual one in the home folder.
pub(crate) fn host_folder(name: &str, usual: &str) -> Result<PathBuf> {
    let homeless = |_| {
        Error::new(ErrorCode::Unavailable, "there is no home folder")
            .with_hint(format!("set {name}"))
    };
    match variable(name) {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => Ok(etcetera::home_dir().map_err(homeless)?.join(usual)),
    }
}

/// With the user's offset, so that "yesterday" is their yesterday.
pub fn now() -> Time {
    let now = jiff::Timestamp::now();
    let offset = jiff::tz::TimeZone::system().to_offset(now);
    Time::from_unix_micros(now.as_microsecond()).with_offset_minutes(offset.seconds() / 60)
}
