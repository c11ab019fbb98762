//! Reads files of messages as people really save them. Nothing here knows of the store.
//!
//! Bytes pass through `encoding`, `window` and `scan` to become `records`, and `message` reads one record's fields.

mod encoding;
mod message;
mod records;
mod recover;
mod scan;
#[cfg(test)]
mod tests;
mod window;

use serde_json::{Map, Value};

pub(crate) use message::message;
pub(crate) use records::records;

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
