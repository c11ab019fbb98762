//! What an agent did, as its host's transcript tells it.

use std::io::BufRead;
use std::path::Path;

use heirloom::clean_text;
use heirloom::transcript::Allowed;
use heirloom_language::dialogue::shortened;
use heirloom_language::text::PrivateWords;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::commands;
use crate::hosts::{claude_code, codex};

const KEPT_FILES: usize = 12;
const KEPT_COMMANDS: usize = 3;
const KEPT_COMMITS: usize = 4;
const KEPT_FAILURES: usize = 4;
const KEPT_TASKS: usize = 30;
/// The first edits after an error are the likeliest to be its fix.
const FILES_OF_A_FIX: usize = 2;
const LINE_CHARACTERS: usize = 100;
const ERROR_CHARACTERS: usize = 160;
const FAILED: &str = " (failed)";

/// What an agent did, the latest last. Secrets are masked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    pub(crate) title: Option<String>,
    pub(super) branch: Option<String>,
    pub(super) files: Vec<String>,
    pub(super) commands: Vec<String>,
    pub(super) commits: Vec<String>,
    pub(super) failures: Vec<Failure>,
    pub(super) tasks: Vec<Task>,
    /// The checks that passed, which may settle the failures of earlier turns.
    passed: Vec<String>,
    /// The agent wrote its whole list of tasks anew.
    has_new_plan: bool,
}

/// A build, a linter or tests that failed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Failure {
    pub check: String,
    pub error: String,
    /// The first files that were changed after it.
    pub files: Vec<String>,
    pub is_fixed: bool,
}

/// A step of the agent's own plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Task {
    id: String,
    pub text: String,
    pub is_done: bool,
}

impl Activity {
    /// Drops every entry that has one of the words.
    pub(crate) fn strip_echoes(&mut self, private: &PrivateWords) {
        self.title.take_if(|title| private.occur_in(title));
        self.branch.take_if(|branch| private.occur_in(branch));
        for lines in [
            &mut self.files,
            &mut self.commands,
            &mut self.commits,
            &mut self.passed,
        ] {
            lines.retain(|line| !private.occur_in(line));
        }
        self.failures.retain(|failure| {
            !private.occur_in(&failure.check) && !private.occur_in(&failure.error)
        });
        for failure in &mut self.failures {
            failure.files.retain(|file| !private.occur_in(file));
        }
        self.tasks.retain(|task| !private.occur_in(&task.text));
    }

    /// From the lines of a Claude Code or Codex transcript. Files inside `folder` are named from there.
    pub fn read(transcript: impl BufRead, folder: &Path, allowed: Allowed) -> Self {
        let mut log = Log {
            activity: Self::default(),
            folder,
        };
        let mut claude_code = claude_code::ActivityParser::default();
        let mut codex = codex::ActivityParser::default();
        for line in transcript.split(b'\n').map_while(Result::ok) {
            let Ok(row) = serde_json::from_slice::<Value>(&line) else {
                continue;
            };
            let time = row["timestamp"].as_str().and_then(|time| time.parse().ok());
            if allowed(row["cwd"].as_str().map(Path::new), time) {
                claude_code.read(&row, &mut log);
                codex.read(&row, &mut log);
            }
        }
        log.activity
    }

    pub(super) fn add(&mut self, later: &Self) {
        self.title = later.title.clone().or(self.title.take());
        self.branch = later.branch.clone().or(self.branch.take());
        later.files.iter().for_each(|file| self.add_file(file));
        later.passed.iter().for_each(|check| self.settle(check));
        later
            .failures
            .iter()
            .for_each(|failure| self.add_failure(failure));
        for command in &later.commands {
            put_last(&mut self.commands, command, KEPT_COMMANDS);
        }
        for commit in &later.commits {
            self.add_commit(commit);
        }
        if later.has_new_plan {
            self.tasks.clear();
        }
        later.tasks.iter().for_each(|task| self.add_task(task));
    }

    /// A commit with the subject of an earlier one has amended or rebased it.
    fn add_commit(&mut self, commit: &str) {
        if let Some((_hash, subject)) = commit.split_once(' ') {
            self.commits
                .retain(|old| old.split_once(' ').is_none_or(|(_, old)| old != subject));
        }
        put_last(&mut self.commits, commit, KEPT_COMMITS);
    }

    fn add_file(&mut self, file: &str) {
        put_last(&mut self.files, file, KEPT_FILES);
        for failure in &mut self.failures {
            let is_new = failure.files.iter().all(|known| known != file);
            if !failure.is_fixed && is_new && failure.files.len() < FILES_OF_A_FIX {
                failure.files.push(file.to_owned());
            }
        }
    }

    fn add_failure(&mut self, failure: &Failure) {
        self.failures.retain(|old| {
            old.error != failure.error && (old.is_fixed || old.check != failure.check)
        });
        self.failures.push(failure.clone());
        self.failures
            .drain(..self.failures.len().saturating_sub(KEPT_FAILURES));
    }

    /// Handles a check that passed. A failure that went away without any edit is dropped, since it teaches nothing.
    fn settle(&mut self, check: &str) {
        for failure in &mut self.failures {
            failure.is_fixed |= failure.check == check;
        }
        self.failures
            .retain(|failure| !failure.is_fixed || !failure.files.is_empty());
    }

    /// An update names only the task's id.
    fn add_task(&mut self, task: &Task) {
        match self.tasks.iter_mut().find(|known| known.id == task.id) {
            Some(known) if task.text.is_empty() => known.is_done = task.is_done,
            Some(known) => *known = task.clone(),
            None => self.tasks.push(task.clone()),
        }
        self.tasks
            .drain(..self.tasks.len().saturating_sub(KEPT_TASKS));
    }
}

/// Only the last run of a command counts.
fn put_last(list: &mut Vec<String>, entry: &str, kept: usize) {
    list.retain(|old| old.trim_end_matches(FAILED) != entry.trim_end_matches(FAILED));
    list.push(entry.to_owned());
    list.drain(..list.len().saturating_sub(kept));
}

/// Collects what a host's parser finds.
pub(crate) struct Log<'a> {
    activity: Activity,
    folder: &'a Path,
}

impl Log<'_> {
    pub fn titled(&mut self, title: &str) {
        self.activity.title = Some(self.line(title, LINE_CHARACTERS));
    }

    pub fn on_branch(&mut self, branch: &str) {
        if !matches!(branch, "" | "HEAD" | "detached")
            && self.activity.branch.as_deref() != Some(branch)
        {
            self.activity.branch = Some(self.line(branch, LINE_CHARACTERS));
        }
    }

    pub fn changed(&mut self, file: &str) {
        if !claude_code::is_own_file(file) {
            let file = self.line(file, LINE_CHARACTERS);
            self.activity.add_file(&file);
        }
    }

    pub fn ran(&mut self, command: &str, output: &str, mut has_failed: bool) {
        // Ignore commits in a repository that the same command creates, since it is a scratch one.
        if command.contains("git") && !command.contains("git init") {
            for [branch, hash, subject] in commands::commits_in(output) {
                self.on_branch(branch);
                self.committed(&format!("{hash} {subject}"));
            }
        }
        if command.contains("r create")
            && let Some(url) = commands::pull_request_in(output)
        {
            self.committed(url);
        }
        // Mask before truncating, since half a secret would not be recognized.
        let command = clean_text(command);
        let line = command.lines().next().unwrap_or_default();
        if let Some(check) = commands::check_name(line) {
            // A pipe hides the exit status.
            let may_have_failed = has_failed || line.contains('|');
            let is_gits = |error: &&str| {
                line.contains("git ")
                    && (error.starts_with("error: ") || error.starts_with("fatal: "))
            };
            let error =
                commands::error_in(output).filter(|error| may_have_failed && !is_gits(error));
            has_failed |= error.is_some();
            if let Some(error) = error {
                let error = self.line(error, ERROR_CHARACTERS);
                self.activity.add_failure(&Failure {
                    check,
                    error,
                    files: Vec::new(),
                    is_fixed: false,
                });
            } else if !has_failed {
                self.activity.settle(&check);
                put_last(&mut self.activity.passed, &check, KEPT_TASKS);
            }
        }
        let line = self.line(line, usize::MAX);
        let line = commands::without_filters(&line);
        if commands::main_part(line).is_some() {
            let entry = self.line(line, LINE_CHARACTERS) + if has_failed { FAILED } else { "" };
            put_last(&mut self.activity.commands, &entry, KEPT_COMMANDS);
        }
    }

    /// Takes the agent's whole list of steps, in which `key` names each one's text.
    pub fn planned(&mut self, steps: &Value, key: &str) {
        self.activity.tasks.clear();
        self.activity.has_new_plan = true;
        for (number, step) in steps.as_array().into_iter().flatten().enumerate() {
            let text = step[key].as_str().unwrap_or_default();
            self.task(&format!("step {number}"), text, &step["status"]);
        }
    }

    pub fn task(&mut self, id: &str, text: &str, status: &Value) {
        let task = Task {
            id: id.to_owned(),
            text: self.line(text, LINE_CHARACTERS),
            is_done: matches!(status.as_str(), Some("completed" | "deleted")),
        };
        self.activity.add_task(&task);
    }

    fn committed(&mut self, commit: &str) {
        let commit = self.line(commit, LINE_CHARACTERS);
        self.activity.add_commit(&commit);
    }

    /// Masked, short, and with paths from the project's folder.
    fn line(&self, text: &str, characters: usize) -> String {
        let mut text = clean_text(text);
        if self.folder.parent().is_some() {
            let folder = self.folder.display();
            text = text
                .replace(&format!("git -C {folder} "), "git ")
                .replace(&format!("cd {folder} && "), "")
                .replace(&format!("{folder}/"), "");
        }
        shortened(&text, characters)
    }
}
