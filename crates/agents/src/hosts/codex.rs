//! Codex.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use heirloom::Result;
use heirloom_language::conduct::ToolCall;
use serde_json::Value;

use crate::digest::Log;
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

/// Codex reads one file in each folder, from the top of the work tree down.
pub(super) fn instruction_files(working: &Path) -> Vec<PathBuf> {
    let depth = working
        .ancestors()
        .position(|above| above.join(".git").exists());
    let folders = working
        .ancestors()
        .take(depth.unwrap_or(0) + 1)
        .map(Path::to_owned);
    let file_in = |folder: PathBuf| {
        let names = ["AGENTS.override.md", "AGENTS.md"];
        names
            .map(|name| folder.join(name))
            .into_iter()
            .find(|file| file.is_file())
    };
    folders.chain(folder()).filter_map(file_in).collect()
}

/// The edits of a call of its tool for patches.
pub(crate) fn edits(input: &Value) -> Vec<ToolCall> {
    let patch = input["command"].as_str().unwrap_or_default();
    let added: Vec<&str> = patch
        .lines()
        .filter_map(|line| line.strip_prefix('+'))
        .collect();
    let edit = |path: &str| ToolCall::Edit {
        path: path.to_owned(),
        added: added.join("\n"),
    };
    patched_files(patch).map(edit).collect()
}

/// The files that a patch in Codex's own format adds, changes or deletes.
fn patched_files(patch: &str) -> impl Iterator<Item = &str> {
    let headers = [
        "*** Add File: ",
        "*** Update File: ",
        "*** Delete File: ",
        "*** Move to: ",
    ];
    patch
        .lines()
        .filter_map(move |line| headers.iter().find_map(|header| line.strip_prefix(header)))
}

/// Reads what the agent did from the rows of a transcript. Each version of Codex has some of these rows.
#[derive(Default)]
pub(crate) struct ActivityParser {
    /// By the id of the call, the commands and the patches that await their results.
    commands: HashMap<String, String>,
    patches: HashMap<String, String>,
}

impl ActivityParser {
    pub fn read(&mut self, row: &Value, log: &mut Log) {
        let payload = &row["payload"];
        let text = |key: &str| payload[key].as_str().unwrap_or_default();
        if let Some(branch) = payload["git"]["branch"].as_str() {
            log.on_branch(branch);
        }
        match text("type") {
            "thread_name_updated" => log.titled(text("thread_name")),
            "item_completed" => read_item(&payload["item"], log),
            "exec_command_end" => {
                self.commands.remove(text("call_id"));
                let has_failed = payload["exit_code"].as_i64().is_some_and(|code| code != 0);
                log.ran(
                    &script(&payload["command"]),
                    text("aggregated_output"),
                    has_failed,
                );
            }
            "patch_apply_end" => {
                self.patches.remove(text("call_id"));
                if payload["success"] == true {
                    read_changes(&payload["changes"], log);
                }
            }
            "custom_tool_call" if text("name") == "apply_patch" => {
                self.patches
                    .insert(text("call_id").to_owned(), text("input").to_owned());
            }
            "function_call" => {
                let arguments: Value = serde_json::from_str(text("arguments")).unwrap_or_default();
                if text("name") == "update_plan" {
                    log.planned(&arguments["plan"], "step");
                } else if let Some(command) = arguments.get("cmd").or(arguments.get("command")) {
                    self.commands
                        .insert(text("call_id").to_owned(), script(command));
                }
            }
            "function_call_output" | "custom_tool_call_output" => {
                self.read_output(text("call_id"), text("output"), log)
            }
            _ => {}
        }
    }

    fn read_output(&mut self, call: &str, written: &str, log: &mut Log) {
        let wrapped: Value = serde_json::from_str(written).unwrap_or_default();
        let output = wrapped["output"].as_str().unwrap_or(written);
        if let Some(patch) = self.patches.remove(call)
            && output.contains("Success.")
        {
            patched_files(&patch).for_each(|file| log.changed(file));
        }
        // A command that is still running has no status yet.
        let code = output.lines().take(5).find_map(|line| {
            let code = line
                .strip_prefix("Process exited with code ")
                .or(line.strip_prefix("Exit code: "));
            code?.parse().ok()
        });
        if let Some(command) = self.commands.remove(call)
            && let Some(code) = wrapped["metadata"]["exit_code"].as_i64().or(code)
        {
            log.ran(&command, output, code != 0);
        }
    }
}

fn read_item(item: &Value, log: &mut Log) {
    match (item["type"].as_str(), item["status"].as_str()) {
        (Some("FileChange"), Some("completed")) => read_changes(&item["changes"], log),
        (Some("CommandExecution"), Some(status @ ("completed" | "failed"))) => {
            let output = item["aggregated_output"].as_str().unwrap_or_default();
            log.ran(&script(&item["command"]), output, status == "failed");
        }
        _ => {}
    }
}

fn read_changes(changes: &Value, log: &mut Log) {
    for (file, _) in changes.as_object().into_iter().flatten() {
        log.changed(file);
    }
}

/// A command as it would be typed, from that or from a list of words.
fn script(command: &Value) -> String {
    let words = command.as_array().into_iter().flatten().chain([command]);
    match words
        .filter_map(Value::as_str)
        .collect::<Vec<_>>()
        .as_slice()
    {
        [_shell, "-c" | "-lc" | "-Command", script] => (*script).to_owned(),
        words => words.join(" "),
    }
}
