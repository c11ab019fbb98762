//! A BERT model of a few kilobytes with arbitrary weights, for tests of how files are handled.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use safetensors::tensor::{Dtype, TensorView};
use serde_json::{Value, json};

pub type Files = BTreeMap<&'static str, Vec<u8>>;

pub fn config() -> Value {
    json!({
        "model_type": "bert", "hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 1,
        "num_hidden_layers": 1, "max_position_embeddings": 8,
    })
}

pub fn files() -> Files {
    let tokenizer = json!({
        "added_tokens": [],
        "normalizer": { "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2] },
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 20,
            "vocab": { "[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "oak": 3, "elm": 4 },
        },
    });
    Files::from([
        ("config.json", config().to_string().into_bytes()),
        ("tokenizer.json", tokenizer.to_string().into_bytes()),
        ("model.safetensors", weights(Dtype::F32, "")),
    ])
}

/// The same values in any `dtype`: they are ±1/4, ±1/2 and ±3/4, which every float holds exactly.
pub fn weights(dtype: Dtype, prefix: &str) -> Vec<u8> {
    let mut shapes = Vec::new();
    for (name, rows) in [("word", 5), ("position", 8), ("token_type", 2)] {
        shapes.push((
            format!("embeddings.{name}_embeddings.weight"),
            vec![rows, 16],
        ));
    }
    for name in [
        "embeddings",
        "encoder.layer.0.attention.output",
        "encoder.layer.0.output",
    ] {
        shapes
            .extend(["weight", "bias"].map(|part| (format!("{name}.LayerNorm.{part}"), vec![16])));
    }
    let attention = [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
    ];
    let feed_forward = [("intermediate.dense", 32, 16), ("output.dense", 16, 32)];
    for (name, outputs, inputs) in attention
        .map(|name| (name, 16, 16))
        .into_iter()
        .chain(feed_forward)
    {
        shapes.push((
            format!("encoder.layer.0.{name}.weight"),
            vec![outputs, inputs],
        ));
        shapes.push((format!("encoder.layer.0.{name}.bias"), vec![outputs]));
    }
    let mut state = 1u32;
    let mut value = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let (single, half) =
            [(0.25f32, 0x3400u16), (0.5, 0x3800), (0.75, 0x3a00)][(state >> 16) as usize % 3];
        let (single, half) = if state >> 31 == 1 {
            (-single, half | 0x8000)
        } else {
            (single, half)
        };
        match dtype {
            Dtype::F16 => half.to_le_bytes().to_vec(),
            Dtype::BF16 => single.to_le_bytes()[2..].to_vec(),
            _ => single.to_le_bytes().to_vec(),
        }
    };
    let data: Vec<Vec<u8>> = shapes
        .iter()
        .map(|(_, shape)| (0..shape.iter().product()).flat_map(&mut value).collect())
        .collect();
    let views = shapes.into_iter().zip(&data);
    let views = views.map(|((name, shape), data)| {
        (
            format!("{prefix}{name}"),
            TensorView::new(dtype, shape, data).unwrap(),
        )
    });
    safetensors::serialize(views, None).unwrap()
}

pub fn write(folder: &Path, files: &Files) {
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}

/// Changes one bit of a file, `from_end` bytes before its end, as a failing disk or a tool would.
pub fn flip_bit(path: &Path, from_end: usize) {
    // File times are only as fine as the kernel's tick.
    std::thread::sleep(std::time::Duration::from_millis(20));
    let mut bytes = fs::read(path).unwrap();
    let index = bytes.len() - from_end;
    bytes[index] ^= 0x20;
    fs::write(path, bytes).unwrap();
}
