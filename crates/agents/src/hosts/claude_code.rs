//! Claude Code.

use std::collections::HashMap;
use std::path::PathBuf;

use heirloom::Result;
use serde_json::Value;

use crate::activity::Log;
use crate::environment::host_folder;

pub fn folder() -> Result<PathBuf> {
    host_folder("CLAUDE_CONFIG_DIR", ".claude")
}

pub fn transcripts() -> Result<Vec<PathBuf>> {
    Ok(vec![folder()?.join("projects")])
}

/// The ids of the turns whose prompts the host wrote.
pub(crate) fn machine_turns(lines: &[u8]) -> Vec<String> {
    lines
        .split(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<Value>(line).ok())
        .filter(|row| row["promptSource"] == "system")
        .filter_map(|row| row["promptId"].as_str().map(str::to_owned))
        .collect()
}

/// Reads what the agent did from the rows of a transcript.
#[derive(Default)]
pub(crate) struct Reader {
    /// The calls that await their results.
    calls: HashMap<String, Call>,
}

enum Call {
    Edit(String),
    Command(String),
}

impl Reader {
    pub fn read(&mut self, row: &Value, log: &mut Log) {
        for block in row["message"]["content"].as_array().into_iter().flatten() {
            self.read_block(block, row, log);
        }
    }

    fn read_block(&mut self, block: &Value, row: &Value, log: &mut Log) {
        let input = |key: &str| block["input"][key].as_str().map(str::to_owned);
        let call = match block["name"].as_str() {
            Some("Write" | "Edit" | "MultiEdit") => input("file_path").map(Call::Edit),
            Some("NotebookEdit") => input("notebook_path").map(Call::Edit),
            Some("Bash" | "PowerShell") => input("command").map(Call::Command),
            _ => None,
        };
        self.calls
            .extend(block["id"].as_str().map(str::to_owned).zip(call));
        let has_failed = block["is_error"] == true;
        match block["tool_use_id"]
            .as_str()
            .and_then(|id| self.calls.remove(id))
        {
            Some(Call::Edit(file)) if !has_failed => log.changed(&file),
            Some(Call::Command(command)) if row["toolDenialKind"].is_null() => {
                log.ran(&command, has_failed)
            }
            _ => {}
        }
    }
}
