use heirloom::{Engine, ErrorCode};
use heirloom_testkit::TestStore;
use rusqlite::Connection;

use crate::sample::{assert_answers, assert_takes_writes, contents, fill, names, options, rows};
use crate::{assert_says, damage, refusal, user_with_file};

/// What no repair can make again. A table that is added is taken for derived until it is named here.
const ORIGINAL: &str = "aliases counters entities erased_words extractions facts files grants items notebooks space_links spaces tokens tombstones";

fn filled(store: &TestStore) -> serde_json::Value {
    let engine = store.open(options(store));
    fill(&engine);
    contents(&engine)
}

/// Repairs, and does the jobs that this leaves in the space that had none.
fn repaired(store: &TestStore) -> (heirloom::Repaired, Engine) {
    let repaired = Engine::repair(store.location(), options(store)).unwrap();
    let engine = store.open(options(store));
    engine
        .space("home")
        .unwrap()
        .sleep(&Default::default())
        .unwrap();
    (repaired, engine)
}

fn run(store: &TestStore, sql: &str) {
    match store.location().contains("://") {
        true => drop(store.sql(sql)),
        false => Connection::open(store.location())
            .unwrap()
            .execute_batch(sql)
            .unwrap(),
    }
}

#[test]
fn a_sound_store_in_use_reads_the_same_after_a_repair() {
    let store = TestStore::new();
    let (before, in_use) = (filled(&store), store.open(options(&store)));
    assert_answers(&in_use);
    for _ in 0..2 {
        assert_eq!(repaired(&store).0.damaged_file, None);
        assert_eq!(contents(&in_use), before);
        assert_answers(&in_use);
    }
    assert_takes_writes(&in_use);
}

#[test]
fn all_that_is_derived_comes_back_and_every_decision_stays() {
    let (store, twin) = (TestStore::new(), TestStore::sqlite());
    let before = filled(&store);
    store
        .open(store.options())
        .copy_to(&twin.open(twin.options()))
        .unwrap();
    let finish_jobs = |engine: &Engine| {
        engine
            .space("büro")
            .unwrap()
            .sleep(&Default::default())
            .unwrap()
    };
    finish_jobs(&twin.open(options(&twin)));
    let twin = Connection::open(twin.location()).unwrap();
    let mut derived = names(&twin, "table");
    derived
        .retain(|table| !ORIGINAL.split(' ').any(|original| original == table) && table != "edges");
    if store.location().contains("://") {
        let tables =
            store.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
        derived.retain(|table| tables.contains(table));
    }
    derived
        .iter()
        .for_each(|table| run(&store, &format!("DELETE FROM {table}")));
    run(
        &store,
        "UPDATE facts SET replaced_by = NULL, source = NULL; UPDATE entities SET edges_in = 0",
    );
    run(&store, "UPDATE edges SET subject_root = 0");

    let (_, engine) = repaired(&store);
    assert_eq!(contents(&engine), before);
    assert_answers(&engine);
    finish_jobs(&engine);
    if !store.location().contains("://") {
        let file = Connection::open(store.location()).unwrap();
        derived
            .iter()
            .for_each(|table| assert_eq!(rows(&file, table), rows(&twin, table), "{table}"));
    }
    assert_takes_writes(&engine);
}

#[test]
fn a_file_whose_indexes_are_unreadable_is_replaced_once_nothing_has_it_open() {
    let store = TestStore::sqlite();
    let before = filled(&store)["spaces"][1][1]["export"].clone();
    let indexes = names(&Connection::open(store.location()).unwrap(), "index");
    let parts = indexes
        .iter()
        .map(String::as_str)
        .chain(["postings", "passages", "vectors", "edges", "jobs"]);
    parts.for_each(|name| damage(store.location(), name));
    let bytes = std::fs::read(store.location()).unwrap();

    let in_use = store.open(store.options());
    assert!(!in_use.check_integrity().unwrap().is_empty());
    let impatient = heirloom_testkit::with(options(&store), |options| options.lock_timeout /= 1000);
    assert_eq!(
        Engine::repair(store.location(), impatient)
            .unwrap_err()
            .code,
        ErrorCode::Busy
    );
    drop(in_use);

    let (repaired, engine) = repaired(&store);
    assert!(std::fs::read(repaired.damaged_file.unwrap()).unwrap() == bytes);
    let after = contents(&engine)["spaces"][1][1].clone();
    assert!(
        after["export"] == before && after["graph"].to_string().contains("Kiln Works"),
        "{after}"
    );
    assert_answers(&engine);
    assert_takes_writes(&engine);
}

#[test]
fn doctor_repairs_what_it_can_and_leaves_the_rest_as_it_is() {
    let (user, file) = user_with_file();
    user.text(&["remember", "The spare key is under the fern"]);
    damage(file.to_str().unwrap(), "postings");
    assert_says(
        &refusal(&user, &["recall", "fern"]),
        "heirloom doctor --repair",
    );
    assert_says(&refusal(&user, &["doctor"]), "heirloom doctor --repair");
    assert_says(&user.text(&["doctor", "--repair"]), "1 memory in 1 space");
    assert_eq!(user.found("fern"), ["The spare key is under the fern"]);

    damage(file.to_str().unwrap(), "items");
    let bytes = std::fs::read(&file).unwrap();
    assert_says(
        &refusal(&user, &["doctor", "--repair"]),
        "is damaged in `items`",
    );
    assert!(std::fs::read(&file).unwrap() == bytes);
    assert!(
        crate::backup::files_beside(&file)
            .iter()
            .all(|name| !name.contains("unfinished"))
    );
}

#[test]
fn what_is_readable_of_a_file_with_a_hole_or_no_end_is_saved_beside_it() {
    let (user, file) = user_with_file();
    let line = |n| {
        format!(
            "{{\"role\":\"tool\",\"text\":\"Entry e{n} {}\"}}\n",
            "-".repeat(1500)
        )
    };
    user.run_with_input(&["import", "-"], &(0..200).map(line).collect::<String>());
    let (whole, export) = (std::fs::read(&file).unwrap(), user.text(&["export"]));
    let back_to_format_11 = "DROP INDEX items_by_speaker; PRAGMA user_version = 11";
    Connection::open(&file)
        .unwrap()
        .execute_batch(back_to_format_11)
        .unwrap();
    let older = std::fs::read(&file).unwrap();
    let middle = whole
        .windows(11)
        .position(|bytes| bytes == b"Entry e100 ")
        .unwrap()
        / 4096
        * 4096;
    let holed = |bytes: &[u8]| [&bytes[..middle], &[0; 4096], &bytes[middle + 4096..]].concat();

    for (bytes, least, is_migrated) in [
        (&holed(&whole)[..], 195, false),
        (&whole[..middle + 1000], 95, false),
        (&holed(&older), 195, true),
    ] {
        std::fs::write(&file, bytes).unwrap();
        let message = refusal(&user, &["doctor", "--repair"]);
        let saved = message
            .split([' ', ','])
            .find(|word| word.contains(".salvaged-"))
            .expect(&message);
        let kept = user.text(&["--db", saved, "export"]);
        assert!(
            (least..200).contains(&kept.lines().count())
                && kept.lines().all(|line| export.contains(
                    line.split(r#","export":"#)
                        .next()
                        .unwrap()
                        .trim_end_matches('}')
                ))
        );
        assert_says(&user.text(&["--db", saved, "recall", "e7"]), "Entry e7 ");
        user.text(&["--db", saved, "doctor"]);
        assert!(is_migrated || std::fs::read(&file).unwrap() == bytes);
    }
}
