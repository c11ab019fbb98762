//! Prints the inputs of the reader's heads, so that `training/train.py` fits them on exactly what they will see.
//!
//! Usage: `features MODEL_DIR words|english|multilingual`. Each line of input is a JSON list of examples, each a list of
//! one text or two. For each example it writes a count and that many numbers, all as this machine's `f32`.

use std::collections::HashMap;
use std::error::Error;
use std::io::{BufWriter, Write};

use heirloom_embed::{
    DEFAULT_MODEL, Embedder, LocalEmbedder, LocalOptions, MULTILINGUAL_MODEL, Purpose, features,
};
use heirloom_language::reader::{pair_features, word_features};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, kind] = arguments.as_slice() else {
        return Err("usage: features MODEL_DIR words|english|multilingual".into());
    };
    let model = if kind == "multilingual" {
        MULTILINGUAL_MODEL
    } else {
        DEFAULT_MODEL
    };
    let embedder = LocalEmbedder::new(model, LocalOptions::new(folder.into()));
    let mut output = BufWriter::new(std::io::stdout().lock());
    let mut embeddings = HashMap::new();
    for line in std::io::stdin().lines() {
        let examples: Vec<Vec<String>> = serde_json::from_str(&line?)?;
        let mut texts: Vec<&str> = examples.iter().flatten().map(String::as_str).collect();
        texts.sort_unstable();
        texts.dedup();
        texts.retain(|text| kind != "words" && !embeddings.contains_key(*text));
        let embedded = embedder.embed(&texts, Purpose::Passage)?;
        embeddings.extend(texts.into_iter().map(str::to_owned).zip(embedded));
        for example in &examples {
            let numbers = match example.as_slice() {
                [text] if kind == "words" => word_features(text)
                    .into_iter()
                    .map(|input| input as f32)
                    .collect(),
                [text] => features::of_sentence(&embeddings[text]),
                [earlier, later] => {
                    pair_features((earlier, &embeddings[earlier]), (later, &embeddings[later]))
                }
                _ => return Err("an example has one text or two".into()),
            };
            output.write_all(&(numbers.len() as f32).to_ne_bytes())?;
            output.write_all(bytemuck::cast_slice(&numbers))?;
        }
        output.flush()?;
    }
    Ok(())
}
