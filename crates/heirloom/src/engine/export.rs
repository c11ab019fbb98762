//! A space as JSON Lines, and back. Exporting what was restored gives the same bytes.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;

use serde::Serialize;

use super::export_line::{FORMAT, Line, MemoryLine};
use super::record::WriteOutcome;
use crate::facts::Stated;
use crate::store::{SpaceDb, View};
use crate::{Filter, Id, Result, Space, Time, graph, limits};

#[derive(Serialize)]
struct VersionedLine<'a> {
    heirloom: u64,
    #[serde(flatten)]
    line: &'a Line,
    /// Marks the first and the last line, so that an import notices a file that was cut off between two lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    export: Option<&'static str>,
}

impl Space {
    /// Writes the memories that meet the filter, hidden ones too, as JSON Lines that [`Space::import`] restores.
    ///
    /// With an empty filter that is the whole space, with what keeps erased memories from coming back.
    /// Returns the number of lines.
    pub fn export(&self, filter: &Filter, mut output: impl Write) -> Result<u64> {
        filter.check()?;
        let mut write = |line: &Line, export| -> Result<()> {
            let marked = VersionedLine {
                heirloom: FORMAT,
                line,
                export,
            };
            serde_json::to_writer(&mut output, &marked).map_err(std::io::Error::from)?;
            Ok(output.write_all(b"\n")?)
        };
        let mut count = 0;
        let mut held = None;
        self.read(|db| {
            visit_lines(db, filter, self.now(), &mut |lines| {
                for line in lines {
                    if let Some(earlier) = held.replace(line) {
                        write(&earlier, (count == 1).then_some("start"))?;
                    }
                    count += 1;
                }
                Ok(())
            })
        })?;
        if let Some(last) = held {
            write(&last, (count > 1).then_some("end"))?;
        }
        output.flush()?;
        Ok(count)
    }

    /// Stores exported lines. What the space already has, or has erased, stays as it is.
    pub(super) fn store_lines(
        &self,
        db: SpaceDb<'_>,
        lines: Vec<Line>,
    ) -> Result<Vec<WriteOutcome>> {
        let ids: Vec<Id> = lines.iter().map(Line::id).collect();
        let sources = lines.iter().filter_map(|line| match line {
            Line::Memory(line) => line.source(),
            _ => None,
        });
        let mut erased = db.erased_ids(&sources.chain(ids.iter().copied()).collect::<Vec<_>>())?;
        let mut present: HashSet<Id> = db
            .items_with_ids(&ids)?
            .iter()
            .map(|item| item.memory.id)
            .collect();
        present.extend(
            db.resolve_aliases(&ids)?
                .into_iter()
                .map(|(alias, _)| alias),
        );
        let mut outcomes = Vec::new();
        let mut fresh = Vec::new();
        for (id, line) in ids.into_iter().zip(lines) {
            outcomes.push(match line {
                // Only `erase` destroys, so a tombstone does not remove a memory that is here.
                Line::Tombstone(_) if present.contains(&id) => WriteOutcome::Skipped,
                Line::Tombstone(tombstone) => {
                    erased.insert(id);
                    db.insert_tombstone(&tombstone)?;
                    WriteOutcome::Noted
                }
                Line::EntityAlias(alias) => {
                    // Its entities may be in this very batch.
                    self.restore_memories(db, std::mem::take(&mut fresh))?;
                    if alias.restore(db)? {
                        WriteOutcome::Noted
                    } else {
                        WriteOutcome::Skipped
                    }
                }
                Line::Memory(_) if erased.contains(&id) => WriteOutcome::Skipped,
                Line::Memory(line)
                    if line.source().is_some_and(|source| erased.contains(&source)) =>
                {
                    WriteOutcome::Skipped
                }
                Line::Memory(_) if !present.insert(id) => WriteOutcome::Duplicate(id),
                Line::Memory(line) => {
                    fresh.push(*line);
                    WriteOutcome::Stored(id)
                }
            });
        }
        self.restore_memories(db, fresh)?;
        Ok(outcomes)
    }

    fn restore_memories(&self, db: SpaceDb<'_>, mut lines: Vec<MemoryLine>) -> Result<()> {
        if !lines.is_empty() {
            self.attribute_all(db, lines.iter_mut().map(|line| &mut line.memory))?;
        }
        let statements: Vec<_> = lines.iter_mut().map(MemoryLine::statement).collect();
        let items =
            self.insert_unread(db, lines.iter().map(|line| line.memory.clone()).collect())?;
        let mut stated = Vec::new();
        let mut read = BTreeMap::<(String, u32), Vec<i64>>::new();
        for ((item, line), statement) in items.into_iter().zip(lines).zip(statements) {
            for alias in &line.aliases {
                db.insert_alias(item.num, alias)?;
            }
            for extractor in line.extracted {
                read.entry(extractor).or_default().push(item.num);
            }
            let rulings = line
                .analysis
                .map(|analysis| analysis.rulings)
                .unwrap_or_default();
            stated.extend(statement.map(|statement| Stated {
                item,
                statement,
                rulings,
            }));
        }
        for ((extractor, version), nums) in &read {
            db.mark_read(nums, extractor, *version)?;
        }
        self.queue_extraction(db)?;
        self.file_facts(db, stated).map(drop)
    }
}

/// Calls `visit` with each batch of an export's lines.
pub(super) fn visit_lines(
    db: SpaceDb<'_>,
    filter: &Filter,
    now: Time,
    visit: &mut dyn FnMut(Vec<Line>) -> Result<()>,
) -> Result<()> {
    for nums in db
        .visible_numbers(&View::everything(now, filter))?
        .chunks(limits::PAGE)
    {
        visit(lines_of(db, nums)?)?;
    }
    if filter.is_empty() {
        for aliases in graph::alias_lines(db)?.chunks(limits::PAGE) {
            visit(aliases.iter().cloned().map(Line::EntityAlias).collect())?;
        }
        for tombstones in db.tombstones()?.chunks(limits::PAGE) {
            visit(tombstones.iter().cloned().map(Line::Tombstone).collect())?;
        }
    }
    Ok(())
}

pub(super) fn lines_of(db: SpaceDb<'_>, nums: &[i64]) -> Result<Vec<Line>> {
    let items = db.items(nums)?;
    let mut aliases = db.aliases_of(nums)?;
    let mut extractions = db.extractions_of(nums)?;
    let mut analyses = db.analyses(&items.iter().map(|item| item.memory.id).collect::<Vec<_>>())?;
    let lines = items.into_iter().map(|item| {
        Line::Memory(Box::new(MemoryLine {
            extracted: extractions.remove(&item.num).unwrap_or_default(),
            analysis: analyses
                .remove(&item.memory.id)
                .map(|(_, analysis)| analysis),
            memory: item.memory,
            aliases: aliases.remove(&item.num).unwrap_or_default(),
        }))
    });
    Ok(lines.collect())
}
