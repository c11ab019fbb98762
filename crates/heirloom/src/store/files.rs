//! Queries on the files of indexed folders.

use super::value::Json;
use super::{Item, SpaceDb};
use crate::{Id, Result, SkipReason};

/// A file as it was when last read.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct FileRow {
    pub key: String,
    pub path: String,
    pub stamp: String,
    pub digest: Option<Id>,
    pub skipped: Option<SkipReason>,
}

impl SpaceDb<'_> {
    pub fn files(&self) -> Result<Vec<FileRow>> {
        self.sql.rows(
            "SELECT key, path, stamp, digest, skipped FROM files WHERE space = $1",
            &[],
            |row| {
                let skipped = row.get::<Json<_>>(4)?.0;
                Ok(FileRow {
                    key: row.get(0)?,
                    path: row.get(1)?,
                    stamp: row.get(2)?,
                    digest: row.get(3)?,
                    skipped,
                })
            },
        )
    }

    pub fn save_file(&self, file: &FileRow) -> Result<()> {
        let sql = "INSERT INTO files (space, key, path, stamp, digest, skipped) VALUES ($1, $2, $3, $4, $5, $6)
                   ON CONFLICT (space, key) DO UPDATE SET path = $3, stamp = $4, digest = $5, skipped = $6";
        self.sql
            .execute(
                sql,
                &[
                    &file.key,
                    &file.path,
                    &file.stamp,
                    &file.digest,
                    &Json(file.skipped),
                ],
            )
            .map(drop)
    }

    pub fn delete_file(&self, key: &str) -> Result<()> {
        self.sql
            .execute("DELETE FROM files WHERE space = $1 AND key = $2", &[&key])
            .map(drop)
    }

    /// A file's notes, hidden ones too, in the order that they were stored.
    pub fn notes_of(&self, key: &str) -> Result<Vec<Item>> {
        let sql = "SELECT num FROM items WHERE space = $1 AND thread = $2 AND kind = 'note'";
        self.items(&self.sql.column(sql, &[&key])?)
    }

    /// Updates a note's position in its file.
    pub fn move_note(&self, note: &Item) -> Result<()> {
        let sql = "UPDATE items SET metadata = $3 WHERE space = $1 AND num = $2";
        self.sql
            .execute(sql, &[&note.num, &Json(&note.memory.metadata)])
            .map(drop)
    }
}
