//! The job for an extractor or an LLM, and what it is shown beside a message.

use crate::lineage::shown_memories;
use crate::space::Earlier;
use crate::space::{Batch, Step};
use crate::store::{Item, View};
use crate::{Filter, Id, Kind, Memory, Recall, Result, Space, Status, Worked};

const TURNS: usize = 6;
const FACTS: usize = 10;
/// The facts are searched for with so much of the message, and of the end of the turn before it.
const QUERY_BYTES: usize = 1_000;
const QUESTION_BYTES: usize = 200;

impl Space {
    /// Processes one message at a time, since the next may change a fact that this one states.
    pub(super) fn propose_batch(&self, batch: Batch, worked: &mut Worked) -> Result<Step> {
        let step = self.propose_next(batch, worked, |message| self.earlier_than(message))?;
        if step == Step::Again {
            self.embed_batch(batch, worked)?;
        }
        Ok(step)
    }

    fn earlier_than(&self, message: &Item) -> Result<Earlier> {
        let turns = self.turns_before(message)?;
        let facts = self.facts_near(&message.memory, turns.last())?;
        Ok(Earlier { turns, facts })
    }

    fn turns_before(&self, Item { num, memory }: &Item) -> Result<Vec<Memory>> {
        if memory.thread.is_none() {
            return Ok(Vec::new());
        }
        let filter = Filter {
            kinds: vec![Kind::Episode],
            thread: memory.thread.clone(),
            ..Filter::default()
        };
        let view = View::new(self.now(), None, &filter);
        let position = (memory.time.unix_micros(), *num);
        let mut turns = self.read(|db| {
            let items = db.newest_items(&view, Some(position), TURNS)?;
            shown_memories(db, self.now(), items)
        })?;
        turns.reverse();
        Ok(turns)
    }

    fn facts_near(&self, message: &Memory, previous: Option<&Memory>) -> Result<Vec<Memory>> {
        let said = &message.text[..message.text.floor_char_boundary(QUERY_BYTES)];
        let previous = previous.map_or("", |turn| &turn.text);
        let start = previous.ceil_char_boundary(previous.len().saturating_sub(QUESTION_BYTES));
        let request = Recall {
            // Some of the hits are other people's, or this message's own.
            k: 3 * FACTS,
            peek: true,
            filter: Filter {
                kinds: vec![Kind::Fact],
                until: Some(message.time),
                ..Filter::default()
            },
            ..Recall::new(format!("{} {said}", &previous[start..]))
        };
        let ids: Vec<Id> = self
            .recall(&request)?
            .hits
            .iter()
            .map(|hit| hit.id)
            .collect();
        let items = self.read(|db| db.items_with_ids(&ids))?;
        let mut facts: Vec<Memory> = items.into_iter().map(|item| item.memory).collect();
        facts.retain(|memory| {
            let source = memory.fact.as_ref().map(|fact| fact.source());
            source.is_some_and(|source| source != Some(message.id))
                && matches!(memory.status, Status::Current | Status::Disputed)
                && memory.person() == message.person()
        });
        facts.sort_by_key(|fact| ids.iter().position(|id| *id == fact.id));
        facts.truncate(FACTS);
        Ok(facts)
    }
}
