//! Claude Code.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use heirloom::Result;
use heirloom_language::conduct::ToolCall;
use serde_json::Value;

use crate::digest::Log;
use crate::environment::host_folder;
use crate::files;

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

pub(super) fn instruction_files(working: &Path, root: &Path) -> Vec<PathBuf> {
    let names = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"];
    let mut found: Vec<PathBuf> = working
        .ancestors()
        .flat_map(|above| names.map(|name| above.join(name)))
        .collect();
    found.extend(files::listed(&root.join(".claude/rules")));
    if let Ok(own) = folder() {
        found.push(memory_folder(&own, root).join("MEMORY.md"));
        found.push(own.join("CLAUDE.md"));
        found.extend(files::listed(&own.join("rules")));
    }
    found.sort();
    found.dedup();
    found
}

/// Where it keeps its own notes on the project at `root`.
pub(crate) fn memory_folder(own: &Path, root: &Path) -> PathBuf {
    let project = root
        .to_string_lossy()
        .replace(|char: char| !char.is_ascii_alphanumeric(), "-");
    own.join("projects").join(project).join("memory")
}

/// Whether a file is one of its own plans or notes, which are no part of the work.
pub(crate) fn is_own_file(path: &str) -> bool {
    let path = path.replace('\\', "/");
    path.contains("/.claude/plans/") || path.contains("/.claude/projects/")
}

/// What a call of one of its tools would do, if it runs a command or writes a file of the project.
pub(crate) fn tool_call(name: &str, input: &Value) -> Option<ToolCall> {
    let text = |key: &str| input[key].as_str().map(str::to_owned);
    match name {
        "Bash" | "PowerShell" => text("command").map(ToolCall::Command),
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => Some(ToolCall::Edit {
            path: text("file_path")
                .or(text("notebook_path"))
                .filter(|path| !is_own_file(path))?,
            added: ["content", "new_string", "new_source"]
                .into_iter()
                .find_map(text)
                .unwrap_or_default(),
        }),
        _ => None,
    }
}

/// Reads what the agent did from the rows of a transcript.
#[derive(Default)]
pub(crate) struct ActivityParser {
    /// The tool calls that await their results.
    calls: HashMap<String, Value>,
    /// The ids of the rows so far.
    rows: HashSet<String>,
}

impl ActivityParser {
    pub fn read(&mut self, row: &Value, log: &mut Log) {
        self.rows.extend(row["uuid"].as_str().map(str::to_owned));
        if let Some(title) = self.title_in(row) {
            log.titled(title);
        }
        if let Some(branch) = row["gitBranch"].as_str() {
            log.on_branch(branch);
        }
        for block in row["message"]["content"].as_array().into_iter().flatten() {
            if block["type"] == "tool_use"
                && let Some(id) = block["id"].as_str()
            {
                self.calls.insert(id.to_owned(), block.clone());
            }
            let answered = block["tool_use_id"]
                .as_str()
                .and_then(|id| self.calls.remove(id));
            if let Some(call) = answered
                && !was_refused(block, row)
            {
                read_call(&call, block, row, log);
            }
        }
    }

    fn title_in<'a>(&self, row: &'a Value) -> Option<&'a str> {
        match row["type"].as_str()? {
            "custom-title" => row["customTitle"].as_str(),
            "ai-title" => row["aiTitle"].as_str(),
            // A transcript may also hold the summaries of other conversations.
            "summary" if self.rows.contains(row["leafUuid"].as_str()?) => row["summary"].as_str(),
            "user" => {
                let plan = row["message"]["content"]
                    .as_str()?
                    .strip_prefix("Implement the following plan:")?;
                plan.trim_start().strip_prefix("# ")?.lines().next()
            }
            _ => None,
        }
    }
}

fn was_refused(result: &Value, row: &Value) -> bool {
    let text = result["content"].as_str().unwrap_or_default();
    !row["toolDenialKind"].is_null() || text.starts_with("The user doesn't want to")
}

fn read_call(call: &Value, result: &Value, row: &Value, log: &mut Log) {
    let input = &call["input"];
    let text = |key: &str| input[key].as_str().unwrap_or_default();
    let has_failed = result["is_error"] == true;
    match call["name"].as_str().unwrap_or_default() {
        "Bash" | "PowerShell" => {
            let output = result["content"]
                .as_str()
                .or(result["content"][0]["text"].as_str());
            log.ran(text("command"), output.unwrap_or_default(), has_failed);
        }
        _ if has_failed => {}
        "Write" | "Edit" | "MultiEdit" => log.changed(text("file_path")),
        "NotebookEdit" => log.changed(text("notebook_path")),
        "TodoWrite" => log.planned(&input["todos"], "content"),
        "TaskCreate" => {
            if let Some(id) = row["toolUseResult"]["task"]["id"].as_str() {
                log.task(id, text("subject"), &Value::Null);
            }
        }
        "TaskUpdate" if input["status"].is_string() => {
            log.task(text("taskId"), "", &input["status"])
        }
        _ => {}
    }
}
