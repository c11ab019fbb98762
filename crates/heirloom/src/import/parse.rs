//! Parses one record, forgiving the departures from JSON that have only one meaning.

use serde_json::{Map, Value};

/// The object, or the offset and cause of what is wrong with it.
pub(super) fn parse(bytes: &[u8]) -> Result<Map<String, Value>, (usize, String)> {
    let not_utf8 = "the text is not valid UTF-8; save the file as UTF-8";
    let text = str::from_utf8(bytes).map_err(|error| (error.valid_up_to(), not_utf8.to_owned()))?;
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&without_slips(&without_lone_surrogates(text))))
        .map_err(|error| {
            let line_start: usize = text
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let message = error.to_string();
            let cause = message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause);
            (
                line_start + error.column().saturating_sub(1),
                format!("invalid JSON: {cause}"),
            )
        })
}

/// JavaScript writes half of a pair when it cuts a text inside an emoji. Such a half becomes U+FFFD.
fn without_lone_surrogates(text: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = text.to_owned();
    let mut at = 0;
    while let Some(offset) = text
        .as_bytes()
        .get(at..)
        .and_then(|rest| rest.iter().position(|&byte| byte == b'\\'))
    {
        at += offset;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => mended.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    mended
}

/// Drops commas before a closing bracket, and turns the NaN and Infinity that Python writes into null.
fn without_slips(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let (mut rest, mut in_string, mut is_escaped) = (text, false, false);
    while let Some(char) = rest.chars().next() {
        if !in_string
            && let Some(after) = ["NaN", "Infinity", "-Infinity"]
                .iter()
                .find_map(|word| rest.strip_prefix(word))
        {
            mended.push_str("null");
            rest = after;
            continue;
        }
        rest = &rest[char.len_utf8()..];
        if in_string || char != ',' || !rest.trim_ascii_start().starts_with(['}', ']']) {
            mended.push(char);
        }
        in_string ^= char == '"' && !is_escaped;
        is_escaped = char == '\\' && !is_escaped;
    }
    mended
}
