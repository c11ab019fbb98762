//! Stores that earlier versions wrote. Those of a released format are never changed or removed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use heirloom::{Engine, Message, Recall, Role, Selection, Status};
use heirloom_testkit::{TestStore, with};
use rusqlite::Connection;
use serde_json::Value;

use crate::sample::{assert_answers, assert_takes_writes, contents, fill, names, options, rows};

const REGENERATE: &str = "a released format needs a new step; then run scripts/fixture";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/trust/fixtures")
}

/// The fixture of the format that this version writes, and a new file of that format.
fn current(store: &TestStore) -> (PathBuf, Connection) {
    drop(store.open(store.options()));
    let file = Connection::open(store.location()).unwrap();
    let format: i64 = file
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .unwrap();
    (folder().join(format!("format-{format}.db")), file)
}

fn schema_name(store: &TestStore) -> Option<&str> {
    Some(store.location().split_once("schema=")?.1)
}

/// A later version may add fields.
fn assert_holds(found: &Value, expected: &Value, place: &str) {
    match (found, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(name, value)| {
                assert_holds(&found[name], value, &format!("{place}.{name}"))
            });
        }
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => {
            (0..found.len())
                .for_each(|at| assert_holds(&found[at], &expected[at], &format!("{place}[{at}]")));
        }
        _ => assert_eq!(found, expected, "{place}"),
    }
}

#[test]
fn a_store_of_every_format_opens_whole() {
    let files = fs::read_dir(folder())
        .unwrap()
        .map(|file| file.unwrap().path());
    let fixtures: Vec<PathBuf> = files
        .filter(|file| file.extension().is_some_and(|ending| ending == "db"))
        .collect();
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let store = TestStore::new();
        let text = |ending| fs::read_to_string(fixture.with_extension(ending)).unwrap();
        match schema_name(&store) {
            Some(schema) => drop(store.sql(&format!("CREATE SCHEMA {schema}; {}", text("sql")))),
            None => drop(fs::copy(&fixture, store.location()).unwrap()),
        }
        let engine = store.open(options(&store));
        let expected = serde_json::from_str(&text("json")).unwrap();
        assert_holds(
            &contents(&engine),
            &expected,
            &fixture.display().to_string(),
        );
        assert_answers(&engine);
        assert_old_facts_have_lineage(&engine);
        assert_takes_writes(&engine);
    }
}

/// An echo is led to a replaced fact by words that the store had to index when it was opened.
fn assert_old_facts_have_lineage(engine: &Engine) {
    let home = engine.space("home").unwrap();
    let echo = with(Message::new("Indeed, the van is teal."), |message| {
        message.role = Role::Assistant
    });
    let id = home.record(&[echo]).unwrap().ids[0];
    let hits = home.recall(&Recall::new("indeed teal")).unwrap().hits;
    assert_eq!(
        hits.iter().find(|hit| Some(hit.id) == id).unwrap().status,
        Status::Replaced
    );
}

/// Four turns through the hooks. Two facts went to the personal space, and the one about Tromsø was forgotten there.
#[test]
fn what_hooks_stored_in_format_8_gains_lineage() {
    let store = TestStore::sqlite();
    fs::copy(folder().join("agents/format-8.db"), store.location()).unwrap();
    store.advance_days(1000);
    let (personal, project) = (
        store.space("default"),
        store.space("project:git.example.org/tarn/sluice"),
    );
    let listed = || {
        Vec::from_iter(
            project
                .list(&Default::default())
                .unwrap()
                .memories
                .into_iter()
                .map(|it| it.text),
        )
    };
    assert!(!listed().concat().contains("Tromsø") && listed().contains(&"Sweep the yard.".into()));
    assert!(
        listed()
            .concat()
            .contains("Outcome: [replaced: Saved: 4471.]")
    );

    let allergy = personal.facts(&Default::default()).unwrap().facts.remove(0);
    personal.erase(&Selection::ids([allergy.id])).unwrap();
    assert!(
        !store.raw_contents().contains("zervatin")
            && listed().contains(&"Oil the sluice gate.".into())
    );
}

#[test]
fn the_present_format_has_a_fixture_with_rows_in_every_table() {
    let (new, copy) = (TestStore::sqlite(), TestStore::sqlite());
    let (fixture, new) = current(&new);
    fs::copy(fixture, copy.location()).expect(REGENERATE);
    let copy = Connection::open(copy.location()).unwrap();
    let schema = |file: &Connection| -> String {
        file.query_row(
            "SELECT group_concat(sql, ';' ORDER BY name) FROM sqlite_schema",
            [],
            |row| row.get(0),
        )
        .unwrap()
    };
    assert!(
        schema(&copy) == schema(&new),
        "the tables have changed: {REGENERATE}"
    );
    for table in names(&copy, "table") {
        assert!(
            rows(&copy, &table) > 0,
            "`sample::fill` puts nothing in `{table}`"
        );
    }
}

#[test]
#[ignore = "scripts/fixture runs it"]
fn write_the_fixture() {
    let (store, server) = (TestStore::sqlite(), TestStore::postgres());
    let (fixture, _) = current(&store);
    let engine = store.open(options(&store));
    fill(&engine);
    assert_answers(&engine);
    fs::write(
        fixture.with_extension("json"),
        format!("{:#}\n", contents(&engine)),
    )
    .unwrap();
    engine.copy_to(&server.open(server.options())).unwrap();
    drop(engine);
    fs::copy(store.location(), &fixture).unwrap();

    let schema = schema_name(&server).unwrap();
    let url = std::env::var("HEIRLOOM_TEST_POSTGRES").unwrap();
    let dump = Command::new("pg_dump")
        .args(["--inserts", "--no-owner", "--no-acl", "-n", schema, &url])
        .output()
        .unwrap();
    assert!(
        dump.status.success(),
        "{}",
        String::from_utf8_lossy(&dump.stderr)
    );
    let dump = String::from_utf8(dump.stdout)
        .unwrap()
        .replace(&format!("{schema}."), "");
    // Not what sets up a session of psql, so that it loads into any schema.
    let statements = dump.split_inclusive(";\n").filter_map(|part| {
        let starts = [
            "\nCREATE TABLE",
            "\nCREATE INDEX",
            "\nCREATE UNIQUE",
            "\nALTER TABLE",
            "\nINSERT INTO",
        ];
        let part = format!("\n{part}");
        Some(part[starts.iter().filter_map(|start| part.find(start)).min()? + 1..].to_owned())
    });
    fs::write(
        fixture.with_extension("sql"),
        statements.collect::<String>(),
    )
    .unwrap();
}
