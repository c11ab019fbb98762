//! Embeddings from an HTTP service.

mod batching;
mod gemini;
mod openai;
mod prefixes;

use std::fmt;
use std::time::Duration;

pub use gemini::GeminiEmbedder;
pub use openai::OpenAiEmbedder;

/// How to talk to an embedding service.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServiceOptions {
    /// It never appears in a message or in `Debug` output.
    pub api_key: Option<String>,
    /// The length of vector to ask for, if the model can shorten its own. It is part of the embedder's id.
    pub dimensions: Option<usize>,
    /// For each request. A query waits five seconds at most, retries included.
    pub timeout: Duration,
    /// How many times a request is retried after a transient failure.
    pub retries: u32,
    /// An HTTP or SOCKS proxy. Loopback addresses never go through it.
    pub proxy: Option<String>,
}

impl Default for ServiceOptions {
    fn default() -> Self {
        Self {
            api_key: None,
            dimensions: None,
            timeout: Duration::from_secs(60),
            retries: 3,
            proxy: None,
        }
    }
}

impl fmt::Debug for ServiceOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ServiceOptions")
            .field("api_key", &self.api_key.as_ref().map(|_| "[key]"))
            .field("dimensions", &self.dimensions)
            .field("timeout", &self.timeout)
            .field("retries", &self.retries)
            .finish_non_exhaustive()
    }
}
