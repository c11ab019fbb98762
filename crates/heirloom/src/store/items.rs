//! Queries on the table of memories.

use super::value::{Any, Json, Param, Row};
use super::visibility::Condition;
use super::{SpaceDb, View};
use crate::{Id, Kind, Memory, Result, Time};

/// A memory with its number in the space. Its status is as stored: see `Memory::seen_at`.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub num: i64,
    pub memory: Memory,
}

const COLUMNS: &str = "num, id, kind, ref, thread, role, speaker, agent, source, author, said_at, said_offset, \
    recorded_at, importance, status, valid_from, valid_to, pinned, thread_only, expires_at, forgotten_at, recalls, \
    last_recalled_at, injections, events, tags, metadata, text, fact, hidden, of_owner";

impl SpaceDb<'_> {
    /// Stores memories whose ids are new to the space. The caller indexes them.
    pub fn insert_items(&self, memories: Vec<Memory>) -> Result<Vec<Item>> {
        let placeholders: String = (2..=34).map(|n| format!(", ${n}")).collect();
        let sql = format!(
            "INSERT INTO items (space, wording, {COLUMNS}, merged) VALUES ($1{placeholders})"
        );
        let numbers = self.take_numbers("items", memories.len())?;
        let items: Vec<Item> = numbers
            .zip(memories)
            .map(|(num, memory)| Item { num, memory })
            .collect();
        for item @ Item { num, memory: m } in &items {
            #[rustfmt::skip]
            self.sql.insert(&sql, &[
                &m.wording(), num, &m.id, &m.kind, &m.reference, &m.thread, &m.role, &m.speaker, &m.agent, &m.source,
                &m.author, &m.time.unix_micros(), &m.time.offset_minutes(), &m.recorded_at.unix_micros(),
                &m.importance, &m.status, &m.valid_from.unix_micros(), &micros(m.valid_to), &m.pinned, &m.thread_only,
                &micros(m.expires_at), &micros(m.forgotten_at), &m.recalls, &micros(m.last_recalled_at),
                &m.injections, &Json(&m.events), &Json(&m.tags), &Json(&m.metadata), &m.text,
                &m.fact.as_ref().map(Json), &(!m.hidden.is_empty()).then_some(Json(&m.hidden)), &m.of_owner,
                &m.is_merged(),
            ])?;
            self.insert_tags(item)?;
        }
        Ok(items)
    }

    pub fn insert_tags(&self, Item { num, memory }: &Item) -> Result<()> {
        let sql = "INSERT INTO tags (space, tag, item) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        memory
            .tags
            .iter()
            .try_for_each(|tag| self.sql.insert(sql, &[tag, num]))
    }

    /// Saves an item's mutable fields. Only an edit or an erasure changes its text.
    pub fn update_item(&self, item @ Item { num, memory: m }: &Item) -> Result<()> {
        let sql = "UPDATE items SET importance = $3, status = $4, valid_from = $5, valid_to = $6, pinned = $7,
                   expires_at = $8, forgotten_at = $9, events = $10, fact = $11, merged = $12
                   WHERE space = $1 AND num = $2";
        #[rustfmt::skip]
        self.sql.execute(sql, &[
            num, &m.importance, &m.status, &m.valid_from.unix_micros(), &micros(m.valid_to), &m.pinned,
            &micros(m.expires_at), &micros(m.forgotten_at), &Json(&m.events), &m.fact.as_ref().map(Json),
            &m.is_merged(),
        ])?;
        if m.kind == Kind::Fact {
            self.update_lapsing(item)?;
        }
        Ok(())
    }

    /// Saves a fact's text in another language. The caller indexes it again.
    pub fn update_translation(&self, Item { num, memory }: &Item) -> Result<()> {
        let sql = "UPDATE items SET text = $3, fact = $4 WHERE space = $1 AND num = $2";
        self.sql
            .execute(sql, &[num, &memory.text, &memory.fact.as_ref().map(Json)])
            .map(drop)
    }

    /// Deletes items, with their tags, aliases and jobs. The caller has taken them out of the index.
    pub fn delete_items(&self, items: &[Item]) -> Result<()> {
        for item in items {
            for tag in &item.memory.tags {
                self.sql.execute(
                    "DELETE FROM tags WHERE space = $1 AND tag = $2 AND item = $3",
                    &[tag, &item.num],
                )?;
            }
        }
        let nums: Vec<i64> = items.iter().map(|item| item.num).collect();
        for sql in [
            "DELETE FROM aliases WHERE space = $1 AND item = ANY($2)",
            "DELETE FROM jobs WHERE space = $1 AND model = 0 AND target = ANY($2)",
            "DELETE FROM items WHERE space = $1 AND num = ANY($2)",
        ] {
            self.sql.execute(sql, &[&Any(&nums)])?;
        }
        Ok(())
    }

    pub fn count_recalls(&self, ids: &[Id], now: Time) -> Result<()> {
        let sql = "UPDATE items SET recalls = recalls + 1, last_recalled_at = $3 WHERE space = $1 AND id = ANY($2)";
        self.sql
            .execute(sql, &[&Any(ids), &now.unix_micros()])
            .map(drop)
    }

    pub fn count_injections(&self, ids: &[Id]) -> Result<()> {
        let sql = "UPDATE items SET injections = injections + 1 WHERE space = $1 AND id = ANY($2)";
        self.sql.execute(sql, &[&Any(ids)]).map(drop)
    }

    /// These items, visible or not, in the order that they were stored.
    pub fn items(&self, nums: &[i64]) -> Result<Vec<Item>> {
        let sql =
            format!("SELECT {COLUMNS} FROM items WHERE space = $1 AND num = ANY($2) ORDER BY num");
        self.sql.rows(&sql, &[&Any(nums)], read_item)
    }

    pub fn items_with_ids(&self, ids: &[Id]) -> Result<Vec<Item>> {
        let sql = format!("SELECT {COLUMNS} FROM items WHERE space = $1 AND id = ANY($2)");
        self.sql.rows(&sql, &[&Any(ids)], read_item)
    }

    /// At most two items, which is enough to tell whether a prefix is ambiguous.
    pub fn items_with_ids_between(&self, first: Id, last: Id) -> Result<Vec<Item>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM items WHERE space = $1 AND id >= $2 AND id <= $3 LIMIT 2"
        );
        self.sql.rows(&sql, &[&first, &last], read_item)
    }

    /// The visible items with this wording, in the order that they were stored.
    pub fn items_worded(&self, wording: Id, view: &View) -> Result<Vec<Item>> {
        let mut condition = view.condition();
        condition.and("wording = ?", Param::Blob(wording.as_bytes()));
        let mut items = self.items_in(view, &condition, "")?;
        items.sort_by_key(|item| item.num);
        Ok(items)
    }

    /// Those of these items that are visible, in no order.
    pub fn visible_items(&self, nums: &[i64], view: &View) -> Result<Vec<Item>> {
        let mut condition = view.condition();
        condition.and("num = ANY(?)", Any(nums).into_param());
        self.items_in(view, &condition, "")
    }

    /// The numbers of all visible items, in order.
    pub fn visible_numbers(&self, view: &View) -> Result<Vec<i64>> {
        let condition = view.condition();
        let mut nums = self.sql.column(
            &format!("SELECT num FROM items WHERE {}", condition.sql),
            &condition.params(),
        )?;
        nums.sort_unstable();
        Ok(nums)
    }

    /// Returns visible items, newest first, starting just after the given time and number.
    pub fn newest_items(
        &self,
        view: &View,
        after: Option<(i64, i64)>,
        limit: usize,
    ) -> Result<Vec<Item>> {
        let mut condition = view.condition();
        if let Some((said_at, num)) = after {
            let num = condition.bind(Param::Int(num));
            condition.and(&format!("(said_at, num) < (?, {num})"), Param::Int(said_at));
        }
        // Sorting one thread is quicker than searching the whole space in order, so `+ 0` hides the index of times.
        let time = if view.filter.thread.is_some() {
            "said_at + 0"
        } else {
            "said_at"
        };
        self.items_in(
            view,
            &condition,
            &format!("ORDER BY {time} DESC, num DESC LIMIT {limit}"),
        )
    }

    pub fn numbers_of_facts_after(&self, num: i64) -> Result<Vec<i64>> {
        self.sql.column(
            "SELECT num FROM items WHERE space = $1 AND num > $2 AND kind = 'fact' ORDER BY num",
            &[&num],
        )
    }

    pub fn items_with_reference(&self, source: &str, reference: &str) -> Result<Vec<Item>> {
        let sql = "SELECT num FROM items WHERE space = $1 AND source = $2 AND ref = $3";
        self.items(&self.sql.column(sql, &[&source, &reference])?)
    }

    pub fn references_after(&self, source: &str, num: i64) -> Result<Vec<(i64, String)>> {
        let sql = "SELECT num, ref FROM items WHERE space = $1 AND num > $2 AND source = $3 AND ref IS NOT NULL";
        self.sql
            .rows(sql, &[&num, &source], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    pub fn count_items(&self) -> Result<u64> {
        self.sql
            .value("SELECT COUNT(*) FROM items WHERE space = $1", &[])
    }

    /// Forgotten parts are removed from each text, unless the view includes forgotten memories.
    fn items_in(&self, view: &View, condition: &Condition<'_>, tail: &str) -> Result<Vec<Item>> {
        let sql = format!("SELECT {COLUMNS} FROM items WHERE {} {tail}", condition.sql);
        self.sql.rows(&sql, &condition.params(), |row| {
            let Item { num, memory } = read_item(row)?;
            let memory = if view.forgotten {
                memory
            } else {
                memory.without_hidden()
            };
            Ok(Item { num, memory })
        })
    }
}

fn micros(time: Option<Time>) -> Option<i64> {
    time.map(Time::unix_micros)
}

fn read_item(row: Row<'_>) -> Result<Item> {
    let offset = row.get(11)?;
    // Times that come from the speaker keep the speaker's UTC offset. Times set by Heirloom are in UTC.
    let local = |micros| Time::from_unix_micros(micros).with_offset_minutes(offset);
    let utc =
        |column| Ok::<_, crate::Error>(row.get::<Option<i64>>(column)?.map(Time::from_unix_micros));
    let memory = Memory {
        id: row.get(1)?,
        kind: row.get(2)?,
        reference: row.get(3)?,
        thread: row.get(4)?,
        role: row.get(5)?,
        speaker: row.get(6)?,
        agent: row.get(7)?,
        source: row.get(8)?,
        author: row.get(9)?,
        of_owner: row.get(30)?,
        time: local(row.get(10)?),
        recorded_at: Time::from_unix_micros(row.get(12)?),
        importance: row.get(13)?,
        strength: None,
        status: row.get(14)?,
        valid_from: local(row.get(15)?),
        valid_to: row.get::<Option<i64>>(16)?.map(local),
        pinned: row.get(17)?,
        thread_only: row.get(18)?,
        expires_at: utc(19)?,
        forgotten_at: utc(20)?,
        hidden: row
            .get::<Option<Json<_>>>(29)?
            .map_or_else(Vec::new, |hidden| hidden.0),
        recalls: row.get(21)?,
        last_recalled_at: utc(22)?,
        injections: row.get(23)?,
        events: row.get::<Json<_>>(24)?.0,
        tags: row.get::<Json<_>>(25)?.0,
        metadata: row.get::<Json<_>>(26)?.0,
        text: row.get(27)?,
        fact: row.get::<Option<Json<_>>>(28)?.map(|fact| fact.0),
    };
    Ok(Item {
        num: row.get(0)?,
        memory,
    })
}
