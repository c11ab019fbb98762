//! Keeps an assistant's repetition of private words out of memory.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::private::private_parts;
use super::wrapper::strip_uncaptured;
use super::{sentences, strip_invisible, terms};

/// Stems so common that finding one in a reply proves nothing.
#[rustfmt::skip]
const COMMON_STEMS: &[&str] = &[
    "actual", "add", "alreadi", "alway", "anyon", "anyth", "ask", "back", "call", "chang", "check", "come", "day",
    "even", "file", "find", "first", "get", "give", "go", "good", "help", "keep", "know", "last", "let", "like",
    "look", "lot", "make", "may", "mention", "much", "name", "need", "never", "new", "next", "note", "now", "ok",
    "one", "pleas", "privat", "put", "realli", "right", "run", "say", "see", "set", "someth", "start", "still", "sure",
    "take", "tell", "thing", "think", "time", "tri", "two", "use", "want", "way", "week", "well", "work", "year", "yes",
];

/// The words that a user has said between `<private>` tags in one conversation.
///
/// It holds 16 bits of a hash of each, so it can be kept between two calls of a hook. Many words share each value.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PrivateWords(BTreeSet<u16>);

impl Extend<u16> for PrivateWords {
    fn extend<T: IntoIterator<Item = u16>>(&mut self, hashes: T) {
        self.0.extend(hashes);
    }
}

impl PrivateWords {
    /// The [`short_hash`] of each word.
    pub fn hashes(&self) -> impl Iterator<Item = u16> {
        self.0.iter().copied()
    }

    /// Takes in a message of the user's. A word that it also has outside its private parts is not private.
    pub fn read(&mut self, message: &str) {
        let message = strip_invisible(message);
        let parts = private_parts(&message);
        if parts.is_empty() {
            return;
        }
        let open: HashSet<String> = terms(&strip_uncaptured(&message))
            .into_iter()
            .map(|term| term.text)
            .collect();
        for part in parts {
            for term in terms(&message[part].replace(['<', '>'], " ")) {
                if is_distinctive(&term.text) && !open.contains(&term.text) {
                    self.0.insert(short_hash(&term.text));
                }
            }
        }
    }

    /// Whether nothing private has been said.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the text has one of the words, in any of its forms.
    pub fn occur_in(&self, text: &str) -> bool {
        !self.is_empty()
            && terms(&strip_invisible(text))
                .iter()
                .any(|term| self.0.contains(&short_hash(&term.text)))
    }

    /// The text without the sentences that have one of the words.
    pub fn strip_echoes<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !self.occur_in(text) {
            return text.into();
        }
        // A dropped sentence could hold the tag that hides the next one.
        let text = strip_uncaptured(text);
        let mut kept = String::new();
        // The white space before the next sentence that stays.
        let mut gap = "";
        let mut end = 0;
        for span in sentences(&text) {
            if !gap.contains('\n') {
                gap = &text[end..span.start];
            }
            end = span.end;
            if !self.occur_in(&text[span.clone()]) {
                kept.push_str(gap);
                kept.push_str(&text[span]);
                gap = "";
            }
        }
        kept.trim().to_owned().into()
    }
}

/// 16 bits of a term's hash. Many terms share each value, so a term cannot be recovered from it.
pub fn short_hash(term: &str) -> u16 {
    let hash = Sha256::digest(term);
    u16::from_be_bytes([hash[0], hash[1]])
}

fn is_distinctive(term: &str) -> bool {
    term.len() > 1 && !COMMON_STEMS.contains(&term)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words_of(messages: &[&str]) -> PrivateWords {
        let mut words = PrivateWords::default();
        for message in messages {
            words.read(message);
        }
        words
    }

    #[test]
    fn a_sentence_that_repeats_a_private_word_goes() {
        let words = words_of(&[
            "Plan my week. <private>I owe Brannoch 12,400 and I need new inhalers</private>",
        ]);
        let reply = "Monday is free. Pay BRANNOCH's bill first.\n- Buy an inhaler\n- You need rest\nThat is $12400.";
        assert_eq!(
            words.strip_echoes(reply),
            "Monday is free.\n- You need rest"
        );
        let words = words_of(&["帮我写封信<private>我有糖尿病"]);
        assert_eq!(
            words.strip_echoes("信写好了。没有提到糖尿病。"),
            "信写好了。"
        );
    }

    #[test]
    fn a_word_that_is_also_said_openly_is_not_private() {
        let words = words_of(&[
            "Fix the invoice <private>the invoice for Ottoline at Harrowgate</private>",
            "Thanks",
        ]);
        assert!(!words.occur_in("The invoice is fixed."));
        assert!(words.occur_in("It goes to Harrowgate."));
    }
}
