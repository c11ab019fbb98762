use heirloom::{
    Context, EndRelation, ErrorCode, Explore, FindPaths, MergeEntities, Outcome, Recall, Relate,
    Related, Remember, Selection, Space, SplitEntity,
};
use heirloom_testkit::{TestStore, exported, found, said, time, with};

fn triple(text: &str) -> Relate {
    let [subject, predicate, object] = text.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{text}")
    };
    Relate::new(subject, predicate, object)
}

fn add(space: &Space, text: &str) -> Related {
    space.relate(&triple(text)).unwrap()
}

fn merge(space: &Space, keep: &str, alias: &str) {
    space
        .merge_entities(&MergeEntities::new(keep, alias))
        .unwrap();
}

/// Sorted, and spelled as `add` takes them.
fn edges(space: &Space, request: Explore) -> Vec<String> {
    let edges = space.graph(&request).unwrap().edges;
    with(
        edges
            .iter()
            .map(|e| format!("{} {} {}", e.subject, e.predicate, e.object))
            .collect(),
        |all: &mut Vec<_>| all.sort(),
    )
}

fn current(space: &Space) -> Vec<String> {
    edges(space, Explore::default())
}

fn as_of(space: &Space, day: &str) -> Vec<String> {
    edges(
        space,
        with(Explore::default(), |request| {
            request.as_of = Some(time(day))
        }),
    )
}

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
fn walks_find_neighbours_paths_and_components() {
    let store = TestStore::new();
    let space = store.space("a");
    for text in [
        "A1 feeds B1",
        "B1 feeds C1",
        "C1 feeds A1",
        "A1 feeds C1",
        "C1 feeds D1",
        "X1 feeds Y1",
    ] {
        add(&space, text);
    }
    assert_eq!(edges(&space, Explore::around("D1")), ["C1 feeds D1"]);
    assert_eq!(
        edges(
            &space,
            with(Explore::around("D1"), |request| request.depth = 2)
        )
        .len(),
        4
    );
    let lengths = |request| {
        space
            .paths(&request)
            .unwrap()
            .paths
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>()
    };
    assert_eq!(lengths(FindPaths::new("A1", "D1")), [2, 3]);
    assert_eq!(
        lengths(with(FindPaths::new("A1", "D1"), |request| request.depth = 2)),
        [2]
    );
    assert!(
        lengths(FindPaths::new("D1", "A1")).is_empty()
            && lengths(FindPaths::new("A1", "A1")).is_empty()
    );
    assert_eq!(
        lengths(with(FindPaths::new("D1", "A1"), |request| request
            .undirected =
            true)),
        [2, 2, 3]
    );
    assert_eq!(
        space.components(&Explore::default()).unwrap().components,
        [vec!["A1", "B1", "C1", "D1"], vec!["X1", "Y1"]]
    );
}

#[test]
fn a_walk_says_when_it_was_cut_short() {
    let store = TestStore::new();
    let space = store.space("a");
    for (from, to) in (0..7)
        .flat_map(|from| (0..7).map(move |to| (from, to)))
        .filter(|(from, to)| from != to)
    {
        add(&space, &format!("n{from} feeds n{to}"));
    }
    for (limit, truncated) in [(41, true), (42, false)] {
        for request in [
            Explore::default(),
            with(Explore::around("n0"), |request| request.depth = 8),
        ] {
            let graph = space
                .graph(&with(request, |request| request.limit = limit))
                .unwrap();
            assert_eq!((graph.edges.len(), graph.truncated), (limit, truncated));
        }
    }
    for (limit, truncated) in [(325, true), (326, false)] {
        let found = space
            .paths(&with(FindPaths::new("n0", "n1"), |r| {
                (r.depth, r.limit) = (8, limit)
            }))
            .unwrap();
        assert_eq!((found.paths.len(), found.truncated), (limit, truncated));
    }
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
