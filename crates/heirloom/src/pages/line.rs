//! The two kinds of line that carry a Heirloom comment: entries, which are facts, and quotes, which are read-only.

use std::fmt;
use std::ops::Range;

use crate::Id;

/// The first digits of a memory's id, which name it in every copy of a notebook.
pub(crate) type LineKey = String;

const KEY_DIGITS: usize = 12;
const CHECK_DIGITS: usize = 4;
const QUOTE_KINDS: [&str; 4] = ["said", "past", "link", "summary"];

pub(crate) fn key_of(id: Id) -> LineKey {
    id.to_string().replace('-', "")[..KEY_DIGITS].to_owned()
}

/// The id for a fact that is known only by its key.
pub(crate) fn id_of(key: &str) -> Option<Id> {
    format!("{key}80008000000000000000").parse().ok()
}

fn is_key(word: &str) -> bool {
    word.len() == KEY_DIGITS
        && word
            .bytes()
            .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// A line's text, without Markdown escaping.
pub(crate) fn plain(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut plain = String::new();
    for char in line.chars() {
        if matches!(char, '<' | '[') {
            plain.truncate(plain.trim_end_matches('\\').len());
        }
        plain.push(char);
    }
    plain
}

/// Text as one line in which no tag, comment or image takes effect.
pub(crate) fn escaped(text: &str) -> String {
    plain(text).replace('<', "\\<").replace("![", "!\\[")
}

/// The indent, the bullet and the space after it.
pub(crate) fn bullet(line: &str) -> Option<&str> {
    let start = line.trim_start();
    let unnumbered = start.trim_start_matches(|char: char| char.is_ascii_digit());
    let rest = match start.len() - unnumbered.len() {
        0 => start.strip_prefix(['-', '*', '+', '•', '–', '—', '·'])?,
        1..=3 => unnumbered.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    rest.starts_with(char::is_whitespace)
        .then(|| &line[..line.len() - rest.trim_start().len()])
}

/// Finds the last HTML comment that has one of Heirloom's fields, and returns its words.
fn comment(text: &str, is_ours: impl Fn(&str) -> bool) -> Option<(Range<usize>, Vec<String>)> {
    text.rmatch_indices("<!--")
        .filter(|(start, _)| !text[..*start].ends_with('\\'))
        .find_map(|(start, _)| {
            let (inside, _) = text[start + 4..].split_once("-->")?;
            let spaced = inside.split_whitespace().collect::<Vec<_>>().join(" ");
            let words: Vec<String> = spaced
                .replace("hits: ", "hits:")
                .split_whitespace()
                .map(str::to_owned)
                .collect();
            words
                .iter()
                .any(|word| is_ours(word))
                .then(|| (start..start + inside.len() + 7, words))
        })
}

fn without(text: &str, part: Range<usize>) -> String {
    (text[..part.start].trim_end().to_owned() + &text[part.end..])
        .trim_end()
        .to_owned()
}

/// A line that is a fact, or is to become one.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    bullet: String,
    body: String,
    words: Vec<String>,
    /// The original line, kept until the entry is modified.
    untouched: Option<String>,
}

impl Entry {
    pub fn new(text: &str) -> Self {
        Self {
            bullet: "- ".into(),
            body: escaped(text),
            words: Vec::new(),
            untouched: None,
        }
    }

    pub fn read(line: &str) -> Self {
        let bullet = bullet(line).unwrap_or_default();
        let rest = &line[bullet.len()..];
        let is_ours =
            |word: &str| word.starts_with("hits:") || word.strip_prefix("id:").is_some_and(is_key);
        let (part, words) = comment(rest, is_ours).unwrap_or((rest.len()..rest.len(), Vec::new()));
        Self {
            bullet: bullet.into(),
            body: without(rest, part),
            words,
            untouched: Some(line.into()),
        }
    }

    pub fn text(&self) -> String {
        plain(&self.body)
    }

    pub fn key(&self) -> Option<&str> {
        self.get("id").filter(|key| is_key(key))
    }

    pub fn hits(&self) -> u32 {
        self.get("hits")
            .and_then(|hits| hits.parse().ok())
            .unwrap_or(0)
    }

    pub fn emotion(&self) -> Option<&str> {
        self.words
            .iter()
            .map(String::as_str)
            .find(|word| !word.contains(':'))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.words
            .iter()
            .find_map(|word| word.strip_prefix(name)?.strip_prefix(':'))
    }

    pub fn set(&mut self, name: &str, value: impl fmt::Display) {
        let word = format!("{name}:{value}");
        match self
            .words
            .iter()
            .position(|old| old.split_once(':').is_some_and(|(old, _)| old == name))
        {
            Some(at) if self.words[at] == word => return,
            Some(at) => self.words[at] = word,
            None if name == "hits" => self.words.insert(0, word),
            None => self.words.push(word),
        }
        self.untouched = None;
    }

    /// Adds the emotion directly after the hits, as Engram does.
    pub fn add_emotion(&mut self, emotion: &str) {
        self.words
            .insert(self.words.len().min(1), emotion.to_owned());
        self.untouched = None;
    }

    /// Clears the comment's fields when the line comes to stand for a different fact.
    pub fn unlink(&mut self) {
        self.words.retain(|word| {
            !["id:", "was:", "at:", "by:"]
                .iter()
                .any(|name| word.starts_with(name))
        });
        self.untouched = None;
    }

    /// A line that moves is no longer under the one that it was nested in.
    pub fn unindent(&mut self) {
        if self.bullet.is_empty() || self.bullet.starts_with(char::is_whitespace) {
            self.bullet = "- ".into();
            self.untouched = None;
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.untouched {
            Some(line) => out.write_str(line),
            None => {
                let comment = self.words.join(" ");
                let rest = format!("{} <!-- {comment} -->", self.body);
                // Without a bullet before it, a text such as "42." would be read as one.
                let needs_bullet = self.bullet.is_empty() && bullet(&rest).is_some();
                let bullet = if needs_bullet { "- " } else { &self.bullet };
                write!(out, "{bullet}{rest}")
            }
        }
    }
}

/// A line of the diary, or of a page's history, links or summary. Nothing is learned from it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Quote {
    pub kind: &'static str,
    pub key: LineKey,
    /// False once a user has edited its text.
    pub is_ours: bool,
    pub line: String,
}

impl Quote {
    pub fn new(kind: &'static str, key: &str, markdown: &str) -> Self {
        let line = format!("{markdown} <!-- {kind}:{key}:{} -->", check(markdown));
        Self {
            kind,
            key: key.into(),
            is_ours: true,
            line,
        }
    }

    pub fn read(line: &str) -> Option<Self> {
        let parts = |word: &str| {
            let (kind, rest) = word.split_once(':')?;
            let (key, check) = rest.split_once(':').filter(|(key, _)| is_key(key))?;
            let kind = QUOTE_KINDS.into_iter().find(|known| *known == kind)?;
            Some((kind, key.to_owned(), check.to_owned()))
        };
        let (part, words) = comment(line, |word| parts(word).is_some())?;
        let (kind, key, written) = words.iter().find_map(|word| parts(word))?;
        Some(Self {
            kind,
            key,
            is_ours: check(&without(line, part)) == written,
            line: line.into(),
        })
    }

    pub fn name(&self) -> String {
        format!("{}:{}", self.kind, self.key)
    }
}

fn check(markdown: &str) -> String {
    let words = plain(&markdown[bullet(markdown).map_or(0, str::len)..]);
    key_of(Id::derive(&[&words]))[..CHECK_DIGITS].to_owned()
}
