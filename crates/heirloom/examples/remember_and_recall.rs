//! Records a conversation, then asks for what matters. It downloads the default model on its first run.
//!
//! `cargo run --example remember_and_recall`

use std::sync::Arc;
use std::time::Duration;

use heirloom::{
    Context, DEFAULT_MODEL, Engine, LocalEmbedder, LocalOptions, MULTILINGUAL_MODEL, Message,
    Options, Recall, Remember,
};

fn main() -> heirloom::Result<()> {
    let folder = tempfile::tempdir()?;
    let models: std::path::PathBuf =
        std::env::var_os("HEIRLOOM_MODEL_DIR").map_or_else(|| "target/models".into(), Into::into);

    let mut options = Options::default();
    options.embedder = Some(Arc::new(LocalEmbedder::new(
        DEFAULT_MODEL,
        LocalOptions::new(models.clone()),
    )));
    // This one is downloaded only if a space's user writes another language than English.
    let multilingual = LocalEmbedder::new(MULTILINGUAL_MODEL, LocalOptions::new(models));
    options.multilingual_embedder = Some(Arc::new(multilingual));
    let space = Engine::open(folder.path().join("memory.db"), options)?.space("dana")?;

    space.record(&[
        Message::new("We adopted a greyhound last spring. Her name is Biscuit."),
        Message::new("The quarterly report is due on the ninth."),
    ])?;
    space.remember(&Remember::new("I am allergic to hazelnuts"))?;

    // Writes are durable and found by keyword at once. Embedding is a job, done when you have time for it.
    for warning in space.work(Duration::MAX)?.warnings {
        eprintln!("warning: {warning}");
    }

    for hit in space.recall(&Recall::new("What is my dog called?"))?.hits {
        println!("{:.2}  {}", hit.score, hit.text);
    }
    println!(
        "\n{}",
        space
            .context(&Context::new("Is praline safe with my allergies?"))?
            .text
    );
    Ok(())
}
