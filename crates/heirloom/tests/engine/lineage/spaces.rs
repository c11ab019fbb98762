use heirloom::{NotebookMode, NotebookPass, Remember, Status};

use super::*;

/// A personal space and two projects. The first project is told of an allergy, and the second repeats it.
fn person(store: &TestStore) -> [Space; 3] {
    let [home, mill, weir] = ["home", "mill", "weir"].map(|name| store.space(name));
    work(
        &mill,
        "03-01",
        "I am allergic to zervatin. Oil the wheel.",
        "No zervatin, then. It is oiled.",
    );
    mill.move_personal_facts("home").unwrap();
    talk(
        &weir,
        "03-09",
        &["What can I not take?", "You are allergic to zervatin."],
    );
    weir.move_personal_facts("home").unwrap();
    assert!(facts(&home).contains("zervatin") && !facts(&mill).contains("zervatin"));
    [home, mill, weir]
}

#[test]
fn a_personal_fact_is_forgotten_restored_and_erased_in_every_project() {
    let store = TestStore::new();
    let spaces @ [home, mill, _] = &person(&store);
    let given_in = || spaces.each_ref().map(|space| is_given(space, "zervatin"));
    let about = Selection::about("zervatin");
    for (space, selection) in [
        (home, &fact_with(home, "zervatin")),
        (home, &about),
        (mill, &about),
    ] {
        store.advance_seconds(1);
        space.forget(selection).unwrap();
        assert_eq!(given_in(), [false; 3]);
        space.restore(selection).unwrap();
        assert_eq!(given_in(), [true; 3]);
    }
    assert_eq!(
        home.erase(&fact_with(home, "zervatin")).unwrap().spaces,
        ["mill", "weir"]
    );
    assert!(!store.raw_contents().contains("zervatin"));
    assert_eq!(messages(mill), ["Oil the wheel.", "It is oiled."]);
}

#[test]
fn a_token_reaches_only_its_own_spaces_and_is_told_what_lay_beyond() {
    let store = TestStore::new();
    let [home, mill, weir] = person(&store);
    let limited = home
        .acting_as("oda")
        .unwrap()
        .reaching(Some(&["weir".into()]));

    assert_eq!(
        limited
            .forget(&Selection::about("zervatin"))
            .unwrap()
            .beyond,
        ["mill"]
    );
    assert!(is_given(&mill, "zervatin") && !is_given(&weir, "zervatin"));
    let before = exported(&mill);
    let erased = limited.erase(&Selection::about("zervatin")).unwrap();
    assert_eq!(
        (erased.beyond, erased.sources.len()),
        (vec!["mill".to_owned()], 1)
    );
    assert_eq!(exported(&mill), before);
}

#[test]
fn a_change_that_is_said_in_a_project_meets_the_personal_fact() {
    let store = TestStore::new();
    let [home, mill, weir] = ["home", "mill", "weir"].map(|name| store.space(name));
    talk(
        &mill,
        "03-01",
        &["I work at Norvale.", "So you work at Norvale."],
    );
    mill.move_personal_facts("home").unwrap();
    home.remember(&with(Remember::new("I prefer tabs"), |it| {
        it.at = Some(time("2025-03-01T09:00:00Z"))
    }))
    .unwrap();
    talk(
        &weir,
        "04-01",
        &[
            "I left Norvale.",
            "Good luck.",
            "In this repo I prefer spaces over tabs.",
        ],
    );
    weir.move_personal_facts("home").unwrap();
    assert!(!facts(&home).contains("I work at") && facts(&home).contains("I prefer tabs"));
    assert!(
        hits(&mill, "Norvale")
            .iter()
            .all(|hit| hit.status == Status::Replaced)
    );
}

#[test]
fn lineage_lasts_through_a_rename_a_merge_and_an_export() {
    let (store, other) = (TestStore::new(), TestStore::new());
    let [home, mill, _] = person(&store);
    other
        .space("mill")
        .import(exported(&mill).as_bytes())
        .unwrap();
    other
        .space("home")
        .import(exported(&home).as_bytes())
        .unwrap();
    mill.merge_into("yard").unwrap();
    home.rename("house").unwrap();
    for (store, name) in [(store, "house"), (other, "home")] {
        let home = store.space(name);
        home.erase(&fact_with(&home, "zervatin")).unwrap();
        assert!(!store.raw_contents().contains("zervatin"));
    }
}

#[test]
fn a_notebook_follows_a_merge_and_an_erasure() {
    let (store, folder) = (TestStore::new(), tempfile::tempdir().unwrap());
    let [home, mill, _] = person(&store);
    home.init_notebook(folder.path(), NotebookMode::Personal, None)
        .unwrap();
    home.remember(&Remember::new("I keep bees. My landlord is Olmquist."))
        .unwrap();
    let page = || std::fs::read_to_string(folder.path().join("memory.md")).unwrap();
    assert!(home.merge_into("house").unwrap().warnings[0].contains("now kept in step"));
    store
        .space("house")
        .sync_notebook(folder.path(), NotebookPass::Quick)
        .unwrap();
    assert!(page().contains("zervatin"));
    mill.erase(&Selection::about("zervatin")).unwrap();
    assert!(!page().contains("zervatin"));
    store
        .space("house")
        .erase(&Selection::about("Olmquist"))
        .unwrap();
    assert!(!page().contains("Olmquist") && page().contains("I keep bees."));
}

#[test]
fn a_personal_fact_is_routed_by_the_write_that_finds_it() {
    let store = TestStore::new();
    let mill = store.space("mill").routing_to(Some("home"));
    let turn = conversation(
        "03-01",
        &["I am allergic to zervatin. We use Valkey for the cache."],
    );
    mill.record_turn(&turn).unwrap();
    talk(&mill, "03-02", &["I live in Leith."]);

    let at_home = facts(&store.space("home"));
    assert!(
        at_home.contains("zervatin") && at_home.contains("Leith"),
        "{at_home}"
    );
    assert!(!at_home.contains("Valkey") && !facts(&mill).contains("zervatin"));
}
