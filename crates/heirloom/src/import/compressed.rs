//! Unpacks Zstandard, in which Codex keeps its older transcripts.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub(crate) const ZSTD_START: &[u8] = b"\x28\xB5\x2F\xFD";
const LARGEST_EXPANSION: u64 = 200;
/// The number of bytes that one import may unpack in addition to that multiple.
const FREE_BYTES: u64 = 64 << 20;

/// Tracks how many more bytes one import may unpack.
pub(super) struct Unpacker(Rc<Cell<u64>>);

impl Default for Unpacker {
    fn default() -> Self {
        Self(Rc::new(Cell::new(FREE_BYTES)))
    }
}

impl Unpacker {
    pub fn zstd<R: Read>(&self, input: R) -> Frames<R> {
        Frames {
            input: BufReader::new(input),
            decoder: FrameDecoder::new(),
            allowance: self.0.clone(),
        }
    }
}

/// All the frames of a file. One that was appended to has several.
pub(super) struct Frames<R> {
    input: BufReader<R>,
    decoder: FrameDecoder,
    allowance: Rc<Cell<u64>>,
}

impl<R: Read> Read for Frames<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause| {
            io::Error::other(format!(
                "the compressed file is damaged or cut off ({cause})"
            ))
        };
        while self.decoder.can_collect() == 0 {
            if self.decoder.is_finished() {
                if self.input.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.decoder.reset(&mut self.input).map_err(damaged)?;
            }
            let before = self.decoder.bytes_read_from_source();
            let one_block = BlockDecodingStrategy::UptoBlocks(1);
            self.decoder
                .decode_blocks(&mut self.input, one_block)
                .map_err(damaged)?;
            let packed = self.decoder.bytes_read_from_source() - before;
            self.allowance
                .update(|left| left + packed * LARGEST_EXPANSION);
        }
        let length = self.decoder.read(out)?;
        let Some(left) = self.allowance.get().checked_sub(length as u64) else {
            return Err(io::Error::other(format!(
                "it expands to more than {LARGEST_EXPANSION} times its size; if you trust it, unpack it first"
            )));
        };
        self.allowance.set(left);
        Ok(length)
    }
}
