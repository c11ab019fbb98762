//! Reads the stores of the systems that Heirloom replaces, and hands their rows to an import as exported lines.
//!
//! Ids derive from the rows' own, so a second run stores nothing. No source is ever written to.

mod row;

use std::collections::HashMap;
use std::path::Path;

use heirloom::extension::{Fault, Foreign, ImportFormat, Record, Sink, Verbatim};

pub(crate) use row::Row;

use crate::{agent_memory, ethos, evermemos, mem0, memvault};

use heirloom::{Error, ErrorCode, Id, ImportOptions, Imported, Result, Space};

/// agent-memory's SQLite files, mem0's rows, and EverMemOS's collections as `mongoexport` writes them.
pub struct OldStores;

impl ImportFormat for OldStores {
    fn read_database(&self, path: &Path, sink: &mut dyn Sink) -> Result<bool> {
        agent_memory::migration::read_agent_memory(path, sink)
    }

    fn read_record(
        &self,
        record: &Record,
        options: &ImportOptions,
        sink: &mut dyn Sink,
    ) -> Result<bool> {
        let line = record.line;
        if let Some(row) = mem0::read_row(&record.fields, options) {
            match row {
                Ok(fields) => sink.record(Record { line, fields })?,
                Err(error) => sink.fault(Fault::new(line, error)),
            }
            return Ok(true);
        }
        match evermemos::migration::read_document(&record.fields) {
            None => return Ok(false),
            Some(Ok(lines)) => {
                for fields in lines {
                    sink.record(Record { line, fields })?;
                }
            }
            Some(Err(why)) => sink.leave_out(1, Fault::new(line, why)),
        }
        Ok(true)
    }
}

/// Imports the PostgreSQL database of Ethos or MemVault, and returns the result for each space.
///
/// Each MemVault user gets the space with their name, and the user `default` gets `space`.
pub fn import_database(
    space: &Space,
    url: &str,
    mut progress: impl FnMut(&Imported),
) -> Result<Vec<(String, Imported)>> {
    let source = Foreign::open(url)?;
    let mut reports = Vec::new();
    if source.has("memory_vectors")? {
        let report = space.import_from(&mut progress, |sink| {
            ethos::migration::read(&source, space.now(), sink)
        })?;
        reports.push((space.name().to_owned(), report));
    }
    if source.has("memory_items")? {
        reports.extend(memvault::migration::import(&source, space, &mut progress)?);
    } else if reports.is_empty() {
        let message = format!("{} has no tables of Ethos or MemVault", source.name());
        return Err(Error::new(ErrorCode::InvalidInput, message).with_hint(
            "check the database's name; a Heirloom store is copied with `heirloom export`",
        ));
    }
    Ok(reports)
}

/// Passes one row to the sink. Errors use its row number as the line.
pub(crate) fn deliver(sink: &mut dyn Sink, line: usize, row: Result<Verbatim>) -> Result<()> {
    let line = line as u64;
    match row {
        Ok(row) if row.memory.text.trim().is_empty() => {
            sink.leave_out(1, Fault::new(line, "it has no text"))
        }
        Ok(row) => sink.record(Record {
            line,
            fields: row.into_line(),
        })?,
        Err(error) => sink.fault(Fault::new(line, error)),
    }
    Ok(())
}

/// Passes rows to the sink, each with the id of any row that superseded it. The rows must be in chronological order.
pub(crate) fn deliver_with_successors(
    sink: &mut dyn Sink,
    mut rows: Vec<(Result<Verbatim>, Option<Id>)>,
) -> Result<()> {
    let facts = rows
        .iter()
        .enumerate()
        .filter_map(|(at, (row, _))| Some((row.as_ref().ok()?, at)));
    let places: HashMap<Id, usize> = facts
        .filter(|(row, _)| {
            row.memory.kind == heirloom::Kind::Fact && !row.memory.text.trim().is_empty()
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
        match place.and_then(|place| later[place].0.as_mut().ok()) {
            Some(new) if places.contains_key(&old.memory.id) => old.replace_with(new),
            // Only a later fact can replace a fact. Anything else that was superseded is hidden.
            _ => old.memory.forgotten_at = Some(old.memory.time),
        }
    }
    rows.into_iter()
        .enumerate()
        .try_for_each(|(at, (row, _))| deliver(sink, at + 1, row))
}

/// Loads a whole table. Use it only for small ones.
pub(crate) fn rows_of(source: &Foreign, table: &str) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    source.each(table, None, &mut |fields| {
        rows.push(Row(fields));
        Ok(())
    })?;
    Ok(rows)
}

/// Keeps the row's own UUID if it has one, so that ids that clients have saved stay valid.
pub(crate) fn id_of(system: &str, id: &str) -> Id {
    id.parse().unwrap_or_else(|_| Id::derive(&[system, id]))
}
