//! The forms of a statement: the sentence in its message, the fact, the assistant's echoes and the digests that quote
//! any of them.
//!
//! The store says which message a fact came from, in which space, and which words it has. The spans are found from the
//! texts when they are needed, so they hold whatever the order of arrival, and after a text has lost a sentence.

mod admission;
mod marks;
mod showing;
mod statement;

pub(crate) use admission::{
    Arrival, LONGEST_TURN_SECONDS, admit_facts, keep_erased_out, remember_erased,
    remember_erased_subject,
};
pub(crate) use marks::{Excerpt, marks};
pub(crate) use showing::{Marked, Purpose, shown_memories};
pub(crate) use statement::{Statement, facts_of, quoted_spans};
