//! The library's errors as HTTP replies.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use heirloom::{Error, ErrorCode};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::Json;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// The body of every error.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Failure {
    /// The status of the reply.
    #[serde(skip)]
    pub status: StatusCode,
    /// What went wrong.
    pub error: Error,
}

impl Failure {
    /// A failure with the usual status for its code.
    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Error::new(code, message).with_hint(hint).into()
    }

    pub(crate) fn overloaded() -> Self {
        Self::new(
            ErrorCode::Busy,
            "the server has too much to do",
            "try again in a moment",
        )
    }

    /// The same with another status.
    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// The reply with another body, for a dialect that has its own shape of errors.
    pub fn reply_with(self, body: impl Serialize) -> Response {
        let mut response = (self.status, Json(body)).into_response();
        let extra = match self.status {
            StatusCode::UNAUTHORIZED => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            StatusCode::SERVICE_UNAVAILABLE => {
                Some((header::RETRY_AFTER, HeaderValue::from_static("1")))
            }
            _ => None,
        };
        response.headers_mut().extend(extra);
        // For the log.
        response.extensions_mut().insert(self.error);
        response
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.code {
            ErrorCode::InvalidInput => StatusCode::BAD_REQUEST,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Conflict => StatusCode::CONFLICT,
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            ErrorCode::Busy | ErrorCode::Unavailable | ErrorCode::ModelUnavailable => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self { status, error }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        self.clone().reply_with(self)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.error.fmt(out)
    }
}

impl std::error::Error for Failure {}
