//! Plain functions over text. Nothing here knows of the store.

mod dates;
mod echoes;
mod english;
mod fold;
mod invisible;
mod passages;
mod private;
mod secrets;
mod sentences;
mod telling;
mod terminal;
mod terms;
pub mod wrapper;

pub use dates::{DateMention, dates, day_number, durations};
pub use echoes::{PrivateWords, short_hash};
pub use english::is_stop_word;
pub use fold::{folded, is_dense};
pub use invisible::strip_invisible;
pub use passages::passages;
pub use secrets::{mask_json, mask_secrets};
pub use sentences::sentences;
pub use telling::telling_terms;
pub use terminal::{one_line, plain};
pub use terms::{Term, terms};
