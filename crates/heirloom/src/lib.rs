//! Long-term memory for AI agents.
//!
//! An [`Engine`] is an open store. A [`Space`] is one owner's memory in it, and has a method for each thing that can
//! be done. Any [`Embedder`] can be plugged in through [`Options`]; without one, recall works by keyword.
//!
//! ```
//! use heirloom::{Engine, Message, Options, Recall};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("memory.db");
//! let space = Engine::open(path, Options::default())?.space("dana")?;
//! space.record(&[Message::new("The ferry leaves from pier nine.")])?;
//!
//! let recalled = space.recall(&Recall::new("Which pier does the ferry leave from?"))?;
//! assert!(recalled.hits[0].text.contains("pier nine"));
//! # Ok::<(), heirloom::Error>(())
//! ```
//!
//! Requests gain fields over time, so make them with their constructors and then set the fields that you need.
//! All calls block. The library never prints and never reads the environment.
#![warn(missing_docs)]

#[doc(hidden)]
pub mod agents;
#[doc(hidden)]
pub mod compat;
mod cores;
pub mod encoding;
mod engine;
mod error;
mod facts;
mod fading;
mod folders;
#[doc(hidden)]
pub mod fuzzing;
mod graph;
mod import;
mod index;
mod limits;
mod llm;
mod model;
mod notebook;
#[doc(hidden)]
pub mod operations;
mod profile;
mod recall;
mod store;

pub use engine::*;
pub use error::{Error, ErrorCode, Result};
pub use facts::{
    Decision, Doubt, Doubts, Effect, EffectKind, Extractor, History, Learned, Proposal, Review,
    Settle, Supersede, Version,
};
pub use fading::*;
pub use folders::{Indexed, SkipReason, SkippedFile};
pub use graph::*;
pub use heirloom_embed::{
    DEFAULT_MODEL, DownloadProgress, EmbedError, Embedder, Embedding, GeminiEmbedder,
    LocalEmbedder, LocalOptions, OpenAiEmbedder, Precision, Purpose, ServiceOptions, Token,
};
pub use llm::{Chat, ChatRequest, OpenAiChat, Reflect, Reflection};
pub use model::*;
pub use notebook::{NotebookMode, NotebookPass, NotebookReport};
pub use operations::Access;
pub use profile::{Digest, Profile};
pub use recall::*;
