use heirloom::{Remember, Status, Supersede};

use super::*;

/// The given lines that have the word and no mark.
fn unmarked(space: &Space, query: &str, word: &str) -> Vec<String> {
    let is_marked = |line: &String| {
        ["replaced", "past", "disputed"]
            .iter()
            .any(|mark| line.contains(mark))
    };
    given(space, query)
        .into_iter()
        .filter(|line| line.contains(word) && !is_marked(line))
        .collect()
}

#[test]
fn a_replaced_value_is_marked_in_its_message_its_echoes_and_its_digest() {
    let store = TestStore::new();
    let space = store.space("a");
    work(&space, "03-01", "The mail port is 4471.", "Saved: 4471.");
    talk(
        &space,
        "03-09",
        &["What is the mail port?", "The mail port is 4471."],
    );
    assert!(unmarked(&space, "mail port 4471", "4471").len() > 3);

    work(
        &space,
        "04-01",
        "The mail port is 9020.",
        "The mail port is 9020 now.",
    );
    assert_eq!(unmarked(&space, "mail port 4471", "4471"), [""; 0]);
    assert!(given(&space, "mail").contains(&"Outcome: [replaced: Saved: 4471.]".to_owned()));
    assert!(
        given(&space, "mail port")
            .iter()
            .all(|line| !line.contains("9020") || !line.contains("replaced"))
    );
}

#[test]
fn only_the_replaced_sentence_is_marked() {
    let store = TestStore::new();
    let space = store.space("a");
    let id = talk(
        &space,
        "03-01",
        &["I live in Tromsø. Order the loft ladder from Brenna."],
    )[0];
    space
        .supersede(&Supersede::new(
            &fact_with(&space, "Tromsø").ids[0],
            "I live in Graz",
        ))
        .unwrap();
    let hit = |query| {
        hits(&space, query)
            .into_iter()
            .find(|hit| hit.id == id)
            .map(|hit| (hit.status, hit.text))
    };
    assert_eq!(
        hit("Tromsø"),
        Some((Status::Replaced, "I live in Tromsø.".into()))
    );
    let both = "[replaced: I live in Tromsø.] Order the loft ladder from Brenna.";
    assert_eq!(hit("loft ladder"), Some((Status::Current, both.into())));
    assert!(
        !space
            .context(&Context::new("Who sells the loft ladder?"))
            .unwrap()
            .text
            .contains("Tromsø")
    );
    assert_eq!(
        space.show(&heirloom::Show::new(id)).unwrap().status,
        Status::Current
    );
}

#[test]
fn an_echo_of_what_holds_again_is_not_marked() {
    let store = TestStore::new();
    let space = store.space("a");
    talk(
        &space,
        "03-01",
        &["I live in Tromsø.", "So you live in Tromsø."],
    );
    talk(&space, "04-01", &["I moved to Graz."]);
    talk(&space, "05-01", &["I now live in Tromsø."]);
    talk(&space, "06-01", &["Where is home?", "You live in Tromsø."]);
    let status = |text| {
        hits(&space, "Tromsø")
            .into_iter()
            .find(|hit| hit.text == text)
            .unwrap()
            .status
    };
    assert_eq!(status("So you live in Tromsø."), Status::Replaced);
    assert_eq!(status("You live in Tromsø."), Status::Current);
}

#[test]
fn echoes_of_past_and_disputed_statements_are_marked() {
    let store = TestStore::new();
    let space = store.space("a");
    let tell = |text: &str, ttl| {
        let request = with(Remember::new(text), |request| {
            request.at = Some(time("2025-02-01T09:00:00Z"));
            request.ttl_seconds = ttl;
        });
        space.remember(&request).unwrap()
    };
    tell("The lift at Brenna is broken", Some(60 * 24 * 60 * 60));
    tell("I live in Tromsø", None);
    assert_eq!(
        tell("Maybe I live in Graz", None).outcome,
        heirloom::Outcome::Review
    );
    talk(
        &space,
        "03-01",
        &[
            "News?",
            "The lift at Brenna is broken.",
            "And home?",
            "You live in Tromsø.",
        ],
    );
    for (word, status) in [("Brenna", Status::Past), ("Tromsø", Status::Disputed)] {
        let hits = hits(&space, word);
        let echo = hits
            .iter()
            .find(|hit| hit.role == Role::Assistant && hit.text.contains(word));
        assert_eq!(echo.unwrap().status, status);
    }
}
