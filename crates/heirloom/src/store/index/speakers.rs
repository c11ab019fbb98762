//! Who has spoken in a space, findable by the terms of their names.

use std::collections::{BTreeMap, BTreeSet};

use heirloom_language::text;

use crate::Result;
use crate::store::{Any, Item, SpaceDb};

impl SpaceDb<'_> {
    /// The speakers whose names hold any of these terms.
    pub fn speakers_with(&self, terms: &[&str]) -> Result<BTreeSet<String>> {
        let names = self.sql.column(
            "SELECT name FROM speakers WHERE space = $1 AND term = ANY($2)",
            &[&Any(terms)],
        )?;
        Ok(names.into_iter().collect())
    }

    /// How many items a speaker has, hidden ones included. `term` is one of their name's.
    pub fn count_spoken(&self, name: &str, term: &str) -> Result<usize> {
        let sql = "SELECT items FROM speakers WHERE space = $1 AND term = $2 AND name = $3";
        Ok(self.sql.column(sql, &[&term, &name])?.pop().unwrap_or(0))
    }

    /// Adds `each` to a speaker's count for each of their items. A speaker is deleted with their last item.
    pub fn count_speakers(&self, items: &[Item], each: i64) -> Result<()> {
        let mut counts = BTreeMap::<&str, i64>::new();
        for name in items
            .iter()
            .filter_map(|item| item.memory.speaker.as_deref())
        {
            *counts.entry(name).or_default() += each;
        }
        for (name, count) in counts {
            for term in text::terms(name)
                .into_iter()
                .map(|term| term.text)
                .collect::<BTreeSet<_>>()
            {
                let sql = "INSERT INTO speakers (space, term, name, items) VALUES ($1, $2, $3, $4)
                           ON CONFLICT (space, term, name) DO UPDATE SET items = speakers.items + excluded.items
                           RETURNING items";
                if self.sql.value::<i64>(sql, &[&term, &name, &count])? <= 0 {
                    let sql = "DELETE FROM speakers WHERE space = $1 AND term = $2 AND name = $3";
                    self.sql.execute(sql, &[&term, &name])?;
                }
            }
        }
        Ok(())
    }
}
