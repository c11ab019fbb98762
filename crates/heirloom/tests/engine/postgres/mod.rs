//! What holds for PostgreSQL in particular. These tests do nothing when the suite is run for SQLite.

mod connections;
mod plans;
mod setup;
mod tls;

use heirloom::{Engine, Error, Options};

fn refusal(url: &str) -> Error {
    Engine::open(url, Options::default())
        .err()
        .unwrap_or_else(|| panic!("{url} was opened"))
}
