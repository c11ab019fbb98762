//! Sealed boxes, as in libsodium: anyone can make one, and only the store's key opens it.

use crypto_box::aead::OsRng;
use crypto_box::{PublicKey, SecretKey};
use heirloom::{Error, ErrorCode, Key, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::spool::Capture;

/// A public key that derives from the store's key.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Recipient([u8; crypto_box::KEY_SIZE]);

#[derive(Serialize, Deserialize)]
pub struct Sealed {
    sealed: Vec<u8>,
}

impl Recipient {
    pub fn of(key: &Key) -> Result<Self> {
        Ok(Self(secret(key).public_key().to_bytes()))
    }

    pub fn seal(&self, capture: &Capture) -> Result<Sealed> {
        let json = serde_json::to_vec(capture).map_err(std::io::Error::from)?;
        let sealed = PublicKey::from(self.0).seal(&mut OsRng, &json);
        Ok(Sealed {
            sealed: sealed
                .map_err(|_| Error::new(ErrorCode::Internal, "a capture cannot be sealed"))?,
        })
    }
}

impl Sealed {
    pub fn open(&self, key: Option<&Key>) -> Result<Capture> {
        let json = key.and_then(|key| secret(key).unseal(&self.sealed).ok());
        json.and_then(|json| serde_json::from_slice(&json).ok())
            .ok_or_else(|| {
                Error::new(
                    ErrorCode::InvalidInput,
                    "it is damaged, or was sealed for another key",
                )
            })
    }
}

fn secret(key: &Key) -> SecretKey {
    SecretKey::from_bytes(
        Sha256::new_with_prefix("heirloom spool ")
            .chain_update(key.expose())
            .finalize()
            .into(),
    )
}
