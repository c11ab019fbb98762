//! Payment card numbers.

use std::ops::Range;

use super::run_end;

/// The number that starts at this word, in one piece or in groups of at least three digits.
pub(super) fn at_word(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let start = word.start;
    let bytes = text.as_bytes();
    if matches!(bytes[..start], [.., b'0'..=b'9', b'.'] | [.., b'/']) {
        return None;
    }
    let mut digits = Vec::new();
    let mut at = start;
    loop {
        let end = run_end(text, at, |char| char.is_ascii_digit());
        if end - at < if digits.len() < 12 { 4 } else { 3 } || digits.len() + end - at > 19 {
            return None;
        }
        digits.extend(bytes[at..end].iter().map(|byte| byte - b'0'));
        let goes_on = matches!(bytes[end..], [b'.' | b'-', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]);
        if !goes_on && is_card_number(&digits) {
            return Some(start..end);
        }
        if !matches!(bytes.get(end), Some(b' ' | b'-')) {
            return None;
        }
        at = end + 1;
    }
}

fn is_card_number(digits: &[u8]) -> bool {
    let is_issued = matches!(
        (digits, digits.len()),
        (
            [4, ..] | [5, 1..=5, ..] | [2, 2..=7, ..] | [3, 5, ..] | [6, 0 | 2 | 4 | 5, ..],
            16
        ) | ([3, 4 | 7, ..], 15)
            | ([3, 0 | 6 | 8, ..], 14)
            | ([6, 2, ..], 19)
    );
    let luhn = |(place, &digit): (usize, &u8)| {
        u32::from(if place % 2 == 0 {
            digit
        } else {
            digit * 2 % 10 + digit / 5
        })
    };
    is_issued && digits.iter().rev().enumerate().map(luhn).sum::<u32>() % 10 == 0
}
