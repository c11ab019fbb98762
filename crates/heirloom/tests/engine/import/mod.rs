//! Importing other programs' chats.

mod formats;
mod transcripts;

use serde_json::Value;

fn with_field(mut row: Value, key: &str, value: Value) -> Value {
    row[key] = value;
    row
}
