//! Memory for agents at work: what their hooks, tools and plugins share.

mod activity;
mod digest;
mod turn;

pub use activity::Activity;
pub use turn::Turn;
