//! Queries on facts, and on their links to sources and to other facts.

use std::collections::HashMap;

use super::value::{Any, Json};
use super::{Item, SpaceDb};
use crate::model::Analysis;
use crate::store::CLOSED;
use crate::{Id, Kind, Result, Role};

/// If at most this many facts share a statement's keys, it is compared with all of them.
const ALL_RIVALS: usize = 256;
/// Otherwise it is compared with this many earlier and later facts for each key.
const NEAREST_RIVALS: usize = 64;
/// No index finds the replaced facts that were open at a given time, so only this many of a key's last are examined.
const LAST_CLOSED: usize = 512;
/// The originals of this many preceding facts are added, since a long run of repeats may hide them.
const PRECEDING_FACTS: usize = 4;

/// A statement's position in chronological order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub said_at: i64,
    pub place: i64,
}

/// A way in which a fact points to another memory.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Tie {
    Source,
    ReplacedBy,
    MergedInto,
}

/// What identifies a stored message.
pub(crate) struct MessageKey {
    pub id: Id,
    pub role: Role,
    pub wording: Id,
}

impl SpaceDb<'_> {
    pub fn sources_of_facts(&self) -> Result<Vec<Id>> {
        let sql = "SELECT DISTINCT source FROM facts WHERE space = $1 AND source IS NOT NULL";
        self.sql.column(sql, &[])
    }

    /// Stores a fact's row and its distinct keys.
    pub fn insert_fact(
        &self,
        item: &Item,
        position: Position,
        analysis: &Analysis,
        keys: &[i64],
    ) -> Result<()> {
        let (id, fact) = (item.memory.id, item.memory.fact.as_deref());
        let sql = "INSERT INTO facts (space, id, source, merged_into, said_at, place, reading)
                   VALUES ($1, $2, $3, $4, $5, $6, $7)";
        let source = fact.and_then(|fact| fact.source());
        let original = fact.and_then(|fact| fact.merged_into);
        self.sql.execute(
            sql,
            &[
                &id,
                &source,
                &original,
                &position.said_at,
                &position.place,
                &Json(analysis),
            ],
        )?;
        let sql = "INSERT INTO fact_keys (space, fact, hash, said_at, place, open_until)
                   VALUES ($1, $2, $3, $4, $5, $6)";
        for key in keys {
            self.sql.insert(
                sql,
                &[&id, key, &position.said_at, &position.place, &i64::MAX],
            )?;
        }
        Ok(())
    }

    pub fn update_ties(
        &self,
        id: Id,
        replaced_by: Option<Id>,
        merged_into: Option<Id>,
        open_until: i64,
    ) -> Result<()> {
        let sql =
            "UPDATE facts SET replaced_by = $3, merged_into = $4 WHERE space = $1 AND id = $2";
        self.sql.execute(sql, &[&id, &replaced_by, &merged_into])?;
        let sql = "UPDATE fact_keys SET open_until = $3 WHERE space = $1 AND fact = $2";
        self.sql.execute(sql, &[&id, &open_until]).map(drop)
    }

    pub fn update_analysis(&self, id: Id, analysis: &Analysis) -> Result<()> {
        let sql = "UPDATE facts SET reading = $3 WHERE space = $1 AND id = $2";
        self.sql.execute(sql, &[&id, &Json(analysis)]).map(drop)
    }

    pub fn delete_facts(&self, ids: &[Id]) -> Result<()> {
        self.sql.execute(
            "DELETE FROM fact_keys WHERE space = $1 AND fact = ANY($2)",
            &[&Any(ids)],
        )?;
        self.sql
            .execute(
                "DELETE FROM facts WHERE space = $1 AND id = ANY($2)",
                &[&Any(ids)],
            )
            .map(drop)
    }

    pub fn analyses(&self, ids: &[Id]) -> Result<HashMap<Id, (Position, Analysis)>> {
        let sql = "SELECT id, said_at, place, reading FROM facts WHERE space = $1 AND id = ANY($2)";
        let rows = self.sql.rows(sql, &[&Any(ids)], |row| {
            Ok((
                row.get(0)?,
                (
                    Position {
                        said_at: row.get(1)?,
                        place: row.get(2)?,
                    },
                    row.get::<Json<_>>(3)?.0,
                ),
            ))
        })?;
        Ok(rows.into_iter().collect())
    }

    /// The facts that point to any of these memories in this way, in no order.
    pub fn facts_tied_to(&self, tie: Tie, ids: &[Id]) -> Result<Vec<Id>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let column = match tie {
            Tie::Source => "source",
            Tie::ReplacedBy => "replaced_by",
            Tie::MergedInto => "merged_into",
        };
        self.sql.column(
            &format!("SELECT id FROM facts WHERE space = $1 AND {column} = ANY($2)"),
            &[&Any(ids)],
        )
    }

    /// Like `facts_tied_to`, but returns whole items, in storage order.
    pub fn items_tied_to(&self, tie: Tie, ids: &[Id]) -> Result<Vec<Item>> {
        let tied = self.facts_tied_to(tie, ids)?;
        let mut items = if tied.is_empty() {
            Vec::new()
        } else {
            self.items_with_ids(&tied)?
        };
        items.sort_by_key(|item| item.num);
        Ok(items)
    }

    /// The facts of these messages that are not forgotten. A repeat gives the fact that it was merged into.
    pub fn facts_stated_by(&self, messages: &[Id]) -> Result<Vec<Id>> {
        let sql = "SELECT COALESCE(merged_into, id) FROM facts WHERE space = $1 AND source = ANY($2)
                   AND (SELECT forgotten_at FROM items WHERE items.space = $1 AND items.id = facts.id) IS NULL";
        self.sql.column(sql, &[&Any(messages)])
    }

    /// Returns the number of facts merged into this one, and up to `limit` of their source messages.
    pub fn repeats_of(&self, id: Id, limit: usize) -> Result<(u32, Vec<Id>)> {
        let count = self.sql.value(
            "SELECT COUNT(*) FROM facts WHERE space = $1 AND merged_into = $2",
            &[&id],
        )?;
        let sql =
            "SELECT source FROM facts WHERE space = $1 AND merged_into = $2 AND source IS NOT NULL
                   ORDER BY said_at, place LIMIT $3";
        Ok((count, self.sql.column(sql, &[&id, &limit])?))
    }

    /// The facts under these keys that were still open at `position`, or were said after it. An id may come twice.
    pub fn rivals(&self, keys: &[i64], position: Position) -> Result<Vec<Id>> {
        let sql = "SELECT fact FROM fact_keys WHERE space = $1 AND hash = ANY($2) AND open_until >= $3 LIMIT $4";
        let mut ids = self
            .sql
            .column(sql, &[&Any(keys), &position.said_at, &(ALL_RIVALS + 1)])?;
        if ids.len() <= ALL_RIVALS {
            return Ok(ids);
        }
        ids.clear();
        let later = "SELECT fact FROM fact_keys WHERE space = $1 AND hash = $2 AND (said_at, place) >= ($3, $4)
                     ORDER BY said_at, place LIMIT $5";
        for key in keys {
            ids.extend(self.earlier_rivals(*key, position)?);
            ids.extend(self.sql.column::<Id>(
                later,
                &[key, &position.said_at, &position.place, &NEAREST_RIVALS],
            )?);
        }
        Ok(ids)
    }

    /// The facts under a crowded key that were said before `position` and were still open then. The cost is bounded.
    fn earlier_rivals(&self, key: i64, Position { said_at, place }: Position) -> Result<Vec<Id>> {
        let still_open =
            "SELECT fact FROM fact_keys WHERE space = $1 AND hash = $2 AND open_until = $5
                          AND (said_at, place) <= ($3, $4)
                          ORDER BY open_until DESC, said_at DESC, place DESC LIMIT $6";
        let mut ids = self.sql.column(
            still_open,
            &[&key, &said_at, &place, &i64::MAX, &NEAREST_RIVALS],
        )?;
        let room = NEAREST_RIVALS - ids.len();
        if room == 0 {
            return Ok(ids);
        }
        let closed_since = "SELECT fact FROM (
                                SELECT fact, open_until, said_at, place FROM fact_keys
                                WHERE space = $1 AND hash = $2 AND open_until >= $3 AND open_until < $5
                                ORDER BY open_until DESC, said_at DESC, place DESC LIMIT $6) AS closed
                            WHERE (said_at, place) <= ($3, $4)
                            ORDER BY open_until DESC, said_at DESC, place DESC LIMIT $7";
        ids.extend(self.sql.column::<Id>(
            closed_since,
            &[&key, &said_at, &place, &i64::MAX, &LAST_CLOSED, &room],
        )?);
        let preceding = "SELECT (SELECT COALESCE(merged_into, id) FROM facts WHERE facts.space = $1 AND id = fact)
                         FROM fact_keys WHERE space = $1 AND hash = $2 AND (said_at, place) < ($3, $4)
                         ORDER BY said_at DESC, place DESC LIMIT $5";
        ids.extend(
            self.sql
                .column::<Id>(preceding, &[&key, &said_at, &place, &PRECEDING_FACTS])?,
        );
        Ok(ids)
    }

    /// Returns the user's messages that gave no fact, were recalled at least five times, and were last recalled at
    /// `since` or later. Also returns the latest recall time examined, for use as the next `since`.
    pub fn often_recalled_without_facts(
        &self,
        since: i64,
        limit: usize,
    ) -> Result<(Vec<i64>, i64)> {
        let sql =
            "SELECT num, last_recalled_at, CAST(CASE WHEN kind = 'episode' AND role = 'user' AND forgotten_at IS NULL
                       AND NOT EXISTS (SELECT 1 FROM facts WHERE facts.space = $1 AND facts.source = items.id)
                       AND NOT EXISTS (SELECT 1 FROM extractions WHERE extractions.space = $1 AND item = items.num
                                       AND extractor = $4)
                       THEN 1 ELSE 0 END AS BIGINT)
                   FROM items WHERE space = $1 AND recalls >= 5 AND last_recalled_at >= $2
                   ORDER BY last_recalled_at LIMIT $3";
        let rows: Vec<(i64, i64, bool)> =
            self.sql.rows(sql, &[&since, &limit, &CLOSED], |row| {
                Ok((row.get(0)?, row.get(1)?, row.get(2)?))
            })?;
        let last = rows
            .last()
            .map_or(since, |(_, recalled_at, _)| *recalled_at);
        Ok((
            rows.into_iter()
                .filter(|(.., is_bare)| *is_bare)
                .map(|(num, ..)| num)
                .collect(),
            last,
        ))
    }

    /// Counts the working items that expired after `after`, up to and including `until`.
    pub fn count_expired(&self, after: i64, until: i64) -> Result<u64> {
        let sql =
            "SELECT kind FROM items WHERE space = $1 AND expires_at > $2 AND expires_at <= $3";
        let kinds: Vec<Kind> = self.sql.column(sql, &[&after, &until])?;
        Ok(kinds.iter().filter(|kind| **kind == Kind::Working).count() as u64)
    }

    /// Returns the messages that follow this one in its thread, up to the user's next message.
    pub fn replies_to(&self, thread: &str, num: i64) -> Result<Vec<i64>> {
        let sql = "SELECT num, kind, role FROM items WHERE space = $1 AND thread = $2 AND num > $3
                   AND expires_at IS NULL ORDER BY num LIMIT 64";
        let rows: Vec<(i64, Kind, Role)> = self.sql.rows(sql, &[&thread, &num], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get(2)?))
        })?;
        let messages = rows
            .into_iter()
            .filter(|(_, kind, _)| *kind == Kind::Episode);
        Ok(messages
            .take_while(|(.., role)| *role != Role::User)
            .map(|(num, ..)| num)
            .collect())
    }

    /// The next messages of a thread.
    pub fn messages_after(&self, thread: &str, num: i64, limit: usize) -> Result<Vec<i64>> {
        // `kind || ''` keeps the planner on the index of threads.
        let sql = "SELECT num FROM items WHERE space = $1 AND thread = $2 AND num > $3 AND kind || '' = 'episode'
                   AND expires_at IS NULL ORDER BY num LIMIT $4";
        self.sql.column(sql, &[&thread, &num, &limit])
    }

    /// The user's last message before this one in its thread.
    pub fn request_before(&self, thread: &str, num: i64) -> Result<Option<i64>> {
        let sql = "SELECT num, kind, role FROM items WHERE space = $1 AND thread = $2 AND num < $3
                   AND expires_at IS NULL ORDER BY num DESC LIMIT 64";
        let rows: Vec<(i64, Kind, Role)> = self.sql.rows(sql, &[&thread, &num], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get(2)?))
        })?;
        let request = rows
            .into_iter()
            .find(|(_, kind, role)| *kind == Kind::Episode && *role == Role::User);
        Ok(request.map(|(num, ..)| num))
    }

    /// The last messages of a thread, other than tools', the last first.
    pub fn latest_messages(&self, thread: &str) -> Result<Vec<MessageKey>> {
        let sql = "SELECT id, role, wording FROM items WHERE space = $1 AND thread = $2 AND kind || '' = 'episode'
                   AND role <> 'tool' AND expires_at IS NULL ORDER BY num DESC LIMIT 64";
        self.sql.rows(sql, &[&thread], |row| {
            Ok(MessageKey {
                id: row.get(0)?,
                role: row.get(1)?,
                wording: row.get(2)?,
            })
        })
    }

    /// Returns the disputed facts, newest first.
    pub fn disputed_facts(&self) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM items WHERE space = $1 AND kind = 'fact' AND status = 'disputed'
                   ORDER BY said_at DESC, num DESC";
        self.sql.column(sql, &[])
    }
}
