//! Removes characters that a model reads and a person does not see.

use std::borrow::Cow;

const JOINER: char = '\u{200D}';
const NON_JOINER: char = '\u{200C}';
const EMOJI_STYLE: char = '\u{FE0F}';
const ESCAPE: char = '\u{1B}';
const BLACK_FLAG: char = '\u{1F3F4}';

/// What follows a black flag to make the flags of England, Scotland and Wales. Other tag characters spell hidden text.
const FLAG_TAGS: [&str; 3] = [
    "\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
    "\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
    "\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
];

/// The text without control characters, terminal colours, and invisible or direction-changing characters.
///
/// A single joiner or variation selector stays where an emoji or a script needs it.
pub fn strip_invisible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_invisible) {
        return text.into();
    }
    let mut visible = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(char) = rest.chars().next() {
        rest = &rest[char.len_utf8()..];
        if !is_invisible(char) || is_needed(&visible, char, rest) {
            visible.push(char);
        }
        if char == ESCAPE {
            rest = &rest[control_sequence_length(rest)..];
        } else if char == BLACK_FLAG
            && let Some(tags) = FLAG_TAGS.iter().find(|tags| rest.starts_with(**tags))
        {
            visible.push_str(tags);
            rest = &rest[tags.len()..];
        }
    }
    visible.into()
}

/// Control characters other than white space, and Unicode's default-ignorable code points.
fn is_invisible(char: char) -> bool {
    if char.is_control() {
        return !char.is_whitespace();
    }
    matches!(char,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
        | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}'
        | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFB}'
        | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

fn is_needed(before: &str, char: char, after: &str) -> bool {
    let Some(previous) = before.chars().next_back() else {
        return false;
    };
    match char {
        JOINER if is_emoji(previous) || previous == EMOJI_STYLE => after.starts_with(is_emoji),
        // Sinhala puts the joiner before a sign, and Malayalam at the end of a word.
        JOINER | NON_JOINER => uses_joiners(previous),
        '\u{FE0E}' | EMOJI_STYLE => {
            let is_keycap =
                matches!(previous, '0'..='9' | '#' | '*') && after.starts_with('\u{20E3}');
            is_emoji(previous) || is_keycap
        }
        '\u{180B}'..='\u{180F}' => matches!(previous, '\u{1820}'..='\u{18AA}'),
        _ => false,
    }
}

fn is_emoji(char: char) -> bool {
    matches!(char,
        '©' | '®' | '‼' | '⁉' | '™' | 'ℹ' | '〰' | '〽' | '㊗' | '㊙'
        | '\u{2190}'..='\u{21FF}' | '\u{2300}'..='\u{27BF}' | '\u{2934}' | '\u{2935}' | '\u{2B00}'..='\u{2BFF}'
        | '\u{1F000}'..='\u{1FAFF}')
}

/// Arabic and Persian, Syriac, the scripts of India and Sri Lanka, Myanmar, Khmer and Mongolian.
fn uses_joiners(char: char) -> bool {
    matches!(char,
        '\u{620}'..='\u{DFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{1820}'..='\u{18AA}'
        | '\u{FB50}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

/// The length of what follows the escape character in a sequence such as `[1;32m`.
fn control_sequence_length(text: &str) -> usize {
    let Some(parameters) = text.strip_prefix('[') else {
        return 0;
    };
    let length = parameters
        .bytes()
        .take_while(|byte| matches!(byte, b'0'..=b'9' | b';' | b':' | b'?'))
        .count();
    match parameters.as_bytes().get(length) {
        Some(last) if last.is_ascii_alphabetic() => length + 2,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_text_and_changes_of_direction_go() {
        for (text, visible) in [
            ("tea\u{E0020}\u{E0068}\u{E0069}", "tea"),
            (
                "a\u{202E}cod.exe\u{202C} \u{2066}b\u{2069}\u{200F}",
                "acod.exe b",
            ),
            (
                "\u{FEFF}pa\u{200B}ss\u{200D}wo\u{AD}rd\u{2060}\u{3164}",
                "password",
            ),
            ("🙂\u{FE0F}\u{FE01}\u{FE0F}\u{E0150}\u{E0151}", "🙂\u{FE0F}"),
            ("🏴\u{E0068}\u{E0069}\u{E007F}", "🏴"),
            ("می\u{200C}\u{200D}\u{200C}\u{200C}روم", "می\u{200C}روم"),
            (
                "\u{1B}[1;32mok\u{1B}[0m\u{7}\u{0}\tdone\r\n",
                "ok\tdone\r\n",
            ),
        ] {
            assert_eq!(strip_invisible(text), visible);
        }
    }

    #[test]
    fn emoji_and_scripts_keep_their_joiners() {
        for text in [
            "👩🏽\u{200D}🔬 👨\u{200D}👩\u{200D}👧 ❤\u{FE0F}\u{200D}🔥 🏳\u{FE0F}\u{200D}⚧\u{FE0F} 1\u{FE0F}\u{20E3}",
            "🏴\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
            "کتاب\u{200C}ها",
            "क्\u{200D}ष ශ්\u{200D}රී അവന്\u{200D}",
        ] {
            assert_eq!(strip_invisible(text), text);
        }
    }
}
