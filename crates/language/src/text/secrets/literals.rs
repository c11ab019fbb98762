//! Where a value starts and ends.

use std::ops::Range;

use super::{is_unspaced, line_after, run_end, window};

/// How many bytes of an unquoted value are examined.
const EXAMINED_BYTES: usize = 256;
const MAX_QUOTED_BYTES: usize = 1024;

#[rustfmt::skip]
const QUOTES: &[(&str, &str)] = &[
    ("\"\"\"", "\"\"\""), ("'''", "'''"), ("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("„", "“"),
    ("‘", "’"), ("«", "»"), ("「", "」"), ("**", "**"), ("&quot;", "&quot;"), ("<![CDATA[", "]]>"),
];

/// A value in the text.
pub(super) struct Literal<'a> {
    /// The value without its quotes. A long unquoted value is cut short.
    pub text: &'a str,
    pub start: usize,
    /// Where the text after it, and after any closing quote, starts.
    pub next: usize,
    pub is_quoted: bool,
}

impl Literal<'_> {
    /// The whole value, however long.
    pub fn span(&self, text: &str) -> Range<usize> {
        let end = self.start + self.text.len();
        if self.is_quoted || self.text.len() < EXAMINED_BYTES - 8 {
            return self.start..end;
        }
        self.start..run_end(text, end, is_bare_char)
    }
}

pub(super) fn at(text: &str, start: usize) -> Literal<'_> {
    quoted(text, start).unwrap_or_else(|| bare(text, start))
}

/// What stands between quotes that open at `start` and close on the same line.
pub(super) fn quoted(text: &str, start: usize) -> Option<Literal<'_>> {
    let start = match text.as_bytes()[start..] {
        // The prefix of a string in Python, Rust, C# or SQL.
        [b'b' | b'f' | b'r' | b'u' | b'@' | b'N', b'"' | b'\'', ..] => start + 1,
        _ => start,
    };
    if text.as_bytes().get(start)?.is_ascii_alphanumeric() {
        return None;
    }
    let (open, close) = QUOTES
        .iter()
        .find(|(open, _)| text[start..].starts_with(open))?;
    let start = start + open.len();
    let line = line_after(text, start, MAX_QUOTED_BYTES);
    let (length, _) = line
        .match_indices(close)
        .find(|(at, _)| !line[..*at].ends_with('\\'))?;
    Some(Literal {
        text: &line[..length],
        start,
        next: start + length + close.len(),
        is_quoted: true,
    })
}

/// The characters up to the next space, without the punctuation of the sentence or the code around them.
pub(super) fn bare(text: &str, start: usize) -> Literal<'_> {
    // A quote that does not close on this line.
    let start = start + usize::from(text[start..].starts_with(['"', '\'']));
    let head = window(text, start, EXAMINED_BYTES);
    let mut end = run_end(head, 0, is_bare_char);
    if head[..end].chars().all(char::is_alphabetic) && end > 0 && head[end..].starts_with("'s") {
        end = run_end(head, end + 1, is_bare_char);
    }
    let run = &head[..end];
    let is_encoded = ["%3D", "%3d"]
        .iter()
        .any(|operator| text[..start].ends_with(operator));
    let end = if is_encoded { run.find("%26") } else { None };
    let run = &run[..end.or_else(|| next_field(run)).unwrap_or(run.len())];
    let value = trim_punctuation(run);
    Literal {
        text: value,
        start,
        next: start + value.len(),
        is_quoted: false,
    }
}

fn is_bare_char(char: char) -> bool {
    match char {
        '"' | '\'' | '`' | '\\' => false,
        _ if char.is_ascii() => char.is_ascii_graphic(),
        _ => matches!(char, '£' | '€' | '§') || char.is_alphanumeric() && !is_unspaced(char),
    }
}

/// Where the next field of a query or a connection string starts, or a closing tag.
fn next_field(run: &str) -> Option<usize> {
    let mut separators = run.match_indices(['&', ';', ',', '<']);
    let found = separators.find(|&(at, separator)| {
        let rest = &run[at + 1..];
        if separator == "<" {
            return rest.starts_with('/');
        }
        let name_end = run_end(rest, 0, |char| {
            char.is_ascii_alphabetic() || matches!(char, '_' | '-')
        });
        name_end > 0 && rest[name_end..].starts_with('=')
            || separator == ";" && name_end > 3 && name_end == rest.len()
    });
    found.map(|(at, _)| at)
}

/// Removes trailing punctuation. A closing bracket stays if the value has its opening bracket.
fn trim_punctuation(mut run: &str) -> &str {
    loop {
        let opener = match run.chars().next_back() {
            Some('.' | ',' | ';' | ':' | '?') => None,
            Some(')') => Some('('),
            Some(']') => Some('['),
            Some('}') => Some('{'),
            Some('>') => Some('<'),
            _ => return run,
        };
        if opener.is_some_and(|opener| run.contains(opener)) {
            return run;
        }
        run = &run[..run.len() - 1];
    }
}
