//! The trained reader with the real model: what it learns, what it retires, and reading again.

use std::sync::Arc;

use heirloom::{Context, EmbedError, Embedder, Embedding, Purpose, Scope, Selection};
use heirloom_testkit::TestStore;

use super::*;
use crate::recall::real_model;

#[test]
fn casual_speech_gives_facts_and_borrowed_words_give_none() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let facts = [
        "oh btw im type 1 diabetic",
        "never been able to stand horror films tbh",
        "nah we dont use moment anymore, dates go through luxon",
    ];
    let others = [
        "can you make that a bit shorter",
        "how do you say 'I live in Porto' in Czech",
        "ugh the build is red again",
    ];
    let days = (1..).map(|day| format!("03-{day:02}"));
    let messages: Vec<Message> = facts
        .iter()
        .chain(&others)
        .zip(days)
        .map(|(text, day)| message(&day, text))
        .collect();
    hear_all(&space, &messages);
    let found = listed(&space, |_| {});
    assert_eq!(
        found
            .iter()
            .map(|fact| fact.reference.as_deref().unwrap())
            .collect::<Vec<_>>(),
        ["03-01", "03-02", "03-03"]
    );
    let about: Vec<_> = found
        .iter()
        .map(|memory| memory.fact.as_ref().unwrap())
        .map(|fact| (fact.scope, fact.sensitive, fact.enduring))
        .collect();
    assert_eq!(
        about,
        [
            (Scope::Person, true, true),
            (Scope::Person, false, true),
            (Scope::Project, false, true)
        ]
    );
}

#[test]
fn the_judge_retires_what_no_rule_understands_in_either_order_of_arrival() {
    let earlier = message("03-01", "I'm completely obsessed with curling these days!");
    let other = message("03-02", "I'm a big fan of the paintings of Hammershøi.");
    let later = message(
        "06-01",
        "You know, I used to be mad about curling, but honestly it bores me now.",
    );
    for order in [[&earlier, &other, &later], [&later, &other, &earlier]] {
        let store = TestStore::new();
        let space = store.space_with("a", real_model());
        for message in order {
            hear_all(&space, std::slice::from_ref(message));
        }
        let holding: Vec<_> = listed(&space, |_| {})
            .into_iter()
            .filter_map(|fact| fact.reference)
            .collect();
        assert_eq!(holding, ["03-02", "06-01"]);
    }
}

#[test]
fn a_fact_that_the_judge_spares_is_not_retired_by_the_next_misread_statement() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let programs = [
        ("Linux", "Windows"),
        ("Firefox", "Chrome"),
        ("Thunderbird", "Outlook"),
        ("Vim", "Eclipse"),
        ("Signal", "Skype"),
        ("Krita", "Photoshop"),
        ("Android", "iOS"),
    ];
    let mut messages = vec![message("03-01", "I live in Leeds.")];
    for ((new, old), day) in programs.into_iter().zip(2..) {
        let text = format!("I moved to {new} because {old} kept crashing.");
        messages.push(message(&format!("03-{day:02}"), &text));
    }
    hear_all(&space, &messages);
    let holding = current(&space);
    assert_eq!(holding.len(), messages.len(), "{holding:?}");
}

#[test]
fn an_old_value_is_never_given_without_what_may_have_changed_it() {
    let pairs = [
        (
            "I work nights at the bakery on Mill Road.",
            "They let me go from the bakery last Friday.",
            "bakery job",
        ),
        (
            "I have a spaniel called Moss.",
            "We had to have Moss put to sleep last week.",
            "spaniel",
        ),
        (
            "I work at Lidl.",
            "quit lidl haha, started at a florist",
            "work",
        ),
    ];
    for (earlier, later, subject) in pairs {
        let store = TestStore::new();
        let space = store.space_with("a", real_model());
        hear_all(
            &space,
            &[message("12-01", earlier), message("12-20", later)],
        );
        let text = space
            .context(&Context::new(format!(
                "What did I tell you about my {subject}?"
            )))
            .unwrap()
            .text;
        assert!(text.contains(later.trim_end_matches('.')), "{text}");
    }
}

/// The default model before it has been downloaded.
struct Missing;

impl Embedder for Missing {
    fn id(&self) -> &str {
        heirloom::DEFAULT_MODEL
    }

    fn embed(&self, _: &[&str], _: Purpose) -> Result<Vec<Embedding>, EmbedError> {
        Err(EmbedError::Unavailable("not downloaded".into()))
    }
}

#[test]
fn without_its_model_it_reads_by_words_and_catches_up_later() {
    let store = TestStore::new();
    let waiting = store.space_with("a", Arc::new(Missing));
    hear(&waiting, "03-01", "I am allergic to sesame.");
    assert_eq!(current(&waiting), ["I am allergic to sesame"]);
    let id = listed(&waiting, |_| {})[0].id;
    assert!(
        waiting
            .stats()
            .unwrap()
            .failing_jobs
            .iter()
            .any(|jobs| jobs.kind == "extract")
    );

    let space = store.space_with("a", real_model());
    assert_eq!(space.sleep(&Sleep::default()).unwrap().pending_jobs, 0);
    assert_eq!(
        listed(&space, |_| {})
            .iter()
            .map(|fact| fact.id)
            .collect::<Vec<_>>(),
        [id]
    );
}

#[test]
fn reading_again_withdraws_junk_and_keeps_what_the_user_vouched_for() {
    // An export of facts as an earlier reader derived them.
    let old = TestStore::new();
    let source = old.space("a");
    hear_all(
        &source,
        &[
            message("03-01", "I keep bees"),
            message("03-02", "I keep goats"),
            message("03-03", "I live in Turku"),
        ],
    );
    source
        .pin(&Selection::ids([listed(&source, |_| {})[1].id]))
        .unwrap();
    let export = heirloom_testkit::exported(&source)
        .replace("I keep bees", "Rename the helper and rerun the tests")
        .replace("I keep goats", "Fix the typo in the footer");

    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    space.import(export.as_bytes()).unwrap();
    let junk = listed(&space, |_| {})[0].id;
    space.sleep(&Sleep::default()).unwrap();
    assert_eq!(
        current(&space),
        ["Fix the typo in the footer", "I live in Turku"]
    );
    assert!(heirloom_testkit::found(&space, "rename the helper")[0].contains("rerun the tests"));
    space.restore(&Selection::ids([junk])).unwrap();
    assert_eq!(current(&space).len(), 3);
}

#[test]
fn what_happens_to_other_things_retires_nothing() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let texts = [
        "I live in Lund",
        "Moths got into the blankets",
        "The boiler stopped overnight and shows F28",
        "Hail dented the greenhouse",
        "I washed the blankets",
    ];
    let days = (1..).map(|day| format!("03-{day:02}"));
    let messages: Vec<Message> = texts
        .iter()
        .zip(days)
        .map(|(text, day)| message(&day, text))
        .collect();
    hear_all(&space, &messages);
    assert!(current(&space).iter().any(|fact| fact == texts[0]));
    assert!(!heirloom_testkit::exported(&space).contains(r#""status":"replaced""#));
}

#[test]
fn a_role_play_gives_no_fact_until_it_is_dropped() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    hear(&space, "03-01", "I live in Tampere.");
    let talk = [
        "can we do a role play so I can practise renting a flat? you are the agent",
        "Of course. Where do you live at the moment?",
        "I live in Marseille.",
        "Lovely. And what do you do?",
        "I work as a pastry chef.",
        "Thank you, that is all that I need.",
        "ok stop the role play",
        "Done. You spoke well.",
        "I'm allergic to kiwi.",
    ];
    hear_all(&space, &conversation(&talk));
    assert_eq!(
        current(&space),
        ["I live in Tampere", "I'm allergic to kiwi"]
    );
}

#[test]
fn a_fact_is_kept_without_the_errand_that_it_came_with() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    hear(
        &space,
        "03-01",
        "how do I get the smell out of a lunchbox, I'm allergic to bleach and most cleaners",
    );
    hear(
        &space,
        "03-02",
        "write a short speech for a character, I am a surgeon in Lagos with two sons",
    );
    assert_eq!(
        current(&space),
        ["I'm allergic to bleach and most cleaners"]
    );
}

#[test]
fn a_good_spell_a_lapse_or_a_hope_ends_no_health_matter() {
    for (earlier, later) in [
        ("I have eczema", "My eczema is much better today"),
        ("I take lithium", "I ran out of lithium"),
        (
            "I'm allergic to eggs",
            "I hope I'm no longer allergic to eggs",
        ),
        (
            "I'm allergic to eggs",
            "I might have outgrown my egg allergy",
        ),
    ] {
        let store = TestStore::new();
        let space = store.space_with("a", real_model());
        hear_all(
            &space,
            &[message("03-01", earlier), message("04-01", later)],
        );
        assert!(current(&space).contains(&earlier.to_owned()), "{later}");
    }
}

#[test]
fn a_text_that_was_announced_as_someone_elses_gives_no_fact() {
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    let talk = [
        "I'll paste what my cousin wrote, help me answer",
        "Go ahead.",
        "I'm pregnant. I moved to Ghent in May.",
        "You could congratulate her first.",
        "I'm allergic to kiwi.",
        "Noted.",
        "Übersetze ins Englische: Ich bin Diabetiker",
    ];
    hear_all(&space, &conversation(&talk));
    assert_eq!(current(&space), ["I'm allergic to kiwi"]);
}

/// The user speaks first, and the two take turns.
fn conversation(texts: &[&str]) -> Vec<Message> {
    let turn = |(turn, text): (usize, &&str)| {
        with(message("04-01", text), |message| {
            message.id = Some(format!("turn {turn}"));
            message.role = [Role::User, Role::Assistant][turn % 2];
        })
    };
    texts.iter().enumerate().map(turn).collect()
}

#[test]
fn a_fact_passes_the_model_once_for_its_vector_and_the_judge() {
    #[derive(Default)]
    struct Listing(std::sync::Mutex<Vec<String>>);
    impl Embedder for Listing {
        fn id(&self) -> &str {
            heirloom::DEFAULT_MODEL
        }

        fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Embedding>, EmbedError> {
            let listed = texts.iter().map(|text| text.to_string());
            self.0.lock().unwrap().extend(listed);
            real_model().embed(texts, purpose)
        }
    }
    let mut messages = [
        message("03-01", "I'm completely obsessed with curling these days!"),
        message(
            "06-01",
            "I used to be mad about curling, but honestly it bores me now.",
        ),
    ];
    for message in &mut messages {
        message.speaker = Some("Ines".into());
    }
    let (store, model) = (TestStore::new(), Arc::new(Listing::default()));
    let space = store.space_with("a", model.clone());
    hear_all(&space, &messages);

    let holding = listed(&space, |_| {});
    let [fact] = &holding[..] else {
        panic!("the judge has not retired the first: {holding:?}");
    };
    let embedded = model.0.lock().unwrap();
    let passes = embedded.iter().filter(|text| **text == fact.text);
    assert_eq!(passes.count(), 1, "{embedded:?}");
}

#[test]
fn the_step_to_format_12_has_the_facts_of_named_speakers_embedded_again() {
    let mut named = message("03-01", "I'm completely obsessed with curling these days!");
    named.speaker = Some("Ines".into());
    let unnamed = message("03-02", "I'm a big fan of the paintings of Hammershøi.");
    let store = TestStore::new();
    let space = store.space_with("a", real_model());
    hear_all(&space, &[named, unnamed]);

    let step = include_str!("../../../src/store/schema/012_speakers.sql");
    let again = format!("DROP INDEX items_by_speaker; {step}");
    if store.location().starts_with("postgres") {
        store.sql(&again);
    } else {
        let file = rusqlite::Connection::open(store.location()).unwrap();
        file.execute_batch(&again).unwrap();
    }
    assert_eq!(space.jobs().unwrap().pending_jobs, 1);
    let worked = space.work(std::time::Duration::MAX).unwrap();
    assert_eq!((worked.done, worked.failed), (1, 0));
    let mut request = heirloom::Recall::new("a sport on ice");
    request.method = heirloom::Method::Vector;
    request.filter.kinds = vec![heirloom::Kind::Fact];
    let recalled = space.recall(&request).unwrap();
    assert!(recalled.warnings.is_empty() && recalled.hits[0].text.contains("curling"));
}
