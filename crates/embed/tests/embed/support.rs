use std::path::{Path, PathBuf};

use heirloom_embed::{
    EmbedError, Embedder, Embedding, LocalEmbedder, LocalOptions, Precision, Purpose,
};

/// Where the real models are kept between runs.
pub fn model_dir() -> PathBuf {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap();
    std::env::var_os("HEIRLOOM_MODEL_DIR")
        .map_or_else(|| workspace.join("target/models"), PathBuf::from)
}

pub fn real_model(name: &str, precision: Precision) -> LocalEmbedder {
    let mut options = LocalOptions::new(model_dir());
    options.precision = precision;
    LocalEmbedder::new(name, options)
}

pub fn embed_one(embedder: &dyn Embedder, text: &str, purpose: Purpose) -> Embedding {
    embedder.embed(&[text], purpose).unwrap().remove(0)
}

pub fn unit(vector: &[f32]) -> Vec<f32> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter().map(|value| value / length).collect()
}

pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    unit(a).iter().zip(unit(b)).map(|(a, b)| a * b).sum()
}

/// The message with which `embedder` turns down a query.
pub fn unavailable(embedder: &dyn Embedder) -> String {
    match embedder.embed(&["anything"], Purpose::Query) {
        Err(EmbedError::Unavailable(message)) => message,
        other => panic!("expected the embedder to be unavailable, got {other:?}"),
    }
}
