//! Lower-level access, for code that imitates another memory system or imports its data.
//!
//! It may change in any release. Use the methods of [`Space`](crate::Space) wherever they are enough.

mod jobs;
mod transaction;
mod verbatim;

pub use jobs::{extract_fully, make_findable};
pub use transaction::{Transaction, count_recalls};
pub use verbatim::Verbatim;

pub use crate::import::{Fault, ImportFormat, Record, Sink, USER_SPACE};
pub use crate::limits::{BATCH, PAGE, space_name, within};
#[cfg(feature = "postgres")]
pub use crate::store::Foreign;
