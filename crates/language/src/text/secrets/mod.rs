//! Finds credentials in text and replaces them.
//!
//! The text is read word by word. A word may be a secret by its shape, or may introduce one: as a name, a command or
//! the scheme of a URL. Every search from a word looks a bounded distance ahead, so the time is linear in the text.
//! All tables are static, so nothing is built when a process starts.

mod assignments;
mod cards;
mod commands;
mod literals;
mod names;
mod nearby;
mod tables;
#[cfg(test)]
mod tests;
mod tokens;
mod urls;
mod values;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use names::NameKind;
use serde_json::Value;

const MASK: &str = "[secret]";
/// A mask can bring a name and a value close enough to be seen together, so masked text is read again.
const MAX_PASSES: usize = 6;

/// The text with each credential replaced by `[secret]`. Masking twice equals masking once.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_PASSES {
        let secrets = find_secrets(&text);
        if secrets.is_empty() {
            break;
        }
        text = Cow::Owned(replace(&text, &secrets));
    }
    text
}

/// Masks every string, and the whole of a value whose key names a secret.
pub fn mask_json(value: &mut Value) {
    mask_field(None, value);
}

fn mask_field(kind: Option<NameKind>, value: &mut Value) {
    let is_secret = |literal: &str| kind.is_some_and(|kind| values::is_secret(kind, literal));
    match value {
        Value::String(text) if is_secret(text) => *value = MASK.into(),
        Value::Number(number) if is_secret(&number.to_string()) => *value = MASK.into(),
        Value::String(text) => {
            if let Cow::Owned(masked) = mask_secrets(text) {
                *text = masked;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mask_field(kind, item)),
        Value::Object(fields) => {
            // As in {"name": "DB_PASSWORD", "value": "…"}.
            let label = fields.get("name").or_else(|| fields.get("key"));
            let labelled = label.and_then(Value::as_str).and_then(names::of_field);
            for (key, field) in fields {
                let kind = match key.as_str() {
                    "value" => labelled.or(kind),
                    _ => names::of_field(key),
                };
                mask_field(kind, field);
            }
        }
        _ => {}
    }
}

/// The end of each secret, by its start. They may overlap.
type Secrets = BTreeMap<usize, usize>;

fn find_secrets(text: &str) -> Secrets {
    let mut secrets = Secrets::new();
    let mut at = 0;
    while let Some(char) = text[at..].chars().next() {
        if let Some((_, &end)) = secrets.range(..=at).next_back()
            && end > at
        {
            at = end;
            continue;
        }
        let mut found = Vec::new();
        if let Some(length) = skipped_length(&text[at..]) {
            at += length;
        } else if is_word_char(char) {
            let word = at..run_end(text, at, is_word_char);
            at = word.end;
            found.extend(tokens::at_word(text, &word));
            found.extend(cards::at_word(text, &word));
            found.extend(urls::at_word(text, &word));
            found.extend(commands::at_word(text, &word));
            if let Some(name) = names::at_word(text, word.clone()) {
                found.extend(after_name(text, &name));
            } else {
                found.extend(assignments::random_in_variable(text, word));
            }
        } else if let Some(name) = names::in_unspaced_script(text, at) {
            at = name.span.end;
            found.extend(after_name(text, &name));
        } else {
            at += char.len_utf8();
        }
        for secret in found {
            if !secret.is_empty() && !text[secret.clone()].contains(MASK) {
                let end = secrets.entry(secret.start).or_default();
                *end = secret.end.max(*end);
            }
        }
    }
    secrets
}

fn after_name(text: &str, name: &names::SecretName) -> Vec<Range<usize>> {
    let column = tables::column(text, name);
    if !column.is_empty() {
        return column;
    }
    let secret = assignments::find(text, name)
        .or_else(|| nearby::after(text, name))
        .or_else(|| nearby::before(text, name));
    if !text[name.span.clone()].ends_with(['s', 'S']) {
        return secret.into_iter().collect();
    }
    std::iter::successors(secret, |last| {
        nearby::next_in_list(text, name.kind, last.end)
    })
    .collect()
}

/// The length of a mask, or of an escape whose letters are no part of the next word: `\n`, `%3D` or a colour code.
fn skipped_length(text: &str) -> Option<usize> {
    let is_hex = |digits: Range<usize>| {
        let digits = text.as_bytes().get(digits);
        digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
    };
    match text.as_bytes() {
        [b'\\', b'n' | b'r' | b't', ..] => Some(2),
        [b'\\', b'x', ..] if is_hex(2..4) => Some(4),
        [b'\\', b'u', ..] if is_hex(2..6) => Some(6),
        [b'%', b'0'..=b'7', ..] if is_hex(1..3) => Some(3),
        [b'[', ..] if text.starts_with(MASK) => Some(MASK.len()),
        [b'[', ..] => {
            let code = window(text, 0, 24);
            let end = run_end(code, 1, |char| char.is_ascii_digit() || char == ';');
            (end > 1 && code[end..].starts_with(['m', 'K'])).then_some(end + 1)
        }
        _ => None,
    }
}

fn replace(text: &str, secrets: &Secrets) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for (&start, &end) in secrets {
        if start >= copied {
            masked.push_str(&text[copied..start]);
            masked.push_str(MASK);
        }
        copied = copied.max(end);
    }
    masked + &text[copied..]
}

/// Whether the character's script joins words, or their endings, without spaces: Thai, Chinese, Japanese and Korean.
fn is_unspaced(char: char) -> bool {
    matches!(char, '\u{E00}'..='\u{EFF}' | '\u{2E80}'..='\u{D7FF}' | '\u{F900}'..='\u{FFEF}')
}

fn is_word_char(char: char) -> bool {
    match char {
        '_' | '-' => true,
        _ if char.is_ascii() => char.is_ascii_alphanumeric(),
        // Combining accents, and the viramas of Devanagari and Bengali.
        '\u{300}'..='\u{36F}' | '\u{94D}' | '\u{9CD}' => true,
        _ => !is_unspaced(char) && char.is_alphanumeric(),
    }
}

/// The end of the run of matching characters that begins at `start`.
fn run_end(text: &str, start: usize, belongs: impl Fn(char) -> bool) -> usize {
    let length = text[start..].find(|char| !belongs(char));
    length.map_or(text.len(), |length| start + length)
}

/// The run of matching characters that a text starts with.
fn leading_run(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..run_end(text, 0, belongs)]
}

fn skip_blanks(text: &str, start: usize) -> usize {
    let near = window(text, start, 80);
    start + run_end(near, 0, |char| matches!(char, ' ' | '\t' | '\u{A0}'))
}

/// At most `bytes` bytes from `start`.
fn window(text: &str, start: usize, bytes: usize) -> &str {
    &text[start..text.floor_char_boundary(start + bytes)]
}

/// At most `bytes` bytes before `end`, on the same line.
fn line_before(text: &str, end: usize, bytes: usize) -> &str {
    let near = &text[text.ceil_char_boundary(end.saturating_sub(bytes))..end];
    near.rsplit('\n').next().unwrap_or(near)
}

/// At most `bytes` bytes from `start`, on the same line.
fn line_after(text: &str, start: usize, bytes: usize) -> &str {
    let near = window(text, start, bytes);
    near.split(['\r', '\n']).next().unwrap_or(near)
}

/// Whether the table has the word, in any ASCII case.
fn is_listed(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}
