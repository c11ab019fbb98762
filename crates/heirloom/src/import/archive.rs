//! Reads ZIP archives, and those inside them, without unpacking more than a fixed multiple of their size.

use std::fs::File;
use std::io::{self, BufReader, Read};

use zip::ZipArchive;

use super::Fault;
use super::choice::{choose, is_archive};
use super::stream::InputParser;
use crate::Result;

const DEEPEST_ARCHIVE: usize = 3;
const LARGEST_EXPANSION: u64 = 100;
/// The number of bytes that any archive may unpack to, however small it is.
const FREE_BYTES: u64 = 64 << 20;

/// Reads the archive, and says how many files in it were read or reported. `name` is its path in a folder.
pub(super) fn read_archive(
    file: File,
    name: Option<&str>,
    parser: &mut InputParser,
) -> Result<usize> {
    let size = file.metadata()?.len();
    let mut unpacking = Unpacking {
        parser,
        allowance: Some(size.saturating_mul(LARGEST_EXPANSION).max(FREE_BYTES)),
        files: 0,
    };
    unpacking.archive(file, name, 1)?;
    Ok(unpacking.files)
}

struct Unpacking<'a, 'b> {
    parser: &'a mut InputParser<'b>,
    /// The number of bytes that may still be unpacked, or `None` once the limit was exceeded.
    allowance: Option<u64>,
    files: usize,
}

impl Unpacking<'_, '_> {
    fn archive(&mut self, file: File, name: Option<&str>, depth: usize) -> Result<()> {
        let mut archive = match ZipArchive::new(BufReader::new(file)) {
            Ok(archive) => archive,
            Err(error) => {
                let cause = format!("the archive is damaged or incomplete ({error})");
                return self.refuse(format!("{cause}; download it again"));
            }
        };
        let path_of = |at| {
            archive
                .name_for_index(at)
                .and_then(|name| name.ok())
                .unwrap_or_default()
                .replace('\\', "/")
        };
        let paths: Vec<String> = (0..archive.len()).map(path_of).collect();
        for at in choose(&paths, name.is_none(), self.parser.sink) {
            if self.allowance.is_none() {
                break;
            }
            let path =
                name.map_or_else(|| paths[at].clone(), |name| format!("{name}/{}", paths[at]));
            self.parser.start_file(&path)?;
            match archive.by_index(at) {
                Ok(entry) => self.entry(entry.size(), entry, &path, depth)?,
                Err(error) => self.refuse(format!(
                    "cannot unpack this file ({error}); unpack it and import the folder"
                ))?,
            }
        }
        Ok(())
    }

    fn entry(&mut self, size: u64, entry: impl Read, path: &str, depth: usize) -> Result<()> {
        self.allowance = self
            .allowance
            .and_then(|allowance| allowance.checked_sub(size));
        if self.allowance.is_none() {
            let cause =
                format!("the archive expands to more than {LARGEST_EXPANSION} times its size");
            return self.refuse(format!(
                "{cause}; if you trust it, unpack it and import the folder"
            ));
        }
        // The declared size cannot be trusted. One extra byte lets a valid entry reach its end, where its checksum is
        // checked.
        let mut entry = entry.take(size + 1);
        if is_archive(path) {
            if depth == DEEPEST_ARCHIVE {
                return self.refuse(format!(
                    "archives are nested more than {DEEPEST_ARCHIVE} deep; unpack the outer one"
                ));
            }
            // A ZIP's index is at its end, so reading it needs a seekable file. This temporary file is deleted when
            // closed.
            let copy = tempfile::tempfile().and_then(|mut file| {
                io::copy(&mut entry, &mut file)?;
                Ok(file)
            });
            return match copy {
                Ok(file) => self.archive(file, Some(path), depth + 1),
                Err(error) => self.refuse(format!(
                    "cannot unpack this archive to a temporary file: {error}"
                )),
            };
        }
        self.files += 1;
        self.parser.stream(&mut entry)?;
        if entry.limit() == 0 {
            self.allowance = None;
            return self.refuse(
                "the file is larger than its archive says, so the archive was read no further"
                    .into(),
            );
        }
        Ok(())
    }

    fn refuse(&mut self, cause: String) -> Result<()> {
        self.files += 1;
        self.parser.sink.fault(Fault::of_file(cause));
        Ok(())
    }
}
