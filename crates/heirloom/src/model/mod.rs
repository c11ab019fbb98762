//! The values that go into the engine and come out of it.

mod fact;
mod filter;
mod id;
mod key;
mod memory;
mod message;
mod words;

pub use fact::{Emotion, Fact, Origin};
pub use filter::Filter;
pub use heirloom_language::{Category, ParseTimeError, Time};
pub use id::Id;
pub use key::Key;
pub(crate) use memory::USUAL_IMPORTANCE;
pub use memory::{Action, Event, Kind, Memory, Status};
pub use message::{Message, Role};
pub(crate) use words::spelled_as_in_json;
