//! Parses a Claude Code transcript.
//!
//! Rows form a tree, and rewound turns remain in the file, so messages are buffered until the file ends.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::dialog;
use super::prompt::PromptContent;
use super::{MID_TURN, RawMessage, ThreadInfo, Transcript, first_of, speaking_role, text_of};

/// A row with one of these set was not said by the user or to them.
const NOT_SPEECH: &[&str] = &[
    "isMeta",
    "isCompactSummary",
    "isSidechain",
    "isApiErrorMessage",
];
/// Rows that may look like speech, and are known not to be.
const BOOKKEEPING: &[&str] = &[
    "system",
    "progress",
    "summary",
    "last-prompt",
    "api-request-blob",
];
const DIALOG_TOOL: &str = "AskUserQuestion";

pub(super) fn is_row(row: &Value) -> bool {
    let has = |key| row.get(key).is_some();
    let is_bookkeeping = has("sessionId")
        && !["text", "content", "message", "body", "parts", "value"]
            .into_iter()
            .any(has);
    has("sessionId") && has("parentUuid")
        || has("leafUuid")
        || is_bookkeeping
        || matches!(
            row["type"].as_str(),
            Some("queue-operation" | "file-history-snapshot")
        )
}

#[derive(Default)]
pub(super) struct ClaudeCodeParser {
    cwd: Value,
    /// Each row's position in the conversation, by row id.
    places: HashMap<String, RowPosition>,
    /// The turn that a typed prompt began, by the id of the preceding row.
    continuations: HashMap<Option<String>, usize>,
    /// The turns that have a row after their prompt.
    answered: HashSet<usize>,
    /// Whether each tool call was to the dialog tool, by call id.
    calls: HashMap<String, bool>,
    /// What was typed while the agent worked, and has not reached it yet.
    queue: VecDeque<Value>,
    /// Older versions write a mid-turn message only as a queue operation, and newer ones as an attachment too.
    queued_speech: Vec<(String, Option<usize>)>,
    attached: Vec<String>,
}

#[derive(Clone, Default)]
struct RowPosition {
    /// The nearest row at or above this one that is part of the dialogue.
    anchor: Option<String>,
    turn: Option<usize>,
}

impl ClaudeCodeParser {
    pub fn take(&mut self, row: &Value, transcript: &mut Transcript) {
        self.cwd = first_of([&row["cwd"], &self.cwd]);
        transcript.thread = ThreadInfo {
            // A fork's copy of a message is the original message.
            id: first_of([&row["forkedFrom"]["sessionId"], &row["sessionId"]]),
            cwd: self.cwd.clone(),
            ..ThreadInfo::default()
        };
        let is_hidden = NOT_SPEECH.iter().any(|flag| row[flag] == true);
        let prompt = (row["type"] == "user" && !is_hidden && is_from_person(row))
            .then(|| PromptContent::read(&text_of(&row["message"]["content"])));
        let is_mid_turn = blocks(row, "tool_result").next().is_some();
        let begins_turn = matches!(prompt, Some(PromptContent::Typed(_))) && !is_mid_turn;
        self.place(row, begins_turn, transcript);
        match row["type"].as_str().unwrap_or_default() {
            _ if is_hidden => {}
            "assistant" => self.assistant(row, transcript),
            "user" => {
                for result in blocks(row, "tool_result") {
                    self.tool_result(result, row, transcript);
                }
                if let Some(prompt) = prompt {
                    transcript.add_prompt(prompt, &row["uuid"], &row["timestamp"], is_mid_turn);
                }
            }
            "queue-operation" => self.queue_operation(row, transcript),
            "attachment" => self.attachment(row, transcript),
            kind if !BOOKKEEPING.contains(&kind) && seems_speech(kind, row) => {
                transcript.note_unknown(kind)
            }
            _ => {}
        }
    }

    /// A prompt that follows the same row as an earlier one has replaced it.
    fn place(&mut self, row: &Value, begins_turn: bool, transcript: &mut Transcript) {
        if row["isSidechain"] == true {
            return;
        }
        let Some(id) = row["uuid"].as_str() else {
            return;
        };
        if let Some(known) = self.places.get(id) {
            transcript.turn = known.turn;
            return;
        }
        let mut place = match row["parentUuid"].as_str() {
            Some(parent) => self.places.get(parent).cloned().unwrap_or(RowPosition {
                anchor: Some(parent.to_owned()),
                turn: None,
            }),
            None => RowPosition::default(),
        };
        self.answered.extend(place.turn);
        transcript.turn = place.turn;
        if begins_turn {
            let turn = transcript.begin_turn();
            place.turn = Some(turn);
            // Rows without any parent link cannot indicate a rewind.
            if let Some(earlier) = self.continuations.insert(place.anchor.clone(), turn)
                && (place.anchor.is_some() || self.answered.contains(&earlier))
            {
                transcript.rewind(earlier);
            }
        }
        let is_dialogue = speaking_role(&row["type"]).is_some() && row["isMeta"] != true;
        if is_dialogue || row["subtype"] == "compact_boundary" {
            place.anchor = Some(id.to_owned());
        }
        self.places.insert(id.to_owned(), place);
    }

    fn assistant(&mut self, row: &Value, transcript: &mut Transcript) {
        for call in blocks(row, "tool_use") {
            if let Some(id) = call["id"].as_str() {
                self.calls
                    .insert(id.to_owned(), call["name"] == DIALOG_TOOL);
            }
        }
        if row["message"]["model"] != "<synthetic>" {
            let text = text_of(&row["message"]["content"]);
            let id = row["uuid"].clone();
            let time = row["timestamp"].clone();
            transcript.add(RawMessage::new(id, "assistant", text, time));
        }
    }

    fn tool_result(&mut self, result: &Value, row: &Value, transcript: &mut Transcript) {
        let call = result["tool_use_id"].as_str().unwrap_or_default();
        let id = &row["uuid"];
        let time = &row["timestamp"];
        let is_dialog = self.calls.remove(call).unwrap_or(true);
        if result["is_error"] == true {
            let text = text_of(&result["content"]);
            let Some(reason) = dialog::refusal_reason(&text) else {
                return;
            };
            match PromptContent::read(reason) {
                PromptContent::Host => {
                    transcript.add_answers(dialog::partial_answers(reason), id, time)
                }
                prompt => transcript.add_prompt(prompt, &RawMessage::part_id(id, call), time, true),
            }
        } else if is_dialog {
            transcript.add_answers(dialog::claude_code_answers(&row["toolUseResult"]), id, time);
        }
    }

    fn queue_operation(&mut self, row: &Value, transcript: &mut Transcript) {
        let operation = row["operation"].as_str().unwrap_or_default();
        if operation == "enqueue" {
            self.queue.push_back(row.clone());
            return;
        }
        let is_named = |queued: &Value| queued["content"] == row["content"];
        let taken = self
            .queue
            .remove(self.queue.iter().position(is_named).unwrap_or(0));
        // `dequeue` leads to a row of its own, and `popAll` takes the text back into the editor.
        let was_read = row["reason"]
            .as_str()
            .is_none_or(|reason| reason.contains("mid_turn"));
        if operation != "remove" || !was_read {
            return;
        }
        let Some(queued) = taken else {
            return;
        };
        let text = text_of(&queued["content"]);
        if let Some(at) = self.attached.iter().rposition(|other| *other == text) {
            self.attached.remove(at);
        } else if let Some(words) = PromptContent::read(&text).users_words() {
            let time = &queued["timestamp"];
            let speech = RawMessage::new(
                RawMessage::part_id(time, MID_TURN),
                "user",
                words,
                time.clone(),
            );
            let number = transcript.add(speech.mid_turn());
            self.queued_speech.push((text, number));
        }
    }

    fn attachment(&mut self, row: &Value, transcript: &mut Transcript) {
        let attachment = &row["attachment"];
        let kind = attachment["type"].as_str().unwrap_or_default();
        if kind != "queued_command" {
            if attachment["origin"]["kind"] == "human" {
                transcript.note_unknown(kind);
            }
            return;
        }
        let text = text_of(&attachment["prompt"]);
        match self
            .queued_speech
            .iter()
            .rposition(|(other, _)| *other == text)
        {
            Some(at) => transcript.remove(self.queued_speech.remove(at).1),
            None => self.attached.push(text.clone()),
        }
        let is_prompt = attachment["commandMode"]
            .as_str()
            .is_none_or(|mode| mode == "prompt");
        if is_prompt && is_from_person(attachment) && attachment["isMeta"] != true {
            transcript.add_prompt(
                PromptContent::read(&text),
                &row["uuid"],
                &row["timestamp"],
                true,
            );
        }
    }
}

fn is_from_person(row: &Value) -> bool {
    let origin = row["origin"]["kind"].as_str();
    row["promptSource"] != "system" && origin.is_none_or(|kind| kind == "human")
}

fn blocks<'a>(row: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    let content = row["message"]["content"].as_array();
    content
        .into_iter()
        .flatten()
        .filter(move |block| block["type"] == kind)
}

fn seems_speech(kind: &str, row: &Value) -> bool {
    speaking_role(&row["message"]["role"]).is_some() || super::seems_speech(kind, row)
}
