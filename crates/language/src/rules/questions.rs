//! Short questions about the speaker, whose answers may share no word with them: "Where do I live?"

use super::meanings::{SLOTS, listed};

const OPENINGS: [&str; 6] = [
    "do you know",
    "do you remember",
    "remind me",
    "tell me",
    "can you tell me",
    "can you remind me",
];
const PADDING: &str =
    "so and now currently nowadays again please these days exactly actually right";
const LONGEST_QUESTION_BYTES: usize = 100;

/// The graph's predicate for what the speaker asks about their own present.
pub(super) fn asked_predicate(question: &str) -> Option<&'static str> {
    let question = Some(question)
        .filter(|text| text.len() <= LONGEST_QUESTION_BYTES)?
        .to_lowercase();
    in_english(&question).or_else(|| in_chinese(&question))
}

fn in_english(question: &str) -> Option<&'static str> {
    let question = question
        .replace('’', "'")
        .replace("i'm", "am i")
        .replace("i am ", "am i ");
    let question = OPENINGS
        .iter()
        .find_map(|opening| question.trim().strip_prefix(opening))
        .unwrap_or(&question);
    let words = question.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words
        .filter(|word| !word.is_empty() && !listed(PADDING, word))
        .collect();
    let (asking, auxiliary, rest) = match words.as_slice() {
        [
            asking @ ("what" | "which"),
            noun,
            auxiliary @ ("do" | "am"),
            "i",
            rest @ ..,
        ] if is_answer_class(noun) => (*asking, *auxiliary, rest),
        [asking, auxiliary @ ("do" | "am"), "i", rest @ ..] => (*asking, *auxiliary, rest),
        [asking, "i", rest @ ..] => (*asking, "do", rest),
        _ => return None,
    };
    let (verb, link) = match (asking, rest) {
        ("where" | "what" | "which", ["from"]) => ("be", "from"),
        ("where", [verb]) => (*verb, "at in"),
        ("how", [verb]) => (*verb, "by"),
        ("what" | "which" | "who", [verb]) => (*verb, ""),
        ("where" | "what" | "which" | "who", [verb, link]) => (*verb, *link),
        _ => return None,
    };
    let is_form_of = |plain: &str| {
        let ending = verb.strip_prefix(plain.trim_end_matches(['e', 'y']));
        verb == plain
            || auxiliary == "am" && ending.is_some_and(|ending| listed("ed ied ing ying", ending))
    };
    let is_asked = |(plain, under): &(&str, &str)| {
        is_form_of(plain) && (link == *under || listed(link, under))
    };
    SLOTS
        .iter()
        .find(|slot| slot.verbs.iter().any(is_asked))
        .map(|slot| slot.predicate)
}

/// "Which branch am I from?" does not ask for a birthplace.
fn is_answer_class(noun: &str) -> bool {
    listed("town village country state place company firm", noun)
        || SLOTS.iter().any(|slot| listed(slot.nouns, noun))
}

fn in_chinese(question: &str) -> Option<&'static str> {
    let question = question
        .replace("现在", "")
        .replace("目前", "")
        .replace(['里', '儿'], "");
    match question.trim().trim_end_matches(['?', '？', '呢']) {
        "我住在哪" | "我住哪" | "我家在哪" => Some("lives_in"),
        "我在哪工作" | "我在哪上班" => Some("works_at"),
        _ => None,
    }
}

#[test]
fn only_a_question_about_the_speakers_present_asks_for_a_predicate() {
    for (predicate, questions) in [
        (
            Some("lives_in"),
            "Where do I live now?|which city am I living in|Do you know where I’m based?|我现在住在哪里？",
        ),
        (
            Some("works_at"),
            "Where do I work these days?|Who do I work for?|Remind me where I work.|我在哪儿上班",
        ),
        (Some("works_as"), "What do I work as?"),
        (Some("partner"), "Who am I married to?"),
        (Some("is_from"), "Where am I from?|Where do I come from?"),
        (Some("drives"), "What car do I drive?"),
        (
            None,
            "Where did I live?|Tell me where I lived|Where should I live?|Where does my aunt live?|Why do I work?",
        ),
        (
            None,
            "Which branch am I from?|What directory am I working at?",
        ),
        (
            None,
            "Who do I work with?|Where do I work on Fridays?|How do I work?|I live|我妹妹住在哪里|",
        ),
    ] {
        questions
            .split('|')
            .for_each(|question| assert_eq!(asked_predicate(question), predicate, "{question}"));
    }
}
