//! The lines of an export, and the checks on those that are read back.

use heirloom_language::rules::Statement;
use heirloom_language::text::wrapper;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::graph::AliasLine;
use crate::model::Analysis;
use crate::space::intake;
use crate::store::{Alias, Extractions, Tombstone};
use crate::{Error, ErrorCode, Id, Kind, Memory, Result, facts, limits};

/// The key that marks a line as ours. Its value is the line's format.
pub(super) const FORMAT_KEY: &str = "heirloom";
pub(super) const FORMAT: u64 = 1;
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
        for alias in &self.aliases {
            limits::name("source", alias.source.as_deref())?;
        }
        for event in &self.memory.events {
            limits::name("by", event.by.as_deref())?;
        }
        limits::within("recalls", self.memory.recalls, 0..=MOST_USES)?;
        limits::within("injections", self.memory.injections, 0..=MOST_USES)?;
        for name in self.extracted.keys() {
            limits::name("extracted", Some(name))?;
        }
        if self.memory.kind != Kind::Fact {
            self.memory.fact = None;
        }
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
    pub fn statement(&mut self) -> Option<Statement> {
        if self.memory.kind != Kind::Fact {
            return None;
        }
        if let Some(analysis) = &self.analysis
            && let Some(statement) = analysis.statement(&self.memory)
        {
            return Some(statement);
        }
        let statement = facts::interpret(&self.memory);
        self.memory.describe(&statement);
        Some(statement)
    }

    pub fn source(&self) -> Option<Id> {
        self.memory.fact.as_ref()?.source()
    }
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
                let tombstone: Tombstone =
                    serde_json::from_value(fields.into()).map_err(malformed)?;
                limits::name("source", tombstone.source.as_deref())?;
                limits::name("erased_by", tombstone.erased_by.as_deref())?;
                Ok(Self::Tombstone(tombstone))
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

    /// Attributes the line to `author`, so that a token's holder cannot write, forget or erase in another's name.
    pub fn sign(&mut self, author: &str) {
        match self {
            Self::Tombstone(tombstone) => tombstone.erased_by = Some(author.into()),
            Self::Memory(line) => {
                line.memory.author = Some(author.into());
                for event in &mut line.memory.events {
                    event.by = Some(author.into());
                }
            }
            Self::EntityAlias(_) => {}
        }
    }

    pub fn id(&self) -> Id {
        match self {
            Self::Tombstone(tombstone) => tombstone.id,
            Self::EntityAlias(_) => Id::UNSET,
            Self::Memory(line) => line.memory.id,
        }
    }
}
