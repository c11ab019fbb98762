//! Finds where the user takes a part and where they drop it. What they say in between is not about them.

use super::{Act, read_words};
use crate::text;

/// In a longer sentence, "stop" or "enough" is a line of the play, unless it names the play.
const LONGEST_ENDING_WORDS: usize = 4;

/// These give the user a part. "Act as my coach" gives one only to the assistant, and the user still speaks for themselves.
#[rustfmt::skip]
const TAKING_A_PART: &[&str] = &[
    "role play", "role playing", "role-play", "role-playing", "roleplay", "roleplaying", "pretending", "let's pretend",
    "lets pretend", "pretend i'm", "pretend im", "pretend i am", "pretend that i", "pretend we", "pretend that we",
    "imagine i'm", "imagine im", "imagine i am", "i'll pretend", "i'll play the", "i'll play a", "i will play the",
    "i'll act as", "i will act as", "in character", "into character", "you're the dm", "you are the dm",
    "my dungeon master", "the dungeon master", "act out a", "you be the", "rollenspiel", "jeu de rôle", "faisons semblant",
    "juego de rol", "finjamos", "gioco di ruolo", "facciamo finta", "vamos fingir", "rollenspel", "ролевую игру",
    "角色扮演", "我来扮演", "我扮演", "ロールプレイ", "역할극을",
];
const INVITATIONS: [&str; 6] = ["can we", "could we", "shall we", "with me", "let's", "lets"];
#[rustfmt::skip]
const DROPPING_IT: &[&str] = &[
    "out of character", "ooc", "break character", "breaking character", "end scene", "end of scene", "in real life",
    "irl", "for real", "back to reality", "real me", "seriously though", "serious question",
];
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "stop", "end", "enough", "done", "is over", "finished", "quit", "ende", "beenden", "schluss", "stopp", "fin", "basta",
    "arrête", "arrêtons", "конец", "стоп", "结束", "終わり",
];
/// With one of these, words about ending set the terms of the play: "don't break character until I say stop".
const TERMS: [&str; 7] = [
    "until", "when", "unless", "don't", "dont", "do not", "never",
];
#[rustfmt::skip]
const ANNOUNCING: &[&str] = &[
    "my next message", "the next message", "i'll paste", "ill paste", "i will paste", "going to paste", "gonna paste",
    "let me paste", "about to paste",
];
/// What follows these in the same message is an exercise. Later messages may well be meant.
const PRACTISING: [&str; 4] = [
    "let's practice",
    "let's practise",
    "lets practice",
    "lets practise",
];

/// What a message does to a role play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RolePlay {
    /// The user takes a part.
    Begins,
    /// They speak as themselves again.
    Ends,
    /// Their next message, and only that, is someone else's words or a text to work on.
    Announces,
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

    /// Whether the rest of a sentence's own message is not about the speaker.
    pub(super) fn opens_with(sentence: &str) -> bool {
        let lower = lower_case(sentence);
        let is_exercise = PRACTISING.iter().any(|phrase| has_phrase(&lower, phrase));
        is_exercise || Self::of_sentence(sentence) == Some(Self::Begins)
    }

    fn of_sentence(sentence: &str) -> Option<Self> {
        let lower = lower_case(sentence);
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| has_phrase(&lower, phrase));
        let names_a_part = has(TAKING_A_PART);
        let is_short = lower.split_whitespace().count() <= LONGEST_ENDING_WORDS;
        let ends = has(DROPPING_IT) || has(ENDINGS) && (is_short || names_a_part);
        if ends && !has(&TERMS) {
            return Some(Self::Ends);
        }
        if !names_a_part {
            return has(ANNOUNCING).then_some(Self::Announces);
        }
        // "I love role play" and "is role play good for toddlers?" only talk of it.
        let reading = read_words(sentence);
        let mut only_mentions = reading.fact() + reading.act(Act::Ask);
        if !has(&INVITATIONS) {
            only_mentions += reading.act(Act::Advice);
        }
        (only_mentions < 0.5).then_some(Self::Begins)
    }
}

fn lower_case(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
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
            ("that's enough", ends),
            ("ok let's stop the role play here, it helped a lot", ends),
            (
                "Let's role play an audit, and never break character",
                begins,
            ),
            (
                "I'll paste the letter from my aunt",
                Some(RolePlay::Announces),
            ),
            ("Describe the main character of Persuasion", None),
            ("let's practise scales today", None),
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
