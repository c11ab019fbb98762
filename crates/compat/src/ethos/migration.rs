//! Imports Ethos's PostgreSQL tables. Its `pruned` flags and saliences are ignored, because its decay sweep compounds.

use std::collections::{HashMap, HashSet};

use heirloom::extension::{Fault, Foreign, Sink, Verbatim};
use heirloom::{Category, Id, Kind, Memory, Result, Time};
use heirloom_language::rules::Relation;
use heirloom_language::text::mask_secrets;
use serde_json::Value;

use crate::ethos::{Link, message};
use crate::migration::{Row, deliver, deliver_with_successors, id_of, rows_of};

const UNREAD_TABLES: [(&str, &str); 2] = [
    (
        "session_events",
        "they are copies of the rows of memory_vectors",
    ),
    ("workflow_memories", "Ethos never reads them"),
];

struct Converter {
    /// Links by their source memory.
    links: HashMap<Id, Vec<Link>>,
    now: Time,
}

pub(crate) fn read(source: &Foreign, now: Time, sink: &mut dyn Sink) -> Result<()> {
    let mut converter = Converter {
        links: HashMap::new(),
        now,
    };
    for row in rows_of(source, "memory_graph_links")? {
        let (Some(from), Some(to)) = (id(&row, "from_id"), id(&row, "to_id")) else {
            continue;
        };
        let link = Link {
            to,
            relation: row.text("relation").unwrap_or_default(),
            weight: row.share("weight").unwrap_or(0.5),
        };
        converter.links.entry(from).or_default().push(link);
    }
    let traces = rows_of(source, "episodic_traces")?;
    let facts = rows_of(source, "semantic_facts")?;
    let elsewhere: HashSet<Id> = traces
        .iter()
        .chain(&facts)
        .filter_map(|row| id(row, "id"))
        .collect();

    sink.start_file(Some("memory_vectors"))?;
    let mut line = 0;
    let mut copies = 0;
    source.each("memory_vectors", None, &mut |fields| {
        let row = Row(fields);
        line += 1;
        if id(&row, "source_id").is_some_and(|source| elsewhere.contains(&source)) {
            copies += 1;
            return Ok(());
        }
        deliver(sink, line, converter.raw(&row))
    })?;
    let why = "they index an episode or a fact, which is imported itself";
    leave_out(sink, copies, why);

    sink.start_file(Some("episodic_traces"))?;
    for (line, row) in (1..).zip(&traces) {
        deliver(sink, line, converter.trace(row))?;
    }
    sink.start_file(Some("semantic_facts"))?;
    let convert = |row| (converter.fact(row), id(row, "superseded_by"));
    deliver_with_successors(sink, facts.iter().map(convert).collect())?;

    sink.start_file(Some("memory_graph_links"))?;
    let orphans: usize = converter.links.values().map(Vec::len).sum();
    leave_out(sink, orphans as u64, "the memory that they leave is gone");
    for (table, why) in UNREAD_TABLES {
        sink.start_file(Some(table))?;
        leave_out(sink, source.count(table)?, why);
    }
    Ok(())
}

impl Converter {
    fn raw(&mut self, row: &Row) -> Result<Verbatim> {
        let text = row.text("content").or_else(|| row.text("content_snippet"));
        let metadata = row.0.get("metadata").cloned().unwrap_or_default();
        let mut memory = self.memory(row, Kind::Episode, text, row.text("source"), metadata);
        memory.recalls = row.count("access_count");
        memory.last_recalled_at = row.time("last_accessed");
        speech(memory)
    }

    fn trace(&mut self, row: &Row) -> Result<Verbatim> {
        let metadata = row.pick(&[
            "session_id",
            "agent_id",
            "summary",
            "emotional_tone",
            "topics",
            "entities",
        ]);
        let text = row.text("content");
        let mut memory = self.memory(row, Kind::Episode, text, row.text("role"), metadata.into());
        memory.importance = row.share("importance").unwrap_or(memory.importance);
        speech(memory)
    }

    fn fact(&mut self, row: &Row) -> Result<Verbatim> {
        let metadata = row.pick(&["kind", "topics", "source_episodes", "flagged_for_review"]);
        let metadata = if metadata.is_empty() {
            Value::Null
        } else {
            metadata.into()
        };
        let mut memory = self.memory(row, Kind::Fact, row.text("statement"), None, metadata);
        memory.agent = row.text("source_agent");
        memory.thread = None;
        let mut fact = Verbatim::new(memory)?;
        let statement = &mut fact.statement;
        let part = |column| {
            row.text(column)
                .map(|text| mask_secrets(&text).into_owned())
        };
        statement.subject = part("subject");
        statement.predicate = part("predicate");
        statement.object = part("object");
        statement.confidence = row
            .share("confidence")
            .map_or(statement.confidence, |share| share as f32);
        statement.category = row
            .text("kind")
            .and_then(|kind| kind.parse::<Category>().ok())
            .unwrap_or(statement.category);
        if let (Some(subject), Some(predicate), Some(object)) =
            (part("subject"), part("predicate"), part("object"))
        {
            statement.relations.push(Relation {
                subject,
                predicate,
                object,
                single_valued: false,
            });
        }
        Ok(fact)
    }

    fn memory(
        &mut self,
        row: &Row,
        kind: Kind,
        text: Option<String>,
        source: Option<String>,
        metadata: Value,
    ) -> Memory {
        let id = id_of("ethos", &row.text("id").unwrap_or_default());
        let links = self.links.remove(&id).unwrap_or_default();
        let source = source.as_deref().unwrap_or("user");
        let said = message(&text.unwrap_or_default(), source, metadata, links);
        let time = row.time("created_at").unwrap_or(self.now);
        let mut memory = Memory::of_message(id, kind, said, time);
        memory.reference = row.text("id");
        memory.expires_at = row.time("expires_at");
        memory.recalls = row.count("retrieval_count");
        memory.last_recalled_at = row.time("last_retrieved_at");
        memory
    }
}

/// No facts are derived from a message that expires, since they would outlive it.
fn speech(memory: Memory) -> Result<Verbatim> {
    let mut message = Verbatim::new(memory)?;
    message.is_speech = message.memory.expires_at.is_none();
    Ok(message)
}

fn id(row: &Row, column: &str) -> Option<Id> {
    row.text(column).map(|id| id_of("ethos", &id))
}

fn leave_out(sink: &mut dyn Sink, rows: u64, why: &str) {
    if rows > 0 {
        let cause = format!("rows were left out ({rows}): {why}");
        sink.leave_out(rows, Fault::of_file(cause));
    }
}
