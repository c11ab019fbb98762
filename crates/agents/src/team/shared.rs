//! What of a space is on the team's server, and taking back what an earlier release should not have sent.

use std::collections::HashMap;

use heirloom::{Kind, List, Memory, Removal, Result, Selection, Space, Time};

use super::{Sent, Sharing, Team, send, withdrawals};
use crate::client::AnySpace;
use crate::{Member, faults, files};

const LONGEST_PAGE: usize = 1000;

impl Team {
    /// The memories of this space that the team can see, each with its copy on the server, the latest first.
    pub fn shared_from(&self, space: &Space) -> Result<Vec<(Memory, Memory)>> {
        let Some(sent) = files::read_json::<Sent>(&self.record("sent", space.name()))? else {
            return Ok(Vec::new());
        };
        copies(space, &self.member("", space.name()), sent.since)
    }

    pub fn shares_personal_space(&self) -> bool {
        self.sharing == Sharing::All
    }

    /// Withdraws the copies that may not be shared. It is done again until the reader has classed every original.
    pub(super) fn check_earlier(
        &self,
        space: &Space,
        server: &Member,
        sent: &mut Sent,
    ) -> Result<()> {
        if sent.is_checked || self.sharing > Sharing::Facts {
            return Ok(());
        }
        let mut wrong = Vec::new();
        let mut is_done = true;
        for (mut original, copy) in copies(space, server, sent.since)? {
            match original.shared_text() {
                // Messages were shared on purpose, under another setting.
                _ if original.kind == Kind::Episode => {}
                _ if original.forgotten_at.is_some() => wrong.push(copy.id),
                _ if original.is_unclassed() => is_done = false,
                None => wrong.push(copy.id),
                Some(text) if text != copy.text => {
                    original.text = text;
                    send(server, original)?;
                }
                Some(_) => {}
            }
        }
        for ids in wrong.chunks(LONGEST_PAGE) {
            // Only an admin can finish the job, so `doctor` must tell of it.
            withdrawals::apply(server, Removal::Erase, &Selection::ids(ids))?
                .into_iter()
                .for_each(faults::log);
        }
        sent.is_checked = is_done;
        Ok(())
    }
}

/// Each memory that has a copy on the server which the team can see, with that copy.
fn copies(space: &Space, server: &Member, since: Time) -> Result<Vec<(Memory, Memory)>> {
    // A copy has an id of its own.
    let key = |memory: &Memory| match memory.is_digest() {
        true => (memory.kind, 0, memory.thread.clone().unwrap_or_default()),
        false => (memory.kind, memory.time.unix_micros(), memory.text.clone()),
    };
    let here = Member::new("", AnySpace::Local(space.clone()));
    let originals: HashMap<_, _> = said_since(&here, since)?
        .into_iter()
        .map(|memory| (key(&memory), memory))
        .collect();
    let visible = said_since(server, since)?
        .into_iter()
        .filter(|copy| copy.forgotten_at.is_none());
    Ok(visible
        .filter_map(|copy| Some((originals.get(&key(&copy))?.clone(), copy)))
        .collect())
}

fn said_since(member: &Member, since: Time) -> Result<Vec<Memory>> {
    let mut request = List::default();
    request.all = true;
    request.limit = LONGEST_PAGE;
    request.filter.since = Some(since);
    member.list_all(request)
}
