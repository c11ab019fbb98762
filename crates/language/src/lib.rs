//! Text analysis for Heirloom: terms, dates, names, secrets, the facts in a message, and how two facts relate.
//!
//! Nothing here touches a store, a clock or the network, so the same input always gives the same result.

mod category;
pub mod conduct;
pub mod dialogue;
pub mod echo;
pub mod languages;
pub mod names;
pub mod query_cues;
pub mod reader;
pub mod rules;
pub mod spans;
pub mod text;
mod time;
mod time_parsing;
pub mod time_questions;
pub mod traits;

pub use category::Category;
pub use time::Time;
pub use time_parsing::ParseTimeError;

/// Builds the tables that answering a prompt needs. Otherwise each is built when it is first used.
pub fn prepare() {
    let sample = "Some words";
    reader::read_words(sample);
    languages::detect(sample);
    echo::Wording::of(sample);
}
