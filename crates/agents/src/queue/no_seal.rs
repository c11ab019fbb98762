//! Stands in for `seal` in a build without encryption, which refuses a capture rather than leave it readable.

use heirloom::{Error, ErrorCode, Key, Result};
use serde::{Deserialize, Serialize};

use super::spool::Capture;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Recipient(Vec<u8>);

#[derive(Serialize, Deserialize)]
pub struct Sealed {
    sealed: Vec<u8>,
}

impl Recipient {
    pub fn of(_key: &Key) -> Result<Self> {
        Err(unsupported())
    }

    pub fn seal(&self, _capture: &Capture) -> Result<Sealed> {
        Err(unsupported())
    }
}

impl Sealed {
    pub fn open(&self, _key: Option<&Key>) -> Result<Capture> {
        Err(unsupported())
    }
}

fn unsupported() -> Error {
    Error::new(
        ErrorCode::Unavailable,
        "captures for an encrypted store are sealed, which this build cannot do",
    )
    .with_hint("install one that was built with `--features encryption`")
}
