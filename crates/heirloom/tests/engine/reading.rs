use heirloom::{
    Action, Context, ErrorCode, Filter, Kind, List, Message, Recall, Remember, Selection, Show,
    Space,
};
use heirloom_testkit::{TestStore, WordEmbedder, found, said, time, with};

fn listed(space: &Space, request: &List) -> Vec<String> {
    space
        .list(request)
        .unwrap()
        .memories
        .into_iter()
        .map(|memory| memory.text)
        .collect()
}

#[test]
fn every_filter_narrows_both_list_and_recall() {
    let store = TestStore::new();
    let space = store.space_with("a", WordEmbedder::new("m"));
    // More than a search gathers, and all better matches.
    let crowd: Vec<Message> = (0..700)
        .map(|n| said("crowd", &n.to_string(), "ferry ferry"))
        .collect();
    let text = "ferry and then several other unrelated words?";
    let wanted = with(said("trip", "1", text), |message| {
        (message.agent, message.speaker) = (Some("planner".into()), Some("Ines".into()));
        message.tags = vec!["sea".into(), "may".into()];
        message.time = Some(time("2025-05-05T10:00:00Z"));
    });
    space.record(&crowd).unwrap();
    space
        .clone()
        .acting_as("kim")
        .unwrap()
        .record(&[wanted])
        .unwrap();
    space.sleep(&Default::default()).unwrap();

    let narrowings: [fn(&mut Filter); 6] = [
        |f| f.agent = Some("planner".into()),
        |f| f.speaker = Some("Ines".into()),
        |f| f.author = Some("kim".into()),
        |f| (f.thread, f.kinds) = (Some("trip".into()), vec![Kind::Episode, Kind::Note]),
        |f| f.tags = vec!["may".into(), "sea".into()],
        |f| {
            (f.since, f.until) = (
                Some(time("2025-05-05T10:00:00Z")),
                Some(time("2025-05-05T12:00:00+02:00")),
            )
        },
    ];
    for narrow in narrowings {
        let filter = with(Filter::default(), narrow);
        assert_eq!(
            listed(
                &space,
                &with(List::default(), |list| list.filter = filter.clone())
            ),
            [text]
        );
        let hits = space
            .recall(&with(Recall::new("ferry"), |recall| {
                recall.filter = filter.clone()
            }))
            .unwrap()
            .hits;
        assert_eq!(
            hits.iter().map(|hit| &hit.text).collect::<Vec<_>>(),
            [text],
            "{filter:?}"
        );
    }
    assert!(
        listed(
            &space,
            &with(List::default(), |list| list.filter.kinds =
                vec![Kind::Working])
        )
        .is_empty()
    );
}

#[test]
fn pages_cover_everything_once_newest_first() {
    let store = TestStore::new();
    let space = store.space("a");
    let at = |n: i64| time("2026-01-01").plus_seconds(n / 3);
    let messages: Vec<_> = (0..20)
        .map(|n| with(Message::new(n.to_string()), |m| m.time = Some(at(n))))
        .collect();
    space.record(&messages).unwrap();

    let (mut request, mut texts) = (with(List::default(), |list| list.limit = 4), Vec::new());
    for page in 1..=5 {
        texts.extend(listed(&space, &request));
        request.cursor = space.list(&request).unwrap().next;
        assert_eq!(request.cursor.is_some(), page < 5);
    }
    assert_eq!(
        texts,
        (0..20).rev().map(|n| n.to_string()).collect::<Vec<_>>()
    );
}

#[test]
fn a_forgotten_memory_leaves_every_read_until_it_is_restored() {
    let store = TestStore::new();
    let space = store.space_with("a", WordEmbedder::new("m"));
    let id = space
        .remember(&Remember::new("The gate code is painted on the fence"))
        .unwrap()
        .id;
    space.sleep(&Default::default()).unwrap();
    let reads = || {
        [
            found(&space, "gate code").len(),
            space
                .context(&Context::new("gate code painted"))
                .unwrap()
                .hits
                .len(),
            listed(&space, &List::default()).len(),
            space.facts(&Default::default()).unwrap().facts.len(),
            space.stats().unwrap().total as usize,
        ]
    };
    let by_prefix = Selection::ids([&id.to_string()[..8]]);

    assert_eq!(space.forget(&by_prefix).unwrap().ids, [id]);
    assert!(space.forget(&by_prefix).unwrap().ids.is_empty());
    assert_eq!(reads(), [0; 5]);
    assert_eq!(
        listed(&space, &with(List::default(), |list| list.all = true)).len(),
        1
    );

    space.restore(&by_prefix).unwrap();
    assert_eq!(reads(), [1; 5]);
    let actions: Vec<Action> = space
        .show(&Show::new(id))
        .unwrap()
        .events
        .iter()
        .map(|event| event.action)
        .collect();
    assert_eq!(actions, [Action::Forgotten, Action::Restored]);
}

#[test]
fn one_unknown_id_changes_nothing() {
    let store = TestStore::new();
    let space = store.space("a");
    let id = space
        .remember(&Remember::new("The van is teal"))
        .unwrap()
        .id
        .to_string();
    for (other, code) in [
        ("00000000", ErrorCode::NotFound),
        ("van", ErrorCode::InvalidInput),
    ] {
        assert_eq!(
            space
                .forget(&Selection::ids([&id, other]))
                .unwrap_err()
                .code,
            code
        );
        assert_eq!(
            space.erase(&Selection::ids([&id, other])).unwrap_err().code,
            code
        );
    }
    assert_eq!(found(&space, "van").len(), 1);
}

#[test]
fn as_of_leaves_out_what_was_said_later() {
    let store = TestStore::new();
    let space = store.space("a");
    let on = |day, text| with(Message::new(text), |message| message.time = Some(time(day)));
    space
        .record(&[
            on("2025-01-10", "quince in January"),
            on("2025-06-10", "quince in June"),
        ])
        .unwrap();

    let hits = space
        .recall(&with(Recall::new("quince"), |recall| {
            recall.as_of = Some(time("2025-03-01"))
        }))
        .unwrap()
        .hits;
    assert_eq!(
        hits.iter().map(|hit| &hit.text).collect::<Vec<_>>(),
        ["quince in January"]
    );
}

#[test]
fn asking_reinforces_and_peeking_or_injecting_does_not() {
    let store = TestStore::new();
    let space = store.space("a");
    let id = space
        .remember(&Remember::new("The van is teal"))
        .unwrap()
        .id;
    found(&space, "teal van");
    space.context(&Context::new("teal van")).unwrap();
    let counts = || {
        space
            .show(&Show::new(id))
            .map(|memory| (memory.recalls, memory.injections))
            .unwrap()
    };
    assert_eq!(counts(), (0, 1));

    space.recall(&Recall::new("teal van")).unwrap();
    assert_eq!(counts(), (1, 1));
}
