//! A queue for writers. SQLite's own lock is polled, so a busy writer can starve the others.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use super::{errors, open};
use crate::Result;

/// A lock on a file beside the store. It ends when dropped, or with its process.
pub(super) struct WriterLock {
    _file: File,
}

impl WriterLock {
    pub fn acquire(store: &Path, lock_timeout: Duration) -> Result<Self> {
        let path = open::with_suffix(store, "-lock");
        let cannot_open = |cause| errors::cannot_open(&path, &cause);
        let file = open::private_file()
            .create(true)
            .open(&path)
            .map_err(cannot_open)?;
        match file.try_lock() {
            Ok(()) => return Ok(Self { _file: file }),
            Err(TryLockError::Error(cause)) => return Err(cannot_open(cause)),
            Err(TryLockError::WouldBlock) => {}
        }
        // A blocking lock has no timeout, so a thread waits for it. If the caller has given up, the lock is dropped.
        let (sender, receiver) = mpsc::sync_channel(1);
        std::thread::Builder::new()
            .spawn(move || sender.send(file.lock().map(|()| file)).is_ok())?;
        let file = receiver
            .recv_timeout(lock_timeout)
            .map_err(|_| errors::busy(store))?
            .map_err(cannot_open)?;
        Ok(Self { _file: file })
    }
}
