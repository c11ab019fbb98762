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
//!
//! The Cargo features `postgres`, `documents` (PDF and EPUB) and `openapi` are on by default, and `encryption` is off.
#![warn(missing_docs)]
// Some shared code serves only PostgreSQL or only documents.
#![cfg_attr(
    not(all(feature = "documents", feature = "postgres")),
    allow(dead_code)
)]

mod accounts;
mod context;
mod cores;
pub mod encoding;
mod engine;
mod error;
pub mod extension;
mod facts;
mod fading;
mod folders;
pub mod fuzzing;
mod graph;
mod import;
mod index;
mod limits;
mod lineage;
mod llm;
mod model;
mod notebook;
pub mod operations;
mod pages;
mod profile;
mod recall;
mod removal;
mod selection;
mod space;
mod store;

pub use accounts::{EraseAccount, ErasedAccount};
pub use context::{BlockOptions, Context, ContextBlock, Packed, PromptKind, Section};
pub use engine::{
    Changed, Conversation, ConversationEntry, ConversationPage, Copied, Decision, Erased,
    FactInSpace, FactList, Facts, FailingJobs, Feed, Forms, FoundFact, Growth, GrowthDay,
    IssuedToken, Jobs, List, Merged, NewToken, Owner, Page, Recorded, Repaired, SetOwner, Settle,
    Sleep, Slept, SpaceSummary, Stats, ThreadList, ThreadSummary, Threads,
};
pub use error::{Error, ErrorCode, Result};
pub use facts::{
    Doubt, Doubts, Effect, EffectKind, EndRelation, EndedRelation, History, Outcome, Relate,
    Related, Remember, Remembered, Review, Supersede, Version,
};
pub use fading::{Bands, Forecast, ForecastPoint, Prune, Pruned, Strengths};
pub use folders::{Indexed, SkippedFile};
pub use graph::{
    Components, Explore, FindPaths, GraphStats, MergeEntities, Mirrored, Neo4j, Paths, Regrouped,
    SplitEntity,
};
pub use heirloom_embed::{
    DEFAULT_MODEL, DownloadProgress, EmbedError, Embedder, Embedding, GeminiEmbedder,
    LocalEmbedder, LocalOptions, MULTILINGUAL_MODEL, OpenAiEmbedder, Precision, Purpose,
    ServiceOptions, Token,
};
pub use heirloom_language::reader::{Scope, Topics};
pub use import::{ChatMessages, DateOrder, ImportOptions, Imported, Problem, transcript};
pub use limits::{LARGEST_BUDGET, check_budget};
pub use llm::OpenAiChat;
pub use model::{
    AGENT_WORDED_TAG, Access, Action, Category, Curve, DIGEST_TITLE, DigestParts, Edge, EdgeChange,
    Emotion, Entity, Event, Fact, Filter, Graph, HiddenPart, Id, Key, Kind, Learned, Memory,
    Message, NotebookMode, Origin, ParseTimeError, RULE_TAG, Role, Selection, SkipReason, Status,
    Time, TokenInfo, WorkDigest, last_work,
};
pub use notebook::{NOTEBOOK_TAG, NotebookPass, NotebookReport};
pub use profile::{Profile, ProfileBlock};
pub use recall::{Contribution, Hit, Method, Recall, Recalled, Reflect, Reflection};
pub use selection::{Cover, Covered};
pub use space::{
    Chat, ChatRequest, Clock, Earlier, Engine, Extractor, Options, Proposal, Removal, RemovalHook,
    Show, Space, Weights, Worked, clean_text,
};
