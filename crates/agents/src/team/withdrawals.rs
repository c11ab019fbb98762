//! Changes to a team's copies. Each waits on disk until the server has made it, and holds no text.

use std::collections::BTreeSet;

use heirloom::{
    Covered, ErrorCode, Filter, Kind, List, Memory, Removal, Result, Role, Selection, Show, Space,
    Time, operations,
};
use heirloom_language::spans;
use serde::{Deserialize, Serialize};

use crate::project::fingerprint;
use crate::queue::{self, Queue};
use crate::{Member, now};

/// As many as a covered memory shows.
const COMPARED_CHARACTERS: usize = 200;
const LONGEST_PAGE: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Withdrawal {
    change: Removal,
    /// Those that it changes whole.
    copies: Vec<CopyKey>,
    #[serde(default)]
    parts: Vec<PartOfCopy>,
}

/// All of a copy but the sentences that the change leaves alone. Nothing of the covered words is kept, not even a hash.
#[derive(Serialize, Deserialize)]
struct PartOfCopy {
    copy: CopyKey,
    spared: BTreeSet<String>,
}

impl PartOfCopy {
    fn of(copy: CopyKey, original: &Memory, covered: &Covered) -> Self {
        let found = covered
            .parts()
            .flat_map(|part| original.text.match_indices(part));
        let covered: Vec<_> = found
            .map(|(start, part)| start..start + part.len())
            .collect();
        let mut spared = original.sentences();
        spared.retain(|sentence| !covered.iter().any(|part| spans::overlap(part, sentence)));
        let spared = spared
            .into_iter()
            .map(|span| fingerprint(original.text[span].as_bytes()));
        Self {
            copy,
            spared: spared.collect(),
        }
    }

    /// Nothing if the copy has only sentences that are spared.
    fn selection_in(&self, copy: &Memory) -> Option<Selection> {
        let sentences = copy
            .sentences()
            .into_iter()
            .map(|span| copy.text[span].to_owned());
        let mut selection = Selection::ids([copy.id]);
        selection.sentences = sentences
            .filter(|sentence| !self.spared.contains(&fingerprint(sentence.as_bytes())))
            .collect();
        (!selection.sentences.is_empty()).then_some(selection)
    }
}

/// A copy has an id of its own, so it is known by what it shares with its original.
#[derive(Serialize, Deserialize)]
enum CopyKey {
    Digest {
        thread: String,
    },
    /// Its text may have lost sentences since it was sent.
    Message {
        thread: String,
        role: Role,
        time: Time,
    },
    Said {
        kind: Kind,
        time: Time,
        mark: String,
    },
}

impl CopyKey {
    /// Nothing for a kind of memory that is never shared.
    fn of(memory: &Memory) -> Option<Self> {
        let time = memory.time;
        match (memory.kind, memory.thread.clone()) {
            (Kind::Note, thread) if memory.is_digest() => Some(Self::Digest { thread: thread? }),
            (Kind::Note, _) => None,
            (Kind::Episode, Some(thread)) if memory.source.is_some() => Some(Self::Message {
                thread,
                role: memory.role,
                time,
            }),
            (kind, _) => Some(Self::Said {
                kind,
                time,
                mark: mark(&memory.text),
            }),
        }
    }

    fn found_in(&self, member: &Member) -> Result<Vec<Memory>> {
        let mut request = List::default();
        request.all = true;
        request.limit = LONGEST_PAGE;
        request.filter = self.filter();
        let mut found = member.call::<operations::List>(&request)?.memories;
        found.retain(|copy| match self {
            Self::Digest { .. } => true,
            Self::Message { role, .. } => copy.role == *role,
            Self::Said { mark: wanted, .. } => *wanted == mark(&copy.text),
        });
        Ok(found)
    }

    fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        match self {
            Self::Digest { thread } => {
                filter = Filter::digests();
                filter.thread = Some(thread.clone());
            }
            Self::Message { thread, time, .. } => {
                filter.kinds = vec![Kind::Episode];
                filter.thread = Some(thread.clone());
                filter.since = Some(*time);
                filter.until = Some(*time);
            }
            Self::Said { kind, time, .. } => {
                filter.kinds = vec![*kind];
                filter.since = Some(*time);
                filter.until = Some(*time);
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
    change: Removal,
) -> Result<()> {
    let mut copies = Vec::new();
    let mut parts = Vec::new();
    for covered in memories {
        let original = space.show(&Show::new(covered.id))?;
        match CopyKey::of(&original) {
            // What is left of a fact is a new fact, which is shared in its turn.
            Some(copy) if covered.partial && original.kind != Kind::Fact => {
                parts.push(PartOfCopy::of(copy, &original, covered));
            }
            copy => copies.extend(copy),
        }
    }
    if copies.is_empty() && parts.is_empty() {
        return Ok(());
    }
    queue.add(
        &format!("{:020}", now().unix_micros()),
        &Withdrawal {
            change,
            copies,
            parts,
        },
    )
}

/// Makes the changes that are waiting, in order. The answer is what the user should know.
pub(super) fn apply_waiting(queue: &Queue, member: &Member) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    queue::drain(
        &queue.waiting(),
        None,
        |Withdrawal {
             change,
             copies,
             parts,
         }| {
            for part in &parts {
                for copy in part.copy.found_in(member)? {
                    let Some(selection) = part.selection_in(&copy) else {
                        continue;
                    };
                    warnings.extend(match apply(member, change, &selection) {
                        // An older server knows no sentences, and keeping the words there would be worse.
                        Err(error) if error.code == ErrorCode::InvalidInput => {
                            apply(member, change, &Selection::ids([copy.id]))
                        }
                        applied => applied,
                    }?);
                }
            }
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
        },
    )?;
    Ok(warnings)
}

pub(super) fn apply(
    member: &Member,
    change: Removal,
    copies: &Selection,
) -> Result<Option<String>> {
    let done = match change {
        Removal::Forget => member.call::<operations::Forget>(copies).map(drop),
        Removal::Restore => member.call::<operations::Restore>(copies).map(drop),
        Removal::Erase => member.call::<operations::Erase>(copies).map(drop),
    };
    match done {
        Err(error) if error.code == ErrorCode::Forbidden && change == Removal::Erase => {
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
