//! Finds where the user takes a part and where they drop it. What they say in between is not about them.

use super::{Act, read_words};
use crate::text;

/// A longer sentence with "stop" in it sets the terms of the play: "keep in character until I tell you to stop".
const LONGEST_ENDING_WORDS: usize = 7;

/// These give the user a part. "Act as my coach" gives one only to the assistant, and the user still speaks for themselves.
#[rustfmt::skip]
const TAKING_A_PART: &[&str] = &[
    "role play", "role-play", "roleplay", "let's pretend", "lets pretend", "pretend i'm", "pretend im", "pretend i am",
    "pretend that i", "pretend we", "pretend that we", "i'll pretend", "i'll play the", "i'll play a", "i will play the",
    "i'll act as", "i will act as", "i'll be the", "in character", "into character", "let's practi", "lets practi",
    "act out a", "rollenspiel", "jeu de rôle", "faisons semblant", "juego de rol", "finjamos", "gioco di ruolo",
    "facciamo finta", "vamos fingir", "rollenspel", "ролев", "角色扮演", "我来扮演", "我扮演", "ロールプレイ", "역할극",
];
const INVITATIONS: [&str; 6] = ["can we", "could we", "shall we", "with me", "let's", "lets"];
#[rustfmt::skip]
const DROPPING_IT: &[&str] = &[
    "out of character", "ooc", "break character", "breaking character", "end scene", "end of scene", "in real life",
    "irl", "for real", "back to reality", "real me", "seriously though", "serious question",
];
/// Beside a phrase that takes a part, these end it: "stop the role play".
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "stop", "end", "enough", "done", "over", "finished", "quit", "ende", "schluss", "fin", "basta", "конец", "结束", "終わり",
];

/// What a message does to a role play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RolePlay {
    /// The user takes a part.
    Begins,
    /// They speak as themselves again.
    Ends,
}

impl RolePlay {
    /// A role play is agreed within so many characters of a message's start.
    pub const OPENING_CHARACTERS: usize = 400;

    /// The last such change in a message's opening.
    pub fn of(message: &str) -> Option<Self> {
        let opening: String = message.chars().take(Self::OPENING_CHARACTERS).collect();
        let mut sentences = text::sentences(&opening).into_iter().rev();
        sentences.find_map(|span| Self::of_sentence(&opening[span]))
    }

    pub(super) fn of_sentence(sentence: &str) -> Option<Self> {
        let lower = sentence.to_lowercase().replace('’', "'");
        let has_whole = |phrase: &&str| has_phrase(&lower, phrase);
        if DROPPING_IT.iter().any(has_whole) {
            return Some(Self::Ends);
        }
        if !TAKING_A_PART.iter().any(|phrase| lower.contains(phrase)) {
            return None;
        }
        let is_short = lower.split_whitespace().count() <= LONGEST_ENDING_WORDS;
        if is_short && ENDINGS.iter().any(has_whole) {
            return Some(Self::Ends);
        }
        // "I love role play" and "is role play good for toddlers?" only talk of it.
        let reading = read_words(sentence);
        let mut only_mentions = reading.fact() + reading.act(Act::Ask);
        if !INVITATIONS.iter().any(has_whole) {
            only_mentions += reading.act(Act::Advice);
        }
        (only_mentions < 0.5).then_some(Self::Begins)
    }
}

/// In a script with spaces, the phrase must not be part of a longer word.
fn has_phrase(text: &str, phrase: &str) -> bool {
    let is_letter = |char: char| char.is_alphabetic() && !text::is_dense(char);
    text.match_indices(phrase).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + phrase.len()..].starts_with(is_letter)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_taken_and_dropped_only_by_saying_so() {
        let begins = Some(RolePlay::Begins);
        let ends = Some(RolePlay::Ends);
        for (message, expected) in [
            ("can we do a role play? you run the hotel desk", begins),
            ("Pretend I'm a ship's cook. You are the captain.", begins),
            ("I'll be the tenant and you be the landlord", begins),
            ("Lass uns ein Rollenspiel machen", begins),
            ("ok stop the roleplay", ends),
            ("(OOC) what did that word mean", ends),
            ("I love role playing games", None),
            ("What is role play therapy?", None),
            ("recommend a role playing game", None),
            ("Act as my running coach", None),
            ("the girl next door plays the oboe", None),
        ] {
            assert_eq!(RolePlay::of(message), expected, "{message}");
        }
    }
}
