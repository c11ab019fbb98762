//! A BERT sentence model that runs in this process.

mod bert;
mod download;
mod files;
mod folder;
mod halves;
mod hub;
pub(crate) mod kernels;
mod model;
mod options;
mod pack;
mod prepared;
mod spec;
mod tensors;
#[cfg(test)]
mod tests;
mod tokenizer;
mod unigram;
mod vocabulary;
mod weights;
mod wordpiece;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use model::Model;
pub use options::{DownloadProgress, LocalOptions, Precision};
use prepared::Prepared;

use crate::{EmbedError, Embedder, Embedding, Purpose};

/// The model that is used unless another is chosen.
pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The model for a space whose user writes another language than English.
pub const MULTILINGUAL_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// How long a failed load is cached before it is retried.
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// Embeds with a BERT model on this machine's processor.
///
/// ```no_run
/// use heirloom_embed::{DEFAULT_MODEL, Embedder, LocalEmbedder, LocalOptions, Purpose};
///
/// let embedder = LocalEmbedder::new(DEFAULT_MODEL, LocalOptions::new("models".into()));
/// let embeddings = embedder.embed(&["Where is the spare key?"], Purpose::Query)?;
/// assert_eq!(embeddings[0].vector.len(), 384);
/// # Ok::<(), heirloom_embed::EmbedError>(())
/// ```
pub struct LocalEmbedder {
    /// `None` for a model that the user keeps in a folder.
    hub_name: Option<String>,
    folder: PathBuf,
    options: LocalOptions,
    folder_id: OnceLock<String>,
    model: OnceLock<Model>,
    /// Also held while loading, so that only one thread loads.
    last_failure: Mutex<Option<(Instant, EmbedError)>>,
    /// The last text that came alone, after its prefix. One prompt is read, and then searched for in several spaces.
    last_text: Mutex<Option<(String, Vec<Embedding>)>>,
}

impl LocalEmbedder {
    /// `model` is a folder, or a name on the hub such as [`DEFAULT_MODEL`]. It is loaded, and if need be downloaded,
    /// when it is first used.
    pub fn new(model: &str, options: LocalOptions) -> Self {
        let hub_name = hub_name(model);
        let folder = match &hub_name {
            Some(name) => options.cache_dir.join(name.replace('/', "--")),
            None => PathBuf::from(model),
        };
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        Self {
            hub_name,
            folder,
            options,
            folder_id: OnceLock::new(),
            model: OnceLock::new(),
            last_failure: Mutex::default(),
            last_text: Mutex::default(),
        }
    }

    /// Whether the model's files are there. This does not read them.
    pub fn is_installed(&self) -> bool {
        match &self.hub_name {
            Some(name) => hub::is_installed(name, &self.folder),
            None => self.check_folder().is_ok(),
        }
    }

    /// Checks the model's files, downloads what is missing or damaged, and loads it, even if that failed just now.
    pub fn install(&self) -> Result<(), EmbedError> {
        self.check_files()
            .map_err(|cause| self.unavailable(&cause))?;
        *self
            .last_failure
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = None;
        self.model().map(drop)
    }

    fn model(&self) -> Result<&Model, EmbedError> {
        let mut last_failure = self
            .last_failure
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        if let Some((_, error)) = last_failure
            .as_ref()
            .filter(|(time, _)| time.elapsed() < RETRY_AFTER)
        {
            return Err(error.clone());
        }
        match self.load() {
            Ok(model) => Ok(self.model.get_or_init(|| model)),
            Err(cause) => Err(last_failure
                .insert((Instant::now(), self.unavailable(&cause)))
                .1
                .clone()),
        }
    }

    fn embed_alone(&self, text: &str, purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        let model = self.model()?;
        let key = [model.prefix(purpose), "\0", text].concat();
        let last = || {
            self.last_text
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some((known, embeddings)) = &*last()
            && *known == key
        {
            return Ok(embeddings.clone());
        }
        let embeddings = model.embed(&[text], purpose, self.threads())?;
        *last() = Some((key, embeddings.clone()));
        Ok(embeddings)
    }

    fn threads(&self) -> usize {
        // Asking reads several files on Linux.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.options.threads.unwrap_or_else(|| *CORES).max(1)
    }

    fn load(&self) -> Result<Model, String> {
        let prepared = Prepared::new(&self.folder, &self.options);
        let model = match prepared.open() {
            Some(model) => model,
            None => self.check_files().and_then(|()| prepared.build())?,
        };
        // Vectors must never be stored under the id of other weights.
        if self.hub_name.is_none() && self.id() != folder::id(&self.folder, &self.options.cache_dir)
        {
            return Err(
                "its files changed while this process was running; start it again".to_owned(),
            );
        }
        Ok(model)
    }

    fn check_files(&self) -> Result<(), String> {
        match &self.hub_name {
            Some(name) => hub::install(name, &self.folder, &self.options),
            None => self.check_folder(),
        }
    }

    fn check_folder(&self) -> Result<(), String> {
        if !self.folder.is_dir() {
            return Err(
                "there is no such folder; give a model's folder, or its name on the hub".to_owned(),
            );
        }
        match files::REQUIRED
            .into_iter()
            .find(|name| !self.folder.join(name).is_file())
        {
            Some(name) => Err(format!(
                "{name} is missing; a model needs {}",
                files::REQUIRED.join(", ")
            )),
            None => Ok(()),
        }
    }

    fn name(&self) -> String {
        self.hub_name
            .clone()
            .unwrap_or_else(|| self.folder.display().to_string())
    }

    fn unavailable(&self, cause: &str) -> EmbedError {
        EmbedError::Unavailable(format!(
            "cannot load the embedding model {}: {cause}",
            self.name()
        ))
    }
}

impl Embedder for LocalEmbedder {
    fn id(&self) -> &str {
        match &self.hub_name {
            Some(name) => name,
            None => self
                .folder_id
                .get_or_init(|| folder::id(&self.folder, &self.options.cache_dir)),
        }
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        match texts {
            [] => Ok(Vec::new()),
            [text] => self.embed_alone(text, purpose),
            _ => self.model()?.embed(texts, purpose, self.threads()),
        }
    }

    /// Opens a model that is ready. Anything more, and the check of a user's folder, is left to `embed`.
    fn prepare(&self) {
        let _loading = self.last_failure.lock();
        if self.hub_name.is_some()
            && self.model.get().is_none()
            && let Some(model) = Prepared::new(&self.folder, &self.options).open()
        {
            self.model.get_or_init(|| model);
        }
    }
}

impl fmt::Debug for LocalEmbedder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("LocalEmbedder");
        fields
            .field("model", &self.name())
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

/// `owner/name`, unless `model` is a path. A name without an owner is one of sentence-transformers.
fn hub_name(model: &str) -> Option<String> {
    let name = if model.contains('/') {
        model.to_owned()
    } else {
        format!("sentence-transformers/{model}")
    };
    let is_valid = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
    };
    let is_name = name
        .split_once('/')
        .is_some_and(|(owner, name)| is_valid(owner) && is_valid(name));
    // A folder in the working directory must not shadow the default model.
    (model == DEFAULT_MODEL || is_name && !Path::new(model).is_dir()).then_some(name)
}
