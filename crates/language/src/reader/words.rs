//! The inputs of the head on words: hashes of a text's words, word pairs and word parts.

use crate::text::is_dense;

/// How many inputs the head has.
const BUCKETS: u32 = 1 << 15;
/// A longer text is judged by its start.
const MOST_WORDS: usize = 120;

/// The inputs that are present in a text, each once.
pub fn word_features(text: &str) -> Vec<usize> {
    let words = words(text);
    let mut features = vec![hash(&["#", &words.len().clamp(1, 40).ilog2().to_string()])];
    let mut previous = "^";
    for word in &words {
        features.push(hash(&[word]));
        features.push(hash(&[previous, word]));
        let starts: Vec<usize> = word.char_indices().map(|(at, _)| at).collect();
        if starts.len() > 4 {
            features.push(hash(&["<", &word[..starts[4]]]));
            features.push(hash(&[">", &word[starts[starts.len() - 3]..]]));
        }
        previous = word;
    }
    features.push(hash(&[previous, "$"]));
    features.sort_unstable();
    features.dedup();
    features
}

/// In lower case and without apostrophes. All numbers are one word, and a few marks count as words.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    for char in text
        .chars()
        .chain([' '])
        .filter(|char| !matches!(char, '\'' | '’'))
    {
        let stands_alone = is_dense(char) || matches!(char, '?' | '？' | '`' | ':' | '"');
        if !stands_alone && (char.is_alphanumeric() || char == '_') {
            word.extend(char.to_lowercase());
            continue;
        }
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            word = "0".to_owned();
        }
        if !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if stands_alone {
            words.push(char.to_string());
        }
        if words.len() >= MOST_WORDS {
            break;
        }
    }
    words
}

/// FNV-1a. The weights depend on it, so it cannot be the standard library's, which may change.
fn hash(parts: &[&str]) -> usize {
    let mut hash: u32 = 0x811c_9dc5;
    for byte in parts.iter().flat_map(|part| part.bytes().chain([b' '])) {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    ((hash ^ hash >> 15) % BUCKETS) as usize
}
