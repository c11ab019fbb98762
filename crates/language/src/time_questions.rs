//! What a question asks about time, from its wording in English or Chinese.

use crate::text::is_stop_word;

#[rustfmt::skip]
const UPCOMING: &[&str] = &[
    "coming up", "upcoming", "my schedule", "my calendar", "my agenda", "my plans", "any plans", "have planned",
    "got planned", "do i have on", "have i got on", "whats on today", "whats on tomorrow", "whats on this",
    "whats on next", "whats due", "is due", "any deadlines", "my deadlines", "any appointments", "my appointments",
    "my next", "am i doing", "有什么安排", "有什么计划", "日程",
];
#[rustfmt::skip]
const LATEST: &[&str] = &[
    "my last", "our last", "last time", "i last", "we last", "my latest", "our latest", "most recent", "most recently",
    "上次", "上一次", "最近一次",
];
#[rustfmt::skip]
const ALL: &[&str] = &[
    "how many times", "how often", "came first", "happened first", "which first", "what order", "which order",
    "the order", "in order of", "timeline", "summarize", "summarise", "summary", "recap", "几次", "多少次", "顺序", "总结",
];
const ORDER: &[&str] = &["came first", "happened first"];

/// Words that open a question or a request for a list.
#[rustfmt::skip]
const OPENERS: &[&str] = &["what", "whats", "when", "whens", "any", "anything", "do", "show", "list", "remind"];
const ONESELF: &[&str] = &["i", "me", "my", "we", "us", "our"];
/// A question that has only these and function words has no subject but the asker's own days.
#[rustfmt::skip]
const OF_PLANS: &[&str] = &[
    "whats", "anything", "show", "list", "coming", "upcoming", "plans", "planned", "due", "deadlines", "appointments",
    "events", "important", "soon", "today", "tomorrow", "next", "week", "weekend", "month", "year", "days", "monday",
    "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
];

/// How a question is about time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TimeQuestion {
    /// It asks for plans and deadlines.
    pub is_upcoming: bool,
    /// It asks for the last time that something happened.
    pub wants_latest: bool,
    /// It counts, orders or sums up events.
    pub needs_all: bool,
    /// It asks which of some events was the earlier.
    pub asks_for_order: bool,
}

impl TimeQuestion {
    /// Reads a prompt.
    pub fn of(prompt: &str) -> Self {
        let lower = prompt.to_lowercase().replace(['\'', '’'], "");
        let words: Vec<&str> = lower
            .split(|char: char| !char.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let spaced = format!(" {} ", words.join(" "));
        let holds = |cue: &&str| {
            if cue.is_ascii() {
                spaced.contains(&format!(" {cue} "))
            } else {
                lower.contains(cue)
            }
        };
        let has = |cues: &[&str]| cues.iter().any(holds);
        // "Pack for my upcoming trip" names a plan, and does not ask for the plans.
        let asks = words.first().is_some_and(|word| OPENERS.contains(word));
        // "What are the upcoming films?" is about the world.
        let is_own = has(ONESELF)
            || words
                .iter()
                .all(|word| is_stop_word(word) || OF_PLANS.contains(word));
        let is_upcoming =
            has(UPCOMING) && (asks && is_own || !lower.is_ascii()) && words.len() <= 12;
        Self {
            is_upcoming,
            wants_latest: has(LATEST),
            needs_all: has(ALL),
            asks_for_order: has(ORDER),
        }
    }
}
