//! A new store beside its final place, which it takes in one step once it is whole.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::open::{has_log, private_file, with_suffix};
use crate::{Error, ErrorCode, Result};

/// Its files are removed when it is dropped.
pub(crate) struct Draft {
    file: TempPath,
    place: PathBuf,
    _sides: Sides,
}

/// Removes the files that a store had beside it.
struct Sides(PathBuf);

impl Drop for Sides {
    fn drop(&mut self) {
        for suffix in ["-wal", "-shm", "-journal", "-lock"] {
            let _ = fs::remove_file(with_suffix(&self.0, suffix));
        }
    }
}

impl Draft {
    /// A draft of a file that does not exist yet.
    pub fn of_new(place: &Path) -> Result<Self> {
        // A log that an earlier file left there would be read as part of this one.
        if place.symlink_metadata().is_ok() || has_log(place) {
            return Err(Error::new(
                ErrorCode::Conflict,
                format!("{} exists, and was left untouched", place.display()),
            )
            .with_hint("name a new file"));
        }
        Self::beside(&std::path::absolute(place)?)
    }

    /// A draft that will replace a store. No other program may have that store open.
    pub fn of_replacement(store: &Path) -> Result<Self> {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&store.metadata()?) > 1 {
            return Err(Error::new(
                ErrorCode::Conflict,
                format!("{} has another hard link", store.display()),
            )
            .with_hint("remove that, since it would not be replaced"));
        }
        let prefix = prefix(store);
        for file in fs::read_dir(folder(store))?.flatten() {
            // Remove the leftovers of an attempt that was killed.
            if file
                .file_name()
                .as_encoded_bytes()
                .starts_with(prefix.as_encoded_bytes())
            {
                fs::remove_file(file.path())?;
            }
        }
        Self::beside(store)
    }

    fn beside(place: &Path) -> Result<Self> {
        let file = tempfile::Builder::new()
            .prefix(&prefix(place))
            .tempfile_in(folder(place));
        let file = file
            .map_err(|cause| cannot_write(place, &cause.kind().into()))?
            .into_temp_path();
        Ok(Self {
            _sides: Sides(file.to_path_buf()),
            file,
            place: place.to_owned(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.file
    }

    /// The draft must have been closed.
    pub fn keep_as_new(self) -> Result<()> {
        self.check_whole()?;
        let kept = self
            .file
            .persist_noclobber(&self.place)
            .map_err(|failed| failed.error);
        kept.and_then(|()| sync_folder(&self.place))
            .map_err(|cause| cannot_write(&self.place, &cause))
    }

    /// The draft must have been closed, and the old store must still be held. It is first copied to `spare`, if given.
    pub fn replace(self, spare: Option<&Path>) -> Result<()> {
        self.check_whole()?;
        let replace = || {
            // It stays open to the end, since closing it drops the lock.
            let mut old = File::options().read(true).write(true).open(&self.place)?;
            let metadata = old.metadata()?;
            spare.map_or(Ok(()), |spare| copy(&mut old, spare))?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, chown};
                // Keep the owner when root does this for a service. For other users the call fails, and is not needed.
                let _ = chown(&self.file, Some(metadata.uid()), Some(metadata.gid()));
            }
            fs::set_permissions(&self.file, metadata.permissions())?;
            self.file
                .persist(&self.place)
                .map_err(|failed| failed.error)?;
            sync_folder(&self.place)?;
            // A program that is waiting for the old file must not write to it, since those writes would be lost.
            io::Seek::rewind(&mut old)?;
            io::copy(&mut io::repeat(0).take(metadata.len()), &mut old)?;
            old.sync_data()
        };
        replace().map_err(|cause| cannot_write(&self.place, &cause))
    }

    /// Closing moves the log into the file, and says nothing if there is no room.
    fn check_whole(&self) -> Result<()> {
        if has_log(&self.file) {
            Err(cannot_write(
                &self.place,
                &io::ErrorKind::StorageFull.into(),
            ))
        } else {
            Ok(())
        }
    }
}

fn copy(from: &mut File, to: &Path) -> io::Result<()> {
    let mut file = private_file().create_new(true).open(to)?;
    io::copy(from, &mut file)
        .and_then(|_| file.sync_data())
        .inspect_err(|_| drop(fs::remove_file(to)))
}

fn prefix(place: &Path) -> OsString {
    with_suffix(
        place.file_name().unwrap_or_default().as_ref(),
        ".unfinished-",
    )
    .into()
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Makes a file's new name outlive a power cut. Windows cannot open a folder so.
fn sync_folder(file: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder(file))?.sync_all()
    } else {
        Ok(())
    }
}

fn cannot_write(place: &Path, cause: &io::Error) -> Error {
    Error::new(
        ErrorCode::Io,
        format!("cannot write {}: {cause}", place.display()),
    )
    .with_hint("its folder must exist, be writable, and have room for twice the store")
}
