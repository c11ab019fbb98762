//! Items counted by thread and by day. No text is read.

use super::value::Param;
use super::{SpaceDb, View};
use crate::{Kind, Result, Time};

const DAY_MICROS: i64 = 86_400_000_000;
/// Division rounds towards zero, so days are counted from before the year 1.
const EPOCH_MICROS: i64 = 720_000 * DAY_MICROS;

pub(crate) struct ThreadRow {
    pub thread: String,
    pub messages: u64,
    pub last_time: Time,
    /// The number of the user's first message, or of the first of all.
    pub opening: i64,
}

impl SpaceDb<'_> {
    /// The threads with visible messages, the last active first, from just after the given time and opening.
    pub fn latest_threads(
        &self,
        view: &View,
        after: Option<(i64, i64)>,
        limit: usize,
    ) -> Result<Vec<ThreadRow>> {
        let mut condition = view.condition();
        let (time, opening) = after.unwrap_or((i64::MAX, i64::MAX));
        let time = condition.bind(Param::Int(time));
        let opening = condition.bind(Param::Int(opening));
        // `kind || ''` keeps the planner on the index of threads, which needs no sorting to group them.
        let sql = format!(
            "SELECT thread, messages, last_time, opening FROM (
                 SELECT thread, COUNT(*) AS messages, MAX(said_at) AS last_time,
                 COALESCE(MIN(CASE WHEN role = 'user' THEN num END), MIN(num)) AS opening
                 FROM items WHERE {} AND thread IS NOT NULL AND kind || '' = 'episode' GROUP BY thread
             ) AS threads WHERE (last_time, opening) < ({time}, {opening})
             ORDER BY last_time DESC, opening DESC LIMIT {limit}",
            condition.sql
        );
        self.sql.rows(&sql, &condition.params(), |row| {
            let last_time = Time::from_unix_micros(row.get(2)?);
            Ok(ThreadRow {
                thread: row.get(0)?,
                messages: row.get(1)?,
                last_time,
                opening: row.get(3)?,
            })
        })
    }

    /// The numbers of the items in a view of one thread, in the order said, without the facts derived from messages.
    pub fn entries_of_thread(&self, view: &View) -> Result<Vec<i64>> {
        let condition = view.condition();
        // `+ 0` keeps the planner on the index of threads.
        let sql = format!(
            "SELECT num FROM items WHERE {} AND NOT EXISTS (
                 SELECT 1 FROM facts WHERE facts.space = $1 AND facts.id = items.id AND facts.source IS NOT NULL
             ) ORDER BY said_at + 0, num",
            condition.sql
        );
        self.sql.column(&sql, &condition.params())
    }

    /// How many visible items of each kind were said on each of the speakers' days, given as its midnight in UTC.
    pub fn count_by_day(&self, view: &View) -> Result<Vec<(Time, Kind, u64)>> {
        let condition = view.condition();
        let sql = format!(
            "SELECT (said_at + said_offset * 60000000 + {EPOCH_MICROS}) / {DAY_MICROS}, kind, COUNT(*)
             FROM items WHERE {} GROUP BY 1, 2",
            condition.sql
        );
        self.sql.rows(&sql, &condition.params(), |row| {
            Ok((
                Time::from_unix_micros(row.get::<i64>(0)? * DAY_MICROS - EPOCH_MICROS),
                row.get(1)?,
                row.get(2)?,
            ))
        })
    }
}
