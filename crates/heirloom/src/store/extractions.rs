//! Tracks which items have been processed for facts, and queues the rest.

use std::collections::{BTreeMap, HashMap};

use heirloom_language::reader::RolePlay;

use super::jobs::{BEYOND_ANY_TIME, ORDERED_TARGETS, URGENT, Urgency};
use super::value::Any;
use super::{Item, Queue, SpaceDb};
use crate::{Kind, Result, Role, Time};

/// A longer message is mostly a paste. It takes long to read and seldom states a fact, so it is not urgent.
const URGENT_CHARACTERS: usize = 1_000;

/// For each extractor that has read an item, its version.
pub(crate) type Extractions = BTreeMap<String, u32>;

/// A pseudo-extractor that marks a message whose fact was erased. No more facts are derived from that message.
pub(crate) const CLOSED: &str = "erased";
/// A pseudo-extractor that marks a partly erased item, so that notebooks remove their quotations of it.
pub(crate) const SHORTENED: &str = "shortened";

/// The start of a message.
pub(crate) struct Opening {
    pub num: i64,
    pub role: Role,
    pub speaker: Option<String>,
    pub time: Time,
    pub text: String,
}

/// One version of something that finds facts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FactFinder<'a> {
    pub name: &'a str,
    pub version: u32,
    pub queue: Queue,
    /// Whether it also reads facts again, and not only the user's messages.
    pub reads_facts: bool,
}

impl FactFinder<'_> {
    /// The name of the counter that holds the last item that it has processed or queued.
    fn mark(&self) -> String {
        format!(
            "{} queued for {} {}",
            self.queue.kind, self.name, self.version
        )
    }
}

impl SpaceDb<'_> {
    pub fn has_unread(&self, finder: FactFinder<'_>) -> Result<bool> {
        Ok(self.counter(&finder.mark())? < self.counter("items")?)
    }

    /// Queues a job for each item that `finder` has not processed.
    pub fn queue_unread(&self, finder: FactFinder<'_>) -> Result<()> {
        let (queued, last) = (self.counter(&finder.mark())?, self.counter("items")?);
        if queued >= last {
            return Ok(());
        }
        let facts = if finder.reads_facts {
            "OR kind = 'fact'"
        } else {
            ""
        };
        let sql = format!(
            "INSERT INTO jobs (space, kind, model, target, due_at)
             SELECT space, '{}', 0, num,
                    said_at - {BEYOND_ANY_TIME} + CASE WHEN LENGTH(text) > {URGENT_CHARACTERS} THEN 0 ELSE {URGENT} END
             FROM items
             WHERE space = $1 AND num > $2 AND (kind = 'episode' AND role = 'user' {facts})
             AND NOT EXISTS (SELECT 1 FROM extractions WHERE extractions.space = $1 AND item = items.num
                             AND extractor = $3 AND version >= $4)
             ON CONFLICT DO NOTHING",
            finder.queue.kind
        );
        self.sql
            .execute(&sql, &[&queued, &finder.name, &finder.version])?;
        self.add_to_counter(&finder.mark(), last - queued).map(drop)
    }

    /// Makes `finder` revisit the items from number `first` on, after a fallback has processed some of them.
    pub fn look_again_from(&self, finder: FactFinder<'_>, first: i64) -> Result<()> {
        let queued = self.counter(&finder.mark())?;
        if queued >= first {
            self.add_to_counter(&finder.mark(), first - 1 - queued)?;
        }
        Ok(())
    }

    /// The latest messages of a thread up to this one, the last first.
    pub fn openings_up_to(&self, thread: &str, num: i64, limit: usize) -> Result<Vec<Opening>> {
        let sql = format!(
            "SELECT num, role, speaker, said_at, substr(text, 1, {}) FROM items
             WHERE space = $1 AND thread = $2 AND num <= $3 AND kind || '' = 'episode' AND role <> 'tool'
             ORDER BY num DESC LIMIT $4",
            RolePlay::OPENING_CHARACTERS
        );
        self.sql.rows(&sql, &[&thread, &num, &limit], |row| {
            Ok(Opening {
                num: row.get(0)?,
                role: row.get(1)?,
                speaker: row.get(2)?,
                time: Time::from_unix_micros(row.get(3)?),
                text: row.get(4)?,
            })
        })
    }

    /// The message just before this one in its thread.
    pub fn message_before(&self, item: &Item) -> Result<Option<Item>> {
        let (Kind::Episode, Some(thread)) = (item.memory.kind, item.memory.thread.as_deref())
        else {
            return Ok(None);
        };
        let sql = "SELECT num FROM items WHERE space = $1 AND thread = $2 AND num < $3 AND kind = 'episode'
                   AND expires_at IS NULL ORDER BY num DESC LIMIT 1";
        let before = self.sql.column(sql, &[&thread, &item.num])?;
        Ok(self.items(&before)?.pop())
    }

    /// Up to `limit` due jobs in the order in which their items were said, from the end of the queue that was said first.
    ///
    /// A statement that is older than those already read makes them all be judged again, so reading a history in its
    /// order of arrival could take quadratic time.
    pub fn next_to_read(
        &self,
        queue: Queue,
        urgency: Urgency,
        now: Time,
        limit: usize,
    ) -> Result<Vec<i64>> {
        let due_by = urgency.due_by(now);
        let end = |order: &str| {
            let sql = format!(
                "SELECT due_at, target FROM jobs WHERE space = $1 AND kind = $2 AND model = 0 AND due_at <= $3
                 ORDER BY target {order} LIMIT 1"
            );
            self.sql
                .rows(&sql, &[&queue.kind, &due_by], |row| {
                    Ok((row.get::<i64>(0)?, row.get::<i64>(1)?))
                })
                .map(|mut rows| rows.pop())
        };
        let Some(front) = end("ASC")? else {
            return Ok(Vec::new());
        };
        let (_, start) = end("DESC")?.unwrap_or(front).min(front);
        let sql =
            "SELECT target FROM jobs WHERE space = $1 AND kind = $2 AND model = 0 AND due_at <= $3
                   AND target > $4 AND target < $5 ORDER BY due_at, target LIMIT $6";
        let within = |reach: i64| {
            let (after, before) = (start.saturating_sub(reach), start.saturating_add(reach));
            self.sql
                .column::<i64>(sql, &[&queue.kind, &due_by, &after, &before, &limit])
        };
        let near = within(ORDERED_TARGETS)?;
        // The caller takes a short batch for the last.
        if near.len() < limit {
            within(i64::MAX)
        } else {
            Ok(near)
        }
    }

    /// Returns a batch of facts that have neither this mark nor a job in this queue.
    pub fn unmet_facts(&self, queue: Queue, mark: &str, only_disputed: bool) -> Result<Vec<i64>> {
        let disputed = if only_disputed {
            "AND status = 'disputed'"
        } else {
            ""
        };
        let sql = format!(
            "SELECT num FROM items WHERE space = $1 AND kind = 'fact' AND forgotten_at IS NULL {disputed}
             AND NOT EXISTS (SELECT 1 FROM extractions WHERE extractions.space = $1 AND item = items.num
                             AND extractor = $2)
             AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.space = $1 AND jobs.kind = $3 AND model = 0
                             AND target = items.num)
             LIMIT 10000"
        );
        self.sql.column(&sql, &[&mark, &queue.kind])
    }

    /// Makes a job for each of these items that still exists.
    pub fn queue_items(&self, queue: Queue, items: &[i64]) -> Result<()> {
        let sql = "INSERT INTO jobs (space, kind, model, target)
                   SELECT space, CAST($2 AS TEXT), 0, num FROM items WHERE space = $1 AND num = ANY($3)
                   ON CONFLICT DO NOTHING";
        self.sql.execute(sql, &[&queue.kind, &Any(items)]).map(drop)
    }

    /// Deletes a queue that has no worker. A later worker will queue the same items again.
    pub fn drop_unread(&self, queue: Queue) -> Result<()> {
        if self.sql.execute(
            "DELETE FROM jobs WHERE space = $1 AND kind = $2",
            &[&queue.kind],
        )? > 0
        {
            let marks = format!("{} queued for %", queue.kind);
            self.sql.execute(
                "DELETE FROM counters WHERE space = $1 AND name LIKE $2",
                &[&marks],
            )?;
        }
        Ok(())
    }

    pub fn mark_read(&self, items: &[i64], extractor: &str, version: u32) -> Result<()> {
        let sql = "INSERT INTO extractions (space, item, extractor, version)
                   SELECT space, num, CAST($3 AS TEXT), CAST($4 AS BIGINT) FROM items WHERE space = $1 AND num = ANY($2)
                   ON CONFLICT (space, item, extractor) DO UPDATE SET version = excluded.version";
        self.sql
            .execute(sql, &[&Any(items), &extractor, &version])
            .map(drop)
    }

    pub fn extractions_of(&self, items: &[i64]) -> Result<HashMap<i64, Extractions>> {
        let mut found = HashMap::<i64, Extractions>::new();
        let sql =
            "SELECT item, extractor, version FROM extractions WHERE space = $1 AND item = ANY($2)";
        self.sql.each(sql, &[&Any(items)], |row| {
            found
                .entry(row.get(0)?)
                .or_default()
                .insert(row.get(1)?, row.get(2)?);
            Ok(())
        })?;
        Ok(found)
    }

    pub fn delete_extractions(&self, items: &[i64]) -> Result<()> {
        self.sql
            .execute(
                "DELETE FROM extractions WHERE space = $1 AND item = ANY($2)",
                &[&Any(items)],
            )
            .map(drop)
    }
}
