//! Captures on their way to a server. Each is written here first, masked.

use std::collections::HashMap;

use heirloom::operations::{Messages, Record};
use heirloom::{ErrorCode, Result};
use serde::{Deserialize, Serialize};

use super::{Queue, drain, still_waiting};
use crate::client::{AnySpace, Remote};
use crate::project::fingerprint;
use crate::{files, now};

#[derive(Serialize, Deserialize)]
struct Batch {
    space: String,
    request: Messages,
}

pub struct Outbox(Queue);

impl Outbox {
    pub fn of(url: &str) -> Result<Self> {
        let name = fingerprint(url.trim_end_matches('/').as_bytes());
        Ok(Self(Queue(files::folder()?.join("outbox").join(name))))
    }

    /// The queues of all servers.
    pub fn queues() -> Result<Vec<Queue>> {
        Ok(files::listed(&files::folder()?.join("outbox"))
            .into_iter()
            .map(Queue)
            .collect())
    }

    pub fn add(&self, space: String, request: Messages) -> Result<()> {
        let name = format!("{:020}-{}", now().unix_micros(), std::process::id());
        self.0.add(&name, &Batch { space, request })
    }

    /// Sends what is waiting. A space that the token does not cover waits for one that does, and holds up no other.
    pub fn send(&self, server: &Remote) -> Result<()> {
        let mut forbidden = HashMap::new();
        let deliver = |Batch { space, request }| {
            if forbidden.contains_key(&space) {
                return Ok(false);
            }
            match AnySpace::Remote(server.clone(), space.clone()).call::<Record>(&request) {
                Err(error) if error.code == ErrorCode::Forbidden => {
                    forbidden.insert(space, error);
                    Ok(false)
                }
                sent => sent.map(|_| true),
            }
        };
        drain(&self.0.waiting(), None, deliver).map_err(still_waiting)?;
        forbidden.into_values().next().map_or(Ok(()), Err)
    }
}
