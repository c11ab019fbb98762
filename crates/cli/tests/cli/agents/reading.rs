//! Conversations, digests, and the commands that read where the agent reads.

use serde_json::{Value, json};

use super::host::{Chat, folder, json_in, stored, user};
use crate::support::texts;

#[test]
fn a_conversation_is_listed_and_read_whole_or_around_a_hit() {
    let user = user();
    let here = folder(&user, "pottery");
    let mut chat = Chat::new(&user, &here);
    chat.turn("Tidy the glaze table.", "Tidied.");
    chat.turn("Why does the Ulverby kiln crack?", "It cools too fast.");
    chat.turn("Now sweep the yard.", "Swept.");
    Chat::new(&user, &here).turn("Count the bowls.", "Nine.");

    let listed = json_in(&user, &here, &["conversations"]);
    let titles: Vec<&Value> = listed["conversations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["title"])
        .collect();
    assert_eq!(titles, ["Count the bowls.", "Tidy the glaze table."]);

    let whole = json_in(&user, &here, &["conversations", &chat.id]);
    assert_eq!(
        texts(&whole["messages"]),
        stored(&user, &here, "episode")[..6]
    );
    assert_eq!(
        whole["conversation"]["resume"],
        format!("claude --resume {}", chat.id)
    );

    let hit =
        json_in(&user, &here, &["recall", "--kind", "episode", "Ulverby"])["hits"][0]["id"].clone();
    let part = json_in(
        &user,
        &here,
        &["conversations", hit.as_str().unwrap(), "--around", "1"],
    );
    assert_eq!(
        texts(&part["messages"]),
        [
            "Tidied.",
            "Why does the Ulverby kiln crack?",
            "It cools too fast."
        ]
    );
    assert_eq!((&part["before"], &part["after"]), (&json!(1), &json!(2)));
}

#[test]
fn in_a_project_plain_commands_read_it_and_the_personal_space() {
    let user = user();
    let here = folder(&user, "pottery");
    let mut said = Vec::new();
    for number in 0..3 {
        said.extend([
            format!("Shelf {number} holds jugs."),
            format!("Bin {number} holds clay."),
        ]);
        json_in(&user, &here, &["remember", &said[2 * number]]);
        json_in(
            &user,
            &here,
            &["remember", "--project", &said[2 * number + 1]],
        );
    }
    said.reverse();
    assert_eq!(texts(&json_in(&user, &here, &["facts"])["facts"]), said);

    let mut page = json_in(&user, &here, &["list", "-n", "4"]);
    let mut listed = texts(&page["memories"]);
    page = json_in(
        &user,
        &here,
        &[
            "list",
            "-n",
            "4",
            "--cursor",
            page["next"].as_str().unwrap(),
        ],
    );
    listed.extend(texts(&page["memories"]));
    assert_eq!((listed, &page["next"]), (said, &Value::Null));

    let clay = json_in(&user, &here, &["recall", "clay"])["hits"][0].clone();
    assert_eq!(
        json_in(&user, &here, &["show", clay["id"].as_str().unwrap()])["text"],
        clay["text"]
    );
    assert_eq!(
        json_in(&user, &here, &["--space", "default", "recall", "clay"])["hits"],
        json!([])
    );
    assert!(user.found("clay").is_empty());
}

#[test]
fn a_codex_digest_has_the_branch_commits_fix_and_open_steps() {
    let user = user();
    let here = folder(&user, "pottery");
    let event = |payload: Value| ("event_msg", payload);
    let ran = |command: &str, output: &str, code: i32| {
        event(
            json!({ "type": "exec_command_end", "command": ["/bin/sh", "-lc", command], "aggregated_output": output, "exit_code": code }),
        )
    };
    let plan = json!({ "plan": [{ "step": "Change the timer", "status": "completed" }, { "step": "Update the manual", "status": "pending" }] });
    let rows = [
        (
            "session_meta",
            json!({ "id": "s1", "cwd": here, "git": { "branch": "main" } }),
        ),
        event(
            json!({ "type": "user_message", "message": "Make the kiln timer count in minutes." }),
        ),
        event(json!({ "type": "thread_name_updated", "thread_name": "Kiln timer in minutes" })),
        (
            "response_item",
            json!({ "type": "function_call", "name": "update_plan", "arguments": plan.to_string() }),
        ),
        ran("cargo test --lib", "error[E0308]: mismatched types\n", 101),
        event(
            json!({ "type": "patch_apply_end", "success": true, "changes": { here.join("src/timer.rs").to_str().unwrap(): {} } }),
        ),
        ran("cargo test --lib", "ok", 0),
        ran(
            "git commit -am Minutes",
            "[minutes 77be41c] Minutes\n 1 file changed",
            0,
        ),
        ran(
            "git commit --amend --no-edit",
            "[minutes 3fa9c01] Minutes",
            0,
        ),
        event(json!({ "type": "agent_message", "message": "It counts in **minutes** now." })),
    ];
    let line = |(second, (kind, payload)): (usize, &(&str, Value))| {
        json!({ "timestamp": format!("2026-03-01T09:00:{second:02}Z"), "type": kind, "payload": payload }).to_string() + "\n"
    };
    let transcript: String = rows.iter().enumerate().map(line).collect();
    let digest = "Digest of earlier work.\nTitle: Kiln timer in minutes\nAsked: Make the kiln timer count in minutes.\n\
        Branch: minutes\nCommits: 3fa9c01 Minutes\nFiles changed: src/timer.rs\nCommands: cargo test --lib\n\
        Error fixed: error[E0308]: mismatched types (cargo test passed after changes to src/timer.rs)\n\
        Outcome: It counts in minutes now.\nStill open: Update the manual";
    for (name, bytes, command) in [
        (
            "rollout-s1.jsonl",
            transcript.clone().into_bytes(),
            "setup codex --import",
        ),
        (
            "rollout-s1.jsonl",
            transcript.clone().into_bytes(),
            "import .codex/sessions/2026/03/01/rollout-s1.jsonl",
        ),
        (
            "rollout-s1.jsonl.zst",
            zstd_frame(&transcript),
            "import --no-wait .codex",
        ),
    ] {
        let user = super::host::user();
        user.file(&format!(".codex/sessions/2026/03/01/{name}"), bytes);
        for _ in 0..2 {
            user.json(&command.split(' ').collect::<Vec<_>>());
            assert_eq!(stored(&user, &here, "note"), [digest], "{command}");
        }
    }
}

#[test]
fn a_digest_keeps_findings_in_a_table_an_answer_in_code_and_an_unanswered_request() {
    let user = user();
    let here = folder(&user, "pottery");
    let chat = Chat::new(&user, &here);
    let digest = || {
        user.json(&["import", ".claude/projects"]);
        stored(&user, &here, "note").concat()
    };
    chat.write_row("user", json!("Review the kiln branch."));
    let review = "Findings\n\n| Issue | Where | Why |\n|---|---|---|\n| **Timer overflows** | timer.rs | It is 8 bits |";
    chat.write_row("assistant", json!(review));
    assert!(digest().ends_with("Outcome: Findings Timer overflows: timer.rs: It is 8 bits;"));

    chat.write_row("user", json!("Draft a commit message."));
    chat.write_row("assistant", json!("```\nWiden the timer\n```"));
    chat.write_row("user", json!("Now check the fan too."));
    let ending = "Outcome: Widen the timer\nStill open: the last request has no answer";
    assert!(digest().ends_with(ending), "{}", digest());
}

/// A frame of one block that is not compressed.
fn zstd_frame(text: &str) -> Vec<u8> {
    let length = text.len() as u32;
    let block_header = (length << 3 | 1).to_le_bytes();
    [
        b"\x28\xb5\x2f\xfd\xa0",
        &length.to_le_bytes()[..],
        &block_header[..3],
        text.as_bytes(),
    ]
    .concat()
}

#[test]
fn an_imported_conversation_opens_the_next_without_its_private_words() {
    let user = user();
    let here = folder(&user, "pottery");
    let chat = Chat::new(&user, &here);
    chat.write_row(
        "user",
        json!("Rename the glaze module. <private>Vexmoor pays for it.</private>"),
    );
    for file in ["src/glaze.rs", "docs/vexmoor.md"] {
        chat.use_tool("Write", json!({ "file_path": here.join(file) }), false);
    }
    chat.write_row("assistant", json!("It is renamed."));
    user.json(&["import", ".claude/projects"]);
    let opening = Chat::new(&user, &here).start("startup");
    assert!(opening.contains("Files changed: src/glaze.rs"), "{opening}");
    assert!(!opening.to_lowercase().contains("vexmoor"), "{opening}");

    chat.write_row("user", json!("Now add a test for the firing curve."));
    chat.write_row("assistant", json!("The test passes."));
    user.json(&["import", ".claude/projects"]);
    let digests = stored(&user, &here, "note");
    assert!(
        digests.len() == 1 && digests[0].contains("Outcome: The test passes."),
        "{digests:?}"
    );
}

#[test]
fn setup_imports_the_hosts_own_memory_and_claude_mems_notes() {
    let user = user();
    let (here, closed) = (folder(&user, "pottery"), folder(&user, "merger"));
    user.json(&["exclude", closed.to_str().unwrap()]);
    Chat::new(&user, &here).write_row("user", json!("Count the bowls."));
    let dashed = here
        .to_str()
        .unwrap()
        .replace(|char: char| !char.is_ascii_alphanumeric(), "-");
    user.file(
        &format!(".claude/projects/{dashed}/memory/kiln.md"),
        "The Ulverby kiln leaks.",
    );
    let tables = "CREATE TABLE session_summaries(id, project, learned, created_at_epoch);
        CREATE TABLE observations(id, project, title, facts, created_at_epoch);
        INSERT INTO observations VALUES (1, 'pottery', 'Glaze order', '[\"Tenmoku goes last\"]', 1772357400000),
            (2, 'merger', 'Zelinda', NULL, 1772357400000), (3, 'unknown', 'Marzipan', NULL, 1772357400000)";
    let database = rusqlite::Connection::open(user.file(".claude-mem/claude-mem.db", "")).unwrap();
    database.execute_batch(tables).unwrap();

    let imported = user.json(&["setup", "claude-code", "--import"])["imported"].clone();
    assert_eq!(imported["stored"], 4);
    assert!(
        imported["spaces"]
            .to_string()
            .contains("claude-mem:unknown")
    );
    assert_eq!(
        stored(&user, &here, "episode")[0],
        "Glaze order\nTenmoku goes last"
    );
    assert!(stored(&user, &here, "note").join(" ").contains("Ulverby"));
    assert_eq!(
        user.json(&["setup", "claude-code", "--import"])["imported"]["stored"],
        0
    );
}
