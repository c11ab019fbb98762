//! Memories that are kept exactly as another system had them. No facts are derived from them, and none replaces another
//! unless it did in that system.

use heirloom_language::rules::{Claims, Statement};
use serde_json::{Map, Value, json};

use crate::facts::interpret;
use crate::model::{Analysis, Ruling};
use crate::space::intake;
use crate::space::intake::built_in_finder;
use crate::store::{CLOSED, SpaceDb};
use crate::{EdgeChange, Id, Kind, Memory, Origin, Result, Space};

/// Marks a memory as already processed by every present and future extractor.
const FULLY_EXTRACTED: [(&str, u32); 2] = [(built_in_finder(0).name, u32::MAX), (CLOSED, 1)];

/// A memory to be stored as it is, with nothing derived from it.
pub struct Verbatim {
    /// The memory, with secrets masked.
    pub memory: Memory,
    /// Used only for a fact.
    pub statement: Statement,
    rulings: Vec<(Id, Ruling)>,
    /// Set for an original message, from which facts may be derived as usual.
    pub is_speech: bool,
    /// It was stated as a relation, so stating that relation again repeats it.
    pub is_edge: bool,
}

impl Verbatim {
    /// Checks the limits and masks secrets.
    pub fn new(mut memory: Memory) -> Result<Self> {
        intake::clean(&mut memory)?;
        let mut statement = Statement::from(Claims::apart(&memory.id.to_string()));
        if memory.kind == Kind::Fact {
            let parsed = interpret(&memory);
            statement = Statement {
                text: memory.text.clone(),
                category: parsed.category,
                confidence: parsed.confidence,
                emotion: parsed.emotion,
                enduring: parsed.enduring,
                topics: parsed.topics,
                scope: parsed.scope,
                sensitive: parsed.sensitive,
                ..statement
            };
        }
        Ok(Self {
            memory,
            statement,
            rulings: Vec::new(),
            is_speech: false,
            is_edge: false,
        })
    }

    /// Analyses the fact as if it had this text, so that a later message can change it. The stored text is unchanged.
    pub fn understand_as(&mut self, text: String) {
        self.statement = interpret(&Memory {
            text,
            ..self.memory.clone()
        });
        self.statement.text.clone_from(&self.memory.text);
    }

    /// Makes a later fact replace this one.
    pub fn replace_with(&mut self, later: &mut Self) {
        self.rulings.push((later.memory.id, Ruling::LaterReplaces));
        later.rulings.push((self.memory.id, Ruling::LaterReplaces));
    }

    pub(super) fn store(mut self, space: &Space, db: SpaceDb<'_>) -> Result<()> {
        self.state();
        let id = self.memory.id;
        match self.memory.kind {
            Kind::Fact => drop(space.insert_facts(db, vec![(self.memory, self.statement)])?),
            _ => drop(space.insert_unread(db, vec![self.memory])?),
        }
        let nums: Vec<i64> = db
            .items_with_ids(&[id])?
            .iter()
            .map(|item| item.num)
            .collect();
        FULLY_EXTRACTED
            .into_iter()
            .try_for_each(|(name, version)| db.mark_read(&nums, name, version))
    }

    /// Converts it to a line of an export, which is the format in which an import takes a complete memory.
    pub fn into_line(mut self) -> Map<String, Value> {
        self.state();
        let Ok(Value::Object(mut line)) = serde_json::to_value(&self.memory) else {
            unreachable!("it is a struct")
        };
        line.insert("heirloom".into(), 1.into());
        if !self.is_speech {
            line.insert("extracted".into(), Value::from_iter(FULLY_EXTRACTED));
        }
        if self.memory.kind == Kind::Fact {
            let analysis = Analysis::new(&self.memory, &self.statement, self.rulings);
            line.insert("reading".into(), json!(analysis));
        }
        line
    }

    fn state(&mut self) {
        if self.memory.kind == Kind::Fact {
            let importance = self.memory.importance;
            self.memory.state(&self.statement, Origin::Told, None);
            self.memory.importance = importance;
            self.memory.fact.get_or_insert_default().edge = self.is_edge.then_some(EdgeChange::Add);
        }
    }
}
