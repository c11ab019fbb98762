//! Reads files of messages as people really save them. Nothing here knows of the store.
//!
//! Bytes pass through `input` and `json` to become `records`, and `message` reads one record's fields.
//! `path` finds the streams in a folder or archive, and `chats` picks the speech out of other programs' records.

mod archive;
mod chats;
mod choice;
mod database;
mod input;
mod json;
mod message;
mod path;
mod records;
mod relay;
mod stream;
#[cfg(test)]
mod tests;
pub mod transcript;

use serde_json::{Map, Value};

pub(crate) use chats::{typed_in_claude_code, typed_in_codex};
pub(crate) use message::message;
pub(crate) use path::read_path;
use records::records;
pub use relay::read_message;
pub(crate) use stream::{Sink, read_stream};

/// One JSON object, and the line on which it starts, counted from 1.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record {
    pub line: u64,
    pub fields: Map<String, Value>,
}

/// A piece of the input that could not be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    pub line: u64,
    pub cause: String,
}

impl Fault {
    /// A fault of a whole file, which has line 0.
    fn of_file(cause: String) -> Self {
        Self { line: 0, cause }
    }
}
