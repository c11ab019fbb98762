//! Recognises the turns that a Claude Code fork copied from its origin. They keep their ids and times, but not their
//! conversation.

use crate::{Filter, Kind, List, Message, Result, Space};

const SOURCE: &str = "claude-code-transcript";
/// The copies come first, so the search ends after this many messages in a row that are none. Some may have been erased.
const MOST_MISSES: u32 = 16;

/// The state of the search in one transcript.
#[derive(Default)]
pub(super) struct Forks {
    misses: u32,
}

impl Forks {
    pub fn may_be_copy(&self, message: &Message) -> bool {
        self.misses < MOST_MISSES
            && message.source.as_deref() == Some(SOURCE)
            && message.id.is_some()
    }

    /// Gives a copy the thread of the message that the space already holds, which makes it a duplicate.
    pub fn match_original(&mut self, space: &Space, message: &mut Message) -> Result<()> {
        let Some(time) = message.time else {
            return Ok(());
        };
        let filter = Filter {
            kinds: vec![Kind::Episode],
            since: Some(time),
            until: Some(time.plus_seconds(1)),
            ..Filter::default()
        };
        let request = List {
            filter,
            all: true,
            ..List::default()
        };
        let original = space.list(&request)?.memories.into_iter().find(|stored| {
            stored.reference == message.id
                && stored.source == message.source
                && stored.time.unix_micros() == time.unix_micros()
                && stored.thread != message.thread
        });
        match original {
            Some(original) => {
                message.thread = original.thread;
                self.misses = 0;
            }
            None => self.misses += 1,
        }
        Ok(())
    }
}
