//! Streams the objects out of JSON Lines, arrays and conversations, in any mixture.

use std::io::Read;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::input::JsonBuffer;
use super::json::{SyntaxError, parse_object};
use super::message::{conversation_id, set_default_thread};
use super::path::{SQLITE_START, ZIP_START};
use super::{Fault, Record};
use crate::encoding::utf8_reader;

const LARGEST_RECORD: usize = 8 << 20;
/// A chat export's conversation is a tree that has to be read whole, and a transcript's row may hold pictures.
pub(super) const LARGEST_CHAT_RECORD: usize = 128 << 20;
/// This many errors before the first record mean that the file is in another format.
const MOST_OPENING_FAULTS: u64 = 100;
/// The deepest nesting of lists: an array of objects with `conversations`, each with `messages`.
const MOST_LISTS: usize = 3;
const SHAPES: &str =
    "give JSON Lines, a JSON array, an object with \"messages\", or CSV with a \"text\" column";

/// The objects in the input. After a fault, reading goes on with the next line that starts a record.
pub(crate) fn records(input: impl Read) -> Records<impl Read> {
    Records {
        input: JsonBuffer::new(utf8_reader(input)),
        lists: Vec::new(),
        limit: LARGEST_RECORD,
        read: 0,
        faults: 0,
        rescanned: 0,
        follows_fault: false,
        is_done: false,
    }
}

pub(crate) struct Records<R> {
    input: JsonBuffer<R>,
    /// The arrays that are open, the innermost last.
    lists: Vec<OpenList>,
    /// The size of the largest record.
    pub limit: usize,
    read: u64,
    faults: u64,
    /// How many bytes were scanned as part of a broken record, and may be scanned again.
    rescanned: usize,
    follows_fault: bool,
    is_done: bool,
}

#[derive(Default)]
struct OpenList {
    /// Where the list, or the object that holds it, starts.
    line: u64,
    column: usize,
    /// The other fields of the object that holds the list.
    header: Option<Map<String, Value>>,
    thread: Option<Value>,
    /// Whether the list is inside `chats`, one object further down.
    is_nested: bool,
    is_broken: bool,
    has_record_on_first_line: bool,
}

/// Where an object and its list end, found without parsing their values.
struct Outline {
    end: Result<usize, SyntaxError>,
    limit: usize,
    /// Where its list of messages or conversations starts and ends.
    list_start: Option<usize>,
    list_end: Option<usize>,
    is_list_nested: bool,
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_done {
            let Some(item) = self.step().transpose() else {
                continue;
            };
            self.read += u64::from(item.is_ok());
            self.faults += u64::from(item.is_err());
            self.follows_fault = item.is_err();
            return Some(item);
        }
        let error = self.input.error.take()?;
        Some(Err(self.stop(&format!("reading stopped: {error}"))))
    }
}

impl<R: Read> Records<R> {
    /// The other fields of the objects around the last record, the outermost first.
    pub fn headers(&self) -> Vec<&Map<String, Value>> {
        self.lists
            .iter()
            .filter_map(|list| list.header.as_ref())
            .collect()
    }

    fn step(&mut self) -> Result<Option<Record>, Fault> {
        if self.read == 0 && self.faults == MOST_OPENING_FAULTS
            || self.rescanned > LARGEST_CHAT_RECORD + 8 * self.input.consumed
        {
            let cause = format!("reading stopped after {} errors; {SHAPES}", self.faults);
            return Err(self.stop(&cause));
        }
        self.input.skip_blanks();
        let line = self.input.line;
        let column = self.input.column;
        let is_first = self.read + self.faults == 0 && self.lists.is_empty();
        let starts_records = self.input.peek(0) == Some(b'[') && self.lists.is_empty() && {
            let first = self.input.next_token(1);
            matches!(self.input.peek(first), Some(b'{' | b']' | b'n'))
        };
        match self.input.buffered() {
            [] => {
                self.is_done = true;
                if self.input.error.is_none() {
                    self.abandon_list()?;
                }
            }
            [b'{'] | [b'{', 1..=u8::MAX, ..] => return self.object(),
            [b']', ..] if !self.lists.is_empty() => self.close_list()?,
            _ if starts_records => {
                self.lists.push(OpenList {
                    line,
                    column,
                    ..OpenList::default()
                });
                self.input.consume(1);
            }
            // A comment, or the fence around JSON that was copied from a chat.
            [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => drop(self.input.skip_line()),
            start if is_first && let Some(cause) = other_kind(start) => {
                return Err(self.stop(&format!("{cause}; {SHAPES}")));
            }
            _ => {
                let cause = r#"this is not a JSON object such as {"text": "…"}"#.to_owned();
                if !self.lists.is_empty()
                    && let Ok(end) = self.input.end_of_value(0, self.limit)
                {
                    self.input.consume(end);
                    return Err(Fault { line, cause });
                }
                return Err(self.skip_broken(SyntaxError::new(0, cause)));
            }
        }
        Ok(None)
    }

    fn object(&mut self) -> Result<Option<Record>, Fault> {
        let line = self.input.line;
        let column = self.input.column;
        let outline = self.outline(1, false);
        if let Some(list) = self.lists.last_mut() {
            let is_beside = line > list.line && column <= list.column;
            let is_next_record = outline.list_start.is_some() || list.has_record_on_first_line;
            if list.is_broken && is_beside && is_next_record {
                return self.abandon_list().map(|()| None);
            }
            list.has_record_on_first_line |= line == list.line;
        }
        if self.open_conversation(&outline) {
            return Ok(None);
        }
        let end = match outline.end {
            Ok(end) => end,
            Err(error) if error.offset > outline.limit => {
                let mut json = serde_json::Deserializer::from_reader(&mut self.input);
                if IgnoredAny::deserialize(&mut json).is_err() {
                    self.input.skip_line();
                }
                let limit = outline.limit >> 20;
                let cause = format!("the record is larger than {limit} MiB; split it");
                return Err(Fault { line, cause });
            }
            Err(error) => return Err(self.skip_broken(error)),
        };
        let parsed = parse_object(&self.input.buffered()[..end])
            .map_err(|error| Fault::new(self.input.line_at(error.offset), error.cause));
        self.input.consume(end);
        let mut fields = parsed?;
        if let Some(thread) = self.lists.last().and_then(|list| list.thread.as_ref()) {
            set_default_thread(&mut fields, thread);
        }
        Ok(Some(Record { line, fields }))
    }

    /// Walks an object's members, from `offset` to its closing brace.
    fn outline(&mut self, mut offset: usize, mut is_nested: bool) -> Outline {
        let mut limit = self.limit;
        let mut list_start = None;
        let mut list_end = None;
        let mut is_list_nested = false;
        let input = &mut self.input;
        let mut walk = || loop {
            let key = input.next_token(offset);
            let key_end = match input.peek(key) {
                Some(b'}') if is_nested => {
                    is_nested = false;
                    offset = key + 1;
                    continue;
                }
                Some(b'}') => return Ok(key + 1),
                Some(b'"') => input.end_of_value(key, limit)?,
                _ => {
                    let cause = "invalid JSON: expected a name in double quotes";
                    return Err(SyntaxError::new(key, cause));
                }
            };
            let colon = input.next_token(key_end);
            if input.peek(colon) != Some(b':') {
                return Err(SyntaxError::new(colon, "invalid JSON: expected a colon"));
            }
            let value = input.next_token(colon + 1);
            match (input.peek(value), &input.buffered()[key + 1..key_end - 1]) {
                (Some(b'['), b"messages" | b"conversations" | b"results") if !is_nested => {
                    list_start = list_start.or(Some(value))
                }
                // Telegram's export of a whole account has its conversations in `chats.list`.
                (Some(b'{'), b"chats") if !is_nested => {
                    is_nested = true;
                    offset = value + 1;
                    continue;
                }
                (Some(b'['), b"list") if is_nested && list_start.is_none() => {
                    list_start = Some(value);
                    is_list_nested = true;
                }
                (Some(b'{'), b"mapping") | (Some(b'['), b"chat_messages") => {
                    limit = LARGEST_CHAT_RECORD
                }
                _ => {}
            }
            offset = input.end_of_value(value, limit)?;
            if list_start == Some(value) {
                list_end = Some(offset);
            }
        };
        let end = walk();
        if let Err(error) = &end {
            self.rescanned += error.offset.min(LARGEST_RECORD);
        }
        Outline {
            end,
            limit,
            list_start,
            list_end,
            is_list_nested,
        }
    }

    /// Enters the object's list, unless it has none or is itself a message.
    fn open_conversation(&mut self, outline: &Outline) -> bool {
        let is_in_transcript = self.limit > LARGEST_RECORD;
        let may_open = self.lists.len() < MOST_LISTS && !is_in_transcript;
        if !may_open {
            return false;
        }
        let Some(start) = outline.list_start else {
            return false;
        };
        // The fields after the list are known only if the whole object was buffered.
        let json = self.input.buffered();
        let tail = match (outline.list_end, &outline.end) {
            (Some(list_end), Ok(end)) => &json[list_end..*end],
            _ if outline.is_list_nested => b"}}",
            _ => b"}",
        };
        let header = [&json[..start], b"null", tail].concat();
        let header = parse_object(String::from_utf8_lossy(&header).as_bytes()).unwrap_or_default();
        let first = self.input.next_token(start + 1);
        let has_text = header.contains_key("text") || header.contains_key("content");
        if has_text && self.input.peek(first) != Some(b'{') {
            return false;
        }
        self.lists.push(OpenList {
            line: self.input.line,
            column: self.input.column,
            thread: conversation_id(header.clone()),
            header: Some(header),
            is_broken: matches!(&outline.end, Err(error) if error.offset <= outline.limit),
            is_nested: outline.is_list_nested,
            has_record_on_first_line: false,
        });
        self.input.consume(start + 1);
        true
    }

    fn close_list(&mut self) -> Result<(), Fault> {
        self.input.consume(1);
        if let Some(list) = self.lists.pop().filter(|list| list.header.is_some()) {
            match self.outline(0, list.is_nested).end {
                Ok(end) => self.input.consume(end),
                Err(error) => {
                    self.input.column = list.column;
                    return Err(self.skip_broken(error));
                }
            }
        }
        Ok(())
    }

    /// Leaves an unterminated list. This is an error, unless one was just reported for its last record.
    fn abandon_list(&mut self) -> Result<(), Fault> {
        match self.lists.pop() {
            Some(OpenList { line, .. }) if !self.follows_fault => {
                let cause = "the list that starts here is cut off before its closing ]".into();
                Err(Fault { line, cause })
            }
            _ => Ok(()),
        }
    }

    /// Brackets cannot be trusted in broken JSON, so the next record is the next line that is indented no further.
    fn skip_broken(&mut self, error: SyntaxError) -> Fault {
        let line = self.input.line;
        let column = self.input.column;
        let error_line = self.input.line_at(error.offset);
        let error_position = self.input.consumed + error.offset;
        let in_list = !self.lists.is_empty();
        let is_pretty = matches!(self.input.skip_line(), Some(b'{' | b'['));
        loop {
            self.input.skip_blanks();
            let indent = self.input.column;
            match self.input.peek(0) {
                None => break,
                Some(b'{') if indent <= column => break,
                Some(b']') if in_list && indent < column + usize::from(!is_pretty) => break,
                Some(byte) if !in_list && !is_pretty && indent <= column && byte != b'}' => break,
                _ => self.input.skip_line(),
            };
        }
        let open_lists = self.lists.len();
        let indent = self.input.column;
        self.lists
            .retain(|list| list.line < line || list.column < indent);
        let (line, mut cause) = if error_position >= self.input.consumed {
            (line, "the record is cut off before its closing }".into())
        } else {
            (error_line, error.cause)
        };
        if self.lists.len() < open_lists && !cause.contains("cut off") {
            cause += "; the rest of this line was not read";
        }
        Fault { line, cause }
    }

    fn stop(&mut self, cause: &str) -> Fault {
        self.is_done = true;
        Fault::new(self.input.line, cause)
    }
}

/// Identifies a non-JSON file from its first bytes, for the error message.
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
        _ if controls * 50 > start.len() => {
            Some("this is a binary file, or text that needs saving as UTF-8")
        }
        _ if start
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .any(starts_record) =>
        {
            None
        }
        [b'<', ..] => Some("this is HTML or XML, so export the chats again as JSON"),
        [b'[', ..] => Some("this is not a list of JSON objects"),
        _ => Some("this file is not JSON"),
    }
}
