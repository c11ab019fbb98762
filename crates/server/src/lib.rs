//! Heirloom's HTTP server. It translates requests into calls on the library, and keeps no state of its own.
//!
//! A request passes `transport` (connections), `guard` (origin, body limits, logs and metrics) and one of the
//! `routes`. A handler reaches memory only through a `Caller`, which checks the token, records the author, waits its
//! turn in a lane and wakes the workers. Threads named in `workers` do the jobs that writes leave.
#![warn(missing_docs)]

mod api;
mod app;
mod caller;
mod compat;
mod config;
mod dashboard;
mod error;
mod guard;
mod lanes;
mod log;
#[doc(hidden)]
pub mod mcp;
mod metrics;
mod openclaw;
mod origin;
mod routes;
mod server;
mod transport;
mod workers;

#[doc(hidden)]
pub use api::hooks::{HookFault, HookHealth};
pub use compat::{Dialect, Dialects};
pub use config::Config;
pub use server::{Server, Stopper};
