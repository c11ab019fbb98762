//! Creating, connecting to and migrating the file.

use std::fs::{DirBuilder, OpenOptions};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::{Mode, Sqlite, WriterLock, errors, signs};
use crate::store::{Settings, schema};
use crate::{Error, ErrorCode, Result};

/// "HLOM", in the file's header.
const APPLICATION_ID: i64 = 0x484c_4f4d;
/// Every page size that a store can have is a multiple of this.
const PAGE_BYTES: u64 = 4096;
/// Long enough for a hook to finish. A running server would never close the store.
const EXCLUSIVE_OPEN_TIMEOUT: Duration = Duration::from_secs(3);

/// Options that create a file only its owner can read. SQLite gives its own side files the same mode.
pub(super) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Creates the file and its folders if need be, and returns its real path.
fn create_private(path: &Path) -> Result<PathBuf> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    let mut create = || {
        if path.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        path.parent()
            .map_or(Ok(()), |folder| folders.recursive(true).create(folder))?;
        // Never open a file that exists: closing it would drop this process's SQLite locks on it.
        match private_file().create_new(true).open(path) {
            Err(cause) if !path.exists() => Err(cause),
            _ => path.canonicalize(),
        }
    };
    create().map_err(|cause| errors::cannot_open(path, &cause))
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Whether the write-ahead log may contain uncheckpointed writes.
pub(super) fn has_log(path: &Path) -> bool {
    length(&with_suffix(path, "-wal")) > 0
}

fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

impl Sqlite {
    pub fn open(path: &Path, settings: &Settings) -> Result<Self> {
        let open = || Self::unopened(path, settings)?.opened();
        // A repair may have replaced the file while this waited for it.
        open().or_else(|error| {
            if error.code == ErrorCode::Busy {
                Err(error)
            } else {
                open()
            }
        })
    }

    /// Opens the file with exclusive access, and checkpoints the log into it.
    pub fn open_alone(path: &Path, settings: &Settings) -> Result<Self> {
        let lock_timeout = settings.lock_timeout.min(EXCLUSIVE_OPEN_TIMEOUT);
        let opened = Self {
            mode: Mode::Alone,
            lock_timeout,
            ..Self::unopened(path, settings)?
        }
        .opened()
        .and_then(|sqlite| {
            sqlite.with_connection(lock_timeout, |connection| {
                // Do not checkpoint on close: by then the log may belong to the file's replacement.
                connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
                connection.execute_batch("BEGIN EXCLUSIVE; COMMIT")?;
                connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
            })?;
            Ok(sqlite)
        });
        opened.map_err(|error| {
            if error.code == ErrorCode::Busy {
                errors::in_use(path)
            } else {
                error
            }
        })
    }

    pub fn open_leniently(path: &Path, settings: &Settings) -> Result<Self> {
        let sqlite = Self {
            mode: Mode::Lenient,
            ..Self::unopened(path, settings)?
        };
        if length(path) == 0 || !matches!(sqlite.header()?, (APPLICATION_ID, schema::VERSION, _)) {
            return Err(errors::cut_short(path));
        }
        Ok(sqlite)
    }

    fn unopened(path: &Path, settings: &Settings) -> Result<Self> {
        if settings.key.is_some() && !cfg!(feature = "encryption") {
            return Err(errors::no_encryption());
        }
        let (lock_timeout, key) = (settings.lock_timeout, settings.key.clone());
        Ok(Self {
            path: create_private(path)?,
            lock_timeout,
            key,
            mode: Mode::Shared,
            idle: Mutex::default(),
            uses: AtomicU64::default(),
            signs: signs::Cache::default(),
        })
    }

    fn opened(self) -> Result<Self> {
        // SQLite would treat it as a new file, and delete the log.
        if has_log(&self.path) && length(&self.path) == 0 {
            return Err(errors::cut_short(&self.path));
        }
        self.migrate().map(|()| self)
    }

    pub(super) fn connect(&self, lock_timeout: Duration) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        self.configure(
            Connection::open_with_flags(&self.path, flags)?,
            lock_timeout,
        )
    }

    /// A connection that writes to no file, not even to the index of the log.
    pub(super) fn connect_read_only(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let bytes = self.path.as_os_str().as_encoded_bytes();
        let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
        let connection =
            Connection::open_with_flags(format!("file:{escaped}?readonly_shm=1"), flags)?;
        self.configure(connection, self.lock_timeout)
    }

    fn configure(
        &self,
        connection: Connection,
        lock_timeout: Duration,
    ) -> rusqlite::Result<Connection> {
        connection.busy_timeout(lock_timeout)?;
        if let Some(key) = &self.key {
            // Stop SQLCipher from logging to stderr. This form of the key is used directly, without key derivation.
            connection.pragma_update(None, "cipher_log_level", "NONE")?;
            connection.pragma_update(None, "key", format!("x'{}'", key.expose()))?;
        }
        match self.mode {
            Mode::Shared => {}
            Mode::Alone => connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?,
            // The first pragma makes SQLite trust the file's length instead of its header.
            Mode::Lenient => {
                connection.execute_batch("PRAGMA writable_schema = ON; PRAGMA query_only = ON")?
            }
        }
        // Temporary tables stay in memory, so that no text reaches a file that erasure does not know.
        connection.execute_batch(
            "PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;
             PRAGMA journal_size_limit = 16777216;",
        )?;
        connection.set_prepared_statement_cache_capacity(128);
        // Otherwise a statement is planned again for each new value of a parameter.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        rusqlite::vtab::array::load_module(&connection)?;
        Ok(connection)
    }

    /// Brings the file up to this version's format. A newer or foreign file is only read.
    fn migrate(&self) -> Result<()> {
        if self.missing_steps()?.is_empty() {
            return Ok(());
        }
        let _lock = WriterLock::acquire(&self.path, self.lock_timeout)?;
        // Another process may have done it while this one waited.
        let steps = self.missing_steps()?;
        if steps.is_empty() {
            return Ok(());
        }
        match self.take_steps(steps.iter()) {
            // A file must have the present format before it can be salvaged.
            Err(error) if error.code == ErrorCode::Corrupt => {
                self.take_steps(steps.iter().filter(|step| **step != schema::SPEAKERS))
            }
            taken => taken,
        }
    }

    fn take_steps<'a>(&self, mut steps: impl Iterator<Item = &'a &'a str>) -> Result<()> {
        self.with_connection(self.lock_timeout, |connection| {
            switch_to_wal(connection, self.lock_timeout)?;
            let transaction = rusqlite::Transaction::new_unchecked(
                connection,
                rusqlite::TransactionBehavior::Immediate,
            )?;
            steps.try_for_each(|step| transaction.execute_batch(step))?;
            transaction.execute_batch(signs::SCHEMA)?;
            transaction.execute_batch(super::planner::STATISTICS)?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", schema::VERSION)?;
            transaction.commit()
        })
    }

    fn missing_steps(&self) -> Result<&'static [&'static str]> {
        match self
            .header()
            .map_err(|error| self.explain_unreadable(error))?
        {
            // SQLite would read the missing end of the last page as zeros.
            (APPLICATION_ID, ..)
                if !length(&self.path).is_multiple_of(PAGE_BYTES) && !has_log(&self.path) =>
            {
                Err(errors::cut_short(&self.path))
            }
            (APPLICATION_ID, version, _) | (0, version @ 0, 0) => {
                schema::steps_after(version, &self.path.display().to_string())
            }
            _ => self
                .preserve_foreign_log()
                .and(Err(errors::not_a_store(&self.path))),
        }
    }

    /// Returns the application id, the format version, and the number of tables and indexes.
    fn header(&self) -> Result<(i64, i64, i64)> {
        let sql = "SELECT application_id, user_version, (SELECT COUNT(*) FROM sqlite_schema)
                   FROM pragma_application_id, pragma_user_version";
        let connection = self.take_reader()?;
        let header =
            connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)));
        self.return_connection(connection);
        header.map_err(|cause| self.error(cause))
    }

    /// Without its key, an encrypted store looks random. Only its length distinguishes it from another program's file.
    fn explain_unreadable(&self, error: Error) -> Error {
        let without_key = || Self {
            path: self.path.clone(),
            key: None,
            idle: Mutex::default(),
            uses: AtomicU64::default(),
            signs: signs::Cache::default(),
            ..*self
        };
        match error.code {
            ErrorCode::Corrupt => errors::cut_short(&self.path),
            ErrorCode::NotAStore if !length(&self.path).is_multiple_of(PAGE_BYTES) => error,
            ErrorCode::NotAStore if self.key.is_none() => errors::no_key(&self.path),
            ErrorCode::NotAStore => match without_key().header() {
                Ok((APPLICATION_ID, ..)) => errors::not_encrypted(&self.path),
                Ok(_) => error,
                Err(other) if other.code == ErrorCode::NotAStore => errors::wrong_key(&self.path),
                Err(other) => other,
            },
            _ => error,
        }
    }

    /// Closing the connection would otherwise move another program's log into its file.
    fn preserve_foreign_log(&self) -> Result<()> {
        let setting = DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
        let has_log = has_log(&self.path);
        self.with_connection(self.lock_timeout, |connection| {
            connection.set_db_config(setting, has_log).map(drop)
        })
    }
}

/// SQLite does not wait for readers here, whatever the busy timeout.
fn switch_to_wal(connection: &Connection, lock_timeout: Duration) -> rusqlite::Result<()> {
    let started = Instant::now();
    loop {
        match connection.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(())) {
            Err(cause)
                if cause.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseBusy)
                    && started.elapsed() < lock_timeout =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result,
        }
    }
}
