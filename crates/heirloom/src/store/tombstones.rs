//! Queries on aliases, which are a message's ids in other sources, and on tombstones.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::SpaceDb;
use super::value::Any;
use crate::{Id, Memory, Result, Time};

/// How far apart two sources' times for one message may be.
const SAME_TURN_MICROS: i64 = 120_000_000;

/// The id under which another source knows a stored message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alias {
    pub id: Id,
    pub source: Option<String>,
}

/// Keeps an import from bringing back what was erased.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tombstone {
    pub id: Id,
    /// With `source` and `time`, it finds the message under another source's id, without a hash of its text.
    pub turn: Option<Id>,
    pub source: Option<String>,
    pub time: Option<Time>,
    pub erased_at: Time,
    pub erased_by: Option<String>,
}

impl SpaceDb<'_> {
    pub fn insert_alias(&self, item: i64, alias: &Alias) -> Result<()> {
        let sql = "INSERT INTO aliases (space, id, item, source) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        self.sql
            .execute(sql, &[&alias.id, &item, &alias.source])
            .map(drop)
    }

    /// The aliases of these items, each list ordered by id.
    pub fn aliases_of(&self, items: &[i64]) -> Result<HashMap<i64, Vec<Alias>>> {
        let mut aliases = HashMap::<i64, Vec<Alias>>::new();
        self.sql.each(
            "SELECT item, id, source FROM aliases WHERE space = $1 AND item = ANY($2)",
            &[&Any(items)],
            |row| {
                aliases.entry(row.get(0)?).or_default().push(Alias {
                    id: row.get(1)?,
                    source: row.get(2)?,
                });
                Ok(())
            },
        )?;
        aliases
            .values_mut()
            .for_each(|list| list.sort_by_key(|alias| alias.id));
        Ok(aliases)
    }

    /// For those of these ids that are aliases, the id of the item.
    pub fn resolve_aliases(&self, ids: &[Id]) -> Result<Vec<(Id, Id)>> {
        let sql = "SELECT id, (SELECT items.id FROM items WHERE items.space = $1 AND items.num = aliases.item)
                   FROM aliases WHERE space = $1 AND id = ANY($2)";
        self.sql
            .rows(sql, &[&Any(ids)], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Returns the wordings, among those given, that some item has.
    pub fn known_wordings(&self, wordings: &[Id]) -> Result<HashSet<Id>> {
        let sql = "SELECT DISTINCT wording FROM items WHERE space = $1 AND wording = ANY($2)";
        Ok(self
            .sql
            .column(sql, &[&Any(wordings)])?
            .into_iter()
            .collect())
    }

    /// Returns the first item with this wording that has no id or alias from `source`.
    pub fn first_unknown_to(&self, source: Option<&str>, wording: Id) -> Result<Option<(i64, Id)>> {
        let sql = "SELECT num, id FROM items WHERE space = $1 AND wording = $2 AND COALESCE(source, '') <> $3
                   AND NOT EXISTS (SELECT 1 FROM aliases WHERE aliases.space = $1 AND aliases.item = items.num
                                   AND COALESCE(aliases.source, '') = $3)";
        let found = self
            .sql
            .rows(sql, &[&wording, &source.unwrap_or_default()], |row| {
                Ok((row.get(0)?, row.get(1)?))
            })?;
        Ok(found.into_iter().min())
    }

    /// False if the space already had it.
    pub fn insert_tombstone(&self, stone: &Tombstone) -> Result<bool> {
        let sql = "INSERT INTO tombstones (space, id, turn, source, said_at, erased_at, erased_by)
                   VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let said_at = stone.time.map(Time::unix_micros);
        let erased_at = stone.erased_at.unix_micros();
        Ok(self.sql.execute(
            sql,
            &[
                &stone.id,
                &stone.turn,
                &stone.source,
                &said_at,
                &erased_at,
                &stone.erased_by,
            ],
        )? > 0)
    }

    /// Stores tombstones whose ids are hashes of erased texts.
    pub fn insert_text_tombstones(&self, ids: &BTreeSet<Id>, now: Time) -> Result<()> {
        let sql = "INSERT INTO tombstones (space, id, turn, erased_at) VALUES ($1, $2, $3, $4)
                   ON CONFLICT (space, id) DO UPDATE SET erased_at = excluded.erased_at";
        let turn = text_turn();
        ids.iter()
            .try_for_each(|id| self.sql.insert(sql, &[id, &turn, &now.unix_micros()]))
    }

    pub fn has_text_tombstones(&self) -> Result<bool> {
        let sql = "SELECT id FROM tombstones WHERE space = $1 AND turn = $2 LIMIT 1";
        Ok(!self.sql.column::<Id>(sql, &[&text_turn()])?.is_empty())
    }

    /// Returns the time of erasure for each of these ids that was erased.
    pub fn times_of_erasure(&self, ids: &[Id]) -> Result<HashMap<Id, Time>> {
        let sql = "SELECT id, erased_at FROM tombstones WHERE space = $1 AND id = ANY($2)";
        let rows = self.sql.rows(sql, &[&Any(ids)], |row| {
            Ok((row.get(0)?, Time::from_unix_micros(row.get(1)?)))
        })?;
        Ok(rows.into_iter().collect())
    }

    pub fn delete_tombstones(&self, ids: &[Id]) -> Result<()> {
        self.sql
            .execute(
                "DELETE FROM tombstones WHERE space = $1 AND id = ANY($2)",
                &[&Any(ids)],
            )
            .map(drop)
    }

    /// Those of these ids that were erased.
    pub fn erased_ids(&self, ids: &[Id]) -> Result<HashSet<Id>> {
        let sql = "SELECT id FROM tombstones WHERE space = $1 AND id = ANY($2)";
        Ok(self.sql.column(sql, &[&Any(ids)])?.into_iter().collect())
    }

    pub fn has_tombstones(&self) -> Result<bool> {
        Ok(!self
            .sql
            .column::<Id>("SELECT id FROM tombstones WHERE space = $1 LIMIT 1", &[])?
            .is_empty())
    }

    /// Whether the same turn was erased under another source's id.
    pub fn erased_under_another_id(&self, memory: &Memory) -> Result<bool> {
        let Some(turn) = memory.thread_side() else {
            return Ok(false);
        };
        let said_at = memory.time.unix_micros();
        let sql = "SELECT source FROM tombstones WHERE space = $1 AND turn = $2 AND said_at >= $3 AND said_at <= $4";
        let sources: Vec<Option<String>> = self.sql.column(
            sql,
            &[
                &turn,
                &(said_at - SAME_TURN_MICROS),
                &(said_at + SAME_TURN_MICROS),
            ],
        )?;
        // A tombstone from the same source has a different id, so it belongs to a different message.
        Ok(!sources.is_empty() && !sources.contains(&memory.source))
    }

    /// All tombstones, ordered by id.
    pub fn tombstones(&self) -> Result<Vec<Tombstone>> {
        let sql = "SELECT id, turn, source, said_at, erased_at, erased_by FROM tombstones WHERE space = $1 ORDER BY id";
        self.sql.rows(sql, &[], |row| {
            Ok(Tombstone {
                id: row.get(0)?,
                turn: row.get(1)?,
                source: row.get(2)?,
                time: row.get::<Option<i64>>(3)?.map(Time::from_unix_micros),
                erased_at: Time::from_unix_micros(row.get(4)?),
                erased_by: row.get(5)?,
            })
        })
    }
}

/// The `turn` value that distinguishes a text's tombstone from a memory's.
fn text_turn() -> Id {
    Id::derive(&["erased text"])
}
