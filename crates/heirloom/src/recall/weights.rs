//! What each feature is worth. `heirloom-eval fit` writes the table.

use std::collections::HashMap;
use std::sync::LazyLock;

/// For a model that shows its tokens, for one that gives only a text's vector, and for no model.
static TABLE: LazyLock<HashMap<&str, [f32; 3]>> = LazyLock::new(|| {
    let rows = include_str!("weights.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'));
    rows.map(|row| parse(row).expect("each row is a name, a sign and three weights"))
        .collect()
});

fn parse(row: &str) -> Option<(&str, [f32; 3])> {
    let [name, _sign, tokens, vectors, keywords] = row.split('\t').collect::<Vec<_>>()[..] else {
        return None;
    };
    Some((
        name,
        [
            tokens.parse().ok()?,
            vectors.parse().ok()?,
            keywords.parse().ok()?,
        ],
    ))
}

/// The less the model is trusted, the nearer the weight comes to that of a search without one.
pub(super) fn weight(feature: &str, has_tokens: bool, trust: f32) -> f32 {
    let [tokens, vectors, keywords] = *TABLE
        .get(feature)
        .expect("every feature has a row in weights.tsv");
    trust * if has_tokens { tokens } else { vectors } + (1.0 - trust) * keywords
}
