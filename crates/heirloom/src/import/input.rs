//! A buffer over a stream of JSON, which knows its line and column and where the next value ends.

use std::io::{self, Read};

use serde::de::IgnoredAny;

use super::json::{SyntaxError, to_strict_json};

const READ_BYTES: std::ops::Range<usize> = 64 << 10..32 << 20;
/// A value or an error this near the end of the buffer may be a token that was cut in two.
const LONGEST_TOKEN: usize = 32;

/// Offsets count from the first byte that has not been consumed.
pub(super) struct JsonBuffer<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    is_repaired: bool,
    previous_byte: u8,
    /// The failure that ended the input early.
    pub error: Option<io::Error>,
    pub line: u64,
    pub column: usize,
    pub consumed: usize,
}

impl<R: Read> JsonBuffer<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: Vec::new(),
            start: 0,
            is_repaired: false,
            previous_byte: 0,
            error: None,
            line: 1,
            column: 0,
            consumed: 0,
        }
    }

    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Reads more, and returns false at the end of the input.
    fn fill(&mut self) -> bool {
        let mut more = Vec::new();
        if self.error.is_none() {
            let wanted = self
                .buffered()
                .len()
                .clamp(READ_BYTES.start, READ_BYTES.end);
            let mut reader = self.reader.by_ref().take(wanted as u64);
            self.error = reader.read_to_end(&mut more).err();
        }
        if more.is_empty() {
            return false;
        }
        self.buffer.drain(..self.start);
        self.buffer.append(&mut more);
        self.start = 0;
        self.is_repaired = false;
        true
    }

    pub fn peek(&mut self, offset: usize) -> Option<u8> {
        while offset + LONGEST_TOKEN > self.buffered().len() && self.fill() {}
        self.buffered().get(offset).copied()
    }

    /// The offset of the first byte from `offset` on that is no white space or comma, if it is near.
    pub fn next_token(&mut self, offset: usize) -> usize {
        let is_gap = |byte: u8| byte.is_ascii_whitespace() || byte == b',';
        (offset..offset + READ_BYTES.start)
            .find(|at| !self.peek(*at).is_some_and(is_gap))
            .unwrap_or(offset)
    }

    /// Where the value at `offset` ends. Past `limit` it stops reading, and gives the offset that it has reached.
    pub fn end_of_value(&mut self, offset: usize, limit: usize) -> Result<usize, SyntaxError> {
        loop {
            let json = &self.buffered()[offset..];
            let mut values = serde_json::Deserializer::from_slice(json).into_iter::<IgnoredAny>();
            let (length, cause) = match values.next() {
                Some(Ok(_)) => (values.byte_offset(), None),
                Some(Err(error)) => {
                    let error = SyntaxError::from_serde(&error, json);
                    (error.offset, Some(error.cause))
                }
                None => (json.len(), Some("the record is cut off".to_owned())),
            };
            let end = offset + length;
            if end > limit {
                return Err(SyntaxError::new(end, "the record is too large"));
            }
            if length + LONGEST_TOKEN > json.len() && self.fill() {
                continue;
            }
            match cause {
                None => return Ok(end),
                Some(cause) if self.is_repaired => return Err(SyntaxError::new(end, cause)),
                Some(_) => {
                    let repaired = to_strict_json(&self.buffered()[offset..]).into_owned();
                    self.buffer.splice(self.start + offset.., repaired);
                    self.is_repaired = true;
                }
            }
        }
    }

    pub fn consume(&mut self, length: usize) {
        let end = self.buffer.len().min(self.start + length);
        for &byte in &self.buffer[self.start..end] {
            self.column += 1;
            if matches!(byte, b'\r' | b'\n') {
                self.line += u64::from([self.previous_byte, byte] != *b"\r\n");
                self.column = 0;
            }
            self.previous_byte = byte;
        }
        self.consumed += end - self.start;
        self.start = end;
    }

    /// The line of a byte that is buffered.
    pub fn line_at(&self, offset: usize) -> u64 {
        let before = &self.buffered()[..offset.min(self.buffered().len())];
        let breaks = before.iter().filter(|byte| b"\r\n".contains(byte)).count();
        let pairs = before.windows(2).filter(|pair| pair == b"\r\n").count();
        self.line + (breaks - pairs) as u64
    }

    /// Consumes the rest of the line, and returns its last byte that is not blank.
    pub fn skip_line(&mut self) -> Option<u8> {
        let mut last = None;
        while let Some(byte) = self.peek(0).filter(|byte| !b"\r\n".contains(byte)) {
            if !byte.is_ascii_whitespace() {
                last = Some(byte);
            }
            self.consume(1);
        }
        last
    }

    /// Consumes white space, commas, record separators, DOS's end mark, and the byte order marks that `cat` leaves.
    pub fn skip_blanks(&mut self) {
        while self.peek(0).is_some() {
            match self.buffered() {
                [b' ' | b'\t'..=b'\r' | b',' | 0x1A | 0x1E, ..] => self.consume(1),
                [0xEF, 0xBB, 0xBF, ..] => self.start += 3,
                _ => return,
            }
        }
    }
}

/// Lets `serde_json` pass over a value that is too large to buffer.
impl<R: Read> Read for JsonBuffer<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.peek(0);
        let length = self.buffered().read(out)?;
        self.consume(length);
        Ok(length)
    }
}
