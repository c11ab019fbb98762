//! What is particular to each agent host: its folders and the formats of its records.

pub mod claude_code;
pub mod codex;
pub mod openclaw;

use std::path::{Path, PathBuf};

use heirloom::Result;

use crate::files;

/// How many levels of folders are searched for transcripts. Codex files them by year, month and day.
const DEEPEST: usize = 6;

/// A coding agent that calls hooks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Host {
    ClaudeCode,
    Codex,
}

impl Host {
    pub const ALL: [Self; 2] = [Self::ClaudeCode, Self::Codex];

    /// In commands, and as the `agent` of memories.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.name() == name)
    }

    /// The command that takes up one of its conversations again. There is none for an id that a shell would misread.
    pub fn resume_command(self, thread: &str) -> Option<String> {
        let is_plain = thread.starts_with(char::is_alphanumeric)
            && thread
                .chars()
                .all(|char| char.is_ascii_alphanumeric() || "-_".contains(char));
        is_plain.then(|| match self {
            Self::ClaudeCode => format!("claude --resume {thread}"),
            Self::Codex => format!("codex resume {thread}"),
        })
    }

    /// The files that it would put before its model in a folder of the project at `root`. Some may be missing.
    pub fn instruction_files(self, folder: &Path, root: &Path) -> Vec<PathBuf> {
        match self {
            Self::ClaudeCode => claude_code::instruction_files(folder, root),
            Self::Codex => codex::instruction_files(folder),
        }
    }

    /// The folders in which it keeps its transcripts.
    pub fn transcript_folders(self) -> Result<Vec<PathBuf>> {
        match self {
            Self::ClaudeCode => claude_code::transcripts(),
            Self::Codex => codex::transcripts(),
        }
    }
}

/// The transcripts below these folders, but for subagents', which hold nothing that the user said or heard.
pub fn transcripts_in(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut level = folders.to_vec();
    let mut found = Vec::new();
    for _ in 0..DEEPEST {
        let entries = level
            .iter()
            .flat_map(|folder| files::listed(folder))
            .filter(|path| !path.ends_with("subagents"));
        let (folders, files): (Vec<_>, Vec<_>) = entries.partition(|path| path.is_dir());
        found.extend(files.into_iter().filter(|file| {
            file.to_string_lossy()
                .trim_end_matches(".zst")
                .ends_with(".jsonl")
        }));
        level = folders;
    }
    found
}
