//! A caller's own way of finding facts, and the job that runs it.

use heirloom_language::rules::{self, Relation, Statement, Utterance};
use heirloom_language::text::{mask_secrets, wrapper};

use super::extraction::Finding;
use crate::engine::{Batch, Step};
use crate::store::{Item, Queue, Reader, SpaceDb};
use crate::{Category, ErrorCode, Memory, Origin, Result, Space, Worked};

pub(crate) const PROPOSALS: Queue = Queue {
    kind: "propose",
    model: 0,
};
/// An extractor may take seconds for each, and a lease lasts a minute.
const MESSAGES_PER_BATCH: usize = 8;
const USUAL_CONFIDENCE: f32 = 0.8;
const PART_BYTES: usize = 200;

/// Finds facts that the language rules miss. Set one in [`Options`](crate::Options).
///
/// It is shown each message of the user's once, with secrets masked, in a job and outside any transaction.
pub trait Extractor: Send + Sync {
    /// Names it. Under a new name it is shown every message again.
    fn id(&self) -> &str;

    /// The facts that a message states.
    ///
    /// After an error the message is tried again later. [`ErrorCode::ModelUnavailable`] also puts off the others.
    fn extract(&self, message: &Memory) -> Result<Vec<Proposal>>;
}

/// A fact that an [`Extractor`] found. What is not set is left to the language rules.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Proposal {
    /// One short statement, in which "I" is the speaker.
    pub text: String,
    /// What sort of thing it says.
    pub category: Option<Category>,
    /// From 0 to 1.
    pub confidence: Option<f32>,
    /// From 0 to 1.
    pub importance: Option<f32>,
    /// Its subject, predicate and object.
    pub triple: Option<[String; 3]>,
}

impl Proposal {
    /// A fact with nothing but its text.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    fn into_statement(self, source: &Memory) -> Statement {
        let clean = |text: &str| mask_secrets(wrapper::strip_uncaptured(text).trim()).into_owned();
        let share = |value: Option<f32>| value.filter(|value| (0.0..=1.0).contains(value));
        let mut statement = rules::interpret(&Utterance {
            text: &clean(&self.text),
            ..source.utterance()
        });
        statement.confidence = statement
            .confidence
            .min(share(self.confidence).unwrap_or(USUAL_CONFIDENCE));
        statement.importance = share(self.importance).unwrap_or(statement.importance);
        statement.category = self.category.unwrap_or(statement.category);
        statement.enduring |= matches!(
            self.category,
            Some(Category::Instruction | Category::Health | Category::Identity)
        );
        let is_name = |part: &String| {
            (1..=PART_BYTES).contains(&part.len()) && !part.contains(char::is_control)
        };
        let triple = self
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
}

/// Its name stays apart from those of the built-in readers.
fn name_of(extractor: &dyn Extractor) -> String {
    format!("extractor {}", extractor.id())
}

fn reader(name: &str) -> Reader<'_> {
    Reader {
        name,
        version: 1,
        queue: PROPOSALS,
        reads_facts: false,
    }
}

impl Space {
    pub(super) fn queue_proposals(&self, db: SpaceDb<'_>) -> Result<()> {
        self.options()
            .extractor
            .as_deref()
            .map_or(Ok(()), |extractor| {
                db.queue_unread(reader(&name_of(extractor)))
            })
    }

    pub(crate) fn propose_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        let Some(extractor) = self.options().extractor.as_deref() else {
            return Ok(Step::Stop);
        };
        let name = name_of(extractor);
        if self.read(|db| db.has_unread(reader(&name)))? {
            self.store().write_within(batch.patience, |db| {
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
                        statements,
                    }));
                }
                Err(error) => {
                    let cause = mask_secrets(&error.to_string()).into_owned();
                    db.fail_jobs(PROPOSALS, &[num], &cause, self.now())?;
                    worked.fail(
                        1,
                        format!("only the language rules have read some messages so far: {cause}"),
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
            reader(name).version,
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
        .extract(message)?
        .into_iter()
        .map(|proposal| proposal.into_statement(message))
        .collect())
}
