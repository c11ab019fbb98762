//! Buffers a coding agent's messages until it is known which turns were rewound.

use std::collections::BTreeMap;

use serde_json::Value;

use super::dialog::DialogAnswer;
use super::prompt::PromptContent;
use super::{RawMessage, ThreadInfo};

/// The buffer is flushed when it exceeds this size. Flushed turns can no longer be rewound.
const MOST_HELD_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Transcript {
    /// The thread of the current row.
    pub thread: ThreadInfo,
    pub line: u64,
    pub turn: Option<usize>,
    turns: Vec<TurnNode>,
    held: Vec<Option<PendingMessage>>,
    /// How many messages have been flushed.
    released: usize,
    held_bytes: usize,
    /// By kind: the first line and the number of rows that seem to hold speech, and were not understood.
    pub unknown: BTreeMap<String, (u64, u64)>,
}

/// A turn's place in the tree that rewinds and retries make of a conversation.
struct TurnNode {
    previous: Option<usize>,
    is_rewound: bool,
}

pub(super) struct PendingMessage {
    pub speech: RawMessage,
    pub thread: ThreadInfo,
    pub line: u64,
    pub is_rewound: bool,
    turn: Option<usize>,
}

impl Transcript {
    /// Starts a turn after the current one.
    pub fn begin_turn(&mut self) -> usize {
        let turn = self.turns.len();
        let previous = self.turn.replace(turn);
        self.turns.push(TurnNode {
            previous,
            is_rewound: false,
        });
        turn
    }

    /// Marks a turn as rewound, which also discards the turns that descend from it.
    pub fn rewind(&mut self, turn: usize) {
        self.turns[turn].is_rewound = true;
    }

    /// Rewinds the last `count` turns, and continues from the one before them.
    pub fn rewind_last(&mut self, count: u64) {
        for _ in 0..count {
            let Some(turn) = self.turn else { break };
            self.rewind(turn);
            self.turn = self.turns[turn].previous;
        }
    }

    /// Returns the message's number, unless it is blank.
    pub fn add(&mut self, speech: RawMessage) -> Option<usize> {
        if speech.text.trim().is_empty() {
            return None;
        }
        self.held_bytes += speech.text.len() + size_of::<PendingMessage>();
        self.held.push(Some(PendingMessage {
            speech,
            thread: self.thread.clone(),
            line: self.line,
            is_rewound: false,
            turn: self.turn,
        }));
        Some(self.released + self.held.len() - 1)
    }

    pub fn remove(&mut self, number: Option<usize>) {
        if let Some(at) = number.and_then(|number| number.checked_sub(self.released)) {
            self.held[at] = None;
        }
    }

    /// A plan is stored as the assistant's, since it wrote it.
    pub fn add_prompt(
        &mut self,
        prompt: PromptContent,
        id: &Value,
        time: &Value,
        is_mid_turn: bool,
    ) {
        let speech = |id, role, text| RawMessage::new(id, role, text, time.clone());
        match prompt {
            PromptContent::Typed(words) if is_mid_turn => {
                self.add(speech(id.clone(), "user", words).mid_turn())
            }
            PromptContent::Typed(words) => self.add(speech(id.clone(), "user", words)),
            PromptContent::Plan { plan, feedback } => {
                self.add(speech(id.clone(), "assistant", plan));
                let id = RawMessage::part_id(id, "feedback");
                self.add(speech(id, "user", feedback.unwrap_or_default()))
            }
            PromptContent::Host => None,
        };
    }

    /// Each answer follows its question, since it may mean nothing alone.
    pub fn add_answers(&mut self, answers: Vec<DialogAnswer>, id: &Value, time: &Value) {
        for (number, DialogAnswer { question, answer }) in (1..).zip(answers) {
            let Some(words) = PromptContent::read(&answer).users_words() else {
                continue;
            };
            let part = |name: &str| RawMessage::part_id(id, &format!("{name}-{number}"));
            let question = RawMessage::new(part("question"), "assistant", question, time.clone());
            self.add(question);
            self.add(RawMessage::new(part("answer"), "user", words, time.clone()).mid_turn());
        }
    }

    pub fn note_unknown(&mut self, kind: &str) {
        let kind = kind.chars().take(60).collect();
        self.unknown.entry(kind).or_insert((self.line, 0)).1 += 1;
    }

    pub fn is_full(&self) -> bool {
        self.held_bytes > MOST_HELD_BYTES
    }

    pub fn release(&mut self) -> Vec<PendingMessage> {
        for at in 0..self.turns.len() {
            let previous = self.turns[at].previous;
            self.turns[at].is_rewound |= previous.is_some_and(|turn| self.turns[turn].is_rewound);
        }
        self.released += self.held.len();
        self.held_bytes = 0;
        let settle = |held: PendingMessage| PendingMessage {
            is_rewound: held.turn.is_some_and(|turn| self.turns[turn].is_rewound),
            ..held
        };
        self.held.drain(..).flatten().map(settle).collect()
    }
}
