//! An embedder for tests that are not about meaning.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use heirloom::{EmbedError, Embedder, Embedding, Purpose};

const DIMENSIONS: usize = 128;

/// Sums a random vector for each word. Two ids give unrelated vectors of the same length.
pub struct WordEmbedder {
    id: String,
    failure: Mutex<Option<(String, EmbedError)>>,
    seen: Mutex<Vec<String>>,
}

impl WordEmbedder {
    pub fn new(id: &str) -> Arc<Self> {
        Arc::new(Self {
            id: id.into(),
            failure: Mutex::default(),
            seen: Mutex::default(),
        })
    }

    /// From now on, fails every call with a text that holds `part`.
    pub fn fail_on(&self, part: &str, error: EmbedError) {
        *self.failure.lock().unwrap() = Some((part.into(), error));
    }

    pub fn recover(&self) {
        *self.failure.lock().unwrap() = None;
    }

    /// Every text that it was given.
    pub fn seen(&self) -> Vec<String> {
        self.seen.lock().unwrap().clone()
    }

    fn vector(&self, text: &str) -> Vec<f32> {
        let text = text.to_lowercase();
        let words: Vec<&str> = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let component = |word: &str, dimension: usize| {
            let mut hasher = DefaultHasher::new();
            (&self.id, word, dimension).hash(&mut hasher);
            f32::from(hasher.finish() as i16)
        };
        (0..DIMENSIONS)
            .map(|dimension| words.iter().map(|word| component(word, dimension)).sum())
            .collect()
    }
}

impl Embedder for WordEmbedder {
    fn id(&self) -> &str {
        &self.id
    }

    fn embed(&self, texts: &[&str], _purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        self.seen
            .lock()
            .unwrap()
            .extend(texts.iter().map(ToString::to_string));
        match &*self.failure.lock().unwrap() {
            Some((part, error)) if texts.iter().any(|text| text.contains(part)) => {
                Err(error.clone())
            }
            _ => Ok(texts
                .iter()
                .map(|text| Embedding::new(self.vector(text)))
                .collect()),
        }
    }
}
