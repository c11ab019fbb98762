//! The contracts of the systems that Heirloom replaces, checked from outside as their clients see them.

mod agent_memory;
#[cfg(unix)]
mod ethos;
mod evermemos;
mod memvault;
mod migration;
mod neo4j;
mod serving;
mod support;
