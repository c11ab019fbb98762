//! The binary, driven as a user's script would.

mod agents;
mod commands;
mod compat;
mod copy;
mod facts;
mod graph;
mod import;
mod index;
mod llm;
mod model;
mod notebook;
mod restarts;
mod server;
mod settings;
mod support;
mod writers;
