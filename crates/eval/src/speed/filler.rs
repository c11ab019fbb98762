//! Any number of messages with real word frequencies: each is the start of one real text and the end of another.

use heirloom::{Message, Role, Time};

use crate::data::Set;

/// A long message counts as several texts.
const LONGEST_TEXT_WORDS: usize = 48;
const THREAD_LENGTH: usize = 24;
/// The messages are spread over the four years from 2021, which hold the dates that the questions name.
const FIRST_SECOND: i64 = 1_609_459_200;
const SECONDS: i64 = 4 * 365 * 86_400;

pub struct Text {
    pub speaker: Option<String>,
    pub words: Vec<String>,
}

pub fn texts(set: &Set) -> Vec<Text> {
    let mut texts = Vec::new();
    for message in set.histories.iter().flat_map(|history| &history.messages) {
        let words: Vec<String> = message.text.split_whitespace().map(String::from).collect();
        let parts = words
            .chunks(LONGEST_TEXT_WORDS)
            .filter(|words| words.len() > 3);
        texts.extend(parts.map(|words| Text {
            speaker: message.speaker.clone(),
            words: words.to_vec(),
        }));
    }
    texts
}

pub fn messages(texts: &[Text], count: usize, seed: u64) -> impl Iterator<Item = Message> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(move |number| {
        let [start, end] = [(); 2].map(|()| &texts[random.usize(..texts.len())]);
        let [until, from] = [start, end].map(|text| random.usize(1..text.words.len()));
        let mut message = Message::new(
            [&start.words[..until], &end.words[from..]]
                .concat()
                .join(" "),
        );
        message.id = Some(format!("filler {seed} {number}"));
        message.thread = Some(format!("filler {seed} {}", number / THREAD_LENGTH));
        message.role = if number % 2 == 0 {
            Role::User
        } else {
            Role::Assistant
        };
        message.speaker.clone_from(&start.speaker);
        let second = FIRST_SECOND + SECONDS * number as i64 / count as i64;
        message.time = Some(Time::from_unix_micros(second * 1_000_000));
        message
    })
}
