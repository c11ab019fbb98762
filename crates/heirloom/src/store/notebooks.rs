//! Queries on a space's notebooks, and on the memories that must be removed from them.

use super::value::Json;
use super::{Db, SpaceDb};
use crate::store::{Any, CLOSED, SHORTENED};
use crate::{Id, NotebookMode, Result};

/// One copy of a notebook.
pub(crate) struct NotebookRow {
    pub token: Id,
    pub path: String,
    pub mode: NotebookMode,
}

impl Db<'_> {
    pub fn space_of_notebook(self, token: Id) -> Result<Option<String>> {
        let sql = "SELECT spaces.name FROM notebooks JOIN spaces ON spaces.id = notebooks.space WHERE token = $1";
        Ok(self.column(sql, &[&token])?.pop())
    }
}

impl SpaceDb<'_> {
    pub fn notebooks(&self) -> Result<Vec<NotebookRow>> {
        self.sql.rows(
            "SELECT token, path, mode FROM notebooks WHERE space = $1",
            &[],
            |row| {
                Ok(NotebookRow {
                    token: row.get(0)?,
                    path: row.get(1)?,
                    mode: row.get::<Json<_>>(2)?.0,
                })
            },
        )
    }

    pub fn save_notebook(&self, notebook: &NotebookRow) -> Result<()> {
        let sql = "INSERT INTO notebooks (space, token, path, mode) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (space, token) DO UPDATE SET path = excluded.path";
        self.sql
            .execute(
                sql,
                &[&notebook.token, &notebook.path, &Json(notebook.mode)],
            )
            .map(drop)
    }

    pub fn delete_notebook(&self, path: &str) -> Result<bool> {
        Ok(self.sql.execute(
            "DELETE FROM notebooks WHERE space = $1 AND path = $2",
            &[&path],
        )? > 0)
    }

    /// Returns the memories that are wholly or partly forgotten.
    pub fn forgotten_ids(&self) -> Result<Vec<Id>> {
        self.sql.column(
            "SELECT id FROM items WHERE space = $1 AND (forgotten_at IS NOT NULL OR hidden IS NOT NULL)",
            &[],
        )
    }

    /// Returns the erased memories, and the messages whose words or facts were partly erased.
    pub fn ids_with_erased_words(&self) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM tombstones WHERE space = $1
                   UNION ALL SELECT id FROM items WHERE space = $1
                   AND num IN (SELECT item FROM extractions WHERE extractions.space = $1 AND extractor = ANY($2))";
        self.sql.column(sql, &[&Any(&[CLOSED, SHORTENED])])
    }
}
