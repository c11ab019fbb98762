use heirloom::{Action, Context, Facts, Outcome, Remember, Selection, Show, Space, Status};
use heirloom_testkit::{TestStore, found, with};

fn facts(space: &Space, all: bool) -> Vec<(String, Status)> {
    let facts = space
        .facts(&with(Facts::default(), |request| request.all = all))
        .unwrap()
        .facts;
    facts
        .into_iter()
        .map(|fact| (fact.text, fact.status))
        .collect()
}

fn scratch(thread: &str, text: &str) -> Remember {
    with(Remember::new(text), |request| {
        (request.working, request.thread) = (true, Some(thread.into()))
    })
}

#[test]
fn saying_a_fact_twice_keeps_one_and_can_pin_it() {
    let store = TestStore::new();
    let space = store.space("a");
    let first = space
        .remember(&Remember::new("The shed key is brass"))
        .unwrap();
    let again = space
        .remember(&with(Remember::new("The shed key is brass "), |request| {
            request.pin = true
        }))
        .unwrap();

    assert_eq!(
        (first.outcome, again.outcome, again.id),
        (Outcome::Stored, Outcome::Duplicate, first.id)
    );
    assert!(space.show(&Show::new(first.id)).unwrap().pinned);
    assert_eq!(facts(&space, false).len(), 1);
}

#[test]
fn saying_a_fact_again_stores_it_after_forgetting_or_erasure() {
    let store = TestStore::new();
    let space = store.space("a");
    let tell = || {
        space
            .remember(&Remember::new("The shed key is brass"))
            .unwrap()
    };
    space.erase(&Selection::ids([tell().id])).unwrap();
    let second = tell();
    space.forget(&Selection::ids([second.id])).unwrap();

    assert_eq!(
        (second.outcome, tell().outcome),
        (Outcome::Stored, Outcome::Stored)
    );
    assert_eq!(found(&space, "shed key"), ["The shed key is brass"]);
}

#[test]
fn a_fact_expires_and_can_be_restored() {
    let store = TestStore::new();
    let space = store.space("a");
    let id = space
        .remember(&with(Remember::new("The lift is broken"), |r| {
            r.ttl_seconds = Some(7200)
        }))
        .unwrap()
        .id;
    store.advance_seconds(7199);
    assert_eq!(found(&space, "lift").len(), 1);

    store.advance_seconds(1);
    assert!(found(&space, "lift").is_empty() && facts(&space, false).is_empty());
    assert_eq!(
        facts(&space, true),
        [("The lift is broken".into(), Status::Past)]
    );

    space.restore(&Selection::ids([id])).unwrap();
    assert_eq!(
        facts(&space, false),
        [("The lift is broken".into(), Status::Current)]
    );
}

#[test]
fn working_items_are_capped_per_thread_and_expire() {
    let store = TestStore::new();
    let space = store
        .open(with(store.options(), |options| options.working_cap = 2))
        .space("a")
        .unwrap();
    let oldest = space.remember(&scratch("t1", "draft one")).unwrap().id;
    for (thread, text) in [
        ("t2", "draft elsewhere"),
        ("t1", "draft two"),
        ("t1", "draft three"),
    ] {
        space.remember(&scratch(thread, text)).unwrap();
    }

    assert_eq!(
        with(found(&space, "draft"), |texts| texts.sort()),
        ["draft elsewhere", "draft three", "draft two"]
    );
    assert_eq!(
        space.show(&Show::new(oldest)).unwrap().events[0].action,
        Action::Displaced
    );
    store.advance_days(1);
    assert!(found(&space, "draft").is_empty());
}

#[test]
fn a_working_item_is_volunteered_only_in_its_thread() {
    let store = TestStore::new();
    let space = store.space("a");
    space
        .remember(&scratch("t1", "The flaky suite is checkout_e2e"))
        .unwrap();
    let shown_in = |thread: Option<&str>| {
        let request = with(Context::new("Which suite did I say is flaky?"), |request| {
            request.thread = thread.map(Into::into)
        });
        space.context(&request).unwrap().hits.len()
    };
    assert_eq!(
        [shown_in(Some("t1")), shown_in(Some("t2")), shown_in(None)],
        [1, 0, 0]
    );
}

#[test]
fn a_faulty_request_names_its_field() {
    let store = TestStore::new();
    let space = store.space("a");
    for (request, field) in [
        (Remember::new(" \n"), "text"),
        (
            with(Remember::new("a"), |request| request.working = true),
            "thread",
        ),
        (
            with(Remember::new("a"), |request| request.ttl_seconds = Some(0)),
            "ttl_seconds",
        ),
        (
            with(Remember::new("a"), |request| request.importance = Some(1.5)),
            "importance",
        ),
    ] {
        assert_eq!(
            space.remember(&request).unwrap_err().field.as_deref(),
            Some(field)
        );
    }
}
