//! The words of a rule, and which of them are negated.

use super::tables::{CLAUSE_STARTS, NEGATIONS, RIVALS, TRAILING_NEGATIONS};
use crate::text::terms;

pub(super) struct Wording {
    pub tokens: Vec<Token>,
    /// The stem of each word, with a space around each.
    stems: String,
}

/// A word, flag, path or piece of code, in lower case.
pub(super) struct Token {
    pub text: String,
    pub is_negated: bool,
    /// It was written in backticks or as a call, or has the punctuation of a name in code.
    pub is_code: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase().replace('’', "'");
        let spaced = spaced_out(&lower);
        let mut tokens: Vec<Token> = Vec::new();
        let mut clause_start = 0;
        let mut is_negated = false;
        for written in spaced.split_whitespace() {
            let text = written
                .trim_end_matches(|char: char| !char.is_alphanumeric() && !"/*+#_".contains(char))
                .trim_start_matches(|char: char| {
                    !char.is_alphanumeric() && !"-./*@_~".contains(char)
                })
                .trim_matches('*');
            let is_shell_flag = written.starts_with('-') && !text.is_empty();
            if CLAUSE_STARTS.contains(&text) {
                is_negated = false;
                clause_start = tokens.len();
            }
            if TRAILING_NEGATIONS.contains(&text) && !is_negated {
                tokens[clause_start..]
                    .iter_mut()
                    .for_each(|token| token.is_negated = true);
            }
            let after = tokens.last().map_or("", |token| token.text.as_str());
            match (after, text) {
                ("instead", "of")
                | ("rather", "than")
                | ("moved" | "switched" | "migrated" | "away", "from" | "off") => is_negated = true,
                // "Don't forget to" asks for a thing, and "never X without Y" asks for Y.
                (_, "forget" | "without" | "unless") if is_negated => is_negated = false,
                (_, "to")
                    if tokens
                        .iter()
                        .rev()
                        .take(3)
                        .any(|token| token.text == "from") =>
                {
                    is_negated = false
                }
                _ => is_negated |= NEGATIONS.contains(&text),
            }
            let has_code_marks = text.contains(['/', '_', '(', ':'])
                || text.contains('.') && !matches!(text, "e.g" | "i.e");
            if !text.is_empty() {
                tokens.push(Token {
                    text: text.to_owned(),
                    is_negated,
                    is_code: has_code_marks
                        || is_shell_flag
                        || written.contains('`')
                        || written.contains("()"),
                });
            }
            if written.ends_with([',', '.', ';', '!', '?', ':'])
                || matches!(written, "-" | "—" | "–")
            {
                is_negated = false;
                clause_start = tokens.len();
            }
        }
        Self {
            tokens,
            stems: stems(&spaced),
        }
    }

    /// The token that is exactly this name.
    pub fn token(&self, name: &str) -> Option<&Token> {
        self.tokens.iter().find(|token| token.text == name)
    }

    /// Whether it has a word or phrase, in any form.
    pub fn has(&self, phrase: &str) -> bool {
        let wanted = stems(&spaced_out(phrase));
        wanted.len() > 2 && self.stems.contains(&wanted)
    }

    /// Whether it has one of these phrases, which are separated by `|`.
    pub fn has_any(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.has(phrase))
    }

    /// Whether the rule recommends a tool, or `None` if it does not name it.
    pub fn favours(&self, tool: &str) -> Option<bool> {
        let mut mentions = self
            .tokens
            .iter()
            .filter(|token| token.text == tool)
            .peekable();
        mentions.peek()?;
        Some(mentions.any(|token| !token.is_negated))
    }

    /// The alternatives to this tool that the rule names, each with whether it is recommended.
    pub fn rivals_of<'a>(
        &'a self,
        tool: &'a str,
    ) -> impl Iterator<Item = (&'static str, bool)> + 'a {
        let groups = RIVALS.iter().filter(move |group| group.contains(&tool));
        let others = groups
            .flat_map(|group| group.iter().copied())
            .filter(move |other| *other != tool);
        others.filter_map(|other| Some((other, self.favours(other)?)))
    }

    /// Whether some new text has a call or a name that the rule does not simply ask for.
    pub fn forbids_code_in(&self, added: &str) -> bool {
        let added = added.to_lowercase();
        self.tokens.iter().any(|token| {
            let name = token.text.split('(').next().unwrap_or_default();
            let is_whole = |(at, _): (usize, &str)| {
                !added[..at].ends_with(char::is_alphanumeric)
                    && !added[at + name.len()..].starts_with(char::is_alphanumeric)
            };
            token.is_code
                && token.is_negated
                && name.len() > 3
                && added.match_indices(name).any(is_whole)
        })
    }
}

/// Chinese and Japanese put no space between words, nor around a Latin name.
fn spaced_out(text: &str) -> String {
    let mut spaced = String::new();
    for char in text.chars() {
        match char {
            '，' | '。' | '；' | '、' => spaced.push_str(", "),
            '\u{2e80}'.. => spaced.extend([' ', char, ' ']),
            _ => spaced.push(char),
        }
    }
    spaced
}

/// The stems of a text's words, with a space around each. Stop words stay, since "a test" says more than "test".
pub(super) fn stems(text: &str) -> String {
    let mut stems = " ".to_owned();
    let words = text.split(|char: char| !char.is_alphanumeric() && char != '\'');
    for word in words.filter(|word| !word.is_empty()) {
        let found = terms(word);
        if found.is_empty() {
            stems += word;
            stems.push(' ');
        }
        for term in found {
            stems += &term.text;
            stems.push(' ');
        }
    }
    stems
}
