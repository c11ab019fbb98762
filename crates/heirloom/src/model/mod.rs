//! The values that go into the engine and come out of it.

mod category;
mod fact;
mod filter;
mod id;
mod key;
mod memory;
mod message;
mod time;
mod time_spelling;
mod words;

pub use category::Category;
pub use fact::{Emotion, Fact, Origin};
pub use filter::Filter;
pub use id::Id;
pub use key::Key;
pub(crate) use memory::USUAL_IMPORTANCE;
pub use memory::{Action, Event, Kind, Memory, Status};
pub use message::{Message, Role};
pub use time::Time;
pub use time_spelling::ParseTimeError;
pub(crate) use words::spelled_as_in_json;
