//! Payment card numbers.

use std::ops::Range;

use super::run_end;

/// The card number that starts at this word, in one piece or in groups of four digits and a last group of three.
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
        let shortest_group = if digits.len() < 12 { 4 } else { 3 };
        if end - at < shortest_group || digits.len() + end - at > 19 {
            return None;
        }
        digits.extend(bytes[at..end].iter().map(|byte| byte - b'0'));
        let continues = matches!(bytes[end..], [b'.' | b'-', b'0'..=b'9', ..] | [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]);
        if !continues && is_card_number(&digits) {
            return Some(start..end);
        }
        if !matches!(bytes.get(end), Some(b' ' | b'-')) {
            return None;
        }
        at = end + 1;
    }
}

fn is_card_number(digits: &[u8]) -> bool {
    has_known_issuer(digits) && passes_luhn_check(digits)
}

fn has_known_issuer(digits: &[u8]) -> bool {
    match digits {
        // Visa, Mastercard and JCB.
        [4, ..] | [5, 1..=5, ..] | [2, 2..=7, ..] | [3, 5, ..] => digits.len() == 16,
        // UnionPay.
        [6, 2, ..] => matches!(digits.len(), 16 | 19),
        // Discover.
        [6, 0 | 4 | 5, ..] => digits.len() == 16,
        // American Express.
        [3, 4 | 7, ..] => digits.len() == 15,
        // Diners Club.
        [3, 0 | 6 | 8, ..] => digits.len() == 14,
        _ => false,
    }
}

fn passes_luhn_check(digits: &[u8]) -> bool {
    let mut sum = 0;
    for (place, &digit) in digits.iter().rev().enumerate() {
        let value = if place % 2 == 0 { digit } else { digit * 2 };
        sum += u32::from(value / 10 + value % 10);
    }
    sum % 10 == 0
}
