//! Reads files of messages as people really save them. Nothing here knows of the store.
//!
//! Bytes pass through `input` and `json` to become `records`, and `message` reads one record's fields.
//! `path` finds the streams in a folder or archive, and `chats` and `messengers` pick the speech out of other programs'
//! records. `tables` reads what is not JSON.

mod archive;
mod chats;
mod choice;
mod compressed;
mod database;
mod input;
mod json;
mod message;
mod messengers;
mod options;
mod path;
mod records;
mod relay;
mod report;
mod sdk;
mod source;
mod stream;
mod tables;
#[cfg(test)]
mod tests;
pub mod transcript;

use serde_json::{Map, Value};

pub(crate) use compressed::ZSTD_START;
pub(crate) use message::message;
pub use options::{DateOrder, ImportOptions};
use records::records;
pub use report::{Imported, Problem};
pub use sdk::ChatMessages;
pub(crate) use stream::read_stream;
pub use stream::{ImportFormat, Sink};
pub(crate) use tables::is_table;

/// The key of a record that names the user's space, in which it belongs.
pub const USER_SPACE: &str = "user_space";
/// The key that is `start` on the first line of an export of several lines, and `end` on the last.
pub(crate) const EXPORT_BOUND: &str = "export";

/// One JSON object, and the line on which it starts, counted from 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    /// The line.
    pub line: u64,
    /// The object.
    pub fields: Map<String, Value>,
}

/// A piece of the input that could not be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// Where it is, or 0 for the whole file.
    pub line: u64,
    /// What is wrong.
    pub cause: String,
}

impl Fault {
    /// A fault on this line.
    pub fn new(line: u64, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self { line, cause }
    }

    /// A fault of a whole file, which has line 0.
    pub fn of_file(cause: impl ToString) -> Self {
        Self::new(0, cause)
    }
}
