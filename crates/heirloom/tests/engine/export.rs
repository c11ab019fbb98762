use heirloom::{Message, Recall, Remember, Selection, Space};
use heirloom_testkit::{TestStore, WordEmbedder, exported, found, said, time, with};
use serde_json::{Value, json};

fn fill(space: &Space) {
    let rich = with(
        said("t1", "m1", "Olives ripen in \"November\"\n\u{2028}界"),
        |message| {
            message.time = Some(time("2025-11-02T08:00:00.123456-03:30"));
            message.importance = Some(0.1 + 0.2);
            (message.tags, message.source) = (vec!["farm".into()], Some("hook".into()));
            message
                .metadata
                .insert("z".into(), json!({"b": 1e-7, "a": [u64::MAX, "\0"]}));
        },
    );
    let twin = with(rich.clone(), |message| {
        (message.id, message.source) = (Some("other".into()), Some("log".into()))
    });
    let ids = space
        .record(&[
            rich,
            twin,
            said("t1", "m2", "hidden"),
            said("t1", "m3", "gone"),
            Message::new("bare"),
        ])
        .unwrap()
        .ids;
    space.forget(&Selection::ids(ids[2])).unwrap();
    space.erase(&Selection::ids(ids[3])).unwrap();
    space
        .remember(&with(Remember::new("The press is booked"), |r| {
            r.ttl_seconds = Some(60)
        }))
        .unwrap();
    space
        .remember(&with(Remember::new("The grove faces south"), |r| {
            r.pin = true
        }))
        .unwrap();
    space
        .remember(&with(Remember::new("scratch"), |r| {
            (r.working, r.thread) = (true, Some("t1".into()))
        }))
        .unwrap();
    space.recall(&Recall::new("grove faces south")).unwrap();
    space.sleep(&Default::default()).unwrap();
}

#[test]
fn a_restored_export_exports_the_same_bytes() {
    let (original, restored) = (TestStore::new(), TestStore::new());
    let space = original
        .space_with("a", WordEmbedder::new("m"))
        .acting_as("kim")
        .unwrap();
    fill(&space);
    let export = exported(&space);

    restored.advance_days(3);
    let copy = restored.space_with("b", WordEmbedder::new("m"));
    let first = copy.import(export.as_bytes()).unwrap();
    let second = copy.import(export.as_bytes()).unwrap();
    assert!(first.stored >= 6 && first.skipped == 0, "{first:?}");
    assert_eq!((second.stored, second.duplicates), (0, first.stored));
    assert_eq!(exported(&copy), export);
    assert!(found(&copy, "olives ripen")[0].starts_with("Olives"));
    assert!(!found(&copy, "hidden").contains(&"hidden".to_owned()));
}

#[test]
fn a_messages_line_has_its_kind_and_ref() {
    let store = TestStore::new();
    let space = store.space("a");
    space.record(&[said("t", "m1", "hello")]).unwrap();
    let line: Value = serde_json::from_str(&exported(&space)).unwrap();
    assert_eq!(
        (&line["kind"], &line["ref"], &line["text"]),
        (&json!("episode"), &json!("m1"), &json!("hello"))
    );
}

#[test]
fn newer_and_damaged_lines_are_reported_and_the_rest_restored() {
    let store = TestStore::new();
    let space = store.space("a");
    space
        .record(&[
            said("t", "1", "one"),
            said("t", "2", "two"),
            said("t", "3", "three"),
        ])
        .unwrap();
    let mut lines: Vec<String> = exported(&space).lines().map(Into::into).collect();
    lines[0] = lines[0].replace("\"heirloom\":1", "\"heirloom\":99");
    lines[1] = lines[1].replace("\"text\"", "\"txet\"");

    let imported = store
        .space("b")
        .import(lines.join("\n").as_bytes())
        .unwrap();
    assert_eq!((imported.stored, imported.broken), (1, 2));
    assert!(imported.errors[0].cause.contains("newer version"));
    assert!(
        imported.errors[1].line == 2 && imported.errors[1].cause.contains("`text`"),
        "{:?}",
        imported.errors
    );
}

#[test]
fn a_message_whose_id_is_taken_is_reported_and_leaves_no_fact_behind() {
    let store = TestStore::new();
    let (old, new) = (store.space("old"), store.space("new"));
    old.record(&[said("t", "1", "I live in Tavira."), said("t", "2", "hello")])
        .unwrap();
    old.sleep(&Default::default()).unwrap();
    assert!(exported(&old).contains(r#""kind":"fact""#));
    new.record(&[said("t", "1", "something else")]).unwrap();

    let imported = new.import(exported(&old).as_bytes()).unwrap();
    assert_eq!(
        (imported.stored, imported.warnings.len()),
        (1, 1),
        "{imported:?}"
    );
    assert!(imported.warnings[0].line == 1 && imported.warnings[0].cause.contains("space merge"));
    assert!(!exported(&new).contains("Tavira"));
}

#[test]
fn an_export_does_not_bring_back_what_was_erased_under_another_id() {
    let from = |source: &str| {
        with(said("t", source, "I live in Tavira."), |message| {
            message.source = Some(source.into());
            message.time = Some(time("2025-11-02T08:00:00Z"));
        })
    };
    for sources in [&["hook"][..], &["hook", "log"]] {
        let store = TestStore::new();
        let (old, new) = (store.space("old"), store.space("new"));
        old.record(
            &sources
                .iter()
                .copied()
                .map(from)
                .chain([said("u", "1", "hello")])
                .collect::<Vec<_>>(),
        )
        .unwrap();
        old.sleep(&Default::default()).unwrap();
        new.erase(&Selection::ids(new.record(&[from("log")]).unwrap().ids[0]))
            .unwrap();

        assert_eq!(
            new.import(exported(&old).as_bytes()).unwrap().stored,
            1,
            "{sources:?}"
        );
        assert!(!exported(&new).contains("Tavira"));
    }
}

#[test]
fn an_edited_line_cannot_store_a_blank_or_a_count_that_would_overflow() {
    let store = TestStore::new();
    let space = store.space("a");
    space
        .record(&["one", "two", "three", "four"].map(|word| said("t", word, word)))
        .unwrap();
    let mut lines: Vec<Value> = exported(&space)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    (lines[0]["text"], lines[1]["recalls"]) = (json!(" "), json!(u32::MAX));
    lines[2]["injections"] = json!(u32::MAX);

    let imported = store
        .space("b")
        .import(json!(lines).to_string().as_bytes())
        .unwrap();
    assert_eq!(
        (imported.stored, imported.skipped, imported.broken),
        (1, 3, 2)
    );
    assert!(
        imported.errors[0].cause.contains("`recalls`")
            && imported.errors[1].cause.contains("`injections`")
    );
}

#[test]
fn an_import_with_a_token_carries_no_other_name() {
    let store = TestStore::new();
    let space = store.space("a").acting_as("kim").unwrap();
    fill(&space);
    let copy = store.space("b").acting_as("lou").unwrap();
    copy.import(exported(&space).as_bytes()).unwrap();
    for field in ["author", "by", "erased_by"] {
        let names = |space, name| {
            exported(space)
                .matches(&format!(r#""{field}":"{name}""#))
                .count()
        };
        assert!(
            names(&space, "kim") > 0 && names(&copy, "lou") > 0,
            "{field}"
        );
        assert_eq!(names(&copy, "kim"), 0, "{field}");
    }
}
