//! Splits a long text into pieces that an embedding model can take whole.

use std::ops::Range;

use super::fold::is_dense;

/// The most that a passage holds, in Latin characters.
const CAPACITY: usize = 900;
/// How many Latin characters one of Han, kana or Hangul counts for.
const DENSE_WEIGHT: usize = 4;

/// Places to cut, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Boundary {
    Character,
    Word,
    Sentence,
    Line,
    Paragraph,
}

/// At least one passage. They are in order, do not overlap, and together hold all that is not blank.
pub fn passages(text: &str) -> Vec<Range<usize>> {
    let mut passages = Vec::new();
    let mut start = 0;
    let end = text.trim_end().len();
    let mut weight_left: usize = text[..end].chars().map(weight).sum();
    if weight_left <= CAPACITY {
        passages.push(0..text.len());
        return passages;
    }
    while start < end {
        let rest = text[start..end].trim_start();
        let first = end - rest.len();
        weight_left -= weight_of(&text[start..first]);
        let passage = &rest[..passage_length(rest, weight_left)];
        weight_left -= weight_of(passage);
        passages.push(first..first + passage.trim_end().len());
        start = first + passage.len();
    }
    passages
}

fn weight(char: char) -> usize {
    if is_dense(char) { DENSE_WEIGHT } else { 1 }
}

fn weight_of(text: &str) -> usize {
    text.chars().map(weight).sum()
}

/// Returns the length up to the last cut of the best kind that leaves neither this passage nor the final one too short.
fn passage_length(text: &str, text_weight: usize) -> usize {
    if text_weight <= CAPACITY {
        return text.len();
    }
    let most = CAPACITY.min(text_weight - CAPACITY / 6);
    let mut best = (Boundary::Character, 0);
    let mut filled = 0;
    for (at, char) in text.char_indices() {
        if filled >= CAPACITY / 3 {
            best = best.max((cut_between(&text[..at], char), at));
        }
        filled += weight(char);
        if filled > most {
            break;
        }
    }
    best.1
}

fn cut_between(before: &str, next: char) -> Boundary {
    let ends_sentence = || {
        before
            .trim_end_matches(['"', '\'', ')', '”', '’'])
            .ends_with(['.', '!', '?', '…', '।', '؟'])
    };
    match next {
        '\n' if before.trim_end_matches([' ', '\t', '\r']).ends_with('\n') => Boundary::Paragraph,
        '\n' => Boundary::Line,
        _ if next.is_whitespace() && ends_sentence() => Boundary::Sentence,
        _ if before.ends_with(['。', '！', '？']) && !matches!(next, '”' | '」' | '）') => {
            Boundary::Sentence
        }
        _ if next.is_whitespace() || before.ends_with(['，', '、', '；']) => Boundary::Word,
        _ => Boundary::Character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<&str> {
        passages(text)
            .into_iter()
            .map(|range| &text[range])
            .collect()
    }

    #[test]
    fn a_short_text_is_one_passage() {
        assert_eq!(split(""), [""]);
        assert_eq!(split("One.\n\nTwo."), ["One.\n\nTwo."]);
    }

    #[test]
    fn the_largest_unit_that_fits_is_kept_whole() {
        let paragraph = "The tide came in early. ".repeat(25);
        assert_eq!(
            split(&format!("{paragraph}\r\n\r\n{paragraph}")),
            [paragraph.trim(); 2]
        );
        assert!(
            split(&paragraph.repeat(5))
                .iter()
                .all(|passage| passage.ends_with("early."))
        );
        assert!(
            split(&"潮水今天来得很早。".repeat(80))
                .iter()
                .all(|passage| passage.ends_with('。'))
        );
    }

    #[test]
    fn passages_cover_the_text_within_the_capacity() {
        for text in [
            "x".repeat(5000),
            "猫".repeat(901),
            format!("{0}a{0}b{0}", " ".repeat(2000)),
            "ab \n".repeat(999),
        ] {
            let pieces = split(&text);
            assert!(
                pieces
                    .iter()
                    .all(|piece| !piece.is_empty() && weight_of(piece) <= CAPACITY)
            );
            assert_eq!(
                pieces.concat().replace(char::is_whitespace, ""),
                text.replace(char::is_whitespace, "")
            );
        }
    }
}
