//! Access tokens, and what they allow.

use serde::{Deserialize, Serialize};

use super::{Time, spelled_as_in_json};

/// What a caller must be allowed. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Search and list.
    Read,
    /// Also add, correct, forget and restore.
    Write,
    /// Also erase, export and reorganise.
    Admin,
}

spelled_as_in_json!(Access: "access");

/// A token, without its secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct TokenInfo {
    /// Names it in lists, and to revoke it. It is no part of the secret.
    pub id: String,
    /// Who holds it.
    pub person: String,
    /// What they may do.
    pub access: Access,
    /// Where they may do it.
    pub spaces: Vec<String>,
    /// Those of them that are the holder's own. They may export these, and with write access erase them.
    #[serde(default)]
    pub owns: Vec<String>,
    /// It reaches every space.
    pub all_spaces: bool,
    /// When it was made.
    pub created_at: Time,
    /// When it stopped working.
    pub revoked_at: Option<Time>,
}
