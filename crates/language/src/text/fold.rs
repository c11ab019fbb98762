//! Unicode normalisation that remembers where each character came from.

use unicode_normalization::char::{
    canonical_combining_class, compose, decompose_compatible, is_combining_mark,
};

/// Marks are put in canonical order only this far back, so that a flood of them costs linear time.
const REORDERED_MARKS: usize = 8;

/// What part a character plays in a term.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CharClass {
    /// A letter or digit of a script that puts spaces between words.
    Letter,
    /// A letter of a script in which a word's end cannot be seen.
    Unspaced,
    /// A combining mark, which belongs to the character before it.
    Mark,
    /// Punctuation that can stand inside an identifier, path or address.
    Joiner,
    Emoji,
    Other,
}

/// A normalised character and the bytes of the original that it stands for.
#[derive(Debug, Clone, Copy)]
pub(super) struct Folded {
    pub char: char,
    pub class: CharClass,
    pub start: usize,
    pub end: usize,
}

/// Appends the NFKC form of `original`, found at byte `start`, without accents. Case is kept.
pub(super) fn push_normalised(units: &mut Vec<Folded>, original: char, start: usize) {
    let end = start + original.len_utf8();
    let unit = |char| Folded {
        char,
        class: class_of(char),
        start,
        end,
    };
    match original {
        _ if original.is_ascii() => units.push(unit(original)),
        '’' | 'ʼ' | '´' => units.push(unit('\'')),
        '‐' | '‑' => units.push(unit('-')),
        // These decompose into letters and commas that would stick to their neighbours.
        '™' | '℠' | '，' | '：' => units.push(unit(' ')),
        _ => decompose_compatible(original, |char| push_composed(units, unit(char))),
    }
}

fn push_composed(units: &mut Vec<Folded>, unit: Folded) {
    if let Some(last) = units.last_mut() {
        let is_short_i = matches!((last.char, unit.char), ('и' | 'И', '\u{306}'));
        if is_ignorable(unit.char) && !is_short_i {
            last.end = unit.end;
            return;
        }
        if let Some(char) = compose(last.char, unit.char) {
            *last = Folded {
                char,
                class: class_of(char),
                start: last.start,
                end: unit.end,
            };
            return;
        }
    }
    units.push(unit);
    let class = canonical_combining_class(unit.char);
    for at in (1..units.len()).rev().take(REORDERED_MARKS) {
        if class == 0 || canonical_combining_class(units[at - 1].char) <= class {
            break;
        }
        units[at].char = units[at - 1].char;
        units[at - 1].char = unit.char;
    }
}

/// Accents, vowel points that writers usually omit, skin tones and invisible formatting.
fn is_ignorable(char: char) -> bool {
    matches!(char as u32,
        0xAD | 0x300..=0x36F | 0x591..=0x5BD | 0x5BF | 0x5C1 | 0x5C2 | 0x5C7 | 0x640 | 0x64B..=0x65F | 0x670
        | 0x200C..=0x200F | 0x2060 | 0x20E3 | 0xFE00..=0xFE0F | 0xFEFF | 0x1F3FB..=0x1F3FF | 0xE0000..=0xE01EF)
}

fn class_of(char: char) -> CharClass {
    match char {
        'a'..='z' | 'A'..='Z' | '0'..='9' => CharClass::Letter,
        '.' | '_' | '-' | '/' | '\\' | '@' | ':' | '+' | '#' | '\'' | ',' => CharClass::Joiner,
        _ if char.is_ascii() => CharClass::Other,
        _ if is_combining_mark(char) => CharClass::Mark,
        _ if is_emoji(char) => CharClass::Emoji,
        _ if !char.is_alphanumeric() => CharClass::Other,
        _ if is_dense(char) || is_southeast_asian(char) => CharClass::Unspaced,
        _ => CharClass::Letter,
    }
}

/// Whether it is Han, kana or Hangul, where one character carries much more than a Latin letter.
pub fn is_dense(char: char) -> bool {
    is_han(char)
        || is_hangul(char)
        || matches!(char as u32, 0x3041..=0x30FF | 0x31F0..=0x31FF | 0xFF66..=0xFF9F)
}

pub(super) fn is_han(char: char) -> bool {
    matches!(char as u32, 0x3005..=0x3007 | 0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

pub(super) fn is_hangul(char: char) -> bool {
    matches!(char as u32, 0x1100..=0x11FF | 0xAC00..=0xD7A3)
}

/// Thai, Lao, Myanmar or Khmer.
fn is_southeast_asian(char: char) -> bool {
    matches!(char as u32, 0xE00..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17FF)
}

fn is_emoji(char: char) -> bool {
    matches!(char as u32, 0x231A..=0x231B | 0x23E9..=0x23FA | 0x2600..=0x27BF | 0x2B50 | 0x2B55 | 0x1F000..=0x1FAFF)
}

/// The characters in lower case, with the letters that decomposition leaves alone spelled plainly.
pub(super) fn lower_case(units: &[Folded]) -> String {
    let mut text = String::with_capacity(units.len());
    if units.iter().all(|unit| unit.char.is_ascii()) {
        text.extend(units.iter().map(|unit| unit.char.to_ascii_lowercase()));
        return text;
    }
    for char in units.iter().flat_map(|unit| unit.char.to_lowercase()) {
        match char {
            'ß' => text.push_str("ss"),
            'æ' => text.push_str("ae"),
            'œ' => text.push_str("oe"),
            'þ' => text.push_str("th"),
            'ø' => text.push('o'),
            'đ' | 'ð' => text.push('d'),
            'ł' => text.push('l'),
            'ħ' => text.push('h'),
            'ı' => text.push('i'),
            'ς' => text.push('σ'),
            _ => text.push(char),
        }
    }
    text
}

/// A text in lower case and without accents, as terms spell it.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut units = Vec::new();
    for (start, char) in text.char_indices() {
        push_normalised(&mut units, char, start);
    }
    lower_case(&units)
}
