//! Stating and ending relations outright. Each call stores a fact, so forgetting that fact undoes it.

use heirloom_language::names::{self, UNNAMED_SPEAKER};
use serde::{Deserialize, Serialize};

use crate::graph::{assemble, find_name};
use crate::model::Ruling;
use crate::store::{Link, SpaceDb, Tie, View};
use crate::{
    Action, Edge, EdgeChange, Error, ErrorCode, Fact, Filter, Id, Memory, Outcome, Remember,
    Result, Space, Time, limits,
};

/// A relation to state.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Relate {
    /// An entity's name. "I" is the speaker.
    pub subject: String,
    /// Such as `lives_in`.
    pub predicate: String,
    /// Another entity's name.
    pub object: String,
    /// Ends the subject's edges that have this predicate and another object.
    #[serde(default)]
    pub replace: bool,
    /// When it was said. Without it, now.
    pub at: Option<Time>,
    /// Who says it.
    pub speaker: Option<String>,
    /// Its fact never fades.
    #[serde(default)]
    pub pin: bool,
}

impl Relate {
    /// A relation that holds from now, beside any others.
    pub fn new(
        subject: impl Into<String>,
        predicate: impl Into<String>,
        object: impl Into<String>,
    ) -> Self {
        Self {
            subject: subject.into(),
            predicate: predicate.into(),
            object: object.into(),
            ..Self::default()
        }
    }
}

/// The answer to [`Relate`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Related {
    /// The edge that states the relation.
    pub edge: Edge,
    /// What became of the statement.
    pub outcome: Outcome,
    /// The edges that it ended.
    pub ended: Vec<Edge>,
}

/// A relation that no longer holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EndRelation {
    /// An entity's name. "I" is the speaker.
    pub subject: String,
    /// Such as `lives_in`.
    pub predicate: String,
    /// Another entity's name.
    pub object: String,
    /// When it ended. Without it, now.
    pub at: Option<Time>,
    /// Who says it.
    pub speaker: Option<String>,
}

impl EndRelation {
    /// A relation that ends now.
    pub fn new(
        subject: impl Into<String>,
        predicate: impl Into<String>,
        object: impl Into<String>,
    ) -> Self {
        Self {
            subject: subject.into(),
            predicate: predicate.into(),
            object: object.into(),
            ..Self::default()
        }
    }
}

/// The answer to [`EndRelation`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct EndedRelation {
    /// The fact that says so. Forgetting it brings the edges back.
    pub fact: Id,
    /// The edges that ended.
    pub ended: Vec<Edge>,
}

/// A relation as it will be stored.
struct Draft {
    memory: Memory,
    change: EdgeChange,
    subject: String,
    predicate: String,
    object: String,
}

impl Space {
    /// Stores a fact that states a relation.
    pub fn relate(&self, request: &Relate) -> Result<Related> {
        let change = if request.replace {
            EdgeChange::Replace
        } else {
            EdgeChange::Add
        };
        self.write(|db| {
            let draft = self.draft(db, request, change)?;
            let id = self.state(db, &draft, &draft.targets(db)?)?;
            let told = super::remember::outcome_of(db, id)?;
            let mut holder = self.find(db, &told.id.to_string())?;
            if request.pin && !holder.memory.pinned {
                holder.memory.pinned = true;
                self.note(&mut holder.memory, Action::Pinned);
                db.update_item(&holder)?;
            }
            let edges = self.edges_of(db, &[holder.num])?;
            let edge = edges
                .iter()
                .find(|edge| edge.predicate == draft.predicate)
                .or(edges.first())
                .cloned();
            Ok(Related {
                edge: edge.ok_or_else(same_entity)?,
                outcome: told.outcome,
                ended: self.ended_by(db, id)?,
            })
        })
    }

    /// Stores a fact that says that a relation is over. The edge stays in history.
    pub fn end_relation(&self, request: &EndRelation) -> Result<EndedRelation> {
        let EndRelation {
            subject,
            predicate,
            object,
            at,
            speaker,
        } = request.clone();
        let relation = Relate {
            at,
            speaker,
            ..Relate::new(subject, predicate, object)
        };
        self.change(|db| {
            let draft = self.draft(db, &relation, EdgeChange::End)?;
            let targets = draft.targets(db)?;
            if targets.is_empty() {
                let message = format!(
                    "no edge {} -{}-> {} holds",
                    draft.subject, draft.predicate, draft.object
                );
                return Err(Error::new(ErrorCode::NotFound, message)
                    .with_hint("`heirloom graph edges` shows those that do"));
            }
            let fact = self.state(db, &draft, &targets)?;
            Ok(EndedRelation {
                fact,
                ended: self.ended_by(db, fact)?,
            })
        })
    }

    fn draft(&self, db: SpaceDb<'_>, request: &Relate, change: EdgeChange) -> Result<Draft> {
        let (subject, object) = (
            limits::entity_name("subject", &request.subject)?,
            limits::entity_name("object", &request.object)?,
        );
        let predicate = limits::entity_name(
            "predicate",
            &names::predicate_key(&limits::entity_name("predicate", &request.predicate)?),
        )?;
        let opening = if change == EdgeChange::End {
            "No longer: "
        } else {
            ""
        };
        let text = format!(
            "{opening}{subject} {} {object}",
            predicate.replace('_', " ")
        );
        let (at, speaker, pin) = (request.at, request.speaker.clone(), request.pin);
        let mut memory = self.told(&Remember {
            at,
            speaker,
            pin,
            ..Remember::new(&text)
        })?;
        if memory.text != text {
            return Err(Error::invalid("object", "holds a secret or private text")
                .with_hint("leave that out"));
        }
        self.attribute_all(db, [&mut memory])?;
        let person = memory.person().unwrap_or(UNNAMED_SPEAKER);
        let [subject, object] = [subject, object].map(|name| {
            if matches!(&*name, "I" | "我") {
                person.to_owned()
            } else {
                name
            }
        });
        if names::key(&subject) == names::key(&object) {
            return Err(same_entity());
        }
        Ok(Draft {
            memory,
            change,
            subject,
            predicate,
            object,
        })
    }

    /// Stores the fact. Rulings retire the targets that it does not by itself, such as those stated with an alias.
    fn state(&self, db: SpaceDb<'_>, draft: &Draft, targets: &[Link]) -> Result<Id> {
        let [subject, predicate, object] =
            [&draft.subject, &draft.predicate, &draft.object].map(|word| Some(word.clone()));
        let fact = Fact {
            edge: Some(draft.change),
            subject,
            predicate,
            object,
            ..Fact::default()
        };
        let mut memory = Memory {
            id: self.told_id(db, &draft.memory)?,
            fact: Some(Box::new(fact)),
            ..draft.memory.clone()
        };
        let (id, statement) = (memory.id, super::interpret(&memory));
        memory.describe(&statement);
        self.insert_facts(db, vec![(memory, statement)])?;
        let retired = db.facts_tied_to(Tie::ReplacedBy, &[id])?;
        let mut missed: Vec<Id> = targets
            .iter()
            .map(|link| link.edge.fact)
            .filter(|fact| !retired.contains(fact))
            .collect();
        missed.dedup();
        for old in missed {
            for (ruled, (_, mut analysis)) in db.analyses(&[old, id])? {
                analysis
                    .rulings
                    .push((if ruled == id { old } else { id }, Ruling::LaterReplaces));
                db.update_analysis(ruled, &analysis)?;
            }
            super::settle(db, &[old, id])?;
        }
        Ok(id)
    }

    fn ended_by(&self, db: SpaceDb<'_>, fact: Id) -> Result<Vec<Edge>> {
        self.edges_of(
            db,
            &db.items_tied_to(Tie::ReplacedBy, &[fact])?
                .iter()
                .map(|item| item.num)
                .collect::<Vec<_>>(),
        )
    }

    fn edges_of(&self, db: SpaceDb<'_>, items: &[i64]) -> Result<Vec<Edge>> {
        let view = View {
            history: true,
            ..View::new(self.now(), None, &Filter::default())
        };
        Ok(assemble(db, db.links_of(items, &view)?, usize::MAX)?.edges)
    }
}

impl Draft {
    /// The edges that held when it was said, and that it is to end.
    fn targets(&self, db: SpaceDb<'_>) -> Result<Vec<Link>> {
        if self.change == EdgeChange::Add {
            return Ok(Vec::new());
        }
        let Some(subject) = find_name(db, &self.subject)? else {
            return Ok(Vec::new());
        };
        let (said, object) = (
            self.memory.time,
            find_name(db, &self.object)?.map(|name| name.root),
        );
        let mut links = db.links_from(
            subject.root,
            &self.predicate,
            &View::new(said, Some(said), &Filter::default()),
        )?;
        let is_earlier = |link: &Link| link.said_at.unix_micros() <= said.unix_micros();
        links.retain(|link| {
            is_earlier(link) && (Some(link.object) == object) == (self.change == EdgeChange::End)
        });
        Ok(links)
    }
}

fn same_entity() -> Error {
    Error::invalid("object", "is the same entity as the subject")
        .with_hint("an edge joins two entities")
}
