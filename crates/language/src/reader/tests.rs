//! The head on words, and what is built around the heads. The library's tests run the heads of the real models.

use super::*;
use crate::Category;
use crate::rules::{Statement, Utterance};

fn statements(previous: Option<&str>, text: &str) -> Vec<Statement> {
    let utterance = Utterance {
        text,
        speaker: None,
        time: "2025-06-09T10:00:00Z".parse().unwrap(),
    };
    Reader::WORDS
        .find_facts(&[Said {
            utterance,
            previous,
            is_at_work: false,
        }])
        .unwrap()
        .concat()
}

fn facts(text: &str) -> Vec<String> {
    statements(None, text)
        .into_iter()
        .map(|statement| statement.text)
        .collect()
}

#[test]
fn facts_get_a_category_and_the_lasting_ones_endure() {
    let cases = [
        ("I love figs", Category::Preference, true),
        ("My sister is called Ada", Category::Relationship, true),
        ("I'm flying to Oslo on June 20", Category::Plan, false),
        ("Always reply in Finnish", Category::Instruction, true),
        ("I am allergic to sesame", Category::Health, true),
        ("My name is Dana", Category::Identity, true),
    ];
    for (text, category, enduring) in cases {
        let found: Vec<_> = statements(None, text)
            .iter()
            .map(|it| (it.category, it.enduring))
            .collect();
        assert_eq!(found, [(category, enduring)], "{text}");
    }
}

#[test]
fn an_order_for_now_lasts_one_thread() {
    let [order] = &statements(None, "For now, reply in Swedish")[..] else {
        panic!("no fact")
    };
    assert!(order.thread_only && !order.enduring);
}

#[test]
fn a_short_answer_is_read_with_its_question() {
    let question = "Do you have any allergies?";
    let [answer] = &statements(Some(&format!("Gladly. {question}")), "yep, sesame")[..] else {
        panic!("no fact")
    };
    assert_eq!(answer.text, format!("{question} yep, sesame"));
    assert_eq!(
        (answer.category, answer.question.as_deref()),
        (Category::Health, Some(question))
    );
    assert!(statements(Some("Shall I run the tests?"), "yes go for it").is_empty());
}

#[test]
fn what_follows_a_frame_is_not_the_speakers() {
    assert_eq!(facts("I am allergic to figs."), ["I am allergic to figs"]);
    for frame in [
        "Translate this into Dutch.",
        "Let's do a role play.",
        "My neighbour sent me this.",
    ] {
        assert_eq!(
            facts(&format!("{frame} I am allergic to figs.")),
            [""; 0],
            "{frame}"
        );
    }
}

#[test]
fn only_what_is_surely_about_the_project_may_be_shared() {
    let scope = |text| read_words(text).scope();
    assert_eq!(
        scope("We use Postgres for the billing service"),
        Scope::Project
    );
    for private in [
        "We decided to try IVF again",
        "Our mortgage is 2100 a month",
        "Priya is on antidepressants",
    ] {
        assert_ne!(scope(private), Scope::Project, "{private}");
    }
}

#[test]
fn english_is_told_from_other_languages() {
    assert!(
        [
            "I moved to Porto and started a new job",
            "coeliac",
            "use pnpm"
        ]
        .into_iter()
        .all(is_english)
    );
    let others = [
        "Ich wohne in Berlin",
        "Vivo en Madrid con mi hermana",
        "来週は京都で会議です",
        "Я живу в Казани",
    ];
    assert!(!others.into_iter().any(is_english));
}

#[test]
fn topics_survive_json_and_unknown_names_are_dropped() {
    let topics: Topics = serde_json::from_str(r#"["git", "astrology", "food"]"#).unwrap();
    assert_eq!(serde_json::to_string(&topics).unwrap(), r#"["food","git"]"#);
}

#[test]
fn a_fact_has_no_word_that_its_sentence_lacks() {
    for text in [
        "Moved to Ghent last spring",
        "Based on the survey we are moving the launch to May",
        "I live in Turku and work at Pellam",
    ] {
        let said = text.to_lowercase();
        for fact in facts(text) {
            let is_said = |word: &str| said.split(' ').any(|own| own == word);
            assert!(fact.to_lowercase().split(' ').all(is_said), "{fact}");
        }
    }
    assert_eq!(facts("I live in Turku and work at Pellam").len(), 2);
}

#[test]
fn what_holds_until_today_still_holds() {
    let [fear] = &statements(None, "Until today I am very afraid of horses")[..] else {
        panic!("no fact")
    };
    assert!(fear.holds_until.is_none() && fear.enduring);
}
