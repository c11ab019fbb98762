//! The small files that hooks keep between runs. Only their owner can read them, and each is replaced in one step.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use heirloom::{Error, ErrorCode, Key, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::environment::folders;
use crate::project::{fingerprint, real_path};

/// It depends on no setting, so that it is found when the settings are broken.
pub fn folder() -> Result<PathBuf> {
    Ok(folders()?.data_dir().join("heirloom/agents"))
}

/// The files that belong to one store.
#[derive(Clone)]
pub struct StoreFolder {
    path: PathBuf,
    /// The key that the settings name, which may be wrong.
    pub key: Result<Option<Key>>,
}

impl StoreFolder {
    pub fn of(db: &Path, key: Result<Option<Key>>) -> Result<Self> {
        let is_url = db.to_string_lossy().contains("://");
        let db = if is_url { db.to_owned() } else { real_path(db) };
        Ok(Self {
            path: folder()?.join(fingerprint(db.as_os_str().as_encoded_bytes())),
            key,
        })
    }

    /// The folder to use while the settings are broken. Its files go to whichever store they name once fixed.
    pub fn unsettled() -> Result<Self> {
        Ok(Self {
            path: folder()?.join("unsettled"),
            key: Ok(None),
        })
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}

pub fn read_json<T: DeserializeOwned>(file: &Path) -> Result<Option<T>> {
    let fault = |code, cause: &dyn std::fmt::Display| {
        Error::new(code, format!("cannot read {}: {cause}", file.display()))
    };
    match fs::read(file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(fault(ErrorCode::Io, &cause)),
        // The parser's message may quote the contents.
        Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|cause| {
            fault(
                ErrorCode::InvalidInput,
                &format_args!("it is damaged at line {}", cause.line()),
            )
        }),
    }
}

/// The text of a file, as editors save it. There is none for a pipe or a device, which might never end.
pub fn read_text(file: &Path) -> Option<String> {
    if !file.is_file() {
        return None;
    }
    heirloom::encoding::decode(&fs::read(file).ok()?)
}

pub fn write_json(file: &Path, value: &impl Serialize) -> Result<()> {
    write(file, value, |_| Ok(()))
}

/// Like `write_json`, but syncs to disk so that the file survives a power cut.
pub fn write_json_durably(file: &Path, value: &impl Serialize) -> Result<()> {
    write(file, value, fs::File::sync_data)
}

fn write(
    file: &Path,
    value: &impl Serialize,
    flush: fn(&fs::File) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let mut new = new_file_beside(file)?;
        new.write_all(&serde_json::to_vec(value)?)?;
        flush(new.as_file())?;
        new.persist(file).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|cause| {
        Error::new(
            ErrorCode::Io,
            format!("cannot write {}: {cause}", file.display()),
        )
    })
}

pub fn new_file_beside(file: &Path) -> io::Result<NamedTempFile> {
    let mut builder = DirBuilder::new();
    let folder = file.parent().ok_or(ErrorKind::InvalidInput)?;
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    NamedTempFile::new_in(folder)
}

/// The files in a folder, by name. A folder that is missing has none.
pub fn listed(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|file| file.path())
        .collect();
    files.sort();
    files
}

/// False if the file is missing.
pub fn is_older_than(file: &Path, age: std::time::Duration) -> bool {
    fs::metadata(file)
        .and_then(|file| file.modified())
        .is_ok_and(|time| time.elapsed().is_ok_and(|since| since > age))
}
