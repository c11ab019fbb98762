//! BERT's tokenizer on a mapped vocabulary.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use unicode_categories::UnicodeCategories;
use unicode_normalization_alignments::char::decompose_canonical;

use super::pack::{Pack, PackWriter};
use super::tokenizer::{Markers, Piece};
use super::vocabulary::Vocabulary;

const CONTINUATION: &str = "##";

#[derive(Serialize, Deserialize)]
pub(super) struct WordPiece {
    vocabulary: Vocabulary,
    lowercase: bool,
    strip_accents: bool,
    max_word_chars: usize,
    markers: Markers,
}

impl WordPiece {
    /// `None` unless `json` describes BERT's usual tokenizer.
    pub fn pack(json: &Value, writer: &mut PackWriter) -> Option<Self> {
        let model = &json["model"];
        let normalizer = &json["normalizer"];
        let is_usual = model["type"] == "WordPiece"
            && model["continuing_subword_prefix"] == CONTINUATION
            && normalizer["type"] == "BertNormalizer"
            && normalizer["clean_text"] == true
            && normalizer["handle_chinese_chars"] == true
            && json["pre_tokenizer"]["type"] == "BertPreTokenizer";
        if !is_usual {
            return None;
        }
        let markers = Markers::of(json)?;
        let words = model["vocab"]
            .as_object()?
            .iter()
            .map(|(word, id)| Some((word.as_str(), id.as_u64()? as u32)));
        let lowercase = normalizer["lowercase"].as_bool()?;
        Some(Self {
            lowercase,
            strip_accents: normalizer["strip_accents"].as_bool().unwrap_or(lowercase),
            max_word_chars: model["max_input_chars_per_word"].as_u64()? as usize,
            markers,
            vocabulary: Vocabulary::pack(&words.collect::<Option<Vec<_>>>()?, writer),
        })
    }

    pub fn split(&self, pack: &Pack, text: &str, max_tokens: usize) -> Vec<Piece> {
        let mut splitter = Splitter {
            model: self,
            pack,
            word: Vec::new(),
            pieces: Vec::new(),
        };
        for (start, character) in text.char_indices() {
            if splitter.pieces.len() >= max_tokens {
                break;
            }
            splitter.read(character, start..start + character.len_utf8());
        }
        splitter.end_word();
        self.markers.enclose(splitter.pieces, max_tokens)
    }
}

struct Splitter<'a> {
    model: &'a WordPiece,
    pack: &'a Pack,
    /// Normalized characters, each with the bytes of the text that it came from.
    word: Vec<(char, Range<usize>)>,
    pieces: Vec<Piece>,
}

impl Splitter<'_> {
    fn read(&mut self, character: char, span: Range<usize>) {
        if character.is_ascii_alphanumeric() {
            let letter = if self.model.lowercase {
                character.to_ascii_lowercase()
            } else {
                character
            };
            return self.word.push((letter, span));
        }
        if !matches!(character, '\t' | '\n' | '\r')
            && (character == '\u{fffd}' || character.is_other())
        {
            return;
        }
        let stands_alone = is_ideograph(character);
        if stands_alone {
            self.end_word();
        }
        if self.model.strip_accents {
            decompose_canonical(character, |part| {
                if !part.is_mark_nonspacing() {
                    self.read_cased(part, &span);
                }
            });
        } else {
            self.read_cased(character, &span);
        }
        if stands_alone {
            self.end_word();
        }
    }

    fn read_cased(&mut self, character: char, span: &Range<usize>) {
        if character.is_whitespace() {
            self.end_word();
        } else if character.is_ascii_punctuation() || character.is_punctuation() {
            self.end_word();
            self.word.push((character, span.clone()));
            self.end_word();
        } else if self.model.lowercase {
            self.word
                .extend(character.to_lowercase().map(|lower| (lower, span.clone())));
        } else {
            self.word.push((character, span.clone()));
        }
    }

    /// Greedy longest-match tokenization. A word that cannot be fully matched becomes one unknown token.
    fn end_word(&mut self) {
        let before = self.pieces.len();
        let mut start = 0;
        while start < self.word.len() {
            let Some((id, end)) = self.longest_piece(start) else {
                self.pieces.truncate(before);
                self.pieces.push(Piece {
                    id: self.model.markers.unknown,
                    span: self.span(0, self.word.len()),
                    known: false,
                });
                break;
            };
            self.pieces.push(Piece {
                id,
                span: self.span(start, end),
                known: true,
            });
            start = end;
        }
        self.word.clear();
    }

    fn longest_piece(&self, start: usize) -> Option<(u32, usize)> {
        if self.word.len() > self.model.max_word_chars {
            return None;
        }
        let mut spelling = String::from(if start > 0 { CONTINUATION } else { "" });
        spelling.extend(self.word[start..].iter().map(|(character, _)| character));
        (start + 1..=self.word.len()).rev().find_map(|end| {
            let id = self.model.vocabulary.id(self.pack, &spelling);
            spelling.pop();
            Some((id?, end))
        })
    }

    fn span(&self, start: usize, end: usize) -> Range<usize> {
        self.word[start].1.start..self.word[end - 1].1.end
    }
}

/// The blocks that BERT splits into single characters.
fn is_ideograph(character: char) -> bool {
    matches!(
        u32::from(character),
        0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x2a6df | 0x2a700..=0x2b81f | 0x2b920..=0x2ceaf | 0x2f800..=0x2fa1f
    )
}
