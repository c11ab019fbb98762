//! The files that an agent changed and the commands that it ran, as its host's transcript tells them.

use std::collections::HashMap;
use std::io::BufRead;
use std::path::Path;

use heirloom::clean_text as clean;
use heirloom::transcript::Allowed;
use heirloom_language::dialogue::shortened;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const KEPT_FILES: usize = 16;
const KEPT_COMMANDS: usize = 6;
const LINE_CHARACTERS: usize = 100;
const FAILED: &str = " (failed)";

/// Commands that only look around.
const LOOKING: &str = "ls|cat|head|tail|wc|grep|rg|find|fd|tree|pwd|cd|echo|printf|which|file|stat|du|nl|sort|uniq|\
    cut|awk|jq|diff|sleep|true|date|sed -n|git status|git diff|git log|git show|git grep|git blame|git ls-files|\
    git rev-parse|apply_patch";

/// What an agent did, the latest last. Secrets are masked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub(super) files: Vec<String>,
    pub(super) commands: Vec<String>,
}

impl Activity {
    /// From the lines of a Claude Code or Codex transcript. Files inside `folder` are named from there.
    pub fn read(transcript: impl BufRead, folder: &Path, allowed: Allowed) -> Self {
        let mut reader = Reader::new(folder);
        let rows = transcript
            .split(b'\n')
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_slice(&line).ok());
        rows.filter(|row| is_allowed(row, allowed))
            .for_each(|row| reader.take(&row));
        reader.activity
    }

    pub(crate) fn add(&mut self, later: &Self) {
        later
            .files
            .iter()
            .for_each(|file| put_last(&mut self.files, file.clone(), KEPT_FILES));
        later
            .commands
            .iter()
            .for_each(|command| put_last(&mut self.commands, command.clone(), KEPT_COMMANDS));
    }
}

fn is_allowed(row: &Value, allowed: Allowed) -> bool {
    let time = row["timestamp"].as_str().and_then(|time| time.parse().ok());
    allowed(row["cwd"].as_str().map(Path::new), time)
}

/// Only the last run of a command counts.
fn put_last(list: &mut Vec<String>, entry: String, kept: usize) {
    list.retain(|old| old.trim_end_matches(FAILED) != entry.trim_end_matches(FAILED));
    list.push(entry);
    list.drain(..list.len().saturating_sub(kept));
}

struct Reader<'a> {
    pub activity: Activity,
    folder: &'a Path,
    /// Claude Code's calls that await their results.
    calls: HashMap<String, Call>,
}

enum Call {
    Edit(String),
    Command(String),
}

impl<'a> Reader<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            activity: Activity::default(),
            folder,
            calls: HashMap::new(),
        }
    }

    pub fn take(&mut self, row: &Value) {
        for block in row["message"]["content"].as_array().into_iter().flatten() {
            self.take_claude_block(block, row);
        }
        if row["payload"]["type"] == "item_completed" {
            self.take_codex_item(&row["payload"]["item"]);
        }
    }

    fn take_claude_block(&mut self, block: &Value, row: &Value) {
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
            Some(Call::Edit(file)) if !has_failed => self.changed(&file),
            Some(Call::Command(command)) if row["toolDenialKind"].is_null() => {
                self.ran(&command, has_failed)
            }
            _ => {}
        }
    }

    fn take_codex_item(&mut self, item: &Value) {
        match (item["type"].as_str(), item["status"].as_str()) {
            (Some("FileChange"), Some("completed")) => {
                item["changes"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .for_each(|(file, _)| self.changed(file));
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
                self.ran(&command, status == "failed");
            }
            _ => {}
        }
    }

    fn changed(&mut self, file: &str) {
        let file = Path::new(file)
            .strip_prefix(self.folder)
            .map_or(file.into(), Path::to_string_lossy);
        put_last(
            &mut self.activity.files,
            shortened(&clean(&file), LINE_CHARACTERS),
            KEPT_FILES,
        );
    }

    fn ran(&mut self, command: &str, has_failed: bool) {
        let command = clean(command);
        let line = command.lines().next().unwrap_or_default();
        if !only_looks(line) {
            let entry = shortened(line, LINE_CHARACTERS) + if has_failed { FAILED } else { "" };
            put_last(&mut self.activity.commands, entry, KEPT_COMMANDS);
        }
    }
}

fn only_looks(line: &str) -> bool {
    let unquoted: String = line
        .split(['"', '\''])
        .step_by(2)
        .collect::<String>()
        .replace("2>&1", "");
    let is_looking = |part: &str| {
        let starts = |start| {
            part.strip_prefix(start)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        part.is_empty() || LOOKING.split('|').any(starts) && !part.contains(" > ")
    };
    unquoted
        .split(['|', '&', ';'])
        .map(str::trim)
        .all(is_looking)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_that_do_something_matter() {
        for looking in [
            "ls -la",
            "cd src && rg 'a|b' 2>&1 | head -5",
            "git status; git diff",
            "sed -n 1,9p a.rs",
            "",
        ] {
            assert!(only_looks(looking), "{looking}");
        }
        for doing in [
            "cd src && cargo test | tail",
            "git commit -m 'ls'",
            "sed -i s/a/b/ a",
            "lsof",
            "echo a > b",
        ] {
            assert!(!only_looks(doing), "{doing}");
        }
    }
}
