//! One SQLite file, shared by many processes.

mod draft;
mod errors;
mod open;
mod planner;
mod signs;
mod transaction;
mod writer_lock;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub(crate) use draft::Draft;
use rusqlite::Connection;
use transaction::SqliteTransaction;
use writer_lock::WriterLock;

use super::backend::{Backend, Transaction};
use crate::{Error, ErrorCode, Key, Result};

const IDLE_CONNECTIONS: usize = 16;
/// A connection starts with SQLite's page cache of 2 MB. A hook reads few pages twice, and it costs less to read a page
/// again than to fault in new memory for it. Writers, and all after so many uses of the store, get a larger cache.
const USES_UNTIL_LONG_LIVED: u64 = 100;
const LARGE_CACHE: &str = "PRAGMA cache_size = -32768";
/// Reads are brief, so a reader that is still there after this long is unlikely to finish soon.
const SCRUB_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
enum Mode {
    Shared,
    /// Exclusive access: the connection keeps the file locked.
    Alone,
    /// Read-only access that also works on a truncated file.
    Lenient,
}

pub(super) struct Sqlite {
    path: PathBuf,
    lock_timeout: Duration,
    key: Option<Key>,
    mode: Mode,
    idle: Mutex<Vec<Connection>>,
    /// How often a connection has been taken.
    uses: AtomicU64,
    signs: signs::Cache,
}

impl Sqlite {
    fn take_connection(&self, lock_timeout: Duration) -> Result<Connection> {
        let idle = self
            .idle
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        let connection = idle
            .map_or_else(|| self.connect(lock_timeout), Ok)
            .map_err(|cause| self.error(cause))?;
        connection
            .busy_timeout(lock_timeout)
            .map_err(|cause| self.error(cause))?;
        if self.uses.fetch_add(1, Ordering::Relaxed) >= USES_UNTIL_LONG_LIVED {
            connection
                .execute_batch(LARGE_CACHE)
                .map_err(|cause| self.error(cause))?;
        }
        Ok(connection)
    }

    /// On a full disk SQLite cannot create the `-shm` file, so this falls back to a reader that keeps it in memory.
    fn take_reader(&self) -> Result<Connection> {
        self.take_connection(self.lock_timeout).or_else(|error| {
            if error.code != ErrorCode::Io {
                return Err(error);
            }
            self.connect_read_only().map_err(|_| error)
        })
    }

    /// A connection that cannot write is closed, so that writing works again as soon as there is room.
    fn return_connection(&self, connection: Connection) {
        if connection.is_readonly(rusqlite::MAIN_DB).unwrap_or(true) {
            return;
        }
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        if connection.is_autocommit() && idle.len() < IDLE_CONNECTIONS {
            idle.push(connection);
        }
    }

    fn with_connection<T>(
        &self,
        lock_timeout: Duration,
        body: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let connection = self.take_connection(lock_timeout)?;
        let result = body(&connection).map_err(|cause| self.error(cause));
        self.return_connection(connection);
        result
    }

    fn error(&self, cause: rusqlite::Error) -> Error {
        errors::explain(&self.path, &cause)
    }
}

impl Backend for Sqlite {
    fn begin_read(&self) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(SqliteTransaction::read(self)?))
    }

    fn begin_write(&self, lock_timeout: Duration) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(SqliteTransaction::write(
            self,
            "FULL",
            lock_timeout,
        )?))
    }

    fn begin_unsynced_write(&self, lock_timeout: Duration) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(SqliteTransaction::write(
            self,
            "NORMAL",
            lock_timeout,
        )?))
    }

    fn scrub(&self, lock_timeout: Duration) -> Result<()> {
        let _lock = WriterLock::acquire(&self.path, lock_timeout)?;
        let emptied = self.with_connection(lock_timeout.min(SCRUB_TIMEOUT), |connection| {
            // `secure_delete` misses the stale copies that page splits leave in the unused part of live pages.
            // The rebuilt file holds only live rows, and may be too large for memory.
            let rebuilt = connection.execute_batch("PRAGMA temp_store = FILE; VACUUM");
            connection
                .execute_batch("PRAGMA temp_store = MEMORY")
                .and(rebuilt)?;
            // A reader that blocks the checkpoint shows in the result, not as an error.
            connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
                Ok(row.get::<_, i64>(0)? == 0)
            })
        })?;
        if emptied {
            Ok(())
        } else {
            Err(Error::new(ErrorCode::Busy, "another program is reading it"))
        }
    }

    fn integrity_faults(&self) -> Result<Vec<String>> {
        let faults = self.with_connection(self.lock_timeout, |connection| {
            let mut statement = connection.prepare("PRAGMA integrity_check(20)")?;
            let lines = statement.query_map([], |row| row.get::<_, String>(0))?;
            lines
                .filter(|line| !matches!(line.as_deref(), Ok("ok")))
                .collect()
        });
        match faults {
            Err(error) if error.code == ErrorCode::Corrupt => {
                Ok(vec!["some of its pages cannot be read".into()])
            }
            faults => faults,
        }
    }

    fn is_file(&self) -> bool {
        true
    }

    fn location(&self) -> String {
        self.path.display().to_string()
    }
}
