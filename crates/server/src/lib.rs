//! Heirloom's HTTP server. It translates requests into calls on the library, and keeps no state of its own.
//!
//! A request passes `transport` (connections), `guard` (origin, body limits, logs and metrics) and one of the
//! `routes`. A handler reaches memory only through a `Caller`, which checks the token, records the author, waits its
//! turn in a lane and wakes the workers. Threads named in `workers` do the jobs that writes leave.
#![warn(missing_docs)]

mod api;
mod app;
mod caller;
mod config;
mod dashboard;
mod error;
pub mod extension;
mod guard;
mod in_process;
mod lanes;
mod log;
pub mod mcp;
mod metrics;
mod openclaw;
mod origin;
mod routes;
mod server;
mod transport;
mod workers;

pub use api::hooks::{HookFault, HookHealth};
pub use config::Config;
pub use in_process::InProcess;
pub use server::{Server, Stopper};
