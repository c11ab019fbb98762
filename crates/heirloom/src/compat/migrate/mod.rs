//! Reads the stores of the systems that Heirloom replaces, and hands their rows to an import as exported lines.
//!
//! Ids derive from the rows' own, so a second run stores nothing. No source is ever written to.

mod agent_memory;
mod ethos;
mod evermemos;
mod memvault;
mod row;

use std::collections::HashMap;

pub(crate) use agent_memory::read_agent_memory;
pub(crate) use evermemos::read_document;
use row::Row;

use super::verbatim::Verbatim;
use crate::import::{Fault, Record, Sink};
use crate::model::Ruling;
use crate::store::Foreign;
use crate::{Error, ErrorCode, Id, Imported, Result, Space};

impl Space {
    /// Imports the PostgreSQL database of Ethos or MemVault, and says what became of it in each space.
    ///
    /// Each of MemVault's users gets the space of their name, and its user `default` this one.
    pub fn import_database(
        &self,
        url: &str,
        mut progress: impl FnMut(&Imported),
    ) -> Result<Vec<(String, Imported)>> {
        let source = Foreign::open(url)?;
        let mut reports = Vec::new();
        if source.has("memory_vectors")? {
            let report =
                self.import_from(&mut progress, |sink| ethos::read(&source, self.now(), sink))?;
            reports.push((self.name().to_owned(), report));
        }
        if source.has("memory_items")? {
            reports.extend(memvault::import(&source, self, &mut progress)?);
        } else if reports.is_empty() {
            let message = format!("{} has no tables of Ethos or MemVault", source.name());
            return Err(Error::new(ErrorCode::InvalidInput, message).with_hint(
                "check the database's name; a Heirloom store is copied with `heirloom export`",
            ));
        }
        Ok(reports)
    }
}

/// Hands over one row, whose number in its table stands in for a line.
fn deliver(sink: &mut dyn Sink, line: usize, row: Result<Verbatim>) -> Result<()> {
    let line = line as u64;
    match row {
        Ok(row) if row.memory.text.trim().is_empty() => sink.leave_out(
            1,
            Fault {
                line,
                cause: "it has no text".into(),
            },
        ),
        Ok(row) => sink.record(Record {
            line,
            fields: row.into_line(),
        })?,
        Err(error) => sink.fault(Fault {
            line,
            cause: error.to_string(),
        }),
    }
    Ok(())
}

/// Hands over rows that may have been superseded, each with the id of its successor. They are in the order of time.
fn deliver_with_successors(
    sink: &mut dyn Sink,
    mut rows: Vec<(Result<Verbatim>, Option<Id>)>,
) -> Result<()> {
    let facts = rows
        .iter()
        .enumerate()
        .filter_map(|(at, (row, _))| Some((row.as_ref().ok()?, at)));
    let places: HashMap<Id, usize> = facts
        .filter(|(row, _)| {
            row.memory.kind == crate::Kind::Fact && !row.memory.text.trim().is_empty()
        })
        .map(|(row, at)| (row.memory.id, at))
        .collect();
    for at in 0..rows.len() {
        let ((Ok(old), Some(successor)), later) =
            rows[at..].split_first_mut().expect("it is in range")
        else {
            continue;
        };
        let place = places
            .get(&*successor)
            .and_then(|place| place.checked_sub(at + 1));
        match place
            .filter(|_| places.contains_key(&old.memory.id))
            .and_then(|place| later[place].0.as_mut().ok())
        {
            Some(new) => {
                old.rulings.push((new.memory.id, Ruling::LaterReplaces));
                new.rulings.push((old.memory.id, Ruling::LaterReplaces));
            }
            // Only a later fact can replace a fact. Anything else that was superseded is hidden.
            None => old.memory.forgotten_at = Some(old.memory.time),
        }
    }
    rows.into_iter()
        .enumerate()
        .try_for_each(|(at, (row, _))| deliver(sink, at + 1, row))
}

/// A whole table that is small enough to hold.
fn rows_of(source: &Foreign, table: &str) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    source.each(table, None, &mut |fields| {
        rows.push(Row(fields));
        Ok(())
    })?;
    Ok(rows)
}

/// The row's own UUID, so that what clients have noted down still names it.
fn id_of(system: &str, id: &str) -> Id {
    id.parse().unwrap_or_else(|_| Id::derive(&[system, id]))
}
