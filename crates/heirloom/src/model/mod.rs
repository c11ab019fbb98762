//! The values that go into the engine and come out of it.

mod message;
mod time;

pub use message::{Message, Role};
pub use time::Time;
