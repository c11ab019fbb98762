//! Plain functions over text. Nothing here knows of the store.

mod dates;
mod english;
mod fold;
mod passages;
mod secrets;
mod sentences;
mod terms;
pub mod wrapper;

pub use dates::{DateMention, dates, day_number, durations};
pub use english::is_stop_word;
pub use fold::is_dense;
pub use passages::passages;
pub use secrets::{mask_json, mask_secrets};
pub use sentences::sentences;
pub use terms::{Term, terms};
