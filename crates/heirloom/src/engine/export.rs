//! A space as JSON Lines, and back. Exporting what was restored gives the same bytes.

use std::collections::HashSet;
use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::capture;
use super::record::Fate;
use crate::store::{Alias, SpaceDb, Tombstone, View};
use crate::{Error, ErrorCode, Filter, Id, Memory, Result, Space, Time, limits};

/// The key that marks a line as ours. Its value is the line's format.
pub(super) const FORMAT_KEY: &str = "heirloom";
const FORMAT: u64 = 1;

/// One line of an export.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Line {
    Tombstone(Tombstone),
    #[serde(untagged)]
    Memory(Box<MemoryLine>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct MemoryLine {
    #[serde(flatten)]
    pub memory: Memory,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<Alias>,
}

#[derive(Serialize)]
struct Marked<'a> {
    heirloom: u64,
    #[serde(flatten)]
    line: &'a Line,
}

impl Line {
    /// Reads a record that has the format key. An export may have been edited, so it is checked like any input.
    pub fn read(fields: Map<String, Value>) -> Result<Self> {
        if fields.get(FORMAT_KEY).and_then(Value::as_f64).is_some_and(|format| format > FORMAT as f64) {
            return Err(
                Error::new(ErrorCode::NewerFormat, "it was exported by a newer version").with_hint("upgrade Heirloom")
            );
        }
        let malformed =
            |cause| Error::new(ErrorCode::InvalidInput, format!("it is not a whole exported line: {cause}"));
        // Choosing the variant here keeps serde's message about the faulty field.
        match fields.get("kind").and_then(Value::as_str) {
            Some("tombstone") => {
                let stone: Tombstone = serde_json::from_value(fields.into()).map_err(malformed)?;
                limits::name("source", stone.source.as_deref())?;
                limits::name("erased_by", stone.erased_by.as_deref())?;
                Ok(Self::Tombstone(stone))
            }
            _ => {
                let mut line: Box<MemoryLine> = serde_json::from_value(fields.into()).map_err(malformed)?;
                capture::clean(&mut line.memory)?;
                line.aliases.iter().try_for_each(|alias| limits::name("source", alias.source.as_deref()))?;
                Ok(Self::Memory(line))
            }
        }
    }

    pub fn id(&self) -> Id {
        match self {
            Self::Tombstone(stone) => stone.id,
            Self::Memory(line) => line.memory.id,
        }
    }
}

impl Space {
    /// Writes the memories that meet the filter, hidden ones too, as JSON Lines that [`Space::import`] restores.
    ///
    /// With an empty filter that is the whole space, with what keeps erased memories from coming back.
    /// Returns the number of lines.
    pub fn export(&self, filter: &Filter, mut output: impl Write) -> Result<u64> {
        filter.check()?;
        let mut count = 0;
        self.read(|db| {
            visit_lines(db, filter, self.now(), &mut |lines| {
                for line in &lines {
                    serde_json::to_writer(&mut output, &Marked { heirloom: FORMAT, line })
                        .map_err(std::io::Error::from)?;
                    output.write_all(b"\n")?;
                }
                count += lines.len() as u64;
                Ok(())
            })
        })?;
        output.flush()?;
        Ok(count)
    }

    /// Stores exported lines. What the space already has, or has erased, stays as it is.
    pub(super) fn store_lines(&self, db: SpaceDb<'_>, lines: Vec<Line>) -> Result<Vec<Fate>> {
        let ids: Vec<Id> = lines.iter().map(Line::id).collect();
        let mut erased = db.erased_ids(&ids)?;
        let mut present: HashSet<Id> = db.items_with_ids(&ids)?.iter().map(|item| item.memory.id).collect();
        present.extend(db.resolve_aliases(&ids)?.into_iter().map(|(alias, _)| alias));
        let (mut fates, mut memories, mut aliases) = (Vec::new(), Vec::new(), Vec::new());
        for (id, line) in ids.into_iter().zip(lines) {
            fates.push(match line {
                // Only `erase` destroys, so a tombstone does not remove a memory that is here.
                Line::Tombstone(_) if present.contains(&id) => Fate::Skipped,
                Line::Tombstone(stone) => {
                    erased.insert(id);
                    db.insert_tombstone(&stone)?;
                    Fate::Noted
                }
                Line::Memory(_) if erased.contains(&id) => Fate::Skipped,
                Line::Memory(_) if !present.insert(id) => Fate::Duplicate(id),
                Line::Memory(line) => {
                    memories.push(line.memory);
                    aliases.push(line.aliases);
                    Fate::Stored(id)
                }
            });
        }
        for (item, aliases) in self.insert(db, memories)?.iter().zip(aliases) {
            aliases.iter().try_for_each(|alias| db.insert_alias(item.num, alias))?;
        }
        Ok(fates)
    }
}

/// Hands over an export in batches.
pub(super) fn visit_lines(
    db: SpaceDb<'_>,
    filter: &Filter,
    now: Time,
    visit: &mut dyn FnMut(Vec<Line>) -> Result<()>,
) -> Result<()> {
    for nums in db.visible_numbers(&View::everything(now, filter))?.chunks(limits::PAGE) {
        let mut aliases = db.aliases_of(nums)?;
        let lines = db.items(nums)?.into_iter().map(|item| {
            Line::Memory(Box::new(MemoryLine {
                memory: item.memory,
                aliases: aliases.remove(&item.num).unwrap_or_default(),
            }))
        });
        visit(lines.collect())?;
    }
    if filter.is_empty() {
        for stones in db.tombstones()?.chunks(limits::PAGE) {
            visit(stones.iter().cloned().map(Line::Tombstone).collect())?;
        }
    }
    Ok(())
}
