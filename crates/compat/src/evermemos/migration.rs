//! EverMemOS's collections, as `mongoexport` writes them in either form of Extended JSON.

use heirloom::extension::Verbatim;
use heirloom::{Category, Id, Kind, Memory, Result, Time};
use heirloom_language::text::mask_secrets;
use serde_json::{Map, Value};

use crate::evermemos::{MemoryType, SOURCE, TYPE_KEY, session_tag};
use crate::migration::Row;

/// The fields of a profile that describe its origin and not the person.
const BOOKKEEPING: [&str; 10] = [
    "evidence",
    "evidences",
    "sources",
    "reasoning",
    "output_reasoning",
    "scenario",
    "version",
    "confidence",
    "last_updated",
    "basis",
];

/// The exported lines for one document, or why it is left out. `None` if it is not EverMemOS's.
pub(crate) fn read_document(
    fields: &Map<String, Value>,
) -> Option<Result<Vec<Map<String, Value>>, &'static str>> {
    let has = |keys: &[&str]| keys.iter().any(|key| fields.contains_key(*key));
    let memory_type = match () {
        () if !has(&["_id"]) || !has(&["user_id", "group_id"]) => return None,
        () if has(&["atomic_fact"]) => MemoryType::EventLog,
        () if has(&["profile_data"]) => MemoryType::Profile,
        () if has(&["original_data"]) => {
            return Some(Err(
                "a raw conversation unit was left out; import episodic_memories",
            ));
        }
        () if has(&["task_intent", "maturity_score"]) => {
            return Some(Err("an agent's case or skill was left out"));
        }
        () if has(&["episode"]) || has(&["summary"]) && has(&["subject"]) => MemoryType::Episodic,
        () if has(&["content"]) && has(&["evidence", "start_time", "end_time"]) => {
            MemoryType::Foresight
        }
        () => return None,
    };
    let row = Row(fields.clone());
    if !row.get("deleted_at").is_null() {
        return Some(Err("a memory that was deleted in EverMemOS was left out"));
    }
    let texts = texts(&row, memory_type)
        .into_iter()
        .filter(|text| !text.trim().is_empty());
    let lines = texts
        .enumerate()
        .map(|(at, text)| memory(&row, memory_type, at, text).map(Verbatim::into_line));
    Some(match lines.collect::<Result<Vec<_>>>() {
        Ok(lines) if lines.is_empty() => Err("a memory without text was left out"),
        Ok(lines) => Ok(lines),
        Err(_) => {
            Err("a memory was left out, because its text or one of its names is past the limits")
        }
    })
}

fn texts(row: &Row, memory_type: MemoryType) -> Vec<String> {
    match memory_type {
        MemoryType::Episodic => ["episode", "summary", "subject"]
            .iter()
            .find_map(|key| row.text(key))
            .into_iter()
            .collect(),
        MemoryType::EventLog => row
            .text("atomic_fact")
            .map_or_else(|| row.texts("atomic_fact"), |text| vec![text]),
        MemoryType::Foresight => row.text("content").into_iter().collect(),
        MemoryType::Profile => {
            let Some(sections) = row.get("profile_data").as_object() else {
                return row.text("profile_data").into_iter().collect();
            };
            let entries = sections
                .iter()
                .filter(|(name, _)| is_about_the_person(name))
                .flat_map(|(name, section)| {
                    let entries = section
                        .as_array()
                        .map_or(std::slice::from_ref(section), Vec::as_slice);
                    let said = entries.iter().map(words).filter(|words| !words.is_empty());
                    said.map(move |words| format!("{}: {words}", name.replace('_', " ")))
                });
            entries.collect()
        }
    }
}

fn is_about_the_person(key: &str) -> bool {
    !BOOKKEEPING.contains(&key)
        && !key.starts_with('$')
        && !["_id", "_ids", "_at"].iter().any(|end| key.ends_with(end))
}

fn words(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.replace('\0', "")],
        Value::Array(values) => values.iter().map(words).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| is_about_the_person(key))
            .map(|(_, value)| words(value))
            .collect(),
        other => vec![other.to_string()],
    };
    parts
        .into_iter()
        .filter(|part| !part.trim().is_empty())
        .collect::<Vec<_>>()
        .join(", ")
}

fn memory(row: &Row, memory_type: MemoryType, at: usize, text: String) -> Result<Verbatim> {
    let own_id = row
        .text("_id")
        .unwrap_or_else(|| row.get("_id").to_string());
    // An ObjectId starts with the second in which it was made.
    let made = own_id
        .get(..8)
        .and_then(|hex| i64::from_str_radix(hex, 16).ok())
        .unwrap_or(0);
    let time = ["timestamp", "created_at", "updated_at"]
        .iter()
        .find_map(|key| row.time(key));
    let time = time.unwrap_or(Time::from_unix_micros(0).plus_seconds(made));
    let id = if memory_type == MemoryType::Profile {
        // Each version of a profile repeats most of the last one's entries, in any order.
        let [user, group] = ["user_id", "group_id"].map(|key| row.text(key).unwrap_or_default());
        Id::derive(&[
            SOURCE,
            memory_type.name(),
            &user,
            &group,
            &mask_secrets(&text),
        ])
    } else {
        Id::derive(&[SOURCE, memory_type.name(), &own_id, &at.to_string()])
    };
    let kind = if memory_type == MemoryType::Episodic {
        Kind::Episode
    } else {
        Kind::Fact
    };
    let mut metadata = row.pick(&[
        "subject",
        "summary",
        "participants",
        "group_name",
        "evidence",
        "parent_id",
    ]);
    metadata.insert(TYPE_KEY.into(), memory_type.name().into());
    let mut memory = Memory::new(id, kind, text, time, time);
    memory.reference = Some(own_id);
    memory.source = Some(SOURCE.into());
    memory.speaker = row.text("user_id");
    memory.thread = row.text("group_id");
    // "-1" stands for no session.
    let session = row.text("session_id").filter(|id| id != "-1");
    memory.tags.extend(session.as_deref().map(session_tag));
    memory.metadata = metadata;
    let mut memory = Verbatim::new(memory)?;
    let statement = &mut memory.statement;
    match memory_type {
        MemoryType::Foresight => {
            statement.category = Category::Plan;
            statement.due = row.time("start_time");
            statement.holds_until = row.time("end_time");
        }
        MemoryType::Profile if statement.category == Category::Other => {
            statement.category = Category::Attribute
        }
        _ => {}
    }
    Ok(memory)
}
