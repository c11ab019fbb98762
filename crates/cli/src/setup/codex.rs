//! Codex: hooks in `hooks.json`, and the tool server with its permissions in `config.toml`.

use heirloom::Result;
use heirloom_agents::Host;
use heirloom_agents::hosts::codex::folder;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::file::SettingsFile;
use super::hook_entries::{self, EVENTS};
use super::launch::is_ours;
use super::{FOREIGN_SERVER, HookCommand, Inspection, Plan, SERVER, TRUSTED_TOOLS};

const HOST: Host = Host::Codex;
const SERVERS: &str = "mcp_servers";
const FINAL_NEWLINE: &str = "the final newline";
const TRUST: &str =
    "Codex skips hooks until you trust them: start it, type /hooks, and approve Heirloom's six";
const HOOKS_ARE_OFF: &str =
    "Codex runs no hooks while `[features]` in its config.toml turns them off; remove that setting";

fn files() -> Result<(SettingsFile, SettingsFile)> {
    Ok((
        SettingsFile::read(folder()?.join("hooks.json"))?,
        SettingsFile::read(folder()?.join("config.toml"))?,
    ))
}

pub fn install(hook_command: &HookCommand) -> Result<Plan> {
    let ((mut hooks, mut config), mut next) = (files()?, Vec::new());
    hooks.edit_json(|edit| hook_entries::install(edit, HOST, hook_command))?;
    let mut document = parse(&config)?;
    match server(&document) {
        Some(entry) if server_program(entry).is_none() => next.push(FOREIGN_SERVER.to_owned()),
        _ => add_server(&mut config, &mut document, hook_command)?,
    }
    next.extend(are_hooks_off(&document).then(|| HOOKS_ARE_OFF.to_owned()));
    if !hooks.changes.is_empty() || !is_trusted(&hooks, &document)? {
        next.push(format!("{TRUST}."));
    }
    Ok(Plan {
        files: vec![hooks, config],
        next,
    })
}

pub fn remove() -> Result<Plan> {
    let (mut hooks, mut config) = files()?;
    let mut document = parse(&config)?;
    for key in trust_keys(&hooks, &document)?.into_iter().flatten() {
        document["hooks"]["state"]
            .as_table_like_mut()
            .and_then(|state| state.remove(&key));
        config.changes.push(format!("remove the trust in {key}"));
    }
    if server(&document).and_then(server_program).is_some() {
        document[SERVERS]
            .as_table_like_mut()
            .and_then(|servers| servers.remove(SERVER));
        config
            .changes
            .push(format!("remove the MCP server `{SERVER}`"));
    }
    config.text = with_line_endings_of(&document, &config.text);
    if config.has_made(FINAL_NEWLINE) {
        config
            .text
            .truncate(config.text.trim_end_matches(['\r', '\n']).len());
    }
    hooks.edit_json(|edit| {
        hook_entries::remove(edit, HOST);
        Ok(())
    })?;
    // Handle last the file whose creation also created the folder, so that removal can delete the folder.
    Ok(Plan {
        files: vec![config, hooks],
        next: Vec::new(),
    })
}

pub fn inspect() -> Result<Inspection> {
    let (hooks, config) = files()?;
    let document = parse(&config)?;
    let obstacle = match (are_hooks_off(&document), is_trusted(&hooks, &document)?) {
        (true, _) => Some(HOOKS_ARE_OFF.to_owned()),
        (false, is_trusted) => (!is_trusted).then(|| TRUST.to_owned()),
    };
    Ok(Inspection {
        hooks,
        obstacle,
        server: server(&document).map(server_program),
    })
}

fn parse(config: &SettingsFile) -> Result<DocumentMut> {
    config.text.parse().map_err(|cause: toml_edit::TomlError| {
        // The parser's own message quotes the line, which may hold a key.
        let before = cause
            .span()
            .and_then(|span| config.text.get(..span.start))
            .unwrap_or_default();
        config.unusable(format_args!(
            "line {}: {}",
            before.split('\n').count(),
            cause.message()
        ))
    })
}

/// Serializes the document with the original file's line endings, which the parser does not preserve.
fn with_line_endings_of(document: &DocumentMut, old: &str) -> String {
    let is_crlf = old.contains('\n') && old.matches('\n').count() == old.matches("\r\n").count();
    let text = document.to_string();
    if is_crlf {
        text.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        text
    }
}

fn server(document: &DocumentMut) -> Option<&Item> {
    document.get(SERVERS)?.get(SERVER)
}

fn arguments(entry: &Item) -> Vec<String> {
    let listed = entry
        .get("args")
        .and_then(Item::as_array)
        .into_iter()
        .flatten();
    listed
        .filter_map(|argument| argument.as_str().map(str::to_owned))
        .collect()
}

/// The program of an entry that starts `heirloom mcp`.
fn server_program(entry: &Item) -> Option<String> {
    let program = entry.get("command")?.as_str()?;
    is_ours(program, &arguments(entry), &["mcp"]).then(|| program.to_owned())
}

fn add_server(
    config: &mut SettingsFile,
    document: &mut DocumentMut,
    hook_command: &HookCommand,
) -> Result<()> {
    let program = &hook_command.launch.program;
    let wanted = hook_command.launch.arguments(&["mcp"]);
    if server(document).is_some_and(|old| {
        server_program(old).as_ref() == Some(program) && arguments(old) == wanted
    }) {
        return Ok(());
    }
    let mut unnamed = Table::new();
    unnamed.set_implicit(true);
    let servers = document.entry(SERVERS).or_insert(Item::Table(unnamed));
    let new = if servers.is_table() {
        Item::Table(Table::new())
    } else {
        value(toml_edit::InlineTable::new())
    };
    let servers = servers
        .as_table_like_mut()
        .ok_or_else(|| config.unusable("`mcp_servers` is not a table"))?;
    let entry = servers.entry(SERVER).or_insert(new);
    entry["command"] = value(program);
    entry["args"] = value(Array::from_iter(wanted));
    if entry.get("tools").is_none() {
        for tool in TRUSTED_TOOLS {
            entry["tools"][tool]["approval_mode"] = value("approve");
        }
        config
            .changes
            .push(format!("allow the tools {}", TRUSTED_TOOLS.join(", ")));
    }
    config.changes.insert(
        0,
        format!(
            "set the MCP server `{SERVER}` to: {}",
            hook_command.launch.command_line(&["mcp"])
        ),
    );
    let text = with_line_endings_of(document, &config.text);
    if !config.text.is_empty() && !config.text.ends_with('\n') && text.ends_with('\n') {
        config.note_made(FINAL_NEWLINE);
    }
    config.text = text;
    Ok(())
}

fn are_hooks_off(document: &DocumentMut) -> bool {
    let feature = |name: &str| document.get("features")?.get(name)?.as_bool();
    feature("hooks").or_else(|| feature("codex_hooks")) == Some(false)
}

/// For each event, the key under which Codex has noted the user's decision on our hook, if it has.
fn trust_keys(hooks: &SettingsFile, document: &DocumentMut) -> Result<Vec<Option<String>>> {
    let json = hooks.json()?;
    let real = heirloom_agents::project::real_path(&hooks.path);
    let key = |event: &str| {
        let state = document.get("hooks")?.get("state")?;
        let entry = hook_entries::find(&json, HOST, event).into_iter().next()?;
        let position = format!("{}:{}:{}", snake_case(event), entry.group, entry.index);
        let keys = [&hooks.path, &real].map(|file| format!("{}:{position}", file.display()));
        keys.into_iter().find(|key| state.get(key).is_some())
    };
    Ok(EVENTS.into_iter().map(key).collect())
}

/// Whether the hooks were ever approved. Only Codex knows whether that was before their last change.
fn is_trusted(hooks: &SettingsFile, document: &DocumentMut) -> Result<bool> {
    let is_approved = |key: String| {
        let decision = &document["hooks"]["state"][&key];
        decision.get("trusted_hash").is_some()
            && decision.get("enabled").and_then(Item::as_bool) != Some(false)
    };
    Ok(trust_keys(hooks, document)?
        .into_iter()
        .all(|key| key.is_some_and(is_approved)))
}

fn snake_case(name: &str) -> String {
    let spell = |c: char| {
        if c.is_uppercase() {
            format!("_{}", c.to_ascii_lowercase())
        } else {
            c.to_string()
        }
    };
    name.chars()
        .map(spell)
        .collect::<String>()
        .trim_start_matches('_')
        .to_owned()
}
