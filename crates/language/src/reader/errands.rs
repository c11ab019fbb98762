//! Separates an errand from the reason that is given for it: "how do I season a wok, I've only got induction".

use super::facts::SPEAKER;
use super::{Act, read_words};
use crate::dialogue::Words;

/// From this probability the part before a comma is only a request.
const ONLY_AN_ERRAND: f32 = 0.8;
/// From this probability the words after the errand may be the text to work on, and not the speaker's.
const MAYBE_MATERIAL: f32 = 0.2;
const FEWEST_WORDS: usize = 4;
const COMMAS_TRIED: usize = 2;
/// With one of these, the errand may govern what follows it.
const GOVERNING: &str = "if|say|saying|that|when|write|rewrite|draft|translate|correct";
/// With one of these, the reason leans on the errand.
const POINTERS: &str = "it|them|one|this|those";

/// What the speaker says of themselves after a request, if it can be understood without the request.
pub(super) fn reason_for_errand(sentence: &str) -> Option<&str> {
    let mut commas = sentence.match_indices(", ").take(COMMAS_TRIED);
    let (at, comma) = commas.find(|(at, comma)| {
        let reason = Words::of(&sentence[at + comma.len()..]);
        reason.starts_with(SPEAKER) && reason.count() >= FEWEST_WORDS
    })?;
    let (errand, reason) = (&sentence[..at], &sentence[at + comma.len()..]);
    let may_govern = errand.contains([':', '"', '“']) || Words::of(errand).has(GOVERNING);
    let leans = Words::of(reason).has(POINTERS);
    if may_govern || leans || Words::of(errand).count() < FEWEST_WORDS {
        return None;
    }
    let asked = read_words(errand);
    let whole = read_words(sentence);
    let errand_chance = asked.act(Act::Task) + asked.act(Act::Advice) + asked.act(Act::Ask);
    let material_chance = whole.act(Act::Foreign) + whole.act(Act::Frame);
    (errand_chance >= ONLY_AN_ERRAND && material_chance < MAYBE_MATERIAL).then_some(reason)
}
