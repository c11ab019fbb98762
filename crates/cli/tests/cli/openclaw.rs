//! `setup openclaw`. The plugin has its own tests, and tests/hosts runs it in the real OpenClaw.

use serde_json::{Value, json};

use crate::agents::team::Server;
use crate::support::{User, texts};

const SETTINGS: &str = ".openclaw/openclaw.json";
const PLUGIN: &str = ".openclaw/extensions/heirloom";

#[test]
fn setup_takes_the_slot_and_removing_it_restores_every_byte() {
    let user = User::new();
    let before = "{\n  \"plugins\": {\n    \"allow\": [\"signal\"],\n    \"slots\": {\"memory\": \"other\"}\n  }\n}\n";
    let (file, plugin) = (user.file(SETTINGS, before), user.home().join(PLUGIN));
    let read = || std::fs::read_to_string(&file).unwrap();

    assert_ne!(
        user.json(&["setup", "openclaw", "--dry-run"])["changes"],
        json!([])
    );
    assert!(read() == before && !plugin.exists());

    user.text(&["setup", "openclaw"]);
    let config = json!({ "dreaming": { "enabled": false } });
    let entry =
        json!({ "enabled": true, "config": config, "hooks": { "allowConversationAccess": true } });
    assert_eq!(
        serde_json::from_str::<Value>(&read()).unwrap()["plugins"],
        json!({ "allow": ["signal", "heirloom"], "slots": { "memory": "heirloom" }, "entries": { "heirloom": entry } })
    );
    assert_eq!(user.json(&["setup", "openclaw"])["changes"], json!([]));

    user.text(&["setup", "openclaw", "--remove"]);
    assert_eq!(read(), before);
    assert!(!plugin.exists());
}

#[test]
fn every_compiled_file_is_installed() {
    let user = User::new();
    user.text(&["setup", "openclaw"]);
    for file in std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../integrations/openclaw/dist"
    ))
    .unwrap()
    {
        let name = file.unwrap().file_name();
        assert!(user.home().join(PLUGIN).join(&name).is_file(), "{name:?}");
    }
}

#[test]
fn settings_with_comments_are_left_to_openclaw() {
    let user = User::new();
    let before = "{ // mine\n  plugins: {},\n}";
    let file = user.file(SETTINGS, before);
    assert!(
        user.text(&["setup", "openclaw"])
            .contains("openclaw config set plugins.slots.memory heirloom")
    );
    assert_eq!(std::fs::read_to_string(file).unwrap(), before);
}

#[test]
fn doctor_names_a_lost_permission() {
    let user = User::new();
    user.text(&["setup", "openclaw"]);
    assert!(
        user.run(&["doctor"])
            .stdout
            .contains("its plugin is installed")
    );
    let settings = std::fs::read_to_string(user.home().join(SETTINGS)).unwrap();
    user.file(
        SETTINGS,
        settings.replace("allowConversationAccess", "other"),
    );
    assert!(
        user.run(&["doctor"])
            .stdout
            .contains("allowConversationAccess is not true")
    );
}

/// OpenClaw's database, with as much of its tables as an import reads.
struct Transcripts(rusqlite::Connection);

impl Transcripts {
    fn of(user: &User) -> Self {
        let file = user.file(".openclaw/agents/main/agent/openclaw-agent.sqlite", "");
        let database = rusqlite::Connection::open(file).unwrap();
        let tables = "PRAGMA synchronous = OFF; CREATE TABLE session_windows(session_id, session_key, channel);
                      CREATE TABLE transcript_events(session_id, seq INTEGER PRIMARY KEY, event_json, event_zstd)";
        database.execute_batch(tables).unwrap();
        Self(database)
    }

    /// One turn, in a session of its own.
    fn add(&self, id: &str, origin: &Value, prompt: &str) {
        let route = (
            id,
            origin["session"].as_str(),
            origin["last_channel"].as_str(),
        );
        self.0
            .execute("INSERT INTO session_windows VALUES (?, ?, ?)", route)
            .unwrap();
        let about =
            json!({ "senderId": origin["sender"], "transport": { "channel": origin["channel"] } });
        for (role, content) in [("user", prompt), ("assistant", "Noted.")] {
            let message = json!({ "role": role, "content": content, "timestamp": 1_772_357_400_000_i64, "__openclaw": about });
            let row =
                json!({ "type": "message", "id": role, "parentId": null, "message": message });
            self.0
                .execute(
                    "INSERT INTO transcript_events VALUES (?, NULL, ?, NULL)",
                    (id, row.to_string()),
                )
                .unwrap();
        }
    }
}

fn prompts_in(user: &User, space: &str) -> Vec<Value> {
    let mut listed = user.json(&["--space", space, "list", "--kind", "episode"]);
    listed["memories"]
        .as_array_mut()
        .unwrap()
        .drain(..)
        .filter(|memory| memory["role"] == "user")
        .collect()
}

#[test]
fn past_chats_go_where_the_plugin_would_have_put_them() {
    let cases = include_str!("openclaw-cases.json");
    let (user, cases) = (User::new(), serde_json::from_str::<Value>(cases).unwrap());
    let entries =
        json!({ "heirloom": { "config": { "links": cases["links"], "tags": ["claw"] } } });
    user.file(
        SETTINGS,
        format!("{{ // mine\n plugins: {{ entries: {entries}, }} }}"),
    );
    let transcripts = Transcripts::of(&user);
    let audiences = cases["audiences"].as_array().unwrap();
    for (number, origin) in audiences.iter().enumerate() {
        transcripts.add(&format!("a{number}"), origin, "Hello.");
    }
    let prompts = cases["prompts"].as_array().unwrap();
    for (number, case) in prompts.iter().enumerate() {
        transcripts.add(
            &format!("p{number}"),
            &json!({ "session": "agent:words:main" }),
            case["prompt"].as_str().unwrap(),
        );
    }
    transcripts.add(
        "old",
        &json!({ "session": "agent:main:main", "last_channel": "telegram" }),
        "Whose is this?",
    );
    assert!(
        user.text(&["setup", "openclaw"])
            .contains("heirloom setup openclaw --import")
    );
    let stored = user.json(&["setup", "openclaw", "--import"])["imported"]["stored"].clone();

    let kept: Vec<_> = audiences
        .iter()
        .enumerate()
        .filter(|(_, case)| case["space"].is_string())
        .collect();
    for (number, case) in &kept {
        let found = prompts_in(&user, case["space"].as_str().unwrap());
        let found = found
            .iter()
            .find(|memory| memory["thread"] == format!("a{number}"));
        let labels = found.map(|memory| (&memory["speaker"], &memory["tags"]));
        assert_eq!(labels, Some((&case["speaker"], &json!(["claw"]))), "{case}");
    }
    let mut wanted: Vec<_> = prompts
        .iter()
        .filter_map(|case| case["words"].as_str())
        .filter(|words| !words.is_empty())
        .collect();
    let mut found = texts(&prompts_in(&user, "openclaw:words:owner").into());
    found.sort();
    wanted.sort_unstable();
    assert_eq!(found, wanted);
    assert_eq!(stored, 2 * (kept.len() + wanted.len()));
    assert_eq!(user.json(&["import", ".openclaw/agents"])["stored"], 0);
}

#[test]
fn only_the_owners_past_chats_tell_of_the_owner() {
    let user = User::new();
    let transcripts = Transcripts::of(&user);
    transcripts.add(
        "own",
        &json!({ "session": "agent:main:main" }),
        "I am allergic to walnuts.",
    );
    let stranger = json!({ "session": "agent:main:main", "channel": "telegram", "sender": "8" });
    transcripts.add("other", &stranger, "I am allergic to sesame.");
    user.file(SETTINGS, r#"{ "$include": "more.json" }"#);
    assert!(
        user.run(&["import", ".openclaw/agents"])
            .stderr
            .contains("cannot tell whose chats are whose")
    );
    user.file(SETTINGS, r#"{ "session": { "groupScope": "main" } }"#);
    assert_eq!(user.json(&["import", ".openclaw/agents"])["stored"], 2);
    user.file(SETTINGS, "{}");
    assert_eq!(user.json(&["import", ".openclaw/agents"])["stored"], 2);
    let known = texts(&user.json(&["facts"])["facts"]).join(" ");
    assert!(
        known.contains("walnuts") && !known.contains("sesame"),
        "{known}"
    );

    let server = Server::start();
    let token = server.token(
        "claw",
        "admin",
        &["openclaw:main:owner", "openclaw:main:direct:telegram:8"],
    );
    let config = json!({ "server": server.url, "token": token });
    user.file(
        SETTINGS,
        json!({ "plugins": { "entries": { "heirloom": { "config": config } } } }).to_string(),
    );
    assert_eq!(
        user.json(&["setup", "openclaw", "--import"])["imported"]["stored"],
        4
    );
    assert_eq!(
        prompts_in(&server.admin, "openclaw:main:direct:telegram:8")[0]["text"],
        "I am allergic to sesame."
    );
}

#[test]
fn private_words_stay_out_of_later_turns_and_of_the_tools_writes() {
    let user = User::new();
    let call = |action: Value| {
        let chat = json!({ "agentId": "main", "sessionKey": "terminal", "sessionId": "one", "space": "home" });
        let call = json!({ "settings": {}, "routing": {}, "chat": chat, "action": action });
        user.run_with_input(&["--json", "plugin"], &call.to_string())
            .code
    };
    let turn = |timestamp: i64, prompt: &str, reply: &str| {
        let said = |role, text| json!({ "role": role, "content": text, "timestamp": timestamp });
        let messages = [said("user", prompt), said("assistant", reply)];
        assert_eq!(
            call(json!({ "name": "end", "messages": messages, "offsetMinutes": 0 })),
            0
        );
    };
    turn(
        1_750_000_000_000,
        "Draft the letter. <private>I owe Brannoch money</private>",
        "It is drafted.",
    );
    turn(
        1_750_000_060_000,
        "What is next?",
        "Post the letter. Then pay Brannoch.",
    );
    assert_ne!(
        call(json!({ "name": "store", "text": "I am in debt to Brannoch.", "isLasting": false })),
        0
    );

    let kept = user.text(&["--space", "home", "export"]);
    assert!(
        kept.contains("Post the letter.") && !kept.contains("Brannoch"),
        "{kept}"
    );
}
