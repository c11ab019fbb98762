//! Finds facts by topic, and compares them with a vector.

use std::collections::HashMap;

use heirloom_language::reader::Topics;

use super::index::Model;
use super::value::Any;
use super::{Depth, Item, SpaceDb};
use crate::{Category, Result, Time};

/// The most facts, on either side of a time, that a search by topic examines for one person.
const WINDOW: usize = 5_000;

/// A fact's passage, and the number of that fact.
pub(crate) type FactPassage = (i64, i64);

/// How long a fact holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Fading = 0,
    Lasting = 1,
    /// A lasting rule or health matter.
    Constraint = 2,
}

/// A search for one person's facts on some topics.
pub(crate) struct FactQuery<'a> {
    pub topics: Topics,
    pub person: Option<&'a str>,
    pub limit: usize,
}

impl SpaceDb<'_> {
    /// Stores a fact's row, in place of any that it had.
    pub fn save_fact_topics(&self, Item { num, memory }: &Item) -> Result<()> {
        let Some(fact) = &memory.fact else {
            return Ok(());
        };
        let standing = match fact.category {
            _ if !fact.enduring => Standing::Fading,
            Category::Health | Category::Instruction => Standing::Constraint,
            _ => Standing::Lasting,
        } as i64;
        let sql = "INSERT INTO fact_topics (space, item, person, said_at, standing, topics)
                   VALUES ($1, $2, $3, $4, $5, $6)
                   ON CONFLICT (space, item) DO UPDATE SET standing = excluded.standing, topics = excluded.topics";
        let person = memory.person().unwrap_or_default();
        self.sql.insert(
            sql,
            &[
                num,
                &person,
                &memory.time.unix_micros(),
                &standing,
                &fact.topics.bits(),
            ],
        )
    }

    pub fn delete_fact_topics(&self, items: &[i64]) -> Result<()> {
        let sql = "DELETE FROM fact_topics WHERE space = $1 AND item = ANY($2)";
        self.sql.execute(sql, &[&Any(items)]).map(drop)
    }

    /// The passages of the facts on these topics that were said nearest before and after a time.
    pub fn fact_passages_around(
        &self,
        query: &FactQuery<'_>,
        time: Time,
    ) -> Result<Vec<FactPassage>> {
        let mut items = Vec::new();
        for (side, order) in [("<=", "DESC"), (">", "ASC")] {
            let sql = format!(
                "SELECT item FROM (SELECT item, topics FROM fact_topics WHERE space = $1 AND person = $2
                                   AND said_at {side} $3 ORDER BY said_at {order} LIMIT {WINDOW}) AS near
                 WHERE topics & $4 <> 0 LIMIT $5"
            );
            let person = query.person.unwrap_or_default();
            items.extend(self.sql.column::<i64>(
                &sql,
                &[
                    &person,
                    &time.unix_micros(),
                    &query.topics.bits(),
                    &query.limit,
                ],
            )?);
        }
        self.first_passages(&items)
    }

    /// The passages of the latest facts of one standing on these topics.
    pub fn fact_passages_on(
        &self,
        topics: Topics,
        standing: Standing,
        limit: usize,
    ) -> Result<Vec<FactPassage>> {
        if topics.is_empty() {
            return Ok(Vec::new());
        }
        let sql =
            "SELECT item FROM fact_topics WHERE space = $1 AND standing = $2 AND topics & $3 <> 0
                   ORDER BY said_at DESC LIMIT $4";
        let items = self
            .sql
            .column::<i64>(sql, &[&(standing as i64), &topics.bits(), &limit])?;
        self.first_passages(&items)
    }

    /// Returns the passages, among those given, that belong to facts.
    pub fn fact_passages_among(&self, passages: &[i64]) -> Result<Vec<FactPassage>> {
        let sql = "SELECT num, item FROM passages WHERE space = $1 AND num = ANY($2)
                   AND EXISTS (SELECT 1 FROM fact_topics WHERE fact_topics.space = $1 AND fact_topics.item = passages.item)";
        self.sql
            .rows(sql, &[&Any(passages)], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    fn first_passages(&self, items: &[i64]) -> Result<Vec<FactPassage>> {
        let sql = "SELECT num, item FROM passages WHERE space = $1 AND item = ANY($2) AND part = 0";
        self.sql
            .rows(sql, &[&Any(items)], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// Roughly the passages nearest to a vector, in no order.
    pub fn nearest_passages(
        &self,
        model: &Model,
        vector: &[f32],
        depth: Depth,
    ) -> Result<Vec<i64>> {
        self.sql
            .transaction
            .nearest(self.vector_set(model), vector, depth, None)
    }

    /// The cosine of a vector with each of these facts that is embedded.
    pub fn item_cosines(
        &self,
        model: &Model,
        vector: &[f32],
        passages: &[FactPassage],
    ) -> Result<HashMap<i64, f32>> {
        let items: HashMap<i64, i64> = passages.iter().copied().collect();
        let cosines = self.cosines(model, vector, &items.keys().copied().collect::<Vec<_>>())?;
        Ok(cosines
            .into_iter()
            .map(|(passage, cosine)| (items[&passage], cosine))
            .collect())
    }

    /// Returns the vector of each embedded item. The vectors are not normalized.
    pub fn item_vectors(&self, model: &Model, items: &[i64]) -> Result<HashMap<i64, Vec<f32>>> {
        let items: HashMap<i64, i64> = self.first_passages(items)?.into_iter().collect();
        let passages: Vec<i64> = items.keys().copied().collect();
        let sql = "SELECT passage, vector FROM vectors WHERE space = $1 AND model = $2 AND passage = ANY($3)";
        let vectors = self.sql.rows(sql, &[&model.num, &Any(&passages)], |row| {
            let bytes: &[u8] = row.get(1)?;
            Ok((
                items[&row.get(0)?],
                bytes
                    .iter()
                    .map(|byte| f32::from(byte.cast_signed()))
                    .collect(),
            ))
        })?;
        Ok(vectors.into_iter().collect())
    }
}
