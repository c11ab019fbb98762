//! The tuned paths against the plain ones that they stand in for.

use std::fs;

use serde_json::Value;

use super::kernels::Processor;
use super::pack::PackWriter;
use super::tokenizer::{PackedTokenizer, unknown_id};
use super::*;

fn real_model(name: &str, precision: Precision) -> LocalEmbedder {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap();
    let cache_dir = std::env::var_os("HEIRLOOM_MODEL_DIR")
        .map_or_else(|| workspace.join("target/models"), PathBuf::from);
    LocalEmbedder::new(
        name,
        LocalOptions {
            precision,
            ..LocalOptions::new(cache_dir)
        },
    )
}

fn tokenizer_json(name: &str) -> Value {
    let embedder = real_model(name, Precision::Auto);
    embedder.check_files().unwrap();
    serde_json::from_slice(&fs::read(embedder.folder.join(files::TOKENIZER)).unwrap()).unwrap()
}

/// Seeded mixtures of what trips tokenizers, and a sample of all of Unicode inside and between words.
fn awkward_texts() -> Vec<String> {
    let long_words = ["x".repeat(100), "y".repeat(101)];
    let parts = [
        "Tea",
        "unbelievably",
        " ",
        "  ",
        "\t",
        "\r\n",
        "\0",
        "\u{7f}",
        "\u{85}",
        "\u{a0}",
        "\u{ad}",
        "\u{200b}",
        "\u{200d}",
        "\u{2028}",
        "\u{3000}",
        "\u{feff}",
        "\u{fffd}",
        "\u{e000}",
        "é",
        "e\u{301}",
        "\u{301}",
        "İ",
        "ß",
        "ΟΔΟΣ",
        "ǅ",
        "ﬁ",
        "Ⅷ",
        "½",
        "ＡＢ",
        "≠",
        "\u{1fef}",
        "\u{37e}",
        "界",
        "中文",
        "\u{f900}",
        "𠀀",
        "がぎ",
        "ｶﾞ",
        "한국어",
        "ภาษาไทย",
        "हिन्दी",
        "مَرْحَبًا",
        "Ёж",
        "👩‍👩‍👧",
        "🇳🇴",
        "❤️",
        "[SEP]",
        "[UNK]",
        "<s>",
        "▁",
        "##",
        "##ing",
        "don't",
        "a_b::c()",
        "3.14",
        "—",
        "…",
        "«",
        "$",
        &long_words[0],
        &long_words[1],
    ];
    let mut state = 7u32;
    let mut part = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        parts[(state >> 16) as usize % parts.len()]
    };
    let mixtures: Vec<String> = (0..1000)
        .map(|index| (0..index % 14).map(&mut part).collect())
        .collect();
    let characters = (0..0x3100)
        .step_by(3)
        .chain((0x3100..0x30000).step_by(97))
        .filter_map(char::from_u32);
    mixtures
        .into_iter()
        .chain(characters.map(|character| format!("a{character}b {character}")))
        .collect()
}

fn assert_splits_as_the_tokenizers_crate(json: &Value, max_tokens: usize) {
    let mut writer = PackWriter::default();
    let packed = PackedTokenizer::pack(json, &mut writer);
    let pack = writer.finish(&()).unwrap();
    let mapped = packed
        .load(&pack, max_tokens, || {
            panic!("the vocabulary was not packed")
        })
        .unwrap();
    let general = PackedTokenizer::General {
        unknown: unknown_id(json),
    };
    let general = general
        .load(&pack, max_tokens, || Ok(json.to_string()))
        .unwrap();
    for text in awkward_texts() {
        assert_eq!(
            mapped.split(&pack, &text).unwrap(),
            general.split(&pack, &text).unwrap(),
            "{text:?}"
        );
    }
}

#[test]
fn wordpiece_splits_as_the_tokenizers_crate_does() {
    let mut json = tokenizer_json(DEFAULT_MODEL);
    for (lowercase, strip_accents, max_tokens) in [
        (true, None, 256),
        (false, None, 256),
        (true, Some(false), 9),
    ] {
        json["normalizer"]["lowercase"] = lowercase.into();
        json["normalizer"]["strip_accents"] = strip_accents.into();
        assert_splits_as_the_tokenizers_crate(&json, max_tokens);
    }
}

#[test]
fn unigram_splits_as_the_tokenizers_crate_does() {
    assert_splits_as_the_tokenizers_crate(
        &tokenizer_json("paraphrase-multilingual-MiniLM-L12-v2"),
        64,
    );
}

#[test]
fn the_portable_kernels_agree_with_the_tuned_ones() {
    let texts = [
        "",
        "Our neighbour's bees swarmed into the pear tree on Sunday, so we rang the beekeeper twice.",
    ];
    // In int8 a difference in the last bit can round an input to the next step.
    for (precision, tolerance) in [(Precision::F32, 1e-6), (Precision::Int8, 3e-3)] {
        let mut model = real_model(DEFAULT_MODEL, precision).load().unwrap();
        let tuned = model.embed(&texts, Purpose::Passage, 1).unwrap();
        model.processor = Processor::Portable;
        for (portable, tuned) in model
            .embed(&texts, Purpose::Passage, 1)
            .unwrap()
            .iter()
            .zip(tuned)
        {
            let cosine: f32 = portable
                .vector
                .iter()
                .zip(tuned.vector)
                .map(|(a, b)| a * b)
                .sum();
            assert!(1.0 - cosine < tolerance, "{precision:?}: {cosine}");
        }
    }
}
