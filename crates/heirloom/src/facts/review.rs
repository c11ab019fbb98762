//! The user's say: replacing a fact outright, settling doubts and undoing what was decided for them.

use std::rc::Rc;

use heirloom_language::rules;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entry::{Entries, Entry};
use super::reading::Ruling;
use super::{interpret, settle};
use crate::engine::outcome_of;
use crate::store::{Item, SpaceDb, Tie};
use crate::{
    Action, Changed, Error, ErrorCode, Id, Kind, Memory, Remember, Remembered, Result, Space, Time,
    limits,
};

/// Undoing one replacement can bring on the next. This many are undone in one call.
const MOST_ROUNDS: usize = 100;

/// A request to replace a fact, whatever the rules would say.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Supersede {
    /// The id of the fact, or of the message that states it.
    pub id: String,
    /// What holds instead.
    pub text: String,
    /// Since when. Without it, now.
    pub at: Option<Time>,
}

impl Supersede {
    /// A request that takes effect now.
    pub fn new(id: impl ToString, text: impl Into<String>) -> Self {
        Self {
            id: id.to_string(),
            text: text.into(),
            at: None,
        }
    }
}

/// A request for the pairs of facts that may contradict each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Review {
    /// The most to return.
    #[schema(minimum = 1, maximum = 1000)]
    pub limit: usize,
}

impl Default for Review {
    fn default() -> Self {
        Self { limit: 50 }
    }
}

/// The answer to [`Review`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Doubts {
    /// The last said first.
    pub pairs: Vec<Doubt>,
    /// There are more than these.
    pub more: bool,
}

/// Two facts that may contradict each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Doubt {
    /// The one that was said first.
    pub earlier: Memory,
    /// The other.
    pub later: Memory,
    /// Why neither replaced the other.
    pub reason: String,
}

/// The user's decision about a fact. It goes before the rules, and a later decision goes before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Settle {
    /// The id of the fact, or of the message that states it.
    pub id: String,
    /// The other fact. Without it, all that this one is replaced by, merged into or in dispute with.
    pub other: Option<String>,
    /// What holds.
    pub decision: Decision,
}

impl Settle {
    /// A decision about a fact and all that stand against it.
    pub fn new(id: impl ToString, decision: Decision) -> Self {
        Self {
            id: id.to_string(),
            other: None,
            decision,
        }
    }
}

/// What the user can decide about two facts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    /// This one holds. The other is replaced or, if it was said later, forgotten.
    Keep,
    /// Both hold. This undoes a replacement or a merge.
    Both,
    /// They say the same, and the later is merged into the earlier.
    Same,
}

impl Space {
    /// Replaces a fact outright. The new one keeps its speaker, agent, tags, importance and pin.
    pub fn supersede(&self, request: &Supersede) -> Result<Remembered> {
        self.change(|db| {
            let old = self.superseded(db, request)?;
            let was = old.memory().clone();
            let at = request.at.unwrap_or(self.now().max(was.time));
            if at.unix_micros() < was.time.unix_micros() {
                return Err(Error::invalid(
                    "at",
                    format_args!("is before the fact was said, at {}", was.time),
                ));
            }
            let told = Remember {
                at: Some(at),
                pin: was.pinned,
                importance: Some(was.importance),
                speaker: was.speaker,
                agent: was.agent,
                tags: was.tags,
                metadata: was.metadata,
                ..Remember::new(&request.text)
            };
            let id = self.tell(db, self.told(&told)?, &told)?;
            self.rule(db, old.id(), id, Ruling::LaterReplaces)?;
            outcome_of(db, id)
        })
    }

    /// The pairs of facts that may contradict each other.
    pub fn review(&self, request: &Review) -> Result<Doubts> {
        limits::within("limit", request.limit, 1..=limits::PAGE)?;
        self.read(|db| {
            let (mut entries, mut pairs) = (Entries::new(db), Vec::new());
            let shown = |entry: &Entry| entry.memory().clone().seen_at(self.now());
            for id in db.disputed_facts()? {
                let Some(later) = entries.get(id)? else {
                    continue;
                };
                for earlier in entries
                    .all(&later.fact().disputed_with)?
                    .iter()
                    .filter(|old| old.order() < later.order())
                {
                    if pairs.len() == request.limit {
                        return Ok(Doubts { pairs, more: true });
                    }
                    let reason = entries.verdict(earlier, &later)?.reason().into();
                    pairs.push(Doubt {
                        earlier: shown(earlier),
                        later: shown(&later),
                        reason,
                    });
                }
            }
            Ok(Doubts { pairs, more: false })
        })
    }

    /// Settles a doubt, or overturns a replacement or a merge.
    pub fn settle(&self, request: &Settle) -> Result<Changed> {
        self.change(|db| {
            let this = only_fact(self.facts_named(db, &request.id)?, &request.id)?;
            let mut others = match &request.other {
                Some(other) => vec![only_fact(self.facts_named(db, other)?, other)?.id()],
                None => opponents(db, this.id(), request.decision)?,
            };
            if others.is_empty() || others == [this.id()] {
                let error = Error::new(
                    ErrorCode::Conflict,
                    format!("no other fact stands against {}", request.id),
                );
                return Err(error.with_hint(
                    "name the other fact, or see `heirloom review` and `heirloom history`",
                ));
            }
            let mut ids = vec![this.id()];
            for _ in 0..MOST_ROUNDS {
                others
                    .iter()
                    .try_for_each(|other| self.decide(db, &this, *other, request.decision))?;
                ids.append(&mut others);
                if request.other.is_none() && request.decision != Decision::Same {
                    others = standing_against(db, this.id())?
                        .into_iter()
                        .filter(|id| !ids.contains(id))
                        .collect();
                }
            }
            Ok(Changed {
                ids,
                ..Changed::default()
            })
        })
    }

    fn decide(&self, db: SpaceDb<'_>, this: &Entry, other: Id, decision: Decision) -> Result<()> {
        let Some(other) = Entries::new(db).get(other)? else {
            return Ok(());
        };
        match decision {
            Decision::Both => self.rule(db, this.id(), other.id(), Ruling::BothHold),
            Decision::Same => self.rule(db, this.id(), other.id(), Ruling::LaterRepeats),
            Decision::Keep if other.order() < this.order() => {
                self.rule(db, this.id(), other.id(), Ruling::LaterReplaces)
            }
            Decision::Keep => self
                .forget_in(db, &crate::Selection::ids([other.id()]))
                .map(drop),
        }
    }

    pub(crate) fn rule(&self, db: SpaceDb<'_>, one: Id, other: Id, ruling: Ruling) -> Result<()> {
        let mut entries = Entries::new(db);
        for entry in entries.all(&[one, other])? {
            let (mut entry, partner) = (
                Entry::clone(&entry),
                if entry.id() == one { other } else { one },
            );
            entry.reading.rulings.retain(|(id, _)| *id != partner);
            entry.reading.rulings.push((partner, ruling));
            let is_judged = matches!(ruling, Ruling::JudgedToHold | Ruling::JudgedToReplace);
            self.note(
                &mut entry.item.memory,
                if is_judged {
                    Action::Judged
                } else {
                    Action::Reviewed
                },
            );
            db.update_reading(entry.id(), &entry.reading)?;
            entries.save(entry)?;
        }
        settle(db, &[one, other]).map(drop)
    }

    /// The fact with this id, or the facts of the message with it.
    fn facts_named(&self, db: SpaceDb<'_>, id: &str) -> Result<Vec<Rc<Entry>>> {
        let id = self.find(db, id)?.memory.id;
        Entries::new(db).all(&[db.facts_tied_to(Tie::Source, &[id])?, vec![id]].concat())
    }

    fn superseded(&self, db: SpaceDb<'_>, request: &Supersede) -> Result<Rc<Entry>> {
        limits::text("text", &request.text)?;
        let item = self.find(db, &request.id)?;
        self.read_now(db, &item)?;
        let mut facts = self.facts_named(db, &request.id)?;
        if facts.len() > 1 {
            // Of a message's facts, the new text may tell which is meant.
            let new = interpret(&Memory {
                text: request.text.clone(),
                time: self.now(),
                ..item.memory
            });
            let is_meant = |old: &&Rc<Entry>| rules::compare(&old.statement, &new).retires();
            if let [meant] = facts.iter().filter(is_meant).collect::<Vec<_>>()[..] {
                facts = vec![meant.clone()];
            }
        }
        let named = only_fact(facts, &request.id)?;
        let old = named
            .fact()
            .merged_into
            .map_or(Ok(None), |id| Entries::new(db).get(id))?
            .unwrap_or(named);
        match old.fact().replaced_by {
            Some(by) => Err(Error::new(
                ErrorCode::Conflict,
                format!("{} was already replaced by {by}", request.id),
            )
            .with_hint("supersede that one; `heirloom history` shows the chain")),
            None => Ok(old),
        }
    }

    /// Whoever corrects a message shows that it stated a fact, even if the rules find none in it.
    fn read_now(&self, db: SpaceDb<'_>, item: &Item) -> Result<()> {
        let is_users = item.memory.kind == Kind::Episode && item.memory.role == crate::Role::User;
        if is_users && db.facts_tied_to(Tie::Source, &[item.memory.id])?.is_empty() {
            self.derive(
                db,
                vec![super::extraction::find_or_take_whole(item.clone())],
            )?;
        }
        Ok(())
    }
}

fn only_fact(mut facts: Vec<Rc<Entry>>, id: &str) -> Result<Rc<Entry>> {
    match facts.len() {
        1 => Ok(facts.remove(0)),
        0 => Err(Error::invalid("id", format_args!("names no fact, and no message that states one: {id}")).with_hint(
            "`heirloom facts` lists the facts; `forget` hides any memory, and `remember` stores a new fact",
        )),
        _ => {
            let ids: Vec<String> = facts.iter().map(|fact| fact.id().to_string()).collect();
            Err(Error::new(ErrorCode::Conflict, format!("message {id} states several facts: {}", ids.join(", ")))
                .with_hint(format!("name one of them; `heirloom history {id}` shows them")))
        }
    }
}

fn standing_against(db: SpaceDb<'_>, id: Id) -> Result<Vec<Id>> {
    let fact = db
        .items_with_ids(&[id])?
        .pop()
        .and_then(|item| item.memory.fact)
        .unwrap_or_default();
    Ok(fact
        .merged_into
        .or(fact.replaced_by)
        .into_iter()
        .chain(fact.disputed_with)
        .collect())
}

/// Undoing a fact that nothing stands against brings back what it replaced.
fn opponents(db: SpaceDb<'_>, id: Id, decision: Decision) -> Result<Vec<Id>> {
    let against = standing_against(db, id)?;
    if !against.is_empty() || decision != Decision::Both {
        return Ok(against);
    }
    let replaced = db
        .items_tied_to(Tie::ReplacedBy, &[id])?
        .into_iter()
        .map(|item| item.memory);
    Ok(replaced
        .filter(|old| !old.is_merged())
        .map(|old| old.id)
        .collect())
}
