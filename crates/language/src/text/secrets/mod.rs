//! Finds credentials in text and replaces them. One pass over the bytes, with nothing to set up.

mod named;
mod shapes;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

const MASK: &str = "[secret]";
/// A mask can bring a name and a value close enough to be seen together, so masked text is read again.
const MOST_PASSES: usize = 4;

/// The text with each credential replaced by `[secret]`. Masking twice equals masking once.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MOST_PASSES {
        let Some(masked) = mask_once(&text) else {
            break;
        };
        text = Cow::Owned(masked);
    }
    text
}

/// Masks every string, and the whole of a value whose key names a secret.
pub fn mask_json(value: &mut Value) {
    mask_under("", value);
}

fn mask_under(key: &str, value: &mut Value) {
    match value {
        Value::String(text) if named::is_secret_field(key, text) => *value = MASK.into(),
        Value::Number(number) if named::is_secret_field(key, &number.to_string()) => {
            *value = MASK.into()
        }
        Value::String(text) => {
            if let Cow::Owned(masked) = mask_secrets(text) {
                *text = masked;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mask_under(key, item)),
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(key, field)| mask_under(key, field)),
        _ => {}
    }
}

fn mask_once(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    let mut masked = String::new();
    let (mut copied, mut at) = (0, 0);
    while at < bytes.len() {
        let (found, next) = match bytes[at] {
            // The letter of an escape such as \n is no part of the word after it.
            b'\\' if matches!(bytes.get(at + 1), Some(b'n' | b'r' | b't')) => (None, at + 2),
            // The first bytes of the Chinese and Japanese names for a secret.
            0xE3..=0xE7 => (named::after_cjk_name(text, at), at + 3),
            byte if is_word_byte(byte) => {
                let word = at..run_end(text, at, is_word_byte);
                (
                    shapes::at_word(text, word.clone())
                        .or_else(|| named::after_name(text, word.clone())),
                    word.end,
                )
            }
            _ => (None, at + 1),
        };
        at = next;
        if let Some(Range { start, end }) = found {
            masked.push_str(&text[copied..start]);
            masked.push_str(MASK);
            (copied, at) = (end, end);
        }
    }
    (copied > 0).then(|| masked + &text[copied..])
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// Where the run of such bytes from `start` ends.
fn run_end(text: &str, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    start
        + text.as_bytes()[start..]
            .iter()
            .take_while(|&&byte| belongs(byte))
            .count()
}

/// At most so many bytes from `start`. Looking no further keeps the pass linear.
fn window(text: &str, start: usize, bytes: usize) -> &str {
    &text[start..text.floor_char_boundary(start + bytes)]
}

/// Whether a value only stands for a secret: a mask, a variable or a blank to fill in.
fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| {
        let is_in_case =
            |is_letter: fn(&u8) -> bool| name.bytes().all(|byte| is_letter(&byte) || byte == b'_');
        is_in_case(u8::is_ascii_uppercase) || is_in_case(u8::is_ascii_lowercase)
    };
    let starts = [
        MASK,
        "${",
        "$(",
        "{{",
        "%s",
        "%(",
        "your_",
        "your-",
        "YOUR_",
        "[REDACTED",
    ];
    starts.iter().any(|start| value.starts_with(start))
        || value.strip_prefix('$').is_some_and(is_variable)
        || [('<', '>'), ('{', '}'), ('%', '%')]
            .iter()
            .any(|ends| value.starts_with(ends.0) && value.ends_with(ends.1))
        || value
            .chars()
            .all(|char| matches!(char, '*' | 'x' | 'X' | '.' | '…' | '•' | '?' | '-' | ' '))
}
