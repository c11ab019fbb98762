//! Keeps the embeddings of facts from one job to the next. The judge needs their token states, which are not stored.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{EmbedError, Embedder, Embedding, Purpose};

/// About 30 MB, or 500 facts.
const MOST_TOKENS: usize = 10_000;

/// The texts that one model embedded last, the latest at the back.
#[derive(Default)]
pub(crate) struct RecentEmbeddings(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    model: String,
    entries: VecDeque<(String, Embedding)>,
    tokens: usize,
}

impl RecentEmbeddings {
    /// The same model, which runs only on the passages that are not kept.
    pub fn in_front_of<'a>(&'a self, model: &'a dyn Embedder) -> impl Embedder {
        Cached {
            recent: self,
            model,
        }
    }

    pub fn clear(&self) {
        *self.lock() = Kept::default();
    }

    fn of(&self, model: &dyn Embedder) -> MutexGuard<'_, Kept> {
        let mut kept = self.lock();
        if kept.model != model.id() {
            *kept = Kept {
                model: model.id().to_owned(),
                ..Kept::default()
            };
        }
        kept
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    fn get(&self, text: &str) -> Option<Embedding> {
        let entry = self.entries.iter().rfind(|(known, _)| known == text);
        entry.map(|(_, embedding)| embedding.clone())
    }

    fn add(&mut self, text: &str, embedding: &Embedding) {
        self.tokens += 1 + embedding.tokens.len();
        self.entries.push_back((text.to_owned(), embedding.clone()));
        while self.tokens > MOST_TOKENS
            && let Some((_, oldest)) = self.entries.pop_front()
        {
            self.tokens -= 1 + oldest.tokens.len();
        }
    }
}

struct Cached<'a> {
    recent: &'a RecentEmbeddings,
    model: &'a dyn Embedder,
}

impl Embedder for Cached<'_> {
    fn id(&self) -> &str {
        self.model.id()
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        if purpose != Purpose::Passage {
            return self.model.embed(texts, purpose);
        }
        let kept = self.recent.of(self.model);
        let mut found: Vec<Option<Embedding>> = texts.iter().map(|text| kept.get(text)).collect();
        drop(kept);
        let missing: Vec<usize> = (0..texts.len()).filter(|&at| found[at].is_none()).collect();
        if missing.is_empty() {
            return Ok(found.into_iter().flatten().collect());
        }
        let new: Vec<&str> = missing.iter().map(|&at| texts[at]).collect();
        let embeddings = self.model.embed(&new, purpose)?;
        if embeddings.len() != new.len() {
            let cause = format!("{} did not give one vector for each text", self.id());
            return Err(EmbedError::Unavailable(cause));
        }
        let mut kept = self.recent.of(self.model);
        for (at, embedding) in missing.into_iter().zip(embeddings) {
            kept.add(texts[at], &embedding);
            found[at] = Some(embedding);
        }
        Ok(found.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Token;

    /// Its vector holds the text's length and the number of the call. Each character is a token.
    struct Counting(&'static str, Mutex<f32>);

    impl Embedder for Counting {
        fn id(&self) -> &str {
            self.0
        }

        fn embed(&self, texts: &[&str], _: Purpose) -> Result<Vec<Embedding>, EmbedError> {
            let mut call = self.1.lock().unwrap();
            *call += 1.0;
            let embed = |text: &&str| {
                let mut embedding = Embedding::new(vec![text.len() as f32, *call]);
                embedding.tokens = vec![Token::new(0..1, true, Vec::new()); text.len()];
                embedding
            };
            Ok(texts.iter().map(embed).collect())
        }
    }

    #[test]
    fn only_the_latest_embeddings_of_the_same_model_are_used_again() {
        let recent = RecentEmbeddings::default();
        let [one, other] = ["one", "other"].map(|id| Counting(id, Mutex::default()));
        let embed = |model: &Counting, texts: &[&str]| -> Vec<Vec<f32>> {
            let embeddings = recent.in_front_of(model).embed(texts, Purpose::Passage);
            embeddings
                .unwrap()
                .into_iter()
                .map(|it| it.vector)
                .collect()
        };
        embed(&one, &["a"]);
        assert_eq!(embed(&one, &["bb", "a"]), [[2.0, 2.0], [1.0, 1.0]]);
        embed(&one, &[&"c".repeat(MOST_TOKENS - 4)]);
        assert_eq!(embed(&one, &["bb", "a"]), [[2.0, 2.0], [1.0, 4.0]]);
        assert_eq!(embed(&other, &["a"]), [[1.0, 1.0]]);
    }
}
