//! The terms that a text must contain to match a subject.

use std::collections::BTreeSet;

use super::{Term, terms};

/// The subject's terms, without the compounds and character pairs that only combine other terms.
pub fn required_terms(about: &str) -> BTreeSet<String> {
    let terms = terms(about);
    // A compound may be spelled another way, and a pair of characters may straddle two words.
    let is_required = |at: usize, term: &Term| {
        let nearby = &terms[at.saturating_sub(2)..terms.len().min(at + 16)];
        let is_part = |other: &&Term| {
            other.span != term.span
                && term.span.start <= other.span.start
                && other.span.end <= term.span.end
        };
        let covered: usize = nearby
            .iter()
            .filter(is_part)
            .map(|part| part.span.len())
            .sum();
        covered == 0 || covered >= term.span.len() && !term.text.is_ascii()
    };
    terms
        .iter()
        .enumerate()
        .filter(|(at, term)| is_required(*at, term))
        .map(|(_, term)| term.text.clone())
        .collect()
}
