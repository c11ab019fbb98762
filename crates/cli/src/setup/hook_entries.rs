//! The `hooks` object, which has one shape in Claude Code's `settings.json` and in Codex's `hooks.json`.

use heirloom_agents::Host;
use serde_json::{Value, json};

use super::HookCommand;
use super::file::JsonEdit;
use super::json::JsonText;
use super::launch::is_ours;

pub const EVENTS: [&str; 6] = [
    "SessionStart",
    "UserPromptSubmit",
    "Stop",
    "SessionEnd",
    "SubagentStart",
    "PreToolUse",
];
/// The tools that run a command or write a file, in either host.
const GOVERNED_TOOLS: &str = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|apply_patch";
/// Codex allows no more at the end of a session.
const ENDING_TIMEOUT_SECONDS: u64 = 3;

/// One of our hooks, and where it is.
pub struct Entry {
    pub group: usize,
    pub index: usize,
    /// The program and its arguments.
    pub words: Vec<String>,
    hook: Value,
    is_alone: bool,
}

pub fn find(json: &JsonText, host: Host, event: &str) -> Vec<Entry> {
    let groups = json.get(&["hooks", event]).unwrap_or_default();
    let mut found = Vec::new();
    for (group, hooks) in groups
        .as_array()
        .into_iter()
        .flatten()
        .map(|group| &group["hooks"])
        .enumerate()
    {
        let hooks = hooks.as_array().map_or(&[][..], Vec::as_slice);
        for (index, hook) in hooks.iter().enumerate() {
            let words = hook["command"]
                .as_str()
                .and_then(shlex::split)
                .unwrap_or_default();
            if words
                .split_first()
                .is_some_and(|(program, rest)| is_ours(program, rest, &["hook", host.name()]))
            {
                found.push(Entry {
                    group,
                    index,
                    words,
                    hook: hook.clone(),
                    is_alone: hooks.len() == 1,
                });
            }
        }
    }
    found
}

/// Updates an existing hook in place, since Codex remembers approval by position.
pub fn install(edit: &mut JsonEdit, host: Host, hook_command: &HookCommand) -> Result<(), String> {
    let command = hook_command.launch.command_line(&["hook", host.name()]);
    for event in EVENTS {
        let timeout = if event == "SessionEnd" {
            ENDING_TIMEOUT_SECONDS
        } else {
            hook_command.timeout_seconds
        };
        let found = find(&edit.json, host, event);
        found
            .iter()
            .skip(1)
            .rev()
            .for_each(|extra| take_out(edit, event, extra));
        match found.first() {
            None => {
                let hook = json!({ "type": "command", "command": command, "timeout": timeout });
                let mut group = json!({ "hooks": [hook] });
                if event == "PreToolUse" {
                    group["matcher"] = GOVERNED_TOOLS.into();
                }
                edit.push(&["hooks", event], &group)?;
                edit.file
                    .changes
                    .push(format!("add the {event} hook: {command}"));
            }
            Some(entry) if entry.hook["command"] == command && entry.hook["timeout"] == timeout => {
            }
            Some(entry) => {
                let group = entry.group.to_string();
                let index = entry.index.to_string();
                for (key, value) in [("command", json!(command)), ("timeout", json!(timeout))] {
                    edit.set(&["hooks", event, &group, "hooks", &index, key], &value)?;
                }
                edit.file
                    .changes
                    .push(format!("change the {event} hook to: {command}"));
            }
        }
    }
    Ok(())
}

pub fn remove(edit: &mut JsonEdit, host: Host) {
    for event in EVENTS {
        find(&edit.json, host, event)
            .iter()
            .rev()
            .for_each(|entry| take_out(edit, event, entry));
    }
}

fn take_out(edit: &mut JsonEdit, event: &str, entry: &Entry) {
    let group = entry.group.to_string();
    let index = entry.index.to_string();
    let path = ["hooks", event, &group, "hooks", &index];
    edit.remove(if entry.is_alone { &path[..3] } else { &path });
    edit.file.changes.push(format!("remove the {event} hook"));
}
