//! Finding the facts that may belong in a person's profile, by index.

use std::ops::Range;

use super::value::{Any, Param};
use super::{Item, SpaceDb, View};
use crate::{Id, Result, Time};

impl SpaceDb<'_> {
    /// Stores a fact's row, in place of any that it had.
    pub fn save_profile_fact(&self, Item { num, memory }: &Item) -> Result<()> {
        let sql = "INSERT INTO profile_facts (space, item, person, enduring, said_at, due_at)
                   VALUES ($1, $2, $3, $4, $5, $6)
                   ON CONFLICT (space, item) DO UPDATE SET enduring = excluded.enduring, due_at = excluded.due_at";
        let (enduring, due) = memory
            .fact
            .as_ref()
            .map_or((false, None), |fact| (fact.enduring, fact.due));
        let person = memory.person().unwrap_or_default();
        let said_at = memory.time.unix_micros();
        self.sql.insert(
            sql,
            &[
                num,
                &person,
                &enduring,
                &said_at,
                &due.map(Time::unix_micros),
            ],
        )
    }

    pub fn delete_profile_facts(&self, items: &[i64]) -> Result<()> {
        self.sql
            .execute(
                "DELETE FROM profile_facts WHERE space = $1 AND item = ANY($2)",
                &[&Any(items)],
            )
            .map(drop)
    }

    pub fn fact_numbers_after(&self, num: i64, limit: usize) -> Result<Vec<i64>> {
        let sql = format!(
            "SELECT item FROM profile_facts WHERE space = $1 AND item > $2 ORDER BY item LIMIT {limit}"
        );
        self.sql.column(&sql, &[&num])
    }

    /// Up to `limit` of the people who have facts. The unnamed one is the empty name.
    pub fn people(&self, limit: usize) -> Result<Vec<String>> {
        // Each query is one step in an index, however many facts a person has.
        let first = "SELECT person FROM profile_facts WHERE space = $1 ORDER BY person LIMIT 1";
        let next = "SELECT person FROM profile_facts WHERE space = $1 AND person > $2 ORDER BY person LIMIT 1";
        let mut people: Vec<String> = self.sql.column(first, &[])?;
        while people.len() < limit
            && let Some(last) = people.last()
            && let Some(person) = self.sql.column(next, &[last])?.pop()
        {
            people.push(person);
        }
        people.sort();
        Ok(people)
    }

    /// Returns a person's visible facts that are due within `dates`, soonest first.
    pub fn facts_due(
        &self,
        person: &str,
        dates: Range<Time>,
        view: &View,
        limit: usize,
    ) -> Result<Vec<Item>> {
        let sql = "SELECT item FROM profile_facts WHERE space = $1 AND person = $2 AND due_at >= $3 AND due_at < $4
                   ORDER BY due_at, item LIMIT 200";
        let nums = self.sql.column(
            sql,
            &[
                &person,
                &dates.start.unix_micros(),
                &dates.end.unix_micros(),
            ],
        )?;
        let mut items = self.visible_items(&nums, view)?;
        items.sort_by_key(|item| nums.iter().position(|num| *num == item.num));
        items.truncate(limit);
        Ok(items)
    }

    /// Returns a person's visible facts that could be in a profile, in storage order. It takes up to `limit` from each
    /// group: enduring, pinned, due within `dates`, and most recently said, repeated and recalled.
    pub fn profile_candidates(
        &self,
        person: &str,
        dates: Range<Time>,
        view: &View,
        limit: usize,
    ) -> Result<Vec<Item>> {
        let latest = "ORDER BY own.said_at DESC, own.item DESC";
        let from = dates.start.unix_micros();
        let to = dates.end.unix_micros();
        // CROSS JOIN makes SQLite start from the first table.
        let by_person = "profile_facts own CROSS JOIN items";
        let by_item = "items CROSS JOIN profile_facts own";
        let mut nums = Vec::new();
        for (tables, sort) in [
            (by_person, format!("own.enduring = 1 {latest}")),
            (by_person, format!("own.enduring = 0 {latest}")),
            (by_person, format!("own.due_at >= {from} AND own.due_at < {to} ORDER BY own.due_at, own.item")),
            (by_item, "items.pinned = 1 ORDER BY items.num DESC".into()),
            (by_item, "kind = 'fact' AND last_recalled_at IS NOT NULL ORDER BY last_recalled_at DESC, num DESC".into()),
        ] {
            let mut condition = view.condition();
            condition.and("own.space = $1 AND own.item = items.num AND own.person = ?", Param::Text(person.into()));
            let sql = format!("SELECT items.num FROM {tables} WHERE {} AND {sort} LIMIT {limit}", condition.sql);
            nums.extend(self.sql.column::<i64>(&sql, &condition.params())?);
        }
        let sql = format!(
            "SELECT merged_into FROM facts WHERE space = $1 AND merged_into IS NOT NULL
             ORDER BY said_at DESC, place DESC LIMIT {limit}"
        );
        let repeated = self.items_with_ids(&self.sql.column::<Id>(&sql, &[])?)?;
        nums.extend(
            repeated
                .iter()
                .filter(|item| item.memory.person().unwrap_or_default() == person)
                .map(|item| item.num),
        );
        let mut items = self.visible_items(&nums, view)?;
        items.sort_by_key(|item| item.num);
        Ok(items)
    }
}
