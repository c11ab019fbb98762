//! How recall follows edges.

use heirloom::{Context, Recall, Remember, Selection};
use heirloom_testkit::{TestStore, found, time, with};

use super::{add, merge};

#[test]
fn activation_brings_what_shares_no_word_and_explains_it() {
    let store = TestStore::new();
    let space = store.space("a");
    for text in [
        "Alice lives in Shanghai",
        "Shanghai is in China",
        "Bruno lives in Lyon",
        "Lyon is in France",
    ] {
        space.remember(&Remember::new(text)).unwrap();
    }
    let question = "Which country does Alice live in?";
    let hits = space
        .recall(&with(Recall::new(question), |request| {
            request.explain = true
        }))
        .unwrap()
        .hits;
    assert_eq!(
        (&*hits[0].text, &*hits[1].text),
        ("Alice lives in Shanghai", "Shanghai is in China")
    );
    let path = "graph: Alice -lives_in-> Shanghai, Shanghai -is_in-> China";
    assert!(
        hits[1].explanation.iter().any(|part| part.feature == path),
        "{:?}",
        hits[1].explanation
    );
    assert!(hits.iter().all(|hit| !hit.text.contains("France")));
    assert!(
        space
            .context(&Context::new(question))
            .unwrap()
            .text
            .contains("China")
    );
    assert_eq!(
        space
            .context(&Context::new("Why does my linker fail?"))
            .unwrap()
            .text,
        ""
    );

    merge(&space, "Alice", "Lissy");
    assert_eq!(
        found(&space, "Lissy"),
        ["Alice lives in Shanghai", "Shanghai is in China"]
    );
    space.forget(&Selection::ids([hits[0].id])).unwrap();
    assert!(!found(&space, question).join("").contains("China"));
}

#[test]
fn a_hub_passes_on_only_what_the_query_asks_about() {
    let store = TestStore::new();
    let space = store.space("a");
    add(&space, "I lives_in Shanghai");
    add(&space, "Shanghai is_in China");
    for n in 0..20 {
        add(&space, &format!("I collects stamp{n}"));
        add(&space, &format!("stamp{n} shows bird{n}"));
        add(&space, &format!("firm{n} trades_with Shanghai"));
    }
    assert_eq!(
        found(&space, "Which country do I live in?"),
        ["I lives in Shanghai", "Shanghai is in China"]
    );
}

#[test]
fn nothing_spreads_through_the_speaker() {
    let store = TestStore::new();
    let space = store.space("a");
    for text in [
        "I know Ana",
        "I own Kayak",
        "Ana works_at Quillon",
        "Quillon is_in Porto",
    ] {
        add(&space, text);
    }
    let hits = found(&space, "Ana").join(". ");
    assert!(hits.contains("Porto") && !hits.contains("Kayak"), "{hits}");
}

#[test]
fn sleep_links_facts_to_the_entities_that_they_mention() {
    let store = TestStore::new();
    let space = store.space("a");
    let tell = |text| space.remember(&Remember::new(text)).unwrap().id;
    let sleep = || space.sleep(&Default::default()).unwrap().linked;
    tell("Bring an umbrella if visiting Shanghai");
    assert_eq!(sleep(), 0);
    add(&space, "Alice lives_in Shanghai");
    let later = tell("Take the metro when visiting Shanghai");
    assert_eq!(found(&space, "Alice").len(), 1);
    assert_eq!((sleep(), sleep()), (2, 0));
    assert_eq!(found(&space, "Alice").len(), 3);
    space.forget(&Selection::ids([later])).unwrap();
    assert_eq!(found(&space, "Alice").len(), 2);
}

#[test]
fn a_question_about_oneself_finds_the_answer_that_shares_no_word_with_it() {
    let store = TestStore::new();
    let space = store.space("a");
    for text in [
        "I live in Ghent.",
        "My aunt lives in Turku.",
        "Work has been slow.",
        "I moved to Porto.",
    ] {
        space.remember(&Remember::new(text)).unwrap();
        store.advance_days(1);
    }
    (0..60).for_each(|n| drop(add(&space, &format!("Neighbour{n} lives_in Berlin"))));
    assert_eq!(found(&space, "Where do I live?")[0], "I moved to Porto.");
    assert_eq!(
        space
            .context(&Context::new("Where do I live now?"))
            .unwrap()
            .hits[0]
            .text,
        "I moved to Porto."
    );
    assert_eq!(
        found(&space, "Where does my aunt live?")[0],
        "My aunt lives in Turku."
    );
    let earlier = with(Recall::new("Where am I based?"), |request| {
        request.as_of = Some(time("2026-03-03"))
    });
    assert_eq!(
        space.recall(&earlier).unwrap().hits[0].text,
        "I live in Ghent."
    );

    space
        .remember(&with(Remember::new("I moved to Riga."), |request| {
            request.speaker = Some("Noor".into())
        }))
        .unwrap();
    assert!(
        space
            .context(&Context::new("Where am I based?"))
            .unwrap()
            .hits
            .is_empty()
    );
}
