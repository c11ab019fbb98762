//! The files that an agent changed and the commands that it ran, as its host's transcript tells them.

use std::io::BufRead;
use std::path::Path;

use heirloom::clean_text as clean;
use heirloom::transcript::Allowed;
use heirloom_language::dialogue::shortened;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::hosts::{claude_code, codex};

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
        let mut log = Log {
            activity: Self::default(),
            folder,
        };
        let mut claude_code = claude_code::Reader::default();
        let rows = transcript
            .split(b'\n')
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_slice(&line).ok());
        for row in rows.filter(|row| is_allowed(row, allowed)) {
            claude_code.read(&row, &mut log);
            codex::read(&row, &mut log);
        }
        log.activity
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

/// Takes what a host's reader finds.
pub(crate) struct Log<'a> {
    activity: Activity,
    folder: &'a Path,
}

impl Log<'_> {
    pub fn changed(&mut self, file: &str) {
        let file = Path::new(file)
            .strip_prefix(self.folder)
            .map_or(file.into(), Path::to_string_lossy);
        put_last(
            &mut self.activity.files,
            shortened(&clean(&file), LINE_CHARACTERS),
            KEPT_FILES,
        );
    }

    pub fn ran(&mut self, command: &str, has_failed: bool) {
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
