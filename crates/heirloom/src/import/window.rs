//! A view of a stream that can look ahead, and knows its line and column.

use std::io::{self, Read};

use super::encoding::Decoder;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Offsets count from the first byte not yet passed. Only what has been looked at is held in memory.
pub(super) struct Window<R> {
    decoder: Decoder<R>,
    buffer: Vec<u8>,
    start: usize,
    has_more: bool,
    follows_carriage_return: bool,
    /// The failure that ended the input early.
    pub error: Option<io::Error>,
    pub line: u64,
    pub column: usize,
    pub passed: u64,
}

impl<R: Read> Window<R> {
    pub fn new(input: R) -> Self {
        Self {
            decoder: Decoder::new(input),
            buffer: Vec::new(),
            start: 0,
            has_more: true,
            follows_carriage_return: false,
            error: None,
            line: 1,
            column: 0,
            passed: 0,
        }
    }

    pub fn peek(&mut self, offset: usize) -> Option<u8> {
        self.ahead(offset).first().copied()
    }

    /// What is at hand from `offset` on. It is empty only at the end of the input.
    pub fn ahead(&mut self, offset: usize) -> &[u8] {
        while self.start + offset >= self.buffer.len() && self.has_more {
            self.buffer.drain(..self.start);
            self.start = 0;
            self.has_more = self
                .decoder
                .read_into(&mut self.buffer)
                .unwrap_or_else(|error| {
                    self.error = Some(error);
                    false
                });
        }
        self.buffer.get(self.start + offset..).unwrap_or_default()
    }

    /// The next `length` bytes, or as many as there are.
    pub fn first(&mut self, length: usize) -> &[u8] {
        self.ahead(length.saturating_sub(1));
        &self.buffer[self.start..self.buffer.len().min(self.start + length)]
    }

    pub fn has_at(&mut self, offset: usize, expected: &[u8]) -> bool {
        expected
            .iter()
            .enumerate()
            .all(|(at, &byte)| self.peek(offset + at) == Some(byte))
    }

    /// The first byte from `offset` on that is not blank, if it is near.
    pub fn peek_past_blanks(&mut self, offset: usize) -> Option<u8> {
        (offset..offset + 4096)
            .map_while(|at| self.peek(at))
            .find(|byte| !byte.is_ascii_whitespace())
    }

    /// The line of a byte ahead.
    pub fn line_at(&mut self, offset: usize) -> u64 {
        let line = self.line;
        let bytes = self.first(offset);
        let ends_line = |at: &usize| {
            bytes[*at] == b'\r' || bytes[*at] == b'\n' && !bytes[..*at].ends_with(b"\r")
        };
        line + (0..bytes.len()).filter(ends_line).count() as u64
    }

    /// Passes bytes that have been looked at.
    pub fn advance(&mut self, length: usize) {
        for &byte in &self.buffer[self.start..self.start + length] {
            self.line += u64::from(byte == b'\r' || byte == b'\n' && !self.follows_carriage_return);
            self.column = if matches!(byte, b'\r' | b'\n') {
                0
            } else {
                self.column + 1
            };
            self.follows_carriage_return = byte == b'\r';
        }
        self.start += length;
        self.passed += length as u64;
    }

    pub fn skip_line(&mut self) {
        while self
            .peek(0)
            .is_some_and(|byte| !matches!(byte, b'\n' | b'\r'))
        {
            self.advance(1);
        }
    }

    /// Passes white space, byte order marks (`cat` leaves them mid-file), record separators and DOS's end mark.
    pub fn skip_blanks(&mut self) {
        while let Some(byte) = self.peek(0) {
            if byte.is_ascii_whitespace() || matches!(byte, 0x1A | 0x1E) {
                self.advance(1);
            } else if self.has_at(0, BYTE_ORDER_MARK) {
                self.advance(BYTE_ORDER_MARK.len());
                self.column -= BYTE_ORDER_MARK.len();
            } else {
                return;
            }
        }
    }
}
