//! Loads the inputs for computing strength, without the texts.

use super::value::Json;
use super::{SpaceDb, View};
use crate::model::{Trace, TraceFields};
use crate::{Event, Fact, Id, Kind, Result, Time};

pub(crate) struct TraceRow {
    pub num: i64,
    pub kind: Kind,
    pub agent: Option<String>,
    pub recalls: u32,
    pub trace: Trace,
}

impl SpaceDb<'_> {
    /// Visits every visible item, in no order.
    pub fn each_trace(&self, view: &View, mut visit: impl FnMut(TraceRow)) -> Result<()> {
        let condition = view.condition();
        let sql = format!(
            "SELECT num, kind, agent, said_at, importance, pinned, recalls, last_recalled_at, injections, events,
             CASE WHEN kind = 'fact' THEN fact END FROM items WHERE {}",
            condition.sql
        );
        self.sql.each(&sql, &condition.params(), |row| {
            let (Json::<Vec<Event>>(events), fact) =
                (row.get(9)?, row.get::<Option<Json<Fact>>>(10)?);
            let record = TraceFields {
                kind: row.get(1)?,
                said_at: Time::from_unix_micros(row.get(3)?),
                importance: row.get(4)?,
                pinned: row.get(5)?,
                recalls: row.get(6)?,
                last_recalled_at: row.get::<Option<i64>>(7)?.map(Time::from_unix_micros),
                injections: row.get(8)?,
                events: &events,
                fact: fact.as_ref().map(|fact| &fact.0),
            };
            let kind = record.kind;
            let recalls = record.recalls;
            visit(TraceRow {
                num: row.get(0)?,
                kind,
                agent: row.get(2)?,
                recalls,
                trace: record.into(),
            });
            Ok(())
        })
    }

    /// When a fact was last said again.
    pub fn last_repeat_of(&self, id: Id) -> Result<Option<Time>> {
        let sql = "SELECT MAX(said_at) FROM facts WHERE space = $1 AND merged_into = $2";
        Ok(self
            .sql
            .value::<Option<i64>>(sql, &[&id])?
            .map(Time::from_unix_micros))
    }

    /// The numbers of the forgotten items that the view admits, in order.
    pub fn forgotten_numbers(&self, view: &View) -> Result<Vec<i64>> {
        let condition = view.condition();
        let sql = format!(
            "SELECT num FROM items WHERE {} AND forgotten_at IS NOT NULL ORDER BY num",
            condition.sql
        );
        self.sql.column(&sql, &condition.params())
    }
}
