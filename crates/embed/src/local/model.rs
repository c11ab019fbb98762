//! A loaded model: from texts to embeddings, on several threads.

use std::fs::File;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread;

use super::bert::{Bert, Rows};
use super::halves::FEWEST_TOKENS;
use super::kernels::Processor;
use super::kernels::elementwise::add;
use super::pack::Pack;
use super::spec::{Pooling, Spec};
use super::tokenizer::{Piece, Tokenizer};
use super::weights::Weights;
use crate::{EmbedError, Embedding, Purpose, Token};

/// The text in one forward pass: enough to fill the tiles, but small enough to spread a batch evenly over threads.
const GROUP_BYTES: usize = 600;
/// No token needs more text than this, so the rest of a huge text is never read.
const MAX_BYTES_PER_TOKEN: usize = 128;

/// A call holds a clone for each thread that it may use, so that the others can tell how many are in use.
static THREADS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

pub(super) struct Model {
    pub spec: Spec,
    pub weights: Weights,
    pub pack: Pack,
    pub tokenizer: Tokenizer,
    pub word_file: Mutex<File>,
    pub processor: Processor,
}

impl Model {
    /// Text vectors have length 1.
    pub fn embed(
        &self,
        texts: &[&str],
        purpose: Purpose,
        threads: usize,
    ) -> Result<Vec<Embedding>, EmbedError> {
        let prefix = self.prefix(purpose);
        let groups = groups(texts, threads);
        let _in_use = vec![THREADS.clone(); groups.len().max(2).min(threads)];
        let all_in_use = Arc::strong_count(&THREADS) - 1;
        let may_halve = texts.len() == 1 && (2..=threads).contains(&all_in_use);
        let mut results = vec![Ok(Vec::new()); groups.len()];
        let queue = Mutex::new(groups.iter().zip(&mut results));
        let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            while let Some((group, result)) = take() {
                *result = self.embed_group(group, prefix, may_halve);
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads.min(groups.len()) {
                // If no thread can be started, this one does all the work.
                let _ = thread::Builder::new()
                    .name("embed".to_owned())
                    .spawn_scoped(scope, work);
            }
            work();
        });
        Ok(results
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    pub fn prefix(&self, purpose: Purpose) -> &str {
        match purpose {
            Purpose::Query => &self.spec.query_prefix,
            Purpose::Passage => &self.spec.passage_prefix,
        }
    }

    fn embed_group(
        &self,
        texts: &[&str],
        prefix: &str,
        may_halve: bool,
    ) -> Result<Vec<Embedding>, EmbedError> {
        let texts: Vec<Vec<Piece>> = texts
            .iter()
            .map(|text| self.split(prefix, text))
            .collect::<Result<_, _>>()?;
        let lengths: Vec<usize> = texts.iter().map(Vec::len).collect();
        let word_vectors = self.word_vectors(&texts)?;
        let bert = Bert {
            spec: &self.spec,
            weights: &self.weights,
            pack: &self.pack,
            processor: self.processor,
        };
        let Rows { states, middle, .. } = match lengths[..] {
            [length] if may_halve && length >= FEWEST_TOKENS => bert.run_in_halves(word_vectors),
            _ => bert.run(word_vectors, &lengths),
        };
        let mut start = 0;
        let pool = |pieces: &Vec<Piece>| {
            let rows = start..start + pieces.len() * self.spec.hidden;
            start = rows.end;
            self.pool(pieces, &states[rows.clone()], &middle[rows])
        };
        texts.iter().map(pool).collect()
    }

    /// Spans are within `text`, so those of the prefix are empty.
    fn split(&self, prefix: &str, text: &str) -> Result<Vec<Piece>, EmbedError> {
        let text = [
            prefix,
            &text[..text.floor_char_boundary(self.spec.max_tokens * MAX_BYTES_PER_TOKEN)],
        ]
        .concat();
        let mut pieces = (self.tokenizer.split(&self.pack, &text)).map_err(|cause| {
            EmbedError::Refused(format!("the model's tokenizer cannot read a text: {cause}"))
        })?;
        for Piece { span, .. } in &mut pieces {
            // Some tokenizers count the space before a word as part of it.
            let start = span.end
                - text
                    .get(span.clone())
                    .unwrap_or_default()
                    .trim_start()
                    .len();
            *span = start.saturating_sub(prefix.len())..span.end.saturating_sub(prefix.len());
        }
        Ok(pieces)
    }

    fn word_vectors(&self, texts: &[Vec<Piece>]) -> Result<Vec<f32>, EmbedError> {
        let mut vectors =
            Vec::with_capacity(texts.iter().map(Vec::len).sum::<usize>() * self.spec.hidden);
        let mut file = self
            .word_file
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        for piece in texts.iter().flatten() {
            vectors.extend(
                self.weights
                    .words
                    .read_row(&mut file, piece.id as usize)
                    .map_err(|error| {
                        EmbedError::Unavailable(format!(
                            "cannot read the embedding model's words ({error}); replace its files"
                        ))
                    })?,
            );
        }
        Ok(vectors)
    }

    fn pool(
        &self,
        pieces: &[Piece],
        rows: &[f32],
        middle: &[f32],
    ) -> Result<Embedding, EmbedError> {
        let rows = rows.chunks(self.spec.hidden);
        let pooled = match self.spec.pooling {
            Pooling::Mean => pieces.len(),
            Pooling::First => 1,
        };
        let mut vector = vec![0.0; self.spec.hidden];
        rows.clone()
            .take(pooled)
            .for_each(|row| add(&mut vector, row));
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(EmbedError::Refused(
                "the embedding model gives no vector for a text".to_owned(),
            ));
        }
        vector.iter_mut().for_each(|value| *value /= length);
        let tokens = pieces
            .iter()
            .zip(rows.zip(middle.chunks(self.spec.hidden)))
            .filter(|(piece, _)| !piece.span.is_empty())
            .map(|(piece, (row, middle))| Token {
                span: piece.span.clone(),
                known: piece.known,
                vector: row.to_vec(),
                middle: middle.to_vec(),
            });
        Ok(Embedding {
            vector,
            tokens: tokens.collect(),
        })
    }
}

/// Splits texts into groups that get smaller towards the end, so that the threads finish together.
fn groups<'a, 'b>(mut texts: &'a [&'b str], threads: usize) -> Vec<&'a [&'b str]> {
    let cost = |text: &&str| text.len() + 8;
    let mut remaining: usize = texts.iter().map(cost).sum();
    let mut groups = Vec::new();
    while !texts.is_empty() {
        let target = (remaining / threads).clamp(1, GROUP_BYTES);
        let mut count = 0;
        let mut size = 0;
        while count < texts.len() && size < target {
            size += cost(&texts[count]);
            count += 1;
        }
        groups.push(&texts[..count]);
        texts = &texts[count..];
        remaining -= size;
    }
    groups
}
