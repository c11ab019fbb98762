//! OpenClaw: the plugin's files in `extensions`, and its slot and permission in `openclaw.json`.

use std::path::{Path, PathBuf};

use heirloom::Result;
use heirloom_agents::files;
use heirloom_agents::hosts::openclaw::{LAUNCH, plugin_folder, settings_files, state_folder};
use serde_json::{Value, json};

use super::file::{JsonEdit, SettingsFile};
use super::launch::Launch;
use super::{HostSetup, Plan, Report, fetch_model, past_chats, unshared_settings};
use crate::arguments::Global;
use crate::commands::doctor::{Check, Health, check};
use crate::output::Output;
use crate::settings::Settings;

const ID: &str = "heirloom";
const SLOT: [&str; 3] = ["plugins", "slots", "memory"];
const ALLOWED: [&str; 2] = ["plugins", "allow"];
const SWITCHES: [(&[&str], bool); 3] = [
    (&["plugins", "entries", ID, "enabled"], true),
    // Without it, OpenClaw loads the plugin and silently calls none of its hooks.
    (
        &["plugins", "entries", ID, "hooks", "allowConversationAccess"],
        true,
    ),
    // With it, OpenClaw's own memory stays loaded, and keeps `memory_search` and `memory_get` for itself.
    (
        &["plugins", "entries", ID, "config", "dreaming", "enabled"],
        false,
    ),
];
macro_rules! plugin_files {
    ($($folder:literal $name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../integrations/openclaw/", $folder, $name)))),+]
    };
}

const PLUGIN: &[(&str, &str)] = plugin_files![
    "" "openclaw.plugin.json",
    "dist/" "commands.js",
    "dist/" "hooks.js",
    "dist/" "index.js",
    "dist/" "settings.js",
    "dist/" "client.js",
    "dist/" "tools.js",
];

pub(super) fn run(setup: &HostSetup, global: &Global, output: Output) -> Result<Report> {
    if setup.remove {
        return setup.apply_plan(remove()?, SettingsFile::save_removed);
    }
    let settings = Settings::load(global)?;
    let plan = install(&Launch::new(global, &settings)?, settings.space())?;
    let mut report = setup.apply_plan(plan, SettingsFile::save_installed)?;
    report.privacy = vec![
        "Each agent, direct chat and group has a memory of its own. A group never reads a direct chat's.".into(),
        format!("Your own chats also use space `{}`, which your other agents read.", settings.space()),
        "To count a messenger account as yours, list it in the plugin's setting `links.owner`.".into(),
        "To keep things out, use <private> tags, an incognito chat or `heirloom pause`.".into(),
    ];
    report.next.extend(unshared_settings(global));
    if !setup.dry_run {
        report.next.extend(fetch_model(&settings)?);
    }
    let databases = if setup.no_import {
        Vec::new()
    } else {
        databases()?
    };
    if databases.is_empty() {
        return Ok(report);
    }
    if setup.is_import_wanted(
        "Import OpenClaw's past chats, each into its audience's memory?",
        output,
    ) {
        report.imported = Some(past_chats::import_openclaw(&databases, &settings, output)?);
    } else {
        report.next.push(
            "To remember past chats, once accounts are linked: heirloom setup openclaw --import"
                .into(),
        );
    }
    Ok(report)
}

/// The database of each agent, which contains its transcripts.
fn databases() -> Result<Vec<PathBuf>> {
    let agents = files::listed(&state_folder()?.join("agents"));
    Ok(agents
        .iter()
        .map(|agent| agent.join("agent/openclaw-agent.sqlite"))
        .filter(|file| file.is_file())
        .collect())
}

/// For `doctor`. There is nothing to say unless the plugin is installed.
pub(super) fn checks() -> Vec<Check> {
    let links = links().unwrap_or_else(|error| vec![(Health::Warning, error.to_string())]);
    links
        .into_iter()
        .map(|(health, detail)| check("openclaw", health, detail))
        .collect()
}

fn links() -> Result<Vec<(Health, String)>> {
    let (folder, config) = places()?;
    let Some(program) = SettingsFile::read(folder.join(LAUNCH))?
        .json()?
        .get(&["command", "0"])
    else {
        return Ok(Vec::new());
    };
    let mut links = Vec::new();
    let again = "run `heirloom setup openclaw`";
    if !program
        .as_str()
        .is_some_and(|program| Path::new(program).is_file())
    {
        links.push((
            Health::Failed,
            format!("its plugin needs {program}, which is missing; {again}"),
        ));
    }
    if PLUGIN.iter().any(|(name, text)| {
        std::fs::read_to_string(folder.join(name)).ok().as_deref() != Some(*text)
    }) {
        links.push((
            Health::Warning,
            format!("its plugin is from another version; {again}"),
        ));
    }
    if is_editable(&config) {
        let json = config.json()?;
        let unset = wanted().filter(|(path, value)| json.get(path).as_ref() != Some(value));
        links.extend(unset.map(|(path, value)| {
            (
                Health::Failed,
                format!("{} is not {value}; {again}", path.join(".")),
            )
        }));
        links.extend(
            conflicting_settings(&config)?
                .into_iter()
                .map(|obstacle| (Health::Failed, obstacle)),
        );
    }
    if links.is_empty() {
        links.push((
            Health::Ok,
            "its plugin is installed; `openclaw heirloom status` tries it".into(),
        ));
    }
    Ok(links)
}

/// The values that OpenClaw's settings need.
fn wanted() -> impl Iterator<Item = (&'static [&'static str], Value)> {
    let slot: &'static [&'static str] = &SLOT;
    SWITCHES
        .into_iter()
        .map(|(path, value)| (path, json!(value)))
        .chain([(slot, json!(ID))])
}

/// The plugin's folder, and OpenClaw's settings.
fn places() -> Result<(PathBuf, SettingsFile)> {
    Ok((plugin_folder()?, SettingsFile::read(settings_files()?.0)?))
}

/// OpenClaw also reads JSON5 and `$include`, which only its own command can edit.
fn is_editable(config: &SettingsFile) -> bool {
    config.json().is_ok_and(|json| {
        json.get(&["$include"])
            .or(json.get(&["plugins", "$include"]))
            .is_none()
    })
}

fn earlier_slot(folder: &Path) -> Result<Option<Value>> {
    let launch = SettingsFile::read(folder.join(LAUNCH))?;
    Ok(launch
        .json()
        .ok()
        .and_then(|json| json.get(&["earlierSlot"]))
        .filter(Value::is_string))
}

fn install(launch: &Launch, personal: &str) -> Result<Plan> {
    let ((folder, mut config), mut next) = (places()?, Vec::new());
    let slot = config.json().ok().and_then(|json| json.get(&SLOT));
    let earlier = if slot == Some(ID.into()) {
        earlier_slot(&folder)?
    } else {
        slot
    };
    if is_editable(&config) {
        config.edit_json(enable)?;
        next.extend(conflicting_settings(&config)?);
    } else {
        next.push(format!(
            "{} is not plain JSON, so it was left as it is. Run:",
            config.path.display()
        ));
        next.extend(wanted().map(|(path, value)| {
            format!(
                "  openclaw config set {} {}",
                path.join("."),
                value.to_string().trim_matches('"')
            )
        }));
        next.push(format!(
            "If it has a list `plugins.allow`, add \"{ID}\" to that."
        ));
    }
    next.push("Start OpenClaw again: openclaw gateway restart".into());

    let command: Vec<String> = [launch.program.clone()]
        .into_iter()
        .chain(launch.arguments(&[]))
        .collect();
    let package = json!({
        "name": ID, "version": env!("CARGO_PKG_VERSION"), "type": "module", "openclaw": { "extensions": ["./index.js"] },
    });
    let generated = [
        ("package.json", format!("{package:#}\n")),
        (
            LAUNCH,
            format!(
                "{:#}\n",
                json!({ "command": command, "user": personal, "earlierSlot": earlier })
            ),
        ),
    ];
    let mut files = Vec::new();
    for (name, text) in PLUGIN
        .iter()
        .map(|(name, text)| (*name, (*text).to_owned()))
        .chain(generated)
    {
        files.push(replaced(
            &folder,
            name,
            text,
            "write this file of the plugin",
        )?);
    }
    // Last, since OpenClaw refuses settings that name a plugin which is not there.
    files.push(config);
    Ok(Plan { files, next })
}

fn remove() -> Result<Plan> {
    let ((folder, mut config), mut next) = (places()?, Vec::new());
    if !is_editable(&config) {
        // Keep the files until the user has run these commands, since OpenClaw would not start without them.
        next.push(format!(
            "{} is not plain JSON. Run: openclaw plugins uninstall {ID}",
            config.path.display()
        ));
        return Ok(Plan {
            files: Vec::new(),
            next,
        });
    }
    let earlier = earlier_slot(&folder)?;
    config.edit_json(|edit| disable(edit, earlier))?;
    let mut files = vec![config];
    // Remove last the file that created the folder, so that the folder is removed with it.
    for name in [LAUNCH, "package.json"]
        .into_iter()
        .chain(PLUGIN.iter().rev().map(|(name, _)| *name))
    {
        files.push(replaced(
            &folder,
            name,
            String::new(),
            "remove this file of the plugin",
        )?);
    }
    Ok(Plan { files, next })
}

fn replaced(folder: &Path, name: &str, text: String, change: &str) -> Result<SettingsFile> {
    let mut file = SettingsFile::read(folder.join(name))?;
    if file.text != text {
        file.text = text;
        file.changes.push(change.to_owned());
    }
    Ok(file)
}

fn enable(edit: &mut JsonEdit) -> Result<(), String> {
    for (path, value) in wanted() {
        let old = edit.json.get(path);
        if old.as_ref() != Some(&value) {
            edit.set(path, &value)?;
            let was = old
                .map(|old| format!(", which was {old}"))
                .unwrap_or_default();
            edit.file
                .changes
                .push(format!("set {} to {value}{was}", path.join(".")));
        }
    }
    // An empty list allows every plugin, and adding to it would shut out the others.
    if allowed(edit).is_some_and(|ids| !ids.is_empty() && !ids.contains(&json!(ID))) {
        edit.push(&ALLOWED, &json!(ID))?;
        edit.file.changes.push(format!("add {ID} to plugins.allow"));
    }
    Ok(())
}

/// Keeps the plugin's own settings, in case it is installed again.
fn disable(edit: &mut JsonEdit, earlier_slot: Option<Value>) -> Result<(), String> {
    // Keep the entry if it is the only one, since an empty list allows every plugin.
    let position = allowed(edit)
        .filter(|ids| ids.len() > 1)
        .and_then(|ids| ids.iter().position(|id| id == ID));
    if let Some(position) = position {
        edit.remove(&[ALLOWED[0], ALLOWED[1], &position.to_string()]);
        edit.file
            .changes
            .push(format!("take {ID} out of plugins.allow"));
    }
    if edit.json.get(&SLOT) == Some(ID.into()) {
        match earlier_slot {
            Some(earlier) => edit.set(&SLOT, &earlier)?,
            None => edit.remove(&SLOT),
        }
        edit.file.changes.push("give the memory slot back".into());
    }
    for (path, _) in SWITCHES.into_iter().rev() {
        if edit.json.get(path).is_some() {
            edit.remove(path);
            edit.file.changes.push(format!("remove {}", path.join(".")));
        }
    }
    Ok(())
}

fn allowed(edit: &JsonEdit) -> Option<Vec<Value>> {
    edit.json.get(&ALLOWED)?.as_array().cloned()
}

/// Choices of the user's that keep the plugin from working.
fn conflicting_settings(config: &SettingsFile) -> Result<Vec<String>> {
    let json = config.json()?;
    let switches: [&[&str]; 2] = [
        &["plugins", "enabled"],
        &["plugins", "entries", ID, "hooks", "allowPromptInjection"],
    ];
    let off = switches
        .into_iter()
        .filter(|path| json.get(path) == Some(false.into()));
    let mut lines: Vec<String> = off
        .map(|path| format!("Nothing is recalled while {} is false.", path.join(".")))
        .collect();
    if json
        .get(&["plugins", "deny"])
        .is_some_and(|ids| ids.as_array().is_some_and(|ids| ids.contains(&json!(ID))))
    {
        lines.push(format!("Take {ID} out of plugins.deny."));
    }
    Ok(lines)
}
