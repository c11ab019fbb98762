//! Matches a user's rules for a coding agent against tool calls and against the project's own instructions.
//!
//! No model is used, since this runs before every command and edit.

mod commands;
mod instructions;
mod paths;
mod shape;
mod tables;
#[cfg(test)]
mod tests;
mod wording;

pub use self::instructions::{Instructions, may_become_rule, say_the_same};
pub use self::shape::{holds_in_general, reads_as_rule};
use self::wording::Wording;

/// Something that an agent is about to do.
#[derive(Debug, Clone, PartialEq)]
pub enum ToolCall {
    /// It runs a line in a shell.
    Command(String),
    /// It writes to a file.
    Edit {
        /// From the project's folder, with forward slashes.
        path: String,
        /// The text that it adds, as far as that is known.
        added: String,
    },
}

impl ToolCall {
    /// Whether a rule names this command, path or kind of file, or prescribes a rival of the tool.
    pub fn is_governed_by(&self, rule: &str) -> bool {
        let rule = Wording::of(rule);
        match self {
            Self::Command(line) => commands::governs(&rule, line),
            Self::Edit { path, added } => {
                paths::governs(&rule, path) || rule.forbids_code_in(added)
            }
        }
    }
}
