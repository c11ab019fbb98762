//! Loads the data that ranking needs about visible passages, without their text.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use heirloom_language::text::day_number;
use heirloom_language::traits::Traits;

use super::passages::{place, thread_and_position};
use crate::store::{Any, Condition, Param, Row, SpaceDb, View};
use crate::{Error, Kind, Result, Role, Time};

const MICROS_A_DAY: i64 = 86_400_000_000;
const COLUMNS: &str = "passages.num, passages.item, first_byte, end_byte, place, traits, \
    items.kind, items.role, items.speaker, items.said_at, items.said_offset";
/// `CROSS JOIN` makes SQLite start from the table on its left.
const FROM_PASSAGES: &str =
    "passages CROSS JOIN items WHERE passages.space = $1 AND items.num = passages.item";
const FROM_ITEMS: &str =
    "items CROSS JOIN passages WHERE passages.space = $1 AND items.num = passages.item";

#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    /// The passage's number.
    pub num: i64,
    pub item: i64,
    pub bytes: Range<usize>,
    /// 0 for whatever is not a message in a thread.
    pub thread: i64,
    /// The position of its message in the thread.
    pub position: i64,
    pub traits: Traits,
    pub kind: Kind,
    pub role: Role,
    pub speaker: Option<String>,
    /// The day on which it was said, in the speaker's time zone, as a `day_number`.
    pub day: i32,
}

impl SpaceDb<'_> {
    /// Those of these passages that are visible, in no order.
    pub fn candidates(&self, nums: &[i64], view: &View) -> Result<Vec<Candidate>> {
        let mut condition = view.condition();
        condition.and("passages.num = ANY(?)", Any(nums).into_param());
        self.candidates_where(FROM_PASSAGES, &condition, "")
    }

    /// The first passage of each visible message at one of these threads and positions.
    pub fn candidates_at(&self, places: &[(i64, i64)], view: &View) -> Result<Vec<Candidate>> {
        let places: Vec<i64> = places
            .iter()
            .map(|&(thread, position)| place(thread, position))
            .collect();
        let mut condition = view.condition();
        condition.and(
            "passages.part = 0 AND place = ANY(?)",
            Any(&places).into_param(),
        );
        self.candidates_where(FROM_PASSAGES, &condition, "")
    }

    /// The first passage of the earliest visible items of these days in UTC.
    pub fn candidates_said_on(
        &self,
        days: RangeInclusive<i32>,
        limit: usize,
        view: &View,
    ) -> Result<Vec<Candidate>> {
        let mut condition = view.condition();
        condition.and(
            "passages.part = 0 AND items.said_at >= ?",
            Param::Int(i64::from(*days.start()) * MICROS_A_DAY),
        );
        condition.and(
            "items.said_at < ?",
            Param::Int(i64::from(*days.end() + 1) * MICROS_A_DAY),
        );
        self.candidates_where(
            FROM_ITEMS,
            &condition,
            &format!("ORDER BY items.said_at, items.num LIMIT {limit}"),
        )
    }

    /// The numbers of the visible passages, or `None` if there are more than `most`.
    pub fn visible_passages(
        &self,
        view: &View,
        most: Option<usize>,
    ) -> Result<Option<HashSet<i64>>> {
        let condition = view.condition();
        let limit = most
            .map(|most| format!("LIMIT {}", most + 1))
            .unwrap_or_default();
        let sql = format!(
            "SELECT passages.num FROM {FROM_ITEMS} AND {} {limit}",
            condition.sql
        );
        let nums: Vec<i64> = self.sql.column(&sql, &condition.params())?;
        Ok(most
            .is_none_or(|most| nums.len() <= most)
            .then(|| nums.into_iter().collect()))
    }

    fn candidates_where(
        &self,
        from: &str,
        condition: &Condition<'_>,
        tail: &str,
    ) -> Result<Vec<Candidate>> {
        let sql = format!("SELECT {COLUMNS} FROM {from} AND {} {tail}", condition.sql);
        self.sql.rows(&sql, &condition.params(), read_candidate)
    }
}

fn read_candidate(row: Row<'_>) -> Result<Candidate> {
    let (thread, position) = thread_and_position(row.get(4)?);
    Ok(Candidate {
        num: row.get(0)?,
        item: row.get(1)?,
        bytes: row.get(2)?..row.get(3)?,
        thread,
        position,
        traits: Traits::from_bytes(row.get(5)?)
            .ok_or_else(|| Error::corrupt("a passage's traits are cut short"))?,
        kind: row.get(6)?,
        role: row.get(7)?,
        speaker: row.get(8)?,
        day: day_number(
            Time::from_unix_micros(row.get(9)?)
                .with_offset_minutes(row.get(10)?)
                .date(),
        ),
    })
}
