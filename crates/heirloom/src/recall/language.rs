//! What a query's language changes: which of its words count, and which other forms of them are looked for.

use std::collections::BTreeSet;

use heirloom_language::languages::{self, Detected, Forms, Language};

use crate::Result;
use crate::space::languages::LanguageCounts;
use crate::store::SpaceDb;

/// The languages other than English that a query may be in.
pub(super) struct QueryLanguage {
    candidates: BTreeSet<Language>,
    /// Whether it is more likely in one of them than in English.
    pub is_foreign: bool,
}

impl QueryLanguage {
    /// A short query seldom shows its language, so those that the space is written in are taken as well.
    pub fn read(db: SpaceDb<'_>, query: &str) -> Result<Self> {
        let detected = languages::detect(query);
        if detected == Detected::English {
            return Ok(Self {
                candidates: BTreeSet::new(),
                is_foreign: false,
            });
        }
        let counts = LanguageCounts::read(db)?;
        let mut candidates: BTreeSet<Language> = counts.usual().collect();
        let is_foreign = match detected {
            Detected::Clear(_) => true,
            Detected::Likely(language) => !candidates.is_empty() || !language.has_latin_script(),
            Detected::English | Detected::Unknown => counts.is_mostly_other(),
        };
        if is_foreign {
            candidates.extend(detected.other_language());
        }
        Ok(Self {
            candidates,
            is_foreign,
        })
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        let mut candidates = self.candidates.iter();
        self.is_foreign && candidates.any(|language| language.is_stop_word(word))
    }

    pub fn capitalises_nouns(&self) -> bool {
        let mut candidates = self.candidates.iter();
        self.is_foreign && candidates.any(|language| language.capitalises_nouns())
    }

    /// The terms under which the space holds forms of a word.
    pub fn forms_of(&self, db: SpaceDb<'_>, word: &str) -> Result<BTreeSet<String>> {
        let mut found = BTreeSet::new();
        for &language in &self.candidates {
            let Some(forms) = Forms::of(word, language) else {
                continue;
            };
            for prefix in forms.prefixes() {
                let terms = db.terms_starting_with(&prefix)?.into_iter();
                found.extend(terms.filter(|term| forms.includes(term)));
            }
        }
        Ok(found)
    }
}
