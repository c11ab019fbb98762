//! Compares a folder with its stored state, and stores the changes.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::Path;

use super::sections::Section;
use super::walk::{self, Found};
use super::{Indexed, notes, read};
use crate::store::FileRow;
use crate::{Id, Result, SkipReason, Space, pages};

/// One transaction takes files until it has this many sections.
const BATCH_SECTIONS: usize = 2_000;

pub(super) fn update(
    space: &Space,
    root: &Path,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Indexed> {
    let mut report = Indexed::default();
    let found = walk::files(root, &space.store().location(), space.now(), &mut report);
    let rows = space.read(|db| db.files())?;
    let keys = rows.iter().map(|row| row.key.clone()).collect();
    let mut known: HashMap<String, FileRow> = rows
        .into_iter()
        .filter(|row| Path::new(&row.path).starts_with(root))
        .map(|row| (row.path.clone(), row))
        .collect();

    let mut changed = Vec::new();
    for file in found {
        match known.remove(&file.path) {
            Some(row) if !file.stamp.is_empty() && row.stamp == file.stamp => match row.skipped {
                Some(reason) => report.skip(file.path, reason),
                None => report.unchanged += 1,
            },
            row => changed.push((file, row)),
        }
    }
    let mut missing = HashMap::<Option<Id>, Vec<FileRow>>::new();
    known
        .into_values()
        .filter(|row| !is_out_of_reach(&row.path))
        .for_each(|row| missing.entry(row.digest).or_default().push(row));

    let mut update = Update {
        space,
        keys,
        missing,
        batch: Vec::new(),
        sections: 0,
        report,
    };
    let total = changed.len() as u64;
    for (done, (file, row)) in (1..).zip(changed) {
        update.add(file, row)?;
        progress(done, total);
    }
    update.finish()
}

/// A file in an unreadable folder must not be treated as deleted.
fn is_out_of_reach(path: &str) -> bool {
    std::fs::symlink_metadata(path)
        .is_err_and(|cause| !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}

struct Update<'a> {
    space: &'a Space,
    /// The file keys that are in use.
    keys: HashSet<String>,
    /// Files that are no longer at their paths, by digest.
    missing: HashMap<Option<Id>, Vec<FileRow>>,
    batch: Vec<(Found, FileRow, Vec<Section>)>,
    sections: usize,
    report: Indexed,
}

impl Update<'_> {
    fn add(&mut self, file: Found, known: Option<FileRow>) -> Result<()> {
        let (sections, skipped) = match read::sections(Path::new(&file.path)) {
            Ok(sections) => (sections, None),
            // Keep its old notes, since the file may become readable again.
            Err(reason @ (SkipReason::Unreadable | SkipReason::Encoding))
                if known.as_ref().is_some_and(|row| row.skipped.is_none()) =>
            {
                self.report.skip(file.path, reason);
                return Ok(());
            }
            Err(reason) => (Vec::new(), Some(reason)),
        };
        // A concept page's path contains a name from a fact, so it must not stay in the store after that fact is
        // erased.
        if sections.is_empty()
            && skipped.is_none()
            && pages::may_be_concept_page(Path::new(&file.path))
        {
            self.missing.entry(None).or_default().extend(known);
            return Ok(());
        }
        let digest = skipped.is_none().then(|| {
            Id::derive(
                &sections
                    .iter()
                    .map(|section| section.text.as_str())
                    .collect::<Vec<_>>(),
            )
        });
        let moved = || {
            self.missing
                .get_mut(&digest)
                .filter(|_| digest.is_some())?
                .pop()
        };
        let before = known.or_else(moved);
        match (&before, skipped) {
            (_, Some(reason)) => self.report.skip(file.path.clone(), reason),
            (None, _) => self.report.added += 1,
            (Some(row), _) if row.path != file.path => self.report.renamed += 1,
            (Some(row), _) if row.digest == digest => self.report.unchanged += 1,
            (Some(_), _) => self.report.updated += 1,
        }
        let key = before.map_or_else(|| self.new_key(&file.path), |row| row.key);
        let row = FileRow {
            key,
            path: file.path.clone(),
            stamp: file.stamp.clone(),
            digest,
            skipped,
        };
        self.sections += 1 + sections.len();
        self.batch.push((file, row, sections));
        if self.sections >= BATCH_SECTIONS {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Derives the key from the path, so that erased notes stay erased. Uses another key if a renamed file still has
    /// that one.
    fn new_key(&mut self, path: &str) -> String {
        let mut keys =
            (0u64..).map(|attempt| format!("file:{}", Id::derive(&[path, &attempt.to_string()])));
        keys.find(|key| self.keys.insert(key.clone()))
            .expect("the attempts are endless")
    }

    fn flush(&mut self) -> Result<()> {
        let (space, mut batch) = (self.space, std::mem::take(&mut self.batch));
        self.sections = 0;
        if batch.is_empty() {
            return Ok(());
        }
        space.write(|db| {
            let mut fresh = Vec::new();
            for (file, row, sections) in &mut batch {
                fresh.extend(notes::reconcile(
                    space,
                    db,
                    &row.key,
                    file,
                    std::mem::take(sections),
                )?);
            }
            space.insert(db, fresh)?;
            batch.iter().try_for_each(|(_, row, _)| db.save_file(row))
        })
    }

    fn finish(mut self) -> Result<Indexed> {
        self.flush()?;
        let gone: Vec<FileRow> = self.missing.into_values().flatten().collect();
        for rows in gone.chunks(BATCH_SECTIONS / 10) {
            self.space
                .change(|db| rows.iter().try_for_each(|row| notes::remove(db, &row.key)))?;
        }
        self.report.removed = gone.iter().filter(|row| row.skipped.is_none()).count() as u64;
        Ok(self.report)
    }
}
