//! The tables of the search index, and the packed forms of what they hold.

mod candidates;
mod forms;
mod packed;
mod passages;
mod postings;
mod speakers;
mod vectors;
mod word_signs;

pub(crate) use candidates::Candidate;
pub(crate) use packed::{Packed, Posting};
pub(crate) use passages::{PASSAGES, Passage};
pub(crate) use vectors::{Model, Probe};
pub(crate) use word_signs::{WordMatcher, words};
