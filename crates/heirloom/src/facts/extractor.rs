//! The job that runs a caller's own way of finding facts.

use heirloom_language::reader;
use heirloom_language::rules::{self, Relation, Statement, Utterance};
use heirloom_language::text::{mask_secrets, wrapper};

use super::extraction::Finding;
use crate::space::intake::{PROPOSALS, finder, name_of};
use crate::space::{Batch, Step};
use crate::store::{Item, SpaceDb};
use crate::{Category, ErrorCode, Extractor, Memory, Origin, Proposal, Result, Space, Worked};

/// An extractor may take seconds for each, and a lease lasts a minute.
const MESSAGES_PER_BATCH: usize = 8;
const USUAL_CONFIDENCE: f32 = 0.8;
const PART_BYTES: usize = 200;

impl Space {
    pub(crate) fn propose_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        let Some(extractor) = self.options().extractor.as_deref() else {
            return Ok(Step::Stop);
        };
        let name = name_of(extractor);
        if self.read(|db| db.has_unread(finder(&name)))? {
            self.store().write_within(batch.lock_timeout, |db| {
                self.queue_proposals(db.locked_space(self.name())?)
            })?;
        }
        let claimed = self.claim(
            PROPOSALS,
            Batch {
                jobs: batch.jobs.min(MESSAGES_PER_BATCH),
                ..batch
            },
        )?;
        if claimed.is_empty() {
            return Ok(Step::Stop);
        }
        let (space_id, messages) = self.read(|db| Ok((db.id, db.items(&claimed)?)))?;
        let (mut outage, mut results) = (None, Vec::new());
        for Item { num, memory } in &messages {
            let result = outage
                .clone()
                .map_or_else(|| propose(extractor, memory), Err);
            outage = result
                .as_ref()
                .err()
                .filter(|error| error.code == ErrorCode::ModelUnavailable)
                .cloned();
            results.push((*num, result));
        }
        // Meanwhile the space may have been erased and made again, with other messages under these numbers.
        self.change(|db| {
            if db.id == space_id {
                self.save_proposals(db, &name, results, worked)
            } else {
                Ok(())
            }
        })?;
        Ok(if outage.is_some() {
            Step::Stop
        } else {
            Step::Again
        })
    }

    fn save_proposals(
        &self,
        db: SpaceDb<'_>,
        name: &str,
        results: Vec<(i64, Result<Vec<Statement>>)>,
        worked: &mut Worked,
    ) -> Result<()> {
        let mut findings = Vec::new();
        for (num, result) in results {
            match result {
                // The message is read again, since it may have been forgotten or erased meanwhile.
                Ok(statements) => {
                    let source = db.items(&db.finish_jobs(PROPOSALS, &[num])?)?.pop();
                    findings.extend(source.map(|source| Finding {
                        source,
                        origin: Origin::Proposed,
                        is_complete: false,
                        statements,
                    }));
                }
                Err(error) => {
                    let cause = mask_secrets(&error.to_string()).into_owned();
                    db.fail_jobs(PROPOSALS, &[num], &cause, self.now())?;
                    worked.fail(
                        1,
                        format!("only the built-in reader has read some messages so far: {cause}"),
                    );
                }
            }
        }
        db.mark_read(
            &findings
                .iter()
                .map(|finding| finding.source.num)
                .collect::<Vec<_>>(),
            name,
            finder(name).version,
        )?;
        worked.done += findings.len() as u64;
        worked.facts += self.derive(db, findings)?;
        Ok(())
    }
}

fn propose(extractor: &dyn Extractor, message: &Memory) -> Result<Vec<Statement>> {
    if message.forgotten_at.is_some() || rules::is_small_talk(&message.text) {
        return Ok(Vec::new());
    }
    Ok(extractor
        .extract(&message.clone().without_hidden())?
        .into_iter()
        .map(|proposal| to_statement(proposal, message))
        .collect())
}

fn to_statement(proposal: Proposal, source: &Memory) -> Statement {
    let clean = |text: &str| mask_secrets(wrapper::strip_uncaptured(text).trim()).into_owned();
    let share = |value: Option<f32>| value.filter(|value| (0.0..=1.0).contains(value));
    let mut statement = reader::interpret(&Utterance {
        text: &clean(&proposal.text),
        ..source.utterance()
    });
    statement.confidence = statement
        .confidence
        .min(share(proposal.confidence).unwrap_or(USUAL_CONFIDENCE));
    statement.importance = share(proposal.importance).unwrap_or(statement.importance);
    statement.category = proposal.category.unwrap_or(statement.category);
    statement.enduring |= matches!(
        proposal.category,
        Some(Category::Instruction | Category::Health | Category::Identity)
    );
    let is_name =
        |part: &String| (1..=PART_BYTES).contains(&part.len()) && !part.contains(char::is_control);
    let triple = proposal
        .triple
        .map(|parts| parts.map(|part| clean(&part)))
        .filter(|parts| parts.iter().all(is_name));
    if let Some(triple) = triple {
        [statement.subject, statement.predicate, statement.object] = triple.clone().map(Some);
        let [subject, predicate, object] = triple;
        if statement.relations.is_empty() {
            statement.relations.push(Relation {
                subject,
                predicate,
                object,
                single_valued: false,
            });
        }
    }
    statement
}
