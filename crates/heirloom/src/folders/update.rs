//! Compares a folder with its stored state, and stores the changes.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::Path;

use super::sections::FileSection;
use super::walk::{self, FoundFile};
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
    for row in known.into_values() {
        if !is_out_of_reach(&row.path) {
            missing.entry(row.digest).or_default().push(row);
        }
    }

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
    batch: Vec<(FoundFile, FileRow, Vec<FileSection>)>,
    sections: usize,
    report: Indexed,
}

impl Update<'_> {
    fn add(&mut self, file: FoundFile, known: Option<FileRow>) -> Result<()> {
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
        let texts: Vec<&str> = sections.iter().map(|section| &*section.text).collect();
        let digest = skipped.is_none().then(|| Id::derive(&texts));
        let before = match known {
            // It may be a missing file that has moved here.
            None if digest.is_some() => self.missing.get_mut(&digest).and_then(Vec::pop),
            known => known,
        };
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
        let space = self.space;
        let mut batch = std::mem::take(&mut self.batch);
        self.sections = 0;
        if batch.is_empty() {
            return Ok(());
        }
        space.write(|db| {
            let mut fresh = Vec::new();
            for (file, row, sections) in &mut batch {
                let sections = std::mem::take(sections);
                fresh.extend(notes::reconcile(space, db, &row.key, file, sections)?);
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
