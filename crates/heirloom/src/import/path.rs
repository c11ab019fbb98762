//! Reads whatever a path holds: a stream of records, an archive, a database, or a folder of these.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::Fault;
use super::choice::{choose, is_hidden};
use super::stream::{InputParser, Sink};
use crate::Result;

pub(super) const ZIP_START: &[u8] = b"PK\x03\x04";
pub(super) const SQLITE_START: &[u8] = b"SQLite format 3\0";

impl InputParser<'_> {
    /// Fails only if the path cannot be opened. Errors in its contents are reported to the sink.
    pub(crate) fn path(&mut self, path: &Path) -> Result<()> {
        let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.root = whole.to_string_lossy().replace('\\', "/");
        self.path.clone_from(&self.root);
        let files = if path.is_dir() {
            self.folder(path)?
        } else {
            self.file(File::open(path)?, path, None)?
        };
        if files == 0 {
            self.sink.start_file(None)?;
            let cause = "there is no chat export, transcript or file of messages in it";
            self.sink.fault(Fault::of_file(cause));
        }
        Ok(())
    }

    /// Says how many files were read or reported.
    fn file(&mut self, mut file: File, path: &Path, name: Option<&str>) -> Result<usize> {
        let mut start = Vec::new();
        file.by_ref()
            .take(SQLITE_START.len() as u64)
            .read_to_end(&mut start)?;
        if start.starts_with(ZIP_START) && file.rewind().is_ok() {
            return super::archive::read_archive(file, name, self);
        }
        if start == SQLITE_START && path.is_file() {
            drop(file);
            super::database::read_database(path, self)?;
        } else {
            self.stream(start.chain(file))?;
        }
        Ok(1)
    }

    fn folder(&mut self, root: &Path) -> Result<usize> {
        let (names, paths): (Vec<_>, Vec<_>) = list(root, self.sink)?.into_iter().unzip();
        let mut files = 0;
        for at in choose(&names, true, self.sink) {
            self.start_file(&names[at])?;
            files += match File::open(&paths[at]) {
                Ok(file) => self.file(file, &paths[at], Some(&names[at]))?,
                Err(error) => {
                    self.sink
                        .fault(Fault::of_file(format!("cannot open it: {error}")));
                    1
                }
            };
        }
        Ok(files)
    }
}

/// Lists every file below `root`, with its relative name. Links to folders are not followed, since they can form a
/// cycle.
fn list(root: &Path, sink: &mut dyn Sink) -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    let mut folders = vec![(String::new(), root.to_owned())];
    while let Some((prefix, folder)) = folders.pop() {
        let entries = match fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Err(error) if !prefix.is_empty() => {
                sink.fault(Fault::of_file(format!("cannot list {prefix:?}: {error}")));
                continue;
            }
            entries => entries?,
        };
        for entry in entries
            .iter()
            .filter(|entry| !is_hidden(&entry.file_name().to_string_lossy()))
        {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                folders.push((name + "/", entry.path()));
            } else if entry.path().is_file() {
                files.push((name, entry.path()));
            }
        }
    }
    Ok(files)
}
