//! Recording a conversation that comes from a chat SDK, and may repeat the turns that were recorded before.

use std::collections::{HashMap, HashSet};

use super::record::Incoming;
use crate::store::{MessageKey, SpaceDb};
use crate::{ChatMessages, Id, Message, Recorded, Result, Role, Space};

/// The thread of a call, some of whose messages may have been sent before.
pub(super) struct ResentThread {
    name: String,
    /// The call has one item, so it is no history.
    is_single: bool,
}

impl Space {
    /// Records a conversation as OpenAI's, Anthropic's or LangChain's SDK gives it: all of it or, on an error, none.
    ///
    /// System prompts and reasoning are skipped, and each use of a tool becomes one short message of the role `tool`.
    /// `ids` has one entry for each item that was given.
    pub fn record_chat(&self, chat: ChatMessages) -> Result<Recorded> {
        let items = chat.messages.len();
        let thread = chat.thread.clone().map(|name| ResentThread {
            name,
            is_single: items == 1,
        });
        let (positions, messages): (Vec<usize>, Vec<Message>) = chat.read()?.into_iter().unzip();
        let mut recorded = self.record_items(&messages, &positions, thread.as_ref())?;
        let mut ids = vec![None; items];
        for ((position, message), id) in positions.iter().zip(&messages).zip(&recorded.ids) {
            // An item that has speech and tools is known by its speech.
            if ids[*position].is_none() || message.role != Role::Tool && id.is_some() {
                ids[*position] = *id;
            }
        }
        recorded.skipped += (items - HashSet::<&usize>::from_iter(&positions).len()) as u64;
        recorded.ids = ids;
        Ok(recorded)
    }
}

/// Decides which of a thread's messages without an id are new, and which were sent before.
///
/// As in a file, each is known by its words and by how often the batch has had them. That is enough for the earlier
/// turns of a history. The last turn may be a second "yes", so it counts as sent before only if the thread ends with it.
pub(super) fn find_resent(
    db: SpaceDb<'_>,
    resent: &ResentThread,
    batch: &mut [Incoming],
) -> Result<()> {
    let thread = resent.name.as_str();
    let mut batch: Vec<&mut Incoming> = batch
        .iter_mut()
        .filter(|it| it.memory.thread.as_deref() == Some(thread))
        .collect();
    let is_single = resent.is_single;
    let last_turn = batch.iter().rposition(|it| it.memory.role == Role::User);
    let (earlier, turn) = batch.split_at_mut(last_turn.unwrap_or(0));
    for message in earlier {
        message.is_new = false;
    }
    let ids: Vec<Id> = turn.iter().map(|it| it.memory.id).collect();
    let erased = db.erased_ids(&ids)?;
    let is_resent = !is_single && ends_with(&db.latest_messages(thread)?, turn, &erased);
    let was_shortened: HashMap<Id, bool> = db
        .items_with_ids(&ids)?
        .iter()
        .map(|item| (item.memory.id, item.memory.was_shortened()))
        .collect();
    for message in turn.iter_mut().filter(|it| it.is_new) {
        let id = message.memory.id;
        // A history that the caller still holds must not bring back what was erased from it.
        message.is_new = match was_shortened.get(&id) {
            Some(false) => !is_resent,
            Some(true) => is_single,
            None => is_single && erased.contains(&id),
        };
    }
    Ok(())
}

/// Whether a thread, whose latest speech is given last first, has nothing after this turn.
fn ends_with(latest: &[MessageKey], turn: &[&mut Incoming], erased: &HashSet<Id>) -> bool {
    let is_in_turn = |stored: &MessageKey| {
        let mut memories = turn.iter().map(|it| &it.memory);
        memories.any(|memory| memory.id == stored.id || memory.wording() == stored.wording)
    };
    let last_prompt = latest.iter().find(|stored| stored.role == Role::User);
    let is_prompt_erased = turn
        .first()
        .is_some_and(|it| erased.contains(&it.memory.id));
    latest.first().is_some_and(is_in_turn)
        && (is_prompt_erased || last_prompt.is_some_and(is_in_turn))
}
