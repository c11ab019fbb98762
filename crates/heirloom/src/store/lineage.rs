//! The rows that lead from a message to what was made of it, from an echo to its fact, and from space to space.

use std::collections::BTreeSet;

use super::value::{Any, Json};
use super::{Db, Item, SpaceDb};
use crate::{Id, Kind, Result, Time};

/// A statement of many sentences is looked up by this many of its words.
const MOST_WORDS: usize = 32;
/// The counter that holds the last item, of those from before format 10, that is still to be traced.
const UNTRACED: &str = "untraced items";

/// A space that shares statements with another.
#[derive(Clone)]
pub(crate) struct LinkedSpace<'a> {
    pub db: SpaceDb<'a>,
    pub name: String,
    /// Facts from the first space's messages go there.
    pub is_home: bool,
}

pub(super) fn hash(text: &str) -> i64 {
    let id = Id::derive(&["word", text]);
    id.as_bytes()[8..]
        .iter()
        .fold(0, |hash, byte| hash << 8 | i64::from(*byte))
}

pub(super) fn hashes<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<i64> {
    let distinct: BTreeSet<&str> = words.into_iter().collect();
    distinct.into_iter().map(hash).collect()
}

impl Db<'_> {
    pub fn has_untraced_items(self) -> Result<bool> {
        Ok(self.whole_store().counter(UNTRACED)? > 0)
    }

    pub fn finish_tracing(self) -> Result<()> {
        self.execute("DELETE FROM counters WHERE name = $1", &[&UNTRACED])
            .map(drop)
    }
}

impl<'a> SpaceDb<'a> {
    /// Notes the origins of items, and the words of those that are facts.
    pub fn insert_lineage(&self, items: &[Item]) -> Result<()> {
        for Item { num, memory } in items {
            let sql = "INSERT INTO origins (space, item, message) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
            for message in BTreeSet::from_iter(memory.origins()) {
                self.sql.insert(sql, &[num, &message])?;
            }
        }
        for Item { num, memory } in items.iter().filter(|item| item.memory.kind == Kind::Fact) {
            let sql = "INSERT INTO fact_words (space, item, word, lapses) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
            for word in hashes(memory.words().keys()).iter().take(MOST_WORDS) {
                self.sql.insert(sql, &[num, word, &memory.lapses()])?;
            }
        }
        Ok(())
    }

    pub fn delete_lineage(&self, items: &[i64]) -> Result<()> {
        for table in ["origins", "fact_words"] {
            let sql = format!("DELETE FROM {table} WHERE space = $1 AND item = ANY($2)");
            self.sql.execute(&sql, &[&Any(items)])?;
        }
        Ok(())
    }

    pub(super) fn update_lapsing(&self, fact: &Item) -> Result<()> {
        let sql =
            "UPDATE fact_words SET lapses = $3 WHERE space = $1 AND item = $2 AND lapses <> $3";
        self.sql
            .execute(sql, &[&fact.num, &fact.memory.lapses()])
            .map(drop)
    }

    /// The digests, moved facts and accepted proposals that were made from any of these messages.
    pub fn items_made_from(&self, messages: &[Id]) -> Result<Vec<Item>> {
        let sql = "SELECT item FROM origins WHERE space = $1 AND message = ANY($2)";
        let nums: Vec<i64> = self.sql.column(sql, &[&Any(messages)])?;
        if nums.is_empty() {
            Ok(Vec::new())
        } else {
            self.items(&nums)
        }
    }

    pub fn has_lapsing_facts(&self) -> Result<bool> {
        let sql =
            "SELECT item FROM fact_words WHERE space = $1 AND lapses = 1 ORDER BY word LIMIT 1";
        Ok(!self.sql.column::<i64>(sql, &[])?.is_empty())
    }

    /// The numbers of the facts that may not hold, once for each of these words that they have.
    pub fn lapsing_facts_with<'w>(
        &self,
        words: impl IntoIterator<Item = &'w str>,
    ) -> Result<Vec<i64>> {
        let sql = "SELECT item FROM fact_words WHERE space = $1 AND lapses = 1 AND word = ANY($2)";
        self.sql.column(sql, &[&Any(&hashes(words))])
    }

    /// The last stored of the facts with this word.
    pub fn latest_facts_with(&self, word: &str, limit: usize) -> Result<Vec<Item>> {
        let sql = "SELECT item FROM fact_words WHERE space = $1 AND word = $2 ORDER BY item DESC LIMIT $3";
        self.items(&self.sql.column(sql, &[&hash(word), &limit])?)
    }

    pub fn update_hidden(&self, Item { num, memory }: &Item) -> Result<()> {
        let hidden = (!memory.hidden.is_empty()).then_some(Json(&memory.hidden));
        let sql = "UPDATE items SET hidden = $3 WHERE space = $1 AND num = $2";
        self.sql.execute(sql, &[num, &hidden]).map(drop)
    }

    /// Saves what an erasure has left of an item. The caller indexes it again.
    pub fn update_text(&self, item: &Item) -> Result<()> {
        let Item { num, memory } = item;
        let sql =
            "UPDATE items SET text = $3, wording = $4, metadata = $5 WHERE space = $1 AND num = $2";
        self.sql.execute(
            sql,
            &[
                num,
                &memory.text,
                &memory.wording(),
                &Json(&memory.metadata),
            ],
        )?;
        self.update_hidden(item)?;
        self.update_item(item)
    }

    /// Saves another time of saying. The caller files a fact again.
    pub fn update_time(&self, item: &Item) -> Result<()> {
        let Item { num, memory } = item;
        let sql = "UPDATE items SET said_at = $3, metadata = $4 WHERE space = $1 AND num = $2";
        self.sql.execute(
            sql,
            &[num, &memory.time.unix_micros(), &Json(&memory.metadata)],
        )?;
        self.update_item(item)
    }

    pub fn numbers_said_after(&self, time: Time) -> Result<Vec<i64>> {
        let sql = "SELECT num FROM items WHERE space = $1 AND said_at > $2";
        self.sql.column(sql, &[&time.unix_micros()])
    }

    /// Takes the numbers of the next items that are still to be traced.
    pub fn take_untraced(&self, count: i64) -> Result<Vec<i64>> {
        let last = self.counter(UNTRACED)?;
        let first = (last - count).max(0) + 1;
        if last > 0 {
            self.add_to_counter(UNTRACED, first - 1 - last)?;
        }
        Ok((first..=last).collect())
    }

    /// Notes that facts from this space's messages go to `home`. Both are locked.
    pub fn link_to_home(&self, home: SpaceDb<'_>) -> Result<()> {
        let sql = "INSERT INTO space_links (space, other, is_home) VALUES ($1, $2, 1)
                   ON CONFLICT (space, other) DO UPDATE SET is_home = 1 WHERE space_links.is_home = 0";
        self.sql.execute(sql, &[&home.id])?;
        let sql = "INSERT INTO space_links (space, other, is_home) VALUES ($1, $2, 0) ON CONFLICT DO NOTHING";
        home.sql.execute(sql, &[&self.id]).map(drop)
    }

    /// The linked spaces that still exist, by name.
    pub fn linked_spaces(&self) -> Result<Vec<LinkedSpace<'a>>> {
        let sql = "SELECT other, name, is_home FROM space_links JOIN spaces ON spaces.id = other WHERE space = $1";
        let mut linked = self.sql.rows(sql, &[], |row| {
            Ok(LinkedSpace {
                db: self.sql.confined_to(row.get(0)?),
                name: row.get(1)?,
                is_home: row.get(2)?,
            })
        })?;
        linked.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(linked)
    }

    /// This space, and those that facts from its messages go to.
    pub fn with_homes(&self) -> Result<Vec<SpaceDb<'a>>> {
        let homes = self
            .linked_spaces()?
            .into_iter()
            .filter(|linked| linked.is_home);
        Ok([*self]
            .into_iter()
            .chain(homes.map(|home| home.db))
            .collect())
    }
}
