//! Captures on their way to a server. Each is written here first, masked, so that no fault of the server loses it.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use heirloom::operations::{Messages, Record};
use heirloom::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};

use super::files;
use crate::project::fingerprint;
use crate::remote::Remote;
use crate::target::AnySpace;

const PATIENCE: Duration = Duration::from_secs(10);
/// How long a capture waits for a token that covers its space.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
struct Parcel {
    space: String,
    request: Messages,
}

pub struct Outbox {
    folder: PathBuf,
    server: Remote,
}

impl Outbox {
    pub fn of(url: &str, token: Option<&str>) -> Result<Self> {
        let folder = files::folder()?
            .join("outbox")
            .join(fingerprint(url.trim_end_matches('/').as_bytes()));
        Ok(Self {
            folder,
            server: Remote::new(url, token)?.with_timeout(Some(PATIENCE)),
        })
    }

    pub fn add(&self, space: String, request: Messages) -> Result<()> {
        let name = format!(
            "{:020}-{}.json",
            super::now().unix_micros(),
            std::process::id()
        );
        files::write_json_durably(&self.folder.join(name), &Parcel { space, request })
    }

    /// Sends what is waiting, the oldest first. Sending one twice adds nothing, so this needs no lock.
    pub fn send(&self) -> Result<()> {
        // One refusal holds up the rest of its space, and no other.
        let (mut refused, mut fault) = (HashSet::new(), None);
        for file in files::listed(&self.folder)
            .iter()
            .filter(|file| file.extension().is_some())
        {
            let sent = files::read_json::<Parcel>(file).and_then(|parcel| match parcel {
                Some(Parcel { space, .. }) if refused.contains(&space) => Ok(false),
                Some(Parcel { space, request }) => {
                    refused.insert(space.clone());
                    AnySpace::Remote(self.server.clone(), space.clone())
                        .call::<Record>(&request)?;
                    Ok(refused.remove(&space))
                }
                None => Ok(true),
            });
            let is_over = match sent {
                Ok(is_sent) => is_sent,
                Err(error) => {
                    let code = error.code;
                    if !matches!(
                        code,
                        ErrorCode::Forbidden | ErrorCode::InvalidInput | ErrorCode::TooLarge
                    ) {
                        return Err(Error::new(code, format!("captures are waiting: {error}")));
                    }
                    fault = Some(error);
                    code != ErrorCode::Forbidden
                }
            };
            if is_over || files::is_older_than(file, LIFETIME) {
                let _ = fs::remove_file(file);
            }
        }
        fault.map_or(Ok(()), Err)
    }
}
