//! Short questions about the speaker, whose answers may share no word with them: "Where do I live?"

use super::meanings::SLOTS;

#[rustfmt::skip]
const ANSWER_CLASSES: &[&str] = &["town", "village", "country", "state", "place", "company", "firm"];
const OPENINGS: [&str; 6] = [
    "do you know",
    "do you remember",
    "remind me",
    "tell me",
    "can you tell me",
    "can you remind me",
];
#[rustfmt::skip]
const PADDING: &[&str] = &[
    "so", "and", "now", "currently", "nowadays", "again", "please", "these", "days", "exactly", "actually", "right",
];
const LONGEST_QUESTION_BYTES: usize = 100;

/// The graph's predicate that a question such as "Where do I live?" asks for.
pub fn asked_predicate(question: &str) -> Option<&'static str> {
    if question.len() > LONGEST_QUESTION_BYTES {
        return None;
    }
    let question = question.to_lowercase();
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
        .filter(|word| !word.is_empty() && !PADDING.contains(word))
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
    let (verb, links): (&str, &[&str]) = match (asking, rest) {
        ("where" | "what" | "which", ["from"]) => ("be", &["from"]),
        ("where", [verb]) => (verb, &["at", "in"]),
        ("how", [verb]) => (verb, &["by"]),
        ("what" | "which" | "who", [verb]) => (verb, &[""]),
        ("where" | "what" | "which" | "who", [verb, _]) => (verb, &rest[1..]),
        _ => return None,
    };
    let is_form_of = |plain: &str| {
        let ending = verb.strip_prefix(plain.trim_end_matches(['e', 'y']));
        verb == plain
            || auxiliary == "am"
                && ending.is_some_and(|ending| matches!(ending, "ed" | "ied" | "ing" | "ying"))
    };
    let is_asked = |(plain, link): &(&str, &str)| is_form_of(plain) && links.contains(link);
    SLOTS
        .iter()
        .find(|slot| slot.verbs.iter().any(is_asked))
        .map(|slot| slot.predicate)
}

/// "Which branch am I from?" does not ask for a birthplace.
fn is_answer_class(noun: &str) -> bool {
    ANSWER_CLASSES.contains(&noun) || SLOTS.iter().any(|slot| slot.nouns.contains(&noun))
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
    let asked = [
        ("Where do I live now?", "lives_in"),
        ("which city am I living in", "lives_in"),
        ("Do you know where I’m based?", "lives_in"),
        ("我现在住在哪里？", "lives_in"),
        ("Where do I work these days?", "works_at"),
        ("Who do I work for?", "works_at"),
        ("Remind me where I work.", "works_at"),
        ("我在哪儿上班", "works_at"),
        ("What do I work as?", "works_as"),
        ("Who am I married to?", "partner"),
        ("Where am I from?", "is_from"),
        ("Where do I come from?", "is_from"),
        ("What car do I drive?", "drives"),
    ];
    for (question, predicate) in asked {
        assert_eq!(asked_predicate(question), Some(predicate), "{question}");
    }
    let others = [
        "Where did I live?",
        "Tell me where I lived",
        "Where should I live?",
        "Where does my aunt live?",
        "Why do I work?",
        "Which branch am I from?",
        "What directory am I working at?",
        "Who do I work with?",
        "Where do I work on Fridays?",
        "How do I work?",
        "I live",
        "我妹妹住在哪里",
        "",
    ];
    for question in others {
        assert_eq!(asked_predicate(question), None, "{question}");
    }
}
