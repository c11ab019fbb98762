//! Reads OpenClaw's database. It also contains credentials, so only the transcripts and session keys are read.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};
use ruzstd::decoding::StreamingDecoder;

use super::chats::{SessionRoute, Translator};
use super::json::parse_object;
use super::records::LARGEST_CHAT_RECORD;
use super::stream::InputParser;
use super::{Fault, Record};
use crate::Result;

const EVENTS: &str = "SELECT * FROM transcript_events ORDER BY session_id, seq";
const ROUTES: &str = "SELECT session_id, session_key, channel FROM session_windows";

/// Errors use the row's number as the line.
pub(super) fn read_database(path: &Path, parser: &mut InputParser) -> Result<()> {
    if let Some(format) = parser.sink.format()
        && format.read_database(path, parser.sink)?
    {
        return Ok(());
    }
    read_events(path, parser).unwrap_or_else(|error| {
        parser.sink.fault(Fault::of_file(format!(
            "cannot read this database as OpenClaw's transcripts: {error}"
        )));
        Ok(())
    })
}

/// The outer error is the database's, and the inner one the sink's.
fn read_events(path: &Path, parser: &mut InputParser) -> rusqlite::Result<Result<()>> {
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    // Disable views, since a view with the table's name could read any other table.
    database.set_db_config(
        rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW,
        false,
    )?;
    let mut routes = routes(&database)?;
    let mut statement = database.prepare(EVENTS)?;
    let mut rows = statement.query([])?;
    let mut session = None;
    let mut translator = Translator::default();
    let mut line = 0;
    while let Some(row) = rows.next()? {
        line += 1;
        let id: String = row.get("session_id")?;
        if session.as_ref() != Some(&id) {
            let next = Translator::of_openclaw_session(&id, routes.remove(&id).unwrap_or_default());
            if let Err(error) = parser.finish(std::mem::replace(&mut translator, next)) {
                return Ok(Err(error));
            }
            session = Some(id);
        }
        let fields = event(row).and_then(|bytes| parse_object(&bytes).map_err(|error| error.cause));
        match fields {
            Ok(fields) => {
                if let Err(error) = parser.deliver(Record { line, fields }, &mut translator) {
                    return Ok(Err(error));
                }
            }
            Err(cause) => parser.sink.fault(Fault { line, cause }),
        }
    }
    Ok(parser.finish(translator))
}

fn routes(database: &Connection) -> rusqlite::Result<HashMap<String, SessionRoute>> {
    if !database.table_exists(None, "session_windows")? {
        return Ok(HashMap::new());
    }
    let route = |row: &Row| {
        let key = row.get(1)?;
        let channel = row.get(2)?;
        Ok((row.get(0)?, SessionRoute { key, channel }))
    };
    database.prepare(ROUTES)?.query_map([], route)?.collect()
}

fn event(row: &Row) -> Result<Vec<u8>, String> {
    let input: Box<dyn Read> = match (row.get_ref("event_json"), row.get_ref("event_zstd")) {
        (Ok(ValueRef::Text(json) | ValueRef::Blob(json)), _) => Box::new(json),
        (_, Ok(ValueRef::Blob(frame))) => Box::new(
            StreamingDecoder::new(frame)
                .map_err(|error| format!("the row cannot be unpacked: {error}"))?,
        ),
        _ => return Err("the row holds no event".into()),
    };
    let mut bytes = Vec::new();
    match input
        .take(LARGEST_CHAT_RECORD as u64 + 1)
        .read_to_end(&mut bytes)
    {
        Ok(length) if length > LARGEST_CHAT_RECORD => Err(format!(
            "the row is larger than {} MiB",
            LARGEST_CHAT_RECORD >> 20
        )),
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("the row cannot be unpacked: {error}")),
    }
}
