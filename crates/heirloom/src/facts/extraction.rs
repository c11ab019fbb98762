//! The job that finds facts in the user's messages.

use std::collections::{HashMap, HashSet};

use heirloom_language::rules::{self, Statement};

use super::promotion::promotion;
use super::{Stated, interpret};
use crate::space::intake::RULES;
use crate::space::{Batch, Step};
use crate::store::{CLOSED, Item, SpaceDb, Tie};
use crate::{Id, Kind, Learned, Memory, Origin, Result, Space, Worked};

/// More than this from one message is a pasted document, not news.
const FACTS_PER_MESSAGE: usize = 32;
const FACT_CHARACTERS: usize = 1_000;

/// What was found in one message.
pub(super) struct Finding {
    pub source: Item,
    pub origin: Origin,
    pub statements: Vec<Statement>,
}

impl Space {
    pub(crate) fn extract_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        let now = self.now();
        if !self.read(|db| Ok(db.has_due_jobs(RULES.queue, now)? || db.has_unread(RULES)?))? {
            return Ok(Step::Stop);
        }
        // The rules are quick, so one transaction takes the jobs and does them, and a crash leaves no lease.
        let (done, learned) = self.store().write_within(batch.lock_timeout, |db| {
            self.extract(db.locked_space(self.name())?, batch.jobs)
        })?;
        worked.done += done as u64;
        worked.facts += learned;
        Ok(if done < batch.jobs {
            Step::Stop
        } else {
            Step::Again
        })
    }

    /// Does up to `limit` jobs, and says how many and to what effect.
    pub(crate) fn extract(&self, db: SpaceDb<'_>, limit: usize) -> Result<(usize, Learned)> {
        db.queue_unread(RULES)?;
        let nums = db.finish_jobs(
            RULES.queue,
            &db.next_to_read(RULES.queue, self.now(), limit)?,
        )?;
        let (facts, messages): (Vec<_>, Vec<_>) = db
            .items(&nums)?
            .into_iter()
            .partition(|item| item.memory.kind == Kind::Fact);
        db.mark_read(&nums, RULES.name, RULES.version)?;
        let told = facts.into_iter().filter(|item| {
            item.memory
                .fact
                .as_ref()
                .is_none_or(|fact| fact.source().is_none())
        });
        self.restate(
            db,
            told.map(|item| (interpret(&item.memory), item)).collect(),
        )?;
        Ok((
            nums.len(),
            self.derive(db, messages.into_iter().map(find).collect())?,
        ))
    }

    /// Stores what was found. Whoever found it, it passes the same checks here.
    pub(super) fn derive(&self, db: SpaceDb<'_>, mut findings: Vec<Finding>) -> Result<Learned> {
        findings.retain(|finding| !finding.statements.is_empty());
        if findings.is_empty() {
            return Ok(Learned::default());
        }
        let read = db.extractions_of(
            &findings
                .iter()
                .map(|finding| finding.source.num)
                .collect::<Vec<_>>(),
        )?;
        findings.retain(|finding| {
            !read
                .get(&finding.source.num)
                .is_some_and(|by| by.contains_key(CLOSED))
        });
        let mut known = HashMap::<Option<Id>, Vec<Item>>::new();
        for item in db.items_tied_to(
            Tie::Source,
            &findings
                .iter()
                .map(|found| found.source.memory.id)
                .collect::<Vec<_>>(),
        )? {
            known
                .entry(item.memory.fact.as_ref().and_then(|fact| fact.source()))
                .or_default()
                .push(item);
        }
        let (mut fresh, mut again) = (Vec::new(), Vec::new());
        for Finding {
            source,
            origin,
            statements,
        } in findings
        {
            let known = known.remove(&Some(source.memory.id)).unwrap_or_default();
            let (mut texts, mut ordinal) = (HashSet::new(), known.len());
            let sound = statements
                .into_iter()
                .filter(|found| is_sound(&found.text) && texts.insert(found.text.clone()));
            for statement in sound.take(FACTS_PER_MESSAGE) {
                let overlaps = |old: &&Item| {
                    old.memory.as_said().contains(&statement.text)
                        || statement.text.contains(old.memory.as_said())
                };
                match known.iter().find(overlaps) {
                    Some(old)
                        if origin == Origin::Extracted
                            && old.memory.as_said() == statement.text =>
                    {
                        again.push((statement, old.clone()))
                    }
                    Some(_) => {}
                    None => {
                        let id = free_id(db, source.memory.id, &mut ordinal)?;
                        fresh.push((
                            self.derived(id, &source.memory, &statement, origin),
                            statement,
                        ));
                    }
                }
            }
        }
        self.restate(db, again)?;
        let is_promoted = |memory: &Memory| {
            memory
                .fact
                .as_ref()
                .is_some_and(|fact| fact.origin == Origin::Promoted)
        };
        let promoted = fresh
            .iter()
            .filter(|(memory, _)| is_promoted(memory))
            .count() as u64;
        Ok(Learned {
            extracted: fresh.len() as u64 - promoted,
            promoted,
            ..self.insert_facts(db, fresh)?
        })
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

    /// Gives stored facts the analysis of today's rules. The user's rulings stay.
    fn restate(&self, db: SpaceDb<'_>, facts: Vec<(Statement, Item)>) -> Result<()> {
        let mut stated = Vec::new();
        for (statement, item) in facts {
            // Filing other facts may have changed it since it was read.
            let Some(mut item) = db.items(&[item.num])?.pop() else {
                continue;
            };
            let analysis = db.analyses(&[item.memory.id])?.remove(&item.memory.id);
            item.memory.describe(&statement);
            db.update_item(&item)?;
            stated.push(Stated {
                item,
                statement,
                rulings: analysis
                    .map(|(_, analysis)| analysis.rulings)
                    .unwrap_or_default(),
            });
        }
        self.file_facts(db, stated).map(drop)
    }
}

fn find(source: Item) -> Finding {
    match rules::extract(&source.memory.utterance()) {
        statements if statements.is_empty() => promotion(source),
        statements => Finding {
            source,
            origin: Origin::Extracted,
            statements,
        },
    }
}

pub(super) fn find_or_take_whole(source: Item) -> Finding {
    let mut finding = find(source);
    if finding.statements.is_empty() {
        finding.statements.push(interpret(&finding.source.memory));
    }
    finding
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
