//! A statement as it is stored: partly in its memory, for callers to see, and partly in an analysis.

use heirloom_language::rules::{self, Claims, Relation, Statement, Utterance};
use serde::{Deserialize, Serialize};

use crate::{Category, Emotion, Fact, Id, Memory, Origin, Role, Time};

/// The tag of a fact that the user has called a rule, whatever its wording.
pub const RULE_TAG: &str = "rule";
/// The tag of a fact that an agent's tool call worded. It is never presented as the user's own rule.
pub const AGENT_WORDED_TAG: &str = "agent-worded";
/// The tag of a rule that a caller found in a message, and that quotes it word for word.
pub(crate) const OWN_WORDS_TAG: &str = "own-words";

#[rustfmt::skip]
pub(crate) const EMOTIONS: &[&str] = &[
    "joy", "excitement", "pride", "love", "gratitude", "calm", "curiosity", "focus", "satisfaction", "frustration",
    "warning", "danger", "suspicion", "sadness", "fear",
];

/// What the rules found in a fact beyond what its memory shows, and what the user ruled about it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Analysis {
    /// A hash of the text, speaker and time that were parsed, so that the analysis of an edited export is not trusted.
    of: Option<Id>,
    pub claims: Claims,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds_until: Option<Time>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub told_as_over: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    relations: Vec<(String, String, String, bool)>,
    /// Each is kept on both of its facts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<(Id, Ruling)>,
}

/// What was decided about two facts. It takes precedence over the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ruling {
    BothHold,
    LaterReplaces,
    LaterRepeats,
    /// These two are the LLM's, about a pair that was in dispute.
    JudgedToHold,
    JudgedToReplace,
    /// These three are the learned judge's, from very sure to least.
    LikelyReplaces,
    MayReplace,
    /// Both hold, and whenever the earlier is given to a model the later comes with it.
    Linked,
}

impl Ruling {
    /// Whether the learned judge made it, and neither the user nor their LLM.
    pub fn is_learned(self) -> bool {
        matches!(self, Self::LikelyReplaces | Self::MayReplace | Self::Linked)
    }
}

impl Analysis {
    pub fn new(memory: &Memory, statement: &Statement, rulings: Vec<(Id, Ruling)>) -> Self {
        let relations = statement.relations.iter().cloned();
        Self {
            of: Some(fingerprint(memory)),
            claims: statement.claims.clone(),
            holds_until: statement.holds_until,
            told_as_over: statement.told_as_over,
            relations: relations
                .map(|edge| {
                    (
                        edge.subject,
                        edge.predicate,
                        edge.object,
                        edge.single_valued,
                    )
                })
                .collect(),
            rulings,
        }
    }

    pub fn relations(&self) -> Vec<Relation> {
        let relation = |(subject, predicate, object, single_valued)| Relation {
            subject,
            predicate,
            object,
            single_valued,
        };
        self.relations.iter().cloned().map(relation).collect()
    }

    /// The statement that this and the memory were made from, unless the memory has been edited since.
    pub fn statement(&self, memory: &Memory) -> Option<Statement> {
        if self.of != Some(fingerprint(memory)) {
            return None;
        }
        let fact = memory.fact.clone()?;
        let emotion = fact.emotion.and_then(|Emotion { name, intensity }| {
            let name = EMOTIONS.iter().copied().find(|known| *known == name)?;
            Some(rules::Emotion {
                name,
                intensity: intensity as f32,
            })
        });
        Some(Statement {
            text: memory.as_said().to_owned(),
            question: fact.question,
            category: fact.category,
            topics: fact.topics,
            scope: fact.scope,
            sensitive: fact.sensitive,
            announces_change: fact.announces_change,
            confidence: fact.confidence as f32,
            importance: memory.importance as f32,
            emotion,
            subject: fact.subject,
            predicate: fact.predicate,
            object: fact.object,
            holds_from: Some(memory.valid_from).filter(|from| *from != memory.time),
            holds_until: self.holds_until,
            due: fact.due,
            told_as_over: self.told_as_over,
            thread_only: memory.thread_only,
            enduring: fact.enduring,
            relations: self.relations(),
            ..self.claims.clone().into()
        })
    }
}

impl Memory {
    /// Who "I" is: the speaker or, without one, whoever's token wrote it. A space's owner has no name in it.
    pub(crate) fn person(&self) -> Option<&str> {
        if self.of_owner {
            return None;
        }
        self.speaker.as_deref().or(self.author.as_deref())
    }

    /// Whether it is a standing instruction in its speaker's own words. What an agent or an LLM worded is only data.
    pub fn is_own_rule(&self) -> bool {
        let has_tag = |name: &str| self.tags.iter().any(|tag| tag == name);
        self.fact.as_ref().is_some_and(|fact| {
            let is_verbatim = match fact.origin {
                Origin::Extracted | Origin::Promoted => fact.question.is_none(),
                Origin::Told => !has_tag(AGENT_WORDED_TAG),
                Origin::Proposed => has_tag(OWN_WORDS_TAG),
                Origin::Accepted => false,
            };
            let stands =
                fact.category == Category::Instruction && (fact.enduring || self.thread_only);
            (stands || has_tag(RULE_TAG)) && is_verbatim && self.role == Role::User
        })
    }

    /// Its text before any translation.
    pub(crate) fn as_said(&self) -> &str {
        self.fact
            .as_ref()
            .and_then(|fact| fact.original.as_deref())
            .unwrap_or(&self.text)
    }

    pub(crate) fn utterance(&self) -> Utterance<'_> {
        Utterance {
            text: self.as_said(),
            speaker: self.person(),
            time: self.time,
        }
    }

    /// Copies the statement's fields into the fact, and keeps the fact's origin and sources.
    pub(crate) fn describe(&mut self, statement: &Statement) {
        let emotion = statement.emotion.map(|felt| Emotion {
            name: felt.name.into(),
            intensity: share(felt.intensity),
        });
        self.valid_from = statement.holds_from.unwrap_or(self.time);
        self.fact = Some(Box::new(Fact {
            question: statement.question.clone(),
            category: statement.category,
            topics: statement.topics,
            scope: statement.scope,
            sensitive: statement.sensitive,
            announces_change: statement.announces_change,
            confidence: share(statement.confidence),
            emotion,
            subject: statement.subject.clone(),
            predicate: statement.predicate.clone(),
            object: statement.object.clone(),
            due: statement.due,
            enduring: statement.enduring,
            ..self.fact.take().map(|fact| *fact).unwrap_or_default()
        }));
    }

    /// Turns a new memory into a fact with the statement's fields.
    pub(crate) fn state(&mut self, statement: &Statement, origin: Origin, source: Option<Id>) {
        self.fact = Some(Box::new(Fact {
            origin,
            sources: source.into_iter().collect(),
            ..Fact::default()
        }));
        self.importance = share(statement.importance);
        self.thread_only = statement.thread_only && self.thread.is_some();
        self.describe(statement);
    }
}

fn fingerprint(memory: &Memory) -> Id {
    Id::derive(&[
        memory.as_said(),
        memory.person().unwrap_or_default(),
        &memory.time.to_string(),
    ])
}

/// Clamps to 0 to 1, and rounds to hundredths so that 0.8 does not print as 0.800000011920929.
fn share(value: f32) -> f64 {
    (f64::from(value).clamp(0.0, 1.0) * 100.0).round() / 100.0
}
