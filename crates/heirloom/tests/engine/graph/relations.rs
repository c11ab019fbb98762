//! Adding and ending edges, and merging entities.

use heirloom::{
    EndRelation, ErrorCode, Explore, MergeEntities, Outcome, Relate, Remember, Selection, Space,
    SplitEntity,
};
use heirloom_testkit::{TestStore, exported, said, time, with};

use super::{add, as_of, current, edges, merge, triple};

#[test]
fn add_keeps_other_objects_and_replace_ends_them() {
    let store = TestStore::new();
    let space = store.space("a");
    let first = add(&space, "Noor lives_in Ghent");
    let again = space
        .relate(&Relate::new(" noor ", "Lives in", "GHENT"))
        .unwrap();
    assert_eq!(
        (again.outcome, again.edge),
        (Outcome::Duplicate, first.edge)
    );
    add(&space, "Noor lives_in Bruges");
    add(&space, "Noor speaks Dutch");
    assert_eq!(current(&space).len(), 3);

    store.advance_days(10);
    let moved = space
        .relate(&with(triple("Noor lives_in Lille"), |request| {
            request.replace = true
        }))
        .unwrap();
    assert!(
        moved.ended.len() == 2 && moved.ended.iter().all(|edge| !edge.holds()),
        "{moved:?}"
    );
    assert_eq!(
        current(&space),
        ["Noor lives_in Lille", "Noor speaks Dutch"]
    );
    assert_eq!(
        as_of(&space, "2026-03-05"),
        [
            "Noor lives_in Bruges",
            "Noor lives_in Ghent",
            "Noor speaks Dutch"
        ]
    );

    store.advance_days(10);
    space
        .relate(&with(triple("Noor lives_in Ghent"), |request| {
            request.replace = true
        }))
        .unwrap();
    space
        .end_relation(&EndRelation::new("Noor", "speaks", "Dutch"))
        .unwrap();
    assert_eq!(current(&space), ["Noor lives_in Ghent"]);
    assert_eq!(
        as_of(&space, "2026-03-15"),
        ["Noor lives_in Lille", "Noor speaks Dutch"]
    );
    let stats = space.graph_stats(&Explore::default()).unwrap();
    assert_eq!(
        (
            stats.entities,
            stats.edges,
            stats.ended_edges,
            stats.components
        ),
        (5, 1, 4, 1)
    );
    assert!(
        store
            .space("b")
            .graph(&Explore::default())
            .unwrap()
            .edges
            .is_empty()
    );
}

#[test]
fn any_arrival_order_gives_the_same_graph_on_every_day() {
    let mut moves = [
        ("Ghent", "2021-01-01"),
        ("Lille", "2022-01-01"),
        ("Ghent", "2023-01-01"),
        ("Metz", "2024-01-01"),
    ];
    let (store, mut random) = (TestStore::new(), fastrand::Rng::with_seed(9));
    for round in 0..8 {
        let space = store.space(&round.to_string());
        for (city, day) in moves {
            let request = Relate::new("Noor", "is_posted_to", city);
            space
                .relate(&with(request, |request| {
                    (request.replace, request.at) = (true, Some(time(day)))
                }))
                .unwrap();
        }
        for (city, day) in moves {
            assert_eq!(
                as_of(&space, &day.replace("-01-", "-06-")),
                [format!("Noor is_posted_to {city}")],
                "{moves:?}"
            );
        }
        random.shuffle(&mut moves);
    }
}

#[test]
fn edges_follow_the_facts_of_a_conversation() {
    let store = TestStore::new();
    let space = store.space("a");
    let message = |id, day, text| {
        with(said("t", id, text), |m| {
            (m.time, m.speaker) = (Some(time(day)), Some("Ines".into()))
        })
    };
    space
        .record(&[
            message("2", "2025-06-01", "I now work at Quillon."),
            message("1", "2025-03-01", "I work at Norvale."),
        ])
        .unwrap();
    space.sleep(&Default::default()).unwrap();
    assert_eq!(current(&space), ["Ines works_at Quillon"]);
    assert_eq!(as_of(&space, "2025-04-01"), ["Ines works_at Norvale"]);

    let fact = Selection::ids([space.graph(&Explore::default()).unwrap().edges[0].fact]);
    space.forget(&fact).unwrap();
    assert!(
        !edges(
            &space,
            with(Explore::default(), |request| request.history = true)
        )
        .join("")
        .contains("Quillon")
    );
    space.restore(&fact).unwrap();
    assert_eq!(current(&space), ["Ines works_at Quillon"]);
}

#[test]
fn an_erased_memory_leaves_nothing_in_the_graph() {
    let store = TestStore::new();
    let space = store.space("a");
    let rents = add(&space, "Tomas rents_from Zyxwell").edge.fact;
    add(&space, "Landlord fixed Boiler");
    merge(&space, "Zyxwell", "Qwopp");
    merge(&space, "Zyxwell", "Landlord");
    let told = space
        .remember(&Remember::new("Tomas works at Vrelmax Homes"))
        .unwrap()
        .id;
    space.sleep(&Default::default()).unwrap();
    let backup = exported(&space);

    space.erase(&Selection::ids([rents, told])).unwrap();
    space.import(backup.as_bytes()).unwrap();
    assert_eq!(current(&space), ["Landlord fixed Boiler"]);
    let traces = store.raw_contents() + &exported(&space).to_lowercase();
    assert!(traces.contains("landlord"));
    for word in ["zyxwell", "qwopp", "vrelmax", "tomas", "rents_from"] {
        assert!(!traces.contains(word), "{word}");
    }
}

#[test]
fn merges_are_undone_one_at_a_time() {
    let store = TestStore::new();
    let space = store.space("a");
    for text in [
        "Bob keeps Hens",
        "Rob keeps Hens",
        "Robert plays Oboe",
        "Rob knows Robert",
    ] {
        add(&space, text);
    }
    let before = current(&space);
    merge(&space, "Rob", "Bob");
    merge(&space, "Robert", "Rob");
    merge(&space, "Bob", "Bobby");
    assert!(
        !space
            .merge_entities(&MergeEntities::new("Bob", "Robert"))
            .unwrap()
            .changed
    );
    assert_eq!(
        edges(&space, Explore::around("bobby")),
        ["Robert keeps Hens", "Robert plays Oboe"]
    );
    let robert = space
        .graph(&Explore::default())
        .unwrap()
        .entities
        .into_iter()
        .find(|e| e.name == "Robert")
        .unwrap();
    assert_eq!(
        (robert.aliases.join(" "), robert.mentions),
        ("Bob Bobby Rob".into(), 3)
    );

    space.split_entity(&SplitEntity::new("Rob")).unwrap();
    assert_eq!(
        edges(&space, Explore::around("Bob")),
        ["Rob keeps Hens", "Rob knows Robert"]
    );
    space.split_entity(&SplitEntity::new("Bob")).unwrap();
    space.split_entity(&SplitEntity::new("Bobby")).unwrap();
    assert_eq!(current(&space), before);
    assert_eq!(
        space.graph(&Explore::around("Bobby")).unwrap_err().code,
        ErrorCode::NotFound
    );
    assert_eq!(
        space
            .split_entity(&SplitEntity::new("Bob"))
            .unwrap_err()
            .code,
        ErrorCode::Conflict
    );
}

#[test]
fn the_graph_survives_export_and_space_merge() {
    let store = TestStore::new();
    let space = store.space("a");
    for text in [
        "Noor lives_in Ghent",
        "Nora plays Oboe",
        "Ghent is_in Belgium",
    ] {
        add(&space, text);
    }
    store.advance_days(1);
    space
        .relate(&with(triple("Noor lives_in Lille"), |request| {
            request.replace = true
        }))
        .unwrap();
    space
        .end_relation(&EndRelation::new("Ghent", "is_in", "Belgium"))
        .unwrap();
    merge(&space, "Noor", "Nora");
    merge(&space, "Nora", "Nono");
    space.sleep(&Default::default()).unwrap();
    let all = |space: &Space| {
        space
            .graph(&with(Explore::default(), |request| request.history = true))
            .unwrap()
    };
    let (export, graph, copy) = (exported(&space), all(&space), store.space("b"));
    for _ in 0..2 {
        assert_eq!(copy.import(export.as_bytes()).unwrap().skipped, 0);
        copy.sleep(&Default::default()).unwrap();
    }
    assert_eq!((exported(&copy), all(&copy)), (export, graph.clone()));
    space.merge_into("c").unwrap();
    assert_eq!(all(&store.space("c")), graph);
}

#[test]
fn bad_relations_are_refused_and_store_nothing() {
    let store = TestStore::new();
    let space = store.space("a");
    let long = "x".repeat(600);
    for (subject, predicate, object, cause) in [
        (" ", "is", "b", "empty"),
        ("a", "_", "b", "empty"),
        ("a", "is", "A", "same"),
        ("a", "is", long.as_str(), "512"),
        ("router", "has", "DB_PASSWORD=fake-Zq81-not-real", "secret"),
        ("a", "is", "<private>b</private>", "private"),
    ] {
        let error = space
            .relate(&Relate::new(subject, predicate, object))
            .unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
    assert_eq!(
        space
            .end_relation(&EndRelation::new("a", "is", "b"))
            .unwrap_err()
            .code,
        ErrorCode::NotFound
    );
    assert_eq!(space.stats().unwrap().total, 0);
}
