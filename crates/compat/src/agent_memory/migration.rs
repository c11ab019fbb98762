//! agent-memory's SQLite file.

use std::collections::HashMap;
use std::path::Path;

use heirloom::extension::{Fault, Sink, Verbatim};
use heirloom::{Error, Id, Kind, Memory, Result, Time};
use heirloom_language::rules::Relation;
use heirloom_language::text::mask_secrets;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde_json::{Map, Value};

use crate::agent_memory::RecordScope;
use crate::migration::{Row, deliver, deliver_with_successors};

const IS_AGENT_MEMORY: &str = "SELECT COUNT(*) = 2 FROM pragma_table_info('memories') WHERE name IN ('scope_key', 'memory_type')";
const RECORDS: &str = "SELECT * FROM memories ORDER BY created_at, id";
const EDGES: &str =
    "SELECT edge.*, subject.name AS subject, object.name AS object FROM graph_edges AS edge
    LEFT JOIN graph_entities AS subject ON subject.id = subject_id
    LEFT JOIN graph_entities AS object ON object.id = object_id ORDER BY edge.id";
const HAS_GRAPH: &str = "SELECT COUNT(*) > 0 FROM sqlite_schema WHERE name = 'graph_edges'";

/// False if the database is not agent-memory's.
pub(crate) fn read_agent_memory(path: &Path, sink: &mut dyn Sink) -> Result<bool> {
    let holds = |database: &Connection, sql| {
        database
            .query_row(sql, [], |row| row.get(0))
            .unwrap_or(false)
    };
    let Some(database) = open(path).filter(|database| holds(database, IS_AGENT_MEMORY)) else {
        return Ok(false);
    };
    let read = || {
        let snapshot = database.unchecked_transaction()?;
        let edges = if holds(&snapshot, HAS_GRAPH) {
            rows(&snapshot, EDGES)?
        } else {
            Vec::new()
        };
        Ok::<_, rusqlite::Error>((rows(&snapshot, RECORDS)?, edges))
    };
    match read() {
        Ok((records, edges)) => deliver_all(&records, &edges, sink)?,
        Err(cause) => {
            let cause = format!("cannot read agent-memory's tables: {cause}");
            sink.fault(Fault::of_file(cause));
        }
    }
    Ok(true)
}

/// Even a read-only connection creates side files for a WAL database, unless it is opened as immutable.
fn open(path: &Path) -> Option<Connection> {
    let path = path.canonicalize().ok()?;
    let name = path.to_str()?;
    if ["-wal", "-journal"]
        .iter()
        .any(|ending| Path::new(&format!("{name}{ending}")).exists())
        || cfg!(windows)
    {
        return Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY).ok();
    }
    let escaped = name
        .replace('%', "%25")
        .replace('?', "%3F")
        .replace('#', "%23");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags).ok()
}

fn rows(database: &Connection, sql: &str) -> rusqlite::Result<Vec<Row>> {
    let mut statement = database.prepare(sql)?;
    let columns: Vec<String> = statement.column_names().map(Into::into).collect();
    let rows = statement.query_map([], |row| {
        let value = |at| match row.get_ref_unwrap(at) {
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
            ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        };
        Ok(Row(columns
            .iter()
            .enumerate()
            .map(|(at, name)| (name.clone(), value(at)))
            .collect()))
    });
    rows?.collect()
}

fn deliver_all(rows: &[Row], edges: &[Row], sink: &mut dyn Sink) -> Result<()> {
    let records: Vec<Result<Verbatim>> = rows.iter().map(record).collect();
    let ids: HashMap<Option<String>, Id> = rows
        .iter()
        .zip(&records)
        .filter_map(|(row, record)| Some((row.text("id"), record.as_ref().ok()?.memory.id)))
        .collect();
    let successors = rows.iter().map(|row| {
        row.text("superseded_by")
            .map(|number| ids.get(&Some(number)).copied().unwrap_or(Id::UNSET))
    });
    deliver_with_successors(sink, records.into_iter().zip(successors).collect())?;
    for (line, row) in (rows.len() + 1..).zip(edges) {
        deliver(sink, line, edge(row))?;
    }
    Ok(())
}

fn record(row: &Row) -> Result<Verbatim> {
    let memory_type = row.text("memory_type").unwrap_or_default();
    let kind = match memory_type.to_lowercase().as_str() {
        "working" => Kind::Working,
        "episodic" => Kind::Episode,
        "semantic" => Kind::Fact,
        other => {
            return Err(Error::invalid(
                "memory_type",
                format_args!("is {other:?}, which agent-memory does not have"),
            ));
        }
    };
    let scope = row.text("scope").unwrap_or_default().to_lowercase();
    let key = row.text("scope_key").unwrap_or_default();
    let time = created_at(row)?;
    let content = row.text("content").unwrap_or_default();
    let owner = RecordScope {
        scope: &scope,
        key: &key,
    };
    let mut memory = owner.record(row.count("id").into(), kind, &content, time);
    memory.importance = row.share("importance").unwrap_or(memory.importance);
    memory.recalls = row.count("access_count");
    if memory.recalls > 0 {
        memory.last_recalled_at = row.time("last_access_at");
    }
    memory.expires_at = row
        .number("ttl_secs")
        .map(|seconds| time.plus_seconds(seconds as i64));
    memory.metadata = row.text("meta").map(metadata).unwrap_or_default();
    Verbatim::new(memory)
}

fn metadata(meta: String) -> Map<String, Value> {
    serde_json::from_str(&meta).unwrap_or_else(|_| Map::from_iter([("meta".into(), meta.into())]))
}

fn edge(row: &Row) -> Result<Verbatim> {
    let part = |column| {
        let text = row
            .text(column)
            .ok_or_else(|| Error::invalid(column, "of an edge is missing"))?;
        Ok::<_, Error>(mask_secrets(&text).into_owned())
    };
    let subject = part("subject")?;
    let predicate = part("predicate")?;
    let object = part("object")?;
    let time = created_at(row)?;
    let id = Id::derive(&[
        "agent-memory edge",
        &row.text("id").unwrap_or_default(),
        &time.to_string(),
    ]);
    let text = format!("{subject} {} {object}", predicate.replace('_', " "));
    let metadata = row.pick(&["source_memory_id"]);
    let mut memory = Memory::new(id, Kind::Fact, text, time, time);
    memory.metadata = metadata;
    let mut edge = Verbatim::new(memory)?;
    let statement = &mut edge.statement;
    statement.confidence = row.share("confidence").unwrap_or(1.0) as f32;
    statement.holds_until = row.time("invalidated_at");
    statement.subject = Some(subject.clone());
    statement.predicate = Some(predicate.clone());
    statement.object = Some(object.clone());
    statement.relations.push(Relation {
        subject,
        predicate,
        object,
        single_valued: false,
    });
    edge.is_edge = true;
    Ok(edge)
}

fn created_at(row: &Row) -> Result<Time> {
    row.time("created_at")
        .ok_or_else(|| Error::invalid("created_at", "is no time"))
}
