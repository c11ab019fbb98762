//! The words of a rule, and which of them are negated.

use std::cell::OnceCell;

use super::tables::{
    BEFORE_A_TOOL, CLAUSE_STARTS, DIRECTIVE_WORDS, NEGATIONS, REASON_OPENINGS, RIVALS, TARGETS,
    TOOLS_THAT_ARE_WORDS, TRAILING_NEGATIONS, VERB_PREFIXES,
};
use crate::text::terms;

/// A rule names its subject within this many words of a sentence's start, or of a word such as "never".
const SUBJECT_WORDS: usize = 12;
/// A longer sentence tells or explains, and mentions much in passing.
const LONGEST_PLAIN_SENTENCE: usize = 25;
/// In such a sentence, only this many words from a "never" or the like may name the subject.
const SUBJECT_WORDS_IN_LONG_SENTENCE: usize = 5;

pub(super) struct Wording {
    pub tokens: Vec<Token>,
    /// The stems of the words that may name its subject. Those of one compound are joined by hyphens.
    subject: OnceCell<String>,
}

/// A word, flag, path or piece of code, in lower case.
pub(super) struct Token {
    pub text: String,
    pub is_negated: bool,
    /// It was written in backticks or as a call, or has the punctuation of a name in code.
    pub is_code: bool,
    /// It is code that may be a path. The first word of a quoted command is not.
    pub may_be_path: bool,
    /// It stands where a rule names its subject. Later words give reasons and examples.
    may_be_subject: bool,
    opens_clause: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase().replace('’', "'");
        let spaced = spaced_out(&lower);
        let mut tokens: Vec<Token> = Vec::new();
        let mut clause_start = 0;
        let mut is_negated = false;
        let mut sentence_start = 0;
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
                    may_be_path: has_code_marks || written.matches('`').count() == 2,
                    may_be_subject: false,
                    opens_clause: tokens.len() == clause_start,
                });
            }
            if written.ends_with(['.', '!', '?']) {
                mark_subject(&mut tokens[sentence_start..]);
                sentence_start = tokens.len();
            }
            if written.ends_with([',', '.', ';', '!', '?', ':'])
                || matches!(written, "-" | "—" | "–")
            {
                is_negated = false;
                clause_start = tokens.len();
            }
        }
        mark_subject(&mut tokens[sentence_start..]);
        Self {
            tokens,
            subject: OnceCell::new(),
        }
    }

    /// The token that is exactly this name.
    pub fn token(&self, name: &str) -> Option<&Token> {
        self.tokens.iter().find(|token| token.text == name)
    }

    /// Whether a word or phrase, in any form, is part of its subject. A piece of a name such as `skip-push-hooks` is not.
    pub fn has(&self, phrase: &str) -> bool {
        let wanted = stems(&spaced_out(phrase));
        let subject = self.subject.get_or_init(|| self.subject_stems());
        let is_whole = |(at, _): (usize, &str)| {
            subject[at..].starts_with(' ') && subject[..at + wanted.len()].ends_with(' ')
        };
        wanted.len() > 2
            && subject
                .replace('-', " ")
                .match_indices(&wanted)
                .any(is_whole)
    }

    fn subject_stems(&self) -> String {
        let mut subject = " ".to_owned();
        for token in &self.tokens {
            let found = stems(&token.text);
            if !token.may_be_subject {
                subject.push('…');
            } else if is_compound(&token.text) {
                subject += &found.trim().replace(' ', "-");
            } else {
                subject += found.trim();
            }
            subject.push(' ');
        }
        subject
    }

    /// Whether its subject has exactly this name, in the singular or the plural.
    pub fn names(&self, name: &str) -> bool {
        let mut subject = self.tokens.iter().filter(|token| token.may_be_subject);
        subject.any(|token| token.text.trim_end_matches('s') == name.trim_end_matches('s'))
    }

    /// Whether it has one of these phrases, which are separated by `|`.
    pub fn has_any(&self, phrases: &str) -> bool {
        phrases.split('|').any(|phrase| self.has(phrase))
    }

    /// Whether the rule recommends a tool, or `None` if it does not name it.
    pub fn favours(&self, tool: &str) -> Option<bool> {
        let mentions = (0..self.tokens.len()).filter(|at| self.is_tool_at(*at, tool));
        mentions.map(|at| !self.tokens[at].is_negated).max()
    }

    /// "Use make" and "make test" name the tool, and "make sure" does not.
    fn is_tool_at(&self, at: usize, tool: &str) -> bool {
        let token = &self.tokens[at];
        let is_among = |at: Option<usize>, words: &[&str]| {
            let neighbour = at.and_then(|at| self.tokens.get(at));
            neighbour.is_some_and(|token| words.contains(&token.text.as_str()))
        };
        token.text == tool
            && (!TOOLS_THAT_ARE_WORDS.contains(&tool)
                || token.is_code
                || is_among(at.checked_sub(1), BEFORE_A_TOOL)
                || is_among(Some(at + 1), TARGETS))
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

    /// Whether some new text, in lower case, has a call or a name that the rule does not simply ask for.
    pub fn forbids_code_in(&self, added: &str) -> bool {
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

/// Marks the words of a sentence that may name what its rule is about.
fn mark_subject(sentence: &mut [Token]) {
    // The tables know few words of other scripts, and in Chinese each character is a token.
    let is_english = sentence.iter().all(|token| token.text.is_ascii());
    let is_long = sentence.len() > LONGEST_PLAIN_SENTENCE;
    let mut words_left = if is_long { 0 } else { SUBJECT_WORDS };
    for (place, token) in sentence.iter_mut().enumerate() {
        let word = token.text.as_str();
        let is_imperative = token.opens_clause && word == "use";
        if is_imperative || DIRECTIVE_WORDS.contains(&word) || NEGATIONS.contains(&word) {
            words_left = if is_long {
                SUBJECT_WORDS_IN_LONG_SENTENCE
            } else {
                SUBJECT_WORDS
            };
        } else if place > 2 && token.opens_clause && REASON_OPENINGS.contains(&word) {
            words_left = 0;
        }
        token.may_be_subject = words_left > 0 || !is_english;
        words_left = words_left.saturating_sub(1);
    }
    // In "merged migrations must stay", the subject comes first.
    for place in 1..sentence.len() {
        if matches!(sentence[place].text.as_str(), "must" | "never" | "always") {
            sentence[place - 1].may_be_subject = true;
        }
    }
}

/// Whether a word's parts form one name. Those of `force-push` and `commit/push` keep their own meanings.
fn is_compound(word: &str) -> bool {
    let is_plain = |part: &str| part.chars().all(char::is_alphabetic);
    match word.split_once(['-', '/']) {
        Some((first, second)) if is_plain(first) && is_plain(second) => {
            word.contains('-') && !VERB_PREFIXES.contains(&first)
        }
        _ => true,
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
