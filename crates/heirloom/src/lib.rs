//! Long-term memory for AI agents.
#![warn(missing_docs)]

mod import;
mod model;
mod rules;
mod text;

pub use model::*;
