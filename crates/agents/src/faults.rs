//! The last failures of hooks. A host does not show them, so `doctor` does.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;

use heirloom::{Result, Time};
use heirloom_language::dialogue::shortened;
use serde::{Deserialize, Serialize};

use crate::{files, now};

const KEPT: usize = 10;
const CAUSE_CHARACTERS: usize = 400;

/// Threads of one hook fail together when the store does.
static WRITING: Mutex<()> = Mutex::new(());

#[derive(Serialize, Deserialize)]
pub struct Fault {
    /// When it last happened.
    pub time: Time,
    pub times: u32,
    pub cause: String,
}

fn file() -> Result<PathBuf> {
    Ok(files::folder()?.join("faults.json"))
}

/// The latest comes last.
pub fn recent() -> Vec<Fault> {
    file()
        .and_then(|file| files::read_json(&file))
        .ok()
        .flatten()
        .unwrap_or_default()
}

pub fn log(cause: impl Display) {
    let cause = shortened(
        &heirloom::clean_text(&cause.to_string()).replace(char::is_control, " "),
        CAUSE_CHARACTERS,
    );
    let _alone = WRITING.lock();
    let mut faults = recent();
    let before: u32 = faults
        .extract_if(.., |fault| fault.cause == cause)
        .map(|fault| fault.times)
        .sum();
    faults.push(Fault {
        time: now(),
        times: before.saturating_add(1),
        cause: cause.clone(),
    });
    let _ = file()
        .and_then(|file| files::write_json(&file, &&faults[faults.len().saturating_sub(KEPT)..]));
    let _ = writeln!(std::io::stderr(), "heirloom: {cause}");
}

/// Logs any error, and returns the value if there is one.
pub fn log_error<T>(result: Result<T>) -> Option<T> {
    result.map_err(log).ok()
}
