//! Features of a passage that are computed at indexing time, so that ranking never has to read its text.

use std::ops::RangeInclusive;

use crate::Time;
use crate::text::{self, Term, day_number};

const FIRST_PERSON: &[&str] = &["i", "im", "ive", "me", "my", "our", "we"];
const SECOND_PERSON: &[&str] = &["u", "ur", "you", "your", "youre"];
const HABITS: &[&str] = &["always", "favorite", "favourite", "never", "prefer"];
const CHINESE_HABITS: &[&str] = &["总是", "从不", "从来", "最喜欢", "最爱", "更喜欢"];
const NUMBERS: &[&str] = &[
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twice",
];
const CHINESE_NUMBERS: [char; 10] = ['两', '二', '三', '四', '五', '六', '七', '八', '九', '十'];
/// The name after one of these is only being addressed.
const GREETINGS: &[&str] = &[
    "bye", "congrats", "hello", "hey", "hi", "thanks", "wow", "yeah", "you",
];
/// Keeps a row within one SQLite cell.
const MOST_PAIRS: usize = 256;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Traits {
    pub asks: bool,
    pub has_number: bool,
    pub has_name: bool,
    pub has_duration: bool,
    pub states_habit: bool,
    pub first_person: u8,
    pub second_person: u8,
    /// In words, or what a script without spaces has in their place.
    pub length: u8,
    /// How many of its terms were new to the space.
    pub new_terms: u8,
    /// The narrowest date that it names, in the numbers of `day_number`.
    pub days: Option<RangeInclusive<i32>>,
    /// See `pairs`.
    pub pairs: Vec<u16>,
}

impl Traits {
    pub fn of(passage: &str, terms: &[Term], said: Time) -> Self {
        let lower = passage.to_lowercase();
        let words: Vec<&str> = lower
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|w| !w.is_empty())
            .collect();
        let count = |list: &[&str], han: &[char]| {
            let in_english = words.iter().filter(|word| list.contains(word)).count();
            saturated(in_english + passage.matches(han).count())
        };
        let dates = text::dates(passage, said)
            .into_iter()
            .map(|date| day_number(date.first)..=day_number(date.last));
        let dense = passage.chars().filter(|&c| text::is_dense(c)).count();
        Self {
            asks: passage.contains(['?', '？', '؟', '吗']),
            has_number: passage.contains(|c: char| c.is_ascii_digit())
                || count(NUMBERS, &CHINESE_NUMBERS) > 0,
            has_name: has_name(passage),
            has_duration: !text::durations(passage).is_empty(),
            states_habit: count(HABITS, &[]) > 0
                || CHINESE_HABITS.iter().any(|word| passage.contains(word)),
            first_person: count(FIRST_PERSON, &['我']),
            second_person: count(SECOND_PERSON, &['你', '您']),
            length: saturated(passage.split_whitespace().count() + dense * 2 / 3),
            new_terms: 0,
            days: dates.min_by_key(|days| days.end() - days.start()),
            pairs: pairs(terms)
                .map(|(hash, ..)| hash)
                .take(MOST_PAIRS)
                .collect(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let flags = [
            self.asks,
            self.has_number,
            self.has_name,
            self.has_duration,
            self.states_habit,
            self.days.is_some(),
        ];
        let flags = flags
            .iter()
            .rev()
            .fold(0, |bits, &flag| bits << 1 | u8::from(flag));
        let mut bytes = vec![
            flags,
            self.first_person,
            self.second_person,
            self.length,
            self.new_terms,
        ];
        bytes.extend(
            self.days
                .iter()
                .flat_map(|days| [*days.start(), *days.end()])
                .flat_map(i32::to_le_bytes),
        );
        bytes.extend(self.pairs.iter().flat_map(|pair| pair.to_le_bytes()));
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[flags, first_person, second_person, length, new_terms], mut rest) =
            bytes.split_first_chunk()?;
        let flag = |bit: u8| flags >> bit & 1 == 1;
        let mut day = || Some(i32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?));
        let days = if flag(5) { Some(day()?..=day()?) } else { None };
        Some(Self {
            asks: flag(0),
            has_number: flag(1),
            has_name: flag(2),
            has_duration: flag(3),
            states_habit: flag(4),
            first_person,
            second_person,
            length,
            new_terms,
            days,
            pairs: rest
                .as_chunks()
                .0
                .iter()
                .map(|pair| u16::from_le_bytes(*pair))
                .collect(),
        })
    }
}

/// Each term with the one that follows it, and a hash of the two that ignores their order.
pub fn pairs(terms: &[Term]) -> impl Iterator<Item = (u16, &Term, &Term)> {
    terms.iter().enumerate().filter_map(move |(at, term)| {
        let next = terms[at + 1..]
            .iter()
            .find(|next| next.span.start >= term.span.end)?;
        let sum = text::fnv1a(&term.text).wrapping_add(text::fnv1a(&next.text));
        let hash = sum.wrapping_mul(0x9e37_79b1) >> 16;
        Some((hash as u16, term, next))
    })
}

fn saturated(count: usize) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

/// A title in Chinese marks, or a capital inside a sentence.
fn has_name(passage: &str) -> bool {
    let words = || passage.split_whitespace();
    passage.contains(['《', '「'])
        || words().zip(words().skip(1)).any(|(before, word)| {
            let mut letters = word.trim_start_matches(['"', '“', '\'']).chars();
            letters.next().is_some_and(char::is_uppercase)
                && letters.next().is_some_and(char::is_alphabetic)
                && before.ends_with(char::is_alphabetic)
                && !GREETINGS
                    .iter()
                    .any(|greeting| before.eq_ignore_ascii_case(greeting))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traits(passage: &str) -> Traits {
        Traits::of(
            passage,
            &text::terms(passage),
            "1970-01-10T08:00:00Z".parse().unwrap(),
        )
    }

    #[test]
    fn traits_survive_storage() {
        for passage in [
            "",
            "Did you see my two kites in Tartu yesterday?",
            "我总是走路上班",
        ] {
            assert_eq!(
                Traits::from_bytes(&traits(passage).to_bytes()),
                Some(traits(passage))
            );
        }
        assert_eq!(Traits::from_bytes(&[0xff; 7]), None);
    }

    #[test]
    fn english_and_chinese_read_alike() {
        for passage in [
            "Did you see my two copies of Solaris yesterday?",
            "你昨天看到我的两本《索拉里斯星》了吗",
        ] {
            let found = traits(passage);
            assert!(
                found.asks && found.has_number && found.has_name,
                "{found:?}"
            );
            assert_eq!(
                (found.first_person, found.second_person, found.days),
                (1, 1, Some(8..=8))
            );
        }
        assert!(!traits("Hey Ines! That is good, Ines. So I'm told.").has_name);
    }
}
