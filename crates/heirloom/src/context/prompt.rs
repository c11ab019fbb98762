//! What a prompt is, which decides what it may be given.

use heirloom_language::dialogue::Words;
use heirloom_language::reader::{Act, Needs, Reader, Reading, Request};
use heirloom_language::text::{self, mask_secrets};
use heirloom_language::time_questions::TimeQuestion;
use heirloom_language::{query_cues, rules};
use serde::{Deserialize, Serialize};

/// The reader is given the two ends of a longer prompt, where a paste has its request.
const END_BYTES: usize = 300;
/// From these probabilities a prompt is a chore, is a pleasantry, is about the past, or may be.
const CHORE: f32 = 0.45;
const PLEASANTRY: f32 = 0.8;
const PAST: f32 = 0.35;
const PAST_AT_WORK: f32 = 0.8;
const MAYBE_PAST: f32 = 0.12;
/// A longer prompt has a subject of its own, however it begins.
const LONGEST_CHORE_WORDS: usize = 30;
const FEW_WORDS: usize = 10;
const SUBJECT_TERMS: usize = 4;
const LONGEST_SEARCH_WORDS: usize = 2;
/// A longer question is a request to work something out, and not to look something up.
const LONGEST_LOOKUP_WORDS: usize = 16;
const POINTERS: &str = "this|that|it|these|those";
const OPENINGS_OF_A_QUESTION: &str = "what|what's|when|where|which|who|how was|my last|our last";

/// What sort of prompt a block is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PromptKind {
    /// A routine step, or a reply to the last turn. It is given nothing but a rule that governs it.
    Chore,
    /// A task or a request for advice. It is given the statements that apply, and up to two earlier outcomes.
    #[default]
    Request,
    /// A question about the past. It is given the evidence.
    Question,
}

/// A prompt, read once for all spaces.
pub(super) struct Prompt<'a> {
    pub text: &'a str,
    pub reading: Reading,
    pub needs: Option<Needs>,
    pub kind: PromptKind,
    pub time: TimeQuestion,
    /// It is a short question, whose answer may simply have been said before.
    pub is_lookup: bool,
    pub has_many_words: bool,
    /// It is mostly a pasted log or trace.
    pub is_output: bool,
    /// It says what it is about. "Add a test for this" leaves that to the conversation.
    pub names_its_subject: bool,
}

impl<'a> Prompt<'a> {
    pub fn read(text: &'a str, reader: Reader<'_>) -> Self {
        let ends = ends(text);
        let ends = mask_secrets(&ends);
        let is_small_talk = rules::is_small_talk(text);
        // If the model fails, the search will say why.
        let reading = (!is_small_talk)
            .then(|| reader.read(&[&ends]).ok()?.pop())
            .flatten()
            .unwrap_or_else(|| heirloom_language::reader::read_words(&ends));
        let words = word_count(text);
        let time = TimeQuestion::of(&ends);
        let past = reading.act(Act::Past);
        let asks_about_own = text.trim_end().ends_with('?') && Words::of(&ends).has("my|our");
        let is_lookup = words <= LONGEST_LOOKUP_WORDS
            && (past >= MAYBE_PAST || asks_about_own || query_cues::asks_for_a_value(text));
        let is_chore = reading.act(Act::Chore) + reading.act(Act::Chat) >= CHORE
            && words <= LONGEST_CHORE_WORDS;
        // A question or a request with its own subject is no chore, however routine it sounds.
        let has_subject = is_lookup && text::terms(text).len() >= 2;
        // A bare word or two that asks for no action is a search.
        let action = reading.act(Act::Chore) + reading.act(Act::Task) + reading.act(Act::Advice);
        // The head on words takes any lone word that it does not know for a likely chore.
        let asks_for_action = action >= if reading.vector.is_empty() { 0.9 } else { 0.4 };
        let is_pleasantry = !reading.vector.is_empty() && reading.act(Act::Chat) >= PLEASANTRY;
        let has_keyword = text.contains(char::is_alphabetic) && !text::terms(text).is_empty();
        let is_search =
            words <= LONGEST_SEARCH_WORDS && !asks_for_action && !is_pleasantry && has_keyword;
        // During work, most questions in the past tense are about the last few turns.
        let least_past = if is_about_software(&reading) && words > LONGEST_LOOKUP_WORDS {
            PAST_AT_WORK
        } else {
            PAST
        };
        // "Book the same hotel as last time" is a request.
        let asks_for_latest = time.wants_latest
            && words <= LONGEST_LOOKUP_WORDS
            && Words::of(&ends).starts_with(OPENINGS_OF_A_QUESTION);
        let asks_about_time = time.is_upcoming || time.asks_for_order || asks_for_latest;
        let kind = if is_small_talk {
            PromptKind::Chore
        } else if past >= least_past || asks_about_time || is_search {
            PromptKind::Question
        } else if is_chore && !has_subject {
            PromptKind::Chore
        } else {
            PromptKind::Request
        };
        Self {
            text,
            needs: reader.needs(&reading),
            reading,
            kind,
            time,
            is_lookup,
            has_many_words: words > FEW_WORDS,
            is_output: text::is_output(text),
            names_its_subject: is_lookup && !Words::of(&ends).has(POINTERS)
                || names_its_subject(&ends),
        }
    }

    pub fn is_about_software(&self) -> bool {
        is_about_software(&self.reading)
    }

    pub fn request(&self) -> Request<'_> {
        Request {
            text: self.text,
            reading: &self.reading,
            needs: self.needs.as_ref(),
        }
    }
}

impl PromptKind {
    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Chore => "a chore or a reply",
            Self::Request => "a task or a request for advice",
            Self::Question => "a question about the past",
        }
    }
}

fn is_about_software(reading: &Reading) -> bool {
    reading.topics(1.0).has_software()
}

fn names_its_subject(prompt: &str) -> bool {
    let words = || {
        prompt
            .split_whitespace()
            .filter(|word| !word.contains("://"))
    };
    let terms: usize = words().map(|word| text::terms(word).len()).sum();
    terms >= SUBJECT_TERMS || words().any(text::is_name_in_code)
}

fn ends(prompt: &str) -> String {
    if prompt.len() <= 2 * END_BYTES {
        return prompt.trim().to_owned();
    }
    let head = &prompt[..prompt.floor_char_boundary(END_BYTES)];
    let tail = &prompt[prompt.ceil_char_boundary(prompt.len() - END_BYTES)..];
    format!("{head} {tail}")
}

/// In a script without spaces, two characters count as a word.
fn word_count(text: &str) -> usize {
    text.split_whitespace().count() + text.chars().filter(|&char| text::is_dense(char)).count() / 2
}
