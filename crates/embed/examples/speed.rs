//! Measures the local model: `speed CACHE_DIR TEXT_FILE [auto|int8|f32] [THREADS] [MODEL]`.
//!
//! The file has one text a line. The first is the query; with no others, only the cold start is measured.

use std::error::Error;
use std::time::Instant;

use heirloom_embed::{
    DEFAULT_MODEL, Embedder, Embedding, LocalEmbedder, LocalOptions, Precision, Purpose,
};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [cache_dir, text_file, rest @ ..] = &arguments[..] else {
        return Err("usage: speed CACHE_DIR TEXT_FILE [auto|int8|f32] [THREADS] [MODEL]".into());
    };
    let mut options = LocalOptions::new(cache_dir.into());
    options.precision = match rest.first().map(String::as_str) {
        Some("int8") => Precision::Int8,
        Some("f32") => Precision::F32,
        _ => Precision::Auto,
    };
    options.threads = rest.get(1).map(|threads| threads.parse()).transpose()?;
    let model = rest.get(2).map_or(DEFAULT_MODEL, String::as_str);
    let content = std::fs::read_to_string(text_file)?;
    let texts: Vec<&str> = content.lines().collect();
    let (query, batch) = texts.split_first().ok_or("the file has no text")?;

    let start = Instant::now();
    let embedder = LocalEmbedder::new(model, options.clone());
    embedder.embed(&[query], Purpose::Query)?;
    println!(
        "first vector: {:.2} ms",
        start.elapsed().as_secs_f64() * 1e3
    );
    if batch.is_empty() {
        return Ok(());
    }
    // The embedder remembers its last text, so two spellings with the same tokens take turns.
    let spellings = [format!("{query} "), format!("{query}  ")];
    let round = std::cell::Cell::new(0);
    let ask = || {
        embedder.embed(
            &[&spellings[round.replace(1 - round.get())]],
            Purpose::Query,
        )
    };
    println!("query: {:.2} ms", fastest(50, ask)? * 1e3);
    println!(
        "batch: {:.0} texts/s",
        batch.len() as f64 / fastest(5, || embedder.embed(batch, Purpose::Passage))?
    );

    options.precision = Precision::F32;
    let exact = LocalEmbedder::new(model, options).embed(batch, Purpose::Passage)?;
    let cosine =
        |(a, b): (&Embedding, &Embedding)| a.vector.iter().zip(&b.vector).map(|(a, b)| a * b).sum();
    let cosines: Vec<f32> = embedder
        .embed(batch, Purpose::Passage)?
        .iter()
        .zip(&exact)
        .map(cosine)
        .collect();
    let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
    println!(
        "cosine to f32: mean {mean:.4}, least {:.4}",
        cosines.into_iter().fold(1.0, f32::min)
    );
    Ok(())
}

/// The seconds of the fastest round, which is the one least disturbed by other work.
fn fastest<T, E>(rounds: usize, work: impl Fn() -> Result<T, E>) -> Result<f64, E> {
    (0..rounds).try_fold(f64::MAX, |best, _| {
        let start = Instant::now();
        work().map(|_| best.min(start.elapsed().as_secs_f64()))
    })
}
