use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::support::User;

#[test]
fn a_hit_shows_its_file_and_lines() {
    let user = User::new();
    user.file("notes/boat.md", "# Sails\nReef at twenty knots.\n");
    user.file("notes/hull.bin", [0, 1, 2, 3]);
    assert!(
        user.text(&["index", "notes"])
            .contains("Skipped: 1 binary.")
    );
    assert!(user.text(&["recall", "reef"]).contains("boat.md:1-2"));
    assert_eq!(user.json(&["index", "notes", "--remove"])["removed"], 1);
    assert!(user.found("reef").is_empty());
}

#[test]
fn watching_follows_a_change_with_the_store_inside_the_folder() {
    let user = User::new().with("HEIRLOOM_DB", "notes/memory.db");
    user.file("notes/first.md", "Reef at twenty knots.");
    let mut watcher = user
        .command(&["--json", "index", "notes", "--watch"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut passes = BufReader::new(watcher.stdout.take().unwrap()).lines();
    let mut next_pass = || serde_json::from_str::<Value>(&passes.next().unwrap().unwrap()).unwrap();
    let first = next_pass();
    std::fs::rename(
        user.file("second.md", "Thirty metres of chain."),
        user.home().join("notes/second.md"),
    )
    .unwrap();
    let second = next_pass();
    watcher.kill().unwrap();
    watcher.wait().unwrap();

    assert_eq!(
        (&first["added"], &second["added"], &second["skipped_files"]),
        (&1.into(), &1.into(), &Value::Array(Vec::new()))
    );
    assert_eq!(user.found("chain"), ["Thirty metres of chain."]);
}
