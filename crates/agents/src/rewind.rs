//! Hides what was captured of a turn that the user has since taken back.

use heirloom::transcript::{self, Allowed};
use heirloom::{ImportOptions, Kind, List, Memory, Message, Result, Selection, Space};

/// How many of a conversation's latest messages are searched.
const SEARCHED: usize = 500;
/// A hook and a transcript stamp the same message at slightly different times.
const MOST_SKEW_MICROS: u64 = 10 * 60 * 1_000_000;

/// The messages in `lines` that were rewound by the lines from `new_from` on.
pub(crate) fn newly_rewound(lines: &[u8], new_from: usize) -> Vec<Message> {
    let (all, options): (Allowed, _) = (&|_, _| true, ImportOptions::default());
    let mut rewound = transcript::read_speech(lines, all, &options).rewound;
    if !rewound.is_empty() {
        let known = transcript::read_speech(&lines[..new_from], all, &options).rewound;
        rewound.retain(|message| !known.contains(message));
    }
    rewound
}

/// Forgets the stored copies of these messages, and with them their facts.
pub(crate) fn forget(space: &Space, thread: &str, rewound: &[Message]) -> Result<()> {
    if rewound.is_empty() {
        return Ok(());
    }
    let mut request = List::default();
    request.filter.kinds = vec![Kind::Episode];
    request.filter.thread = Some(thread.to_owned());
    request.all = true;
    request.limit = SEARCHED;
    let stored = space.list(&request)?.memories;
    let ids: Vec<_> = rewound
        .iter()
        .filter_map(|message| copy_of(message, &stored))
        .map(|memory| memory.id)
        .collect();
    if !ids.is_empty() {
        space.forget(&Selection::ids(ids))?;
    }
    Ok(())
}

/// The same words may have been said again after rewinding, so the nearest in time is the copy.
fn copy_of<'a>(message: &Message, stored: &'a [Memory]) -> Option<&'a Memory> {
    let time = message.time?.unix_micros();
    let skew = |memory: &&Memory| memory.time.unix_micros().abs_diff(time);
    stored
        .iter()
        .filter(|memory| memory.role == message.role && memory.text == message.text)
        .filter(|memory| skew(memory) <= MOST_SKEW_MICROS)
        .min_by_key(skew)
}
