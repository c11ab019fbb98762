//! Passages, and their places in threads.

use std::collections::BTreeMap;
use std::ops::Range;

use heirloom_language::text;
use heirloom_language::traits::Traits;

use crate::store::{Any, Item, SpaceDb};
use crate::{Kind, Result};

/// The counter that numbers passages.
pub(crate) const PASSAGES: &str = "passages";
/// The maximum number of positions in a thread.
const POSITIONS: i64 = 1 << 32;

/// The unit of search: a whole short text, or a part of a long one.
#[derive(Debug, Clone)]
pub(crate) struct Passage {
    pub num: i64,
    pub item: i64,
    pub bytes: Range<usize>,
    /// Its number among the item's passages.
    part: usize,
    place: i64,
}

impl Passage {
    /// Finds the passage's item in `items`, which must be in storage order.
    pub fn item_in<'a>(&self, items: &'a [Item]) -> Option<&'a Item> {
        items
            .binary_search_by_key(&self.item, |item| item.num)
            .ok()
            .map(|index| &items[index])
    }

    pub fn text_in<'a>(&self, items: &'a [Item]) -> &'a str {
        self.item_in(items)
            .and_then(|item| item.memory.text.get(self.bytes.clone()))
            .unwrap_or_default()
    }
}

impl SpaceDb<'_> {
    /// Splits items into consecutively numbered passages. Items with passages in `former` keep their thread positions.
    pub fn number_passages(&self, items: &[Item], former: &[Passage]) -> Result<Vec<Passage>> {
        let kept: BTreeMap<i64, i64> = former
            .iter()
            .map(|passage| (passage.item, passage.place))
            .collect();
        let mut free = if kept.is_empty() {
            self.take_positions(items)?
        } else {
            BTreeMap::new()
        };
        let mut passages = Vec::new();
        for item in items {
            let place = thread_of(item).and_then(|name| free.get_mut(name)).map_or(
                kept.get(&item.num).copied().unwrap_or(0),
                |(thread, position)| {
                    *position += 1;
                    place(*thread, *position - 1)
                },
            );
            let parts = text::passages(&item.memory.text).into_iter().enumerate();
            passages.extend(parts.map(|(part, bytes)| Passage {
                num: 0,
                item: item.num,
                bytes,
                part,
                place,
            }));
        }
        self.take_numbers(PASSAGES, passages.len())?
            .zip(&mut passages)
            .for_each(|(num, passage)| passage.num = num);
        Ok(passages)
    }

    pub fn insert_passages(&self, passages: &[Passage], traits: &[Traits]) -> Result<()> {
        let sql =
            "INSERT INTO passages (space, num, item, first_byte, end_byte, part, place, traits)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
        for (
            Passage {
                num,
                item,
                bytes,
                part,
                place,
            },
            traits,
        ) in passages.iter().zip(traits)
        {
            self.sql.insert(
                sql,
                &[
                    num,
                    item,
                    &bytes.start,
                    &bytes.end,
                    part,
                    place,
                    &traits.to_bytes(),
                ],
            )?;
        }
        Ok(())
    }

    pub fn delete_passages(&self, items: &[Item]) -> Result<()> {
        let nums: Vec<i64> = items.iter().map(|item| item.num).collect();
        self.sql
            .execute(
                "DELETE FROM passages WHERE space = $1 AND item = ANY($2)",
                &[&Any(&nums)],
            )
            .map(drop)
    }

    /// Deletes these items' threads if no passage remains in them, since a thread's name can reveal its contents.
    pub fn delete_empty_threads(&self, items: &[Item]) -> Result<()> {
        let names: Vec<&str> = items.iter().filter_map(thread_of).collect();
        let sql = "DELETE FROM threads WHERE space = $1 AND name = ANY($2)
                   AND NOT EXISTS (SELECT 1 FROM passages WHERE passages.space = $1 
                                   AND place >= threads.num * $3 AND place < (threads.num + 1) * $3)";
        self.sql.execute(sql, &[&Any(&names), &POSITIONS]).map(drop)
    }

    /// These passages, in order.
    pub fn passages(&self, nums: &[i64]) -> Result<Vec<Passage>> {
        self.passages_by("num", nums)
    }

    /// The passages of these items, in order.
    pub fn passages_of(&self, items: &[i64]) -> Result<Vec<Passage>> {
        self.passages_by("item", items)
    }

    fn passages_by(&self, column: &str, nums: &[i64]) -> Result<Vec<Passage>> {
        let sql = format!(
            "SELECT num, item, first_byte, end_byte, part, place FROM passages WHERE space = $1 AND {column} = ANY($2)"
        );
        let mut passages = self.sql.rows(&sql, &[&Any(nums)], |row| {
            let bytes = row.get(2)?..row.get(3)?;
            Ok(Passage {
                num: row.get(0)?,
                item: row.get(1)?,
                bytes,
                part: row.get(4)?,
                place: row.get(5)?,
            })
        })?;
        passages.sort_by_key(|passage| passage.num);
        Ok(passages)
    }

    /// Reserves positions for these items. Returns each thread's number and its first reserved position.
    fn take_positions<'a>(&self, items: &'a [Item]) -> Result<BTreeMap<&'a str, (i64, i64)>> {
        let mut counts = BTreeMap::<&str, i64>::new();
        items
            .iter()
            .filter_map(thread_of)
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let mut places = BTreeMap::new();
        for (name, count) in counts {
            let sql = "UPDATE threads SET next_position = next_position + $3 WHERE space = $1 AND name = $2
                       RETURNING num, next_position - $3";
            let place = match self
                .sql
                .rows(sql, &[&name, &count], |row| Ok((row.get(0)?, row.get(1)?)))?
                .pop()
            {
                Some(place) => place,
                None => {
                    let num = self.add_to_counter("threads", 1)?;
                    let sql = "INSERT INTO threads (space, name, num, next_position) VALUES ($1, $2, $3, $4)";
                    self.sql.execute(sql, &[&name, &num, &count])?;
                    (num, 0)
                }
            };
            places.insert(name, place);
        }
        Ok(places)
    }
}

/// Packs a thread and a position into one number, so that a query can take a list of them.
pub(super) fn place(thread: i64, position: i64) -> i64 {
    thread * POSITIONS + position
}

pub(super) fn thread_and_position(place: i64) -> (i64, i64) {
    (place / POSITIONS, place % POSITIONS)
}

/// Messages without a thread are unrelated to each other, so they get no neighbours.
fn thread_of(item: &Item) -> Option<&str> {
    if item.memory.kind != Kind::Episode {
        return None;
    }
    item.memory.thread.as_deref()
}
