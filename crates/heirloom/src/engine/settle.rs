//! Settling a doubt between two facts, and undoing a replacement or a merge.

use std::collections::HashSet;
use std::rc::Rc;

use heirloom_language::rules::Verdict;
use serde::{Deserialize, Serialize};

use super::forget::Hiding;
use crate::facts::{self, Entries, Entry, only_fact};
use crate::model::Ruling;
use crate::selection::SpaceGroup;
use crate::store::{SpaceDb, Tie};
use crate::{Changed, Error, ErrorCode, Id, Result, Selection, Space};

/// Undoing one replacement can bring on the next. This many are undone in one call.
const MOST_ROUNDS: usize = 100;

/// The user's decision about a fact. It goes before the rules, and a later decision goes before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decision {
    /// This one holds. The other is replaced or, if it was said later, forgotten.
    Keep,
    /// Both hold. This undoes a replacement or a merge.
    Both,
    /// They say the same, and the later is merged into the earlier.
    Same,
    /// Takes back a decision about two facts, so that the pair is up for review again. It needs `other`.
    Reopen,
}

impl Space {
    /// Settles a doubt, or overturns a replacement or a merge.
    pub fn settle(&self, request: &Settle) -> Result<Changed> {
        let mut changed = self.settle_in_store(request)?;
        if request.decision == Decision::Keep {
            let mut rejected = self.read(|db| db.items_with_ids(&changed.ids))?;
            rejected.retain(|item| item.memory.forgotten_at.is_some());
            if !rejected.is_empty() {
                let rejected = Selection::ids(rejected.iter().map(|item| item.memory.id));
                changed
                    .warnings
                    .extend(self.announce_removal(&rejected, crate::Removal::Forget)?);
            }
        }
        let warnings = self.announce_correction(&changed.ids);
        changed.warnings.extend(warnings);
        Ok(changed)
    }

    fn settle_in_store(&self, request: &Settle) -> Result<Changed> {
        if request.decision == Decision::Reopen && request.other.is_none() {
            return Err(Error::invalid("other", "is missing")
                .with_hint("name both facts of the pair to reopen"));
        }
        self.with_linked_spaces(false, |group| {
            let db = group.own();
            let this = only_fact(self.facts_named(db, &request.id)?, &request.id)?;
            let mut others = match &request.other {
                Some(other) => vec![only_fact(self.facts_named(db, other)?, other)?.id()],
                None => opponents(db, this.id(), request.decision)?,
            };
            let is_undo = request.other.is_none() && request.decision != Decision::Same;
            if is_undo && facts::reopen(db, this.fact().merged_into.unwrap_or(this.id()))? {
                others = standing_against(db, this.id())?;
            } else if others.is_empty()
                && request.decision == Decision::Keep
                && let Some(linked) = only_linked(&this)
            {
                others.push(linked);
            } else if others.is_empty() || others == [this.id()] {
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
                if is_undo && request.decision == Decision::Keep {
                    others = with_further_disputants(db, &this, others)?;
                }
                self.decide(group, &this, &others, request.decision)?;
                ids.append(&mut others);
                if is_undo {
                    others = standing_against(db, this.id())?;
                    others.retain(|id| !ids.contains(id));
                }
                if others.is_empty() {
                    break;
                }
            }
            Ok(Changed {
                ids,
                ..Changed::default()
            })
        })
    }

    fn decide(
        &self,
        group: &SpaceGroup<'_>,
        this: &Entry,
        others: &[Id],
        decision: Decision,
    ) -> Result<()> {
        let db = group.own();
        let others = Entries::new(db).all(others)?;
        let ids = |entries: &[Rc<Entry>]| Vec::from_iter(entries.iter().map(|entry| entry.id()));
        let (earlier, later) =
            others.split_at(others.partition_point(|other| other.order() < this.order()));
        match decision {
            Decision::Both => self.rule_on_all(db, this.id(), &ids(&others), Ruling::BothHold),
            Decision::Same => self.rule_on_all(db, this.id(), &ids(&others), Ruling::LaterRepeats),
            Decision::Reopen => others
                .iter()
                .try_for_each(|other| self.reopen_pair(db, this.id(), other.id())),
            Decision::Keep => {
                if !later.is_empty() {
                    self.hide(group, &Selection::ids(ids(later)), &[], Hiding::Rejected)?;
                }
                self.rule_on_all(db, this.id(), &ids(earlier), Ruling::LaterReplaces)
            }
        }
    }
}

/// Adds the facts that may contradict `this` too, but are in dispute only with nearer ones.
fn with_further_disputants(db: SpaceDb<'_>, this: &Entry, mut found: Vec<Id>) -> Result<Vec<Id>> {
    let mut entries = Entries::new(db);
    let mut seen: HashSet<Id> = found.iter().copied().chain([this.id()]).collect();
    let mut waiting = entries.all(&found)?;
    while let Some(entry) = waiting.pop() {
        for other in entries.all(&entry.fact().disputed_with)? {
            if seen.insert(other.id())
                && matches!(entries.verdict_between(this, &other)?, Verdict::Unsure(_))
            {
                found.push(other.id());
                waiting.push(other);
            }
        }
    }
    Ok(found)
}

/// The one fact that may change this one, though too doubtfully for the pair to be put up for review.
fn only_linked(fact: &Entry) -> Option<Id> {
    let mut linked = fact
        .analysis
        .rulings
        .iter()
        .filter(|(_, ruling)| *ruling == Ruling::Linked);
    match (linked.next(), linked.next()) {
        (Some((id, _)), None) => Some(*id),
        _ => None,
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
