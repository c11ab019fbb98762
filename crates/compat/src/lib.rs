//! The systems that Heirloom replaces. Each has a folder with its routes, its commands and its migration.
//!
//! No other library crate knows of them: the engine is given [`OldStores`] and the server [`Dialects`].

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
