//! Splits a text into sentences.

use std::ops::Range;

#[rustfmt::skip]
const ABBREVIATIONS: &[&str] = &[
    "mr", "mrs", "ms", "dr", "prof", "st", "vs", "etc", "e.g", "i.e", "approx", "inc", "ltd", "jr", "sr",
    "z", "z.b", "d.h", "u.a", "bzw", "ca", "evtl", "ggf", "usw", "sra", "mme",
];
const BEFORE_ORDINALS: [&str; 10] = [
    "ab", "am", "bis", "dem", "den", "der", "des", "seit", "vom", "zum",
];
const CLOSING_QUOTES: [char; 3] = ['"', '”', '」'];

/// The bytes of each sentence, with its closing mark and without surrounding space.
///
/// A line break ends a sentence. A quotation stays within one sentence, however many it holds.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    let mut quoted_until = 0;
    let last_close = text.rfind(CLOSING_QUOTES);
    // A URL or an expression may hold `?` and `!`.
    let mut in_code = false;
    for (at, char) in text.char_indices() {
        let end = at + char.len_utf8();
        in_code = matches!(char, '/' | '=' | '`') || in_code && !char.is_whitespace();
        let rest = &text[end..];
        let ends_sentence = match char {
            _ if at < quoted_until => false,
            '"' | '“' | '「' if last_close.is_some_and(|close| close > at) => {
                quoted_until = rest.find(CLOSING_QUOTES).map_or(0, |close| end + close + 1);
                false
            }
            '\n' | '。' | '！' | '？' => true,
            '!' | '?' if in_code => rest.starts_with(char::is_whitespace),
            '!' | '?' => !rest.starts_with(['!', '?', '=']),
            '.' => rest.starts_with(char::is_whitespace) && !is_abbreviation(&text[start..at]),
            _ => false,
        };
        if ends_sentence {
            spans.push(trimmed(text, start..end));
            start = end;
        }
    }
    spans.push(trimmed(text, start..text.len()));
    spans.retain(|span| !span.is_empty());
    spans
}

/// The span without the white space at its ends.
pub(crate) fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

fn is_abbreviation(before: &str) -> bool {
    let word = before.rsplit([' ', '(']).next().unwrap_or_default();
    let is_initial =
        word.len() == 1 && word != "I" || word.len() == 3 && word.as_bytes()[1] == b'.';
    is_initial && word.starts_with(char::is_uppercase)
        || is_german_ordinal(before)
        || ABBREVIATIONS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(word))
}

/// "Am 12. Januar". "I am 12." ends a sentence.
fn is_german_ordinal(before: &str) -> bool {
    let mut words = before.rsplit(' ');
    let [number, article, subject] = [(); 3].map(|()| words.next().unwrap_or_default());
    let is_day =
        (1..=2).contains(&number.len()) && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_english = subject.eq_ignore_ascii_case("i");
    is_day && !is_english && BEFORE_ORDINALS.contains(&article.to_lowercase().as_str())
}

#[cfg(test)]
mod tests {
    #[test]
    fn abbreviations_quotations_and_urls_end_no_sentence() {
        let expected = [
            "Dr. Vale said \"Stop. Now.\" and left.",
            "Open https://example.org/?q=1 if a != b!",
            "Ich bin seit dem 1. Mai z. B. nicht mehr dort.",
            "I am 12.",
            "好的。",
            "Why?!",
        ];
        let text = expected.join("  ");
        let found: Vec<&str> = super::sentences(&text)
            .into_iter()
            .map(|span| &text[span])
            .collect();
        assert_eq!(found, expected);
    }
}
