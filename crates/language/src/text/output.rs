//! Tells what a program printed from what a person wrote.

/// In prose, even about code, at least this share of the words are plain ones.
const PLAIN_SHARE: f32 = 0.72;
const FEWEST_WORDS: usize = 12;
const SIGNS_OF_ERROR: [&str; 5] = ["error", "exception", "fail", "fatal", "panic"];
/// A shorter line, such as "1 test failed", is printed for any error.
const SHORTEST_ERROR_BYTES: usize = 30;
const MOST_LINES: usize = 200;

/// Whether a text is mostly a log, a trace or other output.
pub fn is_output(text: &str) -> bool {
    let words = text.split_whitespace().count();
    let plain = text
        .split_whitespace()
        .filter(|word| is_plain(word))
        .count();
    words >= FEWEST_WORDS && (plain as f32) < PLAIN_SHARE * words as f32
}

/// Whether a word is a name in code or a path, and not a link.
pub fn is_name_in_code(word: &str) -> bool {
    let word = word.trim_matches(|char: char| !char.is_alphanumeric());
    let has_inner_capital =
        word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_marked = has_inner_capital || word.contains(['_', '.', '/', '-']);
    is_marked && !word.contains("://")
}

/// The lines that report a particular error.
pub fn error_lines(text: &str) -> impl Iterator<Item = &str> {
    let reports_error = |line: &&str| {
        let lower = line.to_lowercase();
        line.len() >= SHORTEST_ERROR_BYTES && SIGNS_OF_ERROR.iter().any(|sign| lower.contains(sign))
    };
    text.lines()
        .take(MOST_LINES)
        .map(str::trim)
        .filter(reports_error)
}

fn is_plain(word: &str) -> bool {
    let word = word.trim_matches(|char| ".,;!?()\"'`*".contains(char));
    let is_letter = |char: char| char.is_alphabetic() || "'’-".contains(char);
    word.starts_with(char::is_alphabetic) && (word.chars().all(is_letter) || !word.is_ascii())
}
