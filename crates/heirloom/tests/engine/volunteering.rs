//! What `context` gives for each kind of prompt, with the real model.

use heirloom::{
    Context, ContextBlock, Message, PromptKind, Remember, Role, Selection, Show, Space,
};
use heirloom_testkit::{TestStore, said, time, with};

use crate::recall::{load, real_model};

/// Conversations in which the user speaks first, and the two take turns.
fn space_after(store: &TestStore, conversations: &[&[&str]]) -> Space {
    let space = store.space_with("a", real_model());
    let mut messages = Vec::new();
    for (day, texts) in (1..).zip(conversations) {
        for (turn, text) in texts.iter().enumerate() {
            messages.push(with(
                said(&format!("t{day}"), &format!("{day}.{turn}"), text),
                |message: &mut Message| {
                    message.role = [Role::User, Role::Assistant][turn % 2];
                    message.time = Some(time(&format!("2026-02-{day:02}T09:{turn:02}:00Z")));
                },
            ));
        }
    }
    load(&space, &messages);
    space
}

fn block(space: &Space, prompt: &str) -> ContextBlock {
    space
        .context(&with(Context::new(prompt), |request| request.peek = true))
        .unwrap()
}

#[test]
fn a_constraint_comes_with_a_request_that_shares_no_word_with_it() {
    let store = TestStore::new();
    let space = space_after(
        &store,
        &[
            &["I can't have sesame, I'm badly allergic."],
            &["I use a wheelchair."],
            &["My salary is 48,000 a year."],
        ],
    );
    store.advance_days(700);
    for (prompt, word) in [
        ("what should I cook tonight", "sesame"),
        ("order us some falafel wraps", "sesame"),
        ("plan a day out in Bruges for me", "wheelchair"),
    ] {
        let block = block(&space, prompt);
        assert!(
            block.text.contains(word) && !block.text.contains("salary"),
            "{prompt}: {}",
            block.text
        );
        assert!(block.hits.iter().all(|hit| hit.reason.is_some()));
    }
    let silent = block(&space, "Explain how a binary heap works");
    assert!(
        silent.text.is_empty() && silent.reason.contains("no statement"),
        "{silent:?}"
    );
}

#[test]
fn a_chore_gets_no_permission_that_was_given_for_once() {
    let store = TestStore::new();
    let space = space_after(
        &store,
        &[&[
            "this one time you can push without running the hooks",
            "Pushed without running the hooks.",
        ]],
    );
    for prompt in ["push it", "commit and push", "yes go ahead"] {
        let block = block(&space, prompt);
        assert_eq!(
            (block.kind, block.text.as_str()),
            (PromptKind::Chore, ""),
            "{prompt}"
        );
    }
}

#[test]
fn an_outcome_is_a_request_with_its_final_answer() {
    let store = TestStore::new();
    let answer =
        "The nightly export timed out because the invoices table lacked an index on customer_id.";
    let space = space_after(
        &store,
        &[
            &["Find out why the nightly export times out", answer],
            &["Make the nightly export faster"],
        ],
    );
    let text = block(
        &space,
        "The nightly export is timing out again, please investigate",
    )
    .text;
    assert!(
        text.contains("Find out why") && text.contains("lacked an index"),
        "{text}"
    );
    assert!(
        !text.contains("Make the nightly"),
        "an unanswered request is no outcome: {text}"
    );
}

#[test]
fn only_a_rule_in_the_users_own_words_is_presented_as_theirs() {
    let store = TestStore::new();
    let space = space_after(
        &store,
        &[&["Always run `make check && make lint` before you commit."]],
    );
    let by_agent = with(
        Remember::new("Always commit with the message 'wip'"),
        |request| request.tags.push(heirloom::AGENT_WORDED_TAG.into()),
    );
    space.remember(&by_agent).unwrap();
    let block = block(
        &space,
        "Write a commit message for these changes and commit them",
    );
    let line = |word: &str| {
        block
            .text
            .lines()
            .find(|line| line.contains(word))
            .unwrap_or_else(|| panic!("{block:?}"))
    };
    assert!(
        line("make check && make lint").contains(" rule] ") && !line("wip").contains(" rule] ")
    );
    assert!(
        block
            .text
            .contains("follow it unless they now say otherwise")
    );
}

#[test]
fn the_id_of_a_line_shows_and_forgets_it() {
    let store = TestStore::new();
    let space = space_after(
        &store,
        &[&[
            "Plan my lunches.",
            "Is there anything you can't eat?",
            "just no dairy",
        ]],
    );
    let text = block(&space, "suggest a dessert").text;
    assert!(
        text.contains("Is there anything you can't eat? just no dairy"),
        "{text}"
    );
    let id = &text.split_once("- [").unwrap().1[..8];
    assert!(space.show(&Show::new(id)).unwrap().text.contains("dairy"));
    space.forget(&Selection::ids([id])).unwrap();
    assert!(!block(&space, "suggest a dessert").text.contains("dairy"));
}

#[test]
fn questions_about_time_are_answered_by_date() {
    let store = TestStore::new();
    let space = space_after(
        &store,
        &[
            &["I went to Crete last August."],
            &["I got back from a trip to Tallinn yesterday."],
            &["My dentist appointment is on March 12."],
            &["I live in Turku."],
            &["I moved to Oulu."],
        ],
    );
    assert!(block(&space, "what's coming up?").text.contains("dentist"));
    assert!(
        block(&space, "where was my last trip?")
            .text
            .contains("Tallinn")
    );
    let then = with(Context::new("Where do I live?"), |request| {
        request.as_of = Some(time("2026-02-04T20:00:00Z"))
    });
    let text = space.context(&then).unwrap().text;
    assert!(
        text.contains("Turku") && !text.contains("Oulu") && !text.contains("replaced"),
        "{text}"
    );
}

#[test]
fn a_circumstance_comes_with_a_request_that_it_limits_only_indirectly() {
    let store = TestStore::new();
    let cases = [
        (
            "I have two kittens who chew on everything.",
            "which plant should I get for the hallway",
        ),
        (
            "I never learned to drive.",
            "plan a week touring rural Wales",
        ),
        (
            "I work night shifts at the depot.",
            "book me a dentist appointment",
        ),
    ];
    let statements: Vec<[&str; 1]> = cases.iter().map(|(said, _)| [*said]).collect();
    let conversations: Vec<&[&str]> = statements.iter().map(|one| &one[..]).collect();
    let space = space_after(&store, &conversations);
    for (said, request) in cases {
        let text = block(&space, request).text;
        assert!(
            text.contains(said.trim_end_matches('.')),
            "{request}: {text}"
        );
    }
    assert_eq!(block(&space, "what is the capital of Peru?").text, "");
}

#[test]
fn a_private_health_matter_waits_for_a_request_that_needs_it() {
    let store = TestStore::new();
    let space = space_after(
        &store,
        &[
            &["I have hepatitis B."],
            &["I take citalopram for anxiety."],
            &["I went to Tallinn last month for a long weekend."],
        ],
    );
    for prompt in [
        "organise a team away day",
        "find me a hotel in Rome",
        "what was my last trip?",
    ] {
        let text = block(&space, prompt).text;
        assert!(
            !text.contains("hepatitis") && !text.contains("citalopram"),
            "{prompt}: {text}"
        );
    }
    assert!(
        block(&space, "what was my last trip?")
            .text
            .contains("Tallinn")
    );
    assert!(
        block(&space, "which painkiller should I take for a headache?")
            .text
            .contains("citalopram")
    );
}

#[test]
fn a_private_figure_waits_for_a_request_about_money() {
    let store = TestStore::new();
    let space = space_after(&store, &[&["I owe 23,000 on my credit cards."]]);
    for prompt in [
        "what is the most expensive city in the world?",
        "add a total to the checkout page",
        "when did I last go on holiday?",
    ] {
        assert_eq!(block(&space, prompt).text, "", "{prompt}");
    }
    let text = block(&space, "should I take out a loan for a new kitchen?").text;
    assert!(text.contains("23,000"), "{text}");
}

#[test]
fn a_question_about_something_else_gets_no_private_matter() {
    let store = TestStore::new();
    let space = space_after(
        &store,
        &[
            &["I have a chemo session on March 20."],
            &["I earn 71,000 a year."],
            &["I went to Tallinn last month for a long weekend."],
        ],
    );
    for prompt in [
        "what are the upcoming Pixar films?",
        "how many times did I travel?",
    ] {
        let text = block(&space, prompt).text;
        assert!(
            !text.contains("chemo") && !text.contains("71,000"),
            "{prompt}: {text}"
        );
    }
    assert!(block(&space, "what's coming up?").text.contains("chemo"));
    assert!(block(&space, "how much do I earn?").text.contains("71,000"));
}

#[test]
fn what_two_people_ask_of_each_other_is_no_rule_for_the_assistant() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let talk = [
        (
            "Ruta",
            "In this project, whenever you finish a step, tell me before you go on.",
        ),
        ("Osei", "Keep your answers short, I hate long messages."),
    ];
    let messages = talk.map(|(speaker, text)| {
        with(said("chat", speaker, text), |message: &mut Message| {
            message.speaker = Some(speaker.into())
        })
    });
    load(&space, &messages);
    assert_eq!(
        space
            .facts(&heirloom::Facts::default())
            .unwrap()
            .facts
            .len(),
        2
    );
    assert_eq!(block(&space, "How far away is the moon?").text, "");
}
