//! Changes to a team's copies. Each waits on disk until the server has made it, and holds no text.

use heirloom::{
    Covered, ErrorCode, Filter, Kind, List, Memory, Result, Selection, Show, Space, Time,
    operations,
};
use serde::{Deserialize, Serialize};

use crate::copies::Change;
use crate::project::fingerprint;
use crate::queue::{self, Queue};
use crate::{Member, now};

/// As many as a covered memory shows.
const COMPARED_CHARACTERS: usize = 200;
const LONGEST_PAGE: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Withdrawal {
    change: Change,
    copies: Vec<CopyKey>,
}

/// A copy has an id of its own, so it is known by what it shares with its original.
#[derive(Serialize, Deserialize)]
enum CopyKey {
    Digest {
        thread: String,
    },
    Said {
        kind: Kind,
        time: Time,
        mark: String,
    },
}

impl CopyKey {
    fn of(space: &Space, memory: &Covered) -> Result<Option<Self>> {
        if memory.kind != Kind::Note {
            // A copy is known by its whole text, and goes whole.
            let text = match memory.partial {
                true => space.show(&Show::new(memory.id))?.text,
                false => memory.text.clone(),
            };
            return Ok(Some(Self::Said {
                kind: memory.kind,
                time: memory.time,
                mark: mark(&text),
            }));
        }
        let Memory { thread, tags, .. } = space.show(&Show::new(memory.id.to_string()))?;
        Ok(thread
            .filter(|_| tags == Filter::digests().tags)
            .map(|thread| Self::Digest { thread }))
    }

    fn found_in(&self, member: &Member) -> Result<Vec<Memory>> {
        let mut request = List::default();
        (request.all, request.limit, request.filter) = (true, LONGEST_PAGE, self.filter());
        let mut found = member.call::<operations::List>(&request)?.memories;
        found.retain(
            |copy| !matches!(self, Self::Said { mark: wanted, .. } if *wanted != mark(&copy.text)),
        );
        Ok(found)
    }

    fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        match self {
            Self::Digest { thread } => {
                filter = Filter::digests();
                filter.thread = Some(thread.clone());
            }
            Self::Said { kind, time, .. } => {
                (filter.kinds, filter.since, filter.until) = (vec![*kind], Some(*time), Some(*time))
            }
        }
        filter
    }
}

/// Enough to tell apart the facts of one message, and too short to confirm a guess at a text with any certainty.
fn mark(text: &str) -> String {
    fingerprint(
        text.chars()
            .take(COMPARED_CHARACTERS)
            .collect::<String>()
            .as_bytes(),
    )[..4]
        .to_owned()
}

pub(super) fn add<'a>(
    queue: &Queue,
    space: &Space,
    memories: impl Iterator<Item = &'a Covered>,
    change: Change,
) -> Result<()> {
    let copies = memories
        .filter_map(|memory| CopyKey::of(space, memory).transpose())
        .collect::<Result<Vec<_>>>()?;
    if copies.is_empty() {
        return Ok(());
    }
    queue.add(
        &format!("{:020}", now().unix_micros()),
        &Withdrawal { change, copies },
    )
}

/// Makes the changes that are waiting, in order. The answer is what the user should know.
pub(super) fn carry_out(queue: &Queue, member: &Member) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    queue::drain(&queue.waiting(), None, |Withdrawal { change, copies }| {
        let found = copies
            .iter()
            .map(|copy| copy.found_in(member))
            .collect::<Result<Vec<_>>>()?;
        for some in found.concat().chunks(LONGEST_PAGE) {
            warnings.extend(apply(
                member,
                change,
                &Selection::ids(some.iter().map(|copy| copy.id)),
            )?);
        }
        Ok(true)
    })?;
    Ok(warnings)
}

pub(super) fn apply(member: &Member, change: Change, copies: &Selection) -> Result<Option<String>> {
    let done = match change {
        Change::Forget => member.call::<operations::Forget>(copies).map(drop),
        Change::Restore => member.call::<operations::Restore>(copies).map(drop),
        Change::Erase => member.call::<operations::Erase>(copies).map(drop),
    };
    match done {
        Err(error) if error.code == ErrorCode::Forbidden && change == Change::Erase => {
            member.call::<operations::Forget>(copies)?;
            let command = format!(
                "heirloom --server URL --space {} erase {}",
                member.name(),
                copies.ids.join(" ")
            );
            Ok(Some(format!(
                "your token may not erase, so the team's copies are only forgotten; an admin can run `{command}`"
            )))
        }
        done => done.map(|()| None),
    }
}
