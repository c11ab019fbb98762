//! A real server on loopback, driven over HTTP.

mod api;
mod bad_input;
mod dashboard;
mod load;
mod operating;
mod origins;
mod owners;
mod permissions;
mod support;
mod walk;
