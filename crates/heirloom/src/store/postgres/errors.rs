//! Translates PostgreSQL's errors for users. The detail field is omitted, since it can quote stored text.

use std::error::Error as _;

use super::address::Address;
use super::connection::Failure;
use super::quoted;
use crate::{Error, ErrorCode};

const CHECK_SERVER: &str = "check that PostgreSQL is running there, and try again";

pub(super) fn explain(address: &Address, failure: &Failure) -> Error {
    let grant = grant(address);
    let (code, fault, hint) = match state(failure) {
        _ if failure.is_lost_connection() => {
            (ErrorCode::Unavailable, "stopped answering", CHECK_SERVER)
        }
        "55P03" | "40P01" | "40001" => {
            (ErrorCode::Busy, "is locked by another writer", "try again")
        }
        "57014" => (
            ErrorCode::Unavailable,
            "gave up on a query",
            "check the database's load, and try again",
        ),
        "42501" => (ErrorCode::Unavailable, "lacks a right", &*grant),
        "25006" => (
            ErrorCode::Unavailable,
            "is read-only",
            "name the primary server in the URL",
        ),
        "53100" => (
            ErrorCode::Io,
            "is on a full disk",
            "free some space and try again",
        ),
        "22021" => (
            ErrorCode::InvalidInput,
            "cannot take a NUL character",
            "remove it from the text",
        ),
        "54000" => (
            ErrorCode::TooLarge,
            "cannot take a value this long",
            "shorten it",
        ),
        "XX001" | "XX002" => (
            ErrorCode::Corrupt,
            "is damaged",
            "keep a backup of it, and run `heirloom doctor`",
        ),
        state if state.starts_with("53") => (
            ErrorCode::Unavailable,
            "is out of resources",
            "try again later",
        ),
        state if state.starts_with("58") => (
            ErrorCode::Io,
            "could not be read or written",
            "check the server's disk",
        ),
        _ => (
            ErrorCode::Internal,
            "refused a query",
            "run `heirloom doctor`",
        ),
    };
    Error::new(
        code,
        format!("{} {fault} ({})", address.shown, cause(failure)),
    )
    .with_hint(hint)
}

pub(super) fn explain_connecting(address: &Address, failure: &Failure) -> Error {
    let database = quoted(address.database());
    let user = quoted(address.user());
    let cause = cause(failure);
    let hint = match (state(failure), failure) {
        ("3D000", _) => {
            format!("as an administrator, run `CREATE DATABASE {database} OWNER {user}`")
        }
        ("42501", _) => {
            format!("as an administrator, run `GRANT CONNECT ON DATABASE {database} TO {user}`")
        }
        ("28P01", _) => "check the user and password in the URL".into(),
        ("28000", _) => format!(
            "check the URL's user and `sslmode` against pg_hba.conf; `CREATE ROLE {user} LOGIN PASSWORD '...'` adds a user"
        ),
        ("53300", _) => {
            "lower `pool_size` in the URL, or raise the server's max_connections".into()
        }
        (_, Failure::Driver(cause)) if is_from_tls(cause) => {
            "check `sslmode` and `sslrootcert` in the URL".into()
        }
        _ => "check the URL, and that PostgreSQL is running there".into(),
    };
    Error::new(
        ErrorCode::Unavailable,
        format!("cannot connect to {} ({cause})", address.shown),
    )
    .with_hint(hint)
}

pub(super) fn grant(address: &Address) -> String {
    let schema = quoted(&address.schema);
    let user = quoted(address.user());
    let grants = format!(
        "GRANT ALL ON SCHEMA {schema} TO {user}; GRANT ALL ON ALL TABLES IN SCHEMA {schema} TO {user}"
    );
    format!("as an administrator, run `{grants}`")
}

pub(super) fn is_from_tls(cause: &postgres::Error) -> bool {
    let inner = cause
        .source()
        .and_then(|source| source.downcast_ref::<std::io::Error>()?.get_ref());
    inner.is_some_and(|inner| inner.is::<rustls::Error>())
}

/// The SQLSTATE, if the server gave one.
fn state(failure: &Failure) -> &str {
    match failure {
        Failure::Driver(cause) => cause.code().map_or("", |state| state.code()),
        _ => "",
    }
}

fn cause(failure: &Failure) -> String {
    match failure {
        Failure::Silent => "no answer came in time".into(),
        Failure::Thread(cause) => cause.to_string(),
        Failure::Driver(cause) => match (cause.as_db_error(), cause.source()) {
            (Some(refusal), _) => refusal.message().to_owned(),
            (None, Some(source)) => format!("{cause}: {source}"),
            (None, None) => cause.to_string(),
        },
    }
}
