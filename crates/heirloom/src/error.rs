//! The one error type, with codes that every interface shares.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A result whose error is Heirloom's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of an error. Codes are stable; messages are not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// A value is malformed or out of range.
    InvalidInput,
    /// A stated limit on size or count was passed.
    TooLarge,
    /// No such memory or space.
    NotFound,
    /// The request contradicts what is stored or set.
    Conflict,
    /// A token is missing or unknown.
    Unauthorized,
    /// The caller may not do this.
    Forbidden,
    /// Others hold the store. Trying again is safe.
    Busy,
    /// The store or server cannot be reached or opened.
    Unavailable,
    /// A newer version of Heirloom wrote this.
    NewerFormat,
    /// The file or database belongs to something else.
    NotAStore,
    /// The store is damaged.
    Corrupt,
    /// Reading or writing failed, as on a full disk.
    Io,
    /// A model that the request needs does not answer.
    ModelUnavailable,
    /// A fault in Heirloom, or a code that this version does not know.
    #[serde(other)]
    Internal,
}

/// What went wrong, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Error {
    /// The kind of error.
    pub code: ErrorCode,
    /// The cause.
    pub message: String,
    /// The field of the request that is at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The next step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Error {
    /// An error with no field or hint.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            field: None,
            hint: None,
        }
    }

    /// A bad value. `fault` completes a sentence that starts with the field's name.
    pub fn invalid(field: &str, fault: impl fmt::Display) -> Self {
        Self::in_field(ErrorCode::InvalidInput, field, fault)
    }

    /// Adds the next step.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: Some(hint.into()),
            ..self
        }
    }

    pub(crate) fn too_large(field: &str, found: usize, limit: usize, unit: &str) -> Self {
        Self::in_field(
            ErrorCode::TooLarge,
            field,
            format_args!("has {found} {unit}, and the limit is {limit}"),
        )
    }

    pub(crate) fn corrupt(what: impl fmt::Display) -> Self {
        Self::new(ErrorCode::Corrupt, format!("the store is damaged: {what}"))
            .with_hint("run `heirloom doctor`")
    }

    /// Says which element of a list holds the faulty field.
    pub(crate) fn inside(self, list: &str, index: usize) -> Self {
        let field = self.field.map(|field| format!("{list}[{index}].{field}"));
        Self {
            message: format!("{list}[{index}]: {}", self.message),
            field,
            ..self
        }
    }

    fn in_field(code: ErrorCode, field: &str, fault: impl fmt::Display) -> Self {
        Self {
            field: Some(field.to_owned()),
            ..Self::new(code, format!("`{field}` {fault}"))
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hint {
            Some(hint) => write!(out, "{}; {hint}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::new(ErrorCode::Io, cause.to_string())
    }
}
