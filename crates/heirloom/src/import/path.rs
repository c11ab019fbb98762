//! Reads whatever a path holds: a stream of records, an archive, a database, or a folder of these.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::Fault;
use super::archive::read_archive;
use super::choice::{choose, is_hidden};
use super::database::read_database;
use super::stream::{Sink, read_stream};
use crate::Result;

pub(super) const ZIP_START: &[u8] = b"PK\x03\x04";
pub(super) const SQLITE_START: &[u8] = b"SQLite format 3\0";

/// Fails if the path itself cannot be opened. What is wrong inside it goes to the sink.
pub(crate) fn read_path(path: &Path, sink: &mut dyn Sink) -> Result<()> {
    let files = if path.is_dir() {
        read_folder(path, sink)?
    } else {
        read_file(File::open(path)?, path, None, sink)?
    };
    if files == 0 {
        sink.start_file(None)?;
        sink.fault(Fault::of_file(
            "there is no chat export, transcript or file of messages in it".into(),
        ));
    }
    Ok(())
}

/// Says how many files were read or reported.
fn read_file(
    mut file: File,
    path: &Path,
    name: Option<&str>,
    sink: &mut dyn Sink,
) -> Result<usize> {
    let mut start = Vec::new();
    file.by_ref()
        .take(SQLITE_START.len() as u64)
        .read_to_end(&mut start)?;
    if start.starts_with(ZIP_START) && file.rewind().is_ok() {
        return read_archive(file, name, sink);
    }
    if start == SQLITE_START && path.is_file() {
        drop(file);
        read_database(path, sink)?;
    } else {
        read_stream(start.chain(file), sink)?;
    }
    Ok(1)
}

fn read_folder(root: &Path, sink: &mut dyn Sink) -> Result<usize> {
    let (names, paths): (Vec<_>, Vec<_>) = list(root, sink)?.into_iter().unzip();
    let mut files = 0;
    for at in choose(&names, true, sink) {
        sink.start_file(Some(&names[at]))?;
        files += match File::open(&paths[at]) {
            Ok(file) => read_file(file, &paths[at], Some(&names[at]), sink)?,
            Err(error) => {
                sink.fault(Fault::of_file(format!("cannot open it: {error}")));
                1
            }
        };
    }
    Ok(files)
}

/// Every file below `root`, with its name from there. Links to folders are not followed, as they can form a ring.
fn list(root: &Path, sink: &mut dyn Sink) -> io::Result<Vec<(String, PathBuf)>> {
    let (mut files, mut folders) = (Vec::new(), vec![(String::new(), root.to_owned())]);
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
