//! Sentence embeddings for Heirloom: in process, or from an HTTP service.
#![warn(missing_docs)]

mod embedder;
mod local;
mod net;

pub use embedder::{EmbedError, Embedder, Embedding, Purpose, Token};
pub use local::{DEFAULT_MODEL, DownloadProgress, LocalEmbedder, LocalOptions, Precision};
