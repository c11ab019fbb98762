//! MemVault's PostgreSQL tables. Older databases lack the columns for strength, accesses and agents.

use std::collections::HashMap;

use heirloom::extension::{Fault, Foreign, Sink, Verbatim};
use heirloom::{Imported, Kind, Memory, Result, Space, Time};
use serde_json::json;

use crate::memvault::{self, KEY, space_of};
use crate::migration::{Row, deliver, id_of, rows_of};

const ITEMS: &str = "memory_items";

pub(crate) fn import(
    source: &Foreign,
    default: &Space,
    progress: &mut dyn FnMut(&Imported),
) -> Result<Vec<(String, Imported)>> {
    let categories = categories(source)?;
    let mut reports = Vec::new();
    for user in source.distinct(ITEMS, "user_id")? {
        let user_name = if user.is_empty() { "default" } else { &user };
        let name = space_of(user_name, default.name());
        let space = default.engine().space(name);
        let read = |sink: &mut dyn Sink| {
            sink.start_file(Some(ITEMS))?;
            let mut line = 0;
            source.each(ITEMS, Some(("user_id", user.as_str())), &mut |fields| {
                line += 1;
                if let Err(error) = &space {
                    let cause = format!("user {user:?} cannot have a space: {error}");
                    sink.fault(Fault::new(line as u64, cause));
                    return Ok(());
                }
                deliver(sink, line, item(&Row(fields), &categories, default.now()))
            })
        };
        let target = space.as_ref().unwrap_or(default);
        reports.push((name.to_owned(), target.import_from(progress, read)?));
    }
    Ok(reports)
}

/// The names of each item's categories.
fn categories(source: &Foreign) -> Result<HashMap<String, Vec<String>>> {
    let names = rows_of(source, "memory_categories")?;
    let names: HashMap<String, String> = names
        .iter()
        .filter_map(|row| row.text("id").zip(row.text("name")))
        .collect();
    let mut categories = HashMap::<String, Vec<String>>::new();
    for row in rows_of(source, "category_items")? {
        let name = row.text("category_id").and_then(|id| names.get(&id));
        categories
            .entry(row.text("item_id").unwrap_or_default())
            .or_default()
            .extend(name.cloned());
    }
    categories.values_mut().for_each(|names| names.sort());
    Ok(categories)
}

fn item(row: &Row, categories: &HashMap<String, Vec<String>>, now: Time) -> Result<Verbatim> {
    let id = row.text("id").unwrap_or_default();
    let time = row
        .time("created_at")
        .or(row.time("updated_at"))
        .unwrap_or(now);
    let mut metadata = row.get("extra").as_object().cloned().unwrap_or_default();
    let imported = memvault::MemVaultFields {
        memory_type: row.text("memory_type"),
        strength: row.share("strength"),
        updated_at: row.time("updated_at"),
        categories: categories.get(&id).cloned().unwrap_or_default(),
    };
    metadata.insert(KEY.into(), json!(imported));
    metadata.extend(row.pick(&["happened_at"]));
    let text = row.text("summary").unwrap_or_default();
    let mut memory = Memory::new(id_of("memvault", &id), Kind::Fact, text, time, time);
    memory.reference = Some(id.clone());
    memory.source = Some("memvault".into());
    memory.agent = row.text("source_agent").filter(|agent| agent != "unknown");
    memory.recalls = row.count("access_count");
    memory.last_recalled_at = row.time("last_accessed");
    memory.metadata = metadata;
    let mut item = Verbatim::new(memory)?;
    item.statement.holds_from = row.time("happened_at").filter(|happened| *happened < time);
    Ok(item)
}
