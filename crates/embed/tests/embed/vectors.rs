//! What the real models compute.

use heirloom_embed::{
    DEFAULT_MODEL, Embedder, Embedding, LocalEmbedder, LocalOptions, Precision, Purpose,
};
use serde::Deserialize;

use crate::support::{cosine, embed_one, model_dir, real_model, unit};

/// A line of the file that `scripts/reference_vectors.py` writes.
#[derive(Deserialize)]
struct Reference {
    text: String,
    tokens: usize,
    vector: Vec<f32>,
    last_token: Option<Vec<f32>>,
}

fn references() -> Vec<Reference> {
    include_str!("reference.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn embed_references(precision: Precision) -> Vec<(Reference, Embedding)> {
    let references = references();
    let texts: Vec<&str> = references
        .iter()
        .map(|reference| reference.text.as_str())
        .collect();
    let embeddings = real_model(DEFAULT_MODEL, precision)
        .embed(&texts, Purpose::Passage)
        .unwrap();
    assert_eq!(embeddings.len(), texts.len());
    references.into_iter().zip(embeddings).collect()
}

fn largest_difference(vector: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(vector.len(), expected.len());
    unit(vector)
        .iter()
        .zip(expected)
        .map(|(a, b)| (a - b).abs())
        .max_by(f32::total_cmp)
        .unwrap()
}

fn spellings<'a>(text: &'a str, embedding: &Embedding) -> Vec<&'a str> {
    embedding
        .tokens
        .iter()
        .map(|token| &text[token.span.clone()])
        .collect()
}

#[test]
fn f32_equals_onnxruntime() {
    for (reference, embedding) in embed_references(Precision::F32) {
        assert_eq!(
            embedding.tokens.len(),
            reference.tokens,
            "{}",
            reference.text
        );
        let difference = largest_difference(&embedding.vector, &reference.vector);
        assert!(difference < 1e-5, "{difference}: {}", reference.text);
        if let Some(expected) = &reference.last_token {
            assert!(largest_difference(&embedding.tokens.last().unwrap().vector, expected) < 1e-5);
        }
    }
}

#[test]
fn int8_stays_close_to_onnxruntime() {
    let cases = embed_references(Precision::Int8);
    let cosines: Vec<f32> = cases
        .iter()
        .map(|(reference, own)| cosine(&reference.vector, &own.vector))
        .collect();
    assert!(
        cosines.iter().sum::<f32>() / cosines.len() as f32 >= 0.995,
        "{cosines:?}"
    );
    assert!(cosines.iter().all(|&cosine| cosine > 0.99), "{cosines:?}");
}

#[test]
fn a_vector_depends_on_neither_batch_nor_threads() {
    let texts: Vec<String> = (0..14)
        .map(|count| "The ferry leaves at nine. ".repeat(count % 5) + &"7".repeat(count))
        .collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    for (precision, threads) in [
        (Precision::Int8, 1),
        // So many that a text is split between two threads, whatever other tests run.
        (Precision::Int8, 500),
        (Precision::F32, 500),
    ] {
        let mut options = LocalOptions::new(model_dir());
        (options.precision, options.threads) = (precision, Some(threads));
        let embedder = LocalEmbedder::new(DEFAULT_MODEL, options);
        let alone: Vec<_> = texts
            .iter()
            .map(|text| embed_one(&embedder, text, Purpose::Passage))
            .collect();
        assert!(
            embedder.embed(&texts, Purpose::Passage).unwrap() == alone,
            "{precision:?} on {threads} threads"
        );
    }
}

#[test]
fn tokens_point_into_the_text() {
    let text = "  Zoë unplugged the 🦩 lamp";
    let embedding = embed_one(
        &real_model(DEFAULT_MODEL, Precision::Auto),
        text,
        Purpose::Query,
    );
    assert_eq!(
        spellings(text, &embedding),
        ["Zoë", "un", "pl", "ug", "ged", "the", "🦩", "lamp"]
    );
    let unknown = embedding.tokens.iter().filter(|token| !token.known);
    assert_eq!(
        unknown
            .map(|token| &text[token.span.clone()])
            .collect::<Vec<_>>(),
        ["🦩"]
    );
}

#[test]
fn a_huge_text_is_cut_at_the_models_length() {
    let embedding = embed_one(
        &real_model(DEFAULT_MODEL, Precision::Auto),
        &"é ".repeat(2_000_000),
        Purpose::Passage,
    );
    assert_eq!(embedding.tokens.len(), 254);
}

#[test]
fn an_english_question_finds_a_chinese_memory() {
    let embedder = real_model(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        Precision::Auto,
    );
    let memories = [
        "我对花生过敏。",
        "我妹妹在成都当医生。",
        "备用钥匙放在门口的花盆下面。",
        "下周二我要坐飞机去东京。",
    ];
    let questions = [
        "Which food am I allergic to?",
        "What is my sister's job?",
        "Where is the spare key?",
        "When is my flight?",
    ];
    let stored = embedder.embed(&memories, Purpose::Passage).unwrap();
    for (index, question) in questions.into_iter().enumerate() {
        let query = embed_one(&embedder, question, Purpose::Query);
        let similarity = |index: &usize| cosine(&query.vector, &stored[*index].vector);
        assert_eq!(
            (0..4).max_by(|a, b| similarity(a).total_cmp(&similarity(b))),
            Some(index),
            "{question}"
        );
        assert_eq!(
            spellings(question, &query).concat(),
            question.replace(' ', "")
        );
    }
    assert_eq!(
        embed_one(&embedder, &"word ".repeat(500), Purpose::Passage)
            .tokens
            .len(),
        126
    );
}

#[test]
fn e5_gets_its_prefixes_and_hides_them() {
    let embedder = real_model("intfloat/e5-small-v2", Precision::Auto);
    let [query, passage] =
        [Purpose::Query, Purpose::Passage].map(|purpose| embed_one(&embedder, "red kite", purpose));
    assert!((0.8..0.99).contains(&cosine(&query.vector, &passage.vector)));
    assert_eq!(spellings("red kite", &query), ["red", "kite"]);
    assert_eq!(spellings("red kite", &passage), ["red", "kite"]);
}
