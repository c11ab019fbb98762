//! The job that runs an extractor: the LLM, or a caller's own way of finding facts.

use heirloom_language::reader;
use heirloom_language::rules::{self, Relation, Statement, Utterance};
use heirloom_language::text::{mask_secrets, wrapper};

use super::entry::Entries;
use super::extraction::{Finding, overlaps};
use crate::model::Ruling;
use crate::space::Earlier;
use crate::space::intake::{PROPOSALS, finder, name_of};
use crate::space::{Batch, Step};
use crate::store::{Item, SpaceDb, Tie};
use crate::{
    Category, ErrorCode, Extractor, Id, Learned, Memory, Origin, Proposal, Result, Space, Worked,
};

const USUAL_CONFIDENCE: f32 = 0.8;
const PART_BYTES: usize = 200;

/// A proposal as a statement, and the earlier facts that it changes or ends.
type Proposed = (Statement, Vec<Id>);

impl Space {
    /// Shows the extractor one message, with what `look_back` finds before it.
    pub(crate) fn propose_next(
        &self,
        batch: Batch,
        worked: &mut Worked,
        look_back: impl Fn(&Item) -> Result<Earlier>,
    ) -> Result<Step> {
        let Some(extractor) = self.options().extractor.as_deref() else {
            return Ok(Step::Stop);
        };
        let name = name_of(extractor);
        if self.read(|db| db.has_unread(finder(&name)))? {
            self.store().write_within(batch.lock_timeout, |db| {
                self.queue_proposals(db.locked_space(self.name())?)
            })?;
        }
        let Some(num) = self.claim(PROPOSALS, Batch { jobs: 1, ..batch })?.pop() else {
            return Ok(Step::Stop);
        };
        let (space_id, message) = self.read(|db| Ok((db.id, db.items(&[num])?.pop())))?;
        let proposed = match &message {
            Some(message) if message.memory.forgotten_at.is_none() => {
                let shown = Item {
                    num,
                    memory: message.memory.clone().without_hidden(),
                };
                propose(extractor, &shown.memory, &look_back(&shown)?)
            }
            _ => Ok(Vec::new()),
        };
        let is_down = proposed
            .as_ref()
            .is_err_and(|error| error.code == ErrorCode::ModelUnavailable);
        self.change(|db| {
            // The space may have been erased and recreated in the meantime, so that these numbers refer to other
            // messages.
            if db.id != space_id {
                return Ok(());
            }
            // An erasure may have taken words out of the message. Its job stays, so that it is read as it is now.
            let text = |item: Option<&Item>| item.map(|item| item.memory.text.clone());
            if text(db.items(&[num])?.first()) != text(message.as_ref()) {
                return Ok(());
            }
            match proposed {
                Ok(proposed) => self.save_proposals(db, &name, num, proposed, worked),
                Err(error) => {
                    let cause = mask_secrets(&error.to_string()).into_owned();
                    worked.fail(
                        1,
                        format!("only the built-in reader has read some messages so far: {cause}"),
                    );
                    db.fail_jobs(PROPOSALS, &[num], &cause, self.now())
                }
            }
        })?;
        Ok(if is_down { Step::Stop } else { Step::Again })
    }

    fn save_proposals(
        &self,
        db: SpaceDb<'_>,
        name: &str,
        num: i64,
        proposed: Vec<Proposed>,
        worked: &mut Worked,
    ) -> Result<()> {
        let Some(source) = db.items(&db.finish_jobs(PROPOSALS, &[num])?)?.pop() else {
            return Ok(());
        };
        db.mark_read(&[num], name, finder(name).version)?;
        worked.done += 1;
        let source_id = source.memory.id;
        let finding = Finding {
            source,
            origin: Origin::Proposed,
            is_complete: false,
            statements: proposed.iter().map(|(found, _)| found.clone()).collect(),
        };
        worked.facts += self.derive(db, vec![finding])?;
        for (statement, replaced) in &proposed {
            for &earlier in replaced {
                worked.facts += self.replace_as_proposed(db, earlier, source_id, statement)?;
            }
        }
        Ok(())
    }

    /// Replaces `earlier` with the fact that has this statement, unless the user has ruled on the pair.
    fn replace_as_proposed(
        &self,
        db: SpaceDb<'_>,
        earlier: Id,
        source: Id,
        statement: &Statement,
    ) -> Result<Learned> {
        let mut entries = Entries::new(db);
        let mut facts = entries.all(&db.facts_tied_to(Tie::Source, &[source])?)?;
        facts.retain(|fact| fact.memory().forgotten_at.is_none());
        // The built-in reader may have found the statement first, in more or fewer words.
        let same = facts
            .iter()
            .find(|fact| fact.memory().as_said() == statement.text);
        let later = same.or_else(|| facts.iter().find(|fact| overlaps(fact.memory(), statement)));
        let (Some(later), Some(earlier)) = (later, entries.get(earlier)?) else {
            return Ok(Learned::default());
        };
        let mut rulings = later.analysis.rulings.iter();
        let is_ruled = rulings.any(|(id, ruling)| *id == earlier.id() && !ruling.is_learned());
        let is_replaced = earlier.fact().replaced_by.is_some();
        if is_ruled || is_replaced || earlier.memory().pinned || later.order() < earlier.order() {
            return Ok(Learned::default());
        }
        self.rule(db, earlier.id(), later.id(), Ruling::JudgedToReplace)?;
        Ok(Learned {
            replaced: 1,
            ..Learned::default()
        })
    }
}

fn propose(
    extractor: &dyn Extractor,
    message: &Memory,
    earlier: &Earlier,
) -> Result<Vec<Proposed>> {
    // Even "yes" states a fact if it answers a question.
    let previous = earlier.turns.last();
    let is_answer = previous.is_some_and(|turn| turn.text.contains(['?', '？', '؟']));
    if rules::is_small_talk(&message.text) && !is_answer {
        return Ok(Vec::new());
    }
    let proposals = extractor.extract_in_context(message, earlier)?.into_iter();
    let proposed = proposals.map(|mut proposal| {
        let mut replaced = std::mem::take(&mut proposal.replaces);
        replaced.retain(|id| earlier.facts.iter().any(|fact| fact.id == *id));
        (to_statement(proposal, message), replaced)
    });
    Ok(proposed.collect())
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
