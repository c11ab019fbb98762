//! Importing mem0's memories. `mem0.jsonl` is what `get_all` of mem0ai 2.2.1 returned for two users and an agent.

use serde_json::{Value, json};

use crate::support::User;

const ROWS: &str = include_str!("mem0.jsonl");

fn facts(user: &User, space: &str) -> Vec<Value> {
    let export = user.text(&["--space", space, "export"]);
    export
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn each_user_gets_a_space_and_each_row_is_a_fact() {
    let user = User::new();
    user.file("mem0.jsonl", ROWS);
    let report = user.json(&["import", "mem0.jsonl"]);
    assert_eq!(
        (&report["stored"], &report["spaces"]),
        (&json!(5), &json!(["ilse", "teo@example.org"]))
    );
    assert_eq!(user.json(&["import", "mem0.jsonl"])["stored"], 0);

    let ilse = facts(&user, "ilse");
    let allergy = ilse
        .iter()
        .find(|fact| fact["text"] == "Is allergic to walnuts")
        .unwrap();
    assert_eq!(
        (&allergy["kind"], &allergy["fact"]["category"]),
        (&json!("fact"), &json!("health")),
        "{allergy}"
    );
    assert_eq!(allergy["metadata"]["plan"], json!({"tier": 2}));
    assert!(ROWS.contains(allergy["time"].as_str().unwrap().trim_end_matches('Z')));
    assert!(
        ilse.iter()
            .any(|fact| fact["expires_at"] == "2099-01-06T00:00:00Z")
    );
    assert!(
        user.text(&["--space", "ilse", "profile"])
            .contains("walnuts")
    );
    assert_eq!(facts(&user, "teo@example.org").len(), 1);
    assert_eq!(facts(&user, "default")[0]["agent"], "concierge");
}

#[test]
fn in_one_named_space_users_stay_apart_as_speakers() {
    let user = User::new();
    user.file("mem0.jsonl", ROWS);
    user.text(&["--space", "all", "import", "mem0.jsonl"]);
    let profile = user.text(&["--space", "all", "profile", "--speaker", "ilse"]);
    assert!(
        profile.contains("walnuts") && !profile.contains("oboe"),
        "{profile}"
    );
}
