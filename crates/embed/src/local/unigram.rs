//! SentencePiece's unigram model on a mapped vocabulary. Multilingual models use it, with a quarter million words.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokenizers::{Normalizer, OffsetType, PreTokenizedString, PreTokenizer, Token, Tokenizer};

use super::pack::{Array, Pack, PackWriter};
use super::tokenizer::{Markers, Piece, damaged};
use super::vocabulary::Vocabulary;

/// How much less likely an unknown character is than the rarest word.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Unigram {
    vocabulary: Vocabulary,
    /// Log probabilities, by id.
    scores: Array<f64>,
    unknown_score: f64,
    max_word_chars: usize,
    markers: Markers,
    /// A `tokenizer.json` without words, which only normalizes a text and cuts it at spaces.
    cutter: Array<u8>,
}

/// The last word of the most likely segmentation of a prefix.
#[derive(Clone, Copy)]
struct Step {
    score: f64,
    id: u32,
    start: usize,
}

impl Unigram {
    /// `None` unless `json` describes a plain unigram tokenizer.
    pub fn pack(json: &Value, writer: &mut PackWriter) -> Option<Self> {
        let model = &json["model"];
        if model["type"] != "Unigram" || model["byte_fallback"] == true {
            return None;
        }
        let markers = Markers::of(json)?;
        let mut words = Vec::new();
        let mut scores = Vec::new();
        for (entry, id) in model["vocab"].as_array()?.iter().zip(0..) {
            words.push((entry[0].as_str()?, id));
            scores.push(entry[1].as_f64()?);
        }
        let cutter = json!({
            "normalizer": json["normalizer"],
            "pre_tokenizer": json["pre_tokenizer"],
            "model": { "type": "WordLevel", "vocab": {}, "unk_token": "" },
        });
        Some(Self {
            max_word_chars: words.iter().map(|(word, _)| word.chars().count()).max()?,
            unknown_score: scores.iter().copied().fold(f64::MAX, f64::min) - UNKNOWN_PENALTY,
            vocabulary: Vocabulary::pack(&words, writer),
            scores: writer.add(&scores),
            markers,
            cutter: writer.add(cutter.to_string().as_bytes()),
        })
    }

    pub fn load_cutter(&self, pack: &Pack) -> Result<Tokenizer, String> {
        Tokenizer::from_str(str::from_utf8(pack.get(self.cutter)).map_err(damaged)?)
            .map_err(damaged)
    }

    pub fn split(
        &self,
        pack: &Pack,
        cutter: &Tokenizer,
        text: &str,
        max_tokens: usize,
    ) -> tokenizers::Result<Vec<Piece>> {
        let mut parts = PreTokenizedString::from(text);
        if let Some(normalizer) = cutter.get_normalizer() {
            parts.normalize(|part| normalizer.normalize(part))?;
        }
        if let Some(pre_tokenizer) = cutter.get_pre_tokenizer() {
            pre_tokenizer.pre_tokenize(&mut parts)?;
        }
        parts.tokenize(|part| Ok(self.likeliest_words(pack, part.get())))?;
        let encoding = parts.into_encoding(None, 0, OffsetType::Byte)?;
        Ok(self.markers.enclose(
            Piece::all_of(&encoding, Some(self.markers.unknown)),
            max_tokens,
        ))
    }

    /// Viterbi's search. Unknown characters in a row become one token.
    fn likeliest_words(&self, pack: &Pack, text: &str) -> Vec<Token> {
        let scores = pack.get(self.scores);
        let unknown = self.markers.unknown;
        let mut best = vec![
            Step {
                score: f64::NEG_INFINITY,
                id: unknown,
                start: 0
            };
            text.len() + 1
        ];
        best[0].score = 0.0;
        for (start, _) in text.char_indices() {
            for (offset, last) in text[start..].char_indices().take(self.max_word_chars) {
                let end = start + offset + last.len_utf8();
                let (id, score) = match self.vocabulary.id(pack, &text[start..end]) {
                    Some(id) => (id, best[start].score + scores[id as usize]),
                    None if offset == 0 => (unknown, best[start].score + self.unknown_score),
                    None => continue,
                };
                if score > best[end].score {
                    best[end] = Step { score, id, start };
                }
            }
        }
        let mut tokens = Vec::<Token>::new();
        let mut end = text.len();
        while end > 0 {
            let Step { id, start, .. } = best[end];
            match tokens.last_mut() {
                Some(next) if id == unknown && next.id == unknown => next.offsets.0 = start,
                _ => tokens.push(Token::new(id, String::new(), (start, end))),
            }
            end = start;
        }
        tokens.reverse();
        tokens
    }
}
