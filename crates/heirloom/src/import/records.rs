//! Streams the objects out of JSON Lines, arrays and conversations, in any mixture.

use std::io::Read;

use serde_json::{Map, Value};

use super::message::{conversation_id, set_default_thread};
use super::parse::parse;
use super::path::{SQLITE_START, ZIP_START};
use super::recover::skip_record;
use super::scan::{self, DEEPEST, Flaw, LARGEST_RECORD, Scan};
use super::window::Window;
use super::{Fault, Record};

/// How much of a file that starts with something else is searched for JSON.
const SNIFFED_BYTES: usize = 64 * 1024;
/// So many faults before the first record mean that the file is of another kind.
const MOST_OPENING_FAULTS: u64 = 100;
/// An array, of objects with `conversations`, each with `messages`.
const MOST_LISTS: usize = 3;
const SHAPES: &str = "give JSON Lines, a JSON array, or an object with \"messages\"";

/// The objects in the input. After a fault, reading goes on with the next record.
pub(crate) fn records<R: Read>(input: R) -> Records<R> {
    Records {
        window: Window::new(input),
        lists: Vec::new(),
        limit: LARGEST_RECORD,
        read: 0,
        faults: 0,
        is_done: false,
    }
}

pub(crate) struct Records<R> {
    window: Window<R>,
    /// The arrays that are open, the innermost last.
    lists: Vec<List>,
    /// The size of the largest record.
    pub limit: usize,
    read: u64,
    faults: u64,
    is_done: bool,
}

struct List {
    line: u64,
    /// The object that holds the list, unless it is a bare array.
    conversation: Option<Conversation>,
    first_column: Option<usize>,
    follows_comma: bool,
    follows_fault: bool,
}

struct Conversation {
    id: Option<Value>,
    column: usize,
    is_intact: bool,
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_done {
            if self.read == 0 && self.faults == MOST_OPENING_FAULTS {
                self.is_done = true;
                let cause = format!(
                    "reading stopped after {MOST_OPENING_FAULTS} faults and no message; {SHAPES}"
                );
                return Some(Err(Fault {
                    line: self.window.line,
                    cause,
                }));
            }
            if let Some(item) = self.step().transpose() {
                *(if item.is_ok() {
                    &mut self.read
                } else {
                    &mut self.faults
                }) += 1;
                if let Some(list) = self.lists.last_mut() {
                    list.follows_fault = item.is_err();
                }
                return Some(item);
            }
        }
        let error = self.window.error.take()?;
        Some(Err(Fault {
            line: self.window.line,
            cause: format!("reading stopped: {error}"),
        }))
    }
}

impl<R: Read> Records<R> {
    fn step(&mut self) -> Result<Option<Record>, Fault> {
        self.window.skip_blanks();
        let is_first = self.read + self.faults == 0 && self.lists.is_empty();
        // A comment, or the fence around JSON that was copied from a chat.
        let is_remark = [&b"#"[..], b"//", b"```"]
            .iter()
            .any(|start| self.window.has_at(0, start));
        match (self.window.peek(0), self.lists.last_mut()) {
            (None, _) => {
                self.is_done = true;
                let lists = std::mem::take(&mut self.lists);
                lists
                    .into_iter()
                    .next_back()
                    .filter(|_| self.window.error.is_none())
                    .map_or(Ok(()), List::unclosed)?;
            }
            (Some(b','), list) => {
                list.into_iter().for_each(|list| list.follows_comma = true);
                self.window.advance(1);
            }
            (Some(b']'), Some(_)) => self.close_list()?,
            (Some(b'['), None)
                if matches!(self.window.peek_past_blanks(1), Some(b'{' | b']' | b'n')) =>
            {
                self.open_list(0, None)
            }
            _ if is_remark => self.window.skip_line(),
            (Some(b'{'), _) => return self.object(),
            _ if is_first && let Some(cause) = other_kind(self.window.first(SNIFFED_BYTES)) => {
                self.is_done = true;
                return Err(Fault {
                    line: self.window.line,
                    cause: format!("{cause}; {SHAPES}"),
                });
            }
            _ => {
                let (line, in_array) = (self.window.line, !self.lists.is_empty());
                skip_record(&mut self.window, in_array, None);
                return Err(Fault {
                    line,
                    cause: r#"this is not a JSON object such as {"text": "…"}"#.into(),
                });
            }
        }
        Ok(None)
    }

    fn object(&mut self) -> Result<Option<Record>, Fault> {
        let (line, column) = (self.window.line, self.window.column);
        let scan = scan::value(&mut self.window, self.limit);
        if let Some(list) = self
            .lists
            .pop_if(|list| list.was_cut_off_before(column, scan.list_start.is_some()))
        {
            return list.unclosed().map(|()| None);
        }
        if let Some(list) = self.lists.last_mut() {
            list.first_column.get_or_insert(column);
            list.follows_comma = false;
        }
        if let Some(start) = scan.list_start.filter(|_| self.lists.len() < MOST_LISTS) {
            let header = self.header(&scan, start);
            let is_message = header.contains_key("text") || header.contains_key("content");
            if !is_message || self.window.peek_past_blanks(start + 1) == Some(b'{') {
                let conversation = Conversation {
                    id: conversation_id(header),
                    column,
                    is_intact: scan.flaw.is_none(),
                };
                self.open_list(start, Some(conversation));
                return Ok(None);
            }
        }
        if let Some(flaw) = scan.flaw {
            return Err(self.skip_flawed(flaw, scan.end));
        }
        let parsed = parse(self.window.first(scan.end));
        let parsed = parsed.map_err(|(offset, cause)| Fault {
            line: self.window.line_at(offset),
            cause,
        });
        self.window.advance(scan.end);
        let mut fields = parsed?;
        if let Some(id) = self
            .lists
            .last()
            .and_then(|list| list.conversation.as_ref()?.id.as_ref())
        {
            set_default_thread(&mut fields, id);
        }
        Ok(Some(Record { line, fields }))
    }

    /// A conversation's other fields. Those after its messages are seen only if all of it was scanned.
    fn header(&mut self, scan: &Scan, list_start: usize) -> Map<String, Value> {
        let bytes = self.window.first(scan.end);
        let rest = scan
            .list_end
            .filter(|_| scan.flaw.is_none())
            .map_or(&b"}"[..], |end| &bytes[end..]);
        let header = [&bytes[..list_start], b"null", rest].concat();
        parse(String::from_utf8_lossy(&header).as_bytes()).unwrap_or_default()
    }

    fn open_list(&mut self, bracket_at: usize, conversation: Option<Conversation>) {
        let line = self.window.line;
        self.lists.push(List {
            line,
            conversation,
            first_column: None,
            follows_comma: false,
            follows_fault: false,
        });
        self.window.advance(bracket_at + 1);
    }

    fn close_list(&mut self) -> Result<(), Fault> {
        self.window.advance(1);
        let Some(conversation) = self.lists.pop().and_then(|list| list.conversation) else {
            return Ok(());
        };
        let scan = scan::rest_of_object(&mut self.window, self.limit);
        if let Some(flaw) = scan.flaw {
            self.window.column = conversation.column;
            return Err(self.skip_flawed(flaw, scan.end));
        }
        self.window.advance(scan.end);
        Ok(())
    }

    fn skip_flawed(&mut self, flaw: Flaw, offset: usize) -> Fault {
        let (line, flaw_line) = (self.window.line, self.window.line_at(offset));
        let flaw_at = self.window.passed + offset as u64;
        let is_past_limit = matches!(flaw, Flaw::TooDeep | Flaw::TooLarge { .. });
        skip_record(
            &mut self.window,
            !self.lists.is_empty(),
            Some(offset).filter(|_| !is_past_limit),
        );
        let cut_off = "the record is cut off before its closing }";
        let (line, cause) = match flaw {
            // The scan ran on into the next record.
            _ if flaw_at >= self.window.passed => (line, cut_off.into()),
            Flaw::CutOff => (line, cut_off.into()),
            Flaw::OpenString => {
                (flaw_line, r"the line ends inside a string: it is cut off, or a line break needs writing as \n".into())
            }
            Flaw::Expected(what) => (flaw_line, format!("invalid JSON: expected {what}")),
            Flaw::TooDeep => (line, format!("the record is nested more than {DEEPEST} levels deep; flatten it")),
            Flaw::TooLarge { limit } => (line, format!("the record is larger than {} MiB; split it", limit >> 20)),
        };
        Fault { line, cause }
    }
}

impl List {
    /// Whether an object at this column is the next conversation, and no element of this one.
    fn was_cut_off_before(&self, column: usize, is_conversation: bool) -> bool {
        self.conversation
            .as_ref()
            .is_some_and(|conversation| !conversation.is_intact && column <= conversation.column)
            && (is_conversation
                || !self.follows_comma && self.first_column.is_some_and(|first| column < first))
    }

    /// The fault of a list with no end, unless its last element has just been reported.
    fn unclosed(self) -> Result<(), Fault> {
        let cause = "the list that starts here is cut off before its closing ]".into();
        if self.follows_fault {
            Ok(())
        } else {
            Err(Fault {
                line: self.line,
                cause,
            })
        }
    }
}

/// What a file is, if it starts like this and holds no JSON records.
fn other_kind(start: &[u8]) -> Option<&'static str> {
    let starts_record = |line: &[u8]| {
        matches!(
            line.trim_ascii(),
            [b'{' | b'['] | [b'{', b'"', ..] | [b'[', b'{', ..]
        )
    };
    let controls = start
        .iter()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
        .count();
    match start {
        _ if start.starts_with(ZIP_START) => Some("a ZIP archive can only be imported by its path"),
        _ if start.starts_with(SQLITE_START) => Some("a database can only be imported by its path"),
        [0x1F, 0x8B, ..] => Some("this file is compressed with gzip, and needs unpacking first"),
        _ if controls * 50 > start.len() => Some("this is a binary file"),
        _ if start
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .any(starts_record) =>
        {
            None
        }
        [b'[', ..] => Some("this is not a list of JSON objects"),
        _ => Some("this file is not JSON"),
    }
}
