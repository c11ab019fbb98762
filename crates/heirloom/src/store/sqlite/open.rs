//! Creating, connecting to and migrating the file.

use std::fs::{DirBuilder, OpenOptions};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};

use super::{Sqlite, WriterLock, errors, signs};
use crate::Result;
use crate::store::schema;

/// "HLOM", in the file's header.
const APPLICATION_ID: i64 = 0x484c_4f4d;

/// Options that create a file only its owner can read. SQLite gives its own side files the same mode.
pub(super) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Creates the file and its folders if need be, and returns its real path.
pub(super) fn create_private(path: &Path) -> Result<PathBuf> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    let mut create = || {
        if path.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        path.parent().map_or(Ok(()), |folder| folders.recursive(true).create(folder))?;
        // Never open a file that exists: closing it would drop this process's SQLite locks on it.
        match private_file().create_new(true).open(path) {
            Err(cause) if !path.exists() => Err(cause),
            _ => path.canonicalize(),
        }
    };
    create().map_err(|cause| errors::cannot_open(path, &cause))
}

pub(super) fn connect(path: &Path, patience: Duration) -> rusqlite::Result<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(patience)?;
    // Temporary tables stay in memory, so that no text reaches a file that erasure does not know.
    connection.execute_batch(
        "PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;
         PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 16777216;",
    )?;
    connection.set_prepared_statement_cache_capacity(128);
    rusqlite::vtab::array::load_module(&connection)?;
    Ok(connection)
}

impl Sqlite {
    /// Brings the file up to this version's format. A newer or foreign file is only read.
    pub(super) fn migrate(&self) -> Result<()> {
        if self.missing_steps()?.is_empty() {
            return Ok(());
        }
        let _lock = WriterLock::acquire(&self.path, self.patience)?;
        // Another process may have done it while this one waited.
        let steps = self.missing_steps()?;
        if steps.is_empty() {
            return Ok(());
        }
        self.with_connection(self.patience, |connection| {
            switch_to_wal(connection, self.patience)?;
            let transaction =
                rusqlite::Transaction::new_unchecked(connection, rusqlite::TransactionBehavior::Immediate)?;
            steps.iter().try_for_each(|step| transaction.execute_batch(step))?;
            transaction.execute_batch(signs::SCHEMA)?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", schema::VERSION)?;
            transaction.commit()
        })
    }

    fn missing_steps(&self) -> Result<&'static [&'static str]> {
        let sql = "SELECT application_id, user_version, (SELECT COUNT(*) FROM sqlite_schema)
                   FROM pragma_application_id, pragma_user_version";
        let header: (i64, i64, i64) = self.with_connection(self.patience, |connection| {
            connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
        })?;
        match header {
            (APPLICATION_ID, version, _) | (0, version @ 0, 0) => {
                schema::steps_after(version, &self.path.display().to_string())
            }
            _ => self.spare_foreign_log().and(Err(errors::not_a_store(&self.path))),
        }
    }

    /// Closing the connection would otherwise move another program's log into its file.
    fn spare_foreign_log(&self) -> Result<()> {
        let mut log = self.path.clone().into_os_string();
        log.push("-wal");
        let has_log = std::fs::metadata(log).is_ok_and(|log| log.len() > 0);
        let setting = rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
        self.with_connection(self.patience, |connection| connection.set_db_config(setting, has_log).map(drop))
    }
}

/// SQLite does not wait for readers here, whatever the busy timeout.
fn switch_to_wal(connection: &Connection, patience: Duration) -> rusqlite::Result<()> {
    let started = Instant::now();
    loop {
        match connection.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(())) {
            Err(cause)
                if cause.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy)
                    && started.elapsed() < patience =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result,
        }
    }
}
