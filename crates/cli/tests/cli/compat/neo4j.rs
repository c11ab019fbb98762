use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::support::mock;
use crate::support::User;

/// Rows by their kind, space and number. The mock knows only what each statement is meant to do, and no Cypher.
type Mirror = Arc<Mutex<BTreeMap<(bool, String, u64), Value>>>;

fn neo4j(mirror: Mirror) -> String {
    mock(move |head, request| {
        assert!(head.starts_with("POST /db/neo4j/query/v2 "));
        if !head.contains("Basic bmVvNGo6c2VzYW1l") {
            return (
                401,
                json!({ "errors": [{ "code": "Neo.ClientError.Security.Unauthorized", "message": "no" }] }),
            );
        }
        let statement = request["statement"].as_str().unwrap();
        let parameters = &request["parameters"];
        assert!(
            !statement.contains("Ines") && !statement.contains("'"),
            "{statement}"
        );
        let is_edge = statement.contains("RELATES");
        let space = parameters["space"].to_string();
        let mut mirror = mirror.lock().unwrap();
        for row in parameters["rows"].as_array().unwrap() {
            let mut row = row.clone();
            row["sync"] = parameters["sync"].clone();
            mirror.insert(
                (is_edge, space.clone(), row["number"].as_u64().unwrap()),
                row,
            );
        }
        let before = mirror.len();
        mirror.retain(|key, row| {
            !statement.contains("DELETE")
                || (key.0, &key.1) != (is_edge, &space)
                || row["sync"] == parameters["sync"]
        });
        (
            202,
            json!({ "data": { "fields": ["count"], "values": [[before - mirror.len()]] }, "bookmarks": [] }),
        )
    })
}

/// Replaces one relation, erases another, and syncs around that.
fn change_and_sync(user: &User, url: &str) {
    let sync = || user.json(&["graph", "sync", url]);
    user.text(&["graph", "add", "Ines", "lives_in", "Faro"]);
    let pet = user.json(&["graph", "add", "Ines", "keeps", "x'}) DETACH DELETE e //"]);
    assert_eq!(
        sync(),
        json!({ "entities": 3, "edges": 2, "removed_entities": 0, "removed_edges": 0 })
    );
    user.text(&["graph", "replace", "Ines", "lives_in", "Braga"]);
    user.text(&["erase", pet["edge"]["fact"].as_str().unwrap()]);
    assert_eq!(
        sync(),
        json!({ "entities": 3, "edges": 2, "removed_entities": 1, "removed_edges": 1 })
    );
    assert_eq!(sync()["removed_edges"], 0);
}

#[test]
fn the_mirror_follows_replacements_and_erasures() {
    let user = User::new().with("HEIRLOOM_NEO4J_PASSWORD", "sesame");
    let mirror = Mirror::default();
    let url = neo4j(mirror.clone());
    change_and_sync(&user, &url);
    user.text(&["--space", "other", "graph", "sync", &url]);
    let rows: Vec<String> = mirror
        .lock()
        .unwrap()
        .values()
        .map(|row| row.get("name").unwrap_or(&row["status"]).to_string())
        .collect();
    assert_eq!(
        rows.join(" ").replace('"', ""),
        "Ines Faro Braga replaced current"
    );
}

#[test]
fn failures_name_their_cause() {
    let user = User::new().with("HEIRLOOM_NEO4J_PASSWORD", "hunter2");
    let late = mock(|_, _| {
        (
            202,
            json!({ "errors": [{ "code": "Neo.DatabaseError.Statement.ExecutionFailed", "message": "full" }] }),
        )
    });
    let refusing = mock(|_, _| {
        let error = json!({ "code": "Neo.ClientError.Schema.ConstraintValidationFailed", "message": "Node(7) already exists" });
        (400, json!({ "errors": [error] }))
    });
    for (url, cause) in [
        (&*refusing, "Node(7) already exists"),
        (&*neo4j(Mirror::default()), "login"),
        (&*late, "ExecutionFailed"),
        ("bolt://localhost", "HTTP address"),
    ] {
        let ran = user.run(&["graph", "sync", url]);
        assert!(
            ran.code == 1 && ran.stderr.contains(cause) && !ran.stderr.contains("hunter2"),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_transient_error_is_retried() {
    let requests = std::sync::atomic::AtomicUsize::new(0);
    let url = mock(move |_, _| {
        let deadlock = json!({ "errors": [{ "code": "Neo.TransientError.Transaction.DeadlockDetected", "message": "wait" }] });
        match requests.fetch_add(1, std::sync::atomic::Ordering::Relaxed) {
            0 => (400, deadlock),
            2 => (202, deadlock),
            _ => (202, json!({ "data": { "values": [[0]] } })),
        }
    });
    let user = User::new();
    user.text(&["graph", "add", "Ines", "lives_in", "Faro"]);
    assert_eq!(user.json(&["graph", "sync", &url])["edges"], 1);
}

#[test]
#[ignore = "needs a Neo4j server: set HEIRLOOM_TEST_NEO4J_URL and HEIRLOOM_TEST_NEO4J_PASSWORD"]
fn a_real_server_takes_the_statements() {
    let [url, password] = ["URL", "PASSWORD"]
        .map(|name| std::env::var(format!("HEIRLOOM_TEST_NEO4J_{name}")).unwrap());
    let user = User::new()
        .with("HEIRLOOM_NEO4J_PASSWORD", &password)
        .with("HEIRLOOM_SPACE", &format!("test {}", std::process::id()));
    change_and_sync(&user, &url);
    user.text(&["erase", "--all", "--yes"]);
    assert_eq!(user.json(&["graph", "sync", &url])["removed_entities"], 3);
}
