//! Facts, and how they change.
//!
//! Every statement is an item of its own. Whether it is current, replaced, a repeat or in dispute follows from the
//! statements that share a key with it, in the order in which they were said, and from the user's rulings. So the
//! order of arrival does not matter, and undoing, forgetting and erasing only have to work that out again.

mod attribution;
mod comparison;
mod ending;
mod entry;
mod extraction;
mod extractor;
mod filing;
mod history;
mod ledger;
mod links;
mod promotion;
mod reading;
mod relate;
mod relations;
mod remember;
mod retraction;
mod review;
mod role_play;
mod verdicts;

pub(crate) use comparison::COMPARISON;
pub(crate) use ending::{keep_replaced, reopen};
pub(crate) use entry::{Entries, Entry};
pub(crate) use filing::{Stated, unfile_items, unlink_facts};
pub use history::{Effect, EffectKind, History, Version};
pub(crate) use ledger::settle;
pub(crate) use links::later_linked;
pub use relate::{EndRelation, EndedRelation, Relate, Related};
pub(crate) use relations::interpret;
pub use remember::{Outcome, Remember, Remembered};
pub(crate) use review::only_fact;
pub use review::{Doubt, Doubts, Review, Supersede};
