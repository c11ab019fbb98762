//! The key of an encrypted store.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

const DIGITS: usize = 64;

/// 256 random bits, written as 64 hexadecimal digits.
///
/// It is no passphrase: stretching one would take a large part of a prompt's deadline, in every process.
#[derive(Clone)]
pub struct Key(String);

impl Key {
    /// The secret itself, in lower case.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text.trim();
        if digits.len() != DIGITS || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(
                Error::invalid("key", format_args!("is not {DIGITS} hexadecimal digits"))
                    .with_hint(
                        "it must be random, not a passphrase; `openssl rand -hex 32` makes one",
                    ),
            );
        }
        Ok(Self(digits.to_ascii_lowercase()))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Key(..)")
    }
}
