//! The engine, from a public write to a public read. `scripts/test` runs this suite on each database.

mod embedding;
mod erase;
mod export;
mod file;
mod reading;
mod record;
mod remember;
mod spaces;
