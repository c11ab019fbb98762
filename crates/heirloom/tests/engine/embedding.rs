use std::time::Duration;

use heirloom::{EmbedError, Message, Method, Recall, Recalled, Selection, Space};
use heirloom_testkit::{TestStore, WordEmbedder, found, said, with};

const WORDS: [&str; 10] = [
    "anvil", "bobbin", "chisel", "dowel", "easel", "flask", "gimlet", "hasp", "ingot", "jig",
];

fn fill(space: &Space) {
    space.record(&WORDS.map(Message::new)).unwrap();
}

fn by_vector(space: &Space, query: &str) -> Recalled {
    space
        .recall(&with(Recall::new(query), |recall| {
            recall.method = Method::Vector
        }))
        .unwrap()
}

fn assert_all_found_by_vector(space: &Space) {
    for word in WORDS {
        let recalled = by_vector(space, word);
        assert_eq!(
            (recalled.method, recalled.hits[0].text.as_str()),
            (Method::Vector, word)
        );
        assert!(recalled.warnings.is_empty());
    }
}

#[test]
fn without_a_model_recall_works_by_keyword_and_says_so() {
    let store = TestStore::new();
    let space = store.space("a");
    fill(&space);
    let recalled = space.recall(&Recall::new("gimlet")).unwrap();
    assert_eq!(
        (recalled.method, recalled.hits[0].text.as_str()),
        (Method::Keyword, "gimlet")
    );
    assert!(recalled.warnings[0].contains("keyword"));

    let later = store.space_with("a", WordEmbedder::new("m"));
    assert!(later.stats().unwrap().pending_jobs >= 10);
    later.work(Duration::MAX).unwrap();
    assert_all_found_by_vector(&later);
}

#[test]
fn a_refused_text_holds_up_no_other_and_is_retried() {
    let (store, embedder) = (TestStore::new(), WordEmbedder::new("m"));
    let space = store.space_with("a", embedder.clone());
    embedder.fail_on("bobbin", EmbedError::Refused("too odd".into()));
    fill(&space);
    assert_eq!(space.work(Duration::MAX).unwrap().failed, 1);

    let stats = space.stats().unwrap();
    assert_eq!(
        (stats.pending_jobs, stats.failing_jobs[0].cause.as_str()),
        (1, "too odd")
    );
    assert_eq!(found(&space, "bobbin")[0], "bobbin");

    embedder.recover();
    assert_eq!(
        space.work(Duration::MAX).unwrap().done,
        0,
        "a failed job waits"
    );
    store.advance_seconds(5);
    assert_eq!(space.work(Duration::MAX).unwrap().done, 1);
    assert_all_found_by_vector(&space);
}

#[test]
fn a_model_that_is_down_loses_nothing() {
    let (store, embedder) = (TestStore::new(), WordEmbedder::new("m"));
    let space = store.space_with("a", embedder.clone());
    embedder.fail_on("", EmbedError::Unavailable("no route".into()));
    fill(&space);
    let slept = space.sleep(&Default::default()).unwrap();
    assert!(
        slept.pending_jobs == 10 && slept.warnings[0].contains("no route"),
        "{slept:?}"
    );
    assert_eq!(found(&space, "hasp")[0], "hasp");

    embedder.recover();
    assert_eq!(space.sleep(&Default::default()).unwrap().pending_jobs, 0);
    assert_all_found_by_vector(&space);

    embedder.fail_on("", EmbedError::Unavailable("no route".into()));
    let recalled = space.recall(&Recall::new("hasp")).unwrap();
    assert!(recalled.method == Method::Keyword && recalled.warnings[0].contains("no route"));
}

#[test]
fn two_models_vectors_are_never_compared() {
    let store = TestStore::new();
    let first = store.space_with("a", WordEmbedder::new("first"));
    fill(&first);
    first.work(Duration::MAX).unwrap();

    let second = store.space_with("a", WordEmbedder::new("second"));
    let recalled = by_vector(&second, "easel");
    assert_eq!(
        (recalled.method, recalled.hits[0].text.as_str()),
        (Method::Keyword, "easel")
    );
    assert!(recalled.warnings[0].contains("second"));
    let stats = second.stats().unwrap();
    assert_eq!(
        (stats.pending_jobs, stats.other_models),
        (10, vec!["first".to_owned()])
    );

    second.sleep(&Default::default()).unwrap();
    assert_all_found_by_vector(&second);
    assert_all_found_by_vector(&first);

    store.advance_days(31);
    second.record(&[Message::new("kiln")]).unwrap();
    second.sleep(&Default::default()).unwrap();
    assert!(second.stats().unwrap().other_models.is_empty());
}

#[test]
fn work_stops_at_its_budget_and_goes_on_later() {
    let store = TestStore::new();
    let engine = store.open(with(store.options(), |options| {
        options.embedder = Some(WordEmbedder::new("m"))
    }));
    let space = engine.space("a").unwrap();
    fill(&space);
    assert!(space.work(Duration::ZERO).unwrap().more);
    assert_eq!(engine.spaces_with_work().unwrap().len(), 1);

    while space.work(Duration::ZERO).unwrap().more {}
    assert!(engine.spaces_with_work().unwrap().is_empty());
    assert_all_found_by_vector(&space);
}

#[test]
fn an_erased_memory_is_never_sent_to_the_model() {
    let (store, embedder) = (TestStore::new(), WordEmbedder::new("m"));
    let space = store.space_with("a", embedder.clone());
    let ids = space
        .record(&[Message::new("anvil"), Message::new("bobbin")])
        .unwrap()
        .ids;
    space.erase(&Selection::ids(ids[0])).unwrap();
    assert_eq!(space.sleep(&Default::default()).unwrap().pending_jobs, 0);
    assert_eq!(embedder.seen(), ["bobbin"]);
}

#[test]
fn jobs_are_counted_as_stats_counts_them() {
    let store = TestStore::new();
    let space = store.space_with("a", WordEmbedder::new("m"));
    space
        .record(&[said("t", "1", "apples"), said("t", "2", "pears")])
        .unwrap();
    let pending = space.jobs().unwrap().pending_jobs;
    assert!(pending >= 2 && pending == space.stats().unwrap().pending_jobs);
    space.sleep(&Default::default()).unwrap();
    assert_eq!(space.jobs().unwrap().pending_jobs, 0);
}

fn said_on(day: u32, text: &str) -> Message {
    with(Message::new(text), |message| {
        message.time = Some(heirloom_testkit::time(&format!(
            "2025-01-{day:02}T09:00:00Z"
        )));
    })
}

#[test]
fn facts_are_embedded_first_and_then_what_was_said_last() {
    let (store, embedder) = (TestStore::new(), WordEmbedder::new("m"));
    let space = store.space_with("a", embedder.clone());
    let days = (0..20).map(|number| 1 + number * 7 % 20);
    space
        .record(&Vec::from_iter(
            days.map(|day| said_on(day, &format!("Is it day {day}?"))),
        ))
        .unwrap();
    let mut fact = heirloom::Remember::new("I keep bees.");
    fact.at = said_on(1, "").time;
    space.remember(&fact).unwrap();

    space.work_on_facts(Duration::MAX).unwrap();
    assert_eq!(embedder.seen(), ["I keep bees."]);
    space.work(Duration::MAX).unwrap();
    let first_batch = &embedder.seen()[1..9];
    assert!(
        (13..=20).all(|day| first_batch.contains(&format!("Is it day {day}?"))),
        "{first_batch:?}"
    );
    assert_eq!(space.jobs().unwrap().pending_jobs, 0);
}

#[test]
fn a_paste_has_a_bounded_cost_and_holds_up_no_message() {
    let (store, embedder) = (TestStore::new(), WordEmbedder::new("m"));
    let space = store.space_with("a", embedder.clone());
    let log =
        Vec::from_iter((0..4_000).map(|line| format!("step{line} of the nightly build has ended")));
    let mut paste = said_on(2, &log.join("\n"));
    paste.role = heirloom::Role::Assistant;
    space
        .record(&[said_on(1, "Before?"), paste, said_on(3, "After?")])
        .unwrap();
    space.work(Duration::MAX).unwrap();

    let seen = embedder.seen();
    assert!(
        ["Before?", "After?"]
            .iter()
            .all(|text| seen[..8].iter().any(|it| it == text))
    );
    assert_eq!(seen.len(), 2 + 64);
    assert!(seen.iter().any(|text| text.contains("step3999")));
    assert!(found(&space, "step2500")[0].contains("step2500"));
}
