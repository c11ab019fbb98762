//! A query as the embedding model sees it, and how far that view can be trusted.

use heirloom_language::text;

use super::query::Query;
use crate::index::PASSAGE_COUNT;
use crate::store::index::{Model, WordMatcher, words};
use crate::store::{SpaceDb, Urgency};
use crate::{Embedder, Embedding, MULTILINGUAL_MODEL, Purpose, Result, Time, Token};

const MOST_TOKENS: usize = 32;
/// Families of models, by a part of their ids, that were trained on English alone.
const ENGLISH_ONLY: &[&str] = &[
    "all-minilm",
    "all-mpnet",
    "multi-qa-",
    "e5-small-v2",
    "e5-base-v2",
    "-en-v1",
];
/// Families that give unrelated texts a cosine near 0. Others can put it anywhere up to 0.8.
const CENTRED: &[&str] = &["all-minilm", "all-mpnet", "multi-qa-"];
/// What an English model's view counts for in ranking a query in another language. It still sees shared word parts.
const FOREIGN_TRUST: f32 = 0.5;

/// How a model's cosines are to be read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
    /// Unrelated texts have a cosine near 0.
    Centred,
    /// That of the built-in multilingual model.
    Multilingual,
    /// Only the space's own cosines show what is unrelated.
    Unknown,
    /// The model does not know the query's language, and finds all texts in it alike.
    Meaningless,
}

/// How far the space's vectors are from ready.
pub(super) enum Vectors {
    /// The space is empty.
    Needless,
    Missing,
    Stored {
        model: Model,
        is_behind: bool,
    },
}

impl Vectors {
    pub fn of(db: SpaceDb<'_>, embedder: &dyn Embedder) -> Result<Self> {
        let Some(model) = db
            .model(embedder.id())?
            .filter(|model| model.dimensions > 0)
        else {
            return Ok(if db.counter(PASSAGE_COUNT)? == 0 {
                Self::Needless
            } else {
                Self::Missing
            });
        };
        let far_future = Time::from_unix_micros(i64::MAX);
        let is_behind = db.has_due_jobs(model.queue(), Urgency::Any, far_future)?
            || db.has_unqueued(Some(&model))?;
        Ok(Self::Stored { model, is_behind })
    }
}

pub(super) struct Meaning {
    pub model: Model,
    pub vector: Vec<f32>,
    /// Empty if the model does not show its tokens.
    pub tokens: Vec<QueryToken>,
    pub matcher: WordMatcher,
    /// From 0, for a language that the model does not know, to 1.
    pub trust: f32,
    pub scale: Scale,
}

pub(super) struct QueryToken {
    /// The keyword that it is a part of.
    pub keyword: Option<usize>,
    /// Of its word.
    pub share: f32,
}

impl Meaning {
    /// The error says why there is no vector.
    pub fn of(
        embedder: &dyn Embedder,
        model: Model,
        text: &str,
        query: &Query,
    ) -> Result<Self, String> {
        let embedding = embedder
            .embed(&[text], Purpose::Query)
            .map_err(|cause| cause.to_string())?
            .pop();
        let is_sound = |found: &Embedding| {
            found.vector.len() == model.dimensions && found.vector.iter().all(|x| x.is_finite())
        };
        let Some(embedding) = embedding.filter(is_sound) else {
            return Err(format!(
                "{} no longer gives vectors of {} dimensions",
                model.name, model.dimensions
            ));
        };
        let name = model.name.to_lowercase();
        let is_among = |families: &[&str]| families.iter().any(|family| name.contains(family));
        let (tokens, vectors): (Vec<_>, Vec<_>) =
            tokens(text, &embedding.tokens, query).into_iter().unzip();
        let scale = if query.is_foreign && is_among(ENGLISH_ONLY) {
            Scale::Meaningless
        } else if model.name == MULTILINGUAL_MODEL {
            Scale::Multilingual
        } else if is_among(CENTRED) {
            Scale::Centred
        } else {
            Scale::Unknown
        };
        let mut trust = trust(text, &embedding.tokens, is_among(ENGLISH_ONLY));
        if scale == Scale::Meaningless {
            trust = trust.min(FOREIGN_TRUST);
        }
        Ok(Self {
            matcher: WordMatcher::new(&vectors),
            trust,
            scale,
            vector: embedding.vector,
            tokens,
            model,
        })
    }
}

fn tokens<'a>(text: &'a str, tokens: &'a [Token], query: &Query) -> Vec<(QueryToken, &'a [f32])> {
    let mut found = Vec::new();
    for (span, word) in words(text, tokens) {
        let term = text::terms(text.get(span).unwrap_or_default())
            .into_iter()
            .next();
        let keyword = term.and_then(|term| {
            query
                .keywords
                .iter()
                .position(|keyword| keyword.term == term.text)
        });
        let known = word.iter().filter(|token| token.known);
        found.extend(known.map(|token| {
            (
                QueryToken {
                    keyword,
                    share: 1.0 / word.len() as f32,
                },
                &token.vector[..],
            )
        }));
    }
    found.sort_by_key(|(token, _)| token.keyword.unwrap_or(usize::MAX));
    found.truncate(MOST_TOKENS);
    found
}

/// An English model has a few letters of other scripts in its vocabulary, but no sense of what they say.
fn trust(text: &str, tokens: &[Token], is_english_only: bool) -> f32 {
    let weight = |c: char| if text::is_dense(c) { 3.0 } else { 1.0 };
    let letters = |part: &str| {
        part.chars()
            .filter(|c| c.is_alphabetic())
            .map(weight)
            .sum::<f32>()
    };
    let is_foreign =
        |c: &char| c.is_alphabetic() && !matches!(c, '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}');
    let foreign: f32 = text.chars().filter(is_foreign).map(weight).sum();
    let unknown: f32 = tokens
        .iter()
        .filter(|t| !t.known)
        .filter_map(|t| text.get(t.span.clone()))
        .map(letters)
        .sum();
    let lost = if is_english_only || unknown > foreign / 5.0 {
        foreign.max(unknown)
    } else {
        unknown
    };
    (1.0 - 1.5 * lost / letters(text).max(1.0)).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_english_model_is_trusted_with_latin_script_alone() {
        assert_eq!(trust("Where is the café?", &[], true), 1.0);
        assert_eq!(trust("我的iPad放在哪里", &[], true), 0.0);
        assert_eq!(trust("Где ключи?", &[], true), 0.0);
        assert_eq!(trust("我的iPad放在哪里", &[], false), 1.0);
    }
}
