//! Finding a folder's files, without opening any.

use std::fs::Metadata;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use ignore::WalkBuilder;

use super::Indexed;
use crate::{SkipReason, Time};

/// Part of each stamp. Increase it to make every file be read again.
const EXTRACTION_VERSION: u32 = 2;
/// File times are coarse, so a file written this recently could change again without its time changing.
const SETTLING_MICROS: u64 = 2_000_000;

pub(super) struct FoundFile {
    pub path: String,
    pub modified: Time,
    /// Changes whenever the file does. Empty if the file is too recent for that to be reliable.
    pub stamp: String,
}

/// The files that are neither hidden nor ignored, nor part of the store at `store`, by path.
pub(super) fn files(root: &Path, store: &str, now: Time, report: &mut Indexed) -> Vec<FoundFile> {
    let mut walk = WalkBuilder::new(root);
    walk.require_git(false)
        .git_global(false)
        .ignore(false)
        .follow_links(false)
        .add_custom_ignore_filename(".foldignore");
    let mut found = Vec::new();
    for entry in walk.build() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(cause) => {
                let path = path_of(&cause).unwrap_or(root);
                report.skip(path.display().to_string(), SkipReason::Unreadable);
                continue;
            }
        };
        let shown = || entry.path().display().to_string();
        match (entry.path().to_str(), entry.metadata()) {
            (_, Ok(metadata)) if metadata.is_dir() => {}
            (_, Ok(metadata)) if metadata.is_symlink() => report.skip(shown(), SkipReason::Link),
            // Opening a pipe or a device could wait for ever.
            (_, Ok(metadata)) if !metadata.is_file() => report.skip(shown(), SkipReason::Binary),
            (Some(path), Ok(_)) if is_part_of(store, path) => {}
            (Some(path), Ok(metadata)) => found.push(describe(path, &metadata, now)),
            _ => report.skip(shown(), SkipReason::Unreadable),
        }
    }
    found.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    found
}

fn is_part_of(store: &str, path: &str) -> bool {
    path.strip_prefix(store)
        .is_some_and(|rest| ["", "-wal", "-shm", "-lock", "-journal"].contains(&rest))
}

fn path_of(cause: &ignore::Error) -> Option<&Path> {
    match cause {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

fn describe(path: &str, metadata: &Metadata, now: Time) -> FoundFile {
    let micros = |time: SystemTime| {
        time.duration_since(UNIX_EPOCH)
            .map_or(0, |since| since.as_micros() as i64)
    };
    let modified = metadata
        .modified()
        .map_or(now, |time| Time::from_unix_micros(micros(time)));
    let is_settled = modified.unix_micros().abs_diff(now.unix_micros()) > SETTLING_MICROS;
    let stamp = is_settled.then(|| {
        format!(
            "{EXTRACTION_VERSION} {} {} {}",
            metadata.len(),
            modified.unix_micros(),
            last_touched(metadata)
        )
    });
    FoundFile {
        path: path.to_owned(),
        modified,
        stamp: stamp.unwrap_or_default(),
    }
}

/// The inode's change time, which tools cannot reset as they can the modification time.
#[cfg(unix)]
fn last_touched(metadata: &Metadata) -> i128 {
    use std::os::unix::fs::MetadataExt;
    i128::from(metadata.ctime()) * 1_000_000_000 + i128::from(metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn last_touched(_metadata: &Metadata) -> i128 {
    0
}
