//! The job queue.
//!
//! A lease only prevents duplicate work. A job takes effect exactly once because its result is written in the same
//! transaction in which `finish_jobs` deletes it.
//!
//! A new job may have a negative `due_at`. It is then due at once, and goes before those with a greater one.

use super::SpaceDb;
use super::value::Any;
use crate::{Result, Time};

const LEASE_SECONDS: i64 = 60;
/// The wait after a failure grows with the square of the failures, up to about an hour.
const RETRY_MICROS: i64 = 5_000_000;
const FAILURES_AT_LONGEST_WAIT: i64 = 26;

/// Jobs are put in order only within so many targets of one end of their queue, so that a long one costs no more.
pub(super) const ORDERED_TARGETS: i64 = 50_000;
/// Taken from a time in microseconds, or from its negative, this leaves a `due_at` below zero.
pub(super) const BEYOND_ANY_TIME: i64 = 400_000_000_000_000_000;
/// Added to a `due_at` below zero, this puts the job before all that are not urgent.
pub(super) const URGENT: i64 = -2 * BEYOND_ANY_TIME;

/// Which of the due jobs to take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    Urgent,
    Any,
}

impl Urgency {
    /// The greatest `due_at` of such a job.
    pub(super) fn due_by(self, now: Time) -> i64 {
        match self {
            Self::Urgent => URGENT,
            Self::Any => now.unix_micros(),
        }
    }
}

/// The jobs of one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Queue {
    pub kind: &'static str,
    /// The embedding model's number, for jobs about passages. 0 for jobs about items.
    pub model: i64,
}

impl SpaceDb<'_> {
    /// Whether any of these targets has a job that has not failed yet.
    pub fn has_fresh_jobs(&self, kind: &str, model: i64, targets: &[i64]) -> Result<bool> {
        let sql = "SELECT COUNT(*) FROM jobs WHERE space = $1 AND kind = $2 AND model = $3 AND target = ANY($4) AND failures = 0";
        Ok(self
            .sql
            .value::<u64>(sql, &[&kind, &model, &Any(targets)])?
            > 0)
    }

    /// Whether a job of this urgency is due.
    pub fn has_due_jobs(&self, queue: Queue, urgency: Urgency, now: Time) -> Result<bool> {
        if urgency == Urgency::Any {
            return Ok(self.last_due_job(queue, now)?.is_some());
        }
        Ok(!self.select_next(queue, urgency, now, 1, "")?.is_empty())
    }

    fn last_due_job(&self, queue: Queue, now: Time) -> Result<Option<i64>> {
        let sql =
            "SELECT target FROM jobs WHERE space = $1 AND kind = $2 AND model = $3 AND due_at <= $4
                   ORDER BY target DESC LIMIT 1";
        Ok(self
            .sql
            .column(sql, &[&queue.kind, &queue.model, &now.unix_micros()])?
            .pop())
    }

    /// Passages go by their `due_at`, and then the last stored first. Items go in the order in which they were stored.
    fn select_next(
        &self,
        queue: Queue,
        urgency: Urgency,
        now: Time,
        limit: usize,
        locking: &str,
    ) -> Result<Vec<i64>> {
        let Some(last) = self.last_due_job(queue, now)? else {
            return Ok(Vec::new());
        };
        let due_by = urgency.due_by(now);
        let order = if queue.model == 0 {
            "target"
        } else {
            "due_at, target DESC"
        };
        let after = if queue.model == 0 {
            0
        } else {
            last - ORDERED_TARGETS
        };
        let sql = format!(
            "SELECT target FROM jobs WHERE space = $1 AND kind = $2 AND model = $3 AND due_at <= $4 AND target > $5
             ORDER BY {order} LIMIT $6 {locking}"
        );
        self.sql
            .column(&sql, &[&queue.kind, &queue.model, &due_by, &after, &limit])
    }

    /// Leases the next jobs, and returns them in ascending order. The space need not be locked.
    pub fn claim_jobs(
        &self,
        queue: Queue,
        urgency: Urgency,
        now: Time,
        limit: usize,
    ) -> Result<Vec<i64>> {
        let mut targets = self.select_next(queue, urgency, now, limit, "FOR UPDATE SKIP LOCKED")?;
        targets.sort_unstable();
        let sql = "UPDATE jobs SET due_at = $5 WHERE space = $1 AND kind = $2 AND model = $3 AND target = ANY($4)";
        let lease_end = now.plus_seconds(LEASE_SECONDS).unix_micros();
        self.sql.execute(
            sql,
            &[&queue.kind, &queue.model, &Any(&targets), &lease_end],
        )?;
        Ok(targets)
    }

    /// Deletes jobs, and returns the targets whose jobs still existed.
    pub fn finish_jobs(&self, queue: Queue, targets: &[i64]) -> Result<Vec<i64>> {
        let sql = "DELETE FROM jobs WHERE space = $1 AND kind = $2 AND model = $3 AND target = ANY($4) RETURNING target";
        self.sql
            .column(sql, &[&queue.kind, &queue.model, &Any(targets)])
    }

    /// Those of these targets that have a job.
    pub fn jobs_among(&self, queue: Queue, targets: &[i64]) -> Result<Vec<i64>> {
        let sql = "SELECT target FROM jobs WHERE space = $1 AND kind = $2 AND model = $3 AND target = ANY($4)";
        self.sql
            .column(sql, &[&queue.kind, &queue.model, &Any(targets)])
    }

    /// Records the cause of a failure, and schedules the jobs for a retry.
    pub fn fail_jobs(&self, queue: Queue, targets: &[i64], cause: &str, now: Time) -> Result<()> {
        let sql = format!(
            "UPDATE jobs SET failures = failures + 1, last_error = $5, due_at = $6 + {RETRY_MICROS} *
                 CASE WHEN failures < {FAILURES_AT_LONGEST_WAIT} THEN (failures + 1) * (failures + 1)
                 ELSE {FAILURES_AT_LONGEST_WAIT} * {FAILURES_AT_LONGEST_WAIT} END
             WHERE space = $1 AND kind = $2 AND model = $3 AND target = ANY($4)"
        );
        let cause = cause.replace('\0', "");
        self.sql
            .execute(
                &sql,
                &[
                    &queue.kind,
                    &queue.model,
                    &Any(targets),
                    &cause,
                    &now.unix_micros(),
                ],
            )
            .map(drop)
    }

    /// Needed after an erasure: a model's error may quote any text of a batch, and is stored on all of the batch's
    /// jobs.
    pub fn clear_causes_of_failure(&self) -> Result<()> {
        let sql = "UPDATE jobs SET last_error = $2 WHERE space = $1 AND failures > 0";
        self.sql
            .execute(
                sql,
                &[&"an erasure cleared the cause; `heirloom sleep` tries again"],
            )
            .map(drop)
    }

    /// Ends every lease and every wait.
    pub fn make_jobs_due(&self) -> Result<()> {
        self.sql
            .execute(
                "UPDATE jobs SET due_at = 0 WHERE space = $1 AND due_at > 0",
                &[],
            )
            .map(drop)
    }

    /// Counts the jobs about items, and those of one embedding model.
    pub fn count_jobs(&self, model: i64) -> Result<u64> {
        self.sql.value(
            "SELECT COUNT(*) FROM jobs WHERE space = $1 AND model IN (0, $2)",
            &[&model],
        )
    }

    /// Returns the kind, cause and count of the failed jobs among those that `count_jobs` counts.
    pub fn failing_jobs(&self, model: i64) -> Result<Vec<(String, String, u64)>> {
        let sql = "SELECT kind, last_error, COUNT(*) FROM jobs WHERE space = $1 AND model IN (0, $2) AND failures > 0
                   GROUP BY kind, last_error ORDER BY COUNT(*) DESC LIMIT 20";
        self.sql.rows(sql, &[&model], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get(2)?))
        })
    }
}
