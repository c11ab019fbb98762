//! Splits texts into a model's tokens.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokenizers::{Encoding, TruncationParams};

use super::pack::{Pack, PackWriter};
use super::unigram::Unigram;
use super::wordpiece::WordPiece;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Piece {
    pub id: u32,
    /// Empty for special tokens.
    pub span: Range<usize>,
    pub known: bool,
}

impl Piece {
    pub fn all_of(encoding: &Encoding, unknown: Option<u32>) -> Vec<Self> {
        let pieces = encoding.get_ids().iter().zip(encoding.get_offsets());
        pieces
            .map(|(&id, &(start, end))| Self {
                id,
                span: start..end,
                known: Some(id) != unknown,
            })
            .collect()
    }
}

/// What a pack holds of a tokenizer.
#[derive(Serialize, Deserialize)]
pub(super) enum PackedTokenizer {
    WordPiece(WordPiece),
    Unigram(Unigram),
    /// Any other kind is parsed from its file by each process, which is slow.
    General {
        unknown: Option<u32>,
    },
}

impl PackedTokenizer {
    pub fn pack(json: &Value, writer: &mut PackWriter) -> Self {
        (WordPiece::pack(json, writer).map(Self::WordPiece))
            .or_else(|| Unigram::pack(json, writer).map(Self::Unigram))
            .unwrap_or(Self::General {
                unknown: unknown_id(json),
            })
    }

    pub fn load(
        self,
        pack: &Pack,
        max_tokens: usize,
        read_json: impl FnOnce() -> Result<String, String>,
    ) -> Result<Tokenizer, String> {
        let kind = match self {
            Self::WordPiece(model) => Kind::WordPiece(model),
            Self::Unigram(model) => Kind::Unigram {
                cutter: model.load_cutter(pack)?,
                model,
            },
            Self::General { unknown } => {
                let mut tokenizer =
                    tokenizers::Tokenizer::from_str(&read_json()?).map_err(damaged)?;
                let truncation = TruncationParams {
                    max_length: max_tokens,
                    ..TruncationParams::default()
                };
                tokenizer
                    .with_padding(None)
                    .with_truncation(Some(truncation))
                    .map_err(damaged)?;
                // Treat a literal special token in the text, such as "[SEP]", as ordinary text.
                tokenizer.set_encode_special_tokens(true);
                Kind::General { tokenizer, unknown }
            }
        };
        Ok(Tokenizer { kind, max_tokens })
    }
}

pub(super) struct Tokenizer {
    kind: Kind,
    max_tokens: usize,
}

enum Kind {
    WordPiece(WordPiece),
    Unigram {
        model: Unigram,
        cutter: tokenizers::Tokenizer,
    },
    General {
        tokenizer: tokenizers::Tokenizer,
        unknown: Option<u32>,
    },
}

impl Tokenizer {
    /// Tokenizes as much of `text` as fits, between the model's special tokens.
    pub fn split(&self, pack: &Pack, text: &str) -> tokenizers::Result<Vec<Piece>> {
        match &self.kind {
            Kind::WordPiece(model) => Ok(model.split(pack, text, self.max_tokens)),
            Kind::Unigram { model, cutter } => model.split(pack, cutter, text, self.max_tokens),
            Kind::General { tokenizer, unknown } => {
                Ok(Piece::all_of(&tokenizer.encode(text, true)?, *unknown))
            }
        }
    }
}

/// The ids of the special tokens.
#[derive(Serialize, Deserialize)]
pub(super) struct Markers {
    opening: u32,
    closing: u32,
    pub unknown: u32,
}

impl Markers {
    /// Returns `None` unless the tokenizer wraps a text in two special tokens and has no added words.
    pub fn of(json: &Value) -> Option<Self> {
        if json["added_tokens"]
            .as_array()?
            .iter()
            .any(|token| token["special"] != true)
        {
            return None;
        }
        let processor = &json["post_processor"];
        let [opening, closing] = match processor["single"].as_array().map(Vec::as_slice) {
            Some([opening, _text, closing]) => [opening, closing].map(|part| {
                &processor["special_tokens"]
                    [part["SpecialToken"]["id"].as_str().unwrap_or_default()]["ids"][0]
            }),
            _ => [&processor["cls"][1], &processor["sep"][1]],
        };
        Some(Self {
            opening: opening.as_u64()? as u32,
            closing: closing.as_u64()? as u32,
            unknown: unknown_id(json)?,
        })
    }

    pub fn enclose(&self, pieces: Vec<Piece>, max_tokens: usize) -> Vec<Piece> {
        let marker = |id| {
            [Piece {
                id,
                span: 0..0,
                known: true,
            }]
        };
        marker(self.opening)
            .into_iter()
            .chain(pieces.into_iter().take(max_tokens - 2))
            .chain(marker(self.closing))
            .collect()
    }
}

/// The token that stands for whatever the vocabulary lacks.
pub(super) fn unknown_id(json: &Value) -> Option<u32> {
    let model = &json["model"];
    let id = model["unk_id"]
        .as_u64()
        .or_else(|| model["vocab"][model["unk_token"].as_str()?].as_u64())?;
    id.try_into().ok()
}

pub(super) fn damaged(error: impl std::fmt::Display) -> String {
    format!("tokenizer.json is damaged ({error}); replace it")
}
