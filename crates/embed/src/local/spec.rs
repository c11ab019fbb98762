//! A model's architecture and usage, as read from its configuration files.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files;
use super::kernels::PANEL;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Spec {
    pub hidden: usize,
    pub intermediate: usize,
    pub heads: usize,
    pub layers: usize,
    pub epsilon: f32,
    /// Including special tokens.
    pub max_tokens: usize,
    pub lowercase: bool,
    pub pooling: Pooling,
    pub query_prefix: String,
    pub passage_prefix: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Pooling {
    Mean,
    First,
}

#[derive(Deserialize)]
struct Config {
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f32>,
}

#[derive(Deserialize, Default)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
    do_lower_case: Option<bool>,
}

#[derive(Deserialize, Default)]
struct Prompts {
    prompts: Option<HashMap<String, String>>,
}

#[derive(Deserialize)]
struct Module {
    r#type: String,
}

impl Spec {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let config = read_config(folder)?;
        let sentence: SentenceConfig =
            read_json(folder, files::SENTENCE_CONFIG)?.unwrap_or_default();
        let max_tokens = sentence
            .max_seq_length
            .unwrap_or(usize::MAX)
            .min(config.max_position_embeddings);
        if max_tokens < 3 {
            return Err(format!(
                "its maximum length of {max_tokens} tokens leaves no room for text"
            ));
        }
        check_modules(folder)?;
        let (query_prefix, passage_prefix) = read_prefixes(folder)?;
        Ok(Self {
            hidden: config.hidden_size,
            intermediate: config.intermediate_size,
            heads: config.num_attention_heads,
            layers: config.num_hidden_layers,
            epsilon: config.layer_norm_eps.unwrap_or(1e-12),
            max_tokens,
            lowercase: sentence.do_lower_case.unwrap_or(false),
            pooling: read_pooling(folder)?,
            query_prefix,
            passage_prefix,
        })
    }
}

fn unsupported(what: &str) -> String {
    format!(
        "{what} cannot run in process; choose a BERT model, or serve this one from an OpenAI-compatible endpoint"
    )
}

fn read_config(folder: &Path) -> Result<Config, String> {
    let json: Value = read_json(folder, files::CONFIG)?.ok_or("config.json is missing")?;
    for (key, supported) in [
        ("model_type", "bert"),
        ("hidden_act", "gelu"),
        ("position_embedding_type", "absolute"),
    ] {
        if let Some(value) = json[key].as_str().filter(|&value| value != supported) {
            return Err(unsupported(&format!("a model with {key} \"{value}\"")));
        }
    }
    let config: Config =
        serde_json::from_value(json).map_err(|error| format!("config.json: {error}"))?;
    let hidden = config.hidden_size;
    let heads = config.num_attention_heads;
    let fits = |width: usize| width > 0 && width.is_multiple_of(PANEL);
    if !(heads > 0
        && hidden.is_multiple_of(heads)
        && fits(hidden / heads)
        && fits(config.intermediate_size))
    {
        return Err(unsupported(&format!(
            "a model whose heads or layers are not a multiple of {PANEL} wide"
        )));
    }
    Ok(config)
}

fn check_modules(folder: &Path) -> Result<(), String> {
    for module in read_json::<Vec<Module>>(folder, files::MODULES)?.unwrap_or_default() {
        let kind = module.r#type.rsplit('.').next().unwrap_or_default();
        if !matches!(kind, "Transformer" | "Pooling" | "Normalize") {
            return Err(unsupported(&format!("a model with a {kind} module")));
        }
    }
    Ok(())
}

fn read_pooling(folder: &Path) -> Result<Pooling, String> {
    let json: HashMap<String, Value> = read_json(folder, files::POOLING)?.unwrap_or_default();
    let flags = json
        .iter()
        .filter(|(_, value)| **value == true)
        .filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
    let modes: Vec<&str> = flags
        .chain(json.get("pooling_mode").and_then(Value::as_str))
        .collect();
    match modes[..] {
        [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::First),
        _ => Err(unsupported(&format!("pooling by {}", modes.join(" and ")))),
    }
}

fn read_prefixes(folder: &Path) -> Result<(String, String), String> {
    let prompts = read_json::<Prompts>(folder, files::PROMPTS)?
        .unwrap_or_default()
        .prompts
        .unwrap_or_default();
    let prompt = |name: &str| {
        prompts
            .get(name)
            .filter(|prompt| !prompt.is_empty())
            .cloned()
    };
    let query = prompt("query");
    let passage = prompt("passage").or_else(|| prompt("document"));
    // The E5 family states its prefixes only in its model card.
    let card = std::fs::read_to_string(folder.join(files::CARD)).unwrap_or_default();
    if query.is_none()
        && passage.is_none()
        && card.contains("\"query: \"")
        && card.contains("\"passage: \"")
    {
        return Ok(("query: ".to_owned(), "passage: ".to_owned()));
    }
    Ok((query.unwrap_or_default(), passage.unwrap_or_default()))
}

fn read_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>, String> {
    match std::fs::read_to_string(folder.join(name)) {
        Ok(text) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map(Some)
            .map_err(|error| format!("{name} is damaged ({error}); replace it")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(format!("cannot read {name}: {error}")),
    }
}
