//! Facts, and how they change.
//!
//! Every statement is an item of its own. Whether it is current, replaced, a repeat or in dispute follows from the
//! statements that share a key with it, in the order in which they were said, and from the user's rulings. So the
//! order of arrival does not matter, and undoing, forgetting and erasing only have to work that out again.

pub(crate) mod about;
mod entry;
mod extraction;
mod extractor;
mod filing;
mod history;
pub(crate) mod hits;
mod ledger;
mod promotion;
mod reading;
mod review;
mod verdicts;

pub(crate) use entry::Entry;
pub(crate) use extraction::RULES;
pub(crate) use extractor::PROPOSALS;
pub use extractor::{Extractor, Proposal};
pub(crate) use filing::{CLOSED, Stated, unfile_facts};
pub use history::{Effect, EffectKind, History, Version};
pub use ledger::Learned;
pub(crate) use ledger::settle;
pub(crate) use reading::{EMOTIONS, Reading, Ruling, interpret};
pub use review::{Decision, Doubt, Doubts, Review, Settle, Supersede};
