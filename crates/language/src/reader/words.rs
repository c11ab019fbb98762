//! The inputs of the head on words: hashes of a text's words, word pairs, word parts and grammar.

use crate::text::{is_dense, is_stop_word};

/// How many inputs the head has.
const BUCKETS: u32 = 1 << 15;
/// A longer text is judged by its start.
const MOST_WORDS: usize = 120;
/// These stand for any name in code and any flag, which differ in every project.
const IDENTIFIER: &str = "<id>";
const FLAG: &str = "<flag>";
/// Stands for a run of content words.
const CONTENT: &str = "_";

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
    features.extend(skeleton(&words).windows(3).map(hash));
    features.push(style(text, &words));
    features.sort_unstable();
    features.dedup();
    features
}

/// The function words and marks, which show whether a sentence orders, tells or asks, whatever its subject.
fn skeleton(words: &[String]) -> Vec<&str> {
    let mut skeleton = vec!["^"];
    for word in words {
        let is_content = word.starts_with(char::is_alphanumeric) && !is_stop_word(word);
        skeleton.push(if is_content { CONTENT } else { word });
    }
    skeleton.push("$");
    skeleton.dedup();
    skeleton
}

/// Polished sentences that are full of names in code are mostly pasted.
fn style(text: &str, words: &[String]) -> usize {
    let identifiers = words.iter().filter(|word| *word == IDENTIFIER).count();
    let is_capitalised = identifiers > 0 && text.starts_with(char::is_uppercase);
    let style = (identifiers.min(2), is_capitalised, words.len() > 16);
    hash(&["style", &format!("{style:?}")])
}

/// In lower case and without apostrophes. All numbers are one word, and a few marks count as words.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for written in text.split_whitespace() {
        if written.starts_with("--") {
            words.push(FLAG.to_owned());
        } else if is_identifier(written) {
            words.push(IDENTIFIER.to_owned());
        } else {
            push_words(written, &mut words);
        }
        if words.len() >= MOST_WORDS {
            break;
        }
    }
    words.truncate(MOST_WORDS);
    words
}

/// Whether it is written as `camelCase`, `snake_case`, a path or a call.
pub(super) fn is_identifier(written: &str) -> bool {
    let is_joint = |three: &[u8]| match *three {
        [before, b'_' | b'.' | b'/', after] => {
            before.is_ascii_alphabetic() && after.is_ascii_alphabetic()
        }
        [first, second, third] => {
            first.is_ascii_lowercase() && second.is_ascii_lowercase() && third.is_ascii_uppercase()
        }
        _ => false,
    };
    written.is_ascii() && (written.contains("()") || written.as_bytes().windows(3).any(is_joint))
}

fn push_words(written: &str, words: &mut Vec<String>) {
    let mut word = String::new();
    let chars = written.chars().filter(|char| !matches!(char, '\'' | '’'));
    for char in chars.chain([' ']) {
        let stands_alone = is_dense(char) || matches!(char, '?' | '？' | '`' | ':' | '"' | ',');
        if !stands_alone && char.is_alphanumeric() {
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
            return;
        }
    }
}

/// FNV-1a. The weights depend on it, so it cannot be the standard library's, which may change.
fn hash(parts: &[&str]) -> usize {
    let mut hash: u32 = 0x811c_9dc5;
    for byte in parts.iter().flat_map(|part| part.bytes().chain([b' '])) {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    ((hash ^ hash >> 15) % BUCKETS) as usize
}
