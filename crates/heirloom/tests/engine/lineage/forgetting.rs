use heirloom::{Decision, Settle};

use super::*;

#[test]
fn a_forgotten_fact_is_hidden_in_every_form_and_comes_back_in_every_form() {
    let store = TestStore::new();
    let space = store.space("a");
    work(
        &space,
        "03-01",
        "I am allergic to walnuts. Plan the picnic.",
        "No walnuts, then. Bring bread.",
    );
    talk(
        &space,
        "03-09",
        &["What can I not eat?", "You are allergic to walnuts."],
    );
    let (before, fact) = (
        given(&space, "walnuts picnic"),
        fact_with(&space, "walnuts"),
    );

    space.forget(&fact).unwrap();
    assert!(!is_given(&space, "walnuts"));
    assert_eq!(
        messages(&space),
        ["Plan the picnic.", "Bring bread.", "What can I not eat?"]
    );
    assert!(given(&space, "picnic").contains(&"Asked: … Plan the picnic.".to_owned()));

    let copy = store.space("copy");
    copy.import(exported(&space).as_bytes()).unwrap();
    assert_eq!(messages(&copy), messages(&space));

    space.restore(&fact).unwrap();
    assert_eq!(given(&space, "walnuts picnic"), before);
}

#[test]
fn an_echo_that_comes_after_the_forgetting_is_hidden_too() {
    let store = TestStore::new();
    let space = store.space("a");
    talk(&space, "03-01", &["I am allergic to walnuts."]);
    space.forget(&fact_with(&space, "walnuts")).unwrap();
    talk(
        &space,
        "03-01",
        &[
            "I am allergic to walnuts.",
            "No walnuts, then. Anything else?",
        ],
    );
    assert_eq!(messages(&space), ["Anything else?"]);
    assert!(!is_given(&space, "walnuts"));

    talk(
        &space,
        "04-01",
        &[
            "I am allergic to walnuts.",
            "Right, you are allergic to walnuts.",
        ],
    );
    assert_eq!(messages(&space).len(), 3, "said again, it is meant");
}

#[test]
fn a_sentence_that_is_forgotten_before_it_is_read_gives_a_forgotten_fact() {
    let store = TestStore::new();
    let space = store.space("a");
    space
        .record(&conversation(
            "03-01",
            &["I live in Tromsø. I am allergic to walnuts."],
        ))
        .unwrap();
    space.forget(&Selection::about("walnuts")).unwrap();
    space.sleep(&Default::default()).unwrap();
    assert!(facts(&space).contains("Tromsø") && !is_given(&space, "walnuts"));
    space.restore(&Selection::about("walnuts")).unwrap();
    assert!(facts(&space).contains("walnuts"));
}

#[test]
fn two_forgotten_facts_of_one_message_come_back_one_at_a_time() {
    let store = TestStore::new();
    let space = store.space("a");
    talk(
        &space,
        "03-01",
        &["I live in Tromsø. I am allergic to walnuts."],
    );
    for word in ["Tromsø", "walnuts"] {
        store.advance_seconds(1);
        space.forget(&fact_with(&space, word)).unwrap();
    }
    assert!(listed(&space).is_empty());
    space.restore(&fact_with(&space, "Tromsø")).unwrap();
    assert_eq!(messages(&space), ["I live in Tromsø."]);
}

#[test]
fn forgetting_or_erasing_a_change_revives_nothing_until_that_is_undone() {
    let store = TestStore::new();
    for is_erasure in [false, true] {
        let space = store.space(&is_erasure.to_string());
        talk(&space, "03-01", &["I live in Tromsø."]);
        talk(&space, "03-02", &["I live in Tromsø."]);
        talk(&space, "04-01", &["I moved to Graz."]);
        let (old, change) = (
            fact_with(&space, "Tromsø").ids.remove(0),
            Selection::about("Graz"),
        );
        let (still_replaced, warnings) = match is_erasure {
            true => space
                .erase(&change)
                .map(|it| (it.still_replaced, it.warnings))
                .unwrap(),
            false => space
                .forget(&change)
                .map(|it| (it.still_replaced, it.warnings))
                .unwrap(),
        };
        assert_eq!(still_replaced, [old.parse().unwrap()]);
        assert!(
            warnings
                .iter()
                .any(|it| it.contains(&format!("review undo {old}")))
        );
        heirloom::Engine::repair(store.location(), store.options()).unwrap();
        assert_eq!(facts(&space), "");
        assert!(
            hits(&space, "Tromsø")
                .iter()
                .all(|hit| hit.status == heirloom::Status::Replaced)
        );

        space.settle(&Settle::new(&old, Decision::Both)).unwrap();
        assert!(facts(&space).contains("Tromsø"));
        assert!(
            hits(&space, "Tromsø")
                .iter()
                .all(|hit| hit.status == heirloom::Status::Current)
        );
    }
}

#[test]
fn a_rejected_statement_is_hidden_and_replaces_nothing() {
    let store = TestStore::new();
    let space = store.space("a");
    talk(&space, "03-01", &["I live in Tromsø."]);
    talk(
        &space,
        "04-01",
        &[
            "I moved to Graz. Find a plumber.",
            "You moved to Graz, then.",
        ],
    );
    space
        .settle(&Settle::new(
            &fact_with(&space, "Tromsø").ids[0],
            Decision::Keep,
        ))
        .unwrap();
    assert!(facts(&space).contains("Tromsø") && !is_given(&space, "Graz"));
    assert!(is_given(&space, "plumber"));
}
