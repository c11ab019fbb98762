//! What is learned from talk with a coding agent, and what is given back, with the real model.

use heirloom::{Context, Facts, Memory, Message, Role, Space};
use heirloom_testkit::{TestStore, time};

use crate::recall::{load, real_model};

/// One turn with a coding agent, in a conversation of its own.
fn turn(number: usize, request: &str, answer: &str) -> [Message; 2] {
    [(Role::User, request), (Role::Assistant, answer)].map(|(role, text)| {
        let mut message = Message::new(text);
        let second = u8::from(role == Role::Assistant);
        let (hour, minute) = (number / 60, number % 60);
        message.time = Some(time(&format!(
            "2026-01-05T{hour:02}:{minute:02}:0{second}Z"
        )));
        message.thread = Some(format!("session-{number}"));
        message.agent = Some("claude-code".into());
        message.role = role;
        message
    })
}

fn facts_after(requests: &[&str]) -> Vec<Memory> {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let turns = requests.iter().enumerate();
    let messages: Vec<Message> = turns
        .flat_map(|(at, text)| turn(at, text, "Done."))
        .collect();
    load(&space, &messages);
    space.facts(&Facts::default()).unwrap().facts
}

#[test]
fn the_job_in_hand_and_pasted_reviews_give_no_fact() {
    let facts = facts_after(&[
        "we have a type error in the worker now",
        "I'm running the importer against the big file",
        "The formatRow helper is exported from table.ts but it is only ever called by the tests in that same package.",
        "when I open two tabs and save in both then the second one wins",
        "add a spinner to the upload button",
    ]);
    let texts: Vec<&str> = facts.iter().map(|fact| fact.text.as_str()).collect();
    assert_eq!(texts, [""; 0]);
}

#[test]
fn a_rule_stays_whole_with_its_reason() {
    let rule = "dont write raw sql in handlers, we keep queries in the repository layer";
    let [fact] = &facts_after(&[rule])[..] else {
        panic!("not one fact")
    };
    assert_eq!(fact.text, rule);
    assert!(fact.is_own_rule());
}

fn given(space: &Space, prompt: &str) -> String {
    let mut request = Context::new(prompt);
    request.peek = true;
    space.context(&request).unwrap().text
}

#[test]
fn among_much_work_an_outcome_must_share_rare_words_with_the_task() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let routine = |at| {
        let request =
            format!("can you review the changes in this branch and check the tests, round {at}");
        turn(
            at,
            &request,
            "I reviewed the branch. The changes look right, and the tests pass.",
        )
    };
    let mut messages: Vec<Message> = (0..160).flat_map(routine).collect();
    messages.extend(turn(
        200,
        "why do thumbnails from the scanner come out rotated after the resize step?",
        "The resize step dropped the EXIF orientation, so it now rotates first.",
    ));
    load(&space, &messages);

    let generic = "please review the changes in the branch and see whether the tests cover them";
    assert_eq!(given(&space, generic), "");
    let particular = "make the scanner thumbnails keep their rotation in the new resize worker";
    assert!(given(&space, particular).contains("EXIF"));
}

#[test]
fn a_pasted_log_gets_an_outcome_only_for_the_same_error() {
    let log = |error: &str| {
        format!(
            "2026-01-05T10:00:01Z INFO ingest_worker batch=17 rows=4096 shard=eu-3\n\
             2026-01-05T10:00:02Z INFO ingest_worker batch=18 rows=4096 shard=eu-3\n{error}"
        )
    };
    let known = "ERROR ingest_worker: checksum mismatch in segment footer";
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let answer = "The footer was written before the last flush, so it is now written after it.";
    load(&space, &turn(1, &log(known), answer));

    assert!(given(&space, &log(known)).contains("after it"));
    let other = "ERROR ingest_worker: too many open files in the spool folder";
    assert_eq!(given(&space, &log(other)), "");
}

#[test]
fn a_tidy_rule_that_is_typed_alone_is_no_paste() {
    let rules = [
        "All prices must be stored in cents.",
        "Do not catch exceptions without logging them.",
        "Always run `just verify` before you push.",
    ];
    let facts = facts_after(&rules);
    assert_eq!(
        facts.iter().filter(|fact| fact.is_own_rule()).count(),
        3,
        "{facts:?}"
    );
}
