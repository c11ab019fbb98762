//! What holds for PostgreSQL in particular.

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
