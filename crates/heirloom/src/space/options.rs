//! How an engine is set up.

use std::sync::Arc;
use std::time::Duration;

use crate::import::ImportFormat;
use crate::store::Settings;
use crate::{Chat, Curve, Embedder, Error, Extractor, Key, RemovalHook, Result, Time, limits};

/// Tells the time.
pub type Clock = Arc<dyn Fn() -> Time + Send + Sync>;

/// How an engine is set up. Start from the default and set what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// Without one, recall works by keyword.
    pub embedder: Option<Arc<dyn Embedder>>,
    /// Takes the place of `embedder` in each space whose user writes another language than English.
    pub multilingual_embedder: Option<Arc<dyn Embedder>>,
    /// An LLM, to find, judge and translate facts, and for agentic recall and reflection.
    pub chat: Option<Arc<dyn Chat>>,
    /// The language that the LLM translates facts into, such as `Chinese`.
    pub fact_language: Option<String>,
    /// Finds facts beyond those that the language rules find. Without one, the LLM does.
    pub extractor: Option<Arc<dyn Extractor>>,
    /// A format that imports read beside the built-in ones.
    pub import_format: Option<&'static dyn ImportFormat>,
    /// Told of each forgetting, restoring and erasing, for what is kept outside the store.
    pub removal_hook: Option<Arc<dyn RemovalHook>>,
    /// Opens an encrypted file, and encrypts a new one. It needs the Cargo feature `encryption`.
    pub key: Option<Key>,
    /// The system's, unless you give another.
    pub clock: Clock,
    /// How long a write waits for other writers before it fails as busy.
    pub lock_timeout: Duration,
    /// How many working items a thread keeps.
    pub working_cap: usize,
    /// How long a working item lives, unless it is given a time of its own.
    pub working_ttl: Duration,
    /// How memories lose strength.
    pub fading: Curve,
    /// What relevance, strength and importance count for in recall.
    pub weights: Weights,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            embedder: None,
            multilingual_embedder: None,
            chat: None,
            fact_language: None,
            extractor: None,
            import_format: None,
            removal_hook: None,
            key: None,
            clock: Arc::new(|| Time::from_unix_micros(jiff::Timestamp::now().as_microsecond())),
            lock_timeout: Settings::default().lock_timeout,
            working_cap: 50,
            working_ttl: Duration::from_secs(24 * 60 * 60),
            fading: Curve::default(),
            weights: Weights::default(),
        }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
        limits::name("fact_language", self.fact_language.as_deref())?;
        let weights = self.weights;
        limits::within("relevance_weight", weights.relevance, 0.001..=1_000.0)?;
        limits::within("recency_weight", weights.recency, 0.0..=1_000.0)?;
        limits::within("importance_weight", weights.importance, 0.0..=1_000.0)?;
        match self.fading {
            Curve::HalfLife(half) if half.is_zero() => Err(Error::invalid("half_life", "is zero")),
            Curve::MemVault { rate, damping } => limits::within("rate", rate, 0.0..=1_000.0)
                .and(limits::within("damping", damping, 0.0..=1_000.0)),
            _ => Ok(()),
        }
    }
}

/// What a hit's rank is made of. Only the ratios matter.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// How well it matches the query. More than 0.
    pub relevance: f64,
    /// Its strength, by the [`Curve`] in use.
    pub recency: f64,
    /// Its importance.
    pub importance: f64,
}

impl Default for Weights {
    /// Strength and importance only break near ties.
    fn default() -> Self {
        Self {
            relevance: 1.0,
            recency: 0.03,
            importance: 0.1,
        }
    }
}
