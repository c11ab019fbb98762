//! Memory for agents at work: what their hooks, tools and plugins share.
//!
//! A [`Turn`] is written to a [`queue`] first, and stored from there. A [`Scope`] reads the spaces of a [`Project`], its
//! user and their [`Team`] together. [`hook`] answers the events of a host, and [`hosts`] knows each host's formats.
//! This crate serves the `heirloom` command and the server, and has no stable interface.

pub mod client;
mod consent;
pub mod conversations;
pub mod copies;
mod digest;
pub mod earlier_memory;
pub mod environment;
pub mod faults;
pub mod files;
pub mod hook;
pub mod hosts;
mod machine;
pub mod private;
pub mod project;
pub mod proxy;
pub mod queue;
mod repeats;
mod rewind;
mod routing;
pub mod rules;
pub mod scope;
mod team;
mod turn;

pub use consent::Consent;
pub use digest::Activity;
pub use environment::now;
pub use hosts::Host;
pub use machine::{Machine, RecentTurn};
pub use project::{Project, SpaceChoice, Spaces};
pub use routing::Router;
pub use scope::{Member, Scope};
pub use team::{Sharing, Team};
pub use turn::Turn;
