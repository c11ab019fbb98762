//! Hooks and setup, with the host played by the tests. `tests/hosts` drives the real hosts.

mod faults;
pub mod host;
mod reading;
mod removal;
mod renames;
mod rules;
mod scope;
mod setup;
mod speech;
pub mod team;
mod turns;
