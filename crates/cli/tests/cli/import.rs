//! Files as people really save them, and files that are broken.

use serde_json::{Value, json};

use crate::support::User;

const CLEAN: &str = r#"{"id":"1","thread":"t","time":"2026-03-01T09:30:00Z","text":"I keep bees, 三箱."}
{"id":"2","thread":"t","role":"assistant","time":"2026-03-01T09:31:00Z","text":"Since when?"}
"#;

/// What importing the file stores, apart from the time of import.
fn stored(contents: impl AsRef<[u8]>) -> Vec<Value> {
    let user = User::new();
    user.file("chat.json", contents);
    user.text(&["import", "chat.json"]);
    let essentials = |line: &str| {
        let line: Value = serde_json::from_str(line).unwrap();
        ["id", "ref", "thread", "role", "time", "text", "metadata"]
            .map(|key| line[key].clone())
            .into()
    };
    user.text(&["export", "--kind", "episode"])
        .lines()
        .map(essentials)
        .collect()
}

#[test]
fn every_way_to_save_a_file_stores_the_same() {
    let other = json!([
        {"id": 1, "role": "Human", "created_at": 1772357400000_u64, "content": "I keep bees, 三箱."},
        {"id": 2, "role": "ai", "timestamp": "March 1, 2026 9:31 AM", "content": [{"type": "text", "text": "Since when?"}]},
    ]);
    let expected = stored(CLEAN);
    assert_eq!(expected.len(), 2);
    for contents in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n\r\n")).into_bytes(),
        format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        format!("[{}]", CLEAN.trim().replace('\n', ",")).into_bytes(),
        serde_json::to_vec_pretty(&json!({"messages": other, "session_id": "t"})).unwrap(),
    ] {
        assert_eq!(stored(contents), expected);
    }
}

#[test]
fn broken_lines_are_named_and_mending_them_adds_only_those() {
    let user = User::new();
    let file = |second: &str, time: &str| {
        format!(
            "{{\"text\":\"yes\"}}\n{second}\n{{\"text\":\"yes\"}}\n{{\"text\":\"Honey\",\"time\":\"{time}\"}}\n"
        )
    };
    user.file("chat.jsonl", file(r#"{"text":"The hive sw"#, "01/02/2026"));
    let ran = user.run(&["--json", "import", "chat.jsonl"]);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_ne!(ran.code, 0);
    assert_eq!(
        (&report["stored"], &report["skipped"]),
        (&json!(2), &json!(2))
    );
    for words in [
        "chat.jsonl:2: the line ends inside a string",
        "chat.jsonl:4: field \"time\"",
        "2026-01-02 or 2026-02-01",
    ] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }

    user.file(
        "chat.jsonl",
        file(r#"{"text":"The hive swarmed"}"#, "2026-02-01"),
    );
    let report = user.json(&["import", "chat.jsonl"]);
    assert_eq!(
        (&report["stored"], &report["duplicates"]),
        (&json!(2), &json!(2))
    );
    assert_eq!(user.found("swarm"), ["The hive swarmed"]);
}

#[test]
fn a_bad_file_gives_one_error_and_spares_the_others() {
    let deep = format!(
        r#"{{"text":"a","x":{}{}}}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    let long = json!({"text": "x".repeat(2 << 20)}).to_string();
    for (contents, words) in [
        (
            &b"time,place\n2026-03-01,Hello\n"[..],
            "bad:1: this file is not JSON",
        ),
        (
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
            "bad:1: this is a binary file",
        ),
        (
            b"{\"text\":\"caf\xE9\"}",
            "bad:1: the text is not valid UTF-8",
        ),
        (b"PK\x03\x04 and no more", "bad: the archive is damaged"),
        (deep.as_bytes(), "bad:1: the record is nested too deeply"),
        (long.as_bytes(), "the limit is 1048576"),
    ] {
        let user = User::new();
        user.file("bad", contents);
        user.file("good.jsonl", CLEAN);
        let ran = user.run(&["import", "bad", "good.jsonl"]);
        assert!(
            ran.code != 0 && ran.stderr.contains(words),
            "{}",
            ran.stderr
        );
        assert_eq!(ran.stderr.matches("bad:").count(), 1);
        assert_eq!(user.json(&["stats"])["kinds"]["episode"], 2);
    }
}

#[test]
fn an_import_that_finds_nothing_says_so_and_fails() {
    let ran = User::new().run(&["import", "-"]);
    assert!(
        ran.code != 0
            && ran.stderr.contains("<stdin>: there are no messages")
            && ran.stderr.contains("nothing to import"),
        "{}",
        ran.stderr
    );
}

#[test]
fn an_agents_folder_gives_its_transcripts() {
    let user = User::new();
    let row = json!({
        "type": "user", "uuid": "u1", "parentUuid": null, "sessionId": "s1", "timestamp": "2026-03-01T09:30:00Z",
        "message": {"role": "user", "content": "Deploys happen on Tuesdays."},
    });
    let transcript = ".claude/projects/-shop/0b9f6c1e-52aa-4d0e-9c1b-7e3d2a4f8c55.jsonl";
    user.file(transcript, format!("{row}\n{{\"type\":\"assis"));
    user.file(".claude/settings.json", r#"{"text":"Deploy settings"}"#);
    let ran = user.run(&["import", ".claude/"]);
    assert!(
        ran.stderr.contains(&format!("{transcript}:2: ")),
        "{}",
        ran.stderr
    );
    assert_eq!(user.found("deploy"), ["Deploys happen on Tuesdays."]);
}

#[test]
fn an_export_that_was_cut_between_lines_is_noticed() {
    let user = User::new();
    user.file("chat.jsonl", CLEAN);
    user.text(&["import", "chat.jsonl"]);
    let export = user.text(&["export"]);
    user.file("twice.jsonl", export.repeat(2));
    user.text(&["--space", "whole", "import", "twice.jsonl"]);
    user.file("cut.jsonl", export.split_inclusive('\n').next().unwrap());
    let ran = user.run(&["--space", "cut", "import", "cut.jsonl"]);
    assert!(
        ran.code != 0 && ran.stderr.contains("cut.jsonl:1: the export"),
        "{}",
        ran.stderr
    );
    assert!(ran.stdout.contains("Stored 1 "), "{}", ran.stdout);
}
