//! Models in a folder, and their prepared weights in the cache.

use std::fs;
use std::path::PathBuf;

use heirloom_embed::{DEFAULT_MODEL, Embedder, LocalEmbedder, LocalOptions, Precision, Purpose};
use safetensors::Dtype;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{embed_one, model_dir, real_model, unavailable};
use crate::tiny_model::{self, Files, flip_bit};

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self::with([])
    }

    fn with<const N: usize>(changes: [(&'static str, Vec<u8>); N]) -> Self {
        let home = Self(TempDir::new().unwrap());
        tiny_model::write(
            &home.path("model"),
            &tiny_model::files()
                .into_iter()
                .chain(changes)
                .collect::<Files>(),
        );
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn embedder(&self, folder: &str) -> LocalEmbedder {
        LocalEmbedder::new(
            self.path(folder).to_str().unwrap(),
            LocalOptions::new(self.path("cache")),
        )
    }

    fn vector(&self) -> Vec<f32> {
        embed_one(&self.embedder("model"), "oak elm", Purpose::Query).vector
    }
}

#[test]
fn the_id_follows_the_weights_and_not_the_path() {
    let home = Home::new();
    let (id, vector) = (home.embedder("model").id().to_owned(), home.vector());
    fs::rename(home.path("model"), home.path("moved")).unwrap();
    assert_eq!(home.embedder("moved").id(), id);
    assert_eq!(
        home.embedder("model").id(),
        id,
        "a folder that is away keeps its id"
    );

    fs::rename(home.path("moved"), home.path("model")).unwrap();
    let running = home.embedder("model");
    assert_eq!(running.id(), id);
    flip_bit(&home.path("model/model.safetensors"), 2);
    assert_ne!(home.embedder("model").id(), id);
    assert_ne!(home.vector(), vector);
    assert!(unavailable(&running).contains("files changed"));
}

#[test]
fn a_folder_with_the_default_model_has_its_id() {
    real_model(DEFAULT_MODEL, Precision::Auto)
        .install()
        .unwrap();
    let folder = model_dir().join(DEFAULT_MODEL.replace('/', "--"));
    assert_eq!(
        Home::new().embedder(folder.to_str().unwrap()).id(),
        DEFAULT_MODEL
    );
}

#[test]
fn prepared_weights_are_reused_and_remade_when_damaged() {
    let home = Home::new();
    let vector = home.vector();
    let mut cached = fs::read_dir(home.path("cache/prepared"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pack = cached
        .find(|path| path.extension().unwrap() == "pack")
        .unwrap();
    let whole = fs::read(&pack).unwrap();
    let written = fs::metadata(&pack).unwrap().modified().unwrap();
    assert_eq!(home.vector(), vector);
    assert_eq!(fs::metadata(&pack).unwrap().modified().unwrap(), written);

    let damages: [&dyn Fn(); 3] = [
        &|| flip_bit(&pack, whole.len() - 2),
        &|| fs::write(&pack, &whole[..whole.len() / 2]).unwrap(),
        &|| fs::write(&pack, "").unwrap(),
    ];
    for damage in damages {
        damage();
        assert_eq!(home.vector(), vector);
        assert!(fs::read(&pack).unwrap() == whole);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let home = Home::new();
    fs::write(home.path("cache"), "a file in the way").unwrap();
    assert_eq!(home.vector(), Home::new().vector());
}

#[test]
fn files_as_they_are_saved_give_the_same_vectors() {
    let expected = Home::new().vector();
    for (dtype, prefix) in [(Dtype::F16, ""), (Dtype::BF16, ""), (Dtype::F32, "bert.")] {
        assert_eq!(
            Home::with([("model.safetensors", tiny_model::weights(dtype, prefix))]).vector(),
            expected
        );
    }
    let edited = |name| {
        (
            name,
            ["\u{feff}".as_bytes(), &tiny_model::files()[name], b"\r\n"].concat(),
        )
    };
    assert_eq!(
        Home::with([edited("config.json"), edited("tokenizer.json")]).vector(),
        expected
    );
}

#[test]
fn pooling_and_prompts_come_from_the_models_files() {
    let plain = Home::new();
    let first_token = Home::with([(
        "1_Pooling/config.json",
        br#"{"pooling_mode_cls_token": true}"#.to_vec(),
    )]);
    assert_ne!(first_token.vector(), plain.vector());
    assert_ne!(
        first_token.embedder("model").id(),
        plain.embedder("model").id()
    );

    let prompted = Home::with([(
        "config_sentence_transformers.json",
        br#"{"prompts": {"query": "oak "}}"#.to_vec(),
    )]);
    assert_eq!(
        embed_one(&prompted.embedder("model"), "elm", Purpose::Query).vector,
        plain.vector()
    );
    assert_eq!(
        embed_one(&prompted.embedder("model"), "oak elm", Purpose::Passage).vector,
        plain.vector()
    );
}

#[test]
fn a_model_that_cannot_run_says_why() {
    let config = |key: &str, value| {
        let mut config = tiny_model::config();
        config[key] = value;
        ("config.json", config.to_string().into_bytes())
    };
    for (change, expected) in [
        (
            config("model_type", json!("mpnet")),
            "model_type \"mpnet\" cannot run in process",
        ),
        (config("num_attention_heads", json!(0)), "multiple of 16"),
        (config("hidden_size", json!(32)), "does not fit config.json"),
        (
            config("num_hidden_layers", json!(2)),
            "has no encoder.layer.1",
        ),
        (
            (
                "modules.json",
                br#"[{"type": "sentence_transformers.models.Dense"}]"#.to_vec(),
            ),
            "Dense module",
        ),
        (
            (
                "1_Pooling/config.json",
                br#"{"pooling_mode_max_tokens": true}"#.to_vec(),
            ),
            "pooling by max_tokens",
        ),
        (
            ("tokenizer.json", b"{".to_vec()),
            "tokenizer.json is damaged",
        ),
        (
            (
                "model.safetensors",
                tiny_model::files()["model.safetensors"][..5000].to_vec(),
            ),
            "safetensors is damaged",
        ),
        (("model.safetensors", Vec::new()), "safetensors is damaged"),
        (
            (
                "model.safetensors",
                b"version https://git-lfs.github.com/spec/v1".to_vec(),
            ),
            "git lfs pull",
        ),
    ] {
        let message = unavailable(&Home::with([change]).embedder("model"));
        assert!(message.contains(expected), "{message}");
    }
    let home = Home::new();
    assert!(home.embedder("model").is_installed() && !home.embedder("nowhere").is_installed());
    assert!(unavailable(&home.embedder("nowhere")).contains("no such folder"));
}
