//! Facts, and how they change.
//!
//! Every statement is an item of its own. Whether it is current, replaced, a repeat or in dispute follows from the
//! statements that share a key with it, in the order in which they were said, and from the user's rulings. So the
//! order of arrival does not matter, and undoing, forgetting and erasing only have to work that out again.

mod entry;
mod extraction;
mod filing;
mod ledger;
mod reading;
mod verdicts;

pub(crate) use entry::Entry;
pub(crate) use extraction::RULES;
pub(crate) use filing::{Stated, unfile_facts};
pub(crate) use ledger::{Tally, settle};
pub(crate) use reading::{Reading, Ruling, interpret};
