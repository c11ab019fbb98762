//! SQLite's errors, in the user's terms.

use std::path::Path;

use rusqlite::ErrorCode as Sqlite;
use rusqlite::ffi::SQLITE_IOERR_SHMSIZE;

use crate::{Error, ErrorCode};

pub(super) fn explain(path: &Path, cause: &rusqlite::Error) -> Error {
    let (code, fault, hint) = match cause.sqlite_error_code() {
        Some(Sqlite::DatabaseBusy | Sqlite::DatabaseLocked) => return busy(path),
        Some(Sqlite::NotADatabase) => return not_a_store(path),
        Some(Sqlite::DatabaseCorrupt) => (
            ErrorCode::Corrupt,
            "is damaged",
            "run `heirloom doctor --repair`",
        ),
        // Growing the log's index is often the first write to fail.
        Some(code)
            if code == Sqlite::DiskFull
                || cause.sqlite_extended_error_code() == Some(SQLITE_IOERR_SHMSIZE) =>
        {
            (
                ErrorCode::Io,
                "is on a full disk",
                "free some space and try again; what was stored is safe",
            )
        }
        Some(Sqlite::SystemIoFailure) => (
            ErrorCode::Io,
            "could not be read or written",
            "check the disk's health and free space",
        ),
        Some(Sqlite::ReadOnly | Sqlite::CannotOpen | Sqlite::PermissionDenied) => (
            ErrorCode::Unavailable,
            "cannot be opened for writing",
            "check the permissions of the file and its folder",
        ),
        _ => (
            ErrorCode::Internal,
            "refused a query",
            "run `heirloom doctor`",
        ),
    };
    Error::new(code, format!("{} {fault} ({cause})", path.display())).with_hint(hint)
}

pub(super) fn busy(path: &Path) -> Error {
    Error::new(
        ErrorCode::Busy,
        format!("{} is locked by another program", path.display()),
    )
    .with_hint("try again when it has finished")
}

pub(super) fn in_use(path: &Path) -> Error {
    Error::new(
        ErrorCode::Busy,
        format!(
            "{} is open in another program, and was left as it is",
            path.display()
        ),
    )
    .with_hint("stop `heirloom serve` and the agents that use it, and try again")
}

pub(super) fn cut_short(path: &Path) -> Error {
    Error::new(
        ErrorCode::Corrupt,
        format!(
            "{} is cut short or damaged, and was left as it is",
            path.display()
        ),
    )
    .with_hint(
        "if it is a copy, copy it again; else restore a backup, or run `heirloom doctor --repair`",
    )
}

pub(super) fn no_encryption() -> Error {
    Error::new(
        ErrorCode::Unavailable,
        "a key is set, but this build of Heirloom cannot encrypt",
    )
    .with_hint("install one that was built with `--features encryption`")
}

pub(super) fn no_key(path: &Path) -> Error {
    let build = if cfg!(feature = "encryption") {
        ""
    } else {
        ", and use a build with `--features encryption`"
    };
    Error::new(
        ErrorCode::NotAStore,
        format!(
            "{} is encrypted, or is not a Heirloom store",
            path.display()
        ),
    )
    .with_hint(format!(
        "if it is encrypted, set `key_file` or HEIRLOOM_KEY{build}"
    ))
}

pub(super) fn wrong_key(path: &Path) -> Error {
    Error::new(
        ErrorCode::Unavailable,
        format!("the key does not open {}", path.display()),
    )
    .with_hint("give the key that it was encrypted with; HEIRLOOM_KEY overrides `key_file`")
}

pub(super) fn not_encrypted(path: &Path) -> Error {
    Error::new(
        ErrorCode::Conflict,
        format!("a key is set, but {} is not encrypted", path.display()),
    )
    .with_hint("run `heirloom encrypt`, or unset the key")
}

pub(super) fn not_a_store(path: &Path) -> Error {
    Error::new(
        ErrorCode::NotAStore,
        format!(
            "{} is not a Heirloom store, and was left untouched",
            path.display()
        ),
    )
    .with_hint("name a new file as the store, and read this one with `heirloom import`")
}

pub(super) fn cannot_open(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(
        ErrorCode::Unavailable,
        format!("cannot open {}: {cause}", path.display()),
    )
    .with_hint("the store must be a file in a folder that you can write to")
}
