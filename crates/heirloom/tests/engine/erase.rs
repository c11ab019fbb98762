use heirloom::{ErrorCode, Filter, Message, Remember, Selection};
use heirloom_testkit::{TestStore, WordEmbedder, exported, found, said, with};

/// A word that no stemmer changes and no other holds.
fn marker(n: usize) -> String {
    format!(
        "zq{}xk",
        format!("{n:05}")
            .bytes()
            .map(|digit| char::from(b"bcdfghjkmp"[usize::from(digit - b'0')]))
            .collect::<String>()
    )
}

#[test]
fn erased_text_is_nowhere_in_the_store() {
    let store = TestStore::new();
    let space = store.space_with("a", WordEmbedder::new("m"));
    let secret = with(
        said("vexthread", "vexref", "Ilka leases from Vexmoor Estates"),
        |message| {
            (message.speaker, message.agent, message.tags) = (
                Some("vexname".into()),
                Some("vexbot".into()),
                vec!["vextag".into()],
            );
            message.metadata.insert("note".into(), "vexnote".into());
        },
    );
    let id = space
        .record(&[secret, said("t", "2", "Ilka leases a garage")])
        .unwrap()
        .ids[0];
    space.sleep(&Default::default()).unwrap();
    assert!(store.raw_contents().contains("vexmoor"));

    let erased = space.erase(&Selection::ids(id)).unwrap();
    let is_file = !store.location().contains("://");
    assert!(erased.erased >= 1 && erased.scrubbed == is_file);
    assert!(
        !store.raw_contents().contains("vex") && !exported(&space).to_lowercase().contains("vex")
    );
    assert_eq!(
        found(&space, "Ilka leases from Vexmoor Estates"),
        ["Ilka leases a garage"]
    );
}

#[test]
fn nothing_is_left_in_pages_that_were_split_or_rewritten() {
    let store = TestStore::new();
    let space = store.space("a");
    let mut random = fastrand::Rng::with_seed(7);
    let order = with((0..4000).collect::<Vec<usize>>(), |order| {
        random.shuffle(order)
    });
    let mut ids = Vec::new();
    for batch in order.chunks(200) {
        let mut text = |n| {
            format!(
                "common {} {}?",
                marker(n),
                "pad ".repeat(random.usize(..60))
            )
        };
        let messages: Vec<Message> = batch
            .iter()
            .map(|n| said(&marker(*n), "1", &text(*n)))
            .collect();
        let stored = space.record(&messages).unwrap().ids;
        space
            .forget(&Selection::ids(stored.iter().flatten().step_by(3)))
            .unwrap();
        ids.extend(batch.iter().copied().zip(stored.into_iter().flatten()));
    }
    let (gone, kept): (Vec<_>, Vec<_>) = ids.into_iter().partition(|(n, _)| n % 2 == 0);
    for part in gone.chunks(500) {
        space
            .erase(&Selection::ids(part.iter().map(|(_, id)| id)))
            .unwrap();
    }

    let contents = store.raw_contents();
    let present: std::collections::HashSet<&str> = contents
        .match_indices("zq")
        .filter_map(|(at, _)| contents.get(at..at + marker(0).len()))
        .collect();
    let count = |side: &[(usize, _)]| {
        side.iter()
            .filter(|(n, _)| present.contains(marker(*n).as_str()))
            .count()
    };
    assert_eq!((count(&gone), count(&kept)), (0, 2000));
}

#[test]
fn erasing_a_space_counts_all_of_it_and_spares_the_others() {
    let store = TestStore::new();
    let (a, b) = (
        store.space_with("a", WordEmbedder::new("m")),
        store.space("b"),
    );
    let many: Vec<Message> = (0..1250)
        .map(|n| said("t", &n.to_string(), &format!("walrus {n}")))
        .collect();
    a.record(&many).unwrap();
    a.sleep(&Default::default()).unwrap();
    b.record(&[
        said("t", "1", "otter 1"),
        said("t", "2", "otter 2"),
        said("t", "3", "otter 3"),
    ])
    .unwrap();

    for empty in [Selection::default(), Selection::matching(Filter::default())] {
        assert_eq!(a.erase(&empty).unwrap_err().code, ErrorCode::InvalidInput);
    }
    assert_eq!(a.erase(&Selection::all()).unwrap().erased, 1250);
    assert_eq!((a.stats().unwrap().total, b.stats().unwrap().total), (0, 3));
    assert!(!store.raw_contents().contains("walrus"));
    assert_eq!(a.record(&many[..1]).unwrap().stored, 1);
}

#[test]
fn erasing_by_filter_passes_every_batch_and_keeps_the_index_whole() {
    let store = TestStore::new();
    let space = store.space("a");
    let thread = |n: usize| {
        if n.is_multiple_of(100) {
            "kept"
        } else {
            "gone"
        }
    };
    space
        .record(
            &(0..1500)
                .map(|n| said(thread(n), &n.to_string(), &format!("heron {n}")))
                .collect::<Vec<_>>(),
        )
        .unwrap();

    let gone = with(Filter::default(), |filter| {
        filter.thread = Some("gone".into())
    });
    assert_eq!(
        space.erase(&Selection::matching(gone)).unwrap().erased,
        1485
    );
    space.record(&[said("kept", "new", "heron again")]).unwrap();
    let hits = space
        .recall(&with(heirloom::Recall::new("heron"), |recall| {
            recall.k = 100
        }))
        .unwrap()
        .hits;
    assert_eq!(hits.len(), 16);
}

#[test]
fn no_import_brings_back_what_was_erased() {
    let store = TestStore::new();
    let space = store.space("a");
    let messages = [
        said("t", "1", "bassoon lessons"),
        with(Message::new("bassoon reeds"), |message| {
            message.time = Some(heirloom_testkit::time("2026-01-01"))
        }),
    ];
    let mut ids: Vec<_> = space
        .record(&messages)
        .unwrap()
        .ids
        .into_iter()
        .flatten()
        .collect();
    ids.push(
        space
            .remember(&Remember::new("The bassoon is rented"))
            .unwrap()
            .id,
    );
    let before = exported(&space);
    space.erase(&Selection::ids(ids)).unwrap();

    let copy = store.space("copy");
    copy.import(exported(&space).as_bytes()).unwrap();
    for space in [space, copy] {
        assert_eq!(space.record(&messages).unwrap().skipped, 2);
        assert_eq!(space.import(before.as_bytes()).unwrap().stored, 0);
        assert!(found(&space, "bassoon").is_empty());
    }
}

#[test]
fn a_models_complaint_does_not_keep_an_erased_text() {
    struct Quoting;
    impl heirloom::Embedder for Quoting {
        fn id(&self) -> &str {
            "quoting"
        }

        fn embed(
            &self,
            _: &[&str],
            _: heirloom::Purpose,
        ) -> Result<Vec<heirloom::Embedding>, heirloom::EmbedError> {
            Err(heirloom::EmbedError::Unavailable(
                "cannot embed `vexmoor`".into(),
            ))
        }
    }
    let store = TestStore::new();
    let space = store.space_with("a", std::sync::Arc::new(Quoting));
    let id = space
        .record(&[said("t", "1", "vexmoor"), said("t", "2", "garage")])
        .unwrap()
        .ids[0];
    space.sleep(&Default::default()).unwrap();
    assert!(
        space.stats().unwrap().failing_jobs[0]
            .cause
            .contains("vexmoor")
    );

    space.erase(&Selection::ids(id)).unwrap();
    assert!(!store.raw_contents().contains("vexmoor"));
    assert_eq!(space.stats().unwrap().failing_jobs[0].count, 1);
}
