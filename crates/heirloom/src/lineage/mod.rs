//! The forms of a statement: the sentence in its message, the fact, the assistant's echoes and the digests that quote
//! any of them.
//!
//! The store records each fact's source message, that message's space, and the fact's words. Spans are not stored, but
//! computed from the texts when needed. So they are right in any order of arrival, and after a sentence is erased.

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
