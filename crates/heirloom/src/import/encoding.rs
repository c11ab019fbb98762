//! Turns UTF-16 and UTF-32 into UTF-8 as they are read.

use std::io::{self, ErrorKind, Read};

const CHUNK_BYTES: usize = 64 * 1024;
/// Stands for a unit that is no character. It is not UTF-8, so the record that holds it is refused.
const INVALID: u8 = 0xFF;

#[derive(Clone, Copy)]
struct Encoding {
    unit_bytes: usize,
    is_big_endian: bool,
}

pub(super) struct Decoder<R> {
    input: R,
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            encoding: None,
            undecoded: Vec::new(),
        }
    }

    /// Appends the next piece of the input, which may be empty. False at the end.
    pub fn read_into(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let mut chunk = [0; CHUNK_BYTES];
        let length = match self.input.read(&mut chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            result => result?,
        };
        self.undecoded.extend_from_slice(&chunk[..length]);
        if self.encoding.is_none() && self.undecoded.len() < 4 && length > 0 {
            return Ok(true);
        }
        let encoding = *self
            .encoding
            .get_or_insert_with(|| Encoding::of(&self.undecoded));
        let used = encoding.decode(&self.undecoded, out);
        self.undecoded.drain(..used);
        if length == 0 && !self.undecoded.is_empty() {
            self.undecoded.clear();
            out.push(INVALID);
        }
        Ok(length > 0)
    }
}

impl Encoding {
    /// Told by the byte order mark or, as JSON starts with ASCII, by where the zeros are.
    fn of(start: &[u8]) -> Self {
        let (unit_bytes, is_big_endian) = match start {
            [0xFF, 0xFE, 0, 0, ..] | [9..=127, 0, 0, 0, ..] => (4, false),
            [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 9..=127, ..] => (4, true),
            [0xFF, 0xFE, ..] | [9..=127, 0, ..] => (2, false),
            [0xFE, 0xFF, ..] | [0, 9..=127, ..] => (2, true),
            _ => (1, false),
        };
        Self {
            unit_bytes,
            is_big_endian,
        }
    }

    /// Appends the whole characters in `bytes`, and says how many bytes those took.
    fn decode(self, bytes: &[u8], out: &mut Vec<u8>) -> usize {
        if self.unit_bytes == 1 {
            out.extend_from_slice(bytes);
            return bytes.len();
        }
        let mut at = 0;
        while let Some(mut code) = self.unit(bytes, at) {
            if (0xD800..0xDC00).contains(&code) {
                let Some(low) = self.unit(bytes, at + self.unit_bytes) else {
                    break;
                };
                if (0xDC00..0xE000).contains(&low) {
                    code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
                    at += self.unit_bytes;
                }
            }
            at += self.unit_bytes;
            match char::from_u32(code) {
                Some(char) => out.extend_from_slice(char.encode_utf8(&mut [0; 4]).as_bytes()),
                None => out.push(INVALID),
            }
        }
        at
    }

    fn unit(self, bytes: &[u8], at: usize) -> Option<u32> {
        let bytes = bytes.get(at..at + self.unit_bytes)?.iter();
        let shift_in = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        Some(if self.is_big_endian {
            bytes.fold(0, shift_in)
        } else {
            bytes.rev().fold(0, shift_in)
        })
    }
}
