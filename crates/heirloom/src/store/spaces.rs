//! Spaces and their counters.

use super::schema::SPACE_TABLES;
use super::{Db, SpaceDb};
use crate::{Result, Time};

/// No space has this id, so a read of a space that does not exist finds nothing.
const NO_SPACE: i64 = -1;
/// The counters of the store itself.
const WHOLE_STORE: i64 = 0;

impl<'a> Db<'a> {
    /// The space as it is, without locking or creating it.
    pub fn space(self, name: &str) -> Result<SpaceDb<'a>> {
        let id = self
            .column("SELECT id FROM spaces WHERE name = $1", &[&name])?
            .pop();
        Ok(self.confined_to(id.unwrap_or(NO_SPACE)))
    }

    /// The space, locked against other writers. It is not created, so nothing may be added to it.
    pub fn locked_space(self, name: &str) -> Result<SpaceDb<'a>> {
        self.transaction.lock_space(name)?;
        self.space(name)
    }

    /// The space, locked against other writers and created if need be.
    pub fn created_space(self, name: &str, now: Time) -> Result<SpaceDb<'a>> {
        let space = self.locked_space(name)?;
        if space.exists() {
            return Ok(space);
        }
        let id = self.whole_store().add_to_counter("spaces", 1)?;
        self.execute(
            "INSERT INTO spaces (id, name, created_at) VALUES ($1, $2, $3)",
            &[&id, &name, &now.unix_micros()],
        )?;
        Ok(self.confined_to(id))
    }

    /// Each space's name and number of items, by name.
    pub fn spaces(self) -> Result<Vec<(String, u64)>> {
        let sql =
            "SELECT name, (SELECT COUNT(*) FROM items WHERE items.space = spaces.id) FROM spaces";
        let mut spaces = self.rows(sql, &[], |row| Ok((row.get(0)?, row.get(1)?)))?;
        // Sorted here, since the two databases collate differently.
        spaces.sort();
        Ok(spaces)
    }

    /// The spaces with due jobs that a worker with this embedding model can do, or with passages that it has not met.
    /// A space whose counter `switch` is set uses `other_model` instead.
    pub fn spaces_with_work(
        self,
        model: Option<&str>,
        switch: &str,
        other_model: Option<&str>,
        now: Time,
    ) -> Result<Vec<String>> {
        let sql = "SELECT spaces.name FROM spaces
                   LEFT JOIN counters ON counters.space = spaces.id AND counters.name = $3
                   LEFT JOIN models ON models.space = spaces.id
                   AND (models.name = $1 AND counters.value IS NULL OR models.name = $4 AND counters.value > 0)
                   WHERE EXISTS (SELECT 1 FROM jobs WHERE jobs.space = spaces.id AND due_at <= $2
                                 AND jobs.model IN (0, COALESCE(models.num, 0)))
                   OR $1 IS NOT NULL AND EXISTS (SELECT 1 FROM passages WHERE passages.space = spaces.id
                                                 AND passages.num > COALESCE(models.queued_through, 0))
                   ORDER BY spaces.id";
        self.column(
            sql,
            &[&model, &now.unix_micros(), &switch, &other_model.or(model)],
        )
    }

    /// The counters of the store itself.
    pub(super) fn whole_store(self) -> SpaceDb<'a> {
        self.confined_to(WHOLE_STORE)
    }
}

impl SpaceDb<'_> {
    pub fn exists(&self) -> bool {
        self.id != NO_SPACE
    }

    /// The space must exist.
    pub fn name(&self) -> Result<String> {
        self.sql.value("SELECT name FROM spaces WHERE id = $1", &[])
    }

    pub fn rename(&self, name: &str) -> Result<()> {
        self.sql
            .execute("UPDATE spaces SET name = $2 WHERE id = $1", &[&name])
            .map(drop)
    }

    /// Deletes the space with all that it holds.
    pub fn delete(&self) -> Result<()> {
        for model in self.models()? {
            self.delete_model(&model)?;
        }
        for table in SPACE_TABLES {
            self.sql
                .execute(&format!("DELETE FROM {table} WHERE space = $1"), &[])?;
        }
        self.sql
            .execute("DELETE FROM spaces WHERE id = $1", &[])
            .map(drop)
    }

    pub fn counter(&self, name: &str) -> Result<i64> {
        Ok(self
            .sql
            .column(
                "SELECT value FROM counters WHERE space = $1 AND name = $2",
                &[&name],
            )?
            .pop()
            .unwrap_or(0))
    }

    /// Several counters in one query.
    pub fn counters<const N: usize>(&self, names: [&str; N]) -> Result<[i64; N]> {
        let sql = "SELECT name, value FROM counters WHERE space = $1 AND name = ANY($2)";
        let rows: Vec<(String, i64)> = self.sql.rows(sql, &[&super::Any(&names)], |row| {
            Ok((row.get(0)?, row.get(1)?))
        })?;
        Ok(names.map(|name| rows.iter().find(|row| row.0 == name).map_or(0, |row| row.1)))
    }

    /// The counters whose names have this prefix, each under the rest of its name.
    pub fn counters_starting_with(&self, prefix: &str) -> Result<Vec<(String, i64)>> {
        let sql = "SELECT name, value FROM counters WHERE space = $1 AND name >= $2 AND name < $3";
        let end = format!("{prefix}{}", char::MAX);
        self.sql.rows(sql, &[&prefix, &end], |row| {
            let name: String = row.get(0)?;
            Ok((name[prefix.len()..].to_owned(), row.get(1)?))
        })
    }

    /// Returns the new value.
    pub fn add_to_counter(&self, name: &str, amount: i64) -> Result<i64> {
        let sql = "INSERT INTO counters (space, name, value) VALUES ($1, $2, $3)
                   ON CONFLICT (space, name) DO UPDATE SET value = counters.value + excluded.value RETURNING value";
        self.sql.value(sql, &[&name, &amount])
    }

    /// Takes `count` numbers that the space never hands out again.
    pub fn take_numbers(&self, counter: &str, count: usize) -> Result<std::ops::Range<i64>> {
        let last = self.add_to_counter(counter, count as i64)?;
        Ok(last + 1 - count as i64..last + 1)
    }
}
