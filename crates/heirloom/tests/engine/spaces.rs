use heirloom::{ErrorCode, Recall, Selection, Show};
use heirloom_testkit::{TestStore, exported, found, said, with};

fn names(store: &TestStore) -> Vec<(String, u64)> {
    store
        .open(store.options())
        .spaces()
        .unwrap()
        .into_iter()
        .map(|space| (space.name, space.memories))
        .collect()
}

#[test]
fn one_space_neither_sees_nor_sways_another() {
    let store = TestStore::new();
    let (a, b) = (store.space("a"), store.space("账本/b"));
    let id = a
        .record(&[said("t", "1", "plum jam"), said("t", "2", "fig jam")])
        .unwrap()
        .ids[0]
        .unwrap();
    let ask = || {
        a.recall(&with(Recall::new("plum jam"), |recall| recall.peek = true))
            .unwrap()
            .hits
    };
    let alone = ask();

    b.record(
        &(0..50)
            .map(|n| said("u", &n.to_string(), "plum"))
            .collect::<Vec<_>>(),
    )
    .unwrap();
    assert_eq!(ask(), alone);
    assert!(found(&b, "jam").is_empty());
    assert_eq!(
        b.show(&Show::new(id)).unwrap_err().code,
        ErrorCode::NotFound
    );
    assert_eq!(
        b.erase(&Selection::ids([id])).unwrap_err().code,
        ErrorCode::NotFound
    );
}

#[test]
fn reading_makes_no_space() {
    let store = TestStore::new();
    let space = store.space("a");
    assert!(
        space
            .recall(&Recall::new("anything"))
            .unwrap()
            .hits
            .is_empty()
    );
    space.sleep(&Default::default()).unwrap();
    assert_eq!(space.erase(&Selection::all()).unwrap().erased, 0);
    assert!(names(&store).is_empty());
}

#[test]
fn odd_names_are_refused() {
    let store = TestStore::new();
    let engine = store.open(store.options());
    for name in ["", "..", " a", "a\nb", "a\0", &"a".repeat(201)] {
        assert_eq!(
            engine.space(name).err().unwrap().field.as_deref(),
            Some("space"),
            "{name:?}"
        );
    }
}

#[test]
fn renaming_keeps_everything_and_takes_no_others_name() {
    let store = TestStore::new();
    let (a, b) = (store.space("a"), store.space("b"));
    a.record(&[said("t", "1", "plum")]).unwrap();
    b.record(&[said("t", "1", "fig")]).unwrap();
    let before = exported(&a);

    assert_eq!(a.rename("b").unwrap_err().code, ErrorCode::Conflict);
    a.rename("c").unwrap();
    assert_eq!(a.rename("d").unwrap_err().code, ErrorCode::NotFound);
    assert_eq!(exported(&store.space("c")), before);
    assert_eq!(names(&store), [("b".into(), 1), ("c".into(), 1)]);
}

#[test]
fn merging_loses_nothing_whose_id_clashes() {
    let store = TestStore::new();
    let (a, b) = (store.space("a"), store.space("b"));
    let erased_in_a = said("t", "4", "fruit sloe");
    let ids = a.record(&[
        said("t", "1", "fruit both"),
        said("t", "2", "fruit plum"),
        said("t", "3", "fruit date"),
        erased_in_a.clone(),
    ]);
    a.erase(&Selection::ids(ids.unwrap().ids[3])).unwrap();
    let ids = b.record(&[
        said("t", "1", "fruit both"),
        said("t", "2", "fruit fig"),
        said("t", "3", "fruit lime"),
    ]);
    b.erase(&Selection::ids(ids.unwrap().ids[2])).unwrap();

    let merged = a.merge_into("b").unwrap();
    assert_eq!((merged.moved, merged.duplicates), (2, 1));
    assert_eq!(
        with(found(&b, "fruit"), |texts| texts.sort()),
        ["fruit both", "fruit date", "fruit fig", "fruit plum"]
    );
    assert_eq!(b.record(&[erased_in_a]).unwrap().skipped, 1);
    assert_eq!(names(&store), [("b".into(), 4)]);
}

#[test]
fn a_merge_keeps_a_message_whose_id_is_another_ones_alias() {
    let store = TestStore::new();
    let (from, into) = (store.space("from"), store.space("into"));
    let hooked = with(said("t", "h", "apples"), |message| {
        message.source = Some("hook".into())
    });
    assert_eq!(
        into.record(&[hooked, said("t", "1", "apples")])
            .unwrap()
            .duplicates,
        1
    );
    from.record(&[said("t", "1", "pears")]).unwrap();
    assert_eq!(from.merge_into("into").unwrap().moved, 1);
    assert_eq!(found(&into, "pears")[0], "pears");
}
