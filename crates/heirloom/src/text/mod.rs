//! Plain functions over text. Nothing here knows of the store.

mod dates;
mod english;
mod fold;
mod passages;
mod secrets;
mod terms;
pub(crate) mod wrapper;

pub(crate) use dates::{DateMention, dates, day_number, durations};
pub(crate) use english::is_stop_word;
pub(crate) use fold::is_dense;
pub(crate) use passages::passages;
pub(crate) use secrets::{mask_json, mask_secrets};
pub(crate) use terms::{Term, terms};
