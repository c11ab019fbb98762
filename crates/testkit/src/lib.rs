//! What the tests of Heirloom's crates share.

mod client;
mod embedder;
pub mod mock;
mod postgres;
mod store;

use std::path::{Path, PathBuf};

pub use client::{Client, Reply};
pub use embedder::WordEmbedder;
use heirloom::{Message, Recall, Space, Time};
pub use store::TestStore;

pub use crate::postgres::PostgresServer;

/// Where tests keep the real models, so that they are downloaded once.
pub fn model_dir() -> PathBuf {
    let in_workspace = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/models");
    std::env::var_os("HEIRLOOM_MODEL_DIR").map_or_else(in_workspace, PathBuf::from)
}

pub fn time(text: &str) -> Time {
    text.parse().unwrap()
}

/// A user's message with an id, in a thread.
pub fn said(thread: &str, id: &str, text: &str) -> Message {
    let mut message = Message::new(text);
    message.thread = Some(thread.into());
    message.id = Some(id.into());
    message
}

/// The texts that a query finds, best first, without reinforcing them.
pub fn found(space: &Space, query: &str) -> Vec<String> {
    let mut request = Recall::new(query);
    request.peek = true;
    space
        .recall(&request)
        .unwrap()
        .hits
        .into_iter()
        .map(|hit| hit.text)
        .collect()
}

/// The whole space as an export.
pub fn exported(space: &Space) -> String {
    let mut bytes = Vec::new();
    space.export(&Default::default(), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Changes a value in place and returns it, for requests that cannot be built with a literal.
pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}
