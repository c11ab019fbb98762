//! Plain functions over text. Nothing here knows of the store.

mod dates;
mod english;
mod fold;
mod invisible;
mod output;
mod passages;
mod private;
mod private_words;
mod required_terms;
mod secrets;
mod sentences;
mod terminal;
mod terms;
pub mod wrapper;

pub(crate) use dates::MONTHS;
pub use dates::{DateMention, dates, day_number, durations};
pub use english::is_stop_word;
pub use fold::{folded, is_dense};
pub use invisible::strip_invisible;
pub use output::{error_lines, is_name_in_code, is_output};
pub use passages::passages;
pub use private_words::{PrivateWords, short_hash};
pub use required_terms::required_terms;
pub use secrets::{mask_json, mask_secrets};
pub use sentences::sentences;
pub(crate) use sentences::trimmed;
pub use terminal::{one_line, plain};
pub(crate) use terms::fnv1a;
pub use terms::{Term, terms};
