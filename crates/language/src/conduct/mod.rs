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

use self::commands::Command;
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
    /// Parses it once, to be matched against many rules.
    pub fn parse(&self) -> ParsedCall {
        ParsedCall(match self {
            Self::Command(line) => Parsed::Commands(commands::parse(line)),
            Self::Edit { path, added } => Parsed::Edit {
                path: path.clone(),
                added: added.to_lowercase(),
            },
        })
    }
}

/// A tool call that is ready to be matched.
pub struct ParsedCall(Parsed);

enum Parsed {
    Commands(Vec<Command>),
    Edit { path: String, added: String },
}

impl ParsedCall {
    /// Whether a rule names this command, path or kind of file, or prescribes a rival of the tool.
    pub fn is_governed_by(&self, rule: &str) -> bool {
        let rule = Wording::of(rule);
        match &self.0 {
            Parsed::Commands(commands) => commands.iter().any(|it| it.is_governed_by(&rule)),
            Parsed::Edit { path, added } => {
                paths::governs(&rule, path)
                    || !paths::is_limited_to_a_path(&rule) && rule.forbids_code_in(added)
            }
        }
    }
}
