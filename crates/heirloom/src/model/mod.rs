//! The values that go into the engine and come out of it.

mod analysis;
mod curve;
mod digest;
mod fact;
mod files;
mod filter;
mod graph;
mod graph_formats;
mod id;
mod key;
mod memory;
mod message;
mod sharing;
mod token;
mod trace;
mod words;

pub(crate) use analysis::{Analysis, EMOTIONS, Ruling};
pub use curve::Curve;
pub(crate) use digest::DIGEST_TAG;
pub use digest::{DigestParts, WorkDigest, last_work};
pub use fact::{Emotion, Fact, Learned, Origin};
pub(crate) use files::note_location;
pub use files::{NotebookMode, SkipReason};
pub use filter::Filter;
pub use graph::{Edge, EdgeChange, Entity, Graph};
pub use heirloom_language::{Category, ParseTimeError, Time};
pub use id::Id;
pub use key::Key;
pub(crate) use memory::USUAL_IMPORTANCE;
pub use memory::{Action, Event, Kind, Memory, Status};
pub use message::{Message, Role};
pub use token::{Access, TokenInfo};
pub(crate) use trace::{Record, Trace};
pub(crate) use words::spelled_as_in_json;
