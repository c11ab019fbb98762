//! Hooks hear the person, and only the person.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::host::{Chat, folder, json_in, user};
use crate::support::User;

fn said(user: &User, chat: &Chat) -> Vec<String> {
    let listed = json_in(
        user,
        &chat.folder,
        &["--project", "list", "--kind", "episode"],
    );
    let memories = listed["memories"].as_array().unwrap().iter().rev();
    let own = memories.filter(|memory| memory["role"] == "user");
    own.map(|memory| memory["text"].as_str().unwrap().to_owned())
        .collect()
}

fn append(chat: &Chat, id: &str, parent: Option<&str>, role: &str, content: Value) {
    let row = json!({
        "type": role, "uuid": id, "parentUuid": parent, "sessionId": chat.id, "cwd": chat.folder,
        "timestamp": jiff::Timestamp::now().to_string(), "message": {"role": role, "content": content},
    });
    let mut file = std::fs::File::options()
        .append(true)
        .open(&chat.transcript)
        .unwrap();
    writeln!(file, "{row}").unwrap();
}

fn send_raw(user: &User, host: &str, event: &str) {
    let mut hook = user
        .command(&["hook", host])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    write!(hook.stdin.take().unwrap(), "{event}").unwrap();
    assert!(hook.wait().unwrap().success());
}

#[test]
fn a_refusals_reason_is_captured_and_an_import_adds_nothing() {
    let user = user();
    let mut chat = Chat::new(&user, &folder(&user, "loom"));
    chat.ask("<pasted_content id=\"1\">I live in Quito.</pasted_content id=\"1\">\nTidy this.");
    let reason = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nkeep the comments";
    chat.write_row(
        "user",
        json!([{"type": "tool_result", "tool_use_id": "t", "is_error": true, "content": reason}]),
    );
    chat.answer("Tidied.");
    assert_eq!(said(&user, &chat), ["Tidy this.", "keep the comments"]);
    assert_eq!(user.json(&["import", ".claude/projects"])["stored"], 0);
}

#[test]
fn a_turn_that_is_rewound_is_forgotten() {
    let user = user();
    let chat = Chat::new(&user, &folder(&user, "loom"));
    for (id, parent, prompt) in [
        ("a", None, "Set up the loom."),
        ("b", Some("a-reply"), "We use hemp."),
        ("c", Some("a-reply"), "Warp it."),
    ] {
        let mut event = chat.event("UserPromptSubmit", json!({ "prompt": prompt }));
        event["prompt_id"] = id.into();
        send_raw(&user, "claude-code", &event.to_string());
        append(&chat, id, parent, "user", json!(prompt));
        append(
            &chat,
            &format!("{id}-reply"),
            Some(id),
            "assistant",
            json!("Done."),
        );
        chat.send("Stop", json!({"last_assistant_message": "Done."}));
    }
    assert_eq!(said(&user, &chat), ["Set up the loom.", "Warp it."]);
    assert!(
        !json_in(&user, &chat.folder, &["--project", "facts"])
            .to_string()
            .contains("hemp")
    );
}

#[test]
fn half_an_emoji_is_kept_and_a_session_without_a_transcript_is_not() {
    let user = user();
    let chat = Chat::new(&user, &folder(&user, "loom"));
    let mut own = chat.event(
        "UserPromptSubmit",
        json!({"prompt": "Suggest a title. Never use verbs."}),
    );
    (own["transcript_path"], own["session_id"]) = (Value::Null, json!("internal"));
    send_raw(&user, "codex", &own.to_string());
    let cut = chat.event("UserPromptSubmit", json!({"prompt": "It works HALF"}));
    send_raw(
        &user,
        "claude-code",
        &cut.to_string().replace("HALF", r"\ud83c"),
    );
    chat.answer("Good.");
    assert_eq!(said(&user, &chat), ["It works \u{fffd}"]);
}
