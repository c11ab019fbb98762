//! Splits texts into a model's tokens.

use std::ops::Range;
use std::str::FromStr;

use serde_json::Value;
use tokenizers::{Tokenizer, TruncationParams};

/// No tokenizer needs more text than this for each token, so the rest of a huge text is never read.
const MAX_BYTES_PER_TOKEN: usize = 128;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Piece {
    pub id: u32,
    /// Empty for the model's markers.
    pub span: Range<usize>,
    pub known: bool,
}

/// The start of `text` that can matter to a model that reads `max_tokens`.
pub(super) fn readable_part(text: &str, max_tokens: usize) -> &str {
    &text[..text.floor_char_boundary(max_tokens * MAX_BYTES_PER_TOKEN)]
}

pub(super) fn damaged(error: impl std::fmt::Display) -> String {
    format!("tokenizer.json is damaged ({error}); replace it")
}

/// Any tokenizer that a `tokenizer.json` describes. It is slow to load.
pub(super) struct General {
    tokenizer: Tokenizer,
    unknown: Option<u32>,
}

impl General {
    pub fn new(json: &str, max_tokens: usize, unknown: Option<u32>) -> Result<Self, String> {
        let mut tokenizer = Tokenizer::from_str(json).map_err(damaged)?;
        let truncation = TruncationParams { max_length: max_tokens, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(damaged)?;
        // A text that spells out a marker, such as "[SEP]", stays text.
        tokenizer.set_encode_special_tokens(true);
        Ok(Self { tokenizer, unknown })
    }

    pub fn split(&self, text: &str) -> Result<Vec<Piece>, String> {
        let encoding = self.tokenizer.encode(text, true).map_err(|error| error.to_string())?;
        let pieces = encoding.get_ids().iter().zip(encoding.get_offsets());
        Ok(pieces.map(|(&id, &(start, end))| Piece { id, span: start..end, known: Some(id) != self.unknown }).collect())
    }
}

/// The token that stands for whatever the vocabulary lacks.
pub(super) fn unknown_id(json: &Value) -> Option<u32> {
    let model = &json["model"];
    let id = model["unk_id"].as_u64().or_else(|| model["vocab"][model["unk_token"].as_str()?].as_u64())?;
    id.try_into().ok()
}
