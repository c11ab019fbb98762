//! The engine, from a public write to a public read. `scripts/test` runs this suite on each database.

mod context;
mod copy;
mod embedding;
mod erase;
mod export;
mod facts;
mod fading;
mod file;
mod folders;
mod graph;
mod keeping_out;
mod languages;
mod lineage;
mod llm;
mod notebook;
mod past_chats;
mod postgres;
mod profile;
mod reading;
mod recall;
mod record;
mod remember;
mod spaces;
mod timeline;
mod transcripts;
mod volunteering;
