//! Reading one conversation in order, with the facts that came from each message.

use serde::{Deserialize, Serialize};

use crate::store::{Item, SpaceDb, View};
use crate::{Filter, Id, Memory, Result, Space, Threads, Time, limits, lineage};

/// A request for a part of a conversation. Without `start` or `around`, it is the last part.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Conversation {
    /// Its name.
    pub thread: String,
    /// Leaves out what was said after this time.
    pub until: Option<Time>,
    /// How many entries to skip.
    pub start: Option<usize>,
    /// The id of a memory to have in the middle. A fact stands where its message does.
    pub around: Option<Id>,
    /// The most entries to return.
    #[serde(default = "usual_limit")]
    #[cfg_attr(
        feature = "openapi",
        schema(minimum = 1, maximum = 1000, default = 100)
    )]
    pub limit: usize,
}

fn usual_limit() -> usize {
    100
}

impl Conversation {
    /// A request for the last hundred entries.
    pub fn new(thread: impl Into<String>) -> Self {
        Self {
            thread: thread.into(),
            until: None,
            start: None,
            around: None,
            limit: usual_limit(),
        }
    }
}

/// A part of a conversation. Like `show`, it includes what was forgotten, marked as such.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ConversationPage {
    /// Its title, unless all of its messages are hidden.
    pub title: Option<String>,
    /// The first said first.
    pub entries: Vec<ConversationEntry>,
    /// How many entries come before these.
    pub start: usize,
    /// How many entries it has in all.
    pub total: usize,
}

/// A message, or another memory of the conversation that did not come from one of its messages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ConversationEntry {
    /// The message.
    pub memory: Memory,
    /// The facts that came from it, also those that went to the personal space.
    pub facts: Vec<FactInSpace>,
}

/// A fact, and where it is kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct FactInSpace {
    /// The name of its space.
    pub space: String,
    /// The fact.
    pub memory: Memory,
}

impl Space {
    /// A part of a conversation.
    pub fn read_conversation(&self, request: &Conversation) -> Result<ConversationPage> {
        limits::within("limit", request.limit, 1..=limits::PAGE)?;
        let mut whole = Threads::default();
        whole.filter.thread = Some(request.thread.clone());
        let title = self.threads(&whole)?.threads.pop().map(|it| it.title);
        let filter = Filter {
            until: request.until,
            ..whole.filter
        };
        self.read(|db| {
            let nums = db.entries_of_thread(&View::everything(self.now(), &filter))?;
            let last_start = nums.len().saturating_sub(request.limit);
            let start = match (request.start, request.around) {
                (Some(start), _) => start.min(nums.len()),
                (None, Some(id)) => match position_of(db, id, &nums)? {
                    Some(at) => at.saturating_sub(request.limit / 2).min(last_start),
                    None => last_start,
                },
                (None, None) => last_start,
            };
            let end = nums.len().min(start + request.limit);
            let mut items = db.items(&nums[start..end])?;
            items.sort_by_key(|item| (item.memory.time.unix_micros(), item.num));
            Ok(ConversationPage {
                title,
                entries: self.with_facts(db, items)?,
                start,
                total: nums.len(),
            })
        })
    }

    fn with_facts(&self, db: SpaceDb<'_>, items: Vec<Item>) -> Result<Vec<ConversationEntry>> {
        let mut names = vec![self.name().to_owned()];
        let mut homes = vec![db];
        for linked in db.linked_spaces()? {
            if linked.is_home && self.reaches(&linked.name) {
                names.push(linked.name);
                homes.push(linked.db);
            }
        }
        let messages: Vec<&Memory> = items.iter().map(|item| &item.memory).collect();
        let mut found = lineage::facts_of(&homes, &messages)?;
        let mut entries = Vec::new();
        for Item { memory, .. } in items {
            let mut facts = Vec::new();
            for (home, fact) in found.remove(&memory.id).unwrap_or_default() {
                // An accepted proposal also names the assistant's message, but stands under the user's answer.
                let is_stated_here = fact.memory.stated_in() == Some(memory.id);
                if is_stated_here && !fact.memory.is_withdrawn() {
                    facts.push(FactInSpace {
                        space: names[home].clone(),
                        memory: self.shown(fact.memory, self.now()),
                    });
                }
            }
            let memory = self.shown(memory, self.now());
            entries.push(ConversationEntry { memory, facts });
        }
        Ok(entries)
    }
}

/// The place among the entries `nums` of a memory or, for a fact that is no entry, of its message.
fn position_of(db: SpaceDb<'_>, id: Id, nums: &[i64]) -> Result<Option<usize>> {
    let Some(mut item) = db.items_with_ids(&[id])?.pop() else {
        return Ok(None);
    };
    if let Some(message) = db
        .items_with_ids(item.memory.derived_from().as_slice())?
        .pop()
    {
        item = message;
    }
    Ok(nums.iter().position(|num| *num == item.num))
}
