//! Jobs that ask the LLM about one stored fact each.

use super::judge::Judge;
use super::translate::Translate;
use crate::space::{Batch, Step};
use crate::store::{Item, Queue, SpaceDb};
use crate::{Chat, ErrorCode, Result, Space, Worked};

/// One kind of question about a fact.
pub(super) trait Task {
    const QUEUE: Queue;
    /// Describes to the user what was left undone if the model fails.
    const FAILURE_WARNING: &'static str;
    /// Whether only facts in dispute get a job.
    const ONLY_DISPUTED: bool;
    type Question;
    type Answer;

    /// The mark that is recorded on each processed fact.
    fn mark(&self) -> String;

    /// `None` if there is nothing to ask about this fact.
    fn question(&self, db: SpaceDb<'_>, fact: &Item) -> Result<Option<Self::Question>>;

    /// Runs outside any transaction.
    fn ask(&self, chat: &dyn Chat, question: &Self::Question) -> Result<Self::Answer>;

    /// Applies the answer. `fact` is freshly loaded, and may have changed since the question was asked.
    fn apply(&self, space: &Space, db: SpaceDb<'_>, fact: Item, answer: Self::Answer)
    -> Result<()>;
}

impl Space {
    pub(crate) fn judge_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        self.do_task(&Judge, batch, worked)
    }

    pub(crate) fn translate_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        let language = self.options().fact_language.as_deref();
        language.map_or(Ok(Step::Stop), |language| {
            self.do_task(&Translate(language), batch, worked)
        })
    }

    /// Deletes the LLM's jobs when none is configured. They are queued again once one is.
    pub(crate) fn drop_unserved_llm_jobs(&self, db: SpaceDb<'_>) -> Result<()> {
        let options = self.options();
        if options.extractor.is_none() {
            db.drop_unread(crate::space::intake::PROPOSALS)?;
        }
        if options.chat.is_none() {
            db.drop_unread(Judge::QUEUE)?;
        }
        if options.chat.is_none() || options.fact_language.is_none() {
            db.drop_unread(Translate::QUEUE)?;
        }
        Ok(())
    }

    /// Does one job, since an answer can take as long as a lease lasts.
    fn do_task<T: Task>(&self, task: &T, batch: Batch, worked: &mut Worked) -> Result<Step> {
        let Some(chat) = self.options().chat.as_deref() else {
            return Ok(Step::Stop);
        };
        let Some(num) = self.claim(T::QUEUE, Batch { jobs: 1, ..batch })?.pop() else {
            return self.queue_task(task);
        };
        let (space_id, question) = self.read(|db| {
            let fact = db
                .items(&[num])?
                .pop()
                .filter(|fact| fact.memory.forgotten_at.is_none());
            match fact {
                Some(fact) => Ok((db.id, task.question(db, &fact)?)),
                None => Ok((db.id, None)),
            }
        })?;
        let answer = question
            .map(|question| task.ask(chat, &question))
            .transpose();
        let is_down = answer
            .as_ref()
            .is_err_and(|cause| cause.code == ErrorCode::ModelUnavailable);
        self.change(|db| match answer {
            // The space was erased and recreated in the meantime, so these numbers now refer to other facts.
            _ if db.id != space_id => Ok(()),
            Ok(answer) => {
                let owed = db.finish_jobs(T::QUEUE, &[num])?;
                worked.done += owed.len() as u64;
                db.mark_read(&owed, &task.mark(), 1)?;
                match (db.items(&owed)?.pop(), answer) {
                    (Some(fact), Some(answer)) => task.apply(self, db, fact, answer),
                    _ => Ok(()),
                }
            }
            Err(cause) => {
                worked.fail(1, format!("{}: {cause}", T::FAILURE_WARNING));
                db.fail_jobs(T::QUEUE, &[num], &cause.to_string(), self.now())
            }
        })?;
        Ok(if is_down { Step::Stop } else { Step::Again })
    }

    fn queue_task<T: Task>(&self, task: &T) -> Result<Step> {
        let unmet = self.read(|db| db.unmet_facts(T::QUEUE, &task.mark(), T::ONLY_DISPUTED))?;
        if unmet.is_empty() {
            return Ok(Step::Stop);
        }
        self.change(|db| db.queue_items(T::QUEUE, &unmet))?;
        Ok(Step::Again)
    }
}
