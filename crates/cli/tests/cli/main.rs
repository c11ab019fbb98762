//! The binary, driven as a user's script would.

mod accounts;
mod agents;
mod commands;
mod compat;
mod copy;
mod facts;
mod graph;
mod import;
mod index;
mod llm;
mod mcp;
mod mem0;
mod messengers;
mod model;
mod notebook;
mod openclaw;
mod proxies;
mod reference;
mod restarts;
mod server;
#[cfg(unix)]
mod service;
mod settings;
mod support;
mod ui;
mod writers;
