//! What the hooks and tools of agent hosts need beyond the calls on one space. It is not part of the stable interface.

mod join;

pub use join::{Joined, Section, join};

use crate::text::{mask_secrets, wrapper};

/// The text as it would be stored: without private and injected parts, and with secrets masked.
pub fn clean(text: &str) -> String {
    mask_secrets(&wrapper::strip_uncaptured(&text.replace('\0', ""))).trim().to_owned()
}
