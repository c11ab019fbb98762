//! Codex.

use std::path::PathBuf;

use heirloom::Result;
use serde_json::Value;

use crate::activity::Log;
use crate::environment::host_folder;

pub fn folder() -> Result<PathBuf> {
    host_folder("CODEX_HOME", ".codex")
}

pub fn transcripts() -> Result<Vec<PathBuf>> {
    Ok(vec![
        folder()?.join("archived_sessions"),
        folder()?.join("sessions"),
    ])
}

/// Reads what the agent did from a row of a transcript.
pub(crate) fn read(row: &Value, log: &mut Log) {
    let item = &row["payload"]["item"];
    match (item["type"].as_str(), item["status"].as_str()) {
        (Some("FileChange"), Some("completed")) => {
            item["changes"]
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(file, _)| log.changed(file));
        }
        (Some("CommandExecution"), Some(status @ ("completed" | "failed"))) => {
            let words: Vec<&str> = item["command"]
                .as_array()
                .into_iter()
                .flatten()
                .flat_map(Value::as_str)
                .collect();
            let command = match words.as_slice() {
                [_shell, "-c" | "-lc" | "-Command", script] => (*script).to_owned(),
                words => words.join(" "),
            };
            log.ran(&command, status == "failed");
        }
        _ => {}
    }
}
