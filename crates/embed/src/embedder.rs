//! The contract between the engine and any embedding model.

use std::ops::Range;

/// Turns texts into vectors.
pub trait Embedder: Send + Sync {
    /// Identifies the vector space. Vectors with different ids are never compared.
    ///
    /// This is called often, so it must not load the model or use the network.
    fn id(&self) -> &str;

    /// One embedding for each text, in order and all of one length.
    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError>;

    /// Does now what would delay the first call to `embed`, if that is quick and local.
    fn prepare(&self) {}
}

/// What a text is embedded for. Some models treat the two sides of a search differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A search query. A user is waiting, so timeouts are short.
    Query,
    /// A text that is being stored.
    Passage,
}

/// A text as a model sees it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Embedding {
    /// The whole text's vector. It need not be normalized.
    pub vector: Vec<f32>,
    /// The text's tokens, without special tokens. Empty if the model does not expose them.
    pub tokens: Vec<Token>,
}

impl Embedding {
    /// An embedding without token vectors.
    pub fn new(vector: Vec<f32>) -> Self {
        Self {
            vector,
            tokens: Vec::new(),
        }
    }
}

/// One token of a text, in its context.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Token {
    /// The bytes of the text that it stands for.
    pub span: Range<usize>,
    /// False if the model's vocabulary has nothing for these bytes.
    pub known: bool,
    /// The token's vector, with the same dimensions as the text's. It need not be normalized.
    pub vector: Vec<f32>,
    /// The token's state at the middle layer, which retains more grammar than `vector`. It may be empty.
    pub middle: Vec<f32>,
}

impl Token {
    /// A token that stands for these bytes of the text.
    pub fn new(span: Range<usize>, known: bool, vector: Vec<f32>) -> Self {
        Self {
            span,
            known,
            vector,
            middle: Vec::new(),
        }
    }
}

/// Why texts were not embedded. The message names the cause and the next step.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EmbedError {
    /// No text can be embedded until something changes: a missing model, a wrong key, a service that is down.
    #[error("{0}")]
    Unavailable(String),
    /// At least one of these texts was refused. Others may work.
    #[error("{0}")]
    Refused(String),
}
