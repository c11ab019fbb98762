//! SQLite's errors, in the user's terms.

use std::path::Path;

use rusqlite::ErrorCode as Sqlite;

use crate::{Error, ErrorCode};

pub(super) fn explain(path: &Path, cause: &rusqlite::Error) -> Error {
    let (code, fault, hint) = match cause.sqlite_error_code() {
        Some(Sqlite::DatabaseBusy | Sqlite::DatabaseLocked) => return busy(path),
        Some(Sqlite::NotADatabase) => return not_a_store(path),
        Some(Sqlite::DatabaseCorrupt) => {
            (ErrorCode::Corrupt, "is damaged", "keep a copy of it, and run `heirloom doctor`")
        }
        Some(Sqlite::DiskFull) => (ErrorCode::Io, "is on a full disk", "free some space and try again"),
        Some(Sqlite::SystemIoFailure) => {
            (ErrorCode::Io, "could not be read or written", "check the disk's health and free space")
        }
        Some(Sqlite::ReadOnly | Sqlite::CannotOpen | Sqlite::PermissionDenied) => {
            (ErrorCode::Unavailable, "cannot be opened for writing", "check the permissions of the file and its folder")
        }
        _ => (ErrorCode::Internal, "refused a query", "run `heirloom doctor`"),
    };
    Error::new(code, format!("{} {fault} ({cause})", path.display())).with_hint(hint)
}

pub(super) fn busy(path: &Path) -> Error {
    Error::new(ErrorCode::Busy, format!("{} is locked by another program", path.display()))
        .with_hint("try again when it has finished")
}

pub(super) fn not_a_store(path: &Path) -> Error {
    Error::new(ErrorCode::NotAStore, format!("{} is not a Heirloom store, and was left untouched", path.display()))
        .with_hint("name a new file as the store, and read this one with `heirloom import`")
}

pub(super) fn cannot_open(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(ErrorCode::Unavailable, format!("cannot open {}: {cause}", path.display()))
        .with_hint("the store must be a file in a folder that you can write to")
}
