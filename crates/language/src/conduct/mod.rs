//! A user's rules for a coding agent: which tool calls one governs, and how it stands to a project's own instructions.
//!
//! No model is used, since this runs before every command and edit.

mod commands;
mod instructions;
mod paths;
mod tables;
#[cfg(test)]
mod tests;
mod wording;

pub use self::instructions::{Instructions, may_become_rule, say_the_same};
use self::wording::Wording;
use crate::dialogue::Words;

const LONGEST_RULE_WORDS: usize = 36;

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

/// Whether a statement's own words say that it holds in general, and not for the matter at hand.
pub fn is_general(statement: &str) -> bool {
    could_be_rule(statement) && Words::of(statement).has(tables::GENERALITY)
}

/// A question is no rule, and neither is a paragraph, which is a pasted review or an explanation.
pub fn could_be_rule(statement: &str) -> bool {
    let words = Words::of(statement);
    let is_question = statement.contains(['?', '？'])
        || words.starts_with("why|what|how|where|which|question|consider");
    !is_question && words.count() <= LONGEST_RULE_WORDS
}

/// Whether a statement names a flag, or one of the tools that have rivals.
pub fn names_a_tool(statement: &str) -> bool {
    let is_tool = |name: &str| {
        !tables::EVERYDAY_WORDS.contains(&name)
            && tables::RIVALS.iter().any(|group| group.contains(&name))
    };
    Wording::of(statement)
        .tokens
        .iter()
        .any(|token| token.text.starts_with("--") || is_tool(&token.text))
}
