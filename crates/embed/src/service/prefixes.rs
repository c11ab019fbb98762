//! What some models expect before a query and before a stored text. No service adds it for them.

use crate::Purpose;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Prefixes {
    query: &'static str,
    passage: &'static str,
}

const GOOGLE: (&str, &str) = ("task: search result | query: ", "title: none | text: ");
const SEARCH_INSTRUCTION: (&str, &str) = (
    "Represent this sentence for searching relevant passages: ",
    "",
);

/// Keyed by a substring of the model's name. The first match is used.
#[rustfmt::skip]
const MODELS: &[(&str, (&str, &str))] = &[
    ("nomic-embed-text", ("search_query: ", "search_document: ")),
    ("embeddinggemma", GOOGLE),
    ("gemini-embedding-2", GOOGLE),
    ("e5-small", ("query: ", "passage: ")),
    ("e5-base", ("query: ", "passage: ")),
    ("e5-large-instruct", ("", "")),
    ("e5-large", ("query: ", "passage: ")),
    ("arctic-embed2", ("query: ", "")),
    ("arctic-embed-l-v2", ("query: ", "")),
    ("arctic-embed-m-v2", ("query: ", "")),
    ("arctic-embed", SEARCH_INSTRUCTION),
    ("mxbai-embed-large", SEARCH_INSTRUCTION),
];

impl Prefixes {
    /// The name may include a vendor and a tag, as in `google/embeddinggemma:300m`.
    pub fn of(model: &str) -> Self {
        let model = model.to_ascii_lowercase();
        let known = MODELS.iter().find(|(name, _)| model.contains(name));
        known.map_or_else(Self::default, |&(_, (query, passage))| Self {
            query,
            passage,
        })
    }

    pub fn get(self, purpose: Purpose) -> &'static str {
        match purpose {
            Purpose::Query => self.query,
            Purpose::Passage => self.passage,
        }
    }

    /// Whether stored vectors differ from those of the bare texts.
    pub fn change_passages(self) -> bool {
        !self.passage.is_empty()
    }
}
