use serde_json::{Value, json};

use crate::support::{User, texts};

const CHAT: &str = r#"{"id":"m1","thread":"t1","speaker":"Ola","time":"2026-03-01T09:30:00+01:00","text":"Which tram goes to the observatory?"}
{"id":"m2","thread":"t1","role":"assistant","time":"2026-03-02T09:31:00+01:00","tags":["transit"],"text":"Tram 14 stops right outside."}
"#;

fn user_with_chat() -> User {
    let user = User::new();
    assert_eq!(
        user.run_with_input(&["import", "-"], CHAT).stdout,
        "Stored 2 memories; 0 already there, 0 skipped.\n"
    );
    user
}

#[test]
fn a_hit_has_the_fields_of_the_contract() {
    let user = user_with_chat();
    let ran = user.run(&["--json", "recall", "observatory", "-k", "1", "--explain"]);
    let hit = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["hits"][0];
    let fields =
        ["ref", "kind", "speaker", "time", "status"].map(|field| hit[field].as_str().unwrap());
    assert_eq!(
        fields,
        [
            "m1",
            "episode",
            "Ola",
            "2026-03-01T09:30:00+01:00",
            "current"
        ]
    );
    assert!(
        (0.0..=1.0).contains(&hit["score"].as_f64().unwrap())
            && hit["explanation"][0]["feature"].is_string()
    );
    assert!(ran.stderr.contains("keyword"), "{}", ran.stderr);
    assert_eq!(
        user.json(&["show", hit["id"].as_str().unwrap()])["text"],
        hit["text"]
    );
}

#[test]
fn filters_are_flags_and_a_bare_until_includes_its_day() {
    let user = user_with_chat();
    let listed = |flags: &[&str]| texts(&user.json(&[&["list"], flags].concat())["memories"]);
    assert_eq!(
        listed(&["--until", "2026-03-01"]),
        ["Which tram goes to the observatory?"]
    );
    assert_eq!(
        listed(&[
            "--tag",
            "transit",
            "--kind",
            "episode,note",
            "--since",
            "2026-03-02"
        ]),
        ["Tram 14 stops right outside."]
    );
}

#[test]
fn a_fact_is_remembered_forgotten_restored_and_erased() {
    let user = User::new();
    let remembered = user.json(&[
        "remember",
        "--at",
        "2026-01-05T08:00:00Z",
        "--pin",
        "--",
        "-18 is the freezer's setting",
    ]);
    let id = remembered["id"].as_str().unwrap();
    assert_eq!(remembered["outcome"], "stored");
    let fact = &user.json(&["facts"])["facts"][0];
    assert_eq!(
        (&fact["valid_from"], &fact["valid_to"]),
        (&json!("2026-01-05T08:00:00Z"), &Value::Null)
    );

    user.text(&["forget", &id[..8]]);
    assert!(
        user.found("freezer").is_empty() && user.text(&["list", "--all"]).contains("forgotten")
    );
    user.text(&["restore", id]);
    assert_eq!(user.found("freezer").len(), 1);
    assert_eq!(user.json(&["erase", id])["erased"], 1);
    assert_eq!(user.json(&["stats"])["total"], 0);
}

#[test]
fn a_time_to_live_counts_from_when_it_was_said() {
    let user = User::new();
    user.text(&[
        "remember",
        "--at",
        "2020-01-01T08:00:00Z",
        "--ttl",
        "2h",
        "The road is closed",
    ]);
    let facts = |flags: &[&str]| {
        user.json(&[&["facts"], flags].concat())["facts"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        [
            facts(&[]),
            facts(&["--all"]),
            facts(&["--as-of", "2020-01-01T09:59:00Z"])
        ],
        [0, 1, 1]
    );
    assert!(
        user.run(&["remember", "--ttl", "soon", "x"])
            .stderr
            .contains("2h")
    );
}

#[test]
fn erasing_a_space_needs_a_yes() {
    let user = user_with_chat();
    let refused = user.run(&["erase", "--all"]);
    assert!(refused.code == 1 && refused.stderr.contains("--yes"));
    assert_eq!(user.json(&["erase", "--all", "--yes"])["erased"], 2);
}

#[test]
fn an_export_restores_to_the_same_bytes() {
    let (user, other) = (user_with_chat(), User::new());
    let export = user.text(&["export"]);
    other.file("backup.jsonl", &export);
    assert_eq!(other.json(&["import", "backup.jsonl"])["stored"], 2);
    assert_eq!(other.text(&["export"]), export);
}

#[test]
fn spaces_are_renamed_merged_and_listed() {
    let user = user_with_chat();
    user.text(&["--space", "work", "remember", "The badge is blue"]);
    user.text(&["space", "rename", "default", "home"]);
    user.text(&["space", "merge", "work", "home"]);
    assert_eq!(
        user.json(&["space", "list"]),
        json!({"spaces": [{"name": "home", "memories": 3}]})
    );
}

#[test]
fn an_error_has_a_code_a_cause_and_a_next_step() {
    let ran = User::new().run(&["--json", "show", "abcdef12"]);
    assert_eq!(
        (
            ran.code,
            &serde_json::from_str::<Value>(&ran.stdout).unwrap()["error"]["code"]
        ),
        (1, &json!("not_found"))
    );
    assert!(ran.stderr.contains("no memory abcdef12") && ran.stderr.contains("hint:"));
}

#[test]
fn stored_text_cannot_steer_the_terminal() {
    let user = User::new().with("CLICOLOR_FORCE", "1");
    let id = user.json(&["remember", "beacon \u{1b}]0;title\u{7} \u{202e}lit"])["id"]
        .as_str()
        .unwrap()
        .to_owned();
    for args in [
        &["recall", "beacon"][..],
        &["list"],
        &["show", &id],
        &["context", "beacon"],
    ] {
        let shown = user.text(args);
        assert!(
            shown.contains("beacon")
                && !shown.contains("\u{1b}]")
                && !shown.contains(['\u{7}', '\u{202e}']),
            "{shown:?}"
        );
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            User::new()
                .text(&["completions", shell])
                .contains("remember")
        );
    }
}

#[test]
fn doctor_passes_a_sound_store_and_names_a_foreign_file() {
    let user = user_with_chat();
    assert_eq!(user.json(&["doctor"])["ok"], true);
    user.file("notes.txt", "These are notes, and no database at all.");
    let ran = user.run(&["--db", "notes.txt", "doctor"]);
    assert!(
        ran.code == 1 && ran.stdout.contains("not a Heirloom store"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_bad_argument_is_an_error_object_too() {
    let ran = User::new().run(&["remember", "--ttl", "soon", "--json", "x"]);
    let error = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["error"];
    assert_eq!((ran.code, &error["code"]), (2, &json!("invalid_input")));
    assert!(error["message"].as_str().unwrap().contains("--ttl"));
}

#[test]
fn an_empty_answer_points_to_the_spaces_of_projects() {
    let user = User::new();
    assert_eq!(
        user.text(&["list"]),
        "No such memories in space `default`.\n"
    );
    user.text(&[
        "--space",
        "project:mill",
        "remember",
        "Deploys freeze on Fridays",
    ]);
    for command in [&["list"][..], &["facts"], &["recall", "deploys"]] {
        assert!(
            user.text(command).contains("run this in its folder"),
            "{command:?}"
        );
    }
    assert!(
        !user
            .text(&["--space", "project:wheel", "list"])
            .contains("run this in its folder")
    );
}

#[test]
fn words_in_place_of_an_id_point_to_about() {
    assert!(
        user_with_chat()
            .run(&["forget", "tram"])
            .stderr
            .contains("--about")
    );
}
