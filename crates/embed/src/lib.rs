//! Sentence embeddings for Heirloom: in process, or from an HTTP service.
#![warn(missing_docs)]

mod embedder;

pub use embedder::{EmbedError, Embedder, Embedding, Purpose, Token};
