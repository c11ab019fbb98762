//! The values that go into the engine and come out of it.

mod category;
mod message;
mod time;
mod time_spelling;

pub use category::Category;
pub use message::{Message, Role};
pub use time::Time;
pub use time_spelling::ParseTimeError;
