//! Compatibility with the systems that Heirloom replaces. Each has a folder with its routes, commands and migration.
//!
//! No other library crate depends on this one. The binary passes [`OldStores`] to the engine and [`Dialects`] to the
//! server.

mod agent_memory;
pub mod commands;
mod ethos;
mod evermemos;
mod http;
mod mem0;
mod memvault;
mod migration;
mod search;

pub use http::{Dialect, Dialects};
pub use migration::{OldStores, import_database};
