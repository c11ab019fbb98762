//! `setup openclaw`. The plugin has its own tests, and tests/hosts runs it in the real OpenClaw.

use serde_json::{Value, json};

use crate::support::User;

const SETTINGS: &str = ".openclaw/openclaw.json";
const PLUGIN: &str = ".openclaw/extensions/heirloom";

#[test]
fn setup_takes_the_slot_and_removing_it_restores_every_byte() {
    let user = User::new();
    let before = "{\n  \"plugins\": {\n    \"allow\": [\"signal\"],\n    \"slots\": {\"memory\": \"other\"}\n  }\n}\n";
    let (file, plugin) = (user.file(SETTINGS, before), user.home().join(PLUGIN));
    let read = || std::fs::read_to_string(&file).unwrap();

    assert_ne!(user.json(&["setup", "openclaw", "--dry-run"])["changes"], json!([]));
    assert!(read() == before && !plugin.exists());

    user.text(&["setup", "openclaw"]);
    let config = json!({ "dreaming": { "enabled": false } });
    let entry = json!({ "enabled": true, "config": config, "hooks": { "allowConversationAccess": true } });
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
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../integrations/openclaw/dist")).unwrap() {
        let name = file.unwrap().file_name();
        assert!(user.home().join(PLUGIN).join(&name).is_file(), "{name:?}");
    }
}

#[test]
fn settings_with_comments_are_left_to_openclaw() {
    let user = User::new();
    let before = "{ // mine\n  plugins: {},\n}";
    let file = user.file(SETTINGS, before);
    assert!(user.text(&["setup", "openclaw"]).contains("openclaw config set plugins.slots.memory heirloom"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), before);
}

#[test]
fn doctor_names_a_lost_permission() {
    let user = User::new();
    user.text(&["setup", "openclaw"]);
    assert!(user.run(&["doctor"]).stdout.contains("its plugin is installed"));
    let settings = std::fs::read_to_string(user.home().join(SETTINGS)).unwrap();
    user.file(SETTINGS, settings.replace("allowConversationAccess", "other"));
    assert!(user.run(&["doctor"]).stdout.contains("allowConversationAccess is not true"));
}
