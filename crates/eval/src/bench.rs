//! Loads histories into throwaway stores, and asks them questions.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use heirloom::{Engine, Hit, Method, Options, Recall, Recalled, Remember, Sleep, Space};
use heirloom_embed::{EmbedError, Embedder, Embedding, LocalEmbedder, LocalOptions, Purpose};
use tempfile::TempDir;

use crate::Result;
use crate::cache::Cached;
use crate::data::{History, Set};

const STORE: &str = "memory.db";
pub const SPACE: &str = "eval";

/// What the ranking has to go on. Each has its own column of weights.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Tokens,
    /// As with a service, which gives one vector for a text.
    Vectors,
    Keywords,
}

pub const MODES: [Mode; 3] = [Mode::Tokens, Mode::Vectors, Mode::Keywords];

pub struct Bench {
    pub model: Arc<dyn Embedder>,
    /// The same, with what it gives kept on disk.
    pub cached: Arc<dyn Embedder>,
    name: String,
    model_dir: PathBuf,
}

/// A history in a store of its own.
pub struct Loaded {
    pub history: History,
    pub space: Space,
    without_tokens: Space,
    folder: TempDir,
}

impl Bench {
    pub fn new(model: &str, model_dir: PathBuf, cache: &Path) -> Result<Self> {
        let folder = cache.join("states");
        std::fs::create_dir_all(&folder)
            .map_err(|cause| format!("cannot create {}: {cause}", folder.display()))?;
        let model_dir = std::path::absolute(model_dir)?;
        let local = || LocalEmbedder::new(model, LocalOptions::new(model_dir.clone()));
        let real = Arc::new(local());
        let cached = Arc::new(Cached {
            embedder: local(),
            folder,
        });
        Ok(Self {
            model: real,
            cached,
            name: model.to_owned(),
            model_dir,
        })
    }

    /// Makes the binary use this model, and none of the user's settings.
    pub fn isolate<'a>(&self, command: &'a mut Command, home: &Path) -> &'a mut Command {
        command.env_clear().current_dir(home).env("HOME", home);
        command
            .env("HEIRLOOM_MODEL", &self.name)
            .env("HEIRLOOM_MODEL_DIR", &self.model_dir)
    }

    pub fn load_all(&self, set: &Set) -> Result<Vec<Loaded>> {
        set.histories
            .iter()
            .map(|history| self.load(history.clone()))
            .collect()
    }

    pub fn load(&self, history: History) -> Result<Loaded> {
        self.load_after(None, history)
    }

    /// Into a copy of a store, if one is given.
    pub fn load_after(&self, earlier: Option<&Path>, history: History) -> Result<Loaded> {
        let folder = TempDir::new()?;
        let store = folder.path().join(STORE);
        earlier
            .map(|earlier| std::fs::copy(earlier, &store))
            .transpose()?;
        let space = open(&store, self.cached.clone())?.space(SPACE)?;
        for messages in history.messages.chunks(1_000) {
            space.record(messages)?;
        }
        for fact in &history.facts {
            space.remember(&Remember::new(fact))?;
        }
        let slept = space.sleep(&Sleep::default())?;
        if slept.pending_jobs > 0 {
            return Err(format!(
                "{} is not fully embedded: {}",
                history.id,
                slept.warnings.join("; ")
            )
            .into());
        }
        let without_tokens =
            open(&store, Arc::new(WithoutTokens(self.cached.clone())))?.space(SPACE)?;
        Ok(Loaded {
            history,
            space,
            without_tokens,
            folder,
        })
    }
}

impl Loaded {
    /// The same store, opened with no embedder.
    pub fn without_model(self) -> Result<Self> {
        let space =
            Engine::open(self.folder.path().join(STORE), Options::default())?.space(SPACE)?;
        Ok(Self { space, ..self })
    }

    pub fn ask(&self, question: &str, mode: Mode, k: usize, explain: bool) -> Result<Recalled> {
        let mut request = Recall::new(question);
        request.k = k;
        request.peek = true;
        request.explain = explain;
        request.method = if mode == Mode::Keywords {
            Method::Keyword
        } else {
            Method::Hybrid
        };
        let recalled = if mode == Mode::Vectors {
            &self.without_tokens
        } else {
            &self.space
        }
        .recall(&request)?;
        match recalled.warnings.first() {
            Some(warning) => Err(warning.as_str().into()),
            None => Ok(recalled),
        }
    }
}

pub fn open(location: impl AsRef<Path>, embedder: Arc<dyn Embedder>) -> Result<Engine> {
    let mut options = Options::default();
    options.embedder = Some(embedder);
    Ok(Engine::open(location, options)?)
}

/// Which piece of the evidence a hit is. The pieces of a chopped message count as the message.
pub fn evidence_index(hit: &Hit, evidence: &[String]) -> Option<usize> {
    let label = hit.reference.as_deref().map_or(&*hit.text, |id| {
        id.split(crate::cases::PIECE).next().unwrap_or(id)
    });
    evidence.iter().position(|wanted| wanted == label)
}

struct WithoutTokens(Arc<dyn Embedder>);

impl Embedder for WithoutTokens {
    fn id(&self) -> &str {
        self.0.id()
    }

    fn embed(
        &self,
        texts: &[&str],
        purpose: Purpose,
    ) -> std::result::Result<Vec<Embedding>, EmbedError> {
        Ok(self
            .0
            .embed(texts, purpose)?
            .into_iter()
            .map(|embedding| Embedding::new(embedding.vector))
            .collect())
    }
}
