//! BERT's tokenizer on a mapped vocabulary, so that a new process has nothing to parse.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use unicode_categories::UnicodeCategories;
use unicode_normalization_alignments::char::decompose_canonical;

use super::pack::{Array, Pack, PackWriter};
use super::tokenizer::{Piece, unknown_id};

const CONTINUATION: &str = "##";

#[derive(Serialize, Deserialize)]
pub(super) struct WordPiece {
    /// A hash table with linear probing. A slot is an id and its word's range in `spellings`; a free one's is empty.
    slots: Array<[u32; 3]>,
    spellings: Array<u8>,
    lowercase: bool,
    strip_accents: bool,
    max_word_chars: usize,
    opening: u32,
    closing: u32,
    unknown: u32,
}

impl WordPiece {
    /// `None` unless `json` describes BERT's usual tokenizer.
    pub fn pack(json: &Value, writer: &mut PackWriter) -> Option<Self> {
        let (model, normalizer) = (&json["model"], &json["normalizer"]);
        let is_usual = model["type"] == "WordPiece"
            && model["continuing_subword_prefix"] == CONTINUATION
            && normalizer["type"] == "BertNormalizer"
            && normalizer["clean_text"] == true
            && normalizer["handle_chinese_chars"] == true
            && json["pre_tokenizer"]["type"] == "BertPreTokenizer"
            && json["added_tokens"].as_array()?.iter().all(|token| token["special"] == true);
        let (opening, closing) = markers(&json["post_processor"]).filter(|_| is_usual)?;
        let vocabulary = model["vocab"].as_object()?;
        let mut slots = vec![[0u32; 3]; (vocabulary.len() * 3 / 2 + 1).next_power_of_two()];
        let mut spellings = Vec::new();
        for (word, id) in vocabulary {
            let slot = probe(word.as_bytes(), slots.len()).find(|&slot| slots[slot][1] == slots[slot][2])?;
            slots[slot] = [id.as_u64()? as u32, spellings.len() as u32, (spellings.len() + word.len()) as u32];
            spellings.extend(word.bytes());
        }
        let lowercase = normalizer["lowercase"].as_bool()?;
        Some(Self {
            lowercase,
            strip_accents: normalizer["strip_accents"].as_bool().unwrap_or(lowercase),
            max_word_chars: model["max_input_chars_per_word"].as_u64()? as usize,
            opening,
            closing,
            unknown: unknown_id(json)?,
            slots: writer.add(&slots),
            spellings: writer.add(&spellings),
        })
    }

    pub fn split(&self, pack: &Pack, text: &str, max_tokens: usize) -> Vec<Piece> {
        let marker = |id| Piece { id, span: 0..0, known: true };
        let mut splitter = Splitter { model: self, pack, word: Vec::new(), pieces: vec![marker(self.opening)] };
        for (start, character) in text.char_indices() {
            if splitter.pieces.len() >= max_tokens {
                break;
            }
            splitter.read(character, start..start + character.len_utf8());
        }
        splitter.end_word();
        let mut pieces = splitter.pieces;
        pieces.truncate(max_tokens - 1);
        pieces.push(marker(self.closing));
        pieces
    }
}

fn markers(processor: &Value) -> Option<(u32, u32)> {
    let id = |value: &Value| value.as_u64().map(|id| id as u32);
    if processor["type"] == "BertProcessing" {
        return id(&processor["cls"][1]).zip(id(&processor["sep"][1]));
    }
    let [opening, _text, closing] = &processor["single"].as_array()?[..] else { return None };
    let marker = |part: &Value| id(&processor["special_tokens"][part["SpecialToken"]["id"].as_str()?]["ids"][0]);
    marker(opening).zip(marker(closing))
}

/// The slots to try for a word, starting at its FNV-1a hash. `count` is a power of two.
fn probe(word: &[u8], count: usize) -> impl Iterator<Item = usize> {
    let hash = word.iter().fold(0x811c_9dc5u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (0..count).map(move |step| (hash as usize).wrapping_add(step) & (count - 1))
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
            let letter = if self.model.lowercase { character.to_ascii_lowercase() } else { character };
            return self.word.push((letter, span));
        }
        if !matches!(character, '\t' | '\n' | '\r') && (character == '\u{fffd}' || character.is_other()) {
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
            self.word.extend(character.to_lowercase().map(|lower| (lower, span.clone())));
        } else {
            self.word.push((character, span.clone()));
        }
    }

    /// Takes the longest known piece again and again. A word that cannot be covered is unknown as a whole.
    fn end_word(&mut self) {
        let before = self.pieces.len();
        let mut start = 0;
        while start < self.word.len() {
            let Some((id, end)) = self.longest_piece(start) else {
                self.pieces.truncate(before);
                self.pieces.push(Piece { id: self.model.unknown, span: self.span(0, self.word.len()), known: false });
                break;
            };
            self.pieces.push(Piece { id, span: self.span(start, end), known: true });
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
            let id = self.look_up(spelling.as_bytes());
            spelling.pop();
            Some((id?, end))
        })
    }

    fn look_up(&self, spelling: &[u8]) -> Option<u32> {
        let (slots, spellings) = (self.pack.get(self.model.slots), self.pack.get(self.model.spellings));
        probe(spelling, slots.len())
            .map(|slot| slots[slot])
            .take_while(|[_, start, end]| start != end)
            .find(|&[_, start, end]| spellings[start as usize..end as usize] == *spelling)
            .map(|[id, ..]| id)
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
