//! Keeps embeddings on disk, a file for each text, at a byte a dimension.

use std::fs;
use std::path::PathBuf;

use heirloom_embed::{EmbedError, Embedder, Embedding, Purpose, Token};
use sha2::{Digest, Sha256};

pub struct Cached<E> {
    pub embedder: E,
    pub folder: PathBuf,
}

impl<E: Embedder> Embedder for Cached<E> {
    fn id(&self) -> &str {
        self.embedder.id()
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        let failed = |cause: &dyn std::fmt::Display| {
            EmbedError::Unavailable(format!(
                "the cache in {} failed, and can be deleted: {cause}",
                self.folder.display()
            ))
        };
        let file = |text: &str| {
            let hash = Sha256::digest(format!("{}\n{purpose:?}\n{text}", self.id()));
            self.folder.join(
                hash[..16]
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect::<String>(),
            )
        };
        let missing: Vec<&str> = texts
            .iter()
            .copied()
            .filter(|text| !file(text).exists())
            .collect();
        let embedded = if missing.is_empty() {
            Vec::new()
        } else {
            self.embedder.embed(&missing, purpose)?
        };
        for (text, embedding) in missing.iter().zip(embedded) {
            let partial = file(text).with_extension(std::process::id().to_string());
            let saved = fs::write(&partial, encode(&embedding))
                .and_then(|()| fs::rename(&partial, file(text)));
            saved.map_err(|cause| failed(&cause))?;
        }
        let read = |text: &&str| {
            decode(&fs::read(file(text)).map_err(|cause| failed(&cause))?)
                .ok_or_else(|| failed(&"a file is cut short"))
        };
        texts.iter().map(read).collect()
    }
}

fn encode(embedding: &Embedding) -> Vec<u8> {
    let mut bytes = (embedding.vector.len() as u32).to_le_bytes().to_vec();
    bytes.extend(embedding.vector.iter().flat_map(|x| x.to_le_bytes()));
    for token in &embedding.tokens {
        let head = [
            token.span.start as u32,
            token.span.end as u32,
            token.known.into(),
        ];
        bytes.extend(head.into_iter().flat_map(u32::to_le_bytes));
        for state in [&token.vector, &token.middle] {
            let step = state
                .iter()
                .fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()))
                / 127.0;
            bytes.extend(step.to_le_bytes());
            bytes.extend(
                state
                    .iter()
                    .map(|x| ((x / step).round() as i8).cast_unsigned()),
            );
        }
    }
    bytes
}

fn decode(mut bytes: &[u8]) -> Option<Embedding> {
    let number =
        |bytes: &mut &[u8]| Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?));
    let dimensions = number(&mut bytes)? as usize;
    let vector = (0..dimensions)
        .map(|_| number(&mut bytes).map(f32::from_bits))
        .collect::<Option<_>>()?;
    let mut embedding = Embedding::new(vector);
    while !bytes.is_empty() {
        let span = number(&mut bytes)? as usize..number(&mut bytes)? as usize;
        let known = number(&mut bytes)? == 1;
        let mut state = || {
            let step = f32::from_bits(number(&mut bytes)?);
            let rounded = bytes.split_off(..dimensions)?.iter();
            Some(
                rounded
                    .map(|byte| f32::from(byte.cast_signed()) * step)
                    .collect(),
            )
        };
        let mut token = Token::new(span, known, state()?);
        token.middle = state()?;
        embedding.tokens.push(token);
    }
    Some(embedding)
}
