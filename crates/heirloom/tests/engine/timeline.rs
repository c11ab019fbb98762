use heirloom::{
    Conversation, Cover, Curve, ErrorCode, Kind, List, Message, Recall, Remember, Role, Selection,
    Show, Threads, WorkDigest,
};
use heirloom_testkit::{TestStore, said, time, with};

fn at(when: &str, thread: &str, text: &str) -> Message {
    with(said(thread, text, text), |message| {
        message.time = Some(time(when))
    })
}

#[test]
fn conversations_come_last_active_first_and_leave_out_what_was_forgotten() {
    let store = TestStore::new();
    let space = store.space("a");
    let messages = [
        with(at("2025-01-01T09:00:00Z", "kiln", "Be brief."), |message| {
            message.role = Role::Assistant
        }),
        at("2025-01-01T09:01:00Z", "kiln", "How hot?"),
        at("2025-01-02T09:00:00Z", "glaze", "Which blue?"),
        at("2025-01-02T09:00:00Z", "clay", "I live in Porto."),
        at("2025-01-03T09:00:00Z", "kiln", "And how long?"),
        Message::new("In no thread."),
    ];
    let ids = space.record(&messages).unwrap().ids;
    space.sleep(&Default::default()).unwrap();
    let listed = || {
        let mut request = with(Threads::default(), |request| request.limit = 1);
        let mut all = Vec::new();
        loop {
            let page = space.threads(&request).unwrap();
            all.extend(
                page.threads
                    .iter()
                    .map(|one| format!("{} {} {}", one.thread, one.messages, one.opening)),
            );
            let Some(next) = page.next else { return all };
            request.cursor = Some(next);
        }
    };
    assert_eq!(
        listed(),
        [
            "kiln 3 How hot?",
            "clay 1 I live in Porto.",
            "glaze 1 Which blue?"
        ]
    );

    space
        .forget(&Selection::ids(
            [ids[1], ids[2], ids[4]].map(Option::unwrap),
        ))
        .unwrap();
    assert_eq!(listed(), ["clay 1 I live in Porto.", "kiln 1 Be brief."]);
    let forgotten = space
        .list(&with(List::default(), |list| list.forgotten = true))
        .unwrap()
        .memories;
    let forgotten: Vec<&str> = forgotten.iter().map(|memory| &*memory.text).collect();
    assert_eq!(forgotten, ["And how long?", "Which blue?", "How hot?"]);
    let too_many = space.threads(&with(Threads::default(), |request| request.limit = 201));
    assert_eq!(too_many.unwrap_err().code, ErrorCode::InvalidInput);
}

#[test]
fn growth_counts_by_the_speakers_own_day_and_adds_up_to_the_total() {
    let store = TestStore::new();
    let space = store.space("a");
    assert!(space.growth().unwrap().days.is_empty());
    let times = [
        "1969-12-31T23:00:00Z",
        "2025-01-01T23:30:00-08:00",
        "2025-01-01T00:30:00+09:00",
        "2025-02-01T12:00:00Z",
    ];
    let ids = space
        .record(&times.map(|when| at(when, "t", when)))
        .unwrap()
        .ids;
    space
        .remember(&with(Remember::new("The kiln is electric."), |fact| {
            fact.at = Some(time(times[1]))
        }))
        .unwrap();
    space.forget(&Selection::ids(ids[3])).unwrap();
    let days = space.growth().unwrap().days;
    let days: Vec<_> = days
        .iter()
        .map(|day| (&*day.day, Vec::from_iter(day.kinds.clone())))
        .collect();
    let expected = [
        ("1969-12-31", vec![(Kind::Episode, 1)]),
        ("2025-01-01", vec![(Kind::Episode, 2), (Kind::Fact, 1)]),
    ];
    assert_eq!(
        (&days[..], space.stats().unwrap().total),
        (&expected[..], 4)
    );
}

#[test]
fn a_forecast_comes_true_on_every_curve() {
    for curve in [
        Curve::Ebbinghaus,
        Curve::MEMVAULT,
        Curve::HalfLife(std::time::Duration::from_secs(3600)),
    ] {
        let store = TestStore::new();
        let engine = store.open(with(store.options(), |options| options.fading = curve));
        let space = engine.space("a").unwrap();
        let show = Show::new(
            space
                .record(&[Message::new("gulls on the slipway")])
                .unwrap()
                .ids[0]
                .unwrap(),
        );
        store.advance_days(2);
        space.recall(&Recall::new("gulls on the slipway")).unwrap();
        let forecast = space.forecast(&show).unwrap();
        let mut fades_at = forecast.fades_at.map(|time| (time, 0.05));
        assert!(
            forecast.points.contains(&forecast.now)
                && forecast.points.last().unwrap().strength < 0.05
        );
        for point in forecast.points {
            let faded = fades_at.take_if(|(time, _)| *time <= point.time);
            for (time, strength) in faded.into_iter().chain([(point.time, point.strength)]) {
                store
                    .advance_seconds((time.unix_micros() - engine.now().unix_micros()) / 1_000_000);
                assert!(
                    (space.show(&show).unwrap().strength.unwrap() - strength).abs() < 0.001,
                    "{curve:?} {time}"
                );
            }
        }
        space.pin(&Selection::ids([&show.id])).unwrap();
        assert_eq!(space.forecast(&show).unwrap().fades_at, None);
    }
}

#[test]
fn a_conversation_is_read_around_a_memory_with_each_fact_under_its_message() {
    let store = TestStore::new();
    let space = store.space("project");
    let mut texts: Vec<String> = (0..30).map(|n| format!("Crate {n}?")).collect();
    texts[10] = "I am allergic to sesame.".into();
    texts[11] = "We decided to use PostgreSQL for the tile cache.".into();
    let mut messages: Vec<Message> = texts
        .iter()
        .map(|text| at("2025-01-01T09:00:00Z", "t", text))
        .collect();
    messages.push(at("2025-01-02T09:00:00Z", "t", "And the next day?"));
    space.record(&messages).unwrap();
    space.sleep(&Default::default()).unwrap();
    space.move_personal_facts("personal").unwrap();
    let decision = space.facts(&Default::default()).unwrap().facts[0].id;

    let mut request = Conversation::new("t");
    request.limit = 2;
    let last = space.read_conversation(&request).unwrap();
    assert_eq!((last.start, last.total), (29, 31));
    request.until = Some(time("2025-01-01T23:00:00Z"));
    request.around = Some(decision);
    let page = space.read_conversation(&request).unwrap();
    assert_eq!((page.start, page.total), (10, 30));
    for (entry, home) in page.entries.iter().zip(["personal", "project"]) {
        assert_eq!(entry.facts.len(), 1);
        assert_eq!(entry.facts[0].space, home);
        assert!(entry.memory.text.contains(&entry.facts[0].memory.text));
    }

    let allergy = Show::new(page.entries[0].facts[0].memory.id);
    let personal = store.space("personal");
    let forms = personal.forms(&allergy).unwrap().forms;
    let source = forms.iter().find(|it| it.reason == Cover::Source).unwrap();
    assert_eq!(source.id, page.entries[0].memory.id);
    assert_eq!(source.space.as_deref(), Some("project"));

    // A token for one of the two spaces sees nothing of the other.
    let forms = personal.reaching(Some(&[])).forms(&allergy).unwrap().forms;
    assert_eq!(forms.len(), 1);
    let page = space
        .reaching(Some(&[]))
        .read_conversation(&request)
        .unwrap();
    assert_eq!(page.entries[0].facts, []);
}

#[test]
fn a_conversation_has_the_title_of_its_host_or_its_file() {
    let store = TestStore::new();
    let space = store.space("a");
    let mut imported = at("2025-01-02T09:00:00Z", "imported", "Which blue?");
    imported.metadata.insert("title".into(), "Glazes".into());
    let messages = [
        at("2025-01-03T09:00:00Z", "hosted", "How hot?"),
        imported,
        at("2025-01-01T09:00:00Z", "plain", "Is the\nclay dry?"),
    ];
    space.record(&messages).unwrap();
    let digest = WorkDigest {
        thread: "hosted".into(),
        text: "Work\nTitle: Firing the kiln".into(),
        agent: None,
        time: None,
    };
    space.keep_digest(&digest).unwrap();
    let threads = space.threads(&Threads::default()).unwrap().threads;
    let titles: Vec<&str> = threads.iter().map(|it| it.title.as_str()).collect();
    assert_eq!(titles, ["Firing the kiln", "Glazes", "Is the clay dry?"]);
}
