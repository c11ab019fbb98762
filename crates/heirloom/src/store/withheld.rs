//! Hashes of words that must stay out of messages which have yet to arrive. `erased_words` has three sorts of row:
//!
//! | Sort | `thread` | `word` |
//! |---|---|---|
//! | Erased from a turn that awaits its reply | The thread's hash | A full hash |
//! | Marked as private in a thread | The hash of the thread and a label | 16 bits |
//! | The subject of an erasure | The same as `erased_at` | 16 bits |

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::SpaceDb;
use super::lineage::{hash, hashes};
use crate::{Result, Time};

impl SpaceDb<'_> {
    pub fn insert_erased_words<'w>(
        &self,
        thread: &str,
        words: impl IntoIterator<Item = &'w str>,
        now: Time,
    ) -> Result<()> {
        self.insert_withheld(hash(thread), hashes(words), now)
    }

    /// The words to keep out of the replies in each thread.
    pub fn erased_words(&self) -> Result<ErasedWords> {
        let sql = "SELECT thread, word FROM erased_words WHERE space = $1 AND word NOT BETWEEN 0 AND 65535";
        let rows = self
            .sql
            .rows(sql, &[], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(ErasedWords(rows.into_iter().collect()))
    }

    /// Drops those of one thread that were erased before a time.
    pub fn delete_erased_words(&self, thread: &str, before: Time) -> Result<()> {
        let sql = "DELETE FROM erased_words WHERE space = $1 AND thread = $2 AND erased_at <= $3";
        self.sql
            .execute(sql, &[&hash(thread), &before.unix_micros()])
            .map(drop)
    }

    /// Drops the full hashes from before one time, and the short ones from before another.
    pub fn expire_withheld_words(&self, full_before: Time, short_before: Time) -> Result<()> {
        let sql = "DELETE FROM erased_words WHERE space = $1
                   AND (erased_at <= $3 OR erased_at <= $2 AND word NOT BETWEEN 0 AND 65535)";
        self.sql
            .execute(
                sql,
                &[&full_before.unix_micros(), &short_before.unix_micros()],
            )
            .map(drop)
    }

    pub fn insert_private_words(
        &self,
        thread: &str,
        words: impl Iterator<Item = u16>,
        now: Time,
    ) -> Result<()> {
        self.insert_withheld(private_key(thread), words.map(i64::from), now)
    }

    pub fn private_words(&self, thread: &str) -> Result<Vec<u16>> {
        let sql = "SELECT word FROM erased_words WHERE space = $1 AND thread = $2";
        let words: Vec<i64> = self.sql.column(sql, &[&private_key(thread)])?;
        Ok(words.into_iter().map(|word| word as u16).collect())
    }

    pub fn insert_erased_subject(&self, words: impl Iterator<Item = u16>, now: Time) -> Result<()> {
        self.insert_withheld(now.unix_micros(), words.map(i64::from), now)
    }

    /// The words of each subject that was erased after a time, by the microsecond of its erasure.
    pub fn erased_subjects(&self, after: i64) -> Result<BTreeMap<i64, BTreeSet<u16>>> {
        let sql = "SELECT thread, word FROM erased_words WHERE space = $1 AND thread > $2 AND thread = erased_at";
        let mut subjects = BTreeMap::<i64, BTreeSet<u16>>::new();
        self.sql.each(sql, &[&after], |row| {
            subjects
                .entry(row.get(0)?)
                .or_default()
                .insert(row.get::<i64>(1)? as u16);
            Ok(())
        })?;
        Ok(subjects)
    }

    fn insert_withheld(
        &self,
        key: i64,
        words: impl IntoIterator<Item = i64>,
        now: Time,
    ) -> Result<()> {
        let sql = "INSERT INTO erased_words (space, thread, word, erased_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        for word in words {
            self.sql.insert(sql, &[&key, &word, &now.unix_micros()])?;
        }
        Ok(())
    }
}

fn private_key(thread: &str) -> i64 {
    hash(&format!("private in {thread}"))
}

pub(crate) struct ErasedWords(HashSet<(i64, i64)>);

impl ErasedWords {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, thread: &str, word: &str) -> bool {
        self.0.contains(&(hash(thread), hash(word)))
    }
}
