//! Passages' vectors, stored separately for each model.

use super::passages::PASSAGES;
use super::word_signs::{self, WordMatcher};
use crate::store::jobs::{BEYOND_ANY_TIME, URGENT};
use crate::store::{Any, Depth, Queue, SpaceDb, VectorSet};
use crate::{Embedding, Result, Time};

/// The most embedding jobs that one write queues after a change of model.
const QUEUED_AT_ONCE: i64 = 20_000;
/// The passages of an item after so many wait until all others have their vectors.
const EARLY_PASSAGES: i64 = 4;
/// A long paste gets vectors for so many passages at its start and at its end. The rest is found by keyword.
const FIRST_PASSAGES: i64 = 56;
const LAST_PASSAGES: i64 = 8;

/// A space's record of an embedding model.
#[derive(Debug, Clone)]
pub(crate) struct Model {
    pub name: String,
    pub num: i64,
    /// 0 until its first vector is stored.
    pub dimensions: usize,
    pub queued_through: i64,
    pub used_at: Time,
}

impl Model {
    pub fn queue(&self) -> Queue {
        Queue {
            kind: "embed",
            model: self.num,
        }
    }
}

impl SpaceDb<'_> {
    pub fn models(&self) -> Result<Vec<Model>> {
        let sql = "SELECT name, num, dimensions, queued_through, used_at FROM models WHERE space = $1 ORDER BY num";
        self.sql.rows(sql, &[], |row| {
            Ok(Model {
                name: row.get(0)?,
                num: row.get(1)?,
                dimensions: row.get(2)?,
                queued_through: row.get(3)?,
                used_at: Time::from_unix_micros(row.get(4)?),
            })
        })
    }

    pub fn model(&self, name: &str) -> Result<Option<Model>> {
        Ok(self.models()?.into_iter().find(|model| model.name == name))
    }

    /// How many passages have neither a vector of this model nor a job to make one.
    pub fn count_unqueued(&self, model: Option<&Model>) -> Result<u64> {
        let through = model.map_or(0, |model| model.queued_through);
        self.sql.value(
            "SELECT COUNT(*) FROM passages WHERE space = $1 AND num > $2",
            &[&through],
        )
    }

    pub fn has_unqueued(&self, model: Option<&Model>) -> Result<bool> {
        Ok(self.counter(PASSAGES)? > model.map_or(0, |model| model.queued_through))
    }

    /// Queues an embedding job for each passage that has never been queued for this model.
    ///
    /// Facts come first, since changes are found by their vectors. Then comes whatever was said last.
    pub fn queue_embedding(&self, name: &str, now: Time) -> Result<()> {
        let mut model = match self.model(name)? {
            Some(model) => model,
            None => {
                let num = self.add_to_counter("models", 1)?;
                Model {
                    name: name.to_owned(),
                    num,
                    dimensions: 0,
                    queued_through: 0,
                    used_at: now,
                }
            }
        };
        let through = self
            .counter(PASSAGES)?
            .min(model.queued_through + QUEUED_AT_ONCE);
        let sql = format!(
            "INSERT INTO jobs (space, kind, model, target, due_at)
             SELECT passages.space, $2, $3, passages.num,
                    CASE WHEN part >= {EARLY_PASSAGES} THEN 0 ELSE (
                        SELECT CASE WHEN kind = 'fact' THEN {URGENT} ELSE -said_at - {BEYOND_ANY_TIME} END
                        FROM items WHERE items.space = $1 AND items.num = passages.item) END
             FROM passages WHERE space = $1 AND num > $4 AND num <= $5
             AND (part < {FIRST_PASSAGES}
                  OR (SELECT kind FROM items WHERE items.space = $1 AND items.num = passages.item) = 'note'
                  OR passages.item <> COALESCE((
                      SELECT item FROM passages later
                      WHERE later.space = $1 AND later.num = passages.num + {LAST_PASSAGES}), 0))"
        );
        self.sql.execute(
            &sql,
            &[
                &model.queue().kind,
                &model.num,
                &model.queued_through,
                &through,
            ],
        )?;
        model.queued_through = through;
        model.used_at = now;
        self.save_model(&model)
    }

    pub fn save_model(&self, model: &Model) -> Result<()> {
        let sql = "INSERT INTO models (space, name, num, dimensions, queued_through, used_at)
                   VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (space, name) DO UPDATE
                   SET dimensions = $4, queued_through = $5, used_at = $6";
        let used_at = model.used_at.unix_micros();
        self.sql
            .execute(
                sql,
                &[
                    &model.name,
                    &model.num,
                    &model.dimensions,
                    &model.queued_through,
                    &used_at,
                ],
            )
            .map(drop)
    }

    /// Deletes a model's vectors and jobs.
    pub fn delete_model(&self, model: &Model) -> Result<()> {
        self.sql
            .transaction
            .remove_vectors(self.vector_set(model), None)?;
        self.sql.execute(
            "DELETE FROM vectors WHERE space = $1 AND model = $2",
            &[&model.num],
        )?;
        self.sql.execute(
            "DELETE FROM word_signs WHERE space = $1 AND model = $2",
            &[&model.num],
        )?;
        self.sql.execute(
            "DELETE FROM jobs WHERE space = $1 AND model = $2",
            &[&model.num],
        )?;
        self.sql
            .execute(
                "DELETE FROM models WHERE space = $1 AND num = $2",
                &[&model.num],
            )
            .map(drop)
    }

    /// Each entry is a passage's number, the text that was embedded, and its embedding, which replaces any other.
    pub fn insert_vectors(&self, model: &Model, entries: &[(i64, &str, &Embedding)]) -> Result<()> {
        let passages: Vec<i64> = entries.iter().map(|entry| entry.0).collect();
        self.delete_vectors_of(model, &passages)?;
        let vectors: Vec<(i64, Vec<i8>)> = entries
            .iter()
            .map(|(passage, _, embedding)| (*passage, quantize(&embedding.vector)))
            .collect();
        for (passage, vector) in &vectors {
            let bytes: Vec<u8> = vector.iter().map(|x| x.cast_unsigned()).collect();
            let sql = "INSERT INTO vectors (space, model, passage, vector) VALUES ($1, $2, $3, $4)";
            self.sql.insert(sql, &[&model.num, passage, &bytes])?;
        }
        for (passage, text, embedding) in entries.iter().filter(|entry| !entry.2.tokens.is_empty())
        {
            let sql =
                "INSERT INTO word_signs (space, model, passage, signs) VALUES ($1, $2, $3, $4)";
            self.sql.insert(
                sql,
                &[
                    &model.num,
                    passage,
                    &word_signs::pack(text, &embedding.tokens),
                ],
            )?;
        }
        let vectors: Vec<(i64, &[i8])> = vectors
            .iter()
            .map(|(passage, vector)| (*passage, vector.as_slice()))
            .collect();
        self.sql
            .transaction
            .add_vectors(self.vector_set(model), &vectors)
    }

    /// Deletes these passages' vectors, of every model, and the jobs to make them.
    pub fn delete_vectors(&self, passages: &[i64]) -> Result<()> {
        for model in self.models()? {
            self.finish_jobs(model.queue(), passages)?;
            self.delete_vectors_of(&model, passages)?;
        }
        Ok(())
    }

    fn delete_vectors_of(&self, model: &Model, passages: &[i64]) -> Result<()> {
        let sql = "DELETE FROM vectors WHERE space = $1 AND model = $2 AND passage = ANY($3) RETURNING passage";
        let embedded: Vec<i64> = self.sql.column(sql, &[&model.num, &Any(passages)])?;
        if embedded.is_empty() {
            return Ok(());
        }
        let sql = "DELETE FROM word_signs WHERE space = $1 AND model = $2 AND passage = ANY($3)";
        self.sql.execute(sql, &[&model.num, &Any(&embedded)])?;
        self.sql
            .transaction
            .remove_vectors(self.vector_set(model), Some(&embedded))
    }

    /// The cosine of `query` with each of these passages that has a vector.
    pub fn cosines(
        &self,
        model: &Model,
        query: &[f32],
        passages: &[i64],
    ) -> Result<Vec<(i64, f32)>> {
        let sql = "SELECT passage, vector FROM vectors WHERE space = $1 AND model = $2 AND passage = ANY($3)";
        let probe = Probe::new(query);
        self.sql.rows(sql, &[&model.num, &Any(passages)], |row| {
            Ok((row.get(0)?, probe.cosine(row.get(1)?)))
        })
    }

    /// For each of these passages whose words are embedded, the best cosine of each of the matcher's tokens.
    pub fn word_cosines(
        &self,
        model: &Model,
        matcher: &WordMatcher,
        passages: &[i64],
    ) -> Result<Vec<(i64, Vec<f32>)>> {
        let sql = "SELECT passage, signs FROM word_signs WHERE space = $1 AND model = $2 AND passage = ANY($3)";
        self.sql.rows(sql, &[&model.num, &Any(passages)], |row| {
            Ok((row.get(0)?, matcher.best_cosines(row.get(1)?)))
        })
    }

    /// Returns about `wanted` of the passages nearest to a stored one, with their cosines, in no order.
    pub fn neighbours(
        &self,
        model: &Model,
        passage: i64,
        wanted: usize,
    ) -> Result<Vec<(i64, f32)>> {
        let sql = "SELECT vector FROM vectors WHERE space = $1 AND model = $2 AND passage = $3";
        let Some(bytes) = self
            .sql
            .column::<Vec<u8>>(sql, &[&model.num, &passage])?
            .pop()
        else {
            return Ok(Vec::new());
        };
        let vector: Vec<f32> = bytes.iter().map(|byte| byte.cast_signed().into()).collect();
        let set = self.vector_set(model);
        let depth = Depth { wanted, spare: 0 };
        let rough = self.sql.transaction.nearest(set, &vector, depth, None)?;
        self.cosines(model, &vector, &rough)
    }

    /// Visits every vector of a model, however long that takes.
    pub fn each_vector(&self, model: &Model, mut visit: impl FnMut(i64, &[u8])) -> Result<()> {
        self.sql.transaction.lift_time_limit()?;
        let sql = "SELECT passage, vector FROM vectors WHERE space = $1 AND model = $2";
        self.sql.each(sql, &[&model.num], |row| {
            visit(row.get(0)?, row.get(1)?);
            Ok(())
        })
    }

    pub fn vector_set(&self, model: &Model) -> VectorSet {
        VectorSet {
            space: self.id,
            model: model.num,
            dimensions: model.dimensions,
        }
    }
}

/// A query, prepared for comparison with stored vectors.
pub(crate) struct Probe {
    /// Widened to 16 bits, for which every processor has a paired multiply-add.
    vector: Vec<i16>,
    square: f32,
}

impl Probe {
    pub fn new(query: &[f32]) -> Self {
        let vector: Vec<i16> = quantize(query).into_iter().map(i16::from).collect();
        Self {
            square: vector.iter().map(|&x| i32::from(x).pow(2)).sum::<i32>() as f32,
            vector,
        }
    }

    pub fn cosine(&self, stored: &[u8]) -> f32 {
        let stored = || stored.iter().map(|byte| i32::from(byte.cast_signed()));
        let dot: i32 = stored()
            .zip(&self.vector)
            .map(|(x, &q)| x * i32::from(q))
            .sum();
        let square: i32 = stored().map(|x| x * x).sum();
        dot as f32 / (square as f32 * self.square).sqrt().max(1.0)
    }
}

/// Only the direction matters, so the scale is not kept.
fn quantize(vector: &[f32]) -> Vec<i8> {
    let largest = vector
        .iter()
        .fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
    vector
        .iter()
        .map(|x| (x / largest * 127.0).round() as i8)
        .collect()
}
