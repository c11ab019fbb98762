//! Claude Code: hooks and permissions in `settings.json`, and the tool server in `.claude.json`.

use heirloom::Result;
use heirloom_agents::Host;
use heirloom_agents::hosts::claude_code::folder;
use serde_json::{Value, json};

use super::file::{JsonEdit, SettingsFile};
use super::launch::is_ours;
use super::{FOREIGN_SERVER, HookCommand, Inspection, Plan, SERVER, TRUSTED_TOOLS, hook_entries};
use crate::settings::variable;

const HOST: Host = Host::ClaudeCode;
const ALLOWED: [&str; 2] = ["permissions", "allow"];
const ENTRY: [&str; 2] = ["mcpServers", SERVER];
const HOOKS_ARE_OFF: &str =
    "Claude Code runs no hooks while its settings have `disableAllHooks`; remove that setting";

fn files() -> Result<(SettingsFile, SettingsFile)> {
    let folder = folder()?;
    let state = match variable("CLAUDE_CONFIG_DIR") {
        Some(_) => folder.join(".claude.json"),
        None => folder.with_file_name(".claude.json"),
    };
    Ok((
        SettingsFile::read(folder.join("settings.json"))?,
        SettingsFile::read(state)?,
    ))
}

pub fn install(hook_command: &HookCommand) -> Result<Plan> {
    let ((mut settings, mut state), mut next) = (files()?, Vec::new());
    settings.edit_json(|edit| {
        hook_entries::install(edit, HOST, hook_command)?;
        allow_tools(edit)
    })?;
    match state.json()?.get(&ENTRY) {
        Some(entry) if server_program(&entry).is_none() => next.push(FOREIGN_SERVER.to_owned()),
        entry => state.edit_json(|edit| add_server(edit, entry, hook_command))?,
    }
    next.extend(are_hooks_off(&settings)?.then(|| HOOKS_ARE_OFF.to_owned()));
    next.push("Start Claude Code again.".into());
    Ok(Plan {
        files: vec![settings, state],
        next,
    })
}

pub fn remove() -> Result<Plan> {
    let (mut settings, mut state) = files()?;
    settings.edit_json(|edit| {
        hook_entries::remove(edit, HOST);
        disallow_tools(edit);
        Ok(())
    })?;
    state.edit_json(|edit| {
        if edit
            .json
            .get(&ENTRY)
            .as_ref()
            .and_then(server_program)
            .is_some()
        {
            edit.remove(&ENTRY);
            edit.file
                .changes
                .push(format!("remove the MCP server `{SERVER}`"));
        }
        Ok(())
    })?;
    Ok(Plan {
        files: vec![settings, state],
        next: Vec::new(),
    })
}

pub fn inspect() -> Result<Inspection> {
    let (settings, state) = files()?;
    let server = state.json().ok().and_then(|json| json.get(&ENTRY));
    Ok(Inspection {
        obstacle: are_hooks_off(&settings)?.then(|| HOOKS_ARE_OFF.to_owned()),
        server: server.map(|entry| server_program(&entry)),
        hooks: settings,
    })
}

fn are_hooks_off(settings: &SettingsFile) -> Result<bool> {
    Ok(settings.json()?.get(&["disableAllHooks"]) == Some(true.into()))
}

/// The program of an entry that starts `heirloom mcp`.
fn server_program(entry: &Value) -> Option<String> {
    let arguments: Vec<String> = serde_json::from_value(entry["args"].clone()).ok()?;
    entry["command"]
        .as_str()
        .filter(|program| is_ours(program, &arguments, &["mcp"]))
        .map(str::to_owned)
}

fn add_server(
    edit: &mut JsonEdit,
    old: Option<Value>,
    hook_command: &HookCommand,
) -> Result<(), String> {
    let program = json!(hook_command.launch.program);
    let arguments = json!(hook_command.launch.arguments(&["mcp"]));
    match old {
        Some(old) if old["command"] == program && old["args"] == arguments => return Ok(()),
        Some(_) => {
            edit.set(&[ENTRY[0], SERVER, "command"], &program)?;
            edit.set(&[ENTRY[0], SERVER, "args"], &arguments)?;
        }
        None => edit.set(
            &ENTRY,
            &json!({ "type": "stdio", "command": program, "args": arguments }),
        )?,
    }
    edit.file.changes.push(format!(
        "set the MCP server `{SERVER}` to: {}",
        hook_command.launch.command_line(&["mcp"])
    ));
    Ok(())
}

fn rules() -> impl Iterator<Item = String> {
    TRUSTED_TOOLS
        .into_iter()
        .map(|tool| format!("mcp__{SERVER}__{tool}"))
}

fn position_of(edit: &JsonEdit, rule: &str) -> Option<usize> {
    edit.json
        .get(&ALLOWED)?
        .as_array()?
        .iter()
        .rposition(|allowed| allowed == rule)
}

fn allow_tools(edit: &mut JsonEdit) -> Result<(), String> {
    for rule in rules() {
        if position_of(edit, &rule).is_none() {
            edit.push(&ALLOWED, &json!(rule))?;
            edit.file.note_made(&rule);
            edit.file.changes.push(format!("allow the tool {rule}"));
        }
    }
    Ok(())
}

fn disallow_tools(edit: &mut JsonEdit) {
    let had_hooks = !edit.file.changes.is_empty();
    for rule in rules() {
        let is_ours = edit.file.has_made(&rule) || had_hooks && edit.file.may_remove(&rule);
        if is_ours && let Some(position) = position_of(edit, &rule) {
            edit.remove(&[ALLOWED[0], ALLOWED[1], &position.to_string()]);
            edit.file
                .changes
                .push(format!("stop allowing the tool {rule}"));
        }
    }
}
