//! Settings of the local model.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// How a [`LocalEmbedder`](super::LocalEmbedder) gets and runs its model.
#[derive(Clone)]
#[non_exhaustive]
pub struct LocalOptions {
    /// Where models and their prepared weights are kept. Any number of processes may share it.
    pub cache_dir: PathBuf,
    /// False forbids all downloads.
    pub downloads: bool,
    /// Hugging Face, or a mirror of it.
    pub hub_url: String,
    /// A token for private and gated models. It is sent only to the hub, and not to the targets of redirects.
    pub hub_token: Option<String>,
    /// An HTTP or SOCKS proxy for downloads.
    pub proxy: Option<String>,
    /// The most threads that one call uses. `None` means all cores.
    pub threads: Option<usize>,
    /// The arithmetic of the forward pass. It does not change the embedder's id.
    pub precision: Precision,
    /// Called as a download advances.
    pub progress: Option<ProgressCallback>,
}

type ProgressCallback = Arc<dyn Fn(&DownloadProgress) + Send + Sync>;

impl LocalOptions {
    /// The defaults, with models kept in `cache_dir`.
    pub fn new(cache_dir: PathBuf) -> Self {
        Self {
            cache_dir,
            downloads: true,
            hub_url: "https://huggingface.co".to_owned(),
            hub_token: None,
            proxy: None,
            threads: None,
            precision: Precision::Auto,
            progress: None,
        }
    }
}

impl fmt::Debug for LocalOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("LocalOptions")
            .field("cache_dir", &self.cache_dir)
            .field("downloads", &self.downloads)
            .field("hub_url", &crate::net::origin(&self.hub_url))
            .field("threads", &self.threads)
            .field("precision", &self.precision)
            .finish_non_exhaustive()
    }
}

/// The arithmetic of a model's matrix products.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Precision {
    /// `Int8` if it is faster on this processor and accurate enough for this model, otherwise `F32`.
    #[default]
    Auto,
    /// 8-bit integers.
    Int8,
    /// 32-bit floats, as the model was published.
    F32,
}

/// How far the download of one file has come.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DownloadProgress {
    /// The file's name within the model.
    pub file: String,
    /// Bytes so far.
    pub done: u64,
    /// The file's size in bytes, or 0 if the hub does not say.
    pub total: u64,
}
