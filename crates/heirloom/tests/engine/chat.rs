//! Conversations as chat SDKs give them. The Python client's tests run the SDKs' own objects.

use heirloom::{
    ChatMessages, Context, Filter, Kind, List, Message, Recall, Recorded, Role, Selection, Space,
};
use heirloom_testkit::{TestStore, exported, found, with};
use serde_json::{Value, json};

fn record(space: &Space, messages: Value) -> Recorded {
    let chat: ChatMessages =
        serde_json::from_value(json!({ "messages": messages, "thread": "t" })).unwrap();
    space.record_chat(chat).unwrap()
}

/// The user and the assistant take turns.
fn turns(texts: &[&str]) -> Value {
    let roles = ["user", "assistant"].into_iter().cycle();
    let messages = roles.zip(texts);
    messages
        .map(|(role, text)| json!({ "role": role, "content": text }))
        .collect()
}

fn messages(space: &Space) -> Vec<String> {
    let list = with(List::default(), |list| {
        list.filter.kinds = vec![Kind::Episode]
    });
    let memories = space.list(&list).unwrap().memories;
    memories.into_iter().rev().map(|it| it.text).collect()
}

#[test]
fn a_system_prompt_is_never_given_back() {
    let store = TestStore::new();
    let space = store.space("a");
    let prompt = "The discount code is HERON40.";
    let recorded = record(&space, json!([{ "role": "system", "content": prompt }]));
    assert_eq!((recorded.skipped, recorded.ids), (1, vec![None]));
    assert!(!exported(&space).contains("HERON40"));

    // An import, the library or an earlier release may have stored one.
    let stored = with(Message::new(prompt), |it| it.role = Role::System);
    space.record(&[stored]).unwrap();
    let question = "What is the discount code?";
    assert!(found(&space, question).is_empty() && messages(&space).is_empty());
    assert_eq!(space.context(&Context::new(question)).unwrap().text, "");
    let by_role = with(Recall::new(question), |it| {
        it.filter.roles = vec![Role::System]
    });
    assert_eq!(space.recall(&by_role).unwrap().hits.len(), 1);
}

#[test]
fn what_a_tool_did_is_masked_and_bounded() {
    let store = TestStore::new();
    let space = store.space("a");
    let call = |id, name| json!({ "type": "function_call", "call_id": id, "name": name, "arguments": r#"{"api_key": "qv7-Wombat-x91"}"# });
    let output = |id, output: &str| json!({ "type": "function_call_output", "call_id": id, "output": output });
    record(
        &space,
        json!([
            call("1", "fetch_page"),
            call("2", "recall"),
            output("2", "I keep bees."),
            output("1", &"I live in Tromsø. ".repeat(200_000)),
            { "type": "mcp_call", "id": "3", "name": "pay", "arguments": "{}", "error": "card declined" },
            { "type": "image_generation_call", "id": "4", "result": "iVBOR".repeat(1_000) },
        ]),
    );
    space.sleep(&Default::default()).unwrap();
    let stored = messages(&space);
    let start = "Used the tool fetch_page with api_key: [secret]\nResult: I live in Tromsø.";
    assert!(stored[0].starts_with(start) && stored[0].chars().count() < 1_600);
    assert_eq!(
        stored[1..],
        [
            "Used the tool pay\nIt failed: card declined",
            "Used the tool image_generation"
        ]
    );
    assert!(space.facts(&Default::default()).unwrap().facts.is_empty());
    assert!(!store.raw_contents().contains("wombat"));
}

#[test]
fn a_thread_is_stored_once_however_it_is_sent() {
    let said = [
        "yes", "Window?", "yes", "Noted.", "Paris", "Noted.", "yes", "Noted.",
    ];
    let store = TestStore::new();
    for (name, window) in [("by turn", 2), ("a window", 4), ("all", said.len())] {
        let space = store.space(name);
        for end in (2..=said.len()).step_by(2) {
            let sent = turns(&said[end.saturating_sub(window)..end]);
            record(&space, sent.clone());
            assert_eq!(record(&space, sent).stored, 0, "{name}: a retry");
        }
        assert_eq!(messages(&space), said, "{name}");
    }
}

#[test]
fn a_history_that_is_sent_again_brings_back_nothing_erased() {
    let store = TestStore::new();
    let space = store.space("a");
    let said = [
        "I take zervatin. Which train is next?",
        "The 9:10.",
        "Zervatin makes me sleepy.",
        "Rest well.",
        "Thanks",
    ];
    record(&space, turns(&said[..4]));
    space.erase(&Selection::about("zervatin")).unwrap();
    assert_eq!(record(&space, turns(&said[..4])).stored, 0);
    assert_eq!(record(&space, turns(&said)).stored, 1);
    assert!(!store.raw_contents().contains("zervatin"));
}

#[test]
fn filters_by_role_and_metadata_narrow_reads_and_erasure() {
    let store = TestStore::new();
    let space = store.space("a");
    let odd_key = r#"$a."b"[0]\é"#;
    let recorded = record(
        &space,
        json!([
            { "content": "I live in Ghent.", "metadata": { "channel": "web", "tier": 2, odd_key: true } },
            { "role": "assistant", "content": "web", "metadata": { "channel": "sms", "tier": 2.0 } },
            { "role": "tool", "text": "nested", "metadata": { "inner": { "channel": "web" }, "nul": "\0", "tier": 20 } },
        ]),
    );
    assert_eq!(recorded.stored, 3);
    space.sleep(&Default::default()).unwrap();
    let filter = |filter: Value| serde_json::from_value::<Filter>(filter).unwrap();
    let list = |conditions| space.list(&with(List::default(), |it| it.filter = filter(conditions)));
    for (conditions, count) in [
        (json!({ "roles": ["assistant", "tool"] }), 2),
        (json!({ "metadata": { "channel": "web" } }), 2),
        (
            json!({ "metadata": { "channel": "web" }, "kinds": ["fact"] }),
            1,
        ),
        (json!({ "metadata": { "channel": ["web", "sms"] } }), 3),
        (json!({ "metadata": { "channel": "sms", "tier": "2" } }), 1),
        (json!({ "metadata": { "tier": 2 } }), 3),
        (json!({ "metadata": { odd_key: true } }), 2),
        (json!({ "metadata": { "channel": "we" } }), 0),
        (json!({ "metadata": { "": "web" } }), 0),
    ] {
        let listed = list(conditions.clone()).unwrap().memories;
        assert_eq!(listed.len(), count, "{conditions}");
    }
    let refused = list(json!({ "metadata": { "tier": { "gt": 1 } } })).unwrap_err();
    assert_eq!(refused.field.as_deref(), Some("metadata.tier"));

    let on_the_web = filter(json!({ "metadata": { "channel": "web" } }));
    let recall = with(Recall::new("web Ghent"), |it| {
        it.filter = on_the_web.clone()
    });
    let hits = space.recall(&recall).unwrap().hits;
    assert!(!hits.is_empty() && hits.iter().all(|hit| hit.text.contains("Ghent")));
    space.erase(&Selection::matching(on_the_web)).unwrap();
    assert_eq!(messages(&space), ["web", "nested"]);
}
