//! Parses JSON with `serde_json`, tolerating common errors that are unambiguous.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::{Map, Value};

use crate::encoding::NOT_UTF8;

/// The most memory that one record may take once it is parsed. Many tiny values take far more than their text.
const LARGEST_TREE_BYTES: usize = 256 << 20;
const OBJECT_BYTES: usize = 640;
const VALUE_BYTES: usize = 96;

/// A string is matched too, so that what is inside it is left alone.
static TOLERATED_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)"(?:[^"\\\r\n]|\\.)*"?|NaN|-?Infinity|,\s*[}\]]"#).expect("a valid pattern")
});
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\\ud[89ab]\w\w\\ud[c-f]\w\w|\\ud[89a-f]\w\w|\\.").expect("a valid pattern")
});

/// What is wrong with some JSON, and at which byte.
pub(super) struct SyntaxError {
    pub offset: usize,
    pub cause: String,
}

impl SyntaxError {
    pub fn new(offset: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { offset, cause }
    }

    pub fn from_serde(error: &serde_json::Error, json: &[u8]) -> Self {
        let lines = json.split_inclusive(|byte| *byte == b'\n');
        let earlier_lines = lines.take(error.line().saturating_sub(1));
        let offset = earlier_lines.map(<[u8]>::len).sum::<usize>() + error.column();
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        if cause.starts_with("control") && matches!(json.get(offset), Some(b'\n' | b'\r')) {
            let cause = r"the line ends inside a string: it is cut off, or a line break needs writing as \n";
            return Self::new(offset, cause);
        }
        let cause = match cause {
            "recursion limit exceeded" => "the record is nested too deeply; flatten it".to_owned(),
            _ if error.is_eof() => return Self::new(json.len(), "the record is cut off"),
            _ => format!("invalid JSON: {cause}"),
        };
        Self::new(offset.saturating_sub(1), cause)
    }
}

pub(super) fn parse_object(json: &[u8]) -> Result<Map<String, Value>, SyntaxError> {
    str::from_utf8(json).map_err(|error| SyntaxError::new(error.valid_up_to(), NOT_UTF8))?;
    if is_too_dense(json) {
        let limit = LARGEST_TREE_BYTES >> 20;
        let cause =
            format!("the record has so many values that it would take over {limit} MiB; split it");
        return Err(SyntaxError::new(0, cause));
    }
    serde_json::from_slice(json)
        .or_else(|_| serde_json::from_slice(&to_strict_json(&without_lone_surrogates(json))))
        .map_err(|error| SyntaxError::from_serde(&error, json))
}

/// Estimates the size of the parsed tree from the brackets and commas outside strings.
fn is_too_dense(json: &[u8]) -> bool {
    if json.len() * OBJECT_BYTES <= LARGEST_TREE_BYTES {
        return false;
    }
    let mut size = 0;
    let mut in_string = false;
    let mut bytes = json.iter();
    while size <= LARGEST_TREE_BYTES
        && let Some(byte) = bytes.next()
    {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b'{' if !in_string => size += OBJECT_BYTES,
            b'[' | b',' if !in_string => size += VALUE_BYTES,
            _ => {}
        }
    }
    size > LARGEST_TREE_BYTES
}

/// Blanks commas before a closing bracket, and turns the NaN and Infinity that Python writes into null.
pub(super) fn to_strict_json(json: &[u8]) -> Cow<'_, [u8]> {
    TOLERATED_SYNTAX.replace_all(json, |found: &Captures| match &found[0] {
        string @ [b'"', ..] => string.to_vec(),
        [b',', rest @ ..] => [b" ", rest].concat(),
        _ => b"null".to_vec(),
    })
}

/// JavaScript writes half of a surrogate pair when it cuts a text inside an emoji. Such a half becomes U+FFFD.
fn without_lone_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    ESCAPE.replace_all(json, |found: &Captures| match &found[0] {
        half if half.len() == br"\ud83d".len() => br"\ufffd".to_vec(),
        other => other.to_vec(),
    })
}
