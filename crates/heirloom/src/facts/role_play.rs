//! Tells whether a message was said within a role play that an earlier message began.

use std::collections::HashMap;

use heirloom_language::reader::RolePlay;

use crate::store::{Item, SpaceDb};
use crate::{Result, Role};

/// A role play that nobody ends is over after so many messages, or after so long a pause.
const LONGEST_PLAY_MESSAGES: usize = 60;
const LONGEST_PAUSE_MICROS: i64 = 60 * 60 * 1_000_000;

/// What each message that was looked at does to a role play, by its number.
#[derive(Default)]
pub(super) struct RolePlays(HashMap<i64, Option<RolePlay>>);

impl RolePlays {
    /// Whether the speaker was already playing a part opposite an assistant, and does not drop it in this message, or
    /// had announced this message as a paste.
    pub fn covers(&mut self, db: SpaceDb<'_>, message: &Item) -> Result<bool> {
        let Some(thread) = &message.memory.thread else {
            return Ok(false);
        };
        let mut later = message.memory.time;
        let mut has_assistant = false;
        let mut own_messages = 0;
        for opening in db.openings_up_to(thread, message.num, LONGEST_PLAY_MESSAGES)? {
            if later.unix_micros() - opening.time.unix_micros() > LONGEST_PAUSE_MICROS {
                break;
            }
            later = opening.time;
            has_assistant |= opening.role == Role::Assistant;
            if opening.role != Role::User || opening.speaker != message.memory.speaker {
                continue;
            }
            own_messages += 1;
            let known = self.0.entry(opening.num);
            match known.or_insert_with(|| RolePlay::of(&opening.text)) {
                Some(RolePlay::Ends) => break,
                Some(RolePlay::Begins) if has_assistant => return Ok(true),
                // The first is the message itself.
                Some(RolePlay::Announces) if has_assistant && own_messages == 2 => return Ok(true),
                _ => {}
            }
        }
        Ok(false)
    }
}
