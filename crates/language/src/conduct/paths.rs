//! Whether a rule governs a file.

use super::tables::{EVERYDAY_NAMES, FILE_KINDS, FOLDER_WORDS};
use super::wording::{Token, Wording};

const PROSE: &str = ".md|.rst|.adoc|license|notice";
/// An agent's own instructions are neither code nor documentation, so a rule covers them only by name.
const AGENTS_FILES: &str = "claude.md|claude.local.md|agents.md|.claude|.codex";

pub(super) fn governs(rule: &Wording, path: &str) -> bool {
    let path = path.trim_start_matches("./").to_lowercase();
    // A rule about a folder's code does not cover the documentation in that folder.
    let is_prose = PROSE.split('|').any(|pattern| matches(pattern, &path));
    let is_of_kind = |(patterns, phrases): &(&str, &str)| {
        (!is_prose || patterns.contains(".md"))
            && patterns.split('|').any(|pattern| matches(pattern, &path))
            && rule.has_any(phrases)
    };
    let mut spelled = rule.tokens.iter().filter(|token| token.may_be_path);
    if spelled.any(|token| matches(&token.text, &path)) {
        return true;
    }
    let is_for_agents = AGENTS_FILES
        .split('|')
        .any(|pattern| matches(pattern, &path));
    !is_for_agents && (names_a_part(rule, &path, is_prose) || FILE_KINDS.iter().any(is_of_kind))
}

/// Whether the rule holds in a place that it spells out, as in "no println! in src/engine".
pub(super) fn is_limited_to_a_path(rule: &Wording) -> bool {
    let is_place = |pair: &[Token]| {
        matches!(pair[0].text.as_str(), "in" | "under" | "inside") && pair[1].text.contains('/')
    };
    // In "no SQL except in src/store", the place is where the rule does not hold.
    let has_exception = ["except", "only", "outside", "but", "unless"]
        .iter()
        .any(|word| rule.token(word).is_some());
    !has_exception && rule.tokens.windows(2).any(is_place)
}

/// Whether the rule spells out the path and speaks against it, as in "never read .env".
pub(super) fn is_forbidden(rule: &Wording, path: &str) -> bool {
    let forbids_reading = rule.has_any("read|open|print|cat|look|show|dump");
    forbids_reading
        && rule
            .tokens
            .iter()
            .any(|token| token.is_code && token.is_negated && matches(&token.text, path))
}

/// A pattern is an ending such as `.sql`, or whole parts of a path, in which `*` stands for anything.
fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    if pattern.trim_matches(['*', '/', '.']).len() < 2 && !pattern.starts_with('.')
        || pattern.len() < 2
    {
        return false;
    }
    let pattern = if pattern.starts_with('.') {
        format!("{pattern}/")
    } else {
        format!("/{pattern}/")
    };
    let path = format!("/{path}/");
    let mut rest = path.as_str();
    pattern
        .replace("**/", "*")
        .split('*')
        .all(|piece| match rest.find(piece) {
            Some(at) => {
                rest = &rest[at + piece.len()..];
                true
            }
            None => false,
        })
}

/// Whether the rule has the name of the file or of one of its folders.
fn names_a_part(rule: &Wording, path: &str, is_prose: bool) -> bool {
    let parts: Vec<&str> = path.split('/').collect();
    parts.iter().enumerate().any(|(depth, part)| {
        let name = part
            .trim_start_matches('.')
            .split('.')
            .next()
            .unwrap_or_default();
        let is_called_folder = || {
            FOLDER_WORDS
                .iter()
                .any(|word| rule.has(&format!("{name} {word}")))
        };
        // The folders further up often have the project's name, which any rule may use.
        let is_plain = EVERYDAY_NAMES.contains(&name)
            || name.len() < 3
            || is_prose && depth + 1 < parts.len()
            || depth + 2 < parts.len();
        rule.names(name) && (!is_plain || depth + 1 < parts.len() && is_called_folder())
    })
}
