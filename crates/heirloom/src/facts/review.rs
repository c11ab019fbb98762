//! Replacing a fact outright, listing doubts, and recording the user's rulings.

use std::collections::HashSet;
use std::rc::Rc;

use heirloom_language::rules;
use serde::{Deserialize, Serialize};

use super::entry::{Entries, Entry};
use super::remember::outcome_of;
use super::{interpret, settle};
use crate::model::{MOVED_TAG, PROPOSAL_TAG, Ruling};
use crate::space::intake;
use crate::store::{Item, SpaceDb, Tie};
use crate::{
    Action, Error, ErrorCode, Id, Kind, Memory, Remember, Remembered, Result, Space, Time, limits,
};

/// A request to replace a fact, whatever the rules would say.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Supersede {
    /// The id of the fact, or of the message that states it.
    pub id: String,
    /// What holds instead.
    pub text: String,
    /// Since when. Without it, now.
    pub at: Option<Time>,
    /// An agent worded the text, so it is not to be presented as the user's own rule.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_agent: bool,
}

impl Supersede {
    /// A request that takes effect now.
    pub fn new(id: impl ToString, text: impl Into<String>) -> Self {
        Self {
            id: id.to_string(),
            text: text.into(),
            at: None,
            by_agent: false,
        }
    }
}

/// A request for the pairs of facts that may contradict each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Review {
    /// The most to return.
    #[cfg_attr(feature = "openapi", schema(minimum = 1, maximum = 1000))]
    pub limit: usize,
}

impl Default for Review {
    fn default() -> Self {
        Self { limit: 50 }
    }
}

/// The answer to [`Review`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Doubts {
    /// The last said first.
    pub pairs: Vec<Doubt>,
    /// There are more than these.
    pub more: bool,
}

/// Two facts that may contradict each other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Doubt {
    /// The one that was said first.
    pub earlier: Memory,
    /// The other.
    pub later: Memory,
    /// Why neither replaced the other.
    pub reason: String,
}

impl Space {
    /// Replaces a fact outright. The new one keeps its speaker, agent, tags, importance and pin.
    pub fn supersede(&self, request: &Supersede) -> Result<Remembered> {
        let mut told = self.supersede_in_store(request)?;
        let warnings = self.announce_correction(&told.replaced);
        told.warnings.extend(warnings);
        Ok(told)
    }

    fn supersede_in_store(&self, request: &Supersede) -> Result<Remembered> {
        self.change(|db| {
            let old = self.superseded(db, request)?;

            let mut was = old.memory().clone();
            if request.at.is_none() && was.time.unix_micros() > self.now().unix_micros() {
                let source = db.items_with_ids(old.fact().source().as_slice())?;
                self.date_as_recorded(db, source.into_iter().chain([old.item.clone()]).collect())?;
                was.time = self.now();
            }
            let at = request.at.unwrap_or(self.now());
            // The new fact does not come from the old one's message.
            for key in [MOVED_TAG, PROPOSAL_TAG] {
                was.metadata.remove(key);
                was.tags.retain(|tag| tag != key);
            }
            if at.unix_micros() < was.time.unix_micros() {
                return Err(Error::invalid(
                    "at",
                    format_args!("is before the fact was said, at {}", was.time),
                ));
            }
            let mut tags = was.tags;
            tags.retain(|tag| tag != crate::AGENT_WORDED_TAG);
            if request.by_agent {
                tags.push(crate::AGENT_WORDED_TAG.to_owned());
            }
            let told = Remember {
                at: Some(at),
                pin: was.pinned,
                importance: Some(was.importance),
                speaker: was.speaker,
                agent: was.agent,
                tags,
                metadata: was.metadata,
                ..Remember::new(&request.text)
            };
            let id = self.tell(db, self.told(&told)?, &told)?;
            self.rule(db, old.id(), id, Ruling::LaterReplaces)?;
            outcome_of(db, id)
        })
    }

    /// Moves stored items from a time in the future to the time at which they were recorded.
    pub(crate) fn date_as_recorded(&self, db: SpaceDb<'_>, mut items: Vec<Item>) -> Result<()> {
        for item in &mut items {
            intake::date_as_recorded(&mut item.memory, self.now());
            db.update_time(item)?;
        }
        items.retain(|item| item.memory.kind == Kind::Fact);
        self.read_again(db, items)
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

    pub(crate) fn rule(&self, db: SpaceDb<'_>, one: Id, other: Id, ruling: Ruling) -> Result<()> {
        self.rule_on_all(db, one, &[other], ruling)
    }

    /// Makes one ruling between a fact and each of some others.
    pub(crate) fn rule_on_all(
        &self,
        db: SpaceDb<'_>,
        one: Id,
        others: &[Id],
        ruling: Ruling,
    ) -> Result<()> {
        if others.is_empty() {
            return Ok(());
        }
        let mut entries = Entries::new(db);
        for entry in entries.all(others)? {
            self.save_rulings(&mut entries, &entry, &[one], ruling)?;
        }
        if let Some(entry) = entries.get(one)? {
            self.save_rulings(&mut entries, &entry, others, ruling)?;
        }
        settle(db, &[&[one], others].concat()).map(drop)
    }

    /// Records one side of the rulings between a fact and its partners, in place of any earlier ones.
    fn save_rulings(
        &self,
        entries: &mut Entries<'_>,
        entry: &Entry,
        partners: &[Id],
        ruling: Ruling,
    ) -> Result<()> {
        let mut entry = entry.clone();
        let overruled: HashSet<&Id> = partners.iter().collect();
        let rulings = &mut entry.analysis.rulings;
        rulings.retain(|(id, _)| !overruled.contains(id));
        rulings.extend(partners.iter().map(|id| (*id, ruling)));
        let action = match ruling {
            Ruling::JudgedToHold | Ruling::JudgedToReplace => Action::Judged,
            _ => Action::Reviewed,
        };
        self.note(&mut entry.item.memory, action);
        entries.db.update_analysis(entry.id(), &entry.analysis)?;
        entries.save(entry)
    }

    /// Drops the user's ruling on a pair, and leaves the pair in dispute.
    pub(crate) fn reopen_pair(&self, db: SpaceDb<'_>, one: Id, other: Id) -> Result<()> {
        for entry in Entries::new(db).all(&[one, other])? {
            let mut analysis = entry.analysis.clone();
            analysis
                .rulings
                .retain(|(id, _)| *id != one && *id != other);
            db.update_analysis(entry.id(), &analysis)?;
        }
        settle(db, &[one, other])?;
        // If the doubt was the learned judge's, the user's ruling took its place.
        let entry = Entries::new(db).get(one)?;
        if entry.is_some_and(|entry| !entry.fact().disputed_with.contains(&other)) {
            self.rule(db, one, other, Ruling::MayReplace)?;
        }
        Ok(())
    }

    /// The fact with this id, or the facts of the message with it.
    pub(crate) fn facts_named(&self, db: SpaceDb<'_>, id: &str) -> Result<Vec<Rc<Entry>>> {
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
            self.derive(db, vec![super::reading::read_or_take_whole(item.clone())])?;
        }
        Ok(())
    }
}

pub(crate) fn only_fact(mut facts: Vec<Rc<Entry>>, id: &str) -> Result<Rc<Entry>> {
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
