//! Whose words are taken from the transcripts of Claude Code and Codex.

use heirloom::transcript::{Destination, Source};
use heirloom::{ImportOptions, Imported, Space};
use heirloom_testkit::{TestStore, exported};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use super::with_field;

const REFUSAL: &str = "The user doesn't want to proceed with this tool use. The tool use was rejected. \
    To tell you how to proceed, the user said:\n";

fn row(id: &str, parent: Option<&str>, role: &str, content: Value) -> Value {
    json!({
        "type": role, "uuid": id, "parentUuid": parent, "sessionId": "s", "cwd": "/work/loom",
        "timestamp": "2026-03-01T02:30:00Z", "message": {"role": role, "content": content},
    })
}

fn queue(operation: &str, second: u8, content: Option<&str>) -> Value {
    json!({
        "type": "queue-operation", "operation": operation, "sessionId": "s",
        "timestamp": format!("2026-03-01T02:30:{second:02}Z"), "content": content,
    })
}

fn event(time: &str, payload: Value) -> Value {
    json!({"timestamp": time, "type": "event_msg", "payload": payload})
}

fn opening(time: &str, payload: Value) -> Value {
    json!({"timestamp": time, "type": "session_meta", "payload": payload})
}

fn prompt(time: &str, text: &str) -> Value {
    event(time, json!({"type": "user_message", "message": text}))
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn episodes(space: &Space) -> Vec<Value> {
    let export = exported(space);
    let lines = export
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["kind"] == "episode").collect()
}

/// The report, and each stored message as `role: text`. A second import must add nothing.
fn import(bytes: impl AsRef<[u8]>) -> (Imported, Vec<String>) {
    let store = TestStore::new();
    let space = store.space("a");
    let report = space.import(bytes.as_ref()).unwrap();
    assert_eq!(space.import(bytes.as_ref()).unwrap().stored, 0);
    let describe = |line: &Value| {
        format!(
            "{}: {}",
            line["role"].as_str().unwrap(),
            line["text"].as_str().unwrap()
        )
    };
    (report, episodes(&space).iter().map(describe).collect())
}

#[test]
fn answers_and_refusals_are_the_users_but_a_tools_output_is_not() {
    let asked = json!({"questions": [{"question": "Which yarn?"}], "answers": {"Which yarn?": "Linen (Recommended)"}});
    let call = |id: &str, name: &str| {
        row(
            id,
            None,
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": name}]),
        )
    };
    let result = |call: &str, is_error: bool, text: String| {
        let block = json!({"type": "tool_result", "tool_use_id": call, "is_error": is_error, "content": text});
        row(
            &format!("{call}-result"),
            Some(call),
            "user",
            json!([block]),
        )
    };
    let clarify = "The user wants to clarify these questions.\n- \"Which loom?\"\n  Answer: The big one\n- \"When?\"\n  (No answer provided)";
    let (_, said) = import(lines(&[
        call("a", "AskUserQuestion"),
        with_field(
            result("a", false, String::new()),
            "toolUseResult",
            asked.clone(),
        ),
        call("b", "Bash"),
        result("b", true, format!("{REFUSAL}never force-push here")),
        call("c", "Bash"),
        with_field(
            result("c", false, format!("{REFUSAL}printed by cat")),
            "toolUseResult",
            asked,
        ),
        call("d", "AskUserQuestion"),
        result("d", true, format!("{REFUSAL}{clarify}")),
    ]));
    let expected = [
        "assistant: Which yarn?",
        "user: Linen",
        "user: never force-push here",
        "assistant: Which loom?",
        "user: The big one",
    ];
    assert_eq!(said, expected);
}

#[test]
fn what_was_typed_mid_turn_is_kept_once_if_it_was_sent() {
    let attached = |id: &str, text: &str, origin: &str| {
        let attachment =
            json!({"type": "queued_command", "prompt": text, "origin": {"kind": origin}});
        with_field(
            row(id, None, "attachment", Value::Null),
            "attachment",
            attachment,
        )
    };
    let (_, said) = import(lines(&[
        queue("enqueue", 1, Some("older hosts")),
        queue("remove", 2, None),
        queue("enqueue", 3, Some("taken back")),
        queue("popAll", 4, Some("taken back")),
        queue("enqueue", 5, Some("newer hosts")),
        queue("remove", 6, Some("newer hosts")),
        attached("a", "newer hosts", "human"),
        queue("enqueue", 7, Some("from another agent")),
        queue("remove", 8, None),
        attached("b", "from another agent", "peer"),
        queue("enqueue", 9, Some("next turn")),
        queue("dequeue", 10, None),
        row("c", None, "user", json!("next turn")),
    ]));
    assert_eq!(
        said,
        ["user: older hosts", "user: newer hosts", "user: next turn"]
    );
}

#[test]
fn a_plan_is_the_assistants() {
    let plan = "Implement the following plan:\n\nAlways warp twice.\n\nIf you need specific details from before exiting plan mode, read on";
    let (_, said) = import(lines(&[row("a", None, "user", json!(plan))]));
    assert_eq!(said, ["assistant: Always warp twice."]);
}

#[test]
fn rewound_turns_are_left_out_and_other_branches_are_not() {
    let (_, said) = import(lines(&[
        row("1", None, "user", json!("first")),
        row("2", Some("1"), "assistant", json!("one")),
        row("3", Some("2"), "system", Value::Null),
        row("4", Some("3"), "user", json!("rewound")),
        row("5", Some("4"), "assistant", json!("rewound too")),
        row("6", Some("5"), "user", json!("and what followed")),
        row("7", Some("2"), "user", json!("second")),
        row("8", Some("7"), "assistant", json!("two")),
        row("9", Some("7"), "assistant", json!("in parallel")),
        row(
            "10",
            Some("9"),
            "user",
            json!("<command-name>/exit</command-name>"),
        ),
        row("11", Some("9"), "user", json!("third")),
        with_field(
            row("12", None, "system", Value::Null),
            "subtype",
            json!("compact_boundary"),
        ),
        row("13", Some("12"), "user", json!("fourth")),
    ]));
    let expected = [
        "user: first",
        "assistant: one",
        "user: second",
        "assistant: two",
        "assistant: in parallel",
        "user: third",
        "user: fourth",
    ];
    assert_eq!(said, expected);
}

#[test]
fn codex_forks_and_rollbacks_repeat_nothing() {
    const FORKED: &str = "2026-03-09T09:00:00Z";
    let item = |payload: Value| json!({"timestamp": "2026-03-09T09:04:00Z", "type": "response_item", "payload": payload});
    let questions = json!({"questions": [{"id": "q", "question": "Which dye?"}]});
    let answers =
        json!({"answers": {"q": {"answers": ["None of the above", "user_note: madder"]}}});
    let (_, said) = import(lines(&[
        opening(FORKED, json!({"id": "fork", "forked_from_id": "parent"})),
        opening(
            FORKED,
            json!({"id": "parent", "forked_from_id": "grandparent"}),
        ),
        opening(FORKED, json!({"id": "grandparent"})),
        prompt(FORKED, "copied"),
        prompt("2026-03-09T09:01:00Z", "kept"),
        prompt("2026-03-09T09:02:00Z", "rolled back"),
        event(
            "2026-03-09T09:02:01Z",
            json!({"type": "agent_message", "message": "with its answer"}),
        ),
        event(
            "2026-03-09T09:03:00Z",
            json!({"type": "thread_rolled_back", "num_turns": 1}),
        ),
        item(
            json!({"type": "function_call", "name": "request_user_input", "call_id": "c", "arguments": questions.to_string()}),
        ),
        item(
            json!({"type": "function_call_output", "call_id": "c", "output": answers.to_string()}),
        ),
    ]));
    assert_eq!(
        said,
        ["user: kept", "assistant: Which dye?", "user: madder"]
    );
}

#[test]
fn rows_of_an_unknown_kind_that_seem_to_hold_speech_are_reported() {
    let unknown = json!({"type": "voice_message", "sessionId": "s", "text": "said aloud"});
    let (report, said) = import(lines(&[
        row("1", None, "user", json!("typed")),
        unknown.clone(),
        unknown,
        json!({"type": "last-prompt", "sessionId": "s", "prompt": "typed"}),
    ]));
    assert_eq!((said, report.skipped), (vec!["user: typed".to_owned()], 2));
    assert_eq!(report.warnings.len(), 1);
    assert!(report.warnings[0].cause.contains("\"voice_message\""));
}

#[test]
fn a_compressed_transcript_is_read_through_all_its_frames() {
    let frame = |rows: &[Value]| compress_to_vec(lines(rows).as_bytes(), CompressionLevel::Fastest);
    let time = "2026-03-09T09:00:00Z";
    let mut file = frame(&[opening(time, json!({"id": "s"})), prompt(time, "one")]);
    file.extend(frame(&[prompt(time, "two")]));
    assert_eq!(import(&file).1, ["user: one", "user: two"]);
    let (report, said) = import(&file[..file.len() - 9]);
    assert_eq!(said, ["user: one"]);
    assert!(report.errors[0].cause.contains("cut off"), "{report:?}");
}

#[test]
fn times_get_the_offset_that_the_users_zone_had_then() {
    let mut options = ImportOptions::default();
    options.zone = Some(jiff::tz::TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap());
    let summer = with_field(
        row("2", Some("1"), "user", json!("later")),
        "timestamp",
        json!("2025-07-01T02:30:00Z"),
    );
    let transcript = lines(&[row("1", None, "user", json!("earlier")), summer]);
    let store = TestStore::new();
    let space = store.space("a");
    let source = Source::Stream(&mut transcript.as_bytes());
    space
        .import_sorted(source, &options, &mut |_| Destination::Here, |_| {})
        .unwrap();
    let times: Vec<Value> = episodes(&space)
        .iter()
        .map(|line| line["time"].clone())
        .collect();
    assert_eq!(
        times,
        ["2026-02-28T21:30:00-05:00", "2025-06-30T22:30:00-04:00"]
    );
}

#[test]
fn a_claude_code_fork_adds_only_its_own_turns() {
    let origin = [
        row("1", None, "user", json!("shared")),
        row("2", Some("1"), "assistant", json!("shared too")),
    ];
    let mut fork = origin.to_vec();
    fork.push(row("3", Some("2"), "user", json!("the fork's own")));
    let fork: Vec<Value> = fork
        .into_iter()
        .map(|row| with_field(row, "sessionId", json!("fork")))
        .collect();
    let store = TestStore::new();
    let space = store.space("a");
    let stored = [&origin[..], &fork, &origin, &fork]
        .map(|rows| space.import(lines(rows).as_bytes()).unwrap().stored);
    assert_eq!(stored, [2, 1, 0, 0]);
    assert_eq!(episodes(&space)[2]["thread"], "fork");
}
