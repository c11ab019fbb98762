use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use heirloom::{Category, Error, ErrorCode, Extractor, Origin, Proposal, Selection};
use heirloom_testkit::{TestStore, exported};

use super::*;

/// Knows where people live in German, and proposes some rubbish besides.
#[derive(Default)]
struct Translator {
    seen: Mutex<Vec<String>>,
    is_down: AtomicBool,
    /// Is erased while the extractor runs.
    doomed: Mutex<Option<Space>>,
}

impl Extractor for Translator {
    fn id(&self) -> &str {
        "translator"
    }

    fn extract(&self, message: &Memory) -> heirloom::Result<Vec<Proposal>> {
        if self.is_down.load(Ordering::SeqCst) {
            return Err(Error::new(ErrorCode::ModelUnavailable, "nobody answers"));
        }
        self.seen.lock().unwrap().push(message.text.clone());
        if let Some(space) = self.doomed.lock().unwrap().take() {
            space.erase(&Selection::ids([message.id]))?;
        }
        let home = with(
            Proposal::new(message.text.replace("Ich wohne in", "I live in")),
            |proposal| {
                proposal.category = Some(Category::Identity);
                proposal.confidence = Some(f32::NAN);
            },
        );
        let rubbish = [
            "",
            "ok thanks",
            "Where is that?",
            "\0",
            &"long ".repeat(500),
        ]
        .map(Proposal::new);
        Ok([home.clone(), home].into_iter().chain(rubbish).collect())
    }
}

fn space_with(store: &TestStore, name: &str, extractor: &Arc<Translator>) -> Space {
    store
        .open(with(store.options(), |options| {
            options.extractor = Some(extractor.clone())
        }))
        .space(name)
        .unwrap()
}

#[test]
fn proposals_are_checked_and_change_facts_like_any_others() {
    let (store, translator) = (TestStore::new(), Arc::<Translator>::default());
    hear_all(
        &store.space("a"),
        &[
            message("03-01", "Ich wohne in Gent"),
            reply("03-01", "Ich wohne in Wolken"),
        ],
    );
    let space = space_with(&store, "a", &translator);
    hear(&space, "06-01", "Ich wohne in Porto");

    let proposed = |all: bool| {
        let mut facts = listed(&space, |request| request.all = all);
        facts.retain(|memory| memory.fact.as_ref().unwrap().origin == Origin::Proposed);
        facts
    };
    assert_eq!(texts(proposed(true)), ["I live in Gent", "I live in Porto"]);
    let fact = proposed(false).pop().unwrap().fact.unwrap();
    assert_eq!(
        (
            proposed(false).len(),
            fact.origin,
            fact.category,
            fact.confidence
        ),
        (1, Origin::Proposed, Category::Identity, 0.8)
    );

    let copy = space_with(&store, "b", &translator);
    copy.import(exported(&space).as_bytes()).unwrap();
    copy.sleep(&Sleep::default()).unwrap();
    assert_eq!(
        *translator.seen.lock().unwrap(),
        ["Ich wohne in Gent", "Ich wohne in Porto"]
    );
}

#[test]
fn a_proposed_secret_is_masked() {
    struct Leaky;
    impl Extractor for Leaky {
        fn id(&self) -> &str {
            "leaky"
        }
        fn extract(&self, _: &Memory) -> heirloom::Result<Vec<Proposal>> {
            Ok(vec![Proposal::new(
                "The server has DB_PASSWORD=fake-Zq81-not-real",
            )])
        }
    }
    let store = TestStore::new();
    let space = store
        .open(with(store.options(), |options| {
            options.extractor = Some(Arc::new(Leaky))
        }))
        .space("a")
        .unwrap();
    hear(&space, "03-01", "Der Server steht");
    assert!(
        current(&space)
            .iter()
            .any(|fact| fact.starts_with("The server has"))
    );
    assert!(!store.raw_contents().contains("zq81"));
}

#[test]
fn an_extractor_that_is_down_loses_nothing() {
    let (store, translator) = (TestStore::new(), Arc::<Translator>::default());
    let space = space_with(&store, "a", &translator);
    translator.is_down.store(true, Ordering::SeqCst);
    space
        .record(&[
            message("03-01", "Ich wohne in Gent"),
            message("03-02", "I keep bees"),
        ])
        .unwrap();
    let slept = space.sleep(&Sleep::default()).unwrap();
    assert!(slept.pending_jobs == 2 && slept.warnings[0].contains("nobody answers"));
    assert_eq!(current(&space), ["Ich wohne in Gent", "I keep bees"]);

    translator.is_down.store(false, Ordering::SeqCst);
    assert_eq!(space.sleep(&Sleep::default()).unwrap().pending_jobs, 0);
    let facts = current(&space);
    assert!(
        ["I live in Gent", "I keep bees"]
            .iter()
            .all(|text| facts.iter().any(|fact| fact == text)),
        "{facts:?}"
    );
}

#[test]
fn a_message_erased_while_the_extractor_runs_gives_no_fact() {
    let (store, translator) = (TestStore::new(), Arc::<Translator>::default());
    let space = space_with(&store, "a", &translator);
    *translator.doomed.lock().unwrap() = Some(store.space("a"));
    hear(&space, "03-01", "Ich wohne in Gent");
    assert_eq!(
        (
            translator.seen.lock().unwrap().len(),
            space.stats().unwrap().total
        ),
        (1, 0)
    );
}
