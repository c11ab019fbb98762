//! Recognises the turns that a Claude Code fork copied from its origin. They keep their ids and times, but not their
//! conversation.

use crate::{Filter, Kind, List, Message, Result, Space};

const SOURCE: &str = "claude-code-transcript";
/// Copied turns come first, so the search stops after this many misses in a row. A few may be misses because they were
/// erased.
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

    /// If the message is a copy, gives it the original's thread, so that it is detected as a duplicate.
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
