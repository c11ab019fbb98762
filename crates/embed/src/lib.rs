//! Sentence embeddings for Heirloom: in process, or from an HTTP service.
#![warn(missing_docs)]

mod embedder;
pub mod features;
pub mod head;
pub mod http;
mod local;
mod net;
mod service;

pub use embedder::{EmbedError, Embedder, Embedding, Purpose, Token};
pub use local::{
    DEFAULT_MODEL, DownloadProgress, LocalEmbedder, LocalOptions, MULTILINGUAL_MODEL, Precision,
};
pub use service::{GeminiEmbedder, OpenAiEmbedder, ServiceOptions};
