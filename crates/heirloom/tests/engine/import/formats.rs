//! Chat exports and agent transcripts, in files, folders and archives.

use std::fs;
use std::io::{Cursor, Write};

use heirloom::{Imported, Space};
use heirloom_testkit::TestStore;
use serde_json::{Value, json};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::with_field;

const SESSION: &str = "0b9f6c1e-52aa-4d0e-9c1b-7e3d2a4f8c55";

/// Imports `target` from a new folder that holds these files.
fn import(space: &Space, files: &[(&str, Vec<u8>)], target: &str) -> Imported {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    space
        .import_path(folder.path().join(target), |_| {})
        .unwrap()
}

fn stored(space: &Space) -> Vec<Value> {
    let mut export = Vec::new();
    space.export(&Default::default(), &mut export).unwrap();
    serde_json::Deserializer::from_slice(&export)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

/// Each stored message as `time role: text`.
fn speech(space: &Space) -> Vec<String> {
    let describe = |line: &Value| {
        let [time, role, text] = ["time", "role", "text"].map(|key| line[key].as_str().unwrap());
        format!("{time} {role}: {text}")
    };
    stored(space).iter().map(describe).collect()
}

fn origin(space: &Space) -> Value {
    let first = &stored(space)[0];
    json!([
        first["thread"],
        first["agent"],
        first["source"],
        first["metadata"]["cwd"]
    ])
}

fn lines(rows: &[Value]) -> Vec<u8> {
    rows.iter()
        .flat_map(|row| format!("{row}\n").into_bytes())
        .collect()
}

fn zipped(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive
            .start_file(
                *name,
                SimpleFileOptions::default().compression_level(Some(2)),
            )
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn chatgpt_node(parent: &str, role: &str, parts: Value, time: Option<f64>) -> Value {
    let content = json!({"content_type": "text", "parts": parts});
    json!({"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content}})
}

fn chatgpt_export(id: &str, text: &str) -> Vec<u8> {
    let mapping = json!({"a": chatgpt_node("root", "user", json!([text]), None)});
    json!([{"id": id, "create_time": 1772357400, "current_node": "a", "mapping": mapping}])
        .to_string()
        .into_bytes()
}

fn claude_code_row(id: &str, role: &str, content: Value) -> Value {
    json!({
        "type": role, "uuid": id, "parentUuid": null, "sessionId": SESSION, "cwd": "/home/ines/kiln",
        "timestamp": "2026-03-01T09:30:00.000Z", "message": {"role": role, "content": content},
    })
}

#[test]
fn chatgpt_gives_the_branch_that_was_shown() {
    let answer = "Try \u{e200}entity\u{e202}[\"place\",\"Gerês\"]\u{e201}.\u{e200}cite\u{e202}turn0search1\u{e201}【4†source】citeturn0news2";
    let question = json!([{"content_type": "image_asset_pointer"}, {"content_type": "audio_transcription", "text": "Where to hike?"}]);
    let mut mapping = json!({
        "root": {"parent": null, "message": null},
        "s": chatgpt_node("root", "system", json!(["Be brief."]), None),
        "old": chatgpt_node("s", "user", json!(["Where to bike?"]), Some(1772357999.0)),
        "q": chatgpt_node("s", "user", question, Some(1772357400.5)),
        "call": chatgpt_node("q", "assistant", json!(["search(trails)"]), None),
        "a": chatgpt_node("call", "assistant", json!([answer]), None),
    });
    mapping["call"]["message"]["recipient"] = "web".into();
    let ring = json!({"x": chatgpt_node("y", "tool", json!(["1"]), None), "y": chatgpt_node("x", "tool", json!(["2"]), None)});
    let export = json!([
        {"id": "c1", "title": "Hills", "current_node": "a", "mapping": mapping},
        {"id": "c2", "title": "Empty", "create_time": 1772357400},
        {"id": "c3", "current_node": "a", "mapping": mapping, "is_do_not_remember": true},
        {"id": "c4", "current_node": "x", "mapping": ring},
    ]);
    let store = TestStore::new();
    let space = store.space("a");
    let report = space.import(export.to_string().as_bytes()).unwrap();
    assert_eq!((report.broken, report.warnings.len()), (0, 1));
    assert_eq!(
        speech(&space),
        [
            "2026-03-01T09:30:00.5Z user: Where to hike?",
            "2026-03-01T09:30:00.5Z assistant: Try Gerês."
        ]
    );
    assert_eq!(
        origin(&space),
        json!(["c1", "chatgpt", "chatgpt-export", null])
    );
}

#[test]
fn claude_gives_the_latest_branch_without_reasoning() {
    let message = |id: &str, parent: &str, sender: &str, minute: u8, text: &str| {
        json!({
            "uuid": id, "parent_message_uuid": parent, "sender": sender, "created_at": format!("2026-03-01T09:0{minute}:00Z"),
            "text": "Musing", "content": [{"type": "thinking", "thinking": "Musing"}, {"type": "text", "text": text}],
        })
    };
    let export = json!([
        {"uuid": "c1", "name": "Glaze", "chat_messages": [
            message("q", "00000000-0000-4000-8000-000000000000", "human", 0, "Which cone?"),
            message("a1", "q", "assistant", 1, "Cone 4."),
            message("a2", "q", "assistant", 2, "Cone 6."),
        ]},
        {"uuid": "c2", "chat_messages": []},
        {"uuid": "c3", "created_at": "2024-01-05T08:00:00Z", "chat_messages": [{"uuid": "o", "sender": "human", "text": "Hello"}]},
    ]);
    let store = TestStore::new();
    let space = store.space("a");
    space.import(export.to_string().as_bytes()).unwrap();
    let expected = [
        "2026-03-01T09:00:00Z user: Which cone?",
        "2026-03-01T09:02:00Z assistant: Cone 6.",
        "2024-01-05T08:00:00Z user: Hello",
    ];
    assert_eq!(speech(&space), expected);
    assert_eq!(
        origin(&space),
        json!(["c1", "claude", "claude-export", null])
    );
}

#[test]
fn claude_code_gives_only_speech_and_nothing_that_a_hook_had() {
    let transcript = lines(&[
        json!({"type": "queue-operation", "sessionId": SESSION, "content": "queued"}),
        claude_code_row(
            "1",
            "user",
            json!(
                "<system-reminder>Host text</system-reminder>Use tabs.<private>My salary</private>"
            ),
        ),
        json!({"type": "api-request-blob", "message": {"content": "request"}}),
        claude_code_row(
            "2",
            "assistant",
            json!([{"type": "tool_use", "name": "Read"}]),
        ),
        claude_code_row(
            "3",
            "user",
            json!([{"type": "tool_result", "content": "x".repeat(9 << 20)}]),
        ),
        claude_code_row("4", "user", json!("<command-name>/clear</command-name>")),
        with_field(
            claude_code_row("5", "user", json!("A summary")),
            "isCompactSummary",
            json!(true),
        ),
        with_field(
            claude_code_row("6", "user", json!("Search the tree")),
            "isSidechain",
            json!(true),
        ),
        claude_code_row(
            "7",
            "assistant",
            json!([{"type": "text", "text": "Tabs it is."}]),
        ),
    ]);
    let store = TestStore::new();
    let space = store.space("a");
    assert_eq!(space.import(&transcript[..]).unwrap().errors, []);
    assert_eq!(
        speech(&space),
        [
            "2026-03-01T09:30:00Z user: Use tabs.",
            "2026-03-01T09:30:00Z assistant: Tabs it is."
        ]
    );
    assert_eq!(
        origin(&space),
        json!([
            SESSION,
            "claude-code",
            "claude-code-transcript",
            "/home/ines/kiln"
        ])
    );

    let captured =
        json!({"id": "prompt-2", "thread": SESSION, "source": "hook", "text": "And short lines."});
    assert_eq!(space.import(&lines(&[captured])[..]).unwrap().stored, 1);
    let rows = [
        claude_code_row("7", "assistant", json!("Tabs it is.")),
        claude_code_row("8", "user", json!("And short lines.")),
    ];
    let again = space.import(&lines(&rows)[..]).unwrap();
    assert_eq!((again.stored, again.duplicates), (0, 2));
}

#[test]
fn codex_gives_each_message_once() {
    let row = |kind: &str, payload: Value| json!({"timestamp": "2026-03-01T09:30:00Z", "type": kind, "payload": payload});
    let item = |kind: &str, text: &str| {
        row(
            "event_msg",
            json!({"type": "item_completed", "item": {"type": kind, "content": [{"type": "Text", "text": text}]}}),
        )
    };
    let transcript = lines(&[
        row(
            "session_meta",
            json!({"id": "s1", "cwd": "/srv/shop", "source": "cli"}),
        ),
        row(
            "response_item",
            json!({"type": "message", "role": "user", "content": [{"type": "input_text", "text": "<env/>"}]}),
        ),
        item("UserMessage", "Prices are in cents."),
        row(
            "event_msg",
            json!({"type": "user_message", "message": "Prices are in cents."}),
        ),
        item("Reasoning", "Musing"),
        row(
            "event_msg",
            json!({"type": "agent_message", "message": "Noted."}),
        ),
        row(
            "session_meta",
            json!({"id": "s2", "source": {"subagent": "review"}}),
        ),
        item("UserMessage", "Review the change."),
    ]);
    let store = TestStore::new();
    let space = store.space("a");
    space.import(&transcript[..]).unwrap();
    assert_eq!(space.import(&transcript[..]).unwrap().duplicates, 2);
    assert_eq!(
        speech(&space),
        [
            "2026-03-01T09:30:00Z user: Prices are in cents.",
            "2026-03-01T09:30:00Z assistant: Noted."
        ]
    );
    assert_eq!(
        origin(&space),
        json!(["s1", "codex", "codex-transcript", "/srv/shop"])
    );
}

#[test]
fn openclaw_reads_the_same_from_its_database_and_from_lines() {
    let row = |id: u8, role: &str, text: &str| {
        let message = json!({"role": role, "content": [{"type": "text", "text": text}]});
        json!({"type": "message", "id": id.to_string(), "parentId": null, "timestamp": "2026-03-01T09:30:00Z", "message": message})
    };
    let rows = [
        json!({"type": "session", "version": 4, "id": "s1", "cwd": "/home/ines"}),
        row(
            1,
            "user",
            "Conversation info (untrusted metadata):\n```json\n{}\n```\n\n[Sun 2026-03-01 09:30 UTC] I keep bees.",
        ),
        row(2, "toolResult", "3 files"),
        row(7, "assistant", "Let me look."),
        row(3, "assistant", "[[reply_to_current]] How many hives?"),
        json!({"type": "compaction", "summary": "Bees"}),
        row(4, "user", "/status"),
        row(5, "user", "Read HEARTBEAT.md and act on it."),
        row(6, "assistant", "Nothing is due."),
        row(8, "user", "This turn fails."),
        json!({"type": "message", "id": "9", "parentId": null, "message": {"role": "assistant", "stopReason": "error"}}),
    ];
    let folder = TempDir::new().unwrap();
    let database = rusqlite::Connection::open(folder.path().join("openclaw-agent.sqlite")).unwrap();
    database
        .execute_batch(
            "PRAGMA journal_mode=WAL; CREATE TABLE transcript_events(session_id, seq, event_json, event_zstd)",
        )
        .unwrap();
    for (seq, row) in (0..).zip(&rows) {
        let json = row.to_string();
        let frame = ruzstd::encoding::compress_to_vec(
            json.as_bytes(),
            ruzstd::encoding::CompressionLevel::Fastest,
        );
        let (json, frame) = if seq == 1 {
            (None, Some(frame))
        } else {
            (Some(json), None)
        };
        database
            .execute(
                "INSERT INTO transcript_events VALUES ('s1', ?, ?, ?)",
                (seq, json, frame),
            )
            .unwrap();
    }
    let store = TestStore::new();
    let space = store.space("a");
    assert_eq!(space.import_path(folder.path(), |_| {}).unwrap().errors, []);
    assert_eq!(
        speech(&space),
        [
            "2026-03-01T09:30:00Z user: I keep bees.",
            "2026-03-01T09:30:00Z assistant: How many hives?"
        ]
    );
    assert_eq!(
        origin(&space),
        json!(["s1", "openclaw", "openclaw-transcript", "/home/ines"])
    );
    let again = space.import(&lines(&rows)[..]).unwrap();
    assert_eq!((again.stored, again.duplicates, again.broken), (0, 2, 0));
}

#[test]
fn an_export_reads_the_same_zipped_or_unpacked() {
    let uploads = zipped(&[("upload.json", lines(&[json!({"text": "An uploaded file"})]))]);
    let files = [
        (
            "conversations-001.zip",
            zipped(&[("conversations-001.json", chatgpt_export("c2", "Second"))]),
        ),
        ("conversations-000.json", chatgpt_export("c1", "First")),
        (
            "message_feedback.json",
            lines(&[json!({"content": "thumbs up"})]),
        ),
        ("__MACOSX/._conversations-000.json", vec![0, 5, 22, 7]),
        ("files.zip", uploads),
    ];
    let store = TestStore::new();
    let space = store.space("a");
    let report = import(&space, &[("export.zip", zipped(&files))], "export.zip");
    assert_eq!((report.broken, report.warnings.len()), (0, 1));
    assert_eq!(
        speech(&space),
        [
            "2026-03-01T09:30:00Z user: First",
            "2026-03-01T09:30:00Z user: Second"
        ]
    );
    let again = import(&space, &files, "");
    assert_eq!((again.stored, again.duplicates, again.broken), (0, 2, 0));
}

#[test]
fn a_folder_of_messages_is_read_but_a_hosts_other_files_are_not() {
    let message = |text: &str| lines(&[json!({"text": text})]);
    let store = TestStore::new();
    let space = store.space("a");
    let report = import(
        &space,
        &[
            ("a.json", message("One")),
            ("2026/b.jsonl", b"\n{\"text\":".to_vec()),
        ],
        "",
    );
    assert_eq!(
        (
            report.stored,
            report.errors[0].file.as_deref(),
            report.errors[0].line
        ),
        (1, Some("2026/b.jsonl"), 2)
    );
    let report = import(
        &space,
        &[
            ("auth.json", message("Two")),
            ("history.jsonl", message("Three")),
        ],
        "",
    );
    assert!(
        report.stored == 0 && report.errors[0].cause.contains("no chat export"),
        "{report:?}"
    );
}

#[test]
fn a_conversation_may_be_larger_than_a_record() {
    let mapping = json!({
        "page": chatgpt_node("root", "tool", json!(["x".repeat(9 << 20)]), None),
        "a": chatgpt_node("page", "assistant", json!(["A long page."]), None),
    });
    let store = TestStore::new();
    let space = store.space("a");
    let report = space
        .import(
            json!([{"id": "c1", "mapping": mapping}])
                .to_string()
                .as_bytes(),
        )
        .unwrap();
    assert_eq!((report.stored, report.broken), (1, 0));
}

#[test]
fn unsound_archives_are_refused() {
    let sound = zipped(&[("conversations.json", chatgpt_export("c1", "First"))]);
    let claiming = |mut archive: Vec<u8>, size: u32| {
        let index = archive
            .windows(4)
            .rposition(|bytes| bytes == b"PK\x01\x02")
            .unwrap();
        archive[index + 24..index + 28].copy_from_slice(&size.to_le_bytes());
        archive
    };
    let blank = zipped(&[("conversations.json", vec![b' '; 100_000])]);
    let store = TestStore::new();
    let space = store.space("a");
    for (archive, cause) in [
        (claiming(blank.clone(), 4_000_000_000), "100 times its size"),
        (claiming(blank, 10), "larger than"),
        (
            (0..3).fold(sound.clone(), |inner, _| zipped(&[("inner.zip", inner)])),
            "nested more than 3 deep",
        ),
        (sound[..sound.len() / 2].to_vec(), "damaged or incomplete"),
        (zipped(&[("photo.png", vec![1])]), "no chat export"),
    ] {
        let report = import(&space, &[("export.zip", archive)], "export.zip");
        assert!(
            report.stored == 0 && report.broken == 1 && report.errors[0].cause.contains(cause),
            "{report:?}"
        );
    }
    assert!(
        space.import(&sound[..]).unwrap().errors[0]
            .cause
            .contains("by its path")
    );
}
