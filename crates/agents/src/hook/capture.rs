//! Turns events into captures.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use heirloom::{ImportOptions, Message, Result, Role, Time, transcript};

use super::Run;
use super::thread::{TurnKind, TurnLog};
use crate::hosts::claude_code::machine_turns;
use crate::queue::Capture;
use crate::turn::storable;
use crate::{Activity, Turn};

/// Of a turn that wrote more than this to its transcript, only the end is read.
const LONGEST_READ_BYTES: u64 = 4 << 20;
/// So much of what came before a turn is read again, to see whether the turn took any of it back.
const REWIND_LOOKBACK_BYTES: u64 = 1 << 20;
const SOURCE: &str = "hook";

impl Run {
    /// Opens a turn, and gives the user's words, masked. They are captured now, as an interrupted turn has no end.
    pub(super) fn capture_prompt(&mut self, prompt: &str) -> Result<Option<String>> {
        let words = if self.thread.is_scheduled(prompt) {
            None
        } else {
            transcript::users_words(prompt)
        };
        if let Some(words) = &words {
            self.thread.private.read(words);
        }
        let words = words.map(|words| storable(&words));
        if self
            .thread
            .last_prompt()
            .is_some_and(|turn| turn.kind == TurnKind::Withheld)
        {
            self.thread.skip_to_end_of(self.event.transcript.as_deref());
        }
        let id = self.open_turn(if words.is_some() {
            TurnKind::Captured
        } else {
            TurnKind::Machine
        });
        if let Some(words) = &words
            && self.may_capture
        {
            self.spool_message(self.message(id, Role::User, words.clone()), None)?;
        }
        Ok(words)
    }

    pub(super) fn capture_reply(&mut self, reply: &str) -> Result<()> {
        let named = self.event.turn.clone();
        let open = self
            .thread
            .last_prompt()
            .filter(|turn| named.is_none_or(|named| named == turn.id));
        let saw_prompt = open.is_some();
        let open = open.map(|turn| turn.id.clone());
        let id = open.unwrap_or_else(|| self.open_turn(TurnKind::Captured));
        if !self.is_turn_captured() {
            return Ok(());
        }
        let reply = self.message(format!("{id}/reply"), Role::Assistant, storable(reply));
        self.spool_message(reply, Some(Activity::default()))?;
        self.capture_transcript(saw_prompt)
    }

    /// Only the transcript has the files and commands of a turn, and what the assistant said on the way.
    pub(super) fn capture_transcript(&mut self, saw_prompt: bool) -> Result<()> {
        let Some(file) = self.event.transcript.clone() else {
            return Ok(());
        };
        if !self.is_turn_captured() {
            return Ok(());
        }
        let Ok((rows, end)) = whole_lines_from(&file, self.thread.read_to) else {
            return Ok(());
        };
        let is_allowed = |folder: Option<&Path>, time| self.consent.allows(folder, time);
        let mut messages =
            transcript::read_speech(&rows, &is_allowed, &ImportOptions::local()).messages;
        let activity = Activity::read(&rows[..], &self.thread.folder, &is_allowed);
        let machine_turns = machine_turns(&rows);
        for turn in self
            .thread
            .turns
            .iter_mut()
            .filter(|turn| machine_turns.contains(&turn.id))
        {
            turn.kind = TurnKind::Machine;
            self.spool.withdraw(turn.time, &self.thread.id);
        }
        for said in messages.iter().filter(|said| said.role == Role::User) {
            self.thread.private.read(&said.text);
        }
        // The prompt's hook has the prompt, but not what was said in a dialog or while the agent worked.
        messages.retain(|message| {
            message.role == Role::Assistant
                || !saw_prompt
                || message.metadata.contains_key(transcript::MID_TURN)
        });
        let mut rewound = rewound_by(&file, &rows, end);
        for message in messages.iter_mut().chain(&mut rewound) {
            message.text = storable(&message.text);
            message.thread = Some(self.thread.id.clone());
        }
        if !messages.is_empty() || !rewound.is_empty() || activity != Activity::default() {
            let turn = Turn {
                thread: self.thread.id.clone(),
                messages,
                activity: Some(activity),
                rewound,
            };
            // Just before the reply, which was spooled first because it matters more.
            self.spool_turn(Time::from_unix_micros(self.now.unix_micros() - 1), turn)?;
        }
        self.thread.read_to = end;
        Ok(())
    }

    /// A turn that was withheld at any point stays so. Its part of the transcript is then skipped.
    fn is_turn_captured(&mut self) -> bool {
        let may_capture = self.may_capture;
        let is_captured = may_capture
            && self
                .thread
                .last_prompt()
                .is_some_and(|turn| turn.kind != TurnKind::Withheld);
        if !is_captured {
            self.thread.skip_to_end_of(self.event.transcript.as_deref());
        }
        is_captured
    }

    fn open_turn(&mut self, kind: TurnKind) -> String {
        let id = self
            .event
            .turn
            .clone()
            .unwrap_or_else(|| self.now.unix_micros().to_string());
        let kind = if self.may_capture {
            kind
        } else {
            TurnKind::Withheld
        };
        self.thread.turns.push(TurnLog {
            id: id.clone(),
            time: self.now,
            kind,
            given: Vec::new(),
        });
        id
    }

    fn message(&self, id: String, role: Role, text: String) -> Message {
        let mut message = Message::new(text);
        message.id = Some(id);
        message.role = role;
        message.time = Some(self.now);
        message.thread = Some(self.thread.id.clone());
        message.agent = Some(self.thread.agent.clone());
        message.source = Some(SOURCE.into());
        message
    }

    fn spool_message(&self, message: Message, activity: Option<Activity>) -> Result<()> {
        let turn = Turn {
            thread: self.thread.id.clone(),
            messages: vec![message],
            activity,
            ..Turn::default()
        };
        self.spool_turn(self.now, turn)
    }

    fn spool_turn(&self, time: Time, mut turn: Turn) -> Result<()> {
        turn.strip_echoes(&self.thread.private);
        self.spool.add(
            time,
            &Capture {
                spaces: self.spaces.clone(),
                folder: self.thread.folder.clone(),
                turn,
            },
        )
    }
}

/// The messages that were taken back by these rows, which end at `end` in the transcript.
fn rewound_by(transcript: &Path, rows: &[u8], end: u64) -> Vec<Message> {
    let rows_start = end - rows.len() as u64;
    let start = rows_start.saturating_sub(REWIND_LOOKBACK_BYTES);
    let read = || {
        let mut earlier = vec![0; (rows_start - start) as usize];
        let mut file = File::open(transcript)?;
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut earlier).map(|()| earlier)
    };
    let mut lines = read().unwrap_or_default();
    if start > 0 {
        lines.drain(
            ..lines
                .iter()
                .position(|byte| *byte == b'\n')
                .unwrap_or(lines.len()),
        );
    }
    let new_from = lines.len();
    lines.extend_from_slice(rows);
    crate::rewind::newly_rewound(&lines, new_from)
}

/// The lines from an offset on, and where they end. The host may be in the middle of writing one more.
fn whole_lines_from(transcript: &Path, offset: u64) -> std::io::Result<(Vec<u8>, u64)> {
    let length = transcript
        .metadata()
        .ok()
        .filter(|file| file.is_file())
        .ok_or(std::io::ErrorKind::NotFound)?
        .len();
    let wanted = if offset > length { 0 } else { offset };
    let start = wanted.max(length.saturating_sub(LONGEST_READ_BYTES));
    let mut file = File::open(transcript)?;
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(LONGEST_READ_BYTES).read_to_end(&mut bytes)?;
    bytes.truncate(
        bytes
            .iter()
            .rposition(|byte| *byte == b'\n')
            .map_or(0, |at| at + 1),
    );
    let end = start + bytes.len() as u64;
    if start > wanted {
        bytes.drain(
            ..bytes
                .iter()
                .position(|byte| *byte == b'\n')
                .map_or(0, |at| at + 1),
        );
    }
    Ok((bytes, end))
}
