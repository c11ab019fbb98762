//! Stores the facts that were found in messages, and withdraws those that a better reader does not find.

use std::collections::{HashMap, HashSet};

use heirloom_language::rules::{self, Statement};
use heirloom_language::text;

use super::{Stated, settle};
use crate::space::intake::READING;
use crate::store::{CLOSED, Item, SpaceDb, Tie};
use crate::{Action, Id, Learned, Memory, Origin, Result, Space};

/// More than this from one message is a pasted document, not news.
const FACTS_PER_MESSAGE: usize = 20;
const FACT_CHARACTERS: usize = 1_000;

/// What was found in one message.
pub(super) struct Finding {
    pub source: Item,
    pub origin: Origin,
    pub statements: Vec<Statement>,
    /// These are all its facts, so others that an earlier reader found in it were mistakes.
    pub is_complete: bool,
}

/// What some findings do to the stored facts.
#[derive(Default)]
struct Changes {
    new: Vec<(Memory, Statement)>,
    found_again: Vec<(Statement, Item)>,
    not_found: Vec<Item>,
}

impl Space {
    /// Stores what was found. Whoever found it, it passes the same checks here.
    pub(super) fn derive(&self, db: SpaceDb<'_>, mut findings: Vec<Finding>) -> Result<Learned> {
        findings.retain(|finding| finding.is_complete || !finding.statements.is_empty());
        if findings.is_empty() {
            return Ok(Learned::default());
        }
        let nums: Vec<i64> = findings.iter().map(|finding| finding.source.num).collect();
        let read = db.extractions_of(&nums)?;
        findings.retain(|finding| {
            !read
                .get(&finding.source.num)
                .is_some_and(|by| by.contains_key(CLOSED))
        });

        let sources: Vec<Id> = findings
            .iter()
            .map(|finding| finding.source.memory.id)
            .collect();
        let mut known = HashMap::<Option<Id>, Vec<Item>>::new();
        for item in db.items_tied_to(Tie::Source, &sources)? {
            let source = item.memory.fact.as_ref().and_then(|fact| fact.source());
            known.entry(source).or_default().push(item);
        }
        let mut changes = Changes::default();
        for finding in findings {
            let known = known
                .remove(&Some(finding.source.memory.id))
                .unwrap_or_default();
            self.compare_with_known(db, finding, known, &mut changes)?;
        }

        self.set_withdrawn(db, changes.not_found, true)?;
        let found_again = changes.found_again.iter().map(|(_, item)| item.clone());
        self.set_withdrawn(db, found_again.collect(), false)?;
        self.restate(db, changes.found_again)?;
        let is_promoted = |memory: &Memory| {
            memory
                .fact
                .as_ref()
                .is_some_and(|fact| fact.origin == Origin::Promoted)
        };
        let promoted = changes
            .new
            .iter()
            .filter(|(memory, _)| is_promoted(memory))
            .count() as u64;
        let extracted = changes.new.len() as u64 - promoted;
        Ok(Learned {
            extracted,
            promoted,
            ..self.insert_facts(db, changes.new)?
        })
    }

    fn compare_with_known(
        &self,
        db: SpaceDb<'_>,
        finding: Finding,
        mut known: Vec<Item>,
        changes: &mut Changes,
    ) -> Result<()> {
        let Finding {
            source,
            origin,
            mut statements,
            is_complete,
        } = finding;
        let mut ordinal = known.len();
        let mut texts = HashSet::new();
        statements.retain(|found| is_sound(&found.text) && texts.insert(found.text.clone()));
        statements.truncate(FACTS_PER_MESSAGE);
        if is_complete {
            let is_mistake = |old: &mut Item| {
                is_only_derived(&old.memory) && !texts.contains(old.memory.as_said())
            };
            changes.not_found.extend(known.extract_if(.., is_mistake));
        }
        for statement in statements {
            let same = known
                .iter()
                .find(|old| old.memory.as_said() == statement.text);
            if let Some(old) = same {
                if is_complete {
                    changes.found_again.push((statement, old.clone()));
                }
            } else if !known.iter().any(|old| overlaps(&old.memory, &statement)) {
                let id = free_id(db, source.memory.id, &mut ordinal)?;
                changes.new.push((
                    self.derived(id, &source.memory, &statement, origin),
                    statement,
                ));
            }
        }
        Ok(())
    }

    fn derived(&self, id: Id, source: &Memory, statement: &Statement, origin: Origin) -> Memory {
        let mut memory = Memory {
            tags: source.tags.clone(),
            forgotten_at: source.forgotten_at,
            ..source.derived_fact(id, statement.text.clone(), self.now())
        };
        memory.state(statement, origin, Some(source.id));
        if source.importance != crate::model::USUAL_IMPORTANCE {
            memory.importance = source.importance;
        }
        memory
    }

    /// Hides facts as mistakes, or shows them again. Their messages are not affected.
    fn set_withdrawn(&self, db: SpaceDb<'_>, mut facts: Vec<Item>, withdrawn: bool) -> Result<()> {
        facts.retain(|fact| fact.memory.is_withdrawn() != withdrawn);
        for fact in &mut facts {
            fact.memory.forgotten_at = withdrawn.then(|| self.now());
            self.note(
                &mut fact.memory,
                if withdrawn {
                    Action::Withdrawn
                } else {
                    Action::Reinstated
                },
            );
            db.update_item(fact)?;
        }
        let ids: Vec<Id> = facts.iter().map(|fact| fact.memory.id).collect();
        settle(db, &ids).map(drop)
    }

    /// Files stored facts again, after their times have changed.
    pub(super) fn read_again(&self, db: SpaceDb<'_>, facts: Vec<Item>) -> Result<()> {
        let nums: Vec<i64> = facts.iter().map(|item| item.num).collect();
        crate::graph::unfile(db, &nums)?;
        self.restate(
            db,
            facts
                .into_iter()
                .map(|item| (super::interpret(&item.memory), item))
                .collect(),
        )?;
        db.delete_extractions(&nums)?;
        db.queue_items(READING, &nums)
    }

    /// Files stored facts again, with new statements. The user's rulings stay.
    pub(super) fn restate(
        &self,
        db: SpaceDb<'_>,
        facts: Vec<(Statement, Item)>,
    ) -> Result<Learned> {
        let mut stated = Vec::new();
        for (statement, item) in facts {
            // Filing other facts may have changed it since it was read.
            let Some(mut item) = db.items(&[item.num])?.pop() else {
                continue;
            };
            let analysis = db.analyses(&[item.memory.id])?.remove(&item.memory.id);
            item.memory.describe(&statement);
            db.update_item(&item)?;
            let rulings = analysis
                .map(|(_, analysis)| analysis.rulings)
                .unwrap_or_default();
            stated.push(Stated {
                item,
                statement,
                rulings,
            });
        }
        self.queue_comparison(db, stated.iter().map(|fact| &fact.item))?;
        self.file_facts(db, stated)
    }
}

/// Whether only a reader vouches for a fact. One that the user has pinned, forgotten, restored or ruled on stays.
fn is_only_derived(memory: &Memory) -> bool {
    let is_found = memory
        .fact
        .as_ref()
        .is_some_and(|fact| matches!(fact.origin, Origin::Extracted | Origin::Promoted));
    let is_automatic = |action| {
        matches!(
            action,
            Action::Withdrawn | Action::Reinstated | Action::Judged
        )
    };
    let is_untouched = memory.events.iter().all(|event| is_automatic(event.action));
    is_found
        && is_untouched
        && !memory.pinned
        && (memory.forgotten_at.is_none() || memory.is_withdrawn())
}

/// Whether one of two wordings of a message's sentence holds all the words of the other.
pub(super) fn overlaps(old: &Memory, new: &Statement) -> bool {
    let terms = |text: &str| {
        text::terms(text)
            .into_iter()
            .map(|term| term.text)
            .collect::<HashSet<_>>()
    };
    let (old_terms, new_terms) = (terms(old.as_said()), terms(&new.text));
    let is_nested = old_terms.is_subset(&new_terms) || new_terms.is_subset(&old_terms);
    is_nested && !old_terms.is_empty() && !old.is_withdrawn()
}

pub(super) fn is_sound(text: &str) -> bool {
    let is_question = text.trim_end().ends_with(['?', '？']);
    !is_question
        && !text.trim().is_empty()
        && !text.contains('\0')
        && text.chars().count() <= FACT_CHARACTERS
        && !rules::is_small_talk(text)
}

/// Never from the text, since an id outlives erasure. A merged space may have brought one that is taken.
fn free_id(db: SpaceDb<'_>, source: Id, ordinal: &mut usize) -> Result<Id> {
    loop {
        let id = Id::derive(&["fact", &source.to_string(), &ordinal.to_string()]);
        *ordinal += 1;
        if db.items_with_ids(&[id])?.is_empty() && db.erased_ids(&[id])?.is_empty() {
            return Ok(id);
        }
    }
}
