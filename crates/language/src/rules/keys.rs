//! Lookup keys. `compare` relates only statements that share a key, so an index of keys finds every candidate.

use super::claim::{About, Claim, Claims, Mode, TermKind, Voice};
use super::meanings::{self, CHANGE};

const WORDS_PER_CLAIM: usize = 4;

pub(super) fn keys(claims: &Claims) -> Vec<String> {
    let mut keys = vec![format!("={}", claims.wording)];
    for claim in claims.clauses.iter().flatten() {
        add_keys(&mut keys, claim, &claims.speaker);
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn add_keys(keys: &mut Vec<String>, claim: &Claim, speaker: &str) {
    let subject: Vec<&str> = claim.subject.iter().map(String::as_str).collect();
    // "My rent" is also "the rent", and "Dana's rent" if Dana says it.
    let is_shared = claim.voice != Voice::Own || !subject.is_empty();
    let owners = [
        (claim.voice != Voice::Plain).then_some(speaker),
        is_shared.then_some(""),
    ];
    for owner in owners.into_iter().flatten() {
        let holder = joined(owner, &subject);
        keys.extend(
            details(claim)
                .into_iter()
                .map(|detail| format!("{holder}|{detail}")),
        );
    }
    if claim.mode == Mode::Ends {
        let target: Vec<&str> = claim.terms.iter().map(|term| term.word.as_str()).collect();
        if !target.is_empty() {
            keys.push(format!("{}|", joined("", &target)));
        }
    }
    if claim.mode != Mode::Holds || meanings::slot(&claim.relation).is_some() {
        return;
    }
    if claim.terms.iter().any(|term| term.is_value()) {
        let mut topic = claim.topic();
        if topic.is_empty() {
            topic.push(&claim.relation);
        }
        keys.push(format!("{}?", joined("", &topic)));
        if claim.voice != Voice::Plain {
            keys.push(format!("{}?", joined(speaker, &topic)));
        }
    }
    if !claim.about.is_person() || claim.about == About::Named || claim.relation == CHANGE {
        // "We dropped Jenkins" must find whatever runs on it.
        let names = claim
            .terms
            .iter()
            .filter(|term| term.kind == TermKind::Name && claim.about != About::Named);
        keys.extend(
            names
                .map(|term| &term.word)
                .chain(&claim.displaced)
                .take(WORDS_PER_CLAIM)
                .map(|word| format!("|{word}")),
        );
    }
}

/// What the claim says of its subject.
fn details(claim: &Claim) -> Vec<String> {
    let relation = &claim.relation;
    if claim.mode == Mode::Happened {
        let first = claim
            .terms
            .iter()
            .find(|term| !term.is_time())
            .map_or("", |term| &term.word);
        return vec![format!("{relation}:{first}")];
    }
    if meanings::slot(relation).is_some() {
        return claim
            .object()
            .map(|term| term.word.clone())
            .take(WORDS_PER_CLAIM)
            .chain([format!("{relation}:")])
            .collect();
    }
    let terms = || {
        claim
            .terms
            .iter()
            .filter(|term| !term.is_time() && term.kind != TermKind::Amount)
            .take(WORDS_PER_CLAIM)
    };
    let mut details: Vec<String> = terms()
        .map(|term| &term.word)
        .chain(&claim.displaced)
        .cloned()
        .collect();
    if claim.mode == Mode::Ends {
        let ending = meanings::ENDINGS
            .iter()
            .find(|ending| ending.name == relation);
        let slots = ending
            .into_iter()
            .flat_map(|ending| ending.ends)
            .filter_map(|relation| meanings::slot(relation));
        details.extend(slots.map(|slot| format!("{}:", slot.name)));
        return details;
    }
    if !meanings::is_additive(relation) {
        details.extend(
            terms()
                .filter(|term| term.is_value() && !term.class.is_empty())
                .map(|term| term.class.clone()),
        );
    }
    if claim.object().all(|term| term.kind == TermKind::Amount)
        || relation == "prefer" && claim.terms.len() == 1
    {
        details.push(format!("{relation}:"));
    }
    match claim.about {
        About::Speaker => {}
        About::Named => {
            if relation == "be" || claim.terms.iter().any(|term| term.is_time()) {
                details.push(String::new());
            }
        }
        // A thing has few facts, so its name alone is selective enough.
        _ => details = vec![String::new()],
    }
    details
}

fn joined(owner: &str, words: &[&str]) -> String {
    let mut words: Vec<&str> = owner
        .split_whitespace()
        .chain(words.iter().copied())
        .collect();
    words.sort_unstable();
    words.dedup();
    words.join(" ")
}
