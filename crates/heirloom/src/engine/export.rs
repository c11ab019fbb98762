//! A space as JSON Lines, and back. Exporting what was restored gives the same bytes.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;

use heirloom_language::rules::Statement;
use heirloom_language::text::wrapper;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::record::WriteOutcome;
use crate::facts::{self, Stated};
use crate::graph::{self, AliasLine};
use crate::model::Analysis;
use crate::space::intake;
use crate::store::{Alias, Extractions, SpaceDb, Tombstone, View};
use crate::{Error, ErrorCode, Filter, Id, Kind, Memory, Result, Space, Time, limits};

/// The key that marks a line as ours. Its value is the line's format.
pub(super) const FORMAT_KEY: &str = "heirloom";
const FORMAT: u64 = 1;
/// Leaves a count of recalls or injections room to grow.
const MOST_USES: u32 = u32::MAX / 2;

/// One line of an export.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Line {
    Tombstone(Tombstone),
    EntityAlias(AliasLine),
    #[serde(untagged)]
    Memory(Box<MemoryLine>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct MemoryLine {
    #[serde(flatten)]
    pub memory: Memory,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<Alias>,
    #[serde(default, skip_serializing_if = "Extractions::is_empty")]
    pub extracted: Extractions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "reading")]
    pub analysis: Option<Analysis>,
}

impl MemoryLine {
    fn check(&mut self) -> Result<()> {
        let exported = (!self.memory.hidden.is_empty()).then(|| self.memory.text.clone());
        intake::clean(&mut self.memory)?;
        if let Some(exported) = exported {
            let hidden = self.memory.hidden_spans();
            if !self.memory.is_divisible()
                || hidden.into_iter().any(|span| exported.get(span).is_none())
            {
                return Err(Error::invalid(
                    "hidden",
                    "names a part that the text does not have",
                ));
            }
            // Masking has moved the parts, so all of it stays hidden.
            if self.memory.text != exported {
                self.memory.forgotten_at = self.memory.hidden.pop().map(|part| part.at);
                self.memory.hidden.clear();
            }
        }
        self.aliases
            .iter()
            .try_for_each(|alias| limits::name("source", alias.source.as_deref()))?;
        self.memory
            .events
            .iter()
            .try_for_each(|event| limits::name("by", event.by.as_deref()))?;
        limits::within("recalls", self.memory.recalls, 0..=MOST_USES)?;
        limits::within("injections", self.memory.injections, 0..=MOST_USES)?;
        self.extracted
            .keys()
            .try_for_each(|name| limits::name("extracted", Some(name)))?;
        self.memory.fact.take_if(|_| self.memory.kind != Kind::Fact);
        let Some(fact) = &mut self.memory.fact else {
            return Ok(());
        };
        for part in [&mut fact.subject, &mut fact.predicate, &mut fact.object]
            .into_iter()
            .flatten()
        {
            limits::text("fact", part)?;
            *part = wrapper::clean(part);
        }
        limits::within("confidence", fact.confidence, 0.0..=1.0)
    }

    /// A fact's statement. It is read afresh only if the line has none, or has been edited.
    fn statement(&mut self) -> Option<Statement> {
        let memory = Some(&mut self.memory).filter(|memory| memory.kind == Kind::Fact)?;
        self.analysis
            .as_ref()
            .and_then(|analysis| analysis.statement(memory))
            .or_else(|| {
                let statement = facts::interpret(memory);
                memory.describe(&statement);
                Some(statement)
            })
    }

    pub fn source(&self) -> Option<Id> {
        self.memory.fact.as_ref()?.source()
    }
}

#[derive(Serialize)]
struct Marked<'a> {
    heirloom: u64,
    #[serde(flatten)]
    line: &'a Line,
    /// Marks the first and the last line, so that an import notices a file that was cut off between two lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    export: Option<&'static str>,
}

impl Line {
    /// Reads a record that has the format key. An export may have been edited, so it is checked like any input.
    pub fn read(fields: Map<String, Value>) -> Result<Self> {
        if fields
            .get(FORMAT_KEY)
            .and_then(Value::as_f64)
            .is_some_and(|format| format > FORMAT as f64)
        {
            return Err(
                Error::new(ErrorCode::NewerFormat, "it was exported by a newer version")
                    .with_hint("upgrade Heirloom"),
            );
        }
        let malformed = |cause| {
            Error::new(
                ErrorCode::InvalidInput,
                format!("it is not a whole exported line: {cause}"),
            )
        };
        // Choosing the variant here keeps serde's message about the faulty field.
        match fields.get("kind").and_then(Value::as_str) {
            Some("tombstone") => {
                let stone: Tombstone = serde_json::from_value(fields.into()).map_err(malformed)?;
                limits::name("source", stone.source.as_deref())?;
                limits::name("erased_by", stone.erased_by.as_deref())?;
                Ok(Self::Tombstone(stone))
            }
            Some("entity_alias") => {
                let mut alias: AliasLine =
                    serde_json::from_value(fields.into()).map_err(malformed)?;
                alias.check()?;
                Ok(Self::EntityAlias(alias))
            }
            _ => {
                let mut line: Box<MemoryLine> =
                    serde_json::from_value(fields.into()).map_err(malformed)?;
                line.check()?;
                Ok(Self::Memory(line))
            }
        }
    }

    /// Whoever writes with a token cannot write, forget or erase in another's name.
    pub fn sign(&mut self, author: &str) {
        match self {
            Self::Tombstone(stone) => stone.erased_by = Some(author.into()),
            Self::Memory(line) => {
                line.memory.author = Some(author.into());
                line.memory
                    .events
                    .iter_mut()
                    .for_each(|event| event.by = Some(author.into()));
            }
            Self::EntityAlias(_) => {}
        }
    }

    pub fn id(&self) -> Id {
        match self {
            Self::Tombstone(stone) => stone.id,
            Self::EntityAlias(_) => Id::UNSET,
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
        let mut write = |line: &Line, export| -> Result<()> {
            let marked = Marked {
                heirloom: FORMAT,
                line,
                export,
            };
            serde_json::to_writer(&mut output, &marked).map_err(std::io::Error::from)?;
            Ok(output.write_all(b"\n")?)
        };
        let (mut count, mut held) = (0, None);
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
        let sources = lines.iter().filter_map(|line| {
            if let Line::Memory(line) = line {
                line.source()
            } else {
                None
            }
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
        let (mut outcomes, mut fresh) = (Vec::new(), Vec::new());
        for (id, line) in ids.into_iter().zip(lines) {
            outcomes.push(match line {
                // Only `erase` destroys, so a tombstone does not remove a memory that is here.
                Line::Tombstone(_) if present.contains(&id) => WriteOutcome::Skipped,
                Line::Tombstone(stone) => {
                    erased.insert(id);
                    db.insert_tombstone(&stone)?;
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
        let (mut stated, mut read) = (Vec::new(), BTreeMap::<(String, u32), Vec<i64>>::new());
        for ((item, line), statement) in items.into_iter().zip(lines).zip(statements) {
            line.aliases
                .iter()
                .try_for_each(|alias| db.insert_alias(item.num, alias))?;
            line.extracted
                .into_iter()
                .for_each(|extractor| read.entry(extractor).or_default().push(item.num));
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
        read.iter()
            .try_for_each(|((extractor, version), nums)| db.mark_read(nums, extractor, *version))?;
        self.queue_extraction(db)?;
        self.file_facts(db, stated).map(drop)
    }
}

/// Hands over an export in batches.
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
        for stones in db.tombstones()?.chunks(limits::PAGE) {
            visit(stones.iter().cloned().map(Line::Tombstone).collect())?;
        }
    }
    Ok(())
}

pub(super) fn lines_of(db: SpaceDb<'_>, nums: &[i64]) -> Result<Vec<Line>> {
    let (items, mut aliases, mut extractions) = (
        db.items(nums)?,
        db.aliases_of(nums)?,
        db.extractions_of(nums)?,
    );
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
