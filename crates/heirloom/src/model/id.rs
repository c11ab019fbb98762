//! The id of a memory.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::Error;

/// Fewer digits than this would name the wrong memory too easily.
const SHORTEST_PREFIX: usize = 6;

/// A memory's id: a UUID derived from its identity, so that a copy or a rebuild keeps it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(value_type = String, format = "uuid"))]
pub struct Id(Uuid);

impl Id {
    /// Stands in until a memory's identity is known.
    pub const UNSET: Self = Self(Uuid::nil());

    /// Derives an id from these parts. Stored ids depend on this function, so it must never change.
    pub fn derive(identity: &[&str]) -> Self {
        let mut hash = Sha256::new();
        for part in identity {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        let mut bytes = [0; 16];
        bytes.copy_from_slice(&hash.finalize()[..16]);
        Self(uuid::Builder::from_custom_bytes(bytes).into_uuid())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Uuid::from_slice(bytes).ok().map(Self)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The first and last id that start with these hexadecimal digits.
    pub(crate) fn range_of_prefix(prefix: &str) -> Option<(Self, Self)> {
        let digits = prefix.trim().replace('-', "");
        let padded = |text: String| Uuid::try_parse(&text).ok().map(Self);
        if !(SHORTEST_PREFIX..=32).contains(&digits.len()) {
            return None;
        }
        let first = padded(format!("{digits:0<32}"))?;
        let last = padded(format!("{digits:f<32}"))?;
        Some((first, last))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Uuid::try_parse(text)
            .map(Self)
            .map_err(|_| Error::invalid("id", "is not a UUID"))
    }
}
