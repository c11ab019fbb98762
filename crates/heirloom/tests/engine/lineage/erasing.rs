use heirloom::{Cover, Remember};
use heirloom_testkit::WordEmbedder;

use super::*;

#[test]
fn erasing_takes_the_words_from_every_form_and_leaves_the_rest() {
    let store = TestStore::new();
    for (name, by_id) in [("by id", true), ("about", false)] {
        let space = store.space_with(name, WordEmbedder::new("m"));
        work(
            &space,
            "03-01",
            "I live in Tromsø. I am allergic to zervatin. Plan the picnic.",
            "No zervatin, then. Bring bread.",
        );
        talk(
            &space,
            "03-09",
            &["What can I not take?", "You are allergic to zervatin."],
        );
        let selection = if by_id {
            fact_with(&space, "zervatin")
        } else {
            Selection::about("zervatin")
        };

        let (before, preview) = (exported(&space), space.erase(&dry(&selection)).unwrap());
        assert_eq!(exported(&space), before);
        assert!(
            preview
                .covered
                .iter()
                .all(|it| it.text.contains("zervatin") && !it.text.contains("picnic"))
        );
        assert_eq!(preview.covered.iter().filter(|it| it.partial).count(), 3);

        assert_eq!(space.erase(&selection).unwrap().erased, preview.erased);
        assert!(!store.raw_contents().contains("zervatin"));
        assert_eq!(
            messages(&space),
            [
                "I live in Tromsø. Plan the picnic.",
                "Bring bread.",
                "What can I not take?"
            ]
        );
        assert!(facts(&space).contains("Tromsø") && is_given(&space, "weir.rs"));
        assert_eq!(space.sleep(&Default::default()).unwrap().pending_jobs, 0);
        let by_meaning = with(Recall::new("picnic"), |recall| {
            recall.method = heirloom::Method::Vector
        });
        assert!(
            space
                .recall(&by_meaning)
                .unwrap()
                .hits
                .iter()
                .any(|hit| hit.text.starts_with("I live in"))
        );
    }
}

#[test]
fn erasing_works_in_any_language_with_or_without_a_fact() {
    let store = TestStore::new();
    let space = store.space("a");
    for (day, word, said, rest) in [
        (
            "03-01",
            "Zöliakie",
            [
                "Ich habe Zöliakie. Plane den Ausflug.",
                "Also Zöliakie. Gern.",
            ],
            ["Plane den Ausflug.", "Gern."],
        ),
        (
            "03-02",
            "哮喘",
            ["我有哮喘。帮我订票。", "好的，你有哮喘。票订好了。"],
            ["帮我订票。", "票订好了。"],
        ),
    ] {
        talk(&space, day, &said);
        space.erase(&Selection::about(word)).unwrap();
        assert!(
            messages(&space).ends_with(&rest.map(String::from)),
            "{:?}",
            messages(&space)
        );
        assert!(!exported(&space).contains(word));
    }
}

#[test]
fn common_words_take_no_other_message_along() {
    let store = TestStore::new();
    let space = store.space("a");
    talk(
        &space,
        "03-01",
        &["We use Valkey for the tests.", "The tests are fast now."],
    );
    talk(
        &space,
        "03-02",
        &[
            "Why did the build fail?",
            "I used an old lockfile, and have tested the new one.",
        ],
    );
    space.erase(&Selection::about("Valkey")).unwrap();
    assert_eq!(messages(&space).len(), 3);
}

#[test]
fn a_told_fact_keeps_its_other_sentences_and_earlier_versions_are_in_the_preview() {
    let store = TestStore::new();
    let space = store.space("a");
    space
        .remember(&Remember::new("I keep bees. My landlord is Zervat."))
        .unwrap();
    talk(&space, "03-01", &["I work at Zervat."]);
    talk(&space, "04-01", &["I now work at Quillon."]);
    let preview = space
        .erase(&dry(&Selection::about("Zervat")))
        .unwrap()
        .covered;
    assert!(
        preview
            .iter()
            .any(|it| it.reason == Cover::Selected && it.status == heirloom::Status::Replaced)
    );
    space.erase(&Selection::about("Zervat")).unwrap();
    assert!(
        facts(&space).starts_with("I keep bees. | ") && !store.raw_contents().contains("zervat")
    );
}

#[test]
fn a_fork_or_an_import_does_not_bring_it_back_but_saying_it_again_does() {
    let store = TestStore::new();
    let space = store.space("a");
    let texts = [
        "Our auditor is Zervat Olm. Draft the report.",
        "Zervat Olm it is.",
    ];
    talk(&space, "03-01", &texts);
    let old_export = exported(&space);
    space.erase(&Selection::about("Zervat")).unwrap();

    let copy = store.space("copy");
    copy.import(exported(&space).as_bytes()).unwrap();
    for space in [&space, &copy] {
        let again = space.record(&conversation("03-01", &texts)).unwrap();
        assert_eq!((again.stored, again.warnings.len()), (0, 0));
        assert!(
            space
                .record_turn(&conversation("03-01", &texts))
                .unwrap()
                .len()
                < 2
        );
        assert_eq!(space.import(old_export.as_bytes()).unwrap().stored, 0);
        talk(space, "05-01", &texts);
        assert_eq!(messages(space), ["Draft the report."; 2]);
    }
    assert!(!store.raw_contents().contains("zervat"));

    store.advance_seconds(1);
    let now = with(said("new", "1", texts[0]), |message| {
        message.time = Some(time("2026-03-01T12:00:01Z"))
    });
    space.record(&[now]).unwrap();
    assert!(is_given(&space, "Zervat"));
}

#[test]
fn the_reply_to_a_request_to_erase_does_not_repeat_the_words() {
    let store = TestStore::new();
    let space = store.space("a");
    let answer = |id, text| {
        with(said("t", id, text), |message| {
            message.role = Role::Assistant
        })
    };
    space
        .record(&[said("t", "1", "Erase what you know of my zervatin dose")])
        .unwrap();
    space.erase(&Selection::about("zervatin")).unwrap();
    space
        .record(&[answer("2", "All about zervatin is gone. What next?")])
        .unwrap();
    assert_eq!(messages(&space), ["What next?"]);

    space
        .record(&[
            said("t", "3", "Name a drug"),
            answer("4", "One is zervatin."),
        ])
        .unwrap();
    assert!(is_given(&space, "zervatin"));
}

#[test]
fn no_match_is_a_warning_and_scrubbed_is_true_only_of_a_file() {
    let store = TestStore::new();
    let space = store.space("a");
    talk(&space, "03-01", &["I keep bees."]);
    assert!(space.forget(&Selection::about("wasps")).unwrap().warnings[0].contains("nothing"));
    let is_file = !store.location().starts_with("postgres");
    let erased = space.erase(&Selection::about("bees")).unwrap();
    assert_eq!(
        (erased.scrubbed, erased.warnings.is_empty()),
        (is_file, is_file)
    );
}
